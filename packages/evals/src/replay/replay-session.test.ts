import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, hasToolCall, inMemory, needsInput, ProviderError, Type, tool, toolResult } from 'keelson';
import { exportSession, recorded, replaySession } from 'keelson/evals';
import { anthropic, fallback, openai } from 'keelson/providers';
import { longTermMemory, toolSearch } from 'keelson/retrieval';
import { denyTools, rateLimit, redact } from 'keelson/steering';
import { scripted } from 'keelson/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTestTool, getRejection } from '../../../../test/support/helpers.ts';
import { createTempDirectory } from '../../../workflow/test/crew.ts';

const ORDER = Type.Object({ order: Type.Integer() });
const createCall = (name, input = {}) => ({ toolCalls: [{ name, arguments: input }] });
const createRefundTool = (fields) =>
  createTestTool(
    'refund',
    vi.fn(({ order }) => `Refunded order ${order}: $48`),
    { inputSchema: ORDER, ...fields },
  );
const REFUND_SCRIPT = [createCall('refund', { order: 1001 }), 'You get $48 back.'];
const createBuilder = (script = [], tools = [createRefundTool()]) =>
  Agent.builder().provider(scripted(script)).tools(tools);
const createMiddleware = (hooks) => ({ middleware: [{ name: 'test', ...hooks }] });

async function record(builder, converse = (session) => session.say('Refund order 1001')) {
  const session = builder.build().session('chat-1');
  await converse(session);
  return JSON.parse(JSON.stringify(await exportSession(session)));
}

async function getDivergence(builder, recording, options) {
  const error = await getRejection(replaySession(builder.build(), recording, options));
  expect(error.code).toBe('replay_diverged');
  return error;
}

describe('a replay has no side effect', () => {
  test('it calls no model and no tool, and returns the conversation', async () => {
    const recording = await record(createBuilder(REFUND_SCRIPT));
    const [provider, refund] = [scripted([]), createRefundTool()];
    const agent = Agent.builder().provider(provider).tool(refund).build();
    const result = await replaySession(agent, recording);
    expect(result.turns).toEqual([
      { input: 'Refund order 1001', recordedResponse: 'You get $48 back.', finalResponse: 'You get $48 back.' },
    ]);
    expect(result).toMatchObject({ finalResponse: 'You get $48 back.', usage: { totalTokens: 0 }, unusedCalls: [] });
    expect(result.messages.map(({ content }) => content)).toEqual(recording.messages.map(({ content }) => content));
    expect([provider.requests, refund.execute.mock.calls, (await agent.sessions()).sessions]).toEqual([[], [], []]);
  });

  test.each([
    ['a provider', (builder) => builder.provider(fallback(openai('gpt-5'), anthropic('claude-sonnet-4-5')))],
    ['a provider function', (builder) => builder.provider(() => openai('gpt-5'))],
    ['prepareStep', (builder) => builder.prepareStep(() => ({ provider: openai('gpt-5') }))],
    ['a budget in usd', (builder) => builder.budget({ usd: 1, per: 'run' })],
  ])('it needs no key and no price for %s', async (_, configure) => {
    const recording = await record(createBuilder(REFUND_SCRIPT));
    const { finalResponse } = await replaySession(configure(createBuilder()).build(), recording);
    expect(finalResponse).toBe('You get $48 back.');
  });

  test.each([false, true])('it leaves long-term memory and budget accounts unchanged (live: %s)', async (live) => {
    const script = [createCall('save_memory', { text: 'Likes tea' }), 'Saved.'];
    const configure = (memory) =>
      createBuilder(script)
        .memory(inMemory())
        .use(memory)
        .budget({ tokens: 1e6, per: () => 'acme' });
    const recording = await record(configure(longTermMemory({ scope: 'u1' })), (session) => session.say('I like tea.'));
    const memory = longTermMemory({ scope: 'u1' });
    const agent = configure(memory).build();
    expect((await replaySession(agent, recording, { live })).finalResponse).toBe('Saved.');
    expect(await memory.search('u1', 'tea')).toEqual([]);
    expect((await agent.spending('acme')).tokens).toBe(0);
  });

  test('a guard that calls a model is an error, unless it has a cassette or is not replayable', async () => {
    const provider = scripted(() => 'allow');
    const createGuard = (judgeProvider) => {
      const judge = Agent.builder().provider(judgeProvider).build();
      const check = async ({ text }, run) => ({ type: (await judge.execute(text, { parent: run })).finalResponse });
      return { name: 'judge', on: ['input'], check };
    };
    const cassette = recorded(provider, { path: join(createTempDirectory(), 'judge.jsonl'), mode: 'auto' });
    const recording = await record(createBuilder(REFUND_SCRIPT).guard(createGuard(cassette)));
    const replayWith = (guard) => replaySession(createBuilder().guard(guard).build(), recording);
    await expect(replayWith(createGuard(provider))).rejects.toThrow('Wrap that provider in recorded()');
    await replayWith({ ...createGuard(provider), replayable: false });
    await replayWith(createGuard(cassette));
    expect(provider.requests).toHaveLength(1);
  });
});

