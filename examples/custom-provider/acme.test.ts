import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { providerConformance } from 'keelson/testing';
import { test } from 'vitest';
import { acme } from './acme.ts';

const cases = providerConformance(
  async ({ text, calls, usage, ending, error }, apiKey) => {
    const requests = [];
    const server = createServer(async (request, response) => {
      requests.push(await readText(request));
      if (error) return response.writeHead(error.status, error.headers).end(JSON.stringify({ error: error.message }));
      const sendEvent = (event) => response.write(`data: ${JSON.stringify(event)}\n\n`);
      for (const delta of text) sendEvent({ text: delta });
      if (ending === 'hang') return;
      const wireCalls = calls.map((call, i) => ({
        id: `c${i}`,
        name: call.name,
        json: JSON.stringify(call.arguments),
      }));
      const end = {
        truncated: ending === 'length',
        calls: wireCalls,
        inputTokens: usage.inputTokens,
        outputTokens: usage.outputTokens,
      };
      if (ending !== 'cut') sendEvent({ end });
      response.end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const provider = acme('anvil-1', { baseURL: `http://127.0.0.1:${server.address().port}`, apiKey });
    return { provider, requests: () => requests, close: () => server.close().closeAllConnections() };
  },
  { providerTool: { type: 'web_search' } },
);

for (const { name, run } of cases) test(name, run);
