import { hasToolCall, inMemory, sessionScope, Type, toolResult } from 'keelson';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createPendingPromise, createTestTool, getRejection } from '../../../../test/support/helpers.ts';
import { createCallResponse, createSecondClient, createTestAgent, getToolMessages } from '../../test/support.ts';

/** Makes `calls` in the first step, and then repeats the last message. */
const createScript =
  (...calls) =>
  ({ messages }) =>
    messages.length === 1 ? createCallResponse(...calls) : `<${messages.at(-1).content}>`;

const createParent = (child, configure = (b) => b, options = {}) =>
  createTestAgent(createScript(['child', { prompt: 'task' }]), (b) =>
    configure(b.tool(child.asTool({ name: 'child', description: '', ...options }))),
  );

/** A root, a child and a grandchild, whose refund needs approval. */
function createChain({
  memory = inMemory(),
  execute = vi.fn(({ amount }) => `paid ${amount}`),
  configure = (b) => b,
} = {}) {
  const refund = createTestTool('refund', execute, {
    needsApproval: true,
    inputSchema: Type.Object({ amount: Type.Integer() }),
  });
  const grandchild = createTestAgent(createScript(['refund', { amount: 50 }]), (b) =>
    b.tool(refund).approvalTtlMs(1000),
  );
  return {
    ...createParent(createParent(grandchild.agent).agent, (b) => configure(b.memory(memory))),
    memory,
    execute,
    grandchild,
  };
}

afterEach(() => vi.useRealTimers());

describe('an approval in a sub-agent', () => {
  test('appears on the root session, and resumes the sub-agent in another process', async () => {
    const { agent, session, memory } = createChain();
    const run = session.say('hi');
    const events = await Array.fromAsync(run.events());
    const { status, approvals } = await run;
    const [approval] = approvals;
    expect([status, approval]).toMatchObject([
      'needs_approval',
      { call: { name: 'refund' }, parentCall: { name: 'child' }, position: 1 },
    ]);
    expect(events.filter(({ type }) => type === 'approval-required')).toMatchObject([{ approval }]);
    expect([await session.approvals(), await agent.approvals(), await agent.approval(approval.id)]).toEqual([
      [approval],
      [{ ...approval, sessionId: 's' }],
      { ...approval, sessionId: 's' },
    ]);

    const other = createChain({ memory: createSecondClient(memory) });
    await expect(other.session.approve(approval.id, { arguments: { amount: 'x' } })).rejects.toMatchObject({
      code: 'invalid_input',
    });
    const result = await other.session.approve(approval.id, { arguments: { amount: 20 }, by: 'manager' });
    expect(result.finalResponse).toMatch(/^<<<\[The approver changed.*paid 20>>>$/s);
    expect([other.execute.mock.calls.length, other.grandchild.provider.requests.length]).toEqual([1, 1]);
    await expect(session.reject(approval.id)).rejects.toMatchObject({
      code: 'approval_decided',
      details: { by: 'manager' },
    });
  });

  test('cannot be decided on another session', async () => {
    const { agent, session, execute } = createChain();
    const [{ id }] = (await session.say('hi')).approvals;
    await agent.session('other').say('hi');
    await expect(agent.session('other').approve(id)).rejects.toMatchObject({ code: 'approval_not_found' });
    expect(execute).not.toHaveBeenCalled();
  });

  test('stays open if the run that decides it may not call the sub-agent', async () => {
    const guard = {
      name: 'role',
      on: ['tool-call'],
      check: (_, { context }) => ({ type: context ? 'deny' : 'allow' }),
    };
    const { session } = createChain({ configure: (b) => b.guard(guard) });
    const [{ id }] = (await session.say('hi')).approvals;
    await expect(session.approve(id, { context: 'guest' })).rejects.toThrow(/"child" cannot continue.*"role" denied/);
    await expect(session.approve(id, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'aborted' });
    expect((await session.approve(id)).finalResponse).toBe('<<<paid 50>>>');
  });

  test('expires, after which the sub-agent continues without the call', async () => {
    const { session, execute } = createChain();
    const [{ id }] = (await session.say('hi')).approvals;
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 1000 });
    await expect(session.approve(id)).rejects.toMatchObject({ code: 'approval_expired' });
    expect((await session.resume()).finalResponse).toMatch(/^<<<Not run: the approval expired/);
    expect(execute).not.toHaveBeenCalled();
  });

  test('is not executed again after an abort', async () => {
    const controller = new AbortController();
    const execute = vi.fn(() => {
      controller.abort();
      return createPendingPromise();
    });
    const { session } = createChain({ execute });
    const [{ id }] = (await session.say('hi')).approvals;
    expect((await getRejection(session.approve(id, { signal: controller.signal }))).code).toBe('aborted');
    expect((await session.resume()).finalResponse).toMatch(/Outcome unknown/);
    expect(execute).toHaveBeenCalledOnce();
  });

  test('is deleted with the session', async () => {
    const { session, memory } = createChain();
    await session.say('hi');
    expect((await memory.sessions()).ids).toHaveLength(3);
    await session.delete();
    expect([(await memory.sessions()).ids, await memory.list('approvals')]).toEqual([[], []]);
  });
});

