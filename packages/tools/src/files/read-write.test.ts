import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { fileTools } from 'keelson/tools';
import { expect, test } from 'vitest';
import { callTool, callTools, createTempDirectory } from '../../test/support.ts';

function createFileFixture(content) {
  const cwd = createTempDirectory({ f: content });
  const path = join(cwd, 'f');
  const invokeTool = async (name, input = {}) =>
    (await callTool(fileTools(), name, { path: 'f', ...input }, { cwd })).content;
  const editFile = (old_text, new_text) => invokeTool('edit_file', { old_text, new_text });
  return { cwd, path, invokeTool, editFile, readText: () => readFileSync(path, 'utf8') };
}

test('reads a range of lines', async () => {
  const { invokeTool } = createFileFixture('\uFEFFone\ntwo\nthree');
  expect(await invokeTool('read_file')).toBe('one\ntwo\nthree');
  expect(await invokeTool('read_file', { start_line: 2, end_line: 2 })).toBe('two\n');
  expect(await invokeTool('read_file', { start_line: 3, end_line: 9 })).toBe('three');
  expect(await invokeTool('read_file', { start_line: 4 })).toContain('ends at line 3');
  expect(await invokeTool('read_file', { start_line: 2, end_line: 1 })).toContain('before start_line');
  expect(await createFileFixture('').invokeTool('read_file')).toBe('(empty file)');
});

test('the pages of a large file concatenate to its content', async () => {
  const text = Array.from({ length: 30_000 }, (_, i) => `línea ${i} ${'€'.repeat(i % 20)}\n`).join('');
  const { invokeTool } = createFileFixture(text);
  let combinedText = '';
  for (let start_line = 1; start_line; ) {
    const [part, note] = (await invokeTool('read_file', { start_line })).split('[truncated');
    combinedText += part;
    start_line = Number(note?.match(/start_line (\d+)/)[1]);
  }
  expect(combinedText === text).toBe(true);
});

