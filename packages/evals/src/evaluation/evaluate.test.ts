import { Agent, inMemory, NO_USAGE, Type, textOf, tool } from 'keelson';
import { contains, EvaluationError, evaluate, exact, judge, toolCalled, toolOrder } from 'keelson/evals';
import { deriveAgent, getResourceOwner } from 'keelson/extend';
import { inMemoryIndex, longTermMemory } from 'keelson/retrieval';
import { scripted } from 'keelson/testing';
import { Runtime } from 'keelson/workflow';
import { describe, expect, test, vi } from 'vitest';
import { createPendingPromise, createTestTool, getRejection } from '../../../../test/support/helpers.ts';

const getLastText = ({ messages }) => textOf(messages.at(-1));
const createEchoAgent = () => Agent.builder().provider(scripted(getLastText)).build();
const createCases = (count) => Array.from({ length: count }, (_, i) => ({ input: `text ${i}`, expected: `text ${i}` }));

/** Calls the tool that the user's message names, and then repeats its result. */
const createToolModel = (toolArguments = {}) =>
  scripted((request) =>
    request.messages.at(-1).role === 'user' && !request.messages.at(-1).marker && /^\w+$/.test(getLastText(request))
      ? { toolCalls: [{ name: getLastText(request), arguments: toolArguments }] }
      : getLastText(request),
  );

function createCircularValue() {
  const value = {};
  value.self = value;
  return value;
}

function createCapturingScorer() {
  const results = [];
  return { results, scorer: { name: 'captured', score: ({ result }) => results.push(result) > 0 } };
}

test('reports scores, intervals and usage as plain JSON, and a case that throws scores 0', async () => {
  const usage = { inputTokens: 10, outputTokens: 5 };
  const provider = scripted((request) =>
    getLastText(request) === 'fail' ? new Error('boom') : { text: '$48', usage },
  );
  const report = await evaluate({
    agent: Agent.builder().name('support').provider(provider).build(),
    cases: [
      { name: 'right', input: 'a', expected: '$48' },
      { name: 'wrong', input: 'b', expected: '$50' },
      { name: 'throws', input: 'fail', expected: '$48' },
    ],
    scorers: [{ name: 'amount', score: ({ result, expected }) => result.finalResponse.includes(expected) }],
  });
  expect(report.cases.map(({ name, scores, error }) => [name, scores.amount, error?.message])).toEqual([
    ['right', 1, undefined],
    ['wrong', 0, undefined],
    ['throws', 0, expect.stringContaining('boom')],
  ]);
  expect(report).toMatchObject({ version: 1, name: 'support', status: 'done' });
  expect(report.usage.totalTokens).toBeGreaterThanOrEqual(30);
  expect(report.scores.amount).toEqual({
    mean: 1 / 3,
    low: expect.closeTo(0.008, 2),
    high: expect.closeTo(0.906, 2),
    caseCount: 3,
    errorCount: 0,
  });
  expect(JSON.parse(JSON.stringify(report))).toEqual(report);
});

test('repeats are averaged within a case, and each has its own session', async () => {
  let callCount = 0;
  const provider = scripted(() => (callCount++ % 4 === 0 ? 'no' : 'yes'));
  const agent = Agent.builder().provider(provider).build();
  const report = await evaluate({ agent, cases: [{ input: 'a', expected: 'yes' }], scorers: [exact()], repeats: 40 });
  expect(report.cases[0].trials).toHaveLength(40);
  expect(report.scores.exact).toMatchObject({ mean: 0.75, caseCount: 1 });
  expect(report.scores.exact.low).toBeLessThan(0.05);
  expect(provider.requests.every(({ messages }) => messages.length === 1)).toBe(true);
});

