import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Agent } from 'keelson';
import { skills } from 'keelson/retrieval';
import { scripted } from 'keelson/testing';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../test/fixtures.ts';

const PDF_SKILL = '---\nname: pdf\ndescription: Fills in résumé forms\n---\n# Steps\nRead references/forms.md.\n';

function createDirectory(files) {
  const root = realpathSync(createTempDirectory());
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

/** Runs one step that makes `calls`. Returns the catalog lines, the results and the reported errors. */
async function runCalls(directory, ...calls) {
  const errors = [];
  const toolCalls = calls.map(([name, input]) => ({ name, arguments: input }));
  const provider = scripted(calls.length > 0 ? [{ toolCalls }, 'Done'] : ['Done']);
  const bundle = skills(directory, { onError: ({ message }) => errors.push(message) });
  await Agent.builder().provider(provider).use(bundle).build().execute('Go');
  const { tools, messages } = provider.requests.at(-1);
  const results = messages.filter(({ role }) => role === 'tool');
  return { catalog: tools?.[0].description.split('\n').slice(1), results, errors, provider };
}

test('lists a skill, and loads its instructions and files only on request', async () => {
  const root = createDirectory({ 'pdf/SKILL.md': PDF_SKILL, 'pdf/references/forms.md': 'Field list', 'pdf/.env': 'K' });
  const { catalog, results, provider } = await runCalls(
    root,
    ['load_skill', { name: 'pdf' }],
    ['read_skill_file', { name: 'pdf', path: '.\\references\\forms.md' }],
    ['load_skill', { name: '../pdf' }],
  );
  expect(catalog).toEqual(['- pdf: Fills in résumé forms']);
  expect(JSON.stringify(provider.requests[0])).not.toContain('Steps');
  expect(results[0].content).toBe(
    `# Steps\nRead references/forms.md.\n\n[Relative paths start at ${join(root, 'pdf')}]\n\n[Files, for read_skill_file]\nreferences/forms.md`,
  );
  expect(results[1].content).toBe('Field list');
  expect(results[2].outcome).toBe('not-run');
});

test.each([
  ['a byte order mark and CRLF', `\ufeff${PDF_SKILL.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${PDF_SKILL}`, 'utf16le')],
  ['a leading blank line and trailing spaces', `\n${PDF_SKILL.replaceAll('---', '--- ')}`],
  ['a folded description', PDF_SKILL.replace('Fills in ', '>\n  Fills in\n  ')],
  ['no-break spaces', PDF_SKILL.replaceAll(': ', ':\u00a0')],
  ['no name', PDF_SKILL.replace('name: pdf\n', '')],
  ['optional and unknown fields', PDF_SKILL.replace('name:', 'metadata:\n  version: 1.0\nhint: [a] [b]\nname:')],
])('reads a SKILL.md that has %s', async (_, content) => {
  const root = createDirectory({ 'pdf/SKILL.md': content });
  const { catalog, results, errors } = await runCalls(root, ['load_skill', { name: 'pdf' }]);
  expect({ catalog, errors }).toEqual({ catalog: ['- pdf: Fills in résumé forms'], errors: [] });
  expect(results[0].content).toMatch(/^# Steps\nRead references\/forms\.md\.\n\n/);
});

test('accepts an unquoted colon, a numeric name and a lowercase file name', async () => {
  const root = createDirectory({ 'game/skill.md': '---\nname: 2048\ndescription: Use when: asked,\n  or: not\n---' });
  expect((await runCalls(root)).catalog).toEqual(['- 2048: Use when: asked, or: not']);
});

test.each([
  ['# Steps', 'must start with YAML front matter'],
  ['---\nname: broken', 'must end with a line'],
  ['---\nname: broken\n---', 'has no description'],
  ['---\ndescription: [a, b]\n---', 'description must be text'],
  ['---\nname: a\ndescription: "open\n---', 'not valid YAML'],
  [PDF_SKILL, 'also has the name "pdf"'],
])('skips and reports %j, and keeps the other skills', async (content, reason) => {
  const root = createDirectory({ 'pdf/SKILL.md': PDF_SKILL, 'second/SKILL.md': content });
  const { catalog, errors } = await runCalls(root);
  expect(catalog).toHaveLength(1);
  expect(errors).toEqual([expect.stringContaining(reason)]);
  expect(errors[0]).toContain(join(root, 'second/SKILL.md'));
});

test('finds nested and linked skills once, and omits those that are hidden from the model', async () => {
  const createSkill = (extraField = '') => `---\ndescription: Text\n${extraField}\n---`;
  const root = createDirectory({
    'skills/group/nested/SKILL.md': createSkill(),
    'skills/group/nested/examples/inner/SKILL.md': createSkill(),
    'skills/node_modules/dependency/SKILL.md': createSkill(),
    'skills/deploy/SKILL.md': createSkill('disable-model-invocation: true'),
    'shared/SKILL.md': createSkill(),
    'single/SKILL.md': createSkill(),
  });
  symlinkSync(join(root, 'shared'), join(root, 'skills/linked'));
  symlinkSync(join(root, 'skills'), join(root, 'skills/group/cycle'));
  const { catalog, errors } = await runCalls([join(root, 'skills'), join(root, 'single')]);
  expect({ catalog, errors }).toEqual({ catalog: ['- linked: Text', '- nested: Text', '- single: Text'], errors: [] });
});

test('reads no file outside the skill', async () => {
  const root = createDirectory({ 'pdf/SKILL.md': PDF_SKILL, 'pdf/.env': 'SECRET', 'pdf-private/key.txt': 'SECRET' });
  const keyPath = join(root, 'pdf-private/key.txt');
  symlinkSync(keyPath, join(root, 'pdf/link.txt'));
  symlinkSync(dirname(keyPath), join(root, 'pdf/linked'));
  symlinkSync('.env', join(root, 'pdf/settings.txt'));
  const paths = ['../pdf-private/key.txt', '..\\pdf-private\\key.txt', '../missing', keyPath, '.env'];
  const calls = [...paths, 'link.txt', 'linked/key.txt', 'settings.txt'].map((path) => [
    'read_skill_file',
    { name: 'pdf', path },
  ]);
  const { results } = await runCalls(root, ...calls);
  expect(results.map(({ content }) => content)).toEqual(calls.map(() => expect.stringContaining('is outside')));
});

test('pages a long file, and names the cause for a file that is not text', async () => {
  const files = { 'pdf/SKILL.md': PDF_SKILL, 'pdf/long.txt': `${'x'.repeat(50_000)}end`, 'pdf/a/logo.png': '\0\0' };
  const inputs = [{ path: 'long.txt' }, { path: 'long.txt', offset: 50_000 }, { path: 'a/logo.png' }, { path: 'a' }];
  const calls = [...inputs, { path: 'missing.md' }].map((input) => ['read_skill_file', { name: 'pdf', ...input }]);
  const { results } = await runCalls(createDirectory(files), ...calls);
  expect(results.map(({ content }) => content)).toEqual(
    [/Continue with offset 50000/, /^end$/, /binary file/, /not a regular file/, /has no file "missing.md"/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  );
});

test('declares no tool for an empty directory, and rejects a missing one', async () => {
  const root = createDirectory({});
  expect((await runCalls(root)).catalog).toBeUndefined();
  expect(() => skills(join(root, 'missing'))).toThrow('found no directory');
  expect(() => skills(root, { onErorr() {} })).toThrow('Did you mean "onError"');
});
