import { inMemory, Type } from 'keelson';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createTestTool, getRejection } from '../../../../test/support/helpers.ts';
import {
  createCallResponse,
  createFailingMemory,
  createSecondClient,
  createTestAgent,
  expectValidHistory,
  getContents,
  getToolMessages,
} from '../../test/support.ts';

afterEach(() => vi.useRealTimers());

/** Creates an agent that calls `refund` for each number in the user message, and echoes any other message. */
function createRefundAgent({ memory = inMemory(), paidAmounts = [], configure = (b) => b } = {}) {
  const refund = createTestTool('refund', ({ amount }) => paidAmounts.push(amount) && `Refunded ${amount}`, {
    inputSchema: Type.Object({ amount: Type.Number() }),
    needsApproval: ({ amount }) => amount >= 20,
  });
  const model = ({ messages }) => {
    expectValidHistory(messages);
    const { role, content } = messages.at(-1);
    if (role !== 'user' || !/^\d/.test(content)) return `Noted: ${content}`;
    return createCallResponse(...content.split(' ').map((amount) => ['refund', { amount: Number(amount) }]));
  };
  return { ...createTestAgent(model, (b) => configure(b.memory(memory).tool(refund))), memory, paidAmounts };
}
const requestApprovals = async (session, amounts) => (await session.say(amounts)).approvals.map(({ id }) => id);

test('a call is suspended while the others of its step run, and is approved from another process', async () => {
  const { session, memory, paidAmounts } = createRefundAgent();
  const events = await Array.fromAsync(session.stream('50 5'));
  const { status, approvals } = events.at(-1).result;
  expect([status, paidAmounts, approvals]).toMatchObject([
    'needs_approval',
    [5],
    [{ call: { name: 'refund', arguments: { amount: 50 } } }],
  ]);
  expect(events.find(({ type }) => type === 'approval-required').approval).toEqual(approvals[0]);

  const other = createRefundAgent({ memory: createSecondClient(memory), paidAmounts });
  expect(await other.agent.approvals()).toEqual([{ ...approvals[0], sessionId: 's' }]);
  expect(await other.agent.approval(approvals[0].id)).toEqual({ ...approvals[0], sessionId: 's' });
  await expect(other.agent.approval(approvals[0])).rejects.toMatchObject({ code: 'invalid_input' });
  expect((await other.session.resume()).status).toBe('needs_approval');
  const done = await other.session.approve(approvals[0].id, { by: 'manager' });
  expect([done.status, paidAmounts, getContents(getToolMessages(done.messages))]).toEqual([
    'done',
    [5, 50],
    ['Refunded 5', 'Refunded 50'],
  ]);
  expect([await session.approvals(), await other.agent.approvals(), await memory.list('approvals')]).toEqual([
    [],
    [],
    [],
  ]);
  expect(await session.approvals({ all: true })).toMatchObject([
    { status: 'approved', decision: { by: 'manager', at: expect.any(Number) } },
  ]);
});

test('the model is called again once every call of the step is decided', async () => {
  const { session, provider, paidAmounts } = createRefundAgent();
  const [first, second] = await requestApprovals(session, '50 50');
  expect((await session.approve(first)).status).toBe('needs_approval');
  expect(provider.requests).toHaveLength(1);
  expect((await session.reject(second, { reason: 'Once is enough' })).finalResponse).toMatch(
    /rejected: Once is enough/,
  );
  expect(paidAmounts).toEqual([50]);
});

test('the session accepts messages while an approval is pending, and the result is appended with a marker', async () => {
  const { session, paidAmounts } = createRefundAgent();
  const [id] = await requestApprovals(session, '50');
  expect(await session.say('Hello?')).toMatchObject({
    status: 'done',
    finalResponse: 'Noted: Hello?',
    approvals: [{ id }],
  });
  expect(await requestApprovals(session, '50')).toEqual([id]);
  const [, later] = await requestApprovals(session, '70');
  const { messages, approvals } = await session.approve(id);
  expect(messages.at(-2)).toMatchObject({
    role: 'user',
    marker: 'approval',
    approvalId: id,
    content: expect.stringContaining('Refunded 50'),
  });
  expect([paidAmounts, approvals.map((open) => open.id)]).toEqual([[50], [later]]);
});

test.each(['approve', 'reject'])('a race of approve and %s has one winner', async (method) => {
  const { session, memory, paidAmounts } = createRefundAgent();
  const [id] = await requestApprovals(session, '50');
  const other = createRefundAgent({ memory: createSecondClient(memory), paidAmounts }).session;
  const outcomes = await Promise.allSettled([session.approve(id, { by: 'first' }), other[method](id)]);
  expect(outcomes).toMatchObject([
    { status: 'fulfilled' },
    {
      reason: {
        code: 'approval_decided',
        details: { approvalId: id, status: 'approved', by: 'first' },
        message: expect.stringContaining('approved by first'),
      },
    },
  ]);
  expect(paidAmounts).toEqual([50]);
});

