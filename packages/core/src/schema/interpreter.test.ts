import * as fc from 'fast-check';
import { Type, tool } from 'keelson';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTestAgent } from '../../test/support.ts';

function forbidCodeGeneration() {
  const construct = () => {
    throw new EvalError('Code generation from strings disallowed for this context');
  };
  vi.stubGlobal('Function', new Proxy(Function, { construct }));
  onTestFinished(() => vi.unstubAllGlobals());
}

/** Returns the errors of `value`. A validator is cached by its schema's text, so `title` selects a new one. */
async function getErrors(value, schema, title = 'interpreted') {
  const { agent } = createTestAgent(() => JSON.stringify(value));
  return agent.runStructured('Answer', { ...schema, title }).then(
    () => [],
    (error) => (error.code === 'invalid_output' ? error.details.errors : Promise.reject(error)),
  );
}

async function compareValidators(value, schema) {
  vi.unstubAllGlobals();
  const generated = await getErrors(value, schema, 'generated');
  forbidCodeGeneration();
  return { generated, interpreted: await getErrors(value, schema) };
}

test.each([
  [{ type: ['string', 'null'] }, []],
  [{ required: ['toString', 'b'] }, {}],
  [
    { properties: { '%/~': { minLength: 2 } }, additionalProperties: false },
    { '%/~': '😀', extra: 1 },
  ],
  [
    { patternProperties: { '(?i)^a': { const: 1 } }, additionalProperties: { enum: [2] } },
    { A: 0, b: 0 },
  ],
  [{ items: { multipleOf: 0.01, exclusiveMaximum: 20 } }, [19.99, 0.001, 20]],
  [{ items: { format: 'date', pattern: '^\\d' } }, ['2027-02-28', '2027-02-30', 'x']],
  [{ prefixItems: [{ const: [] }], items: false }, [{}, 1]],
  [
    { uniqueItems: true, contains: { type: 'string' } },
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ],
  ],
  [
    { dependentRequired: { a: ['b'] }, propertyNames: { maxLength: 1 } },
    { a: 1, long: 1 },
  ],
  [{ if: { required: ['a'] }, else: { required: ['b'] }, unevaluatedProperties: false }, { c: 1 }],
  [{ anyOf: [{ type: 'string' }, { not: {} }], oneOf: [true, true] }, []],
])('reports the same errors as ajv for %j', async (schema, value) => {
  const { generated, interpreted } = await compareValidators(value, schema);
  expect(interpreted.toSorted()).toEqual(generated.toSorted());
  expect(interpreted).not.toEqual([]);
});

test('accepts the same values as ajv for random schemas', async () => {
  const key = fc.constantFrom('a', 'b', 'toString', '__proto__');
  const count = fc.nat(2);
  const { json, schema } = fc.letrec((tie) => {
    const [child, list] = [tie('schema'), fc.array(tie('schema'), { minLength: 1, maxLength: 2 })];
    const map = fc.dictionary(key, child, { maxKeys: 2 });
    const keywords = {
      type: fc.constantFrom('object', 'array', 'string', 'integer', 'null'),
      const: tie('json'),
      required: fc.uniqueArray(key, { maxLength: 2 }),
      pattern: fc.constant('^(a|b)'),
      uniqueItems: fc.boolean(),
      ...Object.fromEntries(
        ['minimum', 'maxLength', 'minItems', 'maxProperties', 'minContains', 'maxContains'].map((name) => [
          name,
          count,
        ]),
      ),
      ...Object.fromEntries(['anyOf', 'oneOf', 'allOf', 'prefixItems'].map((name) => [name, list])),
      ...Object.fromEntries(['properties', 'dependentSchemas'].map((name) => [name, map])),
      ...Object.fromEntries(
        'items contains not if then else additionalProperties propertyNames unevaluatedProperties unevaluatedItems'
          .split(' ')
          .map((name) => [name, child]),
      ),
    };
    const entry = fc.oneof(...Object.entries(keywords).map(([name, value]) => fc.tuple(fc.constant(name), value)));
    return {
      json: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom(null, 0, 1.5, 'a', '😀'),
        fc.array(tie('json'), { maxLength: 3 }),
        fc.dictionary(key, tie('json')),
      ),
      schema: fc.oneof({ maxDepth: 3 }, fc.boolean(), {
        weight: 5,
        arbitrary: fc.array(entry, { maxLength: 3 }).map(Object.fromEntries),
      }),
    };
  });
  const property = fc.property(schema, json, async (items, value) => {
    const { generated, interpreted } = await compareValidators([value], { items });
    expect(interpreted.length > 0).toBe(generated.length > 0);
  });
  await fc.assert(property, { seed: 16, numRuns: 200 });
});

describe('without code generation', () => {
  test("repairs a tool's arguments, and hints at a blank one", async () => {
    forbidCodeGeneration();
    const inputSchema = Type.Object({ interpreted: Type.Integer(), limit: Type.Optional(Type.Integer()) });
    const echo = tool({ name: 'echo', description: '', inputSchema, execute: (input) => input });
    const toolCalls = [{ interpreted: '7' }, { interpreted: 7, limit: null }].map((input) => ({
      name: 'echo',
      arguments: input,
    }));
    const { agent } = createTestAgent([{ toolCalls }, 'Done']);
    const { messages } = await agent.addTool(echo).run('Go');
    expect(
      messages
        .slice(2, 4)
        .map(({ content }) => content)
        .sort()
        .reverse(),
    ).toEqual([
      '{"interpreted":7}',
      'Not run: the arguments are invalid. /limit must be integer (it is optional: omit it if it has no value)',
    ]);
  });

  test('checks a recursive union, a long list and a backtracking pattern in linear time', async () => {
    forbidCodeGeneration();
    const branches = ['not', 'abs', 'neg', 'exp'].map((op) => ({
      type: 'object',
      properties: { of: { $ref: '#' }, op: { const: op } },
    }));
    const union = { anyOf: [{ type: 'number' }, ...branches] };
    const createNested = (depth, leaf) => (depth === 0 ? leaf : { op: 'exp', of: createNested(depth - 1, leaf) });
    expect(await getErrors(createNested(199, 1), union)).toEqual([]);
    expect(await getErrors(createNested(30, 'one'), union)).toContain(`${'/of'.repeat(30)} must be number`);
    const list = Array.from({ length: 20_000 }, (_, id) => ({ id }));
    expect(await getErrors(list, { uniqueItems: true, items: { required: ['id'] } })).toEqual([]);
    expect(await getErrors([`${'a'.repeat(100)}!`], { items: { pattern: '^(a+)+$' } })).toEqual([
      '/0 must match pattern "^(a+)+$"',
    ]);
  });
});
