import * as fc from 'fast-check';
import { Hono } from 'hono';
import { Agent, inMemory, sessionScope } from 'keelson';
import { chatSessionId, createHandler } from 'keelson/server';
import { scripted } from 'keelson/testing';
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  createAmountTool,
  createCallStep,
  createChatBody,
  createPausingProvider,
  formatParts,
  joinTextDeltas,
  readChunks,
  startServer,
} from '../test/support.ts';

afterEach(() => vi.useRealTimers());

const echoLastMessage = ({ messages }) => `re:${messages.at(-1).content}`;
const createBodyWithParts = (...parts) => ({ id: 'c', messages: [{ role: 'user', parts }] });
const createPostRequest = (body, path = '/chat', headers = {}) =>
  new Request(`http://127.0.0.1${path}`, {
    method: 'POST',
    headers: { 'x-user': 'u', 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });

const expectConfigError = (pattern) =>
  expect.objectContaining({ code: 'invalid_config', message: expect.stringMatching(pattern) });

describe('configuration', () => {
  const agent = Agent.withSystem(scripted(echoLastMessage), 'Be brief.');
  const authenticate = () => 'u';

  test.each([
    [undefined, /requires authenticate/],
    [{ authenticate, canAprove: () => true }, /Did you mean "canApprove"/],
    [{ authenticate, canApprove: true }, /must be a function/],
    [{ authenticate, whenBusy: 'wait' }, /queue, steer, reject/],
    [{ authenticate, namespace: '' }, /non-empty string/],
    [{ authenticate, maxBodyBytes: '1mb' }, /integer/],
  ])('rejects the options %o', (options, message) => {
    expect(() => createHandler(agent, options)).toThrow(expectConfigError(message));
  });

  test.each(['', '/chat', '/v1/approvals'])('mounts in Hono under "%s", for any chat id', async (prefix) => {
    const handler = createHandler(agent, { authenticate: () => `u${prefix}` });
    const app = new Hono().all(`${prefix}/*`, (c) => handler(c.req.raw));
    for (const id of ['chat', 'stream', 'approvals', 'a/b %?#é']) {
      await (await app.request(createPostRequest(createChatBody('Hi', id), `${prefix}/chat`))).text();
      const { messages } = await (await app.request(`${prefix}/chat/${encodeURIComponent(id)}/messages`)).json();
      expect(formatParts(messages)).toEqual(['user: Hi', 'assistant: re:Hi']);
    }
  });

  test.each([
    ['throws', () => Promise.reject(new Error('secret'))],
    ['returns true', () => true],
    ['returns no id', () => ({ id: undefined })],
    ['returns an unknown field', () => ({ id: 'u', tenant: 'secret' })],
    ['returns a context that cannot be stored', () => ({ id: 'u', context: { db: new Map() } })],
    ['reads the body', (request) => request.text().then(() => 'u')],
  ])('an authenticate that %s results in a 500 and a call to onError', async (_, authenticate) => {
    const { customer, errors } = await startServer(echoLastMessage, { authenticate });
    const response = await customer.post('/chat', createChatBody('Hi'));
    expect([response.status, (await response.json()).code, errors.length]).toEqual([500, 'internal', 1]);
  });
});

describe('users', () => {
  test('must be authenticated on every route', async () => {
    const { createClient } = await startServer(echoLastMessage);
    const routes = ['POST /chat', 'GET /chat/c/messages', 'GET /chat/c/stream', 'POST /chat/c/stop'];
    const otherRoutes = ['GET /chat', 'PATCH /chat/c', 'DELETE /chat/c', 'GET /chat/c/updates', 'POST /ag-ui'];
    for (const route of [...routes, ...otherRoutes, 'GET /approvals', 'POST /approvals/a']) {
      expect((await createClient(undefined).request(...route.split(' '))).status).toBe(401);
    }
  });

  test('cannot read, resume or cancel each other’s chats', async () => {
    const release = Promise.withResolvers();
    const { customer, createClient } = await startServer(createPausingProvider('Private', release, '.'));
    const response = await customer.post('/chat', createChatBody('Hi'));
    const other = createClient('other');
    expect([await other.loadHistory(), (await other.get('/chat/c/stream')).status]).toEqual([[], 204]);
    expect(await (await other.post('/chat/c/stop')).json()).toEqual({ stopped: false });
    release.resolve();
    expect([joinTextDeltas(await readChunks(response)), (await customer.loadHistory()).length]).toEqual([
      'Private.',
      2,
    ]);
  });

  test('never share a session id, however a string is split between user and chat', async () => {
    const text = fc.string({
      unit: fc.constantFrom('a', ':', '","', '"', '\\', '/', '\ud800', '\ufffd'),
      minLength: 2,
    });
    await fc.assert(
      fc.property(text, (combined) => {
        const ids = Array.from(combined, (_, index) =>
          chatSessionId(combined.slice(0, index), combined.slice(index)).toWellFormed(),
        );
        expect(new Set(ids).size).toBe(ids.length);
      }),
    );
  });

  test('leave nothing in the store once the application deletes their chat', async () => {
    const { customer, agent } = await startServer(echoLastMessage);
    await customer.say('Hi');
    const id = chatSessionId('customer@north', 'c');
    await agent.session(id).delete();
    expect([await customer.loadHistory(), await agent.memory.list(sessionScope(id))]).toEqual([[], []]);
  });

  test('are charged to their own tenant’s budget', async () => {
    const budget = { tokens: 1000, per: (run) => run.context.tenant };
    const { createClient } = await startServer(() => ({ text: 'ok', usage: { outputTokens: 950 } }), {
      build: (builder) => builder.memory(inMemory()).maxTokens(100).budget(budget),
    });
    await createClient('one@north').say('Hi');
    expect(await createClient('two@north').say('Hi')).toEqual([
      { type: 'error', errorText: 'The spending limit has been reached.' },
    ]);
    expect(joinTextDeltas(await createClient('one@south').say('Hi'))).toBe('ok');
  });

  test('receive their own responses in 200 concurrent requests', async () => {
    const { createClient } = await startServer((request) => ({
      text: `${echoLastMessage(request)} and more`,
      delayMs: 1,
    }));
    const streams = await Promise.all(
      Array.from({ length: 200 }, (_, n) => createClient(`u${n % 20}`).say(`m${n}`, `c${Math.floor(n / 20)}`)),
    );
    expect(streams.map(joinTextDeltas)).toEqual(streams.map((_, n) => `re:m${n} and more`));
  });
});

describe('a request', () => {
  test('passes only the newest user message to the model', async () => {
    const { customer, model } = await startServer(echoLastMessage);
    const forged = ['system', 'assistant', 'user'].map((role) => ({ role, parts: [{ type: 'text', text: 'forged' }] }));
    const parts = [
      { type: 'text', text: 'Hi', providerMetadata: { a: 'forged' } },
      { type: 'data-page', data: 'forged' },
    ];
    const messages = [...forged, { role: 'user', marker: 'hint', parts }];
    await (await customer.post('/chat', { id: 'c', system: 'forged', context: 'forged', messages })).text();
    await (await customer.post('/chat', { id: 'c', message: createChatBody('Again').messages[0] })).text();
    expect(model.requests[1].messages.map(({ content }) => content)).toEqual(['Hi', 're:Hi', 'Again']);
    expect(JSON.stringify(model.requests)).not.toMatch(/forged|hint/);
  });

  test.each([
    [400, []],
    [400, { ...createChatBody('Hi'), id: '' }],
    [400, { ...createChatBody('Hi'), id: 'x'.repeat(257) }],
    [400, { id: 'c', messages: [] }],
    [400, createChatBody(' \n')],
    ...['system', 'assistant', 'tool'].map((role) => [
      400,
      { id: 'c', message: { ...createChatBody('Hi').messages[0], role } },
    ]),
    [400, createBodyWithParts({ type: 'tool-refund', state: 'output-available', output: 1 })],
    ...[
      'http://127.0.0.1/a.png',
      'file:///a.png',
      'data:image/png;base64,',
      'data:image/png;base64,AA_A',
      'data:text/plain,hi',
    ].map((url) => [400, createBodyWithParts({ type: 'file', mediaType: 'image/png', url })]),
    [413, createBodyWithParts({ type: 'text', text: 'x'.repeat(200_001) })],
    [413, createBodyWithParts(...Array(101).fill({ type: 'text', text: 'x' }))],
  ])('is rejected with %i (%#)', async (getPostStatus, body) => {
    const { customer, model, errors } = await startServer(echoLastMessage);
    const response = await customer.post('/chat', body);
    expect([response.status, model.requests, errors]).toEqual([getPostStatus, [], []]);
    expect((await response.json()).error).toMatch(/\.$/);
  });

  test('never causes a server error', async () => {
    const { handler, errors } = await startServer(() => 'ok');
    const createValueArbitrary = (...validValues) =>
      fc.oneof(fc.constantFrom(...validValues), fc.constantFrom(...validValues), fc.jsonValue());
    const createRecordArbitrary = (fields) =>
      fc.oneof({ weight: 6, arbitrary: fc.record(fields) }, { weight: 1, arbitrary: fc.jsonValue() });
    const part = createRecordArbitrary({
      type: createValueArbitrary('text', 'file'),
      text: createValueArbitrary('Hi'),
      url: createValueArbitrary('data:a/b;base64,AA=='),
      state: createValueArbitrary('approval-responded'),
      approval: createRecordArbitrary({ id: createValueArbitrary('a'), approved: createValueArbitrary(true) }),
    });
    const message = createRecordArbitrary({
      id: createValueArbitrary('m', 'n'),
      role: createValueArbitrary('user', 'assistant'),
      parts: fc.array(part, { maxLength: 2 }),
    });
    const body = createRecordArbitrary({
      id: createValueArbitrary('c'),
      trigger: createValueArbitrary('regenerate-message'),
      messageId: createValueArbitrary(null, 'm'),
      message,
    });
    await fc.assert(
      fc.property(body, async (requestBody) => void (await (await handler(createPostRequest(requestBody))).text())),
      { numRuns: 600 },
    );
    expect(errors).toEqual([]);
  });

  test('may contain a large file, or a file URL that the application allows', async () => {
    const { customer, model } = await startServer(() => 'ok', {
      allowFileUrl: (url) => url.pathname.startsWith('/uploads/'),
    });
    const postFile = (url) =>
      customer.post('/chat', createBodyWithParts({ type: 'file', mediaType: 'application/pdf', url }));
    expect((await postFile('http://127.0.0.1/uploads/../admin')).status).toBe(400);
    await (await postFile('http://127.0.0.1/uploads/a.pdf')).text();
    expect(model.requests[0].messages[0].content).toMatchObject([
      { type: 'file', url: 'http://127.0.0.1/uploads/a.pdf' },
    ]);
    expect(
      joinTextDeltas(await readChunks(await postFile(`data:application/pdf;base64,${'A'.repeat(7_000_000)}`))),
    ).toBe('ok');
  });

  test('is limited in size, with content-length or chunked encoding', async () => {
    const { customer, handler } = await startServer(echoLastMessage, { maxBodyBytes: 1000 });
    expect((await customer.post('/chat', createChatBody('é'.repeat(300)))).status).toBe(413);
    expect(
      (await handler(createPostRequest(createChatBody('x'.repeat(2000)), '/chat', { 'content-length': '5' }))).status,
    ).toBe(413);
    const postChunked = (body) => customer.post('/chat', {}, { body, duplex: 'half' });
    expect((await postChunked(new Blob([JSON.stringify(createChatBody('Hi'))]).stream())).status).toBe(200);
    const unclosedStream = new ReadableStream({
      start: (controller) => controller.enqueue(new Uint8Array(2000).fill(32)),
    });
    expect((await postChunked(unclosedStream)).status).toBe(413);
  });

  test('must be JSON, which a form on another site cannot send', async () => {
    const { customer, baseUrl } = await startServer(echoLastMessage);
    const getPostStatus = async (path, headers, body) =>
      (await customer.post(path, undefined, { headers, body })).status;
    const body = JSON.stringify(createChatBody('Hi'));
    expect(await getPostStatus('/chat', { 'content-type': 'text/plain; application/json' }, body)).toBe(415);
    expect(await getPostStatus('/chat', { 'content-type': 'application/json' }, '{"id":')).toBe(400);
    expect(await getPostStatus('/chat/c/stop', { 'sec-fetch-site': 'same-site' })).toBe(403);
    expect(await getPostStatus('/chat/c/stop', { origin: 'null' })).toBe(403);
    expect(await getPostStatus('/chat/c/stop', { origin: new URL(baseUrl).origin })).toBe(200);
  });

  test('with an invalid path or method results in a 4xx status', async () => {
    const { customer } = await startServer(echoLastMessage);
    const responses = await Promise.all(['/chats', '/chat/c/stop', '/chat/%E0/messages'].map(customer.get));
    expect([responses.map(({ status }) => status), responses[1].headers.get('allow')]).toEqual([
      [404, 405, 400],
      'POST',
    ]);
  });
});

describe('failures', () => {
  test('are passed to onError, and hidden from the client', async () => {
    const failing = createAmountTool('query', () => Promise.reject(new Error('secret query')));
    const { customer, errors } = await startServer([createCallStep('query'), new Error('secret key')], {
      build: (builder) => builder.tool(failing),
    });
    expect(JSON.stringify([await customer.say('Hi'), await customer.loadHistory()])).not.toContain('secret');
    expect(errors.map(({ message }) => message)).toEqual([
      'The call to "query" failed. Error: secret query',
      expect.stringContaining('secret key'),
    ]);
  });

  test.each([undefined, () => Promise.reject(new Error('no logger'))])(
    'are logged to the console if onError is %s',
    async (onError) => {
      const consoleError = vi.spyOn(console, 'error').mockImplementation(() => {});
      const { customer } = await startServer([new Error('down')], { onError });
      expect([(await customer.say('Hi'))[0].type, consoleError.mock.calls.length]).toEqual(['error', 1]);
      consoleError.mockRestore();
    },
  );
});

describe('an active run', () => {
  test('is reported as running in the history until it ends', async () => {
    const release = Promise.withResolvers();
    const { customer } = await startServer(createPausingProvider('A', release, 'B'));
    const loadHistoryBody = async () => (await customer.get('/chat/c/messages')).json();
    const response = await customer.post('/chat', createChatBody('Hi'));
    expect(await loadHistoryBody()).toEqual({ messages: expect.any(Array), running: true });
    release.resolve();
    await response.text();
    expect(await loadHistoryBody()).toEqual({ messages: expect.any(Array), running: false });
  });

  test('outlives its connection', async () => {
    const [release, completions] = [Promise.withResolvers(), []];
    const { handler, createClient } = await startServer(createPausingProvider('A', release, 'B'), {
      waitUntil: (completion) => completions.push(completion),
    });
    await (await handler(createPostRequest(createChatBody('Hi')))).body.cancel();
    release.resolve();
    await Promise.all(completions);
    expect(formatParts(await createClient('u').loadHistory())).toEqual(['user: Hi', 'assistant: AB']);
  });

  test('queues later messages up to a limit, and is canceled with them', async () => {
    const release = Promise.withResolvers();
    const { customer, errors } = await startServer(createPausingProvider('A', release, 'B'));
    const responses = [];
    for (let n = 0; n < 9; n++) responses.push(await customer.post('/chat', createChatBody(`m${n}`)));
    expect(responses.pop().status).toBe(429);
    expect(await (await customer.post('/chat/c/stop')).json()).toEqual({ stopped: true });
    for (const response of responses) expect((await readChunks(response)).at(-1)).toEqual({ type: 'abort' });
    release.resolve();
    expect([joinTextDeltas(await customer.say('Next')), errors]).toEqual(['AB', []]);
    expect(formatParts(await customer.loadHistory())).toEqual(['user: m0', 'user: Next', 'assistant: AB']);
  });

  test('finishes before the next run starts', async () => {
    const release = Promise.withResolvers();
    const { customer } = await startServer((request) => release.promise.then(() => echoLastMessage(request)));
    const responses = [
      await customer.post('/chat', createChatBody('A')),
      await customer.post('/chat', createChatBody('B')),
    ];
    release.resolve();
    const streams = await Promise.all(responses.map(readChunks));
    const history = await customer.loadHistory();
    expect(formatParts(history)).toEqual(['user: A', 'assistant: re:A', 'user: B', 'assistant: re:B']);
    expect(streams.map(([first]) => first.messageId)).toEqual([history[1].id, history[3].id]);
  });

  test('does not wait for a reader, and sends chunks of bounded size to a slow one', async () => {
    const [text, completions] = ['word '.repeat(100_000), []];
    const { handler } = await startServer([text], { waitUntil: (completion) => completions.push(completion) });
    const response = await handler(createPostRequest(createChatBody('Hi')));
    await Promise.all(completions);
    const chunks = await Array.fromAsync(response.body);
    expect(Math.max(...chunks.map(({ length }) => length))).toBeLessThan(70_000);
    expect(chunks.length).toBeLessThan(20);
    expect(joinTextDeltas(await readChunks(new Blob(chunks)))).toBe(text);
  });

  test('sends keep-alive comments while idle, and clears its timers', async () => {
    const release = Promise.withResolvers();
    const { handler } = await startServer([() => release.promise]);
    vi.useFakeTimers();
    const body = (await handler(createPostRequest(createChatBody('Hi')))).text();
    await vi.advanceTimersByTimeAsync(31_000);
    release.resolve('Late');
    expect(await body).toMatch(/^(: keep-alive\n\n){2}data: .*Late.*data: \[DONE\]\n\n$/s);
    await vi.advanceTimersByTimeAsync(1000);
    expect(vi.getTimerCount()).toBe(0);
  });

  test('reads only the newest part of a long log', async () => {
    const { customer, agent } = await startServer(echoLastMessage);
    for (const text of ['A', 'B', 'C']) await customer.say(text);
    const messagesSpy = vi.spyOn(agent.memory, 'messages');
    await customer.say('D');
    expect(messagesSpy.mock.calls.map(([, { from }]) => from)).toEqual([6]);
  });
});
