import * as fc from 'fast-check';
import { Agent, NO_USAGE, Type, toolCall, toolResult } from 'keelson';
import { describe, expect, test } from 'vitest';
import { createTestTool } from '../../../../test/support/helpers.ts';
import { createCallResponse, createStreamCutError, createTestAgent, createTestBuilder } from '../../test/support.ts';

const model = { provider: 'test', id: 'test', supportsStructured: true };
const splitText = (text, size) =>
  Array.from({ length: Math.ceil(text.length / size) }, (_, i) => text.slice(i * size, (i + 1) * size));

/** Streams each response in deltas of `size` characters. */
const createProvider = (responses, size) => ({
  model,
  async complete(_request, { onDelta }) {
    const content = responses.shift();
    for (const text of splitText(content, size)) onDelta?.({ type: 'text-delta', text });
    return { message: { role: 'assistant', content }, finishReason: 'stop', usage: NO_USAGE };
  },
});

const startRun = (responses, size, schema = {}, configure = (b) => b) =>
  configure(Agent.builder().provider(createProvider(responses, size)))
    .build()
    .execute('hi', { schema });

function isPrefix(partial, value) {
  if (typeof partial === 'string') return value.startsWith(partial);
  if (typeof partial !== 'object' || partial === null) return Object.is(partial, value);
  return Object.keys(partial).every((key) => Object.hasOwn(value, key) && isPrefix(partial[key], value[key]));
}

describe('partials()', () => {
  test('gives snapshots that never change, and no incomplete number', async () => {
    const partials = await Array.fromAsync(startRun(['```json\n{"a":"xy","n":[123]}\n```'], 1).partials());
    expect(partials).toEqual([{}, { a: '' }, { a: 'x' }, { a: 'xy' }, { a: 'xy', n: [] }, { a: 'xy', n: [123] }]);
  });

  test('gives only prefixes of any value, however it is split, and ends with the output', () =>
    fc.assert(
      fc.property(fc.jsonValue({ stringUnit: 'grapheme' }), fc.integer({ min: 1, max: 9 }), async (json, size) => {
        const text = JSON.stringify(
          { json },
          (_key, value) => (typeof value === 'number' ? value % 1e9 : value),
          size % 2,
        );
        const run = startRun([text], size);
        const partials = await Array.fromAsync(run.partials());
        const { output } = await run;
        expect(partials.filter((partial) => !isPrefix(partial, output))).toEqual([]);
        expect(JSON.stringify(partials.at(-1))).toBe(JSON.stringify(output));
      }),
    ));

  test('starts again after a correction, for iterators and listeners alike', async () => {
    const agent = Agent.builder()
      .provider(createProvider(['{"n":"x"}', '{"n":1}'], 4))
      .build();
    const notifiedValues = [];
    const run = agent
      .on('output-partial', ({ value }) => notifiedValues.push(value))
      .execute('hi', { schema: Type.Object({ n: Type.Integer() }) });
    const events = await Array.fromAsync(run.events());
    const expected = [{}, { n: 'x' }, {}, { n: 1 }];
    expect([notifiedValues, events.flatMap(({ value }) => value ?? []), await Array.fromAsync(run.partials())]).toEqual(
      [expected, expected, expected],
    );
    expect(events.at(-1).type).toBe('finish');
  });

  test.each([
    ['Here it is: {"a":"b"}', { a: 'b' }],
    ['42', 42],
  ])('gives only the output of %s', async (text, output) => {
    expect(await Array.fromAsync(startRun([text], 3).partials())).toEqual([output]);
  });

  test('shows only what the output guards have passed', async () => {
    const guard = {
      name: 'g',
      on: ['output'],
      check: ({ text }) => ({ type: 'rewrite', text: text.replace('secret', '***') }),
    };
    expect(await Array.fromAsync(startRun(['{"a":"a secret"}'], 2, {}, (b) => b.guard(guard)).partials())).toEqual([
      { a: 'a ***' },
    ]);
  });

  test('copies a number of items that is linear in the size of the value', async () => {
    const countCopiedItems = async (length) => {
      const text = JSON.stringify(Array.from({ length }, (_, id) => ({ id })));
      return (await Array.fromAsync(startRun([text], 4).partials(), (items) => items.length)).reduce((a, b) => a + b);
    };
    expect((await countCopiedItems(20_000)) / (await countCopiedItems(2000))).toBeLessThan(12);
  });

  test('needs a schema', () => {
    expect(() => createTestAgent(['a']).agent.execute('hi').partials()).toThrow(/needs a run that has a schema/);
  });
});

