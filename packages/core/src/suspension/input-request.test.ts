import { inMemory, Type, tool, toolResult } from 'keelson';
import { askUser } from 'keelson/tools';
import { afterEach, expect, test, vi } from 'vitest';
import { createTestTool, getRejection } from '../../../../test/support/helpers.ts';
import { createCallResponse, createSecondClient, createTestAgent, getToolMessages } from '../../test/support.ts';

const definition = { name: 'locate', description: '', inputSchema: Type.Object({}) };
const locate = tool({ ...definition, outputSchema: Type.Object({ city: Type.String() }) });
const script = ({ messages }) =>
  messages.length === 1 ? createCallResponse('locate') : `re:${messages.at(-1).content}`;
const createLocator = (configure = (b) => b) => createTestAgent(script, (b) => configure(b.tool(locate)));

afterEach(() => vi.useRealTimers());

test('a call is stored, and is answered once from any process', async () => {
  const memory = inMemory();
  const { agent, session } = createLocator((b) => b.memory(memory));
  const listener = vi.fn();
  agent.on('input-required', listener);
  const { status, inputRequests } = await session.say('Where am I?');
  const [{ id }] = inputRequests;
  expect([status, inputRequests]).toMatchObject([
    'needs_input',
    [{ call: { name: 'locate' }, expiresAt: expect.any(Number) }],
  ]);
  expect([listener.mock.calls[0][0].request, ...(await session.inputRequests())]).toEqual([
    inputRequests[0],
    inputRequests[0],
  ]);
  expect(await agent.inputRequests()).toEqual([{ ...inputRequests[0], sessionId: 's' }]);

  const other = createLocator((b) => b.memory(createSecondClient(memory))).session;
  const outcomes = await Promise.allSettled(
    [session, other].map((target) => target.submitResult(id, { city: 'Oslo' })),
  );
  expect(outcomes.map(({ value, reason }) => value?.finalResponse ?? reason.code).sort()).toEqual([
    'input_submitted',
    're:{"city":"Oslo"}',
  ]);
  await expect(session.submitResult('other', {})).rejects.toMatchObject({ code: 'input_not_found' });
  await expect(session.approve(id)).rejects.toMatchObject({ code: 'approval_not_found' });
});

test('a result that fails outputSchema leaves the request open, and an error result needs no schema', async () => {
  const { session } = createLocator();
  const [{ id }] = (await session.say('hi')).inputRequests;
  for (const value of [{ city: 1 }, undefined, 'Oslo']) {
    const error = await getRejection(session.submitResult(id, value));
    expect([error.code, error.message]).toEqual([
      'invalid_input',
      expect.stringMatching(/outputSchema of the tool "locate"/),
    ]);
  }
  const { messages } = await session.submitResult(id, toolResult({ content: 'Permission denied', isError: true }));
  expect(getToolMessages(messages)).toMatchObject([
    { content: 'Permission denied', isError: true, inputRequestId: id },
  ]);
});

test('the conversation continues while a request waits, and a repeated call opens no second one', async () => {
  const responses = [createCallResponse('locate'), createCallResponse('locate'), 'waiting', 'thanks'];
  const { session } = createTestAgent(responses, (b) => b.tool(locate));
  const [{ id }] = (await session.say('hi')).inputRequests;
  expect(await session.say('and?')).toMatchObject({ status: 'done', inputRequests: [{ id }] });
  const { messages } = await session.submitResult(id, { city: 'Oslo' });
  expect(messages.at(-2)).toMatchObject({ role: 'user', marker: 'input', content: expect.stringMatching(/Oslo"}$/) });
});

test('a request expires', async () => {
  const { session } = createLocator((b) => b.approvalTtlMs(1000));
  const [{ id }] = (await session.say('hi')).inputRequests;
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 1000 });
  expect(await session.inputRequests()).toEqual([]);
  await expect(session.submitResult(id, { city: 'Oslo' })).rejects.toMatchObject({ code: 'input_expired' });
  expect((await session.resume()).finalResponse).toMatch(/expired/);
});

test('the status names an approval first, and a structured run throws', async () => {
  const tools = [askUser(), createTestTool('refund', String, { needsApproval: true })];
  const { session } = createTestAgent(
    [createCallResponse(['ask_user', { question: 'Which order?' }], 'refund'), '1'],
    (b) => b.tools(tools),
  );
  const { status, approvals, inputRequests } = await session.say('hi');
  expect([status, (await session.approve(approvals[0].id)).status]).toEqual(['needs_approval', 'needs_input']);
  expect((await session.submitResult(inputRequests[0].id, '1001', { schema: { type: 'integer' } })).output).toBe(1);
  await expect(createLocator().session.sayStructured('hi', {})).rejects.toMatchObject({ code: 'input_required' });
});

test('a one-off run tells the model that it cannot wait', async () => {
  expect((await createLocator().agent.execute('hi')).finalResponse).toMatch(/Not run.*Use a session/);
});

test.each([
  [{ execute: undefined }, /needs an execute function/],
  [{ timeoutMs: 5 }, /omit timeoutMs/],
  [{ execute: String, outputSchema: {} }, /applies only to a tool that has no execute/],
  [{ outputSchema: { city: 'string' } }, /outputSchema of the tool "locate" is invalid/],
])('the fields %j are rejected', (fields, message) => {
  expect(() => createTestAgent([], (b) => b.tool({ ...definition, ...fields }))).toThrow(message);
});
