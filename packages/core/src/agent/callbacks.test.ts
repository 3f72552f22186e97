import { Agent, hasToolCall, inMemory, KeelsonError } from 'keelson';
import { scripted } from 'keelson/testing';
import { describe, expect, test, vi } from 'vitest';
import { createTestTool, getRejection } from '../../../../test/support/helpers.ts';
import { createCallResponse, createTestAgent, getToolMessages } from '../../test/support.ts';

const getToolNames = ({ tools = [] }) => tools.map(({ name }) => name);
const search = createTestTool('search', () => 'found');

describe('settings that a function chooses', () => {
  test('are evaluated once per run, from the context and the input', async () => {
    const providers = { free: scripted(['a']), pro: scripted([createCallResponse('directory'), 'b']) };
    const system = vi.fn(async ({ context, messages }) => `${context.plan}: ${messages.at(-1).content}`);
    const directory = createTestTool('directory', (_, { workingDirectory }) => workingDirectory);
    const agent = Agent.builder()
      .provider(({ context }) => providers[context.plan])
      .system(system)
      .tool(search)
      .tools(({ context }) => (context.plan === 'pro' ? [directory] : []))
      .workingDirectory(({ context }) => `/data/${context.plan}`)
      .build();
    const [, pro] = await Promise.all(
      ['free', 'pro'].map((plan) => agent.session(plan).say('hi', { context: { plan } })),
    );

    expect(system).toHaveBeenCalledTimes(2);
    expect(providers.free.requests.map((request) => [request.system, getToolNames(request)])).toEqual([
      ['free: hi', ['search']],
    ]);
    expect(providers.pro.requests.map(({ system }) => system)).toEqual(['pro: hi', 'pro: hi']);
    expect(getToolMessages(pro.messages)[0].content).toBe('/data/pro');
  });

  test('receive the input only after its guards', async () => {
    const guard = { name: 'g', on: ['input'], check: () => ({ type: 'rewrite', text: 'clean' }) };
    const { session, provider } = createTestAgent(['ok'], (b) =>
      b.guard(guard).system(({ messages }) => messages[0].content),
    );
    await session.say('secret');
    expect(provider.requests[0].system).toBe('clean');
  });

  test('a tool that is left out cannot be called, after an approval either', async () => {
    const execute = vi.fn(() => 'paid');
    const refund = createTestTool('refund', execute, { needsApproval: (_, { context }) => context.isManager });
    const script = [createCallResponse('refund'), 'no', createCallResponse('refund'), 'done'];
    const { session } = createTestAgent(script, (b) => b.tools(({ context }) => (context.isManager ? [refund] : [])));
    const [customer, manager] = [false, true].map((isManager) => ({ context: { isManager } }));

    expect(getToolMessages((await session.say('a', customer)).messages)[0].content).toMatch(/Unknown tool/);
    const [{ id }] = (await session.say('b', manager)).approvals;
    await expect(session.approve(id, customer)).rejects.toThrow(/no tool "refund"/);
    expect(execute).not.toHaveBeenCalled();
    expect((await session.approve(id, manager)).finalResponse).toBe('done');
  });

  test('a later value replaces a function, and the setters of an agent do too', async () => {
    const { agent, provider } = createTestAgent(['a', 'b'], (b) => b.system(() => 'function'));
    await agent.setSystemPrompt('set').execute('hi');
    await Agent.builder()
      .provider(() => scripted([]))
      .provider(provider)
      .build()
      .execute('hi');
    expect(provider.requests.map(({ system }) => system)).toEqual(['set', undefined]);
  });

  test.each(['system', 'tools', 'provider', 'workingDirectory'])(
    'a %s function that fails stores nothing',
    async (method) => {
      const throwing = createTestAgent([], (b) => b[method](() => Promise.reject(new Error('no tenant')))).session;
      expect(await getRejection(throwing.say('hi'))).toMatchObject({
        code: 'callback_failed',
        message: `The function passed to ${method}() failed: no tenant`,
        details: { callback: method },
      });
      expect(await throwing.messages()).toEqual([]);
      const error = await getRejection(createTestAgent([], (b) => b[method](() => 42)).session.say('hi'));
      expect([error.code, error.message]).toEqual(['invalid_config', expect.stringContaining(`passed to ${method}()`)]);
    },
  );
});

