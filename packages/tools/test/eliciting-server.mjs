// When run as a program, this is a stdio server of the legacy protocol.
import { fileURLToPath } from 'node:url';
import { inputRequired, McpServer, UrlElicitationRequiredError } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

export const PAYMENT_URL = 'http://127.0.0.1/pay';
const SEAT_SCHEMA = {
  type: 'object',
  properties: { seat: { type: 'string' }, meal: { type: 'string', default: 'pasta' } },
  required: ['seat', 'meal'],
};
const toResult = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

/** Its tools ask inside a live call. `state.startCount` counts the side effects that precede a question. */
export function createLegacyServer(state = { startCount: 0 }) {
  const server = new McpServer({ name: 'legacy', version: '1' });
  const inputSchema = z.object({ flight: z.string().default('A1'), timeout: z.number().optional() });
  const askSeat = ({ flight, timeout }, { mcpReq }) => {
    state.startCount++;
    const params = { message: `Which seat on ${flight}?`, requestedSchema: SEAT_SCHEMA };
    const response = mcpReq.send({ method: 'elicitation/create', params }, { timeout });
    return response.then((answer) => {
      state.lastAction = answer.action;
      return toResult({ flight, ...answer });
    });
  };
  server.registerTool('book', { inputSchema }, askSeat);
  server.registerTool('quote', { inputSchema, annotations: { readOnlyHint: true } }, askSeat);
  server.registerTool('insist', {}, async (context) => {
    while (!context.mcpReq.signal.aborted) await askSeat({ flight: 'A1' }, context);
  });
  server.registerTool('count', {}, () => toResult(state.startCount));
  const visit = { mode: 'url', message: 'Pay here.', url: PAYMENT_URL, elicitationId: 'e' };
  server.registerTool('pay', {}, async ({ mcpReq }) =>
    toResult([
      await mcpReq.send({ method: 'elicitation/create', params: visit }),
      JSON.parse((await askSeat({ flight: 'A1' }, { mcpReq })).content[0].text),
    ]),
  );
  server.registerTool('premium', {}, () => {
    if (!state.isPaid) throw new UrlElicitationRequiredError([visit]);
    return toResult('premium');
  });
  return server;
}

/** Its tools return `input_required`, and then what the client sent back. */
export function createInputRequiredServer() {
  const server = new McpServer({ name: 'modern', version: '1' });
  const askSeat = (flight) =>
    inputRequired.elicit({ message: `Which seat on ${flight}?`, requestedSchema: SEAT_SCHEMA });
  const createHandler =
    (inputRequests, toOutput = toResult) =>
    (...args) => {
      const { inputResponses, requestState } = args.at(-1).mcpReq;
      if (!requestState()) return inputRequired({ inputRequests, requestState: 'round-1' });
      return toOutput({ state: requestState(), ...inputResponses });
    };
  const pay = inputRequired.elicitUrl({ message: 'Pay here.', url: PAYMENT_URL });
  server.registerTool('book', {}, createHandler({ seat: askSeat('A1') }));
  server.registerTool('trip', {}, createHandler({ out: askSeat('A1'), pay, back: askSeat('B2') }));
  server.registerTool('poll', {}, createHandler(undefined));
  server.registerTool('insist', {}, () => inputRequired({ inputRequests: { seat: askSeat('A1') } }));
  const toContents = (value) => ({ contents: [{ uri: 'seat:map', text: JSON.stringify(value) }] });
  server.registerResource('map', 'seat:map', {}, createHandler({ seat: askSeat('A1') }, toContents));
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await createLegacyServer().connect(new StdioServerTransport());
