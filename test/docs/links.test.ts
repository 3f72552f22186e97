import { existsSync, globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { listTokens, PAGES, ROOT, readPage } from './markdown.ts';

const listLinkTargets = (page) =>
  listTokens(readPage(page))
    .filter(({ type, href }) => ['link', 'image'].includes(type) && !URL.canParse(href))
    .map(({ href }) => href);

/** Returns the anchors that GitHub gives a page's headings. A repeated one gets the suffix -1, -2 and so on. */
function listAnchors(page) {
  const slugs = listTokens(readPage(page))
    .filter(({ type }) => type === 'heading')
    .map(({ text }) => text.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, ''))
    .map((text) => text.replaceAll(' ', '-'));
  return slugs.map((slug, index) => {
    const repeatCount = slugs.slice(0, index).filter((earlier) => earlier === slug).length;
    return repeatCount > 0 ? `${slug}-${repeatCount}` : slug;
  });
}

const anchorsByPage = new Map();

function isValidTarget(page, target) {
  const [relativePath, anchor] = target.split('#');
  const path = relativePath ? join(dirname(page), relativePath) : page;
  if (!existsSync(join(ROOT, path))) return false;
  return anchor === undefined || anchorsByPage.getOrInsertComputed(path, listAnchors).includes(anchor);
}

test('every relative link and anchor in the Markdown files exists', () => {
  const pages = [...PAGES, ...globSync(['bench/README.md', 'examples/*/README.md'], { cwd: ROOT })];
  const findBrokenLinks = (page) =>
    listLinkTargets(page)
      .filter((target) => !isValidTarget(page, target))
      .map((target) => `${page}: ${target}`);
  expect(pages.flatMap(findBrokenLinks)).toEqual([]);
});

test('every page that the source of a package names exists', () => {
  const files = globSync('packages/*/src/**/*.ts', { cwd: ROOT }).filter((file) => !file.endsWith('.test.ts'));
  const targets = files.flatMap((file) => readPage(file).match(/\bdocs\/[\w-]+\.md(#[\w-]+)?/g) ?? []);
  expect(targets.filter((target) => !isValidTarget('README.md', target))).toEqual([]);
});

test('the README links to every page', () => {
  const linkedPages = listLinkTargets('README.md').map((target) => target.split('#')[0]);
  expect(PAGES.filter((page) => page !== 'README.md' && !linkedPages.includes(page))).toEqual([]);
});