test('limits the trials in progress, keeps the order of cases, and reports progress', async () => {
  let [activeCount, maxActiveCount] = [0, 0];
  const completedCounts = [];
  const report = await evaluate({
    async agent(input) {
      maxActiveCount = Math.max(maxActiveCount, ++activeCount);
      await new Promise((resolve) => setTimeout(resolve, input === 'text 0' ? 10 : 1));
      activeCount--;
      return input;
    },
    cases: createCases(10),
    scorers: [exact()],
    concurrency: 3,
    onProgress: ({ completedCount, totalCount }) => completedCounts.push(`${completedCount}/${totalCount}`),
  });
  expect(maxActiveCount).toBe(3);
  expect(report.cases.map(({ name }) => name)).toEqual(createCases(10).map(({ input }) => input));
  expect(completedCounts).toEqual(createCases(10).map((_, i) => `${i + 1}/10`));
});

test.each([[new Error('boom')], [undefined], [Number.NaN], [1.5], [-1], ['yes'], [null], [{ reason: 'x' }], [10n]])(
  'a scorer that gives %s has an error and no score',
  async (value) => {
    const score = ({ input }) => (input === 'text 1' ? true : value instanceof Error ? Promise.reject(value) : value);
    const report = await evaluate({ agent: String, cases: createCases(2), scorers: [{ name: 'bad', score }, exact()] });
    expect(report.cases[0].scores).toEqual({ exact: 1 });
    expect(report.cases[0].error).toMatchObject({
      scorer: 'bad',
      code: value instanceof Error ? 'unexpected' : 'invalid_score',
    });
    expect(report.scores.bad).toMatchObject({ mean: 1, caseCount: 1, errorCount: 1 });
  },
);

test('a case has only the scorers that apply to it, also if it throws', async () => {
  const report = await evaluate({
    agent: (input) => (input === 'fail' ? Promise.reject('failure') : input),
    cases: [
      { input: 'a', expected: 'a' },
      { input: 'fail', scorers: [contains({ name: 'constructor', expected: 'x' })] },
    ],
    scorers: [exact()],
  });
  expect(report.cases.map(({ scores }) => scores)).toEqual([{ exact: 1 }, { constructor: 0 }]);
});

test('a function creates the context of each trial, which its scorers receive', async () => {
  const report = await evaluate({
    agent: (input, { context }) => context.items.push(input),
    context: async ({ name }) => ({ items: [name] }),
    cases: [{ name: 'first', input: 'second' }],
    scorers: [{ name: 'items', score: ({ context }) => context.items.join() === 'first,second' }],
    repeats: 3,
  });
  expect(report.scores.items.mean).toBe(1);
});

test('a filter omits the scorers and thresholds that only other cases have', async () => {
  const report = await evaluate({
    agent: String,
    cases: [...createCases(1), { input: 'other', scorers: [contains({ expected: 'x' })] }],
    scorers: [exact()],
    thresholds: { contains: 1, '*': 0.5 },
    filter: ({ name }) => name !== 'other',
  });
  expect([report.cases.length, Object.keys(report.scores), report.thresholds]).toEqual([1, ['exact'], { '*': 0.5 }]);
});

test('default names are unique, and do not depend on the order of long inputs', async () => {
  const inputs = ['a', 'a', `${'x'.repeat(80)}1`, `${'x'.repeat(80)}2`];
  const getNames = async (list) => {
    const cases = list.map((input) => ({ input, expected: input }));
    return (await evaluate({ agent: String, cases, scorers: [exact()] })).cases.map(({ name }) => name);
  };
  const [names, reversedNames] = [await getNames(inputs), await getNames(inputs.toReversed())];
  expect(names.slice(0, 2)).toEqual(['a', 'a (2)']);
  expect(names.slice(2)).toEqual([reversedNames[1], reversedNames[0]]);
});

