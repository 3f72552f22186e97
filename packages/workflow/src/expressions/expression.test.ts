import * as fc from 'fast-check';
import { Runtime } from 'keelson/workflow';
import { expect, test } from 'vitest';
import { createTempDirectory, getRejection } from '../../test/crew.ts';

/** Evaluates `source` as the input of an included file, which keeps its type. */
async function evaluateExpression(source, data = null) {
  const directory = createTempDirectory({
    'echo.yaml': 'inputs: { value: {} }\nsteps: [{ id: echo, function: echo }]',
  });
  const steps = [{ id: 'call', workflow: `${directory}/echo.yaml`, with: { value: `\${{ ${source} }}` } }];
  const runtime = Runtime.fromConfig(
    { inputs: { x: {} }, steps },
    { functions: { echo: ({ inputs }) => inputs.value } },
  );
  return (await runtime.run({ inputs: { x: data } })).outputs.call;
}

test.each([
  ['inputs.x + 1', 2, 3],
  ['inputs.x + 0.5', 2, 2.5],
  ['7 / 2', null, 3.5],
  ['inputs.x % 2 == 1', 7, true],
  ['size(inputs.x) * 1.5', [1, 2], 3],
  ['inputs.x.size() == 2.0', 'ab', true],
  ['1 in inputs.x && inputs.x == [1, 2.0]', [1, 2], true],
  ['inputs.x[inputs.x[0]]', [1, 'b'], 'b'],
  ['"abcdef".substring(1, inputs.x)', 3, 'bc'],
  ['int(7 / 2) + int("1")', null, 4],
  ['string(inputs.x + 1)', 2, '3'],
  ['-inputs.x - -1', 2, -1],
  ['(1 + 2) * 3', null, 9],
  ['inputs.x > 1 ? "big" : null', 1, null],
  [
    'inputs.x.filter(item, item.ok).map(row, row.id)',
    [
      { id: 1, ok: true },
      { id: 2, ok: false },
    ],
    [1],
  ],
  ['inputs.x.all(n, n > 0) && inputs.x.exists_one(n, n == 2)', [1, 2], true],
  ['inputs.x.map(row, has(row.a))', [{ a: 1 }, {}], [true, false]],
  ['[has(inputs.x.a), has(inputs.x.b), "a" in inputs.x]', { a: 1 }, [true, false, true]],
  ['inputs.x.?b.orValue(2)', { a: 1 }, 2],
  ['inputs.x.trim().split("\\n").join("+")', 'a\nb\n', 'a+b'],
  ['inputs.x.matches("^a+$")', 'aaa', true],
  ['inputs.x.matches("(?is)^approved.+$")', 'APPROVED\nyes', true],
  ['fromJson(inputs.x).a + 1', '{"a":1}', 2],
  ['toJson({"a": {"b": "}}"}})', null, '{"a":{"b":"}}"}}'],
  ['cel.bind(n, inputs.x * 2, n + n)', 1, 4],
  ['inputs.x == "1"', 1, false],
  ['inputs.x', '${{ 1 + 1 }}', '${{ 1 + 1 }}'],
])('%s on %j is %j', async (source, data, expected) => {
  expect(await evaluateExpression(source, data)).toEqual(expected);
});

test('arithmetic on whole numbers and decimals equals that of JavaScript', async () => {
  const number = fc.oneof(
    fc.integer({ min: 1, max: 1000 }),
    fc.integer({ min: 1, max: 1000 }).map((n) => n / 8),
  );
  const property = fc.asyncProperty(number, number, async (a, b) => {
    const results = await evaluateExpression(
      `[inputs.x + ${b}, ${b} - inputs.x, ${a} * ${b}, ${a} / ${b}, ${a} < ${b}]`,
      a,
    );
    expect(results).toEqual([a + b, b - a, a * b, a / b, a < b]);
  });
  await fc.assert(property, { numRuns: 25, seed: 18 });
});

test.each([
  ['inputs.x.missing', {}, /`inputs\.x\.missing` failed: No such key: missing/],
  ['1 / inputs.x', 0, /division by zero/],
  ['inputs.x + 1', 'a', /no such overload: string \+ double/],
  ['fromJson(inputs.x)', '{', /not JSON/],
])('%s on %j fails its node', async (source, data, message) => {
  expect(await getRejection(evaluateExpression(source, data))).toMatchObject({
    code: 'expression_failed',
    message: expect.stringMatching(message),
  });
});

const bindRepeatedly = (value) => `${`cel.bind(v, inputs.x, `}${`cel.bind(v, ${value}, `.repeat(40)}v${')'.repeat(41)}`;

test.each([
  ['nested comprehensions', 'inputs.x.map(a, inputs.x.map(b, inputs.x.map(c, 1)))', Array(1000).fill(0)],
  [
    'a limit error that is discarded',
    'inputs.x.exists(a, inputs.x.exists(b, inputs.x.exists(c, false))) || true',
    Array(1000).fill(0),
  ],
  ['a string that doubles', bindRepeatedly('v + v'), 'abc'],
  ['a list that shares its parts', bindRepeatedly('[v, v]'), 'abc'],
  ['a pattern that backtracks', 'inputs.x.matches("^(a+)+$")', `${'a'.repeat(60)}!`],
])('%s exceed the cost limit', async (_, source, data) => {
  expect((await getRejection(evaluateExpression(source, data))).code).toBe('limit_exceeded');
});

test('a filter and a map over 100,000 items are within the cost limit', async () => {
  const rows = Array.from({ length: 100_000 }, (_, id) => ({ id }));
  expect(await evaluateExpression('size(inputs.x.filter(r, r.id % 2 == 0).map(r, r.id + 1))', rows)).toBe(50_000);
});

test('an input with an integer that parsing has rounded is refused, and a large float is not', async () => {
  const error = await getRejection(evaluateExpression('inputs.x', JSON.parse('{"ids":[12345678901234567891]}')));
  expect(error).toMatchObject({ code: 'invalid_input', message: expect.stringContaining('Write it as a string') });
  const numbers = [Number.MAX_SAFE_INTEGER, 1e18, 6.02214076e23];
  expect(await evaluateExpression('toJson(inputs.x)', numbers)).toBe(JSON.stringify(numbers));
});
