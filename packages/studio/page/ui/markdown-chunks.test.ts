import * as fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { splitMarkdown } from './markdown-chunks.ts';

const BLOCKS = [
  `${'A long paragraph. '.repeat(60)}End`,
  '# Heading',
  '```js\nconst a = 1;\n\nconst b = 2;\n```',
  '````\n```\n\nnested\n````',
  '~~~\n# not a heading\n~~~',
  '```inline``` code',
  '- item\n\n  ```\n  code in an item\n\n  more\n  ```\n\nAfter the list',
  '| a | b |\n|---|---|\n| 1 | 2 |',
  '> quote',
  'See [the docs][docs].',
  '[docs]: https://docs.example',
];

const render = (text) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text))
    .replaceAll(' class="language-js"', '')
    .replaceAll('>\n', '>');
const renderChunk = ({ type, text }) => render(type === 'code' ? `~~~~~\n${text}\n~~~~~` : text);
const documents = fc.array(fc.constantFrom(...BLOCKS), { maxLength: 10 }).map((blocks) => blocks.join('\n\n'));

test('the chunks render as the whole text does', () => {
  fc.assert(
    fc.property(documents, (text) => {
      expect(splitMarkdown(text).map(renderChunk).join('')).toBe(render(text));
    }),
    { numRuns: 50 },
  );
});

test('appending text moves no chunk', () => {
  const getOffsets = (text) => splitMarkdown(text).map(({ offset }) => offset);
  fc.assert(
    fc.property(documents, fc.nat(), (text, length) => {
      const offsets = getOffsets(text.slice(0, length % (text.length + 1))).slice(0, -1);
      expect(getOffsets(text).slice(0, offsets.length)).toEqual(offsets);
    }),
  );
});

test('an unclosed fence is code up to the end', () => {
  expect(splitMarkdown('Text\n```\na\n\nb').map(({ type, text }) => [type, text])).toEqual([
    ['markdown', 'Text\n'],
    ['code', 'a\n\nb'],
  ]);
});

test.each(['~'.repeat(1e6), `${'`'.repeat(1e5)}\ncode`, '[a]: b\n\n'.repeat(1e5)])(
  'the chunks of degenerate text %# are no larger than the text',
  (text) => {
    expect(splitMarkdown(text).reduce((total, chunk) => total + chunk.text.length, 0)).toBeLessThanOrEqual(text.length);
  },
);