describe('prepareStep', () => {
  test('changes one step only', async () => {
    const fast = scripted([createCallResponse('search')], { id: 'fast' });
    const overrides = {
      provider: fast,
      system: 'first',
      activeTools: ['search'],
      temperature: 0,
      providerOptions: { b: 2 },
    };
    const { agent, provider } = createTestAgent(['ok'], (b) =>
      b
        .system('base')
        .providerOptions({ a: 1 })
        .tools([search, createTestTool('other', String)])
        .prepareStep(({ step }) => (step === 0 ? overrides : undefined))
        .prepareStep(({ step }) => ({ maxTokens: 10 + step, system: undefined })),
    );
    const events = [];
    const { steps } = await agent.on('step', ({ model }) => events.push(model.id)).execute('hi');

    expect(fast.requests[0]).toMatchObject({
      system: 'first',
      temperature: 0,
      maxTokens: 10,
      providerOptions: { a: 1, b: 2 },
    });
    expect(provider.requests[0]).toMatchObject({ system: 'base', temperature: undefined, maxTokens: 11 });
    expect([fast, provider].map(({ requests }) => getToolNames(requests[0]))).toEqual([
      ['search'],
      ['search', 'other'],
    ]);
    expect([events, steps.map(({ model }) => model.id)]).toEqual([
      ['fast', 'scripted'],
      ['fast', 'scripted'],
    ]);
    expect(steps[0]).toMatchObject({
      agentName: 'agent',
      finishReason: 'tool_calls',
      toolCalls: [{ name: 'search' }],
      toolResults: [{ content: 'found' }],
    });
  });

  test.each(['remove', 'Remove'])('does not run a call to %s if that tool is not active', async (name) => {
    const execute = vi.fn();
    const { agent } = createTestAgent([createCallResponse(name), 'ok'], (b) =>
      b.tools([search, createTestTool('remove', execute)]).prepareStep(() => ({ activeTools: ['search'] })),
    );
    expect(getToolMessages((await agent.execute('hi')).messages)[0].content).toMatch(/"remove" is not available/);
    expect(execute).not.toHaveBeenCalled();
  });

  test.each([
    [{ activeTools: ['serch'] }, /activeTools names the tool "serch".*Did you mean "search"/],
    [{ activeTools: [], toolChoice: { name: 'search' } }, /toolChoice names the tool "search"/],
    [{ model: 'x' }, /prepareStep.*no option "model"/],
    [{ temperature: 9 }, /prepareStep.*temperature/],
  ])('rejects %j, and the session can be resumed', async (invalid, message) => {
    let overrides = invalid;
    const { session } = createTestAgent(['ok'], (b) => b.tool(search).prepareStep(() => overrides));
    await expect(session.say('hi')).rejects.toThrow(message);
    overrides = undefined;
    expect((await session.resume()).finalResponse).toBe('ok');
  });
});

describe('toolChoice', () => {
  test('applies to the first step of each turn', async () => {
    const script = [createCallResponse('search'), 'a', createCallResponse('search'), 'b'];
    const { session, provider } = createTestAgent(script, (b) => b.tool(search).toolChoice('required'));
    await session.say('1');
    await session.say('2');
    expect(provider.requests.map(({ toolChoice }) => toolChoice)).toEqual([
      'required',
      undefined,
      'required',
      undefined,
    ]);
  });

  test('discards and charges a response that ignores it, and shows none of its text', async () => {
    const other = vi.fn();
    const usage = { inputTokens: 9, outputTokens: 1 };
    const script = [
      { text: 'No tool.' },
      createCallResponse('other'),
      createCallResponse('other', 'search'),
      { text: 'ok' },
    ];
    const { session, provider } = createTestAgent(
      script.map((response) => ({ ...response, usage })),
      (b) => b.tools([search, createTestTool('other', other)]).toolChoice({ name: 'search' }),
    );
    const run = session.say('hi');
    expect((await Array.fromAsync(run)).join('')).toBe('ok');
    const result = await run;
    expect(other).not.toHaveBeenCalled();
    expect(provider.requests.map(getToolNames)).toEqual([
      ['search', 'other'],
      ['search'],
      ['search'],
      ['search', 'other'],
    ]);
    expect([result.usage.totalTokens, ...result.steps.map((step) => step.usage.totalTokens)]).toEqual([40, 30, 10]);
  });

  test.each([
    ['none', createCallResponse('search')],
    ['required', 'text'],
  ])('%s fails after four responses that ignore it', async (choice, response) => {
    const { agent, provider } = createTestAgent(
      () => response,
      (b) => b.tool(search).toolChoice(choice),
    );
    const error = await getRejection(agent.execute('hi'));
    expect([error.code, provider.requests.length, error.result.toolCallCount]).toEqual(['invalid_output', 4, 0]);
  });

  test('names an unknown tool at build(), or before the input is stored', async () => {
    const builder = Agent.builder().provider(scripted([])).toolChoice({ name: 'serch' });
    expect(() => builder.tool(search).build()).toThrow(/"serch".*Did you mean "search"/);
    const session = builder
      .tools(() => [search])
      .build()
      .session('s');
    await expect(session.say('hi')).rejects.toThrow(/"serch"/);
    expect(await session.messages()).toEqual([]);
    expect(() => builder.toolChoice('any')).toThrow(/not "any"/);
  });
});