describe('replay_diverged gives the first difference', () => {
  test('in its message and its details', async () => {
    const error = await getDivergence(
      createBuilder().guard(redact(/\$\d+/g)),
      await record(createBuilder(REFUND_SCRIPT)),
    );
    expect(error.message).toBe(
      'The replay diverged at messages[2].content: the result of refund differs.\n' +
        '  recorded: "Refunded order 1001: $48"\n  replayed: "Refunded order 1001: [redacted]"',
    );
    expect(error.details).toEqual({
      reason: 'the result of refund differs',
      subagentPath: [],
      position: 2,
      path: 'messages[2].content',
      expected: 'Refunded order 1001: $48',
      actual: 'Refunded order 1001: [redacted]',
    });
  });

  const deny = (on) => ({ name: 'strict', on: [on], check: () => ({ type: 'deny' }) });
  test.each([
    ['a removed tool', () => createBuilder([], []), 'messages[2].content', 'Unknown tool'],
    [
      'a stricter schema',
      () =>
        createBuilder([], [createRefundTool({ inputSchema: Type.Object({ order: Type.Integer({ maximum: 9 }) }) })]),
      'messages[2].content',
      'arguments are invalid',
    ],
    [
      'a new approval',
      () => createBuilder([], [createRefundTool({ needsApproval: true })]),
      'messages[1].toolCalls[0].needsApproval',
      'the call to refund differs',
    ],
    [
      'a denied input',
      () => createBuilder().guard(deny('input')),
      'messages[0]',
      'The run failed: The guard "strict" denied the input',
    ],
    [
      'a denied call',
      () => createBuilder().guard(deny('tool-call')),
      'messages[1].toolCalls[0].arguments.order',
      'the call is blocked: "The guard \\"strict\\"',
    ],
    ['a denied output', () => createBuilder().guard(deny('output')), 'messages[3]', 'denied the output'],
    ['a lower limit', () => createBuilder().maxIterations(1), 'messages[3]', 'max iterations (1)'],
    ['a new stop condition', () => createBuilder().stopWhen(hasToolCall('refund')), 'messages[3]', 'did not store'],
    [
      'a lower maxResultChars',
      () => createBuilder([], [createRefundTool({ maxResultChars: 10 })]),
      'messages[2].content',
      'truncated',
    ],
    [
      'middleware that adds text',
      () =>
        createBuilder().use(
          createMiddleware({ wrapToolCall: async (_, next) => ({ content: `${(await next()).content}!` }) }),
        ),
      'messages[2].content',
      '$48!',
    ],
  ])('for %s', async (_, configure, path, text) => {
    const error = await getDivergence(configure(), await record(createBuilder(REFUND_SCRIPT)));
    expect(error.details.path).toBe(path);
    expect(error.message).toContain(text);
  });

  test.each([
    [
      'a guard that denied a call',
      (builder) => builder.guard(denyTools(['refund'])),
      'does not have the guard "deny-tools"',
    ],
    ['a stop condition', (builder) => builder.stopWhen(hasToolCall('refund')), 'stopWhen() ended the recorded run'],
    ['an approval', () => createBuilder(REFUND_SCRIPT, [createRefundTool({ needsApproval: true })]), 'needsApproval'],
    ['a tool', () => createBuilder(REFUND_SCRIPT, []), 'would run, and did not in the recording'],
  ])('for the removal or addition of %s', async (_, configure, text) => {
    const builder = configure(createBuilder(REFUND_SCRIPT));
    const recording = await record(builder);
    await replaySession(builder.build(), recording);
    expect((await getDivergence(createBuilder(), recording)).message).toContain(text);
  });

  test('for a removed handoff', async () => {
    const billing = createBuilder(REFUND_SCRIPT).name('billing').build();
    const recording = await record(createBuilder([createCall('transfer_to_billing')], []).handoff(billing));
    await replaySession(createBuilder([], []).handoff(billing).build(), recording);
    expect((await getDivergence(createBuilder(), recording)).message).toContain('Unknown tool \\"transfer_to_billing');
  });

  test('for a removed tool whose prompt is still pending', async () => {
    const book = createTestTool('book', () => needsInput({ type: 'url', message: 'Pay', url: 'https://pay.invalid/' }));
    const recording = await record(createBuilder([createCall('book')], [book]));
    expect((await getDivergence(createBuilder(), recording)).message).toContain('is blocked, and had started');
  });

  test('inside a nested sub-agent', async () => {
    const wrap = (builder, name) =>
      createBuilder(
        [createCall(name, { prompt: 'Refund' }), 'Done.'],
        [builder.build().asTool({ name, description: '' })],
      );
    const recording = await record(wrap(wrap(createBuilder(REFUND_SCRIPT), 'clerk'), 'billing'));
    const error = await getDivergence(wrap(wrap(createBuilder([], []), 'clerk'), 'billing'), recording);
    expect(error.message).toContain('at messages[2].content of the sub-agent billing > clerk');
    expect(error.details.subagentPath).toEqual(['billing', 'clerk']);
  });

  test('for edited arguments that the schema now refuses', async () => {
    const createAgent = (script, maximum) =>
      createBuilder(script, [
        createRefundTool({ needsApproval: true, inputSchema: Type.Object({ order: Type.Integer({ maximum }) }) }),
      ]);
    const recording = await record(createAgent(REFUND_SCRIPT, 9999), async (session) =>
      session.approve((await session.say('Refund')).approvals[0].id, { arguments: { order: 5000 } }),
    );
    expect((await getDivergence(createAgent([], 2000), recording)).message).toMatch(
      /refuses the recorded decision.*must be <= 2000/s,
    );
  });

  test.each([
    [{ city: 'Oslo' }, Type.Object({ city: Type.String() })],
    ['42', Type.String()],
    ['{"a":1}', Type.String()],
    [42, Type.Number()],
  ])('for the answer %j to an outside tool whose outputSchema has changed', async (answer, outputSchema) => {
    const createAgent = (schema) =>
      createBuilder(
        [createCall('ask'), 'Thanks.'],
        [tool({ name: 'ask', description: '', inputSchema: Type.Object({}), outputSchema: schema })],
      );
    const recording = await record(createAgent(outputSchema), async (session) =>
      session.submitResult((await session.say('Hi')).inputRequests[0].id, answer),
    );
    await replaySession(createAgent(outputSchema).build(), recording);
    expect((await getDivergence(createAgent(Type.Boolean()), recording)).message).toContain(
      'does not fit the outputSchema',
    );
  });

  test('for a response that no longer fits the schema of its turn', async () => {
    const recording = await record(createBuilder(['Hello.', 'No JSON', '{"order":1}']), async (session) => {
      await session.say('Hi');
      await session.sayStructured('Which order?', ORDER);
    });
    const selectSchema = (schema) => ({ schema: (turnIndex) => (turnIndex === 1 ? schema : undefined) });
    await replaySession(createBuilder().build(), recording);
    await replaySession(createBuilder().build(), recording, selectSchema(ORDER));
    const error = await getDivergence(createBuilder(), recording, selectSchema(Type.Object({ id: Type.String() })));
    expect(error.message).toContain('messages[6]: the response does not fit the schema');
  });
});

