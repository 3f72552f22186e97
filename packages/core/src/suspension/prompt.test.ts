import { inMemory, needsInput, Type, tool, toolResult } from 'keelson';
import { afterEach, expect, test, vi } from 'vitest';
import { getRejection } from '../../../../test/support/helpers.ts';
import {
  createCallResponse,
  createFailingMemory,
  createSecondClient,
  createTestAgent,
  getToolMessages,
} from '../../test/support.ts';

const FORM = { type: 'form', message: 'Which seat?', schema: Type.Object({ seat: Type.String() }) };
const LINK = { type: 'url', message: 'Sign in', url: 'https://example.com/login?a=1' };
const script = ({ messages }) =>
  messages.at(-1).content === 'Book' ? createCallResponse('book') : `re:${messages.at(-1).content}`;

function createBooking({ prompt = FORM, configure = (builder) => builder, ...fields } = {}) {
  const execute = vi.fn((_input, { answer }) => (answer ? 'Booked' : needsInput(prompt, { state: { step: 1 } })));
  const book = tool({ name: 'book', description: '', inputSchema: Type.Object({}), execute, ...fields });
  return { execute, ...createTestAgent(script, (builder) => configure(builder.tool(book))) };
}

afterEach(() => vi.useRealTimers());

test('another process validates the answer, and gives it to the tool without storing it', async () => {
  const memory = inMemory();
  const first = createBooking({ configure: (b) => b.memory(memory) });
  const { status, inputRequests } = await first.session.say('Book');
  expect([status, inputRequests]).toMatchObject(['needs_input', [{ prompt: JSON.parse(JSON.stringify(FORM)) }]]);

  const { session, execute } = createBooking({ configure: (b) => b.memory(createSecondClient(memory)) });
  const [{ id }] = inputRequests;
  await expect(session.submitResult(id, { seat: 1 })).rejects.toMatchObject({ code: 'invalid_input' });
  expect((await session.submitResult(id, { seat: 'window' })).finalResponse).toBe('re:Booked');
  expect(execute.mock.calls.map(([, { answer, idempotencyKey }]) => [answer, idempotencyKey])).toEqual([
    [{ value: { seat: 'window' }, state: { step: 1 } }, first.execute.mock.calls[0][1].idempotencyKey],
  ]);
  expect(JSON.stringify([await session.messages(), await memory.list('session:s')])).not.toContain('window');
  await expect(session.submitResult(id, { seat: 'aisle' })).rejects.toMatchObject({ code: 'input_submitted' });
});

test('a declined prompt does not call the tool again', async () => {
  const { session, execute } = createBooking({ prompt: LINK });
  const [{ id }] = (await session.say('Book')).inputRequests;
  const { messages } = await session.submitResult(id, toolResult({ content: 'No.', isError: true }));
  expect(getToolMessages(messages)).toMatchObject([{ content: 'No.', isError: true }]);
  expect(execute).toHaveBeenCalledOnce();
});

test('with resumeOnDecline, the tool receives the reason', async () => {
  const execute = (_input, { answer }) => answer ?? needsInput(FORM, { resumeOnDecline: true });
  const { session } = createBooking({ execute });
  const [{ id }] = (await session.say('Book')).inputRequests;
  const { finalResponse } = await session.submitResult(id, toolResult({ content: 'No.', isError: true }));
  expect(finalResponse).toBe('re:{"declined":"No."}');
});

test('a repeated call opens no second prompt, and an expired one lets the conversation continue', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { session, execute } = createBooking({ configure: (b) => b.approvalTtlMs(1000) });
  await session.say('Book');
  await session.say('Book');
  expect([execute.mock.calls.length, (await session.inputRequests()).length]).toEqual([1, 1]);
  vi.advanceTimersByTime(1001);
  const { status, messages } = await session.say('Well?');
  expect([status, messages.at(-3).content]).toEqual(['done', expect.stringContaining('the request expired')]);
});

test('a one-off run tells the model what the tool asks', async () => {
  const { messages } = await createBooking().agent.execute('Book');
  expect(getToolMessages(messages)).toMatchObject([
    { outcome: 'not-run', content: expect.stringContaining('Which seat?') },
  ]);
});

test.each([
  [false, 'done'],
  [true, 'needs_input'],
])('after a crash in the answered call, idempotent: %s gives %s', async (idempotent, expectedStatus) => {
  let isFailing = false;
  const memory = createFailingMemory((method) => isFailing && method === 'append');
  const { session, execute } = createBooking({ idempotent, configure: (b) => b.memory(memory) });
  const [{ id }] = (await session.say('Book')).inputRequests;
  isFailing = true;
  await expect(session.submitResult(id, { seat: 'A' })).rejects.toMatchObject({ code: 'storage' });
  isFailing = false;
  const { status, messages } = await session.resume();
  expect([status, getToolMessages(messages).map(({ outcome }) => outcome)]).toEqual([
    expectedStatus,
    idempotent ? [] : ['unknown'],
  ]);
  expect(execute.mock.calls.filter(([, { answer }]) => answer)).toHaveLength(1);
});

test('middleware cannot replace a prompt with a result', async () => {
  const middleware = [{ name: 'suffix', wrapToolCall: async (_, next) => ({ content: `${(await next()).content}!` }) }];
  const { session } = createBooking({ prompt: LINK, configure: (b) => b.use({ middleware }) });
  const [{ id }] = (await session.say('Book')).inputRequests;
  expect((await session.submitResult(id, true)).finalResponse).toBe('re:Booked!');
});

test.each([
  ['Sign', [{ prompt: { ...LINK, message: '*** in' } }], []],
  ['login', [], [{ isError: true, content: expect.stringContaining('A guard rewrote the url') }]],
])('a result guard that redacts "%s" keeps it out of the store', async (word, expectedRequests, expectedResults) => {
  const check = ({ text }) => ({ type: 'rewrite', text: text.replace(word, '***') });
  const configure = (b) => b.guard({ name: 'redact', on: ['tool-result'], check });
  const { agent, session } = createBooking({ prompt: LINK, configure });
  const { inputRequests, messages } = await session.say('Book');
  expect([inputRequests, getToolMessages(messages)]).toMatchObject([expectedRequests, expectedResults]);
  expect(JSON.stringify([messages, await agent.memory.list('session:s')])).not.toContain(word);
});

test.each([
  [{ ...LINK, url: 'javascript:alert(1)' }, 'http or https'],
  [{ ...LINK, url: '/login' }, 'http or https'],
  [{ ...LINK, schema: {} }, 'schema'],
  [{ ...FORM, schema: undefined }, 'The schema of needsInput()'],
  [{ message: 'Hello' }, `'form' or 'url'`],
])('%j is rejected', async (prompt, expectedText) => {
  expect((await getRejection(Promise.try(needsInput, prompt))).message).toContain(expectedText);
});
