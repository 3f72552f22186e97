import { createAnthropic } from '@ai-sdk/anthropic';
import * as fc from 'fast-check';
import { fromAiSdk } from 'keelson/providers';
import { describe, expect, test } from 'vitest';
import { createCallChunk, createToolDefinitions } from '../../test/chat.ts';
import { createChunk, createStubbedProvider, FACTORIES, formatSse, sendRequest } from '../../test/server.ts';

const TOOLS = createToolDefinitions('find', 'read');
const CHAT_END = createChunk({}, 'tool_calls');

// Each returns the events of a response with `calls`, given as `{ id, name, fragments }`.
const EVENT_BUILDERS = {
  chat: (calls) => [
    ...calls.flatMap(({ id, name, fragments }, index) => [
      createCallChunk(index, id, name, ''),
      ...fragments.map((fragment) => createCallChunk(index, undefined, undefined, fragment)),
    ]),
    CHAT_END,
  ],
  responses: (calls) => [
    ...calls.flatMap(({ id, name, fragments }, output_index) => {
      const item = { type: 'function_call', call_id: id, name };
      return [
        { type: 'response.output_item.added', output_index, item },
        ...fragments.map((delta) => ({ type: 'response.function_call_arguments.delta', output_index, delta })),
        { type: 'response.output_item.done', output_index, item: { ...item, arguments: fragments.join('') } },
      ];
    }),
    { type: 'response.completed', response: {} },
  ],
  messages: (calls) => [
    { type: 'message_start', message: { usage: { input_tokens: 1 } } },
    ...calls.flatMap(({ id, name, fragments }, index) => [
      { type: 'content_block_start', index, content_block: { type: 'tool_use', id, name, input: {} } },
      ...fragments.map((partial_json) => ({
        type: 'content_block_delta',
        index,
        delta: { type: 'input_json_delta', partial_json },
      })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ],
};
const createAiSdkModel = (options) => fromAiSdk(createAnthropic({ ...options, apiKey: 'key' })('claude-sonnet-5'));

async function collectDeltas(create, events, tools = TOOLS) {
  const deltas = [];
  const model = createStubbedProvider(create, formatSse(...events));
  const { message } = await sendRequest(model, { tools }, { onDelta: (delta) => deltas.push(delta) });
  return { calls: message.toolCalls, deltas, texts: deltas.map(({ text }) => text) };
}

function expectDeltasMatchCalls({ calls, deltas }) {
  const streamedCalls = [...Map.groupBy(deltas, ({ toolCallId }) => toolCallId)].map(([id, group]) => ({
    id,
    name: group[0].name,
    arguments: JSON.parse(group.map(({ text }) => text).join('')),
  }));
  const compareIds = (a, b) => a.id.localeCompare(b.id);
  expect(streamedCalls.sort(compareIds)).toEqual(calls.toSorted(compareIds));
}

test.each([
  ...Object.keys(EVENT_BUILDERS).map((format) => [format, FACTORIES[format], format]),
  ['an AI SDK model', createAiSdkModel, 'messages'],
])('%s emits each fragment', async (_, create, format) => {
  const fragments = ['{"q":', '"Os', 'lo"}'];
  const { deltas } = await collectDeltas(create, EVENT_BUILDERS[format]([{ id: 'a', name: 'find', fragments }]));
  expect(deltas).toEqual(fragments.map((text) => ({ type: 'tool-input-delta', toolCallId: 'a', name: 'find', text })));
});

describe.each(Object.entries(EVENT_BUILDERS))('%s', (format, createEvents) => {
  test('the deltas match the final calls, also with missing or repeated ids', () => {
    const call = fc.record({
      id: fc.constantFrom('a', 'b', 'c', undefined),
      name: fc.constantFrom('find', 'read'),
      input: fc.dictionary(fc.constantFrom('p', 'q'), fc.constantFrom('é"}', 1, { r: [] }), { noNullPrototype: true }),
      fragmentLength: fc.integer({ min: 1, max: 20 }),
    });
    return fc.assert(
      fc.asyncProperty(fc.array(call, { minLength: 1, maxLength: 4 }), async (calls) => {
        const splitCalls = calls.map(({ input, fragmentLength, ...header }) => ({
          ...header,
          fragments: JSON.stringify(input).match(new RegExp(`.{1,${fragmentLength}}`, 'g')),
        }));
        expectDeltasMatchCalls(await collectDeltas(FACTORIES[format], createEvents(splitCalls)));
      }),
      { seed: 15, numRuns: 150 },
    );
  });
});

test.each([
  ['snapshots', true, ['{"q', '{"q":1', '{"q":1}']],
  ['fragments that repeat the id', true, ['{"q', '":1', '}']],
  ['{} before the arguments', false, ['{}', '{"q"', ':1}']],
  ['{} after the arguments', false, ['{"q"', ':1}', '{}']],
  ['repeated arguments', false, ['{"q"', ':1}', '{"q":1}']],
  ['an object', true, [{ q: 1 }]],
])('Chat Completions emits the arguments once for %s', async (_, repeatsHeader, fragments) => {
  const header = repeatsHeader ? ['a', 'find'] : [undefined, undefined];
  const events = fragments.map((fragment) => createCallChunk(0, ...header, fragment));
  const { texts } = await collectDeltas(FACTORIES.chat, [createCallChunk(0, 'a', 'find', ''), ...events, CHAT_END]);
  expect(texts.join('')).toBe('{"q":1}');
});

test('a Gemini call is emitted in one delta, under its generated id', async () => {
  const parts = [{ functionCall: { name: 'find', args: { q: 1 } } }, { functionCall: { name: 'read' } }];
  const result = await collectDeltas(FACTORIES.gemini, [
    { candidates: [{ content: { parts }, finishReason: 'STOP' }] },
  ]);
  expect(result.texts).toEqual(['{"q":1}', '{}']);
  expectDeltasMatchCalls(result);
});

test('an alias of a property key is not emitted', async () => {
  const inputSchema = { type: 'object', properties: { $filter: { type: 'string' } } };
  const events = EVENT_BUILDERS.messages([{ id: 'a', name: 'find', fragments: ['{"_filter"', ':"x"}'] }]);
  const { texts } = await collectDeltas(FACTORIES.messages, events, [{ ...TOOLS[0], inputSchema }]);
  expect(texts).toEqual(['{"$filter":"x"}']);
});
