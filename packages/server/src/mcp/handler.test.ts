import { once } from 'node:events';
import { Agent, inMemory, Type, tool, toolResult } from 'keelson';
import { createMcpHandler } from 'keelson/server/mcp';
import { scripted } from 'keelson/testing';
import { mcp } from 'keelson/tools/mcp';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ERAS, getText, startMcpServer } from '../../test/mcp.ts';

const createTool = (name, execute, overrides = {}) =>
  tool({ name, description: `The ${name} tool`, inputSchema: Type.Object({}), execute, ...overrides });
const SUM_SCHEMA = Type.Object({ a: Type.Integer(), b: Type.Integer() });
const add = createTool('add', ({ a, b }) => a + b, { inputSchema: SUM_SCHEMA, idempotent: true });

function createBlockingTool() {
  const signals = [];
  const block = createTool('block', (_, { signal }) => signals.push(signal) && once(signal, 'abort'));
  return { block, signals, waitForStart: (count = 1) => vi.waitFor(() => expect(signals).toHaveLength(count), 5000) };
}

describe.each(ERAS)('the official client, %s protocol', (era) => {
  it('lists and calls tools and agents', async () => {
    const provider = scripted(['Paris']);
    const guide = Agent.builder()
      .name('city guide')
      .provider(provider)
      .system(({ context }) => `For ${context.userId}`)
      .build();
    const { connect, memory } = await startMcpServer({
      tools: [add],
      agents: [guide],
      instructions: 'Ask',
      version: '2.1',
    });
    const client = await connect({ era });
    expect([client.getProtocolEra(), client.getInstructions(), client.getServerVersion()]).toMatchObject([
      era,
      'Ask',
      { name: 'test', version: '2.1' },
    ]);
    expect((await client.listTools()).tools).toMatchObject([
      {
        name: 'add',
        description: 'The add tool',
        inputSchema: { required: ['a', 'b'] },
        annotations: { idempotentHint: true },
      },
      { name: 'city_guide', inputSchema: { required: ['prompt'] } },
    ]);
    expect(getText(await client.callTool({ name: 'add', arguments: { a: 1, b: 2 } }))).toBe('3');
    expect(getText(await client.callTool({ name: 'city_guide', arguments: { prompt: 'Capital?' } }))).toBe('Paris');
    expect(provider.requests).toMatchObject([{ system: 'For ada', messages: [{ content: 'Capital?' }] }]);
    expect([await guide.memory.sessions(), await memory.sessions()]).toEqual([{ ids: [] }, { ids: [] }]);
  });

  it('runs nothing for invalid arguments or an unknown tool', async () => {
    const execute = vi.fn();
    const provider = scripted([]);
    const agents = { helper: Agent.builder().provider(provider).build() };
    const client = await (await startMcpServer({ tools: [{ ...add, execute }], agents })).connect({ era });
    for (const [name, args, reason] of [
      ['add', { a: 1 }, 'b'],
      ['add', { a: 1, b: 'x' }, '/b'],
      ['helper', {}, 'prompt'],
      ['helper', { prompt: ' ' }, 'prompt'],
      ['helper', { prompt: 'x'.repeat(200_001) }, '200000'],
    ]) {
      const result = await client.callTool({ name, arguments: args });
      expect([result.isError, getText(result)]).toEqual([true, expect.stringMatching(`^Not run.*${reason}`)]);
    }
    await expect(client.callTool({ name: 'ADD' })).rejects.toMatchObject({ code: -32602 });
    expect([execute.mock.calls, provider.requests]).toEqual([[], []]);
  });

  it('reports progress that increases', async () => {
    const count = createTool('count', function* () {
      yield* [{ progress: 5, total: 10, message: 'Half' }, 5, 'Almost', { page: 2 }];
      return 'done';
    });
    const helper = Agent.builder()
      .provider(scripted([{ toolCalls: [{ name: 'add', arguments: { a: 1, b: 2 } }] }, '3']))
      .tool(add)
      .build();
    const client = await (await startMcpServer({ tools: [count], agents: { helper } })).connect({ era });
    const updates = [];
    const options = { onprogress: (update) => updates.push(update) };
    expect(getText(await client.callTool({ name: 'count' }, options))).toBe('done');
    expect(updates.splice(0)).toEqual([
      { progress: 5, total: 10, message: 'Half' },
      { progress: 6, message: 'Almost' },
      { progress: 7, message: '{"page":2}' },
    ]);
    await client.callTool({ name: 'helper', arguments: { prompt: 'Add' } }, options);
    expect(updates.map(({ message }) => message)).toEqual(['Finished step 1', 'Calling add', 'Finished step 2']);
  });

  it("cancels a tool and an agent through another process, and no other client's call", async () => {
    const { block, signals, waitForStart } = createBlockingTool();
    const helper = Agent.builder()
      .provider(scripted([{ toolCalls: [{ name: 'block', arguments: {} }] }]))
      .tool(block)
      .build();
    const { connect, errors } = await startMcpServer({ tools: [block], agents: { helper } });
    const controllers = [];
    for (const [user, name] of [
      ['ada', 'block'],
      ['bob', 'block'],
      ['ada', 'helper'],
    ]) {
      const controller = new AbortController();
      const client = await connect({ era, user });
      client.callTool({ name, arguments: { prompt: 'Wait' } }, { signal: controller.signal }).catch(() => {});
      await waitForStart(controllers.push(controller));
    }
    for (const [index, controller] of controllers.entries()) {
      controller.abort();
      await once(signals[index], 'abort');
      expect(signals.filter(({ aborted }) => aborted)).toHaveLength(index + 1);
    }
    await vi.waitFor(async () => expect(await helper.memory.sessions()).toEqual({ ids: [] }));
    expect(errors).toEqual([]);
  });
});

