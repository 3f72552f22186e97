import { inMemory, KeelsonError, ProviderError } from 'keelson';
import { describe, expect, test } from 'vitest';
import { createPendingPromise, getRejection } from '../../../../test/support/helpers.ts';
import {
  createCallResponse,
  createCountingTool,
  createOverloadedError,
  createTestCrew,
  hasToolResult,
} from '../../test/crew.ts';

/** Returns a script that calls the tool, fails once after its result, and then responds. */
const createFailOnceScript = (name) => (request, number) =>
  !hasToolResult(request) ? createCallResponse(name) : number === 2 ? createOverloadedError() : 'ok';

describe('restart', () => {
  test('one_for_one continues from the stored log', async () => {
    const pay = createCountingTool('pay');
    const { runtime, requests } = createTestCrew([{ id: 'a', tools: ['pay'], reply: createFailOnceScript('pay') }], {
      tools: [pay.tool],
    });
    expect((await runtime.run()).agents.a).toMatchObject({ status: 'done', restarts: 1 });
    expect(requests('a').map(({ messages }) => messages.length)).toEqual([1, 3, 3]);
    expect(pay.calls).toHaveLength(1);
  });

  test('rest_for_one resets the agent, and does not rerun its dependencies', async () => {
    const look = createCountingTool('look', { idempotent: true });
    const b = {
      id: 'b',
      depends: ['a'],
      tools: ['look'],
      restart: 'rest_for_one',
      reply: createFailOnceScript('look'),
    };
    const { runtime, requests } = createTestCrew([{ id: 'a' }, b, { id: 'c', depends: ['b'] }], { tools: [look.tool] });
    await runtime.run();
    expect(requests('b').map(({ messages }) => messages.length)).toEqual([1, 3, 1, 3]);
    expect([requests('a').length, requests('c').length]).toEqual([1, 1]);
  });

  test('one_for_all cancels the running agents, and resets all agents', async () => {
    const { runtime, requests } = createTestCrew([
      { id: 'a', reply: (_, number) => `a${number}` },
      {
        id: 'b',
        depends: ['a'],
        restart: 'one_for_all',
        reply: (_, number) => (number === 1 ? createOverloadedError() : 'b'),
      },
      { id: 'slow', reply: (_, number) => (number === 1 ? createPendingPromise() : 'slow') },
    ]);
    expect((await runtime.run()).agentOutputs).toEqual({ a: 'a2', b: 'b', slow: 'slow' });
    expect(requests('b')[1].messages[0].content).toContain('a2');
  });

  test.each(['rest_for_one', 'one_for_all'])(
    '%s fails with restart_refused after a call that is not idempotent',
    async (restart) => {
      const pay = createCountingTool('pay');
      const { runtime } = createTestCrew([{ id: 'a', tools: ['pay'], restart, reply: createFailOnceScript('pay') }], {
        tools: [pay.tool],
      });
      const error = await getRejection(runtime.run());
      expect(error).toMatchObject({ code: 'restart_refused', details: { agent: 'a', tool: 'pay' } });
      expect(error.message).toMatch(/Overloaded.*"a" has already called pay, which is not idempotent/);
      expect((await runtime.run({ resume: true })).output).toBe('ok');
      expect(pay.calls).toHaveLength(1);
    },
  );

  test('one_for_all does not cancel another agent’s non-idempotent call, and then fails', async () => {
    const [paymentStarted, failed] = [Promise.withResolvers(), Promise.withResolvers()];
    const pay = createCountingTool('pay', { execute: () => paymentStarted.resolve() ?? failed.promise });
    const failDuringPayment = () =>
      paymentStarted.promise.then(() => setTimeout(failed.resolve, 20, 'paid') && createOverloadedError());
    const respondAsPayer = (request) =>
      hasToolResult(request) ? request.messages.at(-1).content : createCallResponse('pay');
    const agents = [
      { id: 'a', restart: 'one_for_all', reply: failDuringPayment },
      { id: 'payer', tools: ['pay'], reply: respondAsPayer },
      { id: 'after', depends: ['payer'] },
    ];
    const error = await getRejection(createTestCrew(agents, { tools: [pay.tool] }).runtime.run());
    expect(error.code).toBe('restart_refused');
    expect(error.result.agentOutputs).toEqual({ payer: 'paid', after: 'after done' });
    expect(pay.calls).toHaveLength(1);
  });

  test('a write that is deferred behind an approval does not prevent a reset, and runs once after it', async () => {
    const order = [];
    const createWriteTool = (name, needsApproval) =>
      createCountingTool(name, { needsApproval, workspaceAccess: 'write', execute: () => order.push(name) }).tool;
    const toolCalls = ['backup', 'overwrite'].map((name) => ({ name, arguments: {} }));
    const agents = [
      {
        id: 'writer',
        tools: ['backup', 'overwrite'],
        reply: (request) => (hasToolResult(request) ? 'ok' : { toolCalls }),
      },
      { id: 'flaky', restart: 'one_for_all', reply: (_, number) => (number === 1 ? createOverloadedError() : 'ok') },
    ];
    const tools = [createWriteTool('backup', true), createWriteTool('overwrite', false)];
    const { runtime } = createTestCrew(agents, { tools, runtime: { concurrency: 1 } });
    expect(await runtime.run()).toMatchObject({ status: 'needs_approval', agents: { flaky: { restarts: 1 } } });
    expect(order).toEqual([]);
    await runtime.run({ resume: true, onApproval: () => true });
    expect(order).toEqual(['backup', 'overwrite']);
  });

  test('a reset is prevented by a call made before the run was resumed', async () => {
    const pay = createCountingTool('pay');
    const flaky = {
      id: 'a',
      restart: 'one_for_all',
      max_retries: 1,
      reply: (_, n) => (n === 1 ? new Error('No') : n === 2 ? createOverloadedError() : 'ok'),
    };
    const payer = {
      id: 'payer',
      tools: ['pay'],
      reply: (request) => (hasToolResult(request) ? 'paid' : createCallResponse('pay')),
    };
    const { runtime } = createTestCrew([flaky, payer], { tools: [pay.tool], runtime: { concurrency: 1 } });
    await getRejection(runtime.run());
    expect((await getRejection(runtime.run({ resume: true }))).code).toBe('restart_refused');
    expect(pay.calls).toHaveLength(1);
  });

  describe.each([
    ['finished', () => 'paid'],
    ['was interrupted', (number) => (number === 2 ? new Error('No') : 'paid')],
  ])('an output that led to a payment by an agent that %s', (_, respondAfterPayment) => {
    const paymentAgents = [
      { id: 'quote', reply: (_, number) => `quote ${number}` },
      { id: 'order', depends: ['quote'], reply: (_, number) => `order ${number}` },
      {
        id: 'payer',
        depends: ['order'],
        tools: ['pay'],
        reply: (request, number) => (hasToolResult(request) ? respondAfterPayment(number) : createCallResponse('pay')),
      },
    ];

    test('is kept across a one_for_all restart in a resumed run', async () => {
      const pay = createCountingTool('pay');
      const reply = (_, number) => [new Error('No'), createOverloadedError()][number - 1] ?? 'ok';
      const agents = [{ id: 'flaky', restart: 'one_for_all', reply }, ...paymentAgents];
      const { runtime } = createTestCrew(agents, { tools: [pay.tool], runtime: { concurrency: 1 } });
      await getRejection(runtime.run());
      const error = await getRejection(runtime.run({ resume: true }));
      expect(error).toMatchObject({ code: 'restart_refused', details: { agent: 'payer', tool: 'pay' } });
      expect((await runtime.run({ resume: true })).agentOutputs).toMatchObject({ quote: 'quote 1', payer: 'paid' });
      expect(pay.calls).toHaveLength(1);
    });

    test('is kept across a rest_for_one restart after the store failed', async () => {
      const [pay, store] = [createCountingTool('pay'), inMemory()];
      let failingScope;
      function get(scope, key) {
        if (scope !== failingScope) return store.get(scope, key);
        failingScope = undefined;
        throw new KeelsonError('storage', 'Down.');
      }
      const agents = paymentAgents.map((agent) => ({ ...agent, restart: 'rest_for_one' }));
      const { runtime } = createTestCrew(agents, { tools: [pay.tool], memory: { ...store, get } });
      await runtime.run().catch(() => {});
      function onEvent({ type, runId }) {
        if (type === 'run-start') failingScope = `workflow:${runId}`;
      }
      expect((await getRejection(runtime.run({ resume: true, onEvent }))).code).toBe('restart_refused');
      expect((await runtime.run({ resume: true })).output).toBe('paid');
      expect(pay.calls).toHaveLength(1);
    });
  });

  test.each([
    [{}, createOverloadedError, 3],
    [{ max_retries: 4 }, createOverloadedError, 5],
    [{ restart: 'never' }, createOverloadedError, 1],
    [{ restart: 'one_for_all', max_retries: 1 }, createOverloadedError, 2],
    [{}, () => new ProviderError('authentication', 'Bad key.'), 1],
    [
      {},
      () => new ProviderError('rate_limit', 'Come back tomorrow.', { retryable: true, retryAfterMs: 86_400_000 }),
      1,
    ],
  ])('%j with %s fails after %d requests', async (settings, reply, requestCount) => {
    const { runtime, requests } = createTestCrew([{ id: 'a', reply, ...settings }]);
    expect((await getRejection(runtime.run())).code).toBe(reply().code);
    expect(requests('a')).toHaveLength(requestCount);
  });

  test('max_retries: 0 also disables the retries of model calls', async () => {
    const { runtime, requests } = createTestCrew([{ id: 'a', max_retries: 0, reply: createOverloadedError }], {
      retry: undefined,
    });
    await getRejection(runtime.run());
    expect(requests('a')).toHaveLength(1);
  });
});