test.each([
  [{ repeat: 2 }, /Did you mean "repeats"/],
  [{ agent: Agent.builder() }, /built Agent/],
  [{ cases: [] }, /no cases/],
  [{ cases: {} }, /must be a list/],
  [{ cases: [...createCases(1), null] }, /Case 2/],
  [{ cases: [...createCases(1), { input: 'a', expect: 'a' }] }, /Case 2: .*Did you mean "expected"/],
  [{ cases: [...createCases(1), { name: 'b', input: 'b' }] }, /Case 2 \("b"\): No scorer applies/],
  [{ cases: [{ input: 'a', turns: ['a'] }] }, /not both/],
  [{ cases: [{ input: 'a', approvals: { refund: 'yes' } }] }, /A decision must be/],
  [{ cases: createCases(2).map((fields) => ({ ...fields, name: 'a' })) }, /unique/],
  [{ cases: [{ input: { topic: 'a' }, expected: 'a' }] }, /must be non-empty text/],
  [{ cases: [{ input: 'a', expected: createCircularValue() }] }, /Case 1: .*circular/],
  [{ filter: () => false }, /No case matches/],
  [{ agent: String, scorers: [judge({ provider: scripted([]), rubric: 'a' })], budget: { usd: 1 } }, /needs the price/],
  [{ scorers: [] }, /no scorers/],
  [{ scorers: [exact] }, /A scorer must be an object/],
  [{ scorers: [exact(), exact()] }, /Two scorers are named "exact"/],
  [{ scorers: [exact(), toolCalled(({ metadata }) => metadata.tool)] }, /"toolCalled" applies to no case/],
  [{ thresholds: { exakt: 1 } }, /Did you mean "exact"/],
  [{ thresholds: 90 }, /from 0 to 1/],
  [{ budget: {} }, /usd, tokens or both/],
  [{ budget: { usd: 1 } }, /needs the price/],
  [{ agent: String, schema: {} }, /needs an agent/],
  [{ agent: String, cases: [{ input: 'a', approvals: true }] }, /not a function/],
])('rejects invalid options (%#) before any model call', async (overrides, message) => {
  const provider = scripted([]);
  const agent = Agent.builder().provider(provider).build();
  const error = await getRejection(evaluate({ agent, cases: createCases(1), scorers: [exact()], ...overrides }));
  expect(error).toMatchObject({ code: 'invalid_config', message: expect.stringMatching(message) });
  expect(provider.requests).toEqual([]);
});

describe('conversations', () => {
  const refund = createTestTool('refund', (input, { context }) => `Refunded ${input.amount} to ${context.userId}.`, {
    inputSchema: Type.Object({ amount: Type.Number() }),
    needsApproval: true,
  });
  const locate = tool({ name: 'locate', description: 'locate', inputSchema: Type.Object({}) });
  const builder = Agent.builder()
    .provider(createToolModel({ amount: 48 }))
    .tools([refund, locate]);

  async function runCase(evaluationCase, agent = builder.build()) {
    const { results, scorer } = createCapturingScorer();
    const report = await evaluate({ agent, cases: [evaluationCase], scorers: [scorer], context: { userId: 'u1' } });
    return { ...results[0], error: report.cases[0].error };
  }

  test.each([
    [true, 'done', 'succeeded', 'Refunded 48 to u1.'],
    [{ refund: { approved: true, arguments: { amount: 5 } } }, 'done', 'succeeded', 'Refunded 5 to u1.'],
    [() => ({ approved: false, reason: 'Too late' }), 'done', 'not-run', 'Too late'],
    [{ REFUND: true }, 'done', 'succeeded', 'Refunded 48 to u1.'],
    [{ other: true }, 'needs_approval', 'waiting', ''],
    [undefined, 'needs_approval', 'waiting', ''],
  ])('approvals: %j', async (approvals, status, callStatus, text) => {
    expect(await runCase({ input: 'refund', approvals })).toMatchObject({
      status,
      finalResponse: expect.stringContaining(text),
      toolCalls: [{ name: 'refund', status: callStatus }],
    });
  });

  test('turns share a session, and have their own resolutions', async () => {
    const result = await runCase({
      turns: ['Hello there', 'locate', { input: 'refund', approvals: true }],
      answers: { locate: 'Oslo' },
      approvals: false,
      context: { userId: 'u2' },
    });
    expect(result).toMatchObject({ responses: ['Hello there', 'Oslo', 'Refunded 48 to u2.'], stepCount: 5 });
    expect(result.messages).toHaveLength(10);
  });

  test('a later turn can decide an earlier approval', async () => {
    const result = await runCase({ turns: ['refund', { input: 'Go ahead', approvals: true }] });
    expect(result.toolCalls).toMatchObject([{ status: 'succeeded', result: expect.stringContaining('Refunded 48') }]);
  });

  test('sees and resolves the calls of a sub-agent', async () => {
    const subagent = builder.build().asTool({ name: 'billing', description: 'Refunds' });
    const agent = Agent.builder()
      .provider(createToolModel({ prompt: 'refund' }))
      .tool(subagent);
    const result = await runCase({ input: 'billing', approvals: { refund: true } }, agent.build());
    expect(result.toolCalls.map(({ name, status }) => [name, status])).toEqual([
      ['billing', 'succeeded'],
      ['refund', 'succeeded'],
    ]);
    expect(result).toMatchObject({ stepCount: 4, finalResponse: 'Refunded 48 to u1.' });
  });

  test('a model that always asks again fails its case', async () => {
    const agent = builder.provider(scripted(() => ({ toolCalls: [{ name: 'locate' }] }))).build();
    expect((await runCase({ input: 'a', answers: { locate: 1 } }, agent)).error.code).toBe('max_iterations');
  });

  test('rejects approvals that onApproval would override', async () => {
    const agent = builder.onApproval(() => true).build();
    await expect(runCase({ input: 'refund', approvals: false }, agent)).rejects.toThrow(/onApproval/);
  });

  test('the schema applies to the last turn', async () => {
    const { results, scorer } = createCapturingScorer();
    const cases = [{ turns: ['Not JSON', '{"total":3}'] }];
    await evaluate({
      agent: createEchoAgent(),
      cases,
      scorers: [scorer],
      schema: Type.Object({ total: Type.Number() }),
    });
    expect(results[0].output).toEqual({ total: 3 });
  });
});