describe('the same agent does not diverge', () => {
  test('after a run that reached maxIterations was resumed', async () => {
    const builder = createBuilder(REFUND_SCRIPT).maxIterations(1);
    const recording = await record(builder, (session) => session.say('Refund').catch(() => session.resume()));
    expect((await replaySession(builder.build(), recording)).finalResponse).toBe('You get $48 back.');
  });

  test('when an approved call meets stopWhen, and the next turn is structured', async () => {
    const script = [REFUND_SCRIPT[0], '{"order":1001}'];
    const builder = createBuilder(script, [createRefundTool({ needsApproval: true })]).stopWhen(hasToolCall('refund'));
    const recording = await record(builder, async (session) => {
      await session.approve((await session.say('Refund')).approvals[0].id);
      await session.sayStructured('Which order?', ORDER);
    });
    expect((await replaySession(builder.build(), recording)).finalResponse).toBe('{"order":1001}');
  });

  test('with a truncated result, and a guard that wraps each text', async () => {
    const wrap = {
      name: 'wrap',
      on: ['input', 'output'],
      check: ({ text }) => ({ type: 'rewrite', text: `<text>${text}</text>` }),
    };
    const builder = createBuilder(REFUND_SCRIPT, [createRefundTool({ maxResultChars: 10 })]).guard(wrap);
    expect((await replaySession(builder.build(), await record(builder))).messages).toHaveLength(4);
  });

  test('with a rate limit that the replay would exceed', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => void vi.useRealTimers());
    const builder = createBuilder([...REFUND_SCRIPT, ...REFUND_SCRIPT]).guard(rateLimit({ calls: 1, perMs: 60_000 }));
    const recording = await record(builder, async (session) => {
      await session.say('Refund');
      vi.setSystemTime(Date.now() + 120_000);
      await session.say('Again');
    });
    expect((await replaySession(builder.build(), recording)).messages[6].isError).toBe(false);
  });

  test('with a context, a searched tool, and a greeting that the application stored', async () => {
    const memory = inMemory();
    await memory.append('chat-1', [{ role: 'assistant', content: 'Welcome.' }], { at: 0 });
    const script = [
      createCall('search_tools', { query: 'refund' }),
      createCall('call_tool', { name: 'refund', arguments: { order: 1 } }),
      'Done.',
    ];
    const refund = createRefundTool({ needsApproval: (_, { context }) => context.plan === 'free' });
    const builder = createBuilder(script, [])
      .memory(memory)
      .use(toolSearch([refund]));
    const recording = await record(builder, (session) => session.say('Refund', { context: { plan: 'pro' } }));
    expect((await replaySession(builder.build(), recording, { context: { plan: 'pro' } })).messages).toHaveLength(7);
    await getDivergence(builder, recording, { context: { plan: 'free' } });
  });

  test('with decisions of an onApproval that only the recorded agent has', async () => {
    const builder = createBuilder(REFUND_SCRIPT, [createRefundTool({ needsApproval: true })]);
    const recording = await record(builder.onApproval(() => ({ approved: true, arguments: { order: 7 } })));
    expect((await replaySession(builder.build(), recording)).messages[2].content).toContain('Refunded order 7');
  });
});

