import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, renameSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Document, HeadingLevel, Packer, Paragraph } from 'docx';
import * as fc from 'fast-check';
import { formatCitation, inMemoryIndex, knowledgeBase } from 'keelson/retrieval';
import { sqliteIndex } from 'keelson/retrieval/sqlite';
import { PDFDocument } from 'pdf-lib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { closeAfterTest, createTempDirectory } from '../../test/fixtures.ts';
import { createWordEmbedder } from '../../test/word-embedder.ts';

function writeFiles(files, directory = createTempDirectory()) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
  return directory;
}

async function createPdf(...pages) {
  const pdf = await PDFDocument.create();
  for (const text of pages) pdf.addPage().drawText(text, { x: 50, y: 500 });
  return pdf.save();
}

const searchIds = async (base, query) => (await base.search(query, { limit: 1000 })).map(({ id }) => id).sort();

async function readChunks(name, content, options) {
  const index = inMemoryIndex();
  const { failed } = await knowledgeBase({ index, ...options }).sync(writeFiles({ [name]: content }));
  expect(failed).toEqual([]);
  return (await index.get('knowledge', [name]))[0].chunks;
}

const HANDBOOK = `---
owner: people
---
# Handbook

## Leave

Parental leave is 16 weeks, café included.

\`\`\`sh
# not a heading
\`\`\`

Travel
------

Book the hotel.
`;

