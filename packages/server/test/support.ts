import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { Agent, inMemory, Type, tool } from 'keelson';
import { createHandler } from 'keelson/server';
import { scripted } from 'keelson/testing';
import { expect, onTestFinished, vi } from 'vitest';

export const createAmountTool = (name, execute, overrides = {}) =>
  tool({
    name,
    description: name,
    inputSchema: Type.Object({ amount: Type.Optional(Type.Number()) }),
    execute,
    ...overrides,
  });

export const createCallStep = (name, args = {}, id = undefined) => ({ toolCalls: [{ name, arguments: args, id }] });

/** Creates a provider that streams `firstText`, awaits `release.promise`, and streams `lastText`. */
export const createPausingProvider = (firstText, release, lastText) => ({
  model: { provider: 'test', id: 'pausing', supportsStructured: false },
  async complete(_request, { onDelta }) {
    onDelta({ type: 'text-delta', text: firstText });
    await release.promise;
    onDelta({ type: 'text-delta', text: lastText });
    const usage = { inputTokens: 1, outputTokens: 1, totalTokens: 2, cachedInputTokens: 0 };
    return { message: { role: 'assistant', content: firstText + lastText }, finishReason: 'stop', usage };
  },
});

/** `x-user: customer@north` is the user "customer@north" of the tenant "north". */
function authenticate({ headers }) {
  const id = headers.get('x-user');
  const tenant = headers.get('x-tenant') ?? id?.split('@')[1];
  return tenant ? { id, context: { tenant } } : id;
}

export const isTenantManager = (user, approval) =>
  user.id.startsWith('manager') && user.context.tenant === approval.context?.tenant;

export const createChatBody = (text, id = 'c') => ({
  id,
  messages: [{ id: text, role: 'user', parts: [{ type: 'text', text }] }],
});

/** Serves an agent on 127.0.0.1. `script` is a provider, or the argument of `scripted`. */
export async function startServer(script, { build = (builder) => builder, stores = [undefined], ...options } = {}) {
  const model = script.complete ? script : scripted(script);
  const builder = Agent.builder().provider(model);
  const agents = stores.map((store) => build(store ? builder.memory(store) : builder).build());
  const errors = [];
  const handlers = agents.map((agent) =>
    createHandler(agent, { authenticate, onError: (error) => errors.push(error), ...options }),
  );
  const [agent, handler] = [agents[0], handlers[0]];
  let requestCount = 0;
  const routeRequest = (request) => handlers[requestCount++ % handlers.length](request);
  const server = serve({ fetch: routeRequest, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}/api`;

  const createClient = (user, extraHeaders = {}) => {
    const headers = { ...(user && { 'x-user': user }), ...extraHeaders };
    const request = (method, path, body, init = {}) =>
      fetch(baseUrl + path, {
        method,
        body: body && JSON.stringify(body),
        ...init,
        headers: { ...headers, ...(body && { 'content-type': 'application/json' }), ...init.headers },
      });
    const post = (path, body, init) => request('POST', path, body, init);
    const get = (path) => request('GET', path);
    return {
      headers,
      request,
      post,
      get,
      say: async (text, id) => readChunks(await post('/chat', createChatBody(text, id))),
      loadHistory: async (id = 'c') => (await (await get(`/chat/${encodeURIComponent(id)}/messages`)).json()).messages,
      listChats: async () => (await (await get('/chat')).json()).chats,
      listApprovals: async () => (await (await get('/approvals')).json()).approvals,
      /** Creates the chat class that `useChat` uses, with its default transport. */
      openChat: (sdk, init = {}) =>
        new (class extends sdk.AbstractChat {})({
          id: 'c',
          transport: new sdk.DefaultChatTransport({ api: `${baseUrl}/chat`, headers }),
          state: createChatState(init.messages ?? []),
          ...init,
        }),
    };
  };
  return {
    agent,
    model,
    errors,
    handler,
    baseUrl,
    createClient,
    customer: createClient('customer@north'),
    manager: createClient('manager@north'),
  };
}

/** Serves two agents on two clients of one store, which share no state in the process. Requests alternate between them. */
export const startCluster = (script, { memory = inMemory(), ...options } = {}) =>
  startServer(script, { stores: [{ ...memory }, { ...memory }], ...options });

export const waitUntil = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 10 });

export const waitForLine = (chat, line) => waitUntil(() => formatParts(chat.messages).includes(line));

/** Expects the page and the history to show `lines`, and the history to be valid for `sdk`. */
export async function expectChat(sdk, client, chat, lines) {
  const history = await sdk.validateUIMessages({ messages: await client.loadHistory(chat.id) });
  const omitActivity = (line) => !/^data-(progress|subagent)/.test(line);
  expect({
    page: formatParts(chat.messages).filter(omitActivity),
    history: formatParts(history),
    error: chat.error,
  }).toEqual({ page: lines, history: lines });
}

const createChatState = (messages) => ({
  status: 'ready',
  messages,
  pushMessage(message) {
    this.messages = [...this.messages, message];
  },
  popMessage() {
    this.messages = this.messages.slice(0, -1);
  },
  replaceMessage(index, message) {
    this.messages = this.messages.with(index, structuredClone(message));
  },
  snapshot: (value) => structuredClone(value),
});

export const readChunks = async (response) =>
  [...(await response.text()).matchAll(/^data: (\{.*)$/gm)].map(([, data]) => JSON.parse(data));

export const joinTextDeltas = (chunks) =>
  chunks.map((chunk) => (chunk.type === 'text-delta' ? chunk.delta : '')).join('');

/** Formats UI messages as one line for each part. */
export const formatParts = (messages) =>
  messages.flatMap(({ role, parts }) =>
    parts.flatMap(({ type, text, state, output, errorText }) => {
      if (type === 'step-start') return [];
      if (type === 'text') return `${role}: ${text}`;
      if (type === 'reasoning') return `reasoning: ${text}`;
      return [type, state, JSON.stringify(output) ?? errorText].filter(Boolean).join(' ');
    }),
  );
