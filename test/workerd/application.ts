import { Agent, Type, tool } from 'keelson';
import { openai } from 'keelson/providers';
import { createHandler } from 'keelson/server';
import { createMcpHandler } from 'keelson/server/mcp';

const weather = tool({
  name: 'weather',
  description: 'Returns a forecast',
  inputSchema: Type.Object({ city: Type.String({ pattern: '^(\\p{L}+ ?)+$' }), days: Type.Integer({ maximum: 7 }) }),
  execute: ({ city, days }) => `${city}: ${days + 1} days of sun`,
});
const refund = tool({
  name: 'refund',
  description: 'Refunds an amount',
  inputSchema: { type: 'object', properties: { amount: { type: 'number', multipleOf: 0.01 } }, required: ['amount'] },
  needsApproval: true,
  execute: ({ amount }) => `Refunded ${amount}`,
});

// The test routes every outbound request to its model server.
const providerOptions = { apiKey: 'test', baseURL: 'http://127.0.0.1/v1' };
const agent = Agent.builder().provider(openai('test', providerOptions)).tools([weather, refund]).build();
const authenticate = () => 'ada';
const chatHandler = createHandler(agent, { authenticate });
const mcpHandler = createMcpHandler({ name: 'edge', tools: [weather], agents: [agent], authenticate });

const ROUTES = {
  '/code-generation': () => Promise.try(() => new Function('')).catch(({ name }) => name),
  '/say': ({ sessionId, text }) => agent.session(sessionId).say(text),
  '/approve': ({ sessionId, id }) => agent.session(sessionId).approve(id),
  '/structured': ({ text }) => agent.runStructured(text, Type.Object({ city: Type.String() })),
};

export default {
  async fetch(request) {
    const { pathname } = new URL(request.url);
    if (pathname === '/mcp') return mcpHandler(request);
    return ROUTES[pathname] ? Response.json(await ROUTES[pathname](await request.json())) : chatHandler(request);
  },
};