test('edited arguments are validated and guarded, and an invalid edit leaves the approval pending', async () => {
  const check = ({ call }) => ({ type: call.arguments.amount > 100 ? 'deny' : 'allow' });
  const { session, paidAmounts } = createRefundAgent({
    configure: (b) => b.guard({ name: 'max-amount', on: ['tool-call'], check }),
  });
  const [id] = await requestApprovals(session, '50');
  await expect(session.approve(id, { arguments: { amount: 'all' } })).rejects.toMatchObject({ code: 'invalid_input' });
  await expect(session.approve(id, { arguments: { amount: 500 } })).rejects.toMatchObject({
    code: 'guard_denied',
    details: { guardName: 'max-amount', action: 'tool-call' },
  });
  await expect(session.approve(id, { argument: {} })).rejects.toThrow('Did you mean "arguments"');
  expect((await session.approve(id, { arguments: { amount: 30 } })).finalResponse).toMatch(
    /changed the arguments to {"amount":30}/,
  );
  expect(paidAmounts).toEqual([30]);
});

test('a guard can require approval, and the approved arguments are executed', async () => {
  const halve = {
    name: 'halve',
    on: ['tool-call'],
    check: ({ call }) => ({ type: 'rewrite', arguments: { amount: call.arguments.amount / 2 } }),
  };
  const always = { name: 'always', on: ['tool-call'], check: () => ({ type: 'ask', reason: 'New customer' }) };
  const { session, paidAmounts } = createRefundAgent({ configure: (b) => b.guard(always).guard(halve) });
  const [approval] = (await session.say('8')).approvals;
  expect(approval).toMatchObject({ reason: 'New customer', call: { arguments: { amount: 4 } } });
  await session.approve(approval.id);
  expect(paidAmounts).toEqual([4]);
});

test('an approval expires, belongs to its session, and is deleted with it', async () => {
  const { agent, session, memory, paidAmounts } = createRefundAgent({ configure: (b) => b.approvalTtlMs(60_000) });
  const [id] = await requestApprovals(session, '50');
  await expect(agent.session('other').approve(id)).rejects.toMatchObject({
    code: 'approval_not_found',
    details: { approvalId: id },
  });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  expect([await agent.approval(id), await agent.approval('unknown')]).toEqual([undefined, undefined]);
  expect([await session.approvals(), await agent.approvals()]).toEqual([[], []]);
  await expect(session.approve(id)).rejects.toMatchObject({ code: 'approval_expired', details: { approvalId: id } });
  expect([(await session.resume()).finalResponse, paidAmounts]).toEqual([expect.stringContaining('expired'), []]);
  await requestApprovals(session, '60');
  await session.delete();
  expect([await memory.list('session:s'), await memory.list('approvals')]).toEqual([[], []]);
});

test.each([false, true])(
  'a crash at any write of an approval executes the call at most once (after a later turn: %s)',
  async (hasLaterTurn) => {
    let isFinished = false;
    for (let failureIndex = 0; !isFinished; failureIndex++) {
      const { session, memory, paidAmounts } = createRefundAgent();
      const [id] = await requestApprovals(session, '50');
      if (hasLaterTurn) await session.say('Hello?');
      let writeCount = 0;
      const failingMemory = createFailingMemory(
        (method, [, key]) => ['swap', 'append'].includes(method) && key !== 'turn' && writeCount++ >= failureIndex,
        memory,
      );
      isFinished = await createRefundAgent({ memory: failingMemory, paidAmounts })
        .session.approve(id)
        .then(Boolean, () => false);
      await session.approve(id).catch((error) => expect(error.code).toBe('approval_decided'));
      const { messages } = await session.resume();
      expect(paidAmounts).toEqual([50]);
      expect(messages.filter(({ approvalId }) => approvalId === id)).toHaveLength(1);
      expect(await session.approvals({ all: true })).toMatchObject([{ status: 'approved' }]);
    }
  },
);

test.each([null, ''])('edited arguments of %j are rejected, not treated as empty', async (edited) => {
  const purge = vi.fn();
  const { session } = createTestAgent([createCallResponse(['purge', { only: 'drafts' }])], (b) =>
    b.tool(createTestTool('purge', purge, { needsApproval: true })),
  );
  const [id] = await requestApprovals(session, 'Tidy up');
  expect((await getRejection(session.approve(id, { arguments: edited }))).code).toBe('invalid_input');
  expect([purge.mock.calls, await session.approvals()]).toMatchObject([[], [{ id }]]);
});