describe('isolation', () => {
  function createObservedStore() {
    const calls = [];
    const methods = Object.entries(inMemory()).map(([name, method]) => [
      name,
      (...args) => calls.push(name) && method(...args),
    ]);
    return { calls, memory: Object.fromEntries(methods) };
  }

  test('the store of an agent and of its handoff target is not read or written', async () => {
    const { calls, memory } = createObservedStore();
    const base = Agent.builder()
      .memory(memory)
      .budget({ tokens: 1e6, per: () => 'tenant' });
    const billing = base
      .name('billing')
      .provider(scripted(() => 'From billing'))
      .build();
    const agent = base.provider(createToolModel()).handoff(billing).build();
    const scorers = [{ name: 'agent', score: ({ result }) => result.agentName === 'billing' }];
    const report = await evaluate({ agent, cases: [{ input: 'transfer_to_billing' }], scorers });
    expect([report.scores.agent.mean, calls]).toEqual([1, []]);
  });

  test('each trial has its own long-term memory, which its scorers can read', async () => {
    const memory = longTermMemory({ index: inMemoryIndex(), scope: 'user' });
    const createAgent = (text) => Agent.builder().provider(createToolModel({ text })).use(memory).build();
    await createAgent('A real fact').sessionAuto().say('save_memory');
    const listSavedTexts = async () => (await memory.listSavedEntries('user')).map(({ text }) => text);
    const observedTexts = [];
    await evaluate({
      agent: createAgent('A test fact'),
      cases: [{ turns: ['save_memory', 'Zanzibar is mentioned'] }],
      scorers: [{ name: 'saved', score: async () => observedTexts.push(await listSavedTexts()) > 0 }],
      repeats: 2,
    });
    expect(observedTexts).toEqual([['A test fact'], ['A test fact']]);
    expect(await listSavedTexts()).toEqual(['A real fact']);
    expect(await memory.search('user', 'Zanzibar')).toEqual([]);
  });

  test('what a tool keeps for its session is released after the scorers, also if the target fails', async () => {
    const events = [];
    const start = createTestTool('start', (_, context) => {
      getResourceOwner(context).addCleanup(() => events.push('released'));
    });
    const call = { toolCalls: [{ name: 'start' }] };
    const provider = scripted([call, 'Done', call, new Error('failure')]);
    const scorers = [{ name: 'scored', score: () => events.push('scored') > 0 }];
    await evaluate({
      agent: Agent.builder().provider(provider).tool(start).build(),
      cases: createCases(2),
      scorers,
      concurrency: 1,
    });
    expect(events).toEqual(['scored', 'released', 'released']);
  });

  test('a crew runs on the temporary store, with inputs and decisions', async () => {
    const { calls, memory } = createObservedStore();
    const provider = scripted((request) =>
      request.messages.length === 1
        ? { toolCalls: [{ name: 'lookup' }] }
        : JSON.stringify(request).match(/topic-\w+/)[0],
    );
    const crew = Runtime.fromConfig(
      {
        runtime: { name: 'writers', llm_provider: 'test', model: 'test' },
        inputs: { topic: { type: 'string' } },
        // biome-ignore lint/suspicious/noTemplateCurlyInString: an expression of the crew
        agents: [{ id: 'writer', role: 'writer', goal: 'Write about ${{ inputs.topic }}', tools: ['lookup'] }],
        steps: [{ id: 'review', depends: ['writer'], approval: { message: 'Publish?' } }],
        task: { input: 'Write' },
        output: 'writer',
      },
      { memory, providers: { test: () => provider }, tools: [createTestTool('lookup', () => 'found')] },
    );
    const report = await evaluate({
      agent: crew,
      cases: [
        { input: { topic: 'topic-a' }, expected: 'topic-a', approvals: { review: true } },
        { input: { topic: 'topic-b' }, expected: 'topic-b', approvals: false },
      ],
      scorers: [exact(), toolOrder(['lookup'])],
    });
    expect(report.cases.map(({ scores }) => scores)).toEqual([
      { exact: 1, toolOrder: 1 },
      { exact: 0, toolOrder: 0 },
    ]);
    expect([report.name, calls]).toEqual(['writers', []]);
    expect(report.cases[1].trials[0].usage.totalTokens).toBeGreaterThan(0);
  });

  test('a function receives the store and its history, and its runs are counted', async () => {
    const agent = Agent.builder()
      .provider(createToolModel())
      .tool(createTestTool('lookup', () => 'found'))
      .build();
    const report = await evaluate({
      async agent(input, { memory, history }) {
        const { finalResponse } = await deriveAgent(agent, { memory }).session('a').say(input);
        return `${history.map(({ output }) => output)}${finalResponse}`;
      },
      cases: [{ turns: ['lookup', ' it!'], expected: 'found it!' }],
      scorers: [exact(), toolCalled('lookup')],
    });
    expect(Object.values(report.cases[0].scores)).toEqual([1, 1]);
    expect(report.usage.totalTokens).toBeGreaterThan(0);
    const oneOff = await evaluate({
      agent: (input) => agent.execute(input),
      cases: [{ input: 'lookup' }],
      scorers: [toolCalled('lookup')],
    });
    expect(oneOff.scores['toolCalled(lookup)'].mean).toBe(1);
  });
});

