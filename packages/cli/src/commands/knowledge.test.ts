import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createWordEmbedder } from '../../../retrieval/test/word-embedder.ts';
import { createTempDirectory } from '../../../workflow/test/crew.ts';
import { runCli } from '../../test/command.ts';

function createProject() {
  const cwd = createTempDirectory({});
  mkdirSync(join(cwd, 'docs'));
  writeFileSync(join(cwd, 'docs/leave.md'), '# Leave\n\nParental leave is 16 weeks.');
  writeFileSync(join(cwd, 'docs/travel.txt'), 'Book the hotel.');
  return { cwd, run: (...args) => runCli(args, { cwd }) };
}

async function startEmbeddingServer() {
  const server = createServer(async (request, response) => {
    const { embeddings } = await createWordEmbedder().embed((await json(request)).input);
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ data: embeddings.map((embedding, index) => ({ embedding, index })) }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}/v1`;
}

test('index names the files that it could not read, and search cites the others', async () => {
  const { cwd, run } = createProject();
  expect(await run('search', 'leave')).toMatchObject({ code: 2, stderr: expect.stringContaining('keelson index') });
  expect(existsSync(join(cwd, '.keelson'))).toBe(false);
  writeFileSync(join(cwd, 'docs/broken.pdf'), 'not a PDF');
  expect(await run('index', 'docs')).toEqual({
    code: 1,
    stdout: '2 added, 0 updated, 0 unchanged, 0 deleted, 0 skipped, 1 failed\n',
    stderr: expect.stringMatching(/^Read 3 of 3 files\nCould not read broken\.pdf: .+\n$/),
  });
  expect(readFileSync(join(cwd, '.keelson/.gitignore'), 'utf8')).toBe('*\n');
  const { stdout } = await run('search', 'hotel', 'leave', '--filter', 'path=leave.md');
  expect(stdout).toBe('leave.md, Leave (1.00)\n  # Leave\n\n  Parental leave is 16 weeks.\n');
});

test('--embedder makes search hybrid, and another one needs --rebuild', async () => {
  const { run } = createProject();
  const flags = ['--index', 'data/index.db', '--json', '--base-url', await startEmbeddingServer(), '--embedder'];
  await run('index', 'docs', ...flags, 'openai/first');
  const { stdout } = await run('search', 'baby', '--limit', '1', ...flags, 'openai/first');
  expect(JSON.parse(stdout)).toMatchObject([{ id: 'leave.md' }]);
  const mismatch = await run('index', 'docs', ...flags, 'openai/second');
  expect(mismatch).toMatchObject({ code: 2, stderr: expect.stringMatching(/first.*second.*--rebuild/) });
  const rebuilt = await run('index', 'docs', '--rebuild', ...flags, 'openai/second');
  expect(JSON.parse(rebuilt.stdout)).toMatchObject({ added: 2 });
});
