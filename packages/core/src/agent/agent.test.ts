import { inspect } from 'node:util';
import { Agent, inMemory, KeelsonError, ProviderError, Type } from 'keelson';
import { scripted } from 'keelson/testing';
import { describe, expect, test, vi } from 'vitest';
import { createPendingPromise, createTestTool, getRejection } from '../../../../test/support/helpers.ts';
import {
  createCallResponse,
  createTestAgent,
  createTestBuilder,
  getContents,
  getToolMessages,
} from '../../test/support.ts';

describe('the builder', () => {
  test('can be branched', async () => {
    const provider = scripted(() => 'ok');
    const base = Agent.builder().provider(provider).system('Base.');
    await base
      .system('Other.')
      .tool(createTestTool('a', () => 1))
      .build()
      .execute('hi');
    await base.build().execute('hi');
    expect(provider.requests.map(({ system, tools }) => [system, tools?.length])).toEqual([
      ['Other.', 1],
      ['Base.', undefined],
    ]);
  });

  test('passes its settings to the provider, and no default temperature', async () => {
    const { agent, provider } = createTestAgent(['ok'], (b) =>
      b.maxTokens(50).reasoning('low').providerOptions({ seed: 1 }),
    );
    await agent.execute('hi');
    expect(provider.requests[0]).toMatchObject({
      maxTokens: 50,
      reasoning: 'low',
      providerOptions: { seed: 1 },
      temperature: undefined,
    });
  });

  const base = createTestBuilder(scripted([]));
  const buildWithSchema = (inputSchema) =>
    base.tool(createTestTool('a', createPendingPromise, { inputSchema })).build();
  test.each([
    [() => Agent.builder().build(), /needs a provider/],
    [() => Agent.builder().provider('gpt-5'), /openai\('gpt-5'\)/],
    [
      () => base.tools([createTestTool('a', createPendingPromise), createTestTool('a', createPendingPromise)]).build(),
      /Duplicate tool name "a"/,
    ],
    [() => createTestTool('get weather', createPendingPromise), /"get weather" is invalid/],
    [() => createTestTool('a', createPendingPromise, { needApproval: true }), /Did you mean "needsApproval"/],
    [
      () => buildWithSchema({ type: 'object', properties: { a: { type: 'strng' } } }),
      /#\/properties\/a\/type is "strng"; use string/,
    ],
    [() => buildWithSchema({ properties: { a: { type: 'string', required: true } } }), /list of property names/],
    [() => buildWithSchema({ properties: { a: 'string' } }), /must be a schema/],
    [() => buildWithSchema({ properties: { a: { $ref: '#/$defs/gone' } } }), /points to "#\/\$defs\/gone"/],
    [() => buildWithSchema({ properties: { a: { pattern: '(' } } }), /Invalid regular expression/],
    [() => buildWithSchema(Type.Object({ a: Type.Refine(Type.Number(), () => false) })), /Refine/],
    [() => buildWithSchema(Type.String()), /must describe an object/],
    [() => buildWithSchema(undefined), /inputSchema of the tool "a"/],
    [() => base.maxIterations(0), /maxIterations must be an integer of at least 1/],
    [() => base.retry({ retries: 2 }), /no option "retries"/],
    [() => base.guard({ name: 'g', on: ['tool_call'], check: createPendingPromise }), /tool-call/],
    [() => base.use({ guard: [] }), /Did you mean "guards"/],
    [() => base.memory({}), /messages\(\)/],
    [() => base.build().session(''), /non-empty/],
    [() => base.build().on('text', createPendingPromise), /text-delta/],
  ])('throws a configuration error that names the fix: %#', (configure, message) => {
    expect(configure).toThrow(message);
    expect(configure).toThrow(KeelsonError);
  });

  test.each([
    ['maxIterations', () => base.maxIterations(0)],
    ['maxToolCalls', () => base.maxToolCalls(Number.NaN)],
    ['timeoutMs of the tool "a"', () => createTestTool('a', createPendingPromise, { timeoutMs: 2 ** 40 })],
  ])('reports an out-of-range %s in error.details', async (option, configure) => {
    const error = await getRejection(Promise.try(configure));
    expect(error).toBeInstanceOf(KeelsonError);
    expect(error).toMatchObject({ code: 'invalid_config', details: { option } });
  });
});

