import * as ai7 from 'ai';
import { Agent, inMemory } from 'keelson';
import { chatSessionId } from 'keelson/server';
import { scripted } from 'keelson/testing';
import { expect, test, vi } from 'vitest';
import {
  createAmountTool,
  createCallStep,
  createChatBody,
  createPausingProvider,
  formatParts,
  isTenantManager,
  readChunks,
  startCluster,
  startServer,
} from '../../test/support.ts';

const getIds = (items) => items.map(({ id }) => id);
const withRefund = (builder) => builder.tool(createAmountTool('refund', () => 'paid', { needsApproval: true }));

async function listPages(client, path, field) {
  const pages = [];
  for (let cursor = ''; cursor !== undefined; ) {
    const body = await (await client.get(`${path}?limit=2&cursor=${cursor}`)).json();
    pages.push(body[field]);
    cursor = body.cursor;
  }
  return pages;
}

/** Returns a store, and a function that lists the scopes that have values. */
function createObservedStore() {
  const memory = inMemory();
  const swap = vi.spyOn(memory, 'swap');
  const dumpValues = async () =>
    (
      await Promise.all([...new Set(swap.mock.calls.map(([scope]) => scope))].map((scope) => memory.list(scope)))
    ).flat();
  return { memory, dumpValues };
}

test('chats are listed newest first, in pages', async () => {
  const { customer, createClient } = await startCluster(() => 'ok');
  for (const [index, id] of ['a', 'b/é', 'c', 'd', 'e', 'a'].entries()) await customer.say(`Message ${index}`, id);
  await createClient('customer@north2').say('Other', 'f');
  expect((await listPages(customer, '/chat', 'chats')).map(getIds)).toEqual([['a', 'e'], ['d', 'c'], ['b/é']]);
  expect((await customer.listChats())[0]).toEqual({
    id: 'a',
    title: 'Message 0',
    updatedAt: expect.closeTo(Date.now(), -6),
  });
});

test('a title is set and reset, and its default is the start of the guarded first message', async () => {
  const check = ({ text }) =>
    text.includes('deny') ? { type: 'deny' } : { type: 'rewrite', text: text.replace('4242', '****') };
  const { memory, dumpValues } = createObservedStore();
  const { customer } = await startCluster(() => 'ok', {
    memory,
    build: (builder) => builder.guard({ name: 'g', on: ['input'], check }),
  });
  const message = { role: 'user', parts: [{ type: 'text', text: ` Card\n4242 ${'😀'.repeat(100)}` }] };
  await (await customer.post('/chat', { id: 'c', message })).text();
  await customer.say('deny', 'denied');
  const setTitle = async (title) => (await customer.request('PATCH', '/chat/c', { title })).json();
  expect([await setTitle(' Mine '), await customer.listChats()]).toMatchObject([
    { id: 'c', title: 'Mine' },
    [{ title: 'Mine' }],
  ]);
  expect((await setTitle(null)).title).toBe(`Card **** ${'😀'.repeat(34)}…`);
  expect(JSON.stringify(await dumpValues())).not.toContain('Card 4242');
});

test('deletion stops the run, and removes every fork, sub-agent log and index entry', async () => {
  const { memory, dumpValues } = createObservedStore();
  const billing = withRefund(Agent.builder().provider(scripted(() => createCallStep('refund')))).build();
  const pausing = createPausingProvider('A', Promise.withResolvers(), 'B');
  const calling = scripted(() => createCallStep('billing', { prompt: 'Refund' }));
  const complete = (request, options) =>
    (request.messages.at(-1).content === 'Wait' ? pausing : calling).complete(request, options);
  const { customer, agent, errors } = await startCluster(
    { ...pausing, complete },
    { memory, build: (builder) => builder.tool(billing.asTool({ name: 'billing', description: 'Billing' })) },
  );
  const chat = customer.openChat(ai7);
  await chat.sendMessage({ text: 'Refund' });
  await chat.regenerate();
  await chat.sendMessage({ text: 'Edited', messageId: chat.messages[0].id });
  expect([(await memory.sessions()).ids.length, (await customer.listApprovals()).length]).toEqual([6, 1]);
  const response = await customer.post('/chat', createChatBody('Wait'));
  expect((await customer.request('DELETE', '/chat/c')).status).toBe(204);
  expect((await readChunks(response)).at(-1)).toEqual({ type: 'abort' });
  expect([await customer.listChats(), await customer.loadHistory(), await agent.approvals(), errors]).toEqual([
    [],
    [],
    [],
    [],
  ]);
  expect([(await memory.sessions()).ids, (await dumpValues()).filter(({ value }) => value !== true)]).toEqual([[], []]);
});

