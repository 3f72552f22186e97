import { createServer } from 'node:http';
import { shippingFee, shippingLabel } from './shipping.mjs';

// GET /5000 gives the quote for an order of 5000 cents.
const server = createServer((request, response) => {
  const totalCents = Number(request.url.slice(1));
  response.end(`${shippingLabel(totalCents)}: ${shippingFee(totalCents)} cents`);
});
server.listen(0, '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${server.address().port}`));
