import { globSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const PAGE_DIRECTORY = join(import.meta.dirname, '../dist/page');

test('ships the license text of each bundled library and of the font', () => {
  const sections = readFileSync(join(PAGE_DIRECTORY, 'THIRD-PARTY-LICENSES.md'), 'utf8')
    .split(/^## (?=\S+ - \d)/m)
    .slice(1);
  const names = sections.map((section) => section.split(' ')[0]);
  expect(names).toEqual(expect.arrayContaining(['react', 'react-markdown', '@fontsource-variable/inter']));
  expect(sections.filter((section) => !/copyright/i.test(section))).toEqual([]);
});

test("bundles React's production build under a test runner too", () => {
  const scripts = readdirSync(join(PAGE_DIRECTORY, 'assets')).filter((name) => name.endsWith('.js'));
  const code = scripts.map((name) => readFileSync(join(PAGE_DIRECTORY, 'assets', name), 'utf8')).join('');
  expect(code.includes('Minified React error')).toBe(true);
  expect(code.includes('Download the React DevTools')).toBe(false);
});

// A screen's stylesheet stays in the document, so a shared name would restyle another screen after a navigation.
test('no two stylesheets define the same class', () => {
  const names = globSync(join(import.meta.dirname, '**/*.css')).flatMap((path) => [
    ...new Set(readFileSync(path, 'utf8').match(/^\.[\w-]+(?=,| \{)/gm)),
  ]);
  expect(names).toContain('.button');
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