describe('live', () => {
  const replayLive = (script, recording, options, tools) =>
    replaySession(createBuilder(script, tools).build(), recording, { live: true, ...options });

  test('the model is called, and its calls get the recorded results and decisions', async () => {
    const refund = createRefundTool({ needsApproval: true });
    const recording = await record(createBuilder([...REFUND_SCRIPT, 'Bye.'], [refund]), async (session) => {
      await session.approve((await session.say('Refund')).approvals[0].id);
      await session.say('Thanks');
    });
    const result = await replayLive(
      [REFUND_SCRIPT[0], ({ messages }) => `New: ${messages.at(-1).content}`, 'Goodbye.'],
      recording,
      {},
      [refund],
    );
    expect(result.turns).toEqual([
      { input: 'Refund', recordedResponse: 'You get $48 back.', finalResponse: 'New: Refunded order 1001: $48' },
      { input: 'Thanks', recordedResponse: 'Bye.', finalResponse: 'Goodbye.' },
    ]);
    expect(result.usage.totalTokens).toBeGreaterThan(0);
    expect(refund.execute).toHaveBeenCalledOnce();
  });

  test('a repeated call gets its results in order, and an omitted call is listed', async () => {
    const states = ['queued', 'shipped'];
    const tools = [createRefundTool(), createTestTool('poll', () => states.shift())];
    const recording = await record(createBuilder([createCall('poll'), createCall('poll'), ...REFUND_SCRIPT], tools));
    const { messages, unusedCalls } = await replayLive(
      [...Array(3).fill(createCall('poll')), 'Done.'],
      recording,
      {},
      tools,
    );
    expect(messages.filter(({ role }) => role === 'tool').map(({ content }) => content)).toEqual([
      'queued',
      'shipped',
      'shipped',
    ]);
    expect(unusedCalls).toMatchObject([{ name: 'refund', arguments: { order: 1001 } }]);
  });

  test('a call that the recording lacks diverges, unless matchesCall accepts it', async () => {
    const recording = await record(createBuilder(REFUND_SCRIPT));
    const script = [createCall('refund', { order: 1002 }), 'Done.'];
    const { details } = await getDivergence(createBuilder(script), recording, { live: true });
    expect(details).toMatchObject({
      path: 'messages[1].toolCalls[0]',
      expected: { arguments: { order: 1001 } },
      actual: { arguments: { order: 1002 } },
    });
    expect((await replayLive(script, recording, { matchesCall: ({ name }) => name === 'refund' })).finalResponse).toBe(
      'Done.',
    );
  });

  test('a sub-agent runs live on any prompt, with its own recorded results', async () => {
    const book = createTestTool('book', (_, { answer }) =>
      answer
        ? toolResult({ content: 'Seat 4A' })
        : needsInput({ type: 'url', message: 'Pay', url: 'https://pay.invalid/' }),
    );
    const createTools = (reply) => [
      createBuilder([createCall('book'), reply], [book])
        .build()
        .asTool({ name: 'clerk', description: '' }),
    ];
    const recording = await record(
      createBuilder([createCall('clerk', { prompt: 'Book' }), 'Done.'], createTools('Old')),
      async (session) => session.submitResult((await session.say('Hi')).inputRequests[0].id, true),
    );
    const echo = ({ messages }) => `Got ${messages.at(-1).content}`;
    const result = await replayLive(
      [createCall('clerk', { prompt: 'Book a seat' }), echo],
      recording,
      {},
      createTools(echo),
    );
    expect(result.finalResponse).toBe('Got Got Seat 4A');
  });

  test('a failure of the model is thrown', async () => {
    const recording = await record(createBuilder(REFUND_SCRIPT));
    await expect(replayLive([new ProviderError('billing', 'No credit.')], recording)).rejects.toMatchObject({
      code: 'billing',
    });
  });
});

