import { Agent, inMemory } from 'keelson';
import { scripted } from 'keelson/testing';
import { expect, test, vi } from 'vitest';
import { createTestTool, getRejection } from '../../../../test/support/helpers.ts';
import { createCallResponse, createSecondClient, getToolMessages } from '../../test/support.ts';

const createBuilder = (name, script) => Agent.builder().name(name).system(name).provider(scripted(script));
const TRANSFER = createCallResponse('transfer_to_billing');

test('the target continues the log, and stays active in another process', async () => {
  const memory = inMemory();
  const provider = scripted(({ messages }) => `billing saw ${messages.length}`);
  const billing = Agent.builder().name('billing').system('billing').provider(provider).build();
  const createTriage = (store) =>
    createBuilder('triage', [TRANSFER]).memory(store).handoff(billing, { description: 'Refunds' });

  const run = createTriage(memory).build().session('s').say('hi');
  const events = await Array.fromAsync(run.events());
  const result = await run;
  expect(result).toMatchObject({ finalResponse: 'billing saw 3', agentName: 'billing' });
  expect(result.steps.map(({ agentName }) => agentName)).toEqual(['triage', 'billing']);
  expect(events.filter(({ type }) => type === 'handoff')).toMatchObject([{ from: 'triage', to: 'billing' }]);

  const other = createTriage(createSecondClient(memory)).build();
  expect(await other.session('s').say('more')).toMatchObject({ finalResponse: 'billing saw 5', agentName: 'billing' });
  expect(provider.requests.map(({ system, tools }) => [system, tools])).toEqual([
    ['billing', undefined],
    ['billing', undefined],
  ]);
  expect((await other.session('new').say('hi')).steps[0].agentName).toBe('triage');
});

test('the root agent takes over a session whose target was removed', async () => {
  const memory = inMemory();
  await createBuilder('triage', [TRANSFER])
    .memory(memory)
    .handoff(createBuilder('billing', ['a']).build())
    .build()
    .session('s')
    .say('hi');
  const triage = createBuilder('triage', ['b']).memory(memory).handoff(createBuilder('sales', []).build()).build();
  expect(await triage.session('s').say('more')).toMatchObject({ finalResponse: 'b', agentName: 'triage' });
});

test('a cycle ends at the limit of the root agent', async () => {
  const billing = createBuilder('billing', () => createCallResponse('transfer_to_triage'))
    .handoff(() => triage)
    .build();
  const triage = createBuilder('triage', () => TRANSFER)
    .handoff(billing)
    .maxIterations(21)
    .build();
  const error = await getRejection(triage.session('s').say('hi'));
  expect([error.code, error.result.steps.length]).toEqual(['max_iterations', 21]);
});

test('the guards, middleware, budgets and limits of both agents apply, and a shared one applies once', async () => {
  const createGuard = (name) => ({
    name,
    on: ['tool-result'],
    check: ({ text }) => ({ type: 'rewrite', text: `${text} ${name}` }),
  });
  const wrapToolCall = vi.fn((_input, next) => next());
  const base = Agent.builder()
    .guard(createGuard('shared'))
    .use({ middleware: [{ name: 'm', wrapToolCall }] });
  const billing = base
    .name('billing')
    .provider(scripted(() => createCallResponse('lookup')))
    .tool(createTestTool('lookup', () => 'result'))
    .guard(createGuard('target'))
    .maxIterations(2);
  const triage = base.provider(scripted(() => TRANSFER)).guard(createGuard('root'));

  const error = await getRejection(triage.handoff(billing.build()).build().execute('hi'));
  expect([error.code, error.result.steps.length, wrapToolCall.mock.calls.length]).toEqual(['max_iterations', 3, 3]);
  expect(error.result.messages.at(-1).content).toBe('result shared root target');

  const budget = { tokens: 10, per: 'run' };
  for (const agent of [triage.budget(budget).handoff(billing.build()), triage.handoff(billing.budget(budget).build())])
    await expect(agent.build().execute('hi')).rejects.toMatchObject({ code: 'budget_exceeded' });
});

test('an approval that is decided after a handoff runs the tool of the agent that asked for it', async () => {
  const createRefund = (result) => createTestTool('refund', () => result, { needsApproval: true });
  const billing = createBuilder('billing', () => 'billing')
    .tool(createRefund('by billing'))
    .build();
  const session = createBuilder('triage', [createCallResponse('refund'), TRANSFER])
    .tool(createRefund('by triage'))
    .handoff(billing)
    .build()
    .session('s');
  const [{ id }] = (await session.say('refund')).approvals;
  await session.say('transfer');
  const { messages, agentName } = await session.approve(id);
  expect([messages.at(-2).content, agentName]).toEqual([expect.stringMatching(/by triage$/), 'billing']);
});

test('only the first transfer of a step runs, and none that a guard denies', async () => {
  const [billing, sales] = ['billing', 'sales'].map((name) => createBuilder(name, () => name).build());
  const script = ({ messages }) =>
    messages.length > 1 ? 'triage' : createCallResponse('transfer_to_billing', 'transfer_to_sales');
  const triage = createBuilder('triage', script).handoff(billing).handoff(sales);
  const result = await triage.build().execute('hi');
  expect([result.agentName, getToolMessages(result.messages).filter(({ isError }) => isError).length]).toEqual([
    'billing',
    1,
  ]);
  const guard = { name: 'g', on: ['tool-call'], check: () => ({ type: 'deny' }) };
  expect((await triage.guard(guard).build().execute('hi')).agentName).toBe('triage');
});

test('an invalid target is named', async () => {
  const triage = createBuilder('triage', []);
  const unnamed = Agent.builder().provider(scripted([])).build();
  expect(() => triage.handoff(unnamed)).toThrow(/needs a name/);
  expect(() => triage.handoff(triage)).toThrow(/needs a built agent/);
  expect(() => triage.handoff(triage.build()).build()).toThrow(/both named "triage"/);
  const session = triage
    .handoff(() => unnamed)
    .build()
    .session('s');
  await expect(session.say('hi')).rejects.toThrow(/handoff.*needs a name/);
  expect(await session.messages()).toEqual([]);
});
