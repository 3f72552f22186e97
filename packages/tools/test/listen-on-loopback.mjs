// Preloaded into the conformance suite, whose servers would otherwise listen on every interface.
import { BoundSocket, Server } from 'node:net';

const { listen } = Server.prototype;
// With a host, `address()` is known only later, and the suite reads it at once. A handle is bound synchronously.
Server.prototype.listen = function (_port, ...rest) {
  return listen.call(this, new BoundSocket({ host: '127.0.0.1', port: 0 }), ...rest);
};
