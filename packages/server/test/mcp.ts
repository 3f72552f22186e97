import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { inMemory } from 'keelson';
import { createMcpHandler } from 'keelson/server/mcp';
import { onTestFinished } from 'vitest';

export const ERAS = ['legacy', 'modern'];
export const ACCEPTANCE = { action: 'accept', content: { approved: true } };

function authenticate({ headers }) {
  const id = headers.get('x-user');
  return id ? { id, context: { userId: id } } : undefined;
}

/** Serves two handlers that share only a store, and alternates between them. */
export async function startMcpServer(options) {
  const errors = [];
  const memory = options.memory ?? inMemory();
  const createHandler = () =>
    createMcpHandler({
      name: 'test',
      authenticate,
      memory,
      canApprove: () => true,
      onError: (error) => errors.push(error),
      ...options,
    });
  const handlers = [createHandler(), createHandler()];
  let requestCount = 0;
  const fetch = (request) => handlers[requestCount++ % 2](request);
  const server = serve({ fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/mcp`;

  /** Connects the official client. It declares elicitation only if it has `onElicit`. */
  async function connect({ era = 'modern', user = 'ada', onElicit } = {}) {
    const client = new Client(
      { name: 'test', version: '1' },
      {
        capabilities: onElicit ? { elicitation: {} } : {},
        versionNegotiation: { mode: era === 'modern' ? 'auto' : 'legacy' },
      },
    );
    if (onElicit) client.setRequestHandler('elicitation/create', ({ params }) => onElicit(params));
    await client.connect(
      new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { 'x-user': user } } }),
    );
    onTestFinished(() => client.close());
    return client;
  }

  const post = (body, headers = {}) =>
    globalThis.fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        'x-user': 'ada',
        ...headers,
      },
      body: typeof body === 'string' || body instanceof ReadableStream ? body : JSON.stringify(body),
      duplex: 'half',
    });

  /** Sends one round of a call in the 2026 revision, and returns its result. */
  async function postCall(params, user = 'ada') {
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientInfo': { name: 'test', version: '1' },
      'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
    };
    const headers = {
      'x-user': user,
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': params.name,
    };
    const response = await post({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { ...params, _meta } }, headers);
    return (await response.json()).result;
  }

  return { url, errors, memory, connect, post, postCall };
}

export const getText = ({ content }) => content.map(({ text }) => text).join('');

/** Returns the fields that accept every question of `result`. */
export const acceptAll = ({ requestState, inputRequests }) => ({
  requestState,
  inputResponses: Object.fromEntries(Object.keys(inputRequests).map((id) => [id, ACCEPTANCE])),
});
