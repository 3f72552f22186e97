import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import ignore from 'ignore';
import { fileTools } from 'keelson/tools';
import { expect, test } from 'vitest';
import { callTool, createTempDirectory } from '../../test/support.ts';
import { Rules } from './rules.ts';

const createText = (units, minLength, maxLength) =>
  fc.array(fc.constantFrom(...units), { minLength, maxLength }).map((parts) => parts.join(''));

test('rules match the same paths as the library without a prefilter', async () => {
  const pattern = createText(
    ['a', 'B', 'ab', '.', 'é', '/', '*', '**', '?', '[ab]', '[!/]', '\\a', '\\*', ' ', '!', '#', '+'],
    1,
    4,
  );
  const name = createText(['a', 'A', 'b', 'B', '.a', 'é', 'É', '*', ' ', '+'], 1, 3);
  const path = fc
    .tuple(fc.array(name, { minLength: 1, maxLength: 3 }), fc.constantFrom('', '/'))
    .map(([names, suffix]) => names.join('/') + suffix);
  await fc.assert(
    fc.property(
      fc.array(pattern, { maxLength: 3 }),
      fc.array(path, { minLength: 30, maxLength: 30 }),
      fc.boolean(),
      (patterns, paths, ignoresCase) => {
        const rules = new Rules(patterns.slice(0, 1), { ignoresCase }).extend(patterns.slice(1));
        const reference = ignore({ ignorecase: ignoresCase, allowRelativePaths: true }).add(patterns);
        expect(paths.filter((item) => rules.matches(item))).toEqual(paths.filter((item) => reference.ignores(item)));
      },
    ),
    { numRuns: 2000 },
  );
});

test('a very long list of rules still applies', () => {
  const rules = new Rules(
    Array.from({ length: 20_000 }, (_, index) => `name-${index}`),
    { ignoresCase: false },
  );
  expect(['a/name-19999', 'a/name-20000'].map((path) => rules.matches(path))).toEqual([true, false]);
});

test('a search finds the lines that the regular expression matches', async () => {
  const cwd = createTempDirectory();
  const search = fileTools().find(({ name }) => name === 'search_files');
  const atoms = [
    'a',
    'k',
    'ab',
    'é',
    '😀',
    '\uFFFD',
    '.',
    'a?',
    'b+',
    'a{0}',
    '|',
    '(a|bk)',
    '(?:ab|)',
    '(ab)*',
    '(?i:K)',
    '(?-i:a)',
  ];
  const pattern = createText(
    [...atoms, '(?!b)', '(?<=a)', '^', '$', '\\s', '\\n', '\\r', '\\b', '[^a]', '\\p{L}', '\\u{1F600}'],
    1,
    4,
  );
  const units = ['a', 'A', 'b', 'k', 'K', '\u212A', 'é', 'É', '😀', ' ', '\n', '\r\n'].map((text) => Buffer.from(text));
  const content = fc
    .array(fc.constantFrom(...units, Buffer.of(0xc3)), { minLength: 40, maxLength: 80 })
    .map((parts) => Buffer.concat(parts));
  await fc.assert(
    fc.property(pattern, content, fc.boolean(), async (source, bytes, ignore_case) => {
      writeFileSync(join(cwd, 'f'), bytes);
      const regex = new RegExp(source, (ignore_case ? 'i' : '') + (/\\[pu]\{/.test(source) ? 'u' : ''));
      const lines = bytes
        .toString()
        .replace(/\r?\n$/, '')
        .split(/\r?\n/);
      const expected = lines.flatMap((line, index) => (regex.test(line) ? `f:${index + 1}: ${line}` : []));
      const output = await search.execute(
        { pattern: source, ignore_case },
        { workingDirectory: cwd, signal: new AbortController().signal },
      );
      expect(output.split('\n').filter((line) => line.startsWith('f:'))).toEqual(expected);
    }),
    { numRuns: 500 },
  );
});

test('a match in a very long line gives the byte_offset that reads it', async () => {
  const cwd = createTempDirectory({ f: `short\n${'é'.repeat(100_000)}needle` });
  const { content } = await callTool(fileTools(), 'search_files', { pattern: 'needle' }, { cwd });
  expect(content).toBe(`f:2: …${'é'.repeat(100)}needle [byte_offset 199800]`);
  const result = await callTool(fileTools(), 'read_file', { path: 'f', start_line: 2, byte_offset: 199_800 }, { cwd });
  expect(result.content).toBe(`${'é'.repeat(100)}needle`);
});