test('a very long line is truncated at a character boundary', async () => {
  expect(await createFileFixture('€'.repeat(500_000)).invokeTool('read_file')).toMatch(
    /^€+\n\[truncated: line 1 is longer/,
  );
});

test('reports a binary file, a pipe, a directory and a missing file', async () => {
  const { cwd, invokeTool } = createFileFixture(Buffer.from([0x89, 0x50, 0, 1]));
  execFileSync('mkfifo', [join(cwd, 'pipe')]);
  const inputs = { read_file: {}, edit_file: { old_text: 'P', new_text: 'Q' }, search_files: { pattern: 'P' } };
  for (const [name, input] of Object.entries(inputs)) {
    expect(await invokeTool(name, input)).toContain('binary');
    expect(await invokeTool(name, { ...input, path: 'pipe' })).toContain('not a regular file');
    expect(await invokeTool(name, { ...input, path: 'nope' })).toContain('nope was not found');
  }
  expect(await invokeTool('write_file', { path: 'pipe', content: '' })).toContain('not a regular file');
  expect(await invokeTool('write_file', { path: 'f/under', content: '' })).toContain('is a file, not a folder');
  expect(await invokeTool('read_file', { path: '.' })).toContain('is a folder');
  expect(await invokeTool('search_files', { path: '.', pattern: 'P' })).toMatch(/^No matches[^\n]*$/);
});

test('a file that is not UTF-8 is read with a note, and cannot be edited', async () => {
  const bytes = Buffer.from('café au lait', 'latin1');
  const { path, invokeTool, editFile } = createFileFixture(bytes);
  expect(await invokeTool('read_file')).toMatch(/au lait\n.*not valid UTF-8/);
  expect(await editFile('lait', 'milk')).toContain('not valid UTF-8');
  expect(readFileSync(path)).toEqual(bytes);
});

test.each([
  ['dollar signs', 'a = 1', '1', "$& $1 $$ $'", "a = $& $1 $$ $'"],
  ['a byte order mark', '\uFEFFa\n', 'a', 'b', '\uFEFFb\n'],
  ['CRLF', 'a\r\nb\r\nc', 'a\nb', 'a\nx\ny', 'a\r\nx\r\ny\r\nc'],
  ['a new last line in CRLF', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['CRLF sent for LF', 'a\nb\n', 'a\r\nb', 'x\r\ny', 'x\ny\n'],
  ['mixed line endings', 'a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'a\nB\nc\nd', 'a\r\nB\nc\r\nd\n'],
  ['a deleted line', 'a\r\nb\r\nc\r\n', 'b\n', '', 'a\r\nc\r\n'],
  ['emoji with the same high surrogate', '😀', '😀', '😁', '😁'],
])('an edit handles %s', async (_, before, oldText, newText, after) => {
  const { editFile, readText } = createFileFixture(before);
  expect(await editFile(oldText, newText)).toContain('Edited');
  expect(readText()).toBe(after);
});

test('an edit produces the same text with LF and CRLF', async () => {
  const { path, editFile, readText } = createFileFixture('');
  const fragment = fc.string({ unit: fc.constantFrom('a', 'b', '\n', 'é', '$'), maxLength: 6 });
  await fc.assert(
    fc.property(
      fragment,
      fragment,
      fragment,
      fragment,
      fragment,
      fc.constantFrom('\n', '\r\n'),
      async (a, b, c, d, e, lineEnding) => {
        const convertLineEndings = (plain) => plain.replaceAll('\n', lineEnding);
        writeFileSync(path, convertLineEndings(`\n${a}${b}X${c}${d}`));
        await editFile(`${b}X${c}`, e);
        expect(readText()).toBe(convertLineEndings(`\n${a}${e}${d}`));
      },
    ),
  );
});

test('an edit without exactly one match changes nothing', async () => {
  const { editFile, readText } = createFileFixture('aaa\nb\nb\n😀');
  expect(await editFile('b', 'c')).toContain('lines 2 and 3');
  expect(await editFile('aa', 'c')).toContain('more than once');
  expect(await editFile('z', 'c')).toContain('not found');
  expect(await editFile('aaa', 'aaa')).toContain('the same');
  expect(await editFile('\ud83d', 'x')).toContain('half of a character');
  expect(readText()).toBe('aaa\nb\nb\n😀');
});

test('writes in one step are applied in order, through any path to the file', async () => {
  const cwd = createTempDirectory();
  symlinkSync('f', join(cwd, 'link'));
  const numbers = Array.from({ length: 20 }, (_, i) => i);
  const edits = numbers.map((i) => [
    'edit_file',
    { path: i % 2 ? 'f' : 'link', old_text: `<${i}>`, new_text: `[${i}]` },
  ]);
  const write = ['write_file', { path: 'f', content: numbers.map((i) => `<${i}>`).join('') }];
  await callTools(fileTools(), [write, ['edit_file', { path: 'f', old_text: 'missing', new_text: '' }], ...edits], {
    cwd,
  });
  expect(readFileSync(join(cwd, 'f'), 'utf8')).toBe(numbers.map((i) => `[${i}]`).join(''));
  expect(lstatSync(join(cwd, 'link')).isSymbolicLink()).toBe(true);
  expect(readdirSync(cwd)).toEqual(['f', 'link']);
});

test('a write is atomic and preserves the file mode', async () => {
  const { path, invokeTool } = createFileFixture('old');
  chmodSync(path, 0o751);
  const sizes = new Set();
  const pollTimer = setInterval(() => sizes.add(statSync(path).size));
  await invokeTool('write_file', { content: 'x'.repeat(8_000_000) });
  clearInterval(pollTimer);
  expect([...sizes.add(statSync(path).size)]).toEqual([3, 8_000_000]);
  expect(statSync(path).mode & 0o777).toBe(0o751);
});

test('an aborted write keeps the old content and removes its temporary file', async () => {
  const { cwd, readText } = createFileFixture('old');
  const write = fileTools().find(({ name }) => name === 'write_file');
  const context = { workingDirectory: cwd, signal: AbortSignal.abort() };
  await expect(write.execute({ path: 'f', content: 'new' }, context)).rejects.toThrow('aborted');
  expect([readText(), readdirSync(cwd)]).toEqual(['old', ['f']]);
});

/** Follows the arguments in each truncation marker, and returns the parts without their markers. */
async function readAllParts(invokeTool) {
  const parts = [];
  for (let input = {}; ; ) {
    const content = await invokeTool('read_file', input);
    const marker =
      /(?:\n\[truncated: line|\[truncated: the file).* start_line (\d+)(?: and byte_offset (\d+))?.*$/.exec(content);
    parts.push(content.slice(0, marker?.index));
    if (!marker) return parts;
    input = { start_line: Number(marker[1]), byte_offset: Number(marker[2] ?? 0) };
  }
}

test.each([
  ['UTF-8', (text) => text],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('the parts of long lines in %s concatenate to the content', async (_, encodeText) => {
  const text = `short\n${'a€😀é'.repeat(110_000)}\r\nshort\nx${'😀'.repeat(40_000)}`;
  const parts = await readAllParts(createFileFixture(encodeText(text)).invokeTool);
  expect(parts.join('') === text).toBe(true);
  expect(Math.max(...parts.map((part) => Buffer.byteLength(part)))).toBeLessThanOrEqual(64_000);
});

test('byte_offset counts from start_line, and skips a partial character', async () => {
  const { invokeTool } = createFileFixture('a€b\ncd\nef');
  const readRange = (input) => invokeTool('read_file', input);
  expect(await readRange({ byte_offset: 1, end_line: 1 })).toBe('€b\n');
  expect(await readRange({ byte_offset: 2, end_line: 1 })).toBe('b\n');
  expect(await readRange({ byte_offset: 7 })).toBe('d\nef');
  expect(await readRange({ start_line: 2, byte_offset: 1 })).toBe('d\nef');
  expect(await readRange({ byte_offset: 11 })).toContain(
    'byte_offset 11 is past the end: these lines of f have 11 bytes',
  );
  expect(await readRange({ start_line: 2, end_line: 2, byte_offset: 3 })).toContain('have 3 bytes');
});

test('byte_offset skips a partial character that spans two chunks', async () => {
  const { invokeTool } = createFileFixture(`${'a'.repeat(2 ** 20 - 2)}😀end`);
  for (const byte_offset of [2 ** 20 - 1, 2 ** 20, 2 ** 20 + 1])
    expect(await invokeTool('read_file', { byte_offset })).toBe('end');
});

test('replace_all replaces as String.replaceAll does, with LF and CRLF', async () => {
  const { path, invokeTool, readText } = createFileFixture('');
  const createFragment = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom('a', 'b', '\n', '$'), minLength, maxLength });
  const arbitraries = [
    createFragment(0, 30),
    createFragment(1, 3),
    createFragment(0, 4),
    fc.constantFrom('\n', '\r\n'),
  ];
  await fc.assert(
    fc.property(...arbitraries, async (body, old_text, new_text, lineEnding) => {
      const text = `\n${body}${old_text}`;
      writeFileSync(path, text.replaceAll('\n', lineEnding));
      await invokeTool('edit_file', { old_text, new_text, replace_all: true });
      expect(readText()).toBe(text.replaceAll(old_text, () => new_text).replaceAll('\n', lineEnding));
    }),
  );
});

test('replace_all reports its count, keeps mixed line endings, and limits the result', async () => {
  const { path, invokeTool, editFile, readText } = createFileFixture('-\nx\r\nx\n');
  const replaceAll = (old_text, new_text) => invokeTool('edit_file', { old_text, new_text, replace_all: true });
  expect(await editFile('x', 'y')).toContain('set replace_all');
  expect(await replaceAll('z', 'y')).toContain('not found');
  expect(await replaceAll('x', 'y\nz')).toBe('Edited f: replaced 2 matches, the first at line 2.');
  expect(readText()).toBe('-\ny\r\nz\r\ny\nz\n');
  writeFileSync(path, 'x'.repeat(100_000));
  expect(await replaceAll('x', 'y'.repeat(10_000))).toContain('larger than 256 MB');
  expect(readText()).toHaveLength(100_000);
});