describe('input', () => {
  const fixture = JSON.parse(readFileSync(new URL('../../test/fixtures/recording-1.json', import.meta.url), 'utf8'));

  test('a recording of format version 1 replays', async () => {
    const clerk = createBuilder([], [createRefundTool({ needsApproval: true })]).build();
    const builder = createBuilder([], [clerk.asTool({ name: 'clerk', description: '' })]).maxIterations(1);
    const { turns } = await replaySession(builder.build(), fixture);
    expect(turns.map(({ finalResponse }) => finalResponse)).toEqual(['', 'Order 1002 is refunded.']);
  });

  test.each([
    [JSON.stringify(fixture), undefined, 'or its parsed JSON'],
    [{ ...fixture, version: 2 }, undefined, 'format version 2, and this release reads version 1'],
    [{ ...fixture, messages: [{ role: 'user' }] }, undefined, /malformed: \/messages\/0 .*content/],
    [{ ...fixture, subagents: [{ ...fixture.subagents[0], approvals: 1 }] }, undefined, '/subagents/0/approvals'],
    [fixture, { life: true }, 'Did you mean "live"?'],
    [fixture, { matchesCall: () => true }, 'only with live: true'],
    [fixture, { schema: { type: 'text' } }, 'schema of replaySession() is invalid'],
    [fixture, { signal: AbortSignal.abort() }, 'aborted'],
  ])('an invalid argument is named (%#)', (recording, options, message) =>
    expect(replaySession(createBuilder().build(), recording, options)).rejects.toThrow(message),
  );
});
