import { inMemory } from 'keelson';
import { expect, test, vi } from 'vitest';
import { createTestTool } from '../../../../test/support/helpers.ts';
import { createCallResponse, createTestAgent, expectValidHistory, getContents } from '../../test/support.ts';

const script = ({ messages }) =>
  messages.length === 1 ? createCallResponse('lookup', 'refund') : `re:${messages.at(-1).content}`;

function createRefundAgent() {
  const execute = vi.fn(() => 'ok');
  const tools = [
    createTestTool('lookup', execute, { idempotent: true }),
    createTestTool('refund', execute, { needsApproval: true }),
  ];
  return {
    ...createTestAgent(script, (b) => b.memory(inMemory()).tools(tools).budget({ tokens: 1e6, per: 'session' })),
    execute,
  };
}

test('a fork at any message has that prefix, can continue, and runs no call again', async () => {
  const { session, provider, execute } = createRefundAgent();
  const { messages } = await session.approve((await session.say('hi')).approvals[0].id);
  for (let at = 2; at <= messages.length; at++) {
    const fork = await session.fork({ at });
    expect(await fork.messages()).toEqual(messages.slice(0, at));
    expect(getContents((await fork.resume()).messages)).toEqual(getContents(messages));
    await (await session.fork({ at })).say('edited');
  }
  for (const request of provider.requests) expectValidHistory(request.messages);
  expect([execute.mock.calls.length, await session.messages()]).toEqual([2, messages]);
});

test('a fork inherits no pending approval, and the original keeps it', async () => {
  const { agent, session, execute } = createRefundAgent();
  const [{ id }] = (await session.say('hi')).approvals;
  const fork = await session.fork({ id: 'fork' });
  await expect(fork.approve(id)).rejects.toMatchObject({ code: 'approval_not_found' });
  expect(await fork.resume()).toMatchObject({
    status: 'done',
    finalResponse: expect.stringMatching(/Not run.*forked/),
    approvals: [],
  });
  await fork.delete();
  expect([await agent.approvals(), execute.mock.calls.length]).toMatchObject([[{ id, sessionId: 's' }], 1]);
  expect((await session.approve(id)).finalResponse).toBe('re:ok');
});

test('a fork keeps the metadata, the spending and the decisions, and outlives the original', async () => {
  const { session } = createRefundAgent();
  await session.reject((await session.say('hi')).approvals[0].id);
  await session.setMetadata({ title: 'Refund' });
  const readState = (target) =>
    Promise.all([target.messages(), target.getMetadata(), target.spending(), target.approvals({ all: true })]);
  const expected = await readState(session);
  const fork = await session.fork();
  await session.delete();
  expect(await readState(fork)).toEqual(expected);
  expect(await session.getMetadata()).toEqual({});
});

test('a fork that cuts a waiting call from its late result appends that result once', async () => {
  const { session, execute } = createRefundAgent();
  const [{ id }] = (await session.say('hi')).approvals;
  const at = (await session.say('later')).messages.length - 2;
  const { messages } = await session.approve(id);
  const lateResult = messages.find(({ approvalId }) => approvalId === id);
  const fork = await session.fork({ at });
  for (const target of [await fork.fork(), fork]) {
    expect(await target.messages()).toEqual(messages.slice(0, at));
    await target.say('edited');
    const appended = (await target.say('again')).messages.slice(at);
    expect(getContents(appended)).toEqual([lateResult.content, 'edited', 're:edited', 'again', 're:again']);
    expect(await target.approvals({ all: true })).toMatchObject([{ id, status: 'approved' }]);
  }
  expect(execute).toHaveBeenCalledTimes(2);
});

test('an invalid fork changes nothing', async () => {
  const { agent, session } = createTestAgent(() => 'ok');
  await Promise.all([session.say('a'), agent.session('other').say('b')]);
  await session.setMetadata({ title: 'A' });
  await expect(session.fork({ at: 3 })).rejects.toThrow('at of fork() is 3, and the session has 2 messages.');
  await expect(session.fork({ at: -1 })).rejects.toThrow(/at of fork/);
  for (const id of ['s', 'other']) await expect(session.fork({ id })).rejects.toThrow(`The session "${id}" exists`);
  expect((await agent.sessions()).sessions).toMatchObject([{ id: 'other', metadata: {} }, { id: 's' }]);
  expect(await agent.session('other').getMetadata()).toEqual({});
});

test('a fork of a fork keeps the results of the calls that the first cut off', async () => {
  const { session, execute } = createRefundAgent();
  const { messages } = await session.approve((await session.say('hi')).approvals[0].id);
  const secondFork = await (await session.fork({ at: 2 })).fork();
  expect(getContents((await secondFork.resume()).messages)).toEqual(getContents(messages));
  expect(execute).toHaveBeenCalledTimes(2);
});

test('a fork that cuts a transfer from its result applies the input guards of the target', async () => {
  const guard = {
    name: 'g',
    on: ['input'],
    check: ({ text }) => ({ type: 'rewrite', text: text.replace('secret', '***') }),
  };
  const billing = createTestAgent(script, (b) => b.name('billing').guard(guard)).agent;
  const { session } = createTestAgent([createCallResponse('transfer_to_billing')], (b) => b.handoff(billing));
  await session.say('hi');
  const fork = await session.fork({ at: 2 });
  expect(await fork.say('a secret')).toMatchObject({ agentName: 'billing', finalResponse: 're:a ***' });
});
