import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createLosslessDraft, readDraft } from './draft.ts';
import { describeField } from './field-model.ts';

const createExample = (schema, values) => values.map((value) => ({ schema, value }));

/** A schema, and a value of it. */
const { example } = fc.letrec((tie) => ({
  example: fc.oneof(
    { maxDepth: 8 },
    createExample({ type: 'string' }, fc.string({ minLength: 1 })),
    createExample({ type: 'integer' }, fc.maxSafeInteger()),
    createExample({ type: ['number', 'null'] }, fc.option(fc.double({ min: 1e-9, max: 1e9, noNaN: true }))),
    createExample({ type: 'boolean' }, fc.boolean()),
    createExample({ enum: ['', 0, null, ['a']] }, fc.constantFrom('', 0, null, ['a'])),
    createExample({}, fc.constantFrom('', [], { a: [null] })),
    fc.tuple(tie('example'), fc.nat(3)).map(([{ schema, value }, count]) => ({
      schema: { type: 'array', items: schema },
      value: Array(count).fill(value),
    })),
    fc
      .uniqueArray(fc.tuple(fc.constantFrom('a', 'b/c', '__proto__', 'toString'), tie('example')), {
        selector: ([name]) => name,
      })
      .map((entries) => ({
        schema: {
          type: 'object',
          properties: Object.fromEntries(entries.map(([name, { schema }]) => [name, schema])),
          required: entries.map(([name]) => name),
        },
        value: Object.fromEntries(entries.map(([name, { value }]) => [name, value])),
      })),
  ),
}));

test('any value of a schema is read back from its fields unchanged', async () => {
  const property = fc.asyncProperty(example, async ({ schema, value }) => {
    const field = describeField(schema, true);
    const errors = new Map();
    expect(JSON.stringify(readDraft(field, createLosslessDraft(field, value).draft, errors))).toBe(
      JSON.stringify(value),
    );
    expect(errors.size).toBe(0);
  });
  await fc.assert(property, { seed: 21, numRuns: 300 });
});

test.each([
  [{ type: 'number' }, '1,5', /Enter a number/],
  [{ type: 'number' }, '0x10', /Enter a number/],
  [{ type: 'integer' }, '9007199254740993', /too large/],
  [{}, '{"id": 9007199254740993}', /too large/],
  [{}, '{', /Invalid JSON/],
])('%j refuses %s', (schema, text, message) => {
  const errors = new Map();
  readDraft(describeField(schema, true), text, errors);
  expect(errors.get('')).toMatch(message);
});