describe('tools', () => {
  it("serves Keelson's own client, with attachments, errors and progress", async () => {
    const attachments = [{ type: 'file', data: 'JVBERg==', mediaType: 'application/pdf' }];
    const report = createTool(
      'report',
      (_, { onProgress }) => onProgress(1) ?? toolResult({ content: 'Here', attachments }),
    );
    const fail = createTool('fail', () => Promise.reject(new Error('Out of stock')));
    const { url } = await startMcpServer({ tools: [report, fail] });
    const source = mcp({ mcpServers: { shop: { url, headers: { 'x-user': 'ada' } } } });
    onTestFinished(() => source.close());
    const toolCalls = ['shop__report', 'shop__fail'].map((name) => ({ name, arguments: {} }));
    const onProgress = vi.fn();
    const agent = Agent.builder()
      .provider(scripted([{ toolCalls }, 'Done']))
      .tools(source)
      .build()
      .on('tool-progress', onProgress);
    const { messages } = await agent.execute('Go');
    expect(messages.slice(2, 4)).toMatchObject([
      { content: 'Here', attachments },
      { content: 'Error: Out of stock', isError: true },
    ]);
    expect(onProgress).toHaveBeenCalledWith(expect.objectContaining({ progress: { progress: 1 } }));
  });

  it('gives each user their own tools and context', async () => {
    const whoami = createTool(
      'whoami',
      (_, { context, workingDirectory }) => `${context.userId} in ${workingDirectory}`,
    );
    const { connect } = await startMcpServer({
      tools: ({ id }) => (id === 'ada' ? [whoami, add] : [whoami]),
      workingDirectory: '/srv',
    });
    const clients = [await connect({ user: 'ada' }), await connect({ user: 'bob' })];
    const results = await Promise.all(clients.map((client) => client.callTool({ name: 'whoami' })));
    expect(results.map(getText)).toEqual(['ada in /srv', 'bob in /srv']);
    expect(await clients[1].listTools()).toMatchObject({ tools: [{ name: 'whoami' }], cacheScope: 'private' });
    await expect(clients[1].callTool({ name: 'add', arguments: { a: 1, b: 1 } })).rejects.toThrow('Unknown tool');
  });

  it('applies guards, middleware and timeouts', async () => {
    const check = (action) =>
      action.type === 'tool-result'
        ? { type: 'rewrite', text: action.text.replace('7', '[redacted]') }
        : { type: action.call.arguments.a < 0 ? 'deny' : 'allow', reason: 'Negative' };
    const wrappedNames = [];
    const { connect } = await startMcpServer({
      tools: [add, { ...createBlockingTool().block, timeoutMs: 1 }],
      guards: [{ name: 'policy', on: ['input', 'tool-call', 'tool-result'], check }],
      middleware: [{ name: 'log', wrapToolCall: ({ call }, next) => wrappedNames.push(call.name) && next() }],
    });
    const client = await connect();
    expect(getText(await client.callTool({ name: 'add', arguments: { a: 3, b: 4 } }))).toBe('[redacted]');
    expect(getText(await client.callTool({ name: 'add', arguments: { a: -1, b: 4 } }))).toContain('Negative');
    expect(getText(await client.callTool({ name: 'block' }))).toMatch(/unknown.*timed out|timed out.*unknown/i);
    expect(wrappedNames).toEqual(['add', 'block']);
  });

  it('uses no store for a call that cannot suspend, and passes large integers exactly', async () => {
    const memory = Object.fromEntries(
      Object.keys(inMemory()).map((method) => [method, () => Promise.reject(new Error('Down'))]),
    );
    const echo = createTool('echo', ({ id }) => `${id}`, { inputSchema: Type.Object({ id: Type.String() }) });
    const { post } = await startMcpServer({ tools: [echo], memory });
    const response = await post(
      '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"id":12345678901234567891}}}',
    );
    expect(await response.text()).toContain('"text":"12345678901234567891"');
  });

  it('hides the message of an internal error', async () => {
    const error = new Error('secret detail');
    const helper = Agent.builder()
      .provider(() => Promise.reject(error))
      .build();
    const { connect, errors, post } = await startMcpServer({
      agents: { helper },
      tools: ({ id }) => (id === 'bob' ? Promise.reject(error) : []),
      authenticate: ({ headers }) => (headers.get('x-user') === 'eve' ? Promise.reject(error) : headers.get('x-user')),
    });
    const result = await (await connect()).callTool({ name: 'helper', arguments: { prompt: 'Hi' } });
    expect(result).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(/^The call to "helper" failed.*\(\w+\)\.$/) }],
    });
    await expect((await connect({ user: 'bob' })).listTools()).rejects.toThrow('could not be loaded (internal).');
    const response = await post({}, { 'x-user': 'eve' });
    expect([response.status, (await response.json()).error.message]).toEqual([500, 'The request failed.']);
    expect(errors.map(({ message }) => message)).toEqual(Array(3).fill(expect.stringContaining('secret detail')));
  });
});