describe('budget', () => {
  const price = { input: 0, output: 1000 };
  /** Each call costs $0.10, which is also its worst case. */
  const createModel = (text) => scripted(() => ({ text, usage: { outputTokens: 100 }, delayMs: 1 }), { price });
  const createAgent = (provider) => Agent.builder().provider(provider).maxTokens(100).build();

  test.each([
    ['an agent', (agent) => agent],
    ['a function that catches errors', (agent) => (input) => agent.execute(input).catch(() => 'fallback')],
  ])('is a ceiling across the cases of %s and their judges', async (_, createTarget) => {
    const [provider, judgeProvider] = [createModel('answer'), createModel('{"reason":"ok","score":1}')];
    const error = await getRejection(
      evaluate({
        agent: createTarget(createAgent(provider)),
        cases: createCases(20),
        scorers: [judge({ provider: judgeProvider, rubric: 'Correct', maxTokens: 100 })],
        budget: { usd: 1.05 },
      }),
    );
    expect(EvaluationError.is(error)).toBe(true);
    expect(error).toMatchObject({ code: 'budget_exceeded', report: { status: 'budget_exceeded' } });
    expect(provider.requests.length + judgeProvider.requests.length).toBe(10);
    expect(error.report.usage.costUsd).toBeCloseTo(1);
    expect(error.report.scorerUsage.costUsd).toBeCloseTo(judgeProvider.requests.length / 10);
    const outcomes = error.report.cases.map(({ scores, error }) => `${scores.judge} ${error?.code}`);
    expect([outcomes.length, ...new Set(outcomes.sort())]).toEqual([20, '0 budget_exceeded', '1 undefined']);
  });

  test('a call waits for the reservations of other trials', async () => {
    const provider = scripted((request) => ({ text: getLastText(request), usage: { outputTokens: 1 } }), { price });
    const options = { cases: createCases(20), scorers: [exact()], concurrency: 20, budget: { usd: 0.15 } };
    expect((await evaluate({ agent: createAgent(provider), ...options })).scores.exact.mean).toBe(1);
  });

  test('a response that the budget truncated is not a failure of the target', async () => {
    const provider = scripted(() => ({ text: 'Part', finishReason: 'length' }), { price });
    const options = { agent: Agent.builder().provider(provider).build(), cases: createCases(1), scorers: [exact()] };
    await expect(evaluate({ ...options, budget: { usd: 0.5 } })).rejects.toMatchObject({ code: 'budget_exceeded' });
    expect((await evaluate({ ...options, budget: { usd: 500 } })).cases[0].error.code).toBe('max_tokens');
  });

  test("the agent's own budget fails only its case", async () => {
    const agent = Agent.builder().provider(createModel('a')).budget({ tokens: 1, per: 'run' }).build();
    const report = await evaluate({ agent, cases: createCases(2), scorers: [exact()], budget: { usd: 100 } });
    expect(report.cases.map(({ error }) => error.code)).toEqual(['budget_exceeded', 'budget_exceeded']);
  });
});

