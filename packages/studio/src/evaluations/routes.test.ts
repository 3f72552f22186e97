import { writeFileSync } from 'node:fs';
import { inMemory } from 'keelson';
import { listReports } from 'keelson/evals';
import { expect, test, vi } from 'vitest';
import { createApiClient, createEvaluationProject } from '../../test/screen-fixtures.ts';

const FILE = 'file=answers.eval.mjs';

test('concurrent requests start one run, a case opens on its page, and an unreadable report is listed as such', async () => {
  const { directory, setAnswer } = createEvaluationProject();
  const api = createApiClient({ memory: inMemory(), directory });
  const release = Promise.withResolvers();
  const answer = vi.fn(() => release.promise);
  setAnswer(answer);
  await Promise.all([1, 2].map(() => api(`evaluation/run?${FILE}`, {})));
  release.resolve('right');
  await vi.waitFor(async () => expect(await api(`evaluation?${FILE}`)).not.toHaveProperty('run'), 30_000);
  expect(answer).toHaveBeenCalledTimes(30);

  const [path] = await listReports('answers', directory);
  writeFileSync(path.replace(/\.json$/, 'x.json'), '{');
  const { reports } = await api(`evaluation?${FILE}`);
  expect(reports.rows).toMatchObject([{ error: expect.stringMatching(/not an evaluation report/) }, { caseCount: 30 }]);
  expect(await api(`evaluation/report?${FILE}&id=${reports.rows[1].id}&case=27`)).toMatchObject({
    cases: { offset: 25 },
    selected: { name: 'question 27' },
  });
});

test('only an evaluation file of the project is imported, and the error of a run is shown', async () => {
  const { directory } = createEvaluationProject({
    'other.mjs': 'throw new Error("Imported.");',
    'missing.eval.mjs': 'export default { agent: () => "", cases: "missing.csv" };',
  });
  const api = createApiClient({ memory: inMemory(), directory });
  expect(await api('evaluation?file=other.mjs')).toMatchObject({ status: 404 });
  expect(await api(`evaluation/report?${FILE}&id=unknown`)).toMatchObject({ status: 404 });
  await api('evaluation/run?file=missing.eval.mjs', {});
  await vi.waitFor(
    async () => expect((await api('evaluation?file=missing.eval.mjs')).runError).toMatch(/missing\.csv/),
    30_000,
  );
});