test('a chat that the application deletes through its session is no longer listed', async () => {
  const { customer, agent } = await startCluster(() => 'ok');
  await customer.say('Hi');
  await agent.session(chatSessionId('customer@north', 'c')).delete();
  expect(await customer.listChats()).toEqual([]);
});

test('agents that share a store have their own chats and approvals, and an existing chat opens for its agent', async () => {
  const memory = inMemory();
  const start = (name) =>
    startServer(() => createCallStep('refund'), {
      build: (builder) => withRefund(builder.name(name).memory(memory)),
      canApprove: isTenantManager,
    });
  const [sales, support] = [await start('sales'), await start('support')];
  await Agent.builder()
    .provider(scripted(['Old reply.']))
    .memory(memory)
    .build()
    .session(chatSessionId('customer@north', 'old'))
    .say('Old');
  expect(await support.customer.listChats()).toMatchObject([{ id: 'old', title: 'Old' }]);
  await Promise.all([sales.customer.say('Buy'), support.customer.say('Help'), support.customer.say('Again', 'old')]);
  const listTitles = async ({ customer }) => (await customer.listChats()).map(({ title }) => title).sort();
  expect([await listTitles(sales), await listTitles(support)]).toEqual([['Buy'], ['Help', 'Old']]);
  const [{ id }, ...others] = await sales.manager.listApprovals();
  expect([others, (await support.manager.post(`/approvals/${id}`, { approved: true })).status]).toEqual([[], 404]);
  for (const [deleting, other, text] of [
    [sales, support, 'Help'],
    [support, sales, 'Buy'],
  ]) {
    await deleting.handler.deleteChat('customer@north', 'c');
    expect(formatParts(await other.customer.loadHistory())[0]).toBe(`user: ${text}`);
    await deleting.customer.say('Buy');
  }
});

test('approvals are listed oldest first, in pages', async () => {
  const { createClient, manager } = await startCluster(() => createCallStep('refund'), {
    build: withRefund,
    canApprove: isTenantManager,
  });
  for (const user of ['a@north', 'b@south', 'c@north', 'd@north', 'e@south']) await createClient(user).say('Refund');
  const pages = await listPages(manager, '/approvals', 'approvals');
  expect(pages.map((page) => page.map(({ userId }) => userId))).toEqual([['a@north', 'c@north'], ['d@north']]);
});

test.each([
  ['/chat', 'customer', {}],
  ['/approvals', 'customer', {}],
  ['/approvals?own=true', 'customer', { canApprove: () => true }],
  ['/approvals', 'manager', { canApprove: () => true, getApprovalGroup: ({ context }) => context.tenant }],
])('GET %s reads nothing of another tenant (%#)', async (path, role, options) => {
  const memory = inMemory();
  const server = await startServer(() => createCallStep('refund'), {
    build: (builder) => withRefund(builder.memory(memory)),
    ...options,
  });
  await server[role].get(path);
  for (const user of ['customer@north', 'customer@south']) await server.createClient(user).say('Refund');
  const spies = ['get', 'list', 'messages', 'sessions'].map((method) => vi.spyOn(memory, method));
  expect(Object.values(await (await server[role].get(path)).json())[0]).toHaveLength(1);
  const results = await Promise.all(spies.flatMap(({ mock }) => mock.results.map(({ value }) => value)));
  expect(JSON.stringify([results, spies.map(({ mock }) => mock.calls)])).not.toContain('south');
});

test('a user outside the group of an approval cannot decide it', async () => {
  const options = { build: withRefund, canApprove: () => true, getApprovalGroup: ({ context }) => context.tenant };
  const { customer, createClient } = await startCluster([createCallStep('refund')], options);
  await customer.say('Refund');
  const [{ id }] = await customer.listApprovals();
  expect((await createClient('manager@south').post(`/approvals/${id}`, { approved: true })).status).toBe(404);
});
