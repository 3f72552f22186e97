import * as fc from 'fast-check';
import { Type, tool } from 'keelson';
import { chatSessionId } from 'keelson/server';
import { expect, test, vi } from 'vitest';
import {
  createAmountTool,
  createChatBody,
  joinTextDeltas,
  readChunks,
  startCluster,
  startServer,
  waitUntil,
} from '../test/support.ts';

const createMessage = (id, text) => ({ id, role: 'user', parts: [{ type: 'text', text }] });
const createAgUiBody = (fields) => ({
  threadId: 'c',
  runId: 'r',
  messages: [{ id: 'm', role: 'user', content: 'Hi' }],
  ...fields,
});

test('no route or protocol gives a user access to the chat of another', async () => {
  const release = Promise.withResolvers();
  const refund = vi.fn();
  const tools = [
    createAmountTool('refund', refund, { needsApproval: true }),
    tool({ name: 'locate', description: '', inputSchema: Type.Object({}) }),
  ];
  const toolCalls = [
    { name: 'refund', id: 'r' },
    { name: 'locate', id: 'l' },
  ];
  const replies = { 'private 1': { text: 'private', toolCalls }, 'private 2': release.promise };
  const { createClient, handler, model, errors } = await startCluster(
    ({ messages }) => replies[messages.at(-1).content] ?? 'public',
    {
      build: (builder) => builder.tools(tools),
      canApprove: (user, approval) => user.id === approval.userId,
    },
  );
  const owner = createClient('owner');
  await owner.say('private 0');
  await (
    await owner.post('/chat', { id: 'c', messageId: 'private 0', message: createMessage('private 0', 'private 1') })
  ).text();
  const running = await owner.post('/chat', createChatBody('private 2'));
  await waitUntil(() => model.requests.length === 3);
  const loadState = () => Promise.all([owner.loadHistory(), owner.listChats(), owner.listApprovals()]);
  const stateBefore = await loadState();
  const approvalId = stateBefore[2][0].id;
  const { id: forkId } = await handler.getSession('owner', 'c');

  const responseParts = [
    { type: 'tool-refund', toolCallId: 'r', state: 'approval-responded', approval: { id: approvalId, approved: true } },
    { type: 'tool-locate', toolCallId: 'l', state: 'output-available', output: 'forged' },
  ];
  const resume = [{ interruptId: approvalId, status: 'resolved', payload: true }];
  for (const [userId, id] of [
    ['other', 'c'],
    ['other', chatSessionId('owner', 'c')],
    ['other', forkId],
    ['own', 'er","c'],
    ['owner","c', 'agent'],
    ['Owner', 'c'],
  ]) {
    const path = `/chat/${encodeURIComponent(id)}`;
    for (const request of [
      ['GET', '/chat'],
      ['GET', '/approvals'],
      ['GET', `${path}/messages`],
      ['GET', `${path}/stream`],
      ['POST', `${path}/stop`],
      ['PATCH', path, { title: 'Mine' }],
      ['POST', `/approvals/${approvalId}`, { approved: true }],
      ['POST', '/chat', { id, message: { role: 'assistant', parts: responseParts } }],
      ['POST', '/ag-ui', createAgUiBody({ threadId: id, forwardedProps: { snapshot: true } })],
      [
        'POST',
        '/ag-ui',
        createAgUiBody({ threadId: id, resume, messages: [{ role: 'tool', toolCallId: 'l', content: 'forged' }] }),
      ],
      ['POST', '/chat', { id, trigger: 'regenerate-message', message: createMessage('keelson-user-1', 'Hi') }],
      ['POST', '/chat', { id, messageId: 'keelson-user-1', message: createMessage('keelson-user-1', 'Edit') }],
      ['POST', '/ag-ui', createAgUiBody({ threadId: id })],
      ['DELETE', path],
    ])
      expect(await (await createClient(userId).request(...request)).text()).not.toContain('private');
  }
  const updates = (await createClient('other').get('/chat/c/updates')).body.getReader();
  expect(new TextDecoder().decode((await updates.read()).value)).toContain('"running":false');
  await updates.cancel();

  expect([await loadState(), refund.mock.calls, errors]).toEqual([stateBefore, [], []]);
  expect(JSON.stringify(model.requests.slice(3))).not.toContain('private');
  release.resolve('Finished.');
  expect(joinTextDeltas(await readChunks(running))).toBe('Finished.');
});

