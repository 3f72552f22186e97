import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { fileTools } from 'keelson/tools';
import { expect, test } from 'vitest';
import { callTool, createTempDirectory } from '../../test/support.ts';

function createTreeFixture(files) {
  const cwd = createTempDirectory(files);
  const createInvoker = (name) => async (input) =>
    (await callTool(fileTools(), name, input, { cwd })).content.split('\n');
  return { cwd, listFiles: createInvoker('list_files'), searchFiles: createInvoker('search_files') };
}

const PROJECT = {
  '.gitignore': '\uFEFFdist/\r\n*.log\r\n',
  'a.ts': 'const a = 1;\r\nconst B = f(2);\r\n',
  'debug.log': 'const log',
  'dist/a.js': 'const built',
  'node_modules/p/index.js': 'const dependency',
  'src/deep/b.ts': '\uFEFFconst b = "é"',
  'src/c.log': 'const log',
};

test('lists by path, glob and depth, and omits ignored files', async () => {
  const { listFiles } = createTreeFixture(PROJECT);
  expect(await listFiles({})).toEqual(['.gitignore', 'a.ts', 'src/', 'src/deep/', 'src/deep/b.ts']);
  expect(await listFiles({ depth: 1 })).toEqual(['.gitignore', 'a.ts', 'src/']);
  expect(await listFiles({ glob: '*.ts' })).toEqual(['a.ts', 'src/deep/b.ts']);
  expect(await listFiles({ path: 'src' })).toEqual(['src/deep/', 'src/deep/b.ts']);
  for (const glob of ['deep/*.{ts,js}', 'src/**/*.ts', './deep/*'])
    expect(await listFiles({ path: 'src', glob })).toEqual(['src/deep/b.ts']);
  expect(await listFiles({ path: 'dist' })).toEqual(['dist/a.js']);
  expect(await listFiles({ path: 'node_modules/p' })).toEqual(['node_modules/p/index.js']);
  expect(await listFiles({ glob: '*.js', include_ignored: true })).toEqual(['dist/a.js', 'node_modules/p/index.js']);
});

test('an empty result notes that ignored files were omitted', async () => {
  const { listFiles, searchFiles } = createTreeFixture(PROJECT);
  expect((await listFiles({ glob: '*.log' }))[0]).toMatch(/^No files found.*include_ignored/);
  expect((await searchFiles({ pattern: 'built' }))[0]).toMatch(/^No matches.*include_ignored/);
});

test('ignores the same files as git', async () => {
  const directories = ['', '[id]/', '[id]/build/', 'build/', 'build/x/'];
  const { cwd, listFiles } = createTreeFixture(
    Object.fromEntries(directories.flatMap((directory) => ['a.txt', 'b.log'].map((name) => [directory + name, '']))),
  );
  const runGit = (...args) =>
    execFileSync('git', args, { cwd, env: { PATH: process.env.PATH }, encoding: 'utf8', stdio: 'pipe' });
  runGit('init');
  const rule = fc.tuple(
    fc.constantFrom('', '!'),
    fc.constantFrom('*', '*.log', '/a.txt', 'build', 'build/', '/build/*', '**/x', 'build/a.txt', '*/', 'A.txt'),
  );
  const rules = fc.array(rule, { maxLength: 3 }).map((all) => all.map((parts) => parts.join('')).join('\n'));
  await fc.assert(
    fc.property(rules, rules, rules, async (...texts) => {
      for (const [i, directory] of ['', '[id]', 'build'].entries())
        writeFileSync(join(cwd, directory, '.gitignore'), texts[i]);
      const listed = (await listFiles({})).filter((path) => !/\/$|^No files/.test(path));
      expect(listed).toEqual(runGit('ls-files', '--others', '--exclude-standard').split('\n').filter(Boolean).sort());
    }),
  );
});

test('searches by regular expression or plain text', async () => {
  const { searchFiles } = createTreeFixture(PROJECT);
  expect(await searchFiles({ pattern: '^const b', ignore_case: true })).toEqual([
    'a.ts:2: const B = f(2);',
    'src/deep/b.ts:1: const b = "é"',
  ]);
  expect(await searchFiles({ pattern: '1;$' })).toEqual(['a.ts:1: const a = 1;']);
  expect(await searchFiles({ pattern: 'f(2', literal: true, path: 'a.ts' })).toEqual(['a.ts:2: const B = f(2);']);
  expect(await searchFiles({ pattern: '"\\p{L}"' })).toHaveLength(1);
  expect((await searchFiles({ pattern: 'f(2' }))[0]).toContain('set literal');
});

test('finds matches across the chunks of a large file, and in a very long line', async () => {
  const { searchFiles } = createTreeFixture({
    big: `${'x\n'.repeat(2 ** 19 - 1)}needle\n${'y'.repeat(3_000_000)}needle${'z'.repeat(999)}\nneedle`,
  });
  const matches = await searchFiles({ pattern: '.*needle' });
  expect(matches).toEqual([
    'big:524288: needle',
    expect.stringMatching(/^big:524289: …y{100}needlez{194}… \[byte_offset 2999900]$/),
    'big:524290: needle',
  ]);
});

test('long results are truncated with a note, in breadth-first order', async () => {
  const { listFiles, searchFiles } = createTreeFixture({
    ...Object.fromEntries(Array.from({ length: 1100 }, (_, i) => [`a/${i}`, 'hit'])),
    z: 'hit',
  });
  const listed = await listFiles({});
  expect([listed.length, ...listed.slice(-2)]).toEqual([1001, 'z', expect.stringContaining('truncated')]);
  const matches = await searchFiles({ pattern: 'hit' });
  expect([matches.length, matches[0], matches.at(-1)]).toEqual([201, 'z:1: hit', expect.stringContaining('truncated')]);
});

test('a pattern with catastrophic backtracking times out', async () => {
  const { listFiles, searchFiles } = createTreeFixture({ ['a'.repeat(200)]: `${'a'.repeat(60)}!` });
  expect((await searchFiles({ pattern: '^(a+)+$' }))[0]).toContain('takes too long');
  expect((await listFiles({ glob: `${'*a'.repeat(20)}b` }))[0]).toContain('takes too long');
});

test.each([
  ['app/(admin)/*.tsx', ['app/(admin)/page.tsx']],
  ['**/(admin)/**/*.tsx', ['app/(admin)/page.tsx']],
  ['app/[[...rest]]/*', ['app/[[...rest]]/page.tsx']],
  ['app/[id]/*', ['app/[id]/page.tsx']],
  ['*(2).md', ['notes (2).md']],
  ['app/(admin|none)/*', ['app/admin/page.tsx']],
  ['app/@(admin)/*', ['app/admin/page.tsx']],
  ['app/[a-c]dmin/*', ['app/admin/page.tsx']],
])('the glob %s matches %j', async (glob, expected) => {
  const paths = ['(admin)', 'admin', '[id]', '[[...rest]]'].map((directory) => `app/${directory}/page.tsx`);
  const { listFiles } = createTreeFixture(Object.fromEntries([...paths, 'notes (2).md'].map((path) => [path, ''])));
  expect(await listFiles({ glob })).toEqual(expected);
});
