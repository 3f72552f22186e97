import { join } from 'node:path';
import { openKnowledgeBase } from 'keelson/workflow';
import { expect, test } from 'vitest';
import { createCallResponse, createTempDirectory, createTestCrew, hasToolResult } from '../../test/crew.ts';
import { listSecrets } from './secrets.ts';

const FILES = { 'leave.md': '# Leave\n\nParental leave is 16 weeks.', 'salaries.md': 'Leave pay is confidential.' };

/** Runs an agent that searches once, and returns the tool's result. */
async function runSearch(...declared) {
  const reply = (request) => (hasToolResult(request) ? 'Done' : createCallResponse('knowledge', { query: 'leave' }));
  const { runtime, requests } = createTestCrew([{ id: 'a', tools: ['knowledge'], reply }], { declared });
  await runtime.run();
  return requests('a')[1].messages.at(-1);
}

test("syncs base_dir without the crew's protected files, and searches only that directory", async () => {
  const [base_dir, index] = [createTempDirectory(FILES), join(createTempDirectory(), 'index.db')];
  await runSearch({ name: 'knowledge', base_dir: createTempDirectory({ 'other.md': 'Leave' }), extra: { index } });
  const { content } = await runSearch(
    { name: 'knowledge', base_dir, extra: { index } },
    { name: 'read_file', base_dir, extra: { protect: ['salaries.md'] } },
  );
  expect(content.match(/<passage.*>/g)).toEqual(['<passage source="leave.md, Leave">']);
});

test('without base_dir, searches the existing index', async () => {
  const index = join(createTempDirectory(), 'index.db');
  const settings = { name: 'knowledge', max_results: 1, extra: { index } };
  expect(await runSearch(settings)).toMatchObject({ isError: true, content: expect.stringContaining('keelson index') });
  const opened = await openKnowledgeBase({ directory: '.', index });
  await opened.base.sync(createTempDirectory(FILES));
  await opened.index.close();
  expect((await runSearch(settings)).content.match(/<passage/g)).toHaveLength(1);
});

test.each([
  [{ base_dir: 'missing-directory' }, 'missing-directory'],
  [{ api_key: 'unused' }, 'requires an embedder'],
  [{ extra: { embedder: 'anthropic/model' } }, /anthropic/i],
  [{ extra: { index: 'redis://localhost' } }, 'SQLite path'],
])('rejects %j before any model call', async (settings, message) => {
  await expect(runSearch({ name: 'knowledge', ...settings })).rejects.toThrow(message);
});

test("treats the index's password as a secret", () => {
  const settings = { agents: [], tools: [{ name: 'knowledge', extra: { index: 'postgres://app:hunter2hunter2@db' } }] };
  expect(listSecrets({ settings })).toContainEqual({ name: 'password', value: 'hunter2hunter2' });
});