test('a sub-agent stops writing once the root session has lost its lease', async () => {
  const memory = inMemory();
  const takeLease = async () =>
    memory.swap(sessionScope('s'), 'turn', await memory.get(sessionScope('s'), 'turn'), { log: 'other' });
  const child = createTestAgent(createScript('take'), (b) => b.tool(createTestTool('take', takeLease)));
  await expect(createParent(child.agent, (b) => b.memory(memory)).session.say('hi')).rejects.toMatchObject({
    code: 'turn_lost',
  });
  expect(child.provider.requests).toHaveLength(1);
});

test('asTool validates a typed input and output', async () => {
  const child = createTestAgent(['{"stars":"many"}', '{"stars":4}']);
  const schemas = {
    inputSchema: Type.Object({ title: Type.String() }),
    outputSchema: Type.Object({ stars: Type.Integer() }),
  };
  const { session } = createTestAgent([createCallResponse(['review', {}], ['review', { title: 'Dune' }]), 'ok'], (b) =>
    b.tool(child.agent.asTool({ name: 'review', description: '', ...schemas })),
  );
  const [{ toolResults }] = (await session.say('hi')).steps;
  expect(toolResults.map(({ content }) => content)).toEqual([expect.stringMatching(/invalid/), '{"stars":4}']);
  expect(child.provider.requests[0].messages).toEqual([{ role: 'user', content: '{"title":"Dune"}' }]);
});

test('a sub-agent that stops at a tool answers with its result, and its citations reach the parent', async () => {
  const sources = [{ documentId: 'a', text: 'passage' }];
  const child = createTestAgent(createScript('search'), (b) =>
    b.tool(createTestTool('search', () => toolResult({ content: 'found', sources }))).stopWhen(hasToolCall('search')),
  );
  expect(await createParent(child.agent).session.say('hi')).toMatchObject({ finalResponse: '<found>', sources });
});

test('a tool that wraps a sub-agent starts a one-off run for each call', async () => {
  const inner = createTestAgent(({ messages }) => `re:${messages[0].content}`).agent.asTool({
    name: 'child',
    description: '',
  });
  const execute = async (_, context) =>
    `${await inner.execute({ prompt: 'a' }, context)} ${await inner.execute({ prompt: 'b' }, context)}`;
  const { session } = createTestAgent(createScript(['child', { prompt: '' }]), (b) => b.tool({ ...inner, execute }));
  expect(getToolMessages((await session.say('hi')).messages)[0].content).toBe('re:a re:b');
});

describe('the events of a sub-agent', () => {
  const createNested = () => createParent(createTestAgent(['the secret word']).agent).agent;

  test('reach the root as they happen, at any depth', async () => {
    const events = await Array.fromAsync(createParent(createNested()).session.stream('hi'));
    const deltas = events.filter(({ event }) => event?.event?.type === 'text-delta');
    expect(deltas.map(({ event }) => event.event.text)).toEqual(['the ', 'secret ', 'word']);
    expect(deltas[0]).toMatchObject({ type: 'subagent-event', sessionId: 's', call: { name: 'child' } });
  });

  test('show nothing that a result guard of the root redacts', async () => {
    const guard = {
      name: 'g',
      on: ['tool-result'],
      check: ({ text }) => ({ type: 'rewrite', text: text.replace('secret', '***') }),
    };
    const events = await Array.fromAsync(createParent(createNested(), (b) => b.guard(guard)).session.stream('hi'));
    expect(events.some(({ event }) => event?.type === 'step')).toBe(true);
    expect(JSON.stringify(events)).not.toContain('secret');
  });
});

test.each([
  ['rewrite', false],
  ['deny', false],
  ['rewrite', true],
])(
  'the logs of a sub-agent are deleted if the parent has a result guard, such as a %s (needsApproval: %s)',
  async (type, needsApproval) => {
    const createDelegator = (name, child, configure, options) =>
      createTestAgent(
        ({ messages: [first, , result] }) => result?.content ?? createCallResponse([name, { prompt: first.content }]),
        (b) => configure(b.tool(child.asTool({ name, description: '', ...options }))),
      ).agent;
    const leaf = createTestAgent(({ messages }) => (messages[0].content === 'leak' ? 'hunter2' : 'clean')).agent;
    const check = ({ text }) =>
      text === 'hunter2' ? { type, ...(type === 'rewrite' && { text: '***' }) } : { type: 'allow' };
    const root = createDelegator(
      'middle',
      createDelegator('leaf', leaf, (b) => b),
      (b) => b.guard({ name: 'g', on: ['tool-result'], check }),
      { needsApproval },
    );
    const session = root.session('s');
    for (const approval of (await session.say('leak')).approvals) await session.approve(approval.id);

    expect((await root.memory.sessions()).ids).toEqual(['s']);
    expect(JSON.stringify(await session.messages())).not.toContain('hunter2');
  },
);

test('the decisions of a sub-agent outlive its deleted log', async () => {
  const guard = { name: 'g', on: ['tool-result'], check: () => ({ type: 'allow' }) };
  const { session, memory } = createChain({ configure: (b) => b.guard(guard) });
  const [approval] = (await session.say('hi')).approvals;
  await session.approve(approval.id, { by: 'manager' });
  expect((await memory.sessions()).ids).toEqual(['s']);
  expect(await session.approvals({ all: true })).toMatchObject([
    { ...approval, status: 'approved', decision: { by: 'manager' }, result: { content: '', isError: false } },
  ]);
  await expect(session.approve(approval.id)).rejects.toMatchObject({ code: 'approval_decided' });
});