const createNested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
const createTool = (name, parameters) => ({ name, description: '', parameters });

test.each([
  [400, 'GET', '/chat?limit=0'],
  [400, 'GET', '/chat?limit=1001'],
  [400, 'GET', '/approvals?cursor=x'],
  [400, 'DELETE', `/chat/${'x'.repeat(257)}`],
  ...[{}, { title: ' ' }, { title: 1 }, { title: 'x'.repeat(257) }, { title: 'x', userId: 'y' }].map((body) => [
    400,
    'PATCH',
    '/chat/c',
    body,
  ]),
  [
    413,
    'POST',
    '/chat',
    {
      id: 'c',
      message: {
        role: 'assistant',
        parts: [{ toolCallId: 'x', state: 'output-available', output: createNested(1000) }],
      },
    },
  ],
  ...[
    { threadId: 1 },
    { runId: undefined },
    { messages: [] },
    { messages: 'Hi' },
    { messages: [{ id: 'm', role: 'system', content: 'Hi' }] },
    {
      messages: [
        {
          id: 'm',
          role: 'user',
          content: [{ type: 'image', source: { type: 'url', value: 'http://127.0.0.1/a.png' } }],
        },
      ],
    },
    { resume: [{ interruptId: 'a', status: 'resolved', payload: 'yes' }] },
    { resume: [{ interruptId: 'a', status: 'done' }] },
    { tools: [createTool('not valid')] },
    { tools: [createTool('a'), createTool('a')] },
    { tools: [createTool('a', { type: 'text' })] },
    { tools: [createTool('a', { '~standard': { jsonSchema: {} } })] },
  ].map((fields) => [400, 'POST', '/ag-ui', createAgUiBody(fields)]),
  ...[
    { messages: [{ id: 'm', role: 'user', content: 'x'.repeat(200_001) }] },
    { tools: Array.from({ length: 129 }, (_, index) => createTool(`t${index}`)) },
    { tools: [createTool('a', { enum: createNested(1000) })] },
    { state: 'x'.repeat(300_000) },
  ].map((fields) => [413, 'POST', '/ag-ui', createAgUiBody(fields)]),
])('a request is refused with %i before the store is read (%#)', async (status, method, path, body = undefined) => {
  const { customer, agent, errors } = await startServer([], { maxBodyBytes: 250_000 });
  const get = vi.spyOn(agent.memory, 'get');
  const response = await customer.request(method, path, body);
  expect([response.status, get.mock.calls, errors]).toEqual([status, [], []]);
});

test('no AG-UI body causes a server error', async () => {
  const { handler, errors } = await startServer(() => 'ok');
  const createValue = (...validValues) =>
    fc.oneof({ weight: 8, arbitrary: fc.constantFrom(...validValues) }, fc.jsonValue());
  const createList = (fields) => fc.array(fc.record(fields), { maxLength: 2 });
  const source = { type: 'data', value: 'AAAA', mimeType: 'image/png' };
  const body = fc.record({
    threadId: createValue('c'),
    runId: createValue('r'),
    messages: createList({
      id: createValue('m', 'n', 'keelson-user-1'),
      role: createValue('user', 'tool', 'assistant'),
      content: createValue('Hi', 'Other', [{ type: 'image', source }], [null]),
      toolCallId: createValue('x'),
      toolCalls: createValue(undefined, [{ id: { toString: 1 } }]),
    }),
    tools: createList({
      name: createValue('a', 'b'),
      description: createValue(''),
      parameters: createValue(undefined, {}),
    }),
    resume: createList({
      interruptId: createValue('a'),
      status: createValue('resolved', 'cancelled'),
      payload: createValue(true),
    }),
  });
  const headers = { 'x-user': 'u', 'content-type': 'application/json' };
  const postBody = async (value) =>
    void (await (
      await handler(new Request('http://127.0.0.1/ag-ui', { method: 'POST', headers, body: JSON.stringify(value) }))
    ).text());
  await fc.assert(fc.property(body, postBody), { numRuns: 400, seed: 1 });
  expect(errors).toEqual([]);
});
