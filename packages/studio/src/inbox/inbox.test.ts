import { inMemory, needsInput, Type } from 'keelson';
import { createHandler } from 'keelson/server';
import { scripted } from 'keelson/testing';
import { askUser } from 'keelson/tools';
import { Runtime } from 'keelson/workflow';
import { expect, test, vi } from 'vitest';
import { createTestTool } from '../../../../test/support/helpers.ts';
import { createBuilder, createCall, createStudio } from '../../test/client.ts';

const SESSION = { id: 's' };
const APPROVE = { decision: { approved: true } };

/** Returns an agent that asks to refund the amount in each user message, and the `[amount, context]` of each refund. */
function createRefundAgent(memory = inMemory()) {
  const refunds = [];
  const refund = createTestTool('refund', ({ amount }, { context }) => `${refunds.push([amount, context])}`, {
    inputSchema: Type.Object({ amount: Type.Number() }),
    needsApproval: true,
  });
  function respond({ messages }) {
    const { role, marker, content } = messages.at(-1);
    return role === 'user' && !marker ? createCall('refund', { amount: Number(content) || 1 }) : 'Done';
  }
  return { refunds, refund, respond, agent: createBuilder(respond, memory).tool(refund).build() };
}

const listItems = async (studio) => (await studio.get('inbox')).items;
const resolveItem = (studio, { id, source }, body) => studio.post('inbox', {}, { id, source, ...body });

test('approves with edited arguments, rejects with a reason, and records the user', async () => {
  const { agent, refunds } = createRefundAgent();
  for (const id of ['a', 'b']) await agent.session(id).say('10');
  const studio = createStudio({ agents: [agent] });
  const {
    a: [first],
    b: [second],
  } = Object.groupBy(await listItems(studio), ({ source }) => source.sessionId);
  expect(first).toMatchObject({
    type: 'approval',
    canResolve: true,
    source: { agent: 'support' },
    schema: { required: ['amount'] },
  });

  for (const decision of [
    undefined,
    { approved: 'yes' },
    { approved: true, argument: {} },
    { approved: true, arguments: { amount: 'x' } },
  ])
    expect(await resolveItem(studio, first, { decision })).toMatchObject({ httpStatus: 400 });
  const edit = { decision: { approved: true, arguments: { amount: 5 }, by: 'someone else' } };
  expect(await resolveItem(studio, first, edit)).toMatchObject({ status: 'done' });
  await resolveItem(studio, second, { decision: { approved: false, reason: 'Too late' } });
  expect([refunds, await listItems(studio)]).toEqual([[[5, undefined]], []]);
  expect(await agent.session('a').approvals({ all: true })).toMatchObject([{ decision: { by: 'tester' } }]);
  expect((await agent.session('b').messages())[2].content).toContain('Too late');
});

test('a repeated decision does not decide the next item of its session', async () => {
  const { refund, refunds } = createRefundAgent();
  const agent = createBuilder([1, 2].map((amount) => createCall('refund', { amount })))
    .tool(refund)
    .build();
  await agent.session('s').say('Refund twice');
  const studio = createStudio({ agents: [agent] });
  const [item] = await listItems(studio);
  const outcomes = await Promise.all([1, 2].map(() => resolveItem(studio, item, APPROVE)));
  outcomes.push(await resolveItem(studio, item, APPROVE));
  expect(outcomes.map(({ status, code }) => status ?? code).sort()).toEqual([
    'needs_approval',
    'not_pending',
    'not_pending',
  ]);
  expect(refunds).toHaveLength(1);
  expect(await listItems(studio)).toMatchObject([{ approval: { call: { arguments: { amount: 2 } } } }]);
});

test('runs an approved call with the context of the run that requested it', async () => {
  const { agent, refunds } = createRefundAgent();
  const studio = createStudio({ agents: [agent] });
  for (const tenant of [1, 2])
    await studio.post('session/messages', SESSION, { input: `${tenant}`, context: { tenant } });
  const [first, second] = (await studio.get('session', SESSION)).pendingItems;
  await resolveItem(studio, first, APPROVE);
  await resolveItem(studio, second, APPROVE);
  expect(refunds).toEqual([1, 2].map((tenant) => [tenant, { tenant }]));
});