test('a suspended structured run throws approval_required', async () => {
  const error = await getRejection(createRefundAgent().session.sayStructured('50', Type.Object({})));
  expect(error).toMatchObject({ code: 'approval_required', result: { approvals: [{ status: 'pending' }] } });
});

describe('a run that fails after logging a call and before storing its approval', () => {
  async function createInterruptedRun(configure) {
    let isStoreDown = true;
    const memory = createFailingMemory((method, [scope]) => isStoreDown && method === 'swap' && scope === 'approvals');
    const fixture = createRefundAgent({ memory, configure });
    expect((await getRejection(fixture.session.say(configure ? '5' : '50'))).code).toBe('storage');
    isStoreDown = false;
    return fixture;
  }

  test('requests approval on resume', async () => {
    const { session, paidAmounts } = await createInterruptedRun();
    const { status, approvals } = await session.resume();
    expect([status, paidAmounts]).toEqual(['needs_approval', []]);
    await session.approve(approvals[0].id);
    expect(paidAmounts).toEqual([50]);
  });

  test('requests approval even if the guard that required it would now allow the call', async () => {
    const verdicts = ['ask', 'allow'];
    const guard = { name: 'once', on: ['tool-call'], check: () => ({ type: verdicts.shift() }) };
    const { session, paidAmounts } = await createInterruptedRun((b) => b.guard(guard));
    expect([(await session.resume()).status, paidAmounts]).toEqual(['needs_approval', []]);
  });

  test('records the call as not run on a new turn', async () => {
    const { session } = await createInterruptedRun();
    expect(getToolMessages((await session.say('Hello?')).messages)).toMatchObject([{ outcome: 'not-run' }]);
  });
});

describe('onApproval', () => {
  test('is called again before an idempotent call is rerun, regardless of the new verdict', async () => {
    let isStoreDown = true;
    const memory = createFailingMemory(
      (method, [, messages]) => isStoreDown && method === 'append' && messages[0].role === 'tool',
    );
    const [verdicts, execute] = [['ask', 'allow'], vi.fn()];
    const guard = { name: 'once', on: ['tool-call'], check: () => ({ type: verdicts.shift() }) };
    const { session } = createTestAgent([createCallResponse('wipe'), 'ok'], (b) =>
      b
        .memory(memory)
        .tool(createTestTool('wipe', execute, { idempotent: true }))
        .guard(guard)
        .onApproval(() => false),
    );
    await getRejection(session.say('Wipe it'));
    isStoreDown = false;
    expect(getToolMessages((await session.resume()).messages)).toMatchObject([{ outcome: 'not-run' }]);
    expect(execute).not.toHaveBeenCalled();
  });

  test('is not called again for a call that ran and whose result was lost', async () => {
    let isStoreDown = true;
    const memory = createFailingMemory(
      (method, [, messages]) => isStoreDown && method === 'append' && messages[0].role === 'tool',
    );
    const { session, paidAmounts } = createRefundAgent({ memory, configure: (b) => b.onApproval(() => true) });
    await getRejection(session.say('50'));
    isStoreDown = false;
    expect([getToolMessages((await session.resume()).messages), paidAmounts]).toMatchObject([
      [{ outcome: 'unknown' }],
      [50],
    ]);
  });

  test.each([
    [() => true, [50]],
    [async () => ({ approved: true, arguments: { amount: 25 } }), [25]],
    [() => ({ approved: true, arguments: { amount: 'all' } }), []],
    [() => ({ approved: true, args: { amount: 25 } }), []],
    [() => ({ approved: true, arguments: null }), []],
    [() => false, []],
    [() => 'no', []],
    [() => Promise.reject(new Error('offline')), []],
  ])('decides without suspending: %#', async (decide, expected) => {
    const { session, paidAmounts } = createRefundAgent({ configure: (b) => b.onApproval(decide) });
    expect([(await session.say('50')).status, paidAmounts, await session.approvals()]).toEqual(['done', expected, []]);
  });

  test('is inherited by sub-agents, whose calls otherwise suspend the session', async () => {
    const { agent, paidAmounts } = createRefundAgent();
    const parent = (configure) =>
      createTestAgent([createCallResponse(['refunds', { prompt: '50' }]), 'ok'], (b) =>
        configure(b.tool(agent.asTool({ name: 'refunds', description: '' }))),
      ).session;
    expect((await parent((b) => b).say('hi')).status).toBe('needs_approval');
    expect(paidAmounts).toEqual([]);
    await parent((b) => b.onApproval(({ call }) => call.name === 'refund')).say('hi');
    expect(paidAmounts).toEqual([50]);
  });
});
