import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { Type, toolResult } from 'keelson';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { createPendingPromise, createTestTool } from '../../../../test/support/helpers.ts';
import {
  createCallResponse,
  createFailingMemory,
  createTestAgent,
  expectValidHistory,
  getContents,
  getToolMessages,
} from '../../test/support.ts';

async function executeTool(tool, args = {}) {
  const { messages } = await createTestAgent([createCallResponse([tool.name, args]), 'ok'], (b) =>
    b.tool(tool),
  ).agent.execute('hi');
  return getToolMessages(messages)[0];
}

describe('arguments', () => {
  const pair = [{ type: 'string' }, { type: 'integer' }];
  const createObjectSchema = (value, extraKeywords = {}) => ({
    type: 'object',
    properties: { value },
    required: ['value'],
    ...extraKeywords,
  });
  const Tree = Type.Cyclic({ Tree: Type.Object({ kids: Type.Array(Type.Ref('Tree')) }) }, 'Tree');
  test.each([
    ['TypeBox', Type.Object({ value: Type.Tuple([Type.String(), Type.Integer()]) }), ['a', 1], [1, 'a']],
    ['recursive TypeBox', Type.Object({ value: Tree }), { kids: [{ kids: [] }] }, { kids: [1] }],
    [
      'draft-07',
      createObjectSchema(
        { $ref: '#/definitions/p' },
        { $schema: 'http://json-schema.org/draft-07/schema#', definitions: { p: { items: pair } } },
      ),
      ['a', 1],
      [1, 'a'],
    ],
    [
      '2020-12',
      createObjectSchema({ prefixItems: pair }, { $schema: 'https://json-schema.org/draft/2020-12/schema' }),
      ['a', 1],
      [1, 'a'],
    ],
    ['formats', createObjectSchema({ type: 'string', format: 'email' }), 'a@example.com', 'a'],
    ['loose patterns', createObjectSchema({ type: 'string', pattern: '^[\\w-.]+$' }), 'a-b', 'a b'],
    ['zod', z.object({ value: z.string().refine(async (text) => text !== 'no') }), 'yes', 'no'],
  ])('are validated by %s', async (_, inputSchema, validValue, invalidValue) => {
    const execute = vi.fn(({ value }) => [value]);
    const echo = createTestTool('echo', execute, { inputSchema });
    expect(await executeTool(echo, { value: validValue })).toMatchObject({
      isError: false,
      content: JSON.stringify([validValue]),
    });
    expect(await executeTool(echo, { value: invalidValue })).toMatchObject({
      isError: true,
      content: expect.stringContaining('/value'),
    });
    expect(execute).toHaveBeenCalledOnce();
  });

  test("reach the tool with zod's defaults and transforms, and the log as they were sent", async () => {
    const inputSchema = z.object({ n: z.string().transform(Number), unit: z.string().default('m') });
    const { agent, provider } = createTestAgent([createCallResponse(['f', { n: '2' }]), 'ok'], (b) =>
      b.tool(createTestTool('f', (input) => input, { inputSchema })),
    );
    const { messages } = await agent.execute('hi');
    expect([messages[1].toolCalls[0].arguments, messages[2].content]).toEqual([{ n: '2' }, '{"n":2,"unit":"m"}']);
    expect(provider.requests[0].tools[0].inputSchema.required).toEqual(['n']);
  });

  test.each([
    ['{"directory":"projects/', /cut short/],
    ['[1]', /not a JSON object/],
    [`{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, /nested more than 200/],
  ])('that cannot be parsed prevent execution: %#', async (rawArguments, expectedPattern) => {
    expect(await executeTool(createTestTool('f', createPendingPromise), rawArguments)).toMatchObject({
      isError: true,
      content: expect.stringMatching(expectedPattern),
    });
  });

  test('may be mutated by the tool, and may contain "__proto__"', async () => {
    const result = await executeTool(
      createTestTool('f', (input) => Object.assign(input, { admin: input.admin ?? false })),
      '{"__proto__":{"admin":true}}',
    );
    expect(result.content).toBe('{"__proto__":{"admin":true},"admin":false}');
  });

  test('truncated at the token limit prevent all calls of the step, including complete ones', async () => {
    const execute = vi.fn();
    const truncated = { ...createCallResponse('f', ['f', '{"directory":"projects/']), finishReason: 'length' };
    const { session, provider } = createTestAgent([truncated, truncated, 'ok'], (b) =>
      b.tool(createTestTool('f', execute)),
    );
    await expect(session.say('hi')).rejects.toMatchObject({ code: 'max_tokens' });
    expect((await session.say('again')).finalResponse).toBe('ok');
    expect(execute).not.toHaveBeenCalled();
    expect(provider.requests[1].messages.at(-1).content).toMatch(/cut off by the token limit/);
    expectValidHistory(provider.requests[2].messages);
  });

  test('truncated at the token limit do not run after a crash either', async () => {
    const execute = vi.fn();
    let isFailing = true;
    const memory = createFailingMemory(
      (method, [, added]) => isFailing && method === 'append' && added[0].role === 'tool',
    );
    const { session } = createTestAgent([{ ...createCallResponse('f'), finishReason: 'length' }, 'ok'], (b) =>
      b.memory(memory).tool({ ...createTestTool('f', execute), idempotent: true }),
    );
    await expect(session.say('hi')).rejects.toMatchObject({ code: 'storage' });
    isFailing = false;
    expect([(await session.resume()).finalResponse, execute.mock.calls]).toEqual(['ok', []]);
  });
});

describe('results', () => {
  const cycle = { a: 1 };
  cycle.self = { up: cycle };
  const shared = { n: 1 };
  const circularMap = new Map();
  circularMap.set('me', circularMap);
  test.each([
    [undefined, '(no output)'],
    [null, 'null'],
    [10n, '10'],
    [{ big: 10n }, '{"big":"10"}'],
    [cycle, '{"a":1,"self":{"up":"[circular]"}}'],
    [[shared, shared], '[{"n":1},{"n":1}]'],
    [[cycle, cycle, shared, shared], '[{"a":1,"self":{"up":"[circular]"}},"[shown above]",{"n":1},{"n":1}]'],
    [circularMap, '{"me":"[circular]"}'],
    [new Set([1]), '[1]'],
    [{ file: Buffer.alloc(3) }, '{"file":"[3 bytes]"}'],
    [new RangeError('far'), '{"name":"RangeError","message":"far"}'],
    [{ toJSON() {} }, '(no output)'],
    [Symbol('s'), 'Symbol(s)'],
  ])('are serialized as text: %#', async (value, content) => {
    expect(await executeTool(createTestTool('f', () => value))).toMatchObject({ content, isError: false });
  });

  test('serialize each of many mutually referencing objects once', async () => {
    const people = Array.from({ length: 50 }, (_, id) => ({ id }));
    for (const person of people) person.friends = people.filter((other) => other !== person);
    const { content } = await executeTool(createTestTool('f', () => people));
    expect(content.match(/"id":\d+/g)).toEqual(people.map(({ id }) => `"id":${id}`));
  });

  test('are text for any value', () =>
    fc.assert(
      fc.property(
        fc.anything({
          withBigInt: true,
          withMap: true,
          withSet: true,
          withDate: true,
          withTypedArray: true,
          withNullPrototype: true,
        }),
        async (value) => {
          expect(await executeTool(createTestTool('f', () => value))).toMatchObject({
            content: expect.stringMatching(/./s),
            isError: false,
          });
        },
      ),
    ));

  test.each([new Error('broke'), 'broke', { code: 'broke' }])('include the thrown value: %j', async (thrown) => {
    const result = await executeTool(createTestTool('f', () => Promise.reject(thrown)));
    expect(result).toMatchObject({ isError: true, content: expect.stringContaining('broke') });
  });

  test('are truncated in the middle, at code point boundaries', async () => {
    const { content } = await executeTool(createTestTool('f', () => `a${'😀'.repeat(500)}z`, { maxResultChars: 20 }));
    expect(content).toMatch(/^a😀+.?\n\[truncated: 982 of 1002 characters cut here\]\n.?😀+z$/u);
    expect(content.isWellFormed()).toBe(true);
    expect((await executeTool(createTestTool('f', () => 'x'.repeat(5e6)))).content.length).toBeLessThan(100_100);
  });

  test('can contain images', async () => {
    const attachments = [{ type: 'image', data: 'AAAA', mediaType: 'image/png' }];
    expect(await executeTool(createTestTool('f', () => toolResult({ content: 'A chart', attachments })))).toMatchObject(
      {
        content: 'A chart',
        attachments,
      },
    );
  });

  test.each([
    [Buffer.from([251, 255]), '+/8='],
    ['-_8', '+/8='],
    ['AAAA\r\n  AA==\n', 'AAAAAA=='],
    ['hello', undefined],
    ['some plain text', undefined],
    [undefined, undefined],
  ])('store a file as standard base64, or are an error: %j', async (data, stored) => {
    const attachments = [{ type: 'file', data, mediaType: 'text/plain' }];
    const result = await executeTool(createTestTool('f', () => toolResult({ content: 'Notes', attachments })));
    expect([result.attachments?.[0].data, result.isError]).toEqual([stored, !stored]);
    if (!stored) expect(result.content).toMatch(/Attachment 1 of toolResult.*bytes or base64/);
  });

  test('of a timeout have an unknown outcome, even if the tool returns on abort', async () => {
    const cooperativeTool = createTestTool(
      'f',
      (_, { signal }) => new Promise((resolve) => signal.addEventListener('abort', resolve)),
      {
        timeoutMs: 5,
      },
    );
    expect(await executeTool(cooperativeTool)).toMatchObject({
      isError: true,
      outcome: 'unknown',
      content: expect.stringMatching(/Outcome unknown: the tool timed out/),
    });
  });

  test('of an unknown tool list the registered tools, and keep the history valid', async () => {
    const response = {
      toolCalls: [
        { name: 'multi tool.use', id: 'x' },
        { name: 'f', id: 'x' },
        { name: 'f', id: '' },
      ],
    };
    const { agent, provider } = createTestAgent([response, 'ok'], (b) => b.tool(createTestTool('f', () => 'ran')));
    await agent.execute('hi');
    const { messages } = provider.requests[1];
    expect(getContents(getToolMessages(messages))).toEqual([
      'Unknown tool "_multi_tool_use". The tools are: f.',
      'ran',
      'ran',
    ]);
    expectValidHistory(messages);
  });
});

describe('the calls of one step', () => {
  test('are recorded first, run concurrently, are logged in completion order, and are sent in call order', async () => {
    const fastLogged = Promise.withResolvers();
    const slow = createTestTool('slow', async () => {
      await fastLogged.promise;
      return (await session.messages()).map(({ role }) => role).join();
    });
    const { session, provider } = createTestAgent([createCallResponse('slow', 'fast'), 'ok'], (b) =>
      b.tools([slow, createTestTool('fast', () => 'fast')]).onToolResult(fastLogged.resolve),
    );
    const { messages } = await session.say('hi');
    expect(getContents(getToolMessages(messages))).toEqual(['fast', 'user,assistant,tool']);
    expect(getContents(getToolMessages(provider.requests[1].messages))).toEqual(['user,assistant,tool', 'fast']);
  });

  test('are limited by toolConcurrency', async () => {
    let [runningCount, maxRunningCount] = [0, 0];
    const count = createTestTool('f', async () => {
      maxRunningCount = Math.max(maxRunningCount, ++runningCount);
      await sleep(2);
      runningCount--;
    });
    await createTestAgent([createCallResponse(...'fffff'), 'ok'], (b) =>
      b.tool(count).toolConcurrency(2),
    ).agent.execute('hi');
    expect(maxRunningCount).toBe(2);
  });

  test('get distinct idempotency keys even if the model reuses an id, and after the session is deleted', async () => {
    const keys = new Set();
    const recordingTool = createTestTool('f', (_, { idempotencyKey, sessionId }) =>
      keys.add(`${sessionId} ${idempotencyKey}`),
    );
    const { session } = createTestAgent(
      ({ messages }) => (messages.length < 5 ? { toolCalls: [{ name: 'f', id: 'same' }] } : 'ok'),
      (b) => b.tool(recordingTool),
    );
    await session.say('hi');
    await session.delete();
    await session.say('hi');
    expect([...keys]).toEqual(Array(4).fill(expect.stringMatching(/^s [\da-f-]{36}-/)));
  });
});
