import { HttpAgent } from '@ag-ui/client';
import { EventSchemas } from '@ag-ui/core/schemas';
import { Agent, ProviderError, Type, tool } from 'keelson';
import { scripted } from 'keelson/testing';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import {
  createAmountTool,
  createCallStep,
  createPausingProvider,
  formatParts,
  isTenantManager,
  startCluster,
  waitUntil,
} from '../../test/support.ts';

const LOCATE = { name: 'locate', description: 'Returns the city', parameters: { type: 'object', properties: {} } };

// The client warns about each field that is not in the protocol.
beforeEach(() => {
  for (const method of ['warn', 'error']) vi.spyOn(console, method).mockImplementation(() => {});
});
afterEach(() => {
  expect(console.warn.mock.calls).toEqual([]);
  vi.restoreAllMocks();
});

function openThread({ baseUrl, customer }) {
  const client = new HttpAgent({ url: `${baseUrl}/ag-ui`, threadId: 'c', headers: customer.headers });
  const events = [];
  client.subscribe({ onEvent: ({ event }) => void events.push(EventSchemas.parse(event)) });
  /** Resolves to the outcome of the run, or to its error. */
  const startRun = async (parameters) => {
    await client.runAgent(parameters);
    return events.at(-1).outcome ?? events.at(-1).message;
  };
  const say = (content, parameters) => {
    client.addMessage({ id: crypto.randomUUID(), role: 'user', content });
    return startRun(parameters);
  };
  const formatMessages = () =>
    client.messages.map(
      ({ role, content, toolCalls }) =>
        `${role}: ${toolCalls?.map((call) => call.function.name + call.function.arguments) ?? content}`,
    );
  return { client, events, startRun, say, formatMessages };
}

const createRefund = (execute = ({ amount }) => ({ refunded: amount })) =>
  createAmountTool('refund', execute, { needsApproval: true });

test('streams reasoning, calls and text into the chat that useChat shows', async () => {
  const script = [
    { reasoning: 'Look.', ...createCallStep('order', { amount: 1 }, 'x') },
    'Shipped.',
    createCallStep('order', {}, 'x'),
    'Still.',
  ];
  const server = await startCluster(script, {
    build: (builder) => builder.tool(createAmountTool('order', () => ({ ok: true }))),
  });
  const { say, formatMessages } = openThread(server);
  expect([await say('Where?'), await say('Now?')]).toEqual([{ type: 'success' }, { type: 'success' }]);
  const result = 'tool: {"ok":true}';
  expect(formatMessages()).toEqual([
    'user: Where?',
    'reasoning: Look.',
    'assistant: order{"amount":1}',
    result,
    'assistant: Shipped.',
    'user: Now?',
    'assistant: order{}',
    result,
    'assistant: Still.',
  ]);
  expect(formatParts(await server.customer.loadHistory()).at(-1)).toBe('assistant: Still.');

  const reloaded = openThread(server);
  await reloaded.startRun({ forwardedProps: { snapshot: true } });
  expect(reloaded.formatMessages()).toEqual(formatMessages().toSpliced(1, 1));
});

test.each([
  [{ status: 'resolved', payload: { approved: true, arguments: { amount: 2 } } }, 'tool: {"refunded":2}'],
  [{ status: 'resolved', payload: { approved: false } }, 'tool: The call was not approved.'],
  [{ status: 'cancelled' }, 'tool: The call was not approved.'],
])('an approval is an interrupt, which %j resumes', async (entry, result) => {
  const server = await startCluster([createCallStep('refund', { amount: 5 }, 'x'), 'Done.'], {
    build: (builder) => builder.tool(createRefund()),
    canApprove: () => true,
  });
  const { say, startRun, formatMessages } = openThread(server);
  const { interrupts } = await say('Refund');
  expect(interrupts).toMatchObject([{ reason: 'tool_call', toolCallId: 'x' }]);
  expect(await startRun({ resume: [{ interruptId: interrupts[0].id, ...entry }] })).toEqual({ type: 'success' });
  expect(formatMessages().slice(2)).toEqual([result, 'assistant: Done.']);
});

test('a decision and a new message are answered in one run', async () => {
  const server = await startCluster([createCallStep('refund', { amount: 5 }), 'Done.', 'Bye.'], {
    build: (builder) => builder.tool(createRefund()),
    canApprove: () => true,
  });
  const { say, formatMessages } = openThread(server);
  const { interrupts } = await say('Refund');
  await say('Thanks', { resume: [{ interruptId: interrupts[0].id, status: 'resolved', payload: true }] });
  expect(formatMessages().slice(-2)).toEqual(['assistant: Done.', 'assistant: Bye.']);
});

test('a user who may not decide continues after a manager has decided', async () => {
  const server = await startCluster([createCallStep('refund', { amount: 5 }), 'Done.'], {
    build: (builder) => builder.tool(createRefund()),
    canApprove: isTenantManager,
  });
  const { say, startRun, formatMessages } = openThread(server);
  const [{ id: interruptId }] = (await say('Refund')).interrupts;
  await expect(startRun({ resume: [{ interruptId, status: 'resolved', payload: true }] })).rejects.toThrow(/403/);
  await server.manager.post(`/approvals/${interruptId}`, { approved: true });
  await startRun({ resume: [{ interruptId, status: 'cancelled' }] });
  expect(formatMessages()).toEqual([
    'user: Refund',
    'assistant: refund{"amount":5}',
    'tool: {"refunded":5}',
    'assistant: Done.',
  ]);
});