describe('requests', () => {
  const CALL = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'run' } };

  it.each([
    ['no user', CALL, { 'x-user': '' }, 401],
    ['a foreign origin', CALL, { origin: 'https://other.example' }, 403],
    ['a form', CALL, { 'content-type': 'text/plain' }, 415],
    ['invalid JSON', '{"jsonrpc"', {}, 400],
    ['an empty body', '', {}, 400],
    ['null', 'null', {}, 400],
    ['no method', { jsonrpc: '2.0', id: 1 }, {}, 400],
    ['a long batch', Array(101).fill(CALL), {}, 400],
    ['deep nesting', `${'['.repeat(9000)}${']'.repeat(9000)}`, {}, 400],
    ['a large body', ' '.repeat(20_001), {}, 413],
    ['a large chunked body', new Blob([' '.repeat(20_001)]).stream(), {}, 413],
  ])('refuses %s', async (_, body, headers, status) => {
    const execute = vi.fn();
    const { post, errors } = await startMcpServer({ tools: [createTool('run', execute)], maxBodyBytes: 20_000 });
    const response = await post(body, headers);
    expect([response.status, await response.json()]).toMatchObject([
      status,
      { error: { message: expect.any(String) } },
    ]);
    expect([execute.mock.calls, errors]).toEqual([[], []]);
  });

  it('accepts a listed origin, and sends the response that authenticate returns', async () => {
    const challenge = { 'www-authenticate': 'Bearer scope="shop"' };
    const authenticate = ({ headers }) =>
      headers.get('x-user') || new Response(null, { status: 401, headers: challenge });
    const { post } = await startMcpServer({ tools: [add], allowedOrigins: ['app.example'], authenticate });
    expect((await post(CALL, { origin: 'https://app.example' })).status).toBe(200);
    expect(Object.fromEntries((await post(CALL, { 'x-user': '' })).headers)).toMatchObject(challenge);
  });

  it("ignores a cancellation that names another user's session", async () => {
    const { block, signals, waitForStart } = createBlockingTool();
    const { post } = await startMcpServer({ tools: [block] });
    const headers = { 'mcp-session-id': 'known' };
    const cancel = (requestId, user) =>
      post(
        { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } },
        { ...headers, 'x-user': user },
      );
    await cancel(1, 'bob');
    for (const id of [1, 2]) {
      post({ ...CALL, id, params: { name: 'block' } }, headers)
        .then((response) => response.text())
        .catch(() => {});
      await waitForStart(id);
    }
    await Promise.all([cancel(2, 'ada'), once(signals[1], 'abort')]);
    expect(signals[0].aborted).toBe(false);
  });
});

it.each([
  [{ name: '' }, 'requires name'],
  [{ authenticate: undefined }, 'requires authenticate'],
  [{ tools: undefined }, 'at least one of'],
  [{ tool: [] }, 'Did you mean "tools"?'],
  [{ tools: add }, 'must be an array of tools'],
  [{ tools: [add, add] }, 'Duplicate tool name "add"'],
  [{ agents: { add: Agent.builder().provider(scripted([])).build() } }, 'Duplicate tool name "add"'],
  [{ agents: [Agent.builder()] }, 'Call build()'],
  [{ crews: ['agents.yaml'] }, 'must be a Runtime'],
  [{ tools: [tool({ name: 'ask', description: '', inputSchema: {} })] }, 'has no execute'],
  [{ guards: [{ name: 'topic', on: ['input'], check() {} }] }, 'neither tool-call nor tool-result'],
  [{ middleware: [{ name: 'cache', wrapModelCall() {} }] }, 'has no wrapToolCall'],
  [{ allowedOrigins: ['https://app.example'] }, 'without a scheme'],
])('rejects invalid options: %#', (options, message) => {
  expect(() => createMcpHandler({ name: 'test', tools: [add], authenticate: () => 'ada', ...options })).toThrow(
    message,
  );
});