describe('input', () => {
  test.each([
    ['', undefined, 'invalid_input', /empty/],
    [' \n', undefined, 'invalid_input', /empty/],
    [[], undefined, 'invalid_input', /empty/],
    [undefined, undefined, 'invalid_input', /must be a string/],
    [{ promt: 'x' }, undefined, 'invalid_config', /Did you mean "prompt"/],
    [[{ type: 'image', url: './cat.png' }], undefined, 'invalid_input', /pass its bytes/],
    [[{ type: 'image', data: 'AAAA' }], undefined, 'invalid_input', /mediaType/],
    ['hi', { singal: 1 }, 'invalid_config', /Did you mean "signal"/],
    ['hi', { signal: new AbortController() }, 'invalid_config', /AbortSignal/],
    ['hi', { messages: [] }, 'invalid_config', /no option "messages"/],
    ['hi', { schema: { type: 'list' } }, 'invalid_schema', /output schema is invalid/],
    ['hi', { signal: AbortSignal.abort() }, 'aborted', /aborted/],
  ])('that is invalid stores nothing: %j', async (input, options, code, message) => {
    const { agent, session, provider } = createTestAgent([]);
    await expect(session.say(input, options)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
    expect([provider.requests, await agent.memory.list('session:s'), await session.messages()]).toEqual([[], [], []]);
  });

  test('is not stored when provider.check() throws', async () => {
    const check = () => {
      throw new ProviderError('authentication', 'No key.');
    };
    const session = createTestBuilder({ ...scripted([]), check })
      .build()
      .session('s');
    await expect(session.say('hi')).rejects.toMatchObject({ code: 'authentication', message: 'No key.' });
    expect(await session.messages()).toEqual([]);
  });

  test('accepts attachments as bytes, data URLs and HTTP URLs', async () => {
    const bytes = Uint8Array.from({ length: 100_000 }, (_, i) => i);
    const { messages } = await createTestAgent(['ok']).agent.execute([
      { type: 'image', data: bytes, mediaType: 'image/png' },
      { type: 'file', url: 'data:application/pdf;base64,AAAA' },
      { type: 'file', url: 'data:text/plain;charset=utf-8;base64,AAAA' },
      { type: 'image', url: new URL('https://example.com/a.png') },
    ]);
    expect(messages[0].content).toEqual([
      { type: 'image', data: Buffer.from(bytes).toString('base64'), mediaType: 'image/png' },
      { type: 'file', data: 'AAAA', mediaType: 'application/pdf' },
      { type: 'file', data: 'AAAA', mediaType: 'text/plain' },
      { type: 'image', url: 'https://example.com/a.png' },
    ]);
  });

  test('rejects a large data URL without ";base64,"', async () => {
    const url = `data:image/png${'A'.repeat(3_000_000)}`;
    await expect(createTestAgent([]).agent.execute([{ type: 'image', url }])).rejects.toMatchObject({
      code: 'invalid_input',
    });
  });

  test("does not mutate the caller's messages, and detects edits to them", async () => {
    const { agent, provider } = createTestAgent(() => 'ok');
    const messages = [
      { role: 'user', content: [{ type: 'text', text: 'one' }] },
      { role: 'assistant', content: 'two' },
    ];
    await agent.execute('hi', { messages });
    messages[0].content[0].text = 'edited';
    await agent.execute('hi', { messages });
    expect(messages).toHaveLength(2);
    expect(provider.requests.map((request) => request.messages[0].content[0].text)).toEqual(['one', 'edited']);
    expect((await agent.memory.sessions()).ids).toEqual([]);
  });
});

describe('an agent', () => {
  test('isolates sessions, and run() uses "default"', async () => {
    const { agent } = createTestAgent(({ messages }) => `${messages.length}`);
    await agent.run({ prompt: 'a' });
    expect((await agent.session('default').say('b')).finalResponse).toBe('3');
    const autoSession = agent.sessionAuto();
    expect(autoSession.id).toMatch(/^[\da-f]{8}-[\da-f]{4}-4/);
    expect((await autoSession.say('c')).finalResponse).toBe('1');
  });

  test('that is rebuilt reuses 500 cached schemas, until larger ones evict them', async () => {
    const getSentTools = async (count, description) => {
      const createTool = (_, i) => ({
        ...createTestTool(`t${i}`, () => {}),
        inputSchema: { title: `${i}`, description },
      });
      const { agent, provider } = createTestAgent(['ok'], (b) => b.tools(Array.from({ length: count }, createTool)));
      await agent.execute('hi');
      return provider.requests[0].tools;
    };
    const first = await getSentTools(500, 'x'.repeat(1000));
    const countReused = async () =>
      (await getSentTools(500, 'x'.repeat(1000))).filter((definition, i) => definition === first[i]).length;
    expect(await countReused()).toBe(500);
    await getSentTools(2, 'x'.repeat(600_000));
    expect(await countReused()).toBe(0);
  });

  test('changes affect later runs only', async () => {
    const started = Promise.withResolvers();
    const changed = Promise.withResolvers();
    const wait = createTestTool('wait', () => started.resolve() ?? changed.promise);
    const { agent, provider } = createTestAgent([createCallResponse('wait'), 'ok', 'ok'], (b) =>
      b.system('Old.').tool(wait),
    );
    const run = agent.execute('hi');
    await started.promise;
    agent
      .removeTool('wait')
      .addTool(createTestTool('new', createPendingPromise))
      .setSystemPrompt('New.')
      .setModel('larger');
    changed.resolve();
    await run;
    await agent.execute('hi');
    expect(provider.requests.map(({ system, tools }) => `${system}${tools[0].name}`)).toEqual([
      'Old.wait',
      'Old.wait',
      'New.new',
    ]);
    expect(inspect(agent)).toBe('Agent { name: agent, model: scripted/larger, tools: [new] }');
  });

  test('queries a tool source in each run, and omits its invalid tools', async () => {
    const consoleError = vi.spyOn(console, 'error').mockImplementation(() => {});
    let sourceTools = [
      createTestTool('a', createPendingPromise),
      createTestTool('broken', createPendingPromise, { inputSchema: { type: 'thing' } }),
    ];
    const { agent, provider } = createTestAgent(
      () => 'ok',
      (b) => b.tools({ tools: async () => sourceTools }),
    );
    await agent.execute('hi');
    sourceTools = [...sourceTools, createTestTool('b', createPendingPromise)];
    await agent.removeTool('a').execute('hi');
    expect(provider.requests.map(({ tools }) => tools.map(({ name }) => name))).toEqual([['a'], ['b']]);
    expect(consoleError).toHaveBeenCalledOnce();
    consoleError.mockRestore();
  });

  test('as a tool, inherits the context and reports its usage', async () => {
    const usage = { inputTokens: 10, outputTokens: 1 };
    const who = createTestTool('who', (_, { context, workingDirectory }) => `${context.user} in ${workingDirectory}`);
    const child = createTestAgent(
      [{ ...createCallResponse('who'), usage }, ({ messages }) => ({ text: messages.at(-1).content, usage })],
      (b) => b.tool(who),
    );
    const helper = child.agent.asTool({ name: 'helper', description: 'Helps' });
    const { agent } = createTestAgent(
      [
        { ...createCallResponse(['helper', { prompt: 'Who?' }]), usage },
        { text: 'ok', usage },
      ],
      (b) => b.tool(helper).workingDirectory('/srv'),
    );
    const result = await agent.execute('hi', { context: { user: 'u1' } });
    expect(getContents(getToolMessages(result.messages))).toEqual(['u1 in /srv']);
    expect(result.usage.totalTokens).toBe(44);
  });

  test('as a tool, is aborted with its parent, which counts the usage of the aborted call', async () => {
    const controller = new AbortController();
    const child = createTestAgent([() => controller.abort() ?? createPendingPromise()]);
    const usage = { inputTokens: 10, outputTokens: 1 };
    const { agent } = createTestAgent([{ ...createCallResponse(['helper', { prompt: 'Go' }]), usage }], (b) =>
      b.tool(child.agent.asTool({ name: 'helper', description: '' })),
    );
    const error = await getRejection(agent.execute('hi', { signal: controller.signal }));
    expect(error.result.usage.estimated).toBe(true);
    expect(error.result.usage.totalTokens).toBeGreaterThan(11);
  });

  test('that calls itself recursively fails at the depth limit', async () => {
    const { agent } = createTestAgent(({ messages }) =>
      messages.length > 1 ? messages.at(-1).content : createCallResponse(['self', { prompt: 'Go' }]),
    );
    agent.addTool(agent.asTool({ name: 'self', description: '' }));
    expect((await agent.execute('hi')).finalResponse).toMatch(/nested over 32 deep/);
  });
});

describe('a run', () => {
  const script = [{ text: 'Let me see. ', reasoning: 'Hmm', ...createCallResponse('look') }, 'All is well.'];
  const look = createTestTool('look', (_, { onProgress }) => onProgress('half') ?? 'seen');

  test('emits events in order, each with its runId and sessionId', async () => {
    const { session } = createTestAgent(script, (b) => b.tool(look));
    const events = await Array.fromAsync(session.stream('hi'));
    expect(events.map(({ type }) => type).join(' ')).toBe(
      'reasoning-delta text-delta text-delta text-delta step tool-call tool-progress tool-result text-delta text-delta text-delta step finish',
    );
    expect([
      ...new Set(events.map(({ runId, sessionId }) => `${runId.length} ${runId === events[0].runId} ${sessionId}`)),
    ]).toEqual(['36 true s']);
    expect(events.at(-1).result).toMatchObject({ status: 'done', finalResponse: 'All is well.', toolCallCount: 1 });
  });

  test('streams only if it has a consumer, and a late consumer receives all the text', async () => {
    const provider = scripted(() => 'a b');
    const complete = vi.spyOn(provider, 'complete');
    const agent = createTestBuilder(provider).build();
    expect(await Array.fromAsync(agent.execute('hi'))).toEqual(['a ', 'b']);
    const unread = agent.execute('hi');
    await unread;
    expect(await Array.fromAsync(unread)).toEqual(['a b']);
    expect(complete.mock.calls.map(([, { onDelta }]) => Boolean(onDelta))).toEqual([true, false]);
  });

  test('notifies listeners, and continues when one throws', async () => {
    const consoleError = vi.spyOn(console, 'error').mockImplementation(() => {});
    const received = [];
    const { agent } = createTestAgent(script, (b) =>
      b
        .tool(look)
        .onToolCall(() => JSON.parse('{'))
        .onToolCall(({ name }) => received.push(name))
        .onToolResult(({ content }) => received.push(content))
        .onText((text) => received.push(text)),
    );
    const removed = vi.fn();
    agent
      .on('step', removed)
      .off('step', removed)
      .on('finish', () => Promise.reject(new Error('late')));
    await agent.execute('hi');
    expect(received.join('')).toBe('Let me see. lookseen\n\nAll is well.');
    expect([consoleError.mock.calls.length, removed.mock.calls.length]).toEqual([2, 0]);
    consoleError.mockRestore();
  });

  test('has its own error.result when two runs throw the same error object', async () => {
    const shared = new ProviderError('billing', 'No credit.', { status: 402 });
    const agent = createTestBuilder(scripted(() => shared))
      .memory(inMemory())
      .build();
    const errors = await Promise.all(['a', 'b'].map((id) => getRejection(agent.session(id).say(id))));
    expect(
      errors.map((error) => [ProviderError.is(error), error.status, ...getContents(error.result.messages)]),
    ).toEqual([
      [true, 402, 'a'],
      [true, 402, 'b'],
    ]);
  });

  test('throws errors that a duplicate install recognizes', async () => {
    const error = await getRejection(createTestAgent([new TypeError('odd')]).agent.execute('hi'));
    vi.resetModules();
    const other = await import('keelson');
    expect([error instanceof other.KeelsonError, other.KeelsonError.is(error), error.code]).toEqual([
      false,
      true,
      'unexpected',
    ]);
  });
});