describe('tool-input-delta', () => {
  async function collectDeltas({ cutCount = 0, configure = (b) => b }) {
    const text = '{"path":"a.md"}';
    let attemptCount = 0;
    const provider = {
      model,
      async complete({ messages }, { onDelta }) {
        if (messages.length > 1)
          return { message: { role: 'assistant', content: 'ok' }, finishReason: 'stop', usage: NO_USAGE };
        for (const part of splitText(text, 11)) {
          onDelta({ type: 'tool-input-delta', toolCallId: 'c', name: 'write', text: part });
          if (attemptCount++ < cutCount) throw createStreamCutError();
        }
        const message = { role: 'assistant', content: '', toolCalls: [toolCall('c', 'write', text)] };
        return { message, finishReason: 'tool_calls', usage: NO_USAGE };
      },
    };
    const agent = configure(createTestBuilder(provider).tool(createTestTool('write', String))).build();
    const events = await Array.fromAsync(agent.stream('hi'));
    expect(events.at(-1).result.toolCallCount).toBe(1);
    return events.filter(({ type }) => type === 'tool-input-delta');
  }

  test('has the text and the arguments so far', async () => {
    expect(await collectDeltas({})).toMatchObject([
      { toolCallId: 'c', name: 'write', text: '{"path":"a.', arguments: { path: 'a.' } },
      { text: 'md"}', arguments: { path: 'a.md' } },
    ]);
  });

  test('does not prevent a retry, and is not repeated by it', async () => {
    expect(await collectDeltas({ cutCount: 1 })).toHaveLength(1);
  });

  test('is withheld if a guard checks calls', async () => {
    const guard = { name: 'g', on: ['tool-call'], check: () => ({ type: 'allow' }) };
    expect(await collectDeltas({ configure: (b) => b.guard(guard) })).toEqual([]);
  });
});

test('the texts of two steps are separated, except in the text of a delta', async () => {
  const script = [{ ...createCallResponse('look'), text: 'Looking.' }, { text: 'Fou', finishReason: 'paused' }, 'nd.'];
  const run = createTestAgent(script, (b) => b.tool(createTestTool('look', String))).agent.execute('hi');
  expect((await Array.fromAsync(run)).join('')).toBe('Looking.\n\nFound.');
  expect((await Array.fromAsync(run.events())).map(({ text }) => text ?? '').join('')).toBe('Looking.Found.');
});

test('citations are distinct, cover one turn, and pass the guards', async () => {
  const sources = [{ url: 'https://a.example', text: 'a secret' }, { title: 'forbidden' }];
  const check = ({ text }) =>
    text === 'forbidden' ? { type: 'deny' } : { type: 'rewrite', text: text.replace('secret', '***') };
  const { session } = createTestAgent([createCallResponse('search', 'search'), 'a', 'b'], (b) =>
    b
      .tool(createTestTool('search', () => toolResult({ content: 'found', sources })))
      .guard({ name: 'g', on: ['tool-result'], check }),
  );
  const result = await session.say('hi');
  expect(result.sources).toEqual([{ url: 'https://a.example', text: 'a ***' }]);
  expect(JSON.stringify(result.messages)).not.toMatch(/secret|forbidden/);
  expect((await session.say('more')).sources).toEqual([]);
  expect(() => toolResult({ content: '', sources: [{ link: 'a' }] })).toThrow(/no option "link"/);
});