test('finds the agent and the context of a chat of the HTTP handler', async () => {
  const { agent, refunds, refund } = createRefundAgent();
  const handler = createHandler(agent, { authenticate: () => ({ id: 'u1', context: { tenant: 'acme' } }) });
  const body = JSON.stringify({ id: 'c1', message: { id: 'm1', role: 'user', parts: [{ type: 'text', text: '7' }] } });
  const request = new Request('http://127.0.0.1/chat', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  await (await handler(request)).text();
  const studio = createStudio({ agents: [createBuilder([], agent.memory).name('other').tool(refund).build(), agent] });
  expect(await resolveItem(studio, (await listItems(studio))[0], APPROVE)).toMatchObject({ status: 'done' });
  expect(refunds).toEqual([[7, { tenant: 'acme' }]]);
});

test("resolves a sub-agent's approval through the only agent that has that sub-agent", async () => {
  const { agent: child, refunds } = createRefundAgent();
  const agent = createBuilder([createCall('ask', { prompt: '3' }), 'Done'])
    .tool(child.asTool({ name: 'ask', description: 'Asks' }))
    .build();
  await agent.session('s').say('Hi');
  const studio = createStudio({ agents: [createBuilder([], agent.memory).name('other').build(), agent] });
  const [item] = await listItems(studio);
  expect(item).toMatchObject({
    source: { sessionId: 's', agent: 'support' },
    approval: { parentCall: { name: 'ask' } },
  });
  expect(await resolveItem(studio, item, APPROVE)).toMatchObject({ status: 'done' });
  expect(refunds).toHaveLength(1);
});

test('answers a form, and declines a question', async () => {
  const schema = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
  const locate = createTestTool(
    'locate',
    (_, { answer }) => answer?.value.city ?? needsInput({ type: 'form', message: 'Where?', schema }),
  );
  const agent = createBuilder([createCall('locate'), createCall('ask_user', { question: 'Why?' }), 'Done'])
    .tools([locate, askUser()])
    .build();
  await agent.session('s').say('Hi');
  const studio = createStudio({ agents: [agent] });
  const [form] = await listItems(studio);
  expect(form).toMatchObject({ type: 'input', schema });
  for (const body of [APPROVE, { answer: {} }, { answer: { city: 'Oslo' }, declineReason: '' }])
    expect(await resolveItem(studio, form, body)).toMatchObject({ httpStatus: 400 });
  expect(await resolveItem(studio, form, { answer: { city: 'Oslo' } })).toMatchObject({ status: 'needs_input' });
  await resolveItem(studio, (await listItems(studio))[0], { declineReason: 'Private' });
  const results = (await agent.session('s').messages()).filter(({ role }) => role === 'tool');
  expect(results).toMatchObject([{ content: 'Oslo' }, { content: expect.stringContaining('Private'), isError: true }]);
});

test("lists the approval of a crew's agent once, and resumes the crew", async () => {
  const { refund, refunds, respond } = createRefundAgent();
  const config = {
    runtime: { name: 'desk', llm_provider: 'scripted', model: 'm' },
    task: { input: 'Refund' },
    agents: [{ id: 'clerk', role: 'executor', tools: ['refund'] }],
    steps: [{ id: 'review', depends: ['clerk'], approval: { message: 'Close it?' } }],
  };
  const crew = Runtime.fromConfig(config, {
    providers: { scripted: scripted(respond) },
    tools: [refund],
    memory: inMemory(),
  });
  await crew.run();
  const studio = createStudio({ crews: [crew] });
  const items = await listItems(studio);
  expect(items).toMatchObject([{ source: { type: 'crew', node: 'clerk' } }]);
  expect(await resolveItem(studio, items[0], APPROVE)).toEqual({ status: 'resumed' });
  await vi.waitFor(async () => expect(await listItems(studio)).toMatchObject([{ source: { node: 'review' } }]), 20_000);
  expect(await resolveItem(studio, items[0], APPROVE)).toMatchObject({ httpStatus: 409, code: 'not_pending' });
  expect(refunds).toHaveLength(1);
});