describe('stopWhen', () => {
  const submit = createTestTool('submit', ({ isValid }) => (isValid ? 'stored' : Promise.reject(new Error('invalid'))));
  const configure = (b) => b.tool(submit).stopWhen(hasToolCall('submit'));
  const validCall = { ...createCallResponse(['submit', { isValid: true }]), text: 'Submitting.' };

  test('ends the run after a call that succeeded, and the conversation can continue', async () => {
    const { session, provider } = createTestAgent([createCallResponse('submit'), validCall, 'next'], configure);
    expect(await session.say('hi')).toMatchObject({ status: 'done', finalResponse: 'Submitting.', toolCallCount: 2 });
    expect([(await session.resume()).status, provider.requests.length]).toEqual(['done', 2]);
    expect((await session.say('more')).finalResponse).toBe('next');
  });

  test('is checked after an approval', async () => {
    const { session, provider } = createTestAgent([validCall], (b) =>
      b.tool({ ...submit, needsApproval: true }).stopWhen(hasToolCall('submit')),
    );
    const { approvals } = await session.say('hi');
    expect([(await session.approve(approvals[0].id)).status, provider.requests.length]).toEqual(['done', 1]);
  });

  test('with a schema, allows one more step for the output', async () => {
    const { agent, provider } = createTestAgent([validCall, '7'], (b) => configure(b).maxIterations(1));
    expect(await agent.runStructured('hi', { type: 'integer' })).toBe(7);
    expect(provider.requests[1].toolChoice).toBe('none');
  });

  test('a condition that throws loses no result', async () => {
    const { session } = createTestAgent([validCall], (b) =>
      b.tool(submit).stopWhen(() => Promise.reject(new Error('x'))),
    );
    await expect(session.say('hi')).rejects.toThrow('The function passed to stopWhen() failed: x');
    expect((await session.messages()).at(-1).content).toBe('stored');
  });
});

test('a run that a guard starts is charged to the guarded run, and is neither emitted nor traced', async () => {
  const usage = { inputTokens: 90, outputTokens: 10 };
  const judge = createTestAgent(() => ({ text: 'true', usage })).agent;
  const check = async ({ text }, run) => ({
    type: (await judge.runStructured(text, { type: 'boolean' }, { parent: run })) ? 'allow' : 'deny',
  });
  const tracer = { run: vi.fn((_run, next) => next()), model: (...args) => args[3](), tool: (...args) => args[2]() };
  const { agent, session } = createTestAgent([{ text: 'ok', usage }], (b) =>
    b
      .memory(inMemory())
      .guard({ name: 'judge', on: ['input'], check })
      .use({ tracer })
      .budget({ tokens: 50_000, per: 'session' }),
  );
  const listener = vi.fn();
  agent.on('subagent-event', listener);
  expect((await session.say('hi')).usage.totalTokens).toBe(200);
  expect([(await session.spending()).tokens, tracer.run.mock.calls.length, listener.mock.calls.length]).toEqual([
    200, 1, 0,
  ]);
});

test('a run that fails emits an error event before its iterator throws', async () => {
  const { agent } = createTestAgent([new KeelsonError('billing', 'No credit.')]);
  const events = [];
  const error = await getRejection(Array.fromAsync(agent.stream('hi'), (event) => events.push(event)));
  expect(events).toMatchObject([{ type: 'error', error }]);
});

test('execute takes a message list alone', async () => {
  const { agent, provider } = createTestAgent(() => 'ok');
  const messages = [{ role: 'user', content: 'hi' }];
  for (const input of [messages, { messages }]) expect((await agent.execute(input)).messages).toHaveLength(2);
  expect(provider.requests.map((request) => request.messages)).toEqual([messages, messages]);
  await expect(agent.execute({ messages: [...messages, { role: 'assistant', content: 'a' }] })).rejects.toThrow(
    /must end with/,
  );
  await expect(agent.execute({ messages: [] })).rejects.toThrow(/must end with/);
  await expect(agent.execute({ messages, prompt: 'a' })).rejects.toThrow(/no option "prompt"/);
});