describe('formats', () => {
  it('cites the heading, page or line of each format', async () => {
    const children = [
      new Paragraph({ text: 'Desks', heading: HeadingLevel.HEADING_1 }),
      new Paragraph('Order a monitor.'),
    ];
    const base = knowledgeBase();
    const result = await base.sync(
      writeFiles({
        'guides/handbook.md': HANDBOOK,
        'report.PDF': await createPdf('Introduction', '', 'Revenue doubled'),
        'office.docx': await Packer.toBuffer(new Document({ sections: [{ children }] })),
        'page.html': Buffer.from('<meta charset="latin1"><script>secret</script><h2>Menu</h2><p>Crêpes', 'latin1'),
        'main.ts': `${'export const value = 1;\n'.repeat(70)}\nfunction retryRequest() {\n${'  step();\n'.repeat(70)}}\n`,
        LICENSE: '\n\nPermission is granted',
      }),
    );
    expect(result).toEqual({ added: 6, updated: 0, unchanged: 0, deleted: 0, skipped: [], failed: [] });
    const queries = ['parental', 'revenue', 'monitor', 'crepes', 'retry', 'permission', 'secret'];
    const hits = await Promise.all(queries.map((query) => base.search(query)));
    expect(hits.flat().map(formatCitation)).toEqual([
      'guides/handbook.md, Handbook > Leave',
      'report.PDF, page 3',
      'office.docx, Desks',
      'page.html, Menu',
      'main.ts, line 72',
      'LICENSE, line 3',
    ]);
  });

  it('splits Markdown at headings, but not in front matter or code', async () => {
    expect((await readChunks('a.md', HANDBOOK)).map(({ location }) => location)).toEqual([
      { line: 1 },
      { heading: 'Handbook > Leave', line: 6 },
      { heading: 'Handbook > Travel', line: 14 },
    ]);
  });

  it.each([
    ['CRLF', HANDBOOK.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\uFEFF${HANDBOOK}`],
    ['UTF-16', Buffer.from(`\uFEFF${HANDBOOK}`, 'utf16le')],
  ])('reads a file with %s as the plain one', async (_, content) => {
    expect(await readChunks('a.md', content)).toEqual(await readChunks('a.md', HANDBOOK));
  });

  it('keeps all text within chunkChars, with correct line numbers', async () => {
    const unit = fc.constantFrom(
      'word ',
      '\n',
      '\n\n',
      '\t',
      '- ',
      '> ',
      '```',
      '[a]: b',
      '😀'.repeat(30),
      '\n# H\nx',
      '. ',
    );
    const removeSpace = (text) => text.replace(/\s/g, '');
    await fc.assert(
      fc.asyncProperty(fc.string({ unit, maxLength: 150, size: 'max' }), async (text) => {
        const chunks = await readChunks('a.md', text, { chunkChars: 100 });
        expect(removeSpace(chunks.map((chunk) => chunk.text).join(''))).toBe(removeSpace(text));
        for (const chunk of chunks) {
          expect(chunk.text.length <= 100 && chunk.text.isWellFormed()).toBe(true);
          expect(text.split('\n')[chunk.location.line - 1]).toContain(chunk.text.split('\n')[0]);
        }
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('names each file that it could not read, and keeps its previous content', async () => {
    const directory = writeFiles({ 'report.pdf': await createPdf('Revenue'), 'large.txt': 'text '.repeat(2000) });
    const base = knowledgeBase();
    truncateSync(join(directory, 'large.txt'), 100_000_001);
    await base.sync(directory);
    const files = {
      'report.pdf': '%PDF-1.7 truncated',
      'scan.pdf': await createPdf(''),
      'broken.docx': 'not a zip',
      'legacy.txt': Buffer.from('café', 'latin1'),
      'photo.png': Buffer.of(137, 0, 1),
      'readable.md': 'Readable',
    };
    symlinkSync('readable.md', join(directory, 'link.md'));
    const { added, failed, skipped } = await base.sync(writeFiles(files, directory));
    expect(Object.fromEntries(failed.map(({ path, reason }) => [path, reason]))).toEqual({
      'broken.docx': expect.stringContaining('not a readable DOCX'),
      'large.txt': expect.stringContaining('limit is 100000000'),
      'legacy.txt': expect.stringContaining('Save it as UTF-8'),
      'report.pdf': expect.stringContaining('PDF'),
      'scan.pdf': expect.stringContaining('OCR'),
    });
    expect([added, skipped.map(({ path }) => path)]).toEqual([1, ['link.md', 'photo.png']]);
    expect(await searchIds(base, 'revenue')).toEqual(['report.pdf']);
  });
});

describe('selecting files', () => {
  it('honors ignore files, protected paths and exclude', async () => {
    const paths = [
      'a.md',
      'draft.md',
      'private/a.md',
      'sub/a.md',
      'sub/b.md',
      '.env',
      'server.key',
      'x.txt',
      '.notes/a.md',
      'node_modules/a.md',
      'yarn.lock',
    ];
    const root = writeFiles({
      ...Object.fromEntries(paths.map((path) => [`docs/${path}`, 'word'])),
      '.git/HEAD': '',
      '.gitignore': 'docs/private/',
      'docs/sub/.gitignore': 'b.md',
    });
    const base = knowledgeBase();
    await base.sync(join(root, 'docs'));
    expect(await searchIds(base, 'word')).toEqual(['a.md', 'draft.md', 'sub/a.md', 'x.txt']);
    await base.sync(join(root, 'docs'), { exclude: ['/draft.md', '!.*', '!*.key'] });
    expect(await searchIds(base, 'word')).toEqual(['.notes/a.md', 'a.md', 'sub/a.md', 'x.txt']);
    await base.sync(join(root, 'docs'), { glob: '*.txt' });
    expect(await searchIds(base, 'word')).toEqual(['x.txt']);
  });

  it('does not read its own index', async () => {
    const directory = writeFiles({ 'a.md': 'word' });
    const base = knowledgeBase({ index: closeAfterTest(sqliteIndex(join(directory, 'index'))) });
    expect(await base.sync(directory)).toMatchObject({ added: 1, skipped: [], failed: [] });
  });

  it('deletes nothing if the directory is missing', async () => {
    const [base, directory] = [knowledgeBase(), writeFiles({ 'a.md': 'word' })];
    await base.sync(directory);
    rmSync(directory, { recursive: true });
    await expect(base.sync(directory)).rejects.toThrow('does not exist');
    expect(await searchIds(base, 'word')).toEqual(['a.md']);
  });
});

describe('changes', () => {
  it('embeds only the chunks that changed, and none for a rename', async () => {
    const embedder = createWordEmbedder();
    const base = knowledgeBase({ embedder });
    const directory = writeFiles({ 'a.md': HANDBOOK, 'b.md': 'laptop', 'c.md': 'obsolete', 'd.md': 'constant' });
    await base.sync(directory);
    embedder.calls.length = 0;
    writeFiles({ 'a.md': HANDBOOK.replace('16 weeks', '20\nweeks') }, directory);
    renameSync(join(directory, 'b.md'), join(directory, 'renamed.md'));
    rmSync(join(directory, 'c.md'));
    const progress = [];
    const result = await base.sync(directory, { onProgress: (event) => progress.push(event) });
    expect(result).toMatchObject({ added: 1, updated: 1, unchanged: 1, deleted: 2 });
    expect(embedder.calls).toEqual([[expect.stringContaining('20\nweeks')]]);
    expect(progress).toEqual(['a.md', 'd.md', 'renamed.md'].map((path, i) => ({ path, completed: i + 1, total: 3 })));
    expect(new Set(await searchIds(base, 'computer'))).toEqual(new Set(['a.md', 'd.md', 'renamed.md']));
  });

  it('embeds unchanged files once an embedder is added', async () => {
    const [index, directory] = [inMemoryIndex(), writeFiles({ 'a.md': 'laptop' })];
    await knowledgeBase({ index }).sync(directory);
    const base = knowledgeBase({ index, embedder: createWordEmbedder() });
    await base.sync(directory);
    expect(await searchIds(base, 'computer')).toEqual(['a.md']);
  });

  it('keeps upserted documents and other directories, and follows a moved directory', async () => {
    const root = writeFiles({ 'one/a.md': 'word', 'one/b.md': 'word', 'two/a.md': 'word', 'two/faq': 'word' });
    const base = knowledgeBase();
    await base.upsert([{ id: 'faq', text: 'word' }]);
    for (const name of ['one', 'two', 'one', 'two']) await base.sync(join(root, name));
    expect(await searchIds(base, 'word')).toEqual(['a.md', 'b.md', 'faq', 'two/a.md', 'two/faq']);
    renameSync(join(root, 'one'), join(root, 'moved'));
    rmSync(join(root, 'moved/b.md'));
    await base.sync(join(root, 'moved'));
    expect(await searchIds(base, 'word')).toEqual(['a.md', 'faq', 'two/a.md', 'two/faq']);
  });

  it('identifies a directory by source, and applies metadata', async () => {
    const base = knowledgeBase();
    await base.sync(writeFiles({ 'a.md': 'word', 'b.md': 'word' }), { source: 'acme', metadata: { tenant: 'old' } });
    await base.sync(writeFiles({ 'a.md': 'word' }), { source: 'acme', metadata: { tenant: 'new' } });
    expect(await base.search('word')).toMatchObject([{ id: 'acme/a.md', metadata: { tenant: 'new', path: 'a.md' } }]);
  });

  it('stops at an abort', async () => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort(new Error('canceled')) };
    await expect(knowledgeBase().sync(writeFiles({ a: 'a', b: 'b' }), options)).rejects.toThrow('canceled');
  });

  it('continues after SIGKILL without embedding a stored file again', async () => {
    const directory = writeFiles(Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`${i}.md`, `word ${i}`])));
    const indexPath = join(createTempDirectory(), 'index.db');
    const program = join(import.meta.dirname, '../../test/sync-program.ts');
    const child = spawn(process.execPath, ['--conditions=keelson-source', program, directory, indexPath], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    await once(child.stdout, 'data');
    child.kill('SIGKILL');
    await once(child, 'exit');

    const embedder = createWordEmbedder();
    const base = knowledgeBase({ index: closeAfterTest(sqliteIndex(indexPath)), embedder });
    const { added, unchanged } = await base.sync(directory);
    expect([unchanged, added, embedder.calls.flat().length]).toEqual([256, 44, 44]);
    expect(await searchIds(base, 'word')).toHaveLength(300);
  });
});

it.each(['>', '> ', '- ', '1. > '])('indexes Markdown with %j nested 10,000 times', async (marker) => {
  const base = knowledgeBase();
  const directory = writeFiles({ 'deep.md': `# Before\n\n${marker.repeat(10_000)} walrus\n\n# After\n\nzebra` });
  expect(await base.sync(directory)).toMatchObject({ added: 1, failed: [] });
  expect((await base.search('walrus')).map(formatCitation)).toEqual(['deep.md, Before']);
  expect((await base.search('zebra')).map(formatCitation)).toEqual(['deep.md, After']);
});