describe('limits', () => {
  test('timeout cancels a model call that never responds', async () => {
    const { runtime } = createTestCrew([{ id: 'a', timeout: '20ms', reply: createPendingPromise }]);
    const error = await getRejection(runtime.run());
    expect(error).toMatchObject({ code: 'timeout', result: { agents: { a: { restarts: 2 } } } });
    expect(error.message).toContain('Agent "a" exceeded its timeout of 0.02 s.');
  });

  test('a call canceled by a timeout needs approval if the model repeats it', async () => {
    const pay = createCountingTool('pay', { execute: createPendingPromise });
    const agent = { id: 'a', timeout: 1, tools: ['pay'], reply: () => createCallResponse('pay', { usd: 5 }) };
    const result = await createTestCrew([agent], { tools: [pay.tool] }).runtime.run();
    expect(result.approvals).toMatchObject([{ reason: expect.stringContaining('cut off earlier') }]);
    expect(pay.calls).toHaveLength(1);
  });

  test('max_tool_calls counts across restarts, and can exceed the default maxIterations', async () => {
    const look = createCountingTool('look');
    const reply = (_, number) => (number === 20 ? createOverloadedError() : createCallResponse('look'));
    const { runtime } = createTestCrew([{ id: 'a', tools: ['look'], max_tool_calls: 30, reply }], {
      tools: [look.tool],
    });
    await expect(runtime.run()).rejects.toMatchObject({
      code: 'max_tool_calls',
      details: { limit: 30 },
      message: expect.stringContaining('max_tool_calls (30)'),
    });
    expect(look.calls).toHaveLength(30);
  });
});