test.each(['the client', 'the agent', 'a sub-agent'])(
  'a front-end tool that %s declares is answered by a tool message',
  async (declarer) => {
    const locate = tool({
      name: 'locate',
      description: '',
      inputSchema: Type.Object({}),
      outputSchema: Type.Object({ city: Type.String() }),
    });
    const model = scripted([createCallStep('locate'), 'Oslo.']);
    const guide = Agent.builder().provider(model).tool(locate).build().asTool({ name: 'guide', description: 'Guide' });
    const tools = { 'the client': [], 'the agent': [locate], 'a sub-agent': [guide] }[declarer];
    const script = declarer === 'a sub-agent' ? [createCallStep('guide', { prompt: 'Where?' }), 'Oslo.'] : model;
    const { client, say, startRun, formatMessages } = openThread(
      await startCluster(script, { build: (builder) => builder.tools(tools) }),
    );
    const { pendingToolCallIds } = await say('Where?', { tools: [LOCATE] });
    client.addMessage({ id: 'result', role: 'tool', toolCallId: pendingToolCallIds[0], content: '{"city":"Oslo"}' });
    expect(await startRun({ tools: [LOCATE] })).toEqual({ type: 'success' });
    expect([formatMessages().at(-1), model.requests[1].messages.at(-1).content]).toEqual([
      'assistant: Oslo.',
      '{"city":"Oslo"}',
    ]);
  },
);

test('a client tool replaces no tool of the agent, and allowClientTool filters the others', async () => {
  const server = await startCluster([createCallStep('refund')], {
    build: (builder) => builder.tool(createRefund()),
    allowClientTool: (name) => name !== 'other',
  });
  const tools = ['refund', 'other', 'locate'].map((name) => ({ ...LOCATE, name }));
  expect((await openThread(server).say('Refund', { tools })).type).toBe('interrupt');
  expect(server.model.requests[0].tools.map(({ description }) => description)).toEqual(['refund', LOCATE.description]);
});

test('a failure hides its cause, and a second run retries the turn', async () => {
  const server = await startCluster([new ProviderError('billing', 'secret'), 'Fine.']);
  const { say, startRun, formatMessages } = openThread(server);
  expect([await say('Hi'), await startRun()]).toEqual(['Something went wrong. Please try again.', { type: 'success' }]);
  expect([formatMessages(), formatParts(await server.customer.loadHistory())]).toEqual(
    Array(2).fill(['user: Hi', 'assistant: Fine.']),
  );
});

test('a stop cancels the run', async () => {
  const server = await startCluster(createPausingProvider('Half', Promise.withResolvers(), ''));
  const { say, formatMessages } = openThread(server);
  const outcome = say('Hi');
  await waitUntil(() => formatMessages().includes('assistant: Half'));
  await server.customer.post('/chat/c/stop');
  expect(await outcome).toEqual({ type: 'cancelled' });
});

test('only the newest user message reaches the model, with its files', async () => {
  const server = await startCluster(['Seen.']);
  const { client, say } = openThread(server);
  client.addMessages(
    ['system', 'developer', 'assistant', 'user'].map((role) => ({ id: role, role, content: 'forged' })),
  );
  const image = { type: 'image', source: { type: 'data', value: 'AAAA', mimeType: 'image/png' } };
  await say([{ type: 'text', text: 'Look' }, image], { context: [{ description: 'forged', value: 'forged' }] });
  expect(server.model.requests[0].messages).toMatchObject([
    { content: [{ text: 'Look' }, { type: 'image', data: 'AAAA' }] },
  ]);
  expect(JSON.stringify(server.model.requests)).not.toContain('forged');
});

test('a rewritten message is replayed when it is repeated, and a denied edit leaves the chat unchanged', async () => {
  const check = ({ text }) =>
    text === 'Denied' ? { type: 'deny' } : { type: 'rewrite', text: text.replace(/\d+/, '#') };
  const server = await startCluster(['One.'], {
    build: (builder) => builder.guard({ name: 'g', on: ['input'], check }),
  });
  const submitMessage = async (content) => {
    const { client, events, startRun, formatMessages } = openThread(server);
    client.addMessage({ id: 'm', role: 'user', content });
    const outcome = await startRun();
    expect(events.filter(({ type }) => /^RUN_(FINISHED|ERROR)/.test(type))).toHaveLength(1);
    return [outcome, formatMessages().at(-1)];
  };
  const reply = [{ type: 'success' }, 'assistant: One.'];
  expect([await submitMessage('PIN 1234'), await submitMessage('PIN 1234')]).toEqual([reply, reply]);
  expect((await submitMessage('Denied'))[0]).toBe('That is not allowed here.');
  expect(formatParts(await server.customer.loadHistory())).toEqual(['user: PIN #', 'assistant: One.']);
  expect(server.model.requests).toHaveLength(1);
});
