import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { createMcpHandler, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const SEAT_FORM = { message: 'Which seat?', requestedSchema: z.object({ seat: z.string() }) };

function createTracker() {
  const server = new McpServer({ name: 'tracker', version: '1' });
  server.registerTool('book_flight', {}, ({ mcpReq: { inputResponses } }) =>
    inputResponses
      ? { content: [{ type: 'text', text: JSON.stringify(inputResponses) }] }
      : inputRequired({ inputRequests: { seat: inputRequired.elicit(SEAT_FORM) } }),
  );
  server.registerPrompt('triage', { argsSchema: z.object({ ticket: z.string() }) }, ({ ticket }) => ({
    messages: [{ role: 'user', content: { type: 'text', text: `Triage ${ticket}.` } }],
  }));
  return server;
}

/** Starts the MCP server that examples name `tracker`. It has a prompt, and a tool that asks the user a question. */
export async function startTrackerServer() {
  const handler = createMcpHandler(createTracker);
  const server = serve({ fetch: handler.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