describe('abort and timeout', () => {
  test('an abort ends the running calls, and the error has every case', async () => {
    const controller = new AbortController();
    const provider = scripted((request) => {
      if (getLastText(request) !== 'text 2') return getLastText(request);
      controller.abort();
      return createPendingPromise();
    });
    const agent = Agent.builder().provider(provider).build();
    const { signal } = controller;
    const error = await getRejection(
      evaluate({ agent, cases: createCases(4), scorers: [exact()], concurrency: 1, signal }),
    );
    expect(error).toMatchObject({ code: 'aborted', message: 'The evaluation was aborted after 2 of 4 trials.' });
    expect(error.report.cases.map(({ error }) => error?.code)).toEqual([undefined, undefined, 'aborted', 'aborted']);
    expect(error.report.cases[2].trials[0].usage.estimated).toBe(true);
  });

  test('an aborted signal starts nothing', async () => {
    const agent = vi.fn();
    const error = await getRejection(
      evaluate({ agent, cases: createCases(2), scorers: [exact()], signal: AbortSignal.abort() }),
    );
    expect([error.code, error.report.usage, agent.mock.calls]).toEqual(['aborted', NO_USAGE, []]);
  });

  test('a timeout ends a target or a scorer that ignores its signal', async () => {
    const report = await evaluate({
      agent: (input) => (input === 'text 0' ? createPendingPromise() : input),
      cases: createCases(2),
      scorers: [{ name: 'pending', score: createPendingPromise }],
      timeoutMs: 5,
    });
    expect(report.cases.map(({ scores, error }) => [scores, error.code, error.scorer])).toEqual([
      [{ pending: 0 }, 'timeout', undefined],
      [{}, 'timeout', 'pending'],
    ]);
  });
});
