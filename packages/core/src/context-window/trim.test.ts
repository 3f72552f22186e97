import * as fc from 'fast-check';
import { trimToFit } from 'keelson';
import { expect, test } from 'vitest';
import { createTestTool } from '../../../../test/support/helpers.ts';
import {
  createCallResponse,
  createLimitedScript,
  createLongPrompt,
  createTestAgent,
  expectValidHistory,
  getContents,
} from '../../test/support.ts';

test('the history is trimmed to a known context window in a few large steps, and the log is unchanged', async () => {
  const { session, provider } = createTestAgent(createLimitedScript(4000), undefined, { contextWindow: 4000 });
  for (let n = 0; n < 100; n++) await session.say(createLongPrompt(n));
  expect(provider.requests).toHaveLength(100);
  expect(new Set(provider.requests.map(({ messages }) => messages[0].content)).size).toBeLessThan(9);
  expect(await session.messages()).toHaveLength(200);
});

test('a turn larger than the window keeps its user message and its newest results', async () => {
  let stepCount = 0;
  const { agent, provider } = createTestAgent(
    createLimitedScript(1000, () => (stepCount++ < 4 ? createCallResponse('read', 'read') : 'ok')),
    (b) => b.tool(createTestTool('read', () => 'x'.repeat(9000))),
  );
  await agent.execute('Question');
  expect(getContents(provider.requests.at(-1).messages)).toEqual([
    '[Earlier messages are left out.]',
    'Question',
    '',
    expect.stringContaining('truncated'),
    expect.stringContaining('truncated'),
  ]);
});

test("a context manager's model calls count toward usage and emit no deltas", async () => {
  const usage = { inputTokens: 5, outputTokens: 5 };
  const select = async ({ messages, complete }) => [
    { role: 'user', content: (await complete({ messages })).message.content },
  ];
  const emitted = [];
  const { agent, provider } = createTestAgent(
    [
      { text: 'Gist', usage },
      { text: 'ok', usage },
    ],
    (b) => b.context({ select }).onText((text) => emitted.push(text)),
  );
  expect((await agent.execute('hi')).usage.totalTokens).toBe(20);
  expect([emitted, getContents(provider.requests[1].messages)]).toEqual([['ok'], ['Gist']]);
});

test('any history is trimmed to a valid request within any token limit', () => {
  const id = fc.constantFrom('a', 'b');
  const content = fc.nat(600).map((length) => 'x'.repeat(length));
  const message = fc.oneof(
    content.map((text) => ({ role: 'user', content: `u${text}` })),
    fc.record({
      role: fc.constant('assistant'),
      content,
      toolCalls: fc.uniqueArray(id).map((ids) => ids.map((id) => ({ id, name: 'f', arguments: {} }))),
    }),
    fc.record({ role: fc.constant('tool'), content, toolCallId: id, name: fc.constant('f'), isError: fc.boolean() }),
  );
  return fc.assert(
    fc.property(
      fc.array(message, { maxLength: 60, size: 'max' }),
      fc.integer({ min: 50, max: 3000 }),
      async (history, window) => {
        const { agent, provider } = createTestAgent(createLimitedScript(window));
        await agent.execute('Now', { messages: [{ role: 'user', content: 'First' }, ...history] });
        for (const { messages } of provider.requests) expectValidHistory(messages);
        expect(provider.requests.at(-1).messages.at(-1).content).toBe('Now');
      },
    ),
  );
});

test('an oversized turn keeps its first message and its steering inputs', () => {
  const createStep = (id) => [
    { role: 'assistant', content: '', toolCalls: [{ id, name: 'read', arguments: {} }] },
    { role: 'tool', toolCallId: id, name: 'read', content: createLongPrompt(id), isError: false },
  ];
  const [task, steering] = [
    { role: 'user', content: 'Plan a trip.' },
    { role: 'user', content: 'By train.', steered: true },
  ];
  const trimmed = trimToFit([task, ...createStep('a'), steering, ...['b', 'c', 'd'].flatMap(createStep)], 200);
  expect(trimmed).toEqual([task, steering, ...createStep('d')]);
});
