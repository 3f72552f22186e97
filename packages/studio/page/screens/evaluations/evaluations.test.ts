import { join } from 'node:path';
import { inMemory } from 'keelson';
import { evaluate, loadEvaluation, saveReport } from 'keelson/evals';
import { describe, expect, test } from 'vitest';
import { createEvaluationProject, MARKUP } from '../../../test/screen-fixtures.ts';
import {
  chromiumPath,
  expectAccessibleThemes,
  getButton,
  getLink,
  pollTexts,
  useBrowser,
  waitForText,
} from '../../test/browser.ts';
import { serveStudio } from '../../test/server.ts';

const RESULTS = 'table[aria-label=Reports] td:nth-child(2)';

describe.skipIf(!chromiumPath)('Evaluations', () => {
  const openPage = useBrowser();

  test('runs an evaluation with progress, stops it, and runs it again', async () => {
    const { directory, setAnswer } = createEvaluationProject({ 'broken.eval.mjs': 'export default 1;' });
    const url = await serveStudio({ memory: inMemory(), directory });
    const page = await openPage(`${url}#/evaluations`, { expectedErrors: /500/ });
    await waitForText(page, 'No reports yet');
    setAnswer((index) => (index < 12 ? 'right' : new Promise(() => {})));
    await getButton(page, 'Run').click();
    await waitForText(page, '12 of 30 trials');
    await getButton(page, 'Stop').click();
    await pollTexts(page, RESULTS).toEqual(['Stopped']);
    setAnswer(() => 'right');
    await getButton(page, 'Run').dblclick({ delay: 100 });
    await pollTexts(page, RESULTS).toEqual(['Passed', 'Stopped']);
    await expectAccessibleThemes(page, 'evaluation');
    await getLink(page, 'broken.eval.mjs').click();
    await waitForText(page, 'has no evaluation');
  });

  test('compares saved reports and shows their cases, and offers no run in a read-only studio', async () => {
    const { directory, setAnswer } = createEvaluationProject();
    const evaluation = await loadEvaluation(join(directory, 'answers.eval.mjs'), directory);
    const answers = [
      () => 'right',
      (index) => (index === 3 ? 'wrong' : 'right'),
      (index) => (index % 2 ? `wrong ${MARKUP}` : 'right'),
    ];
    for (const [index, answer] of answers.entries()) {
      setAnswer(answer);
      await saveReport(
        { ...(await evaluate(evaluation)), startedAt: `2027-01-0${index + 1}T12:00:00.000Z` },
        directory,
      );
    }
    const page = await openPage(`${await serveStudio({ memory: inMemory(), directory, readOnly: true })}#/evaluations`);
    await pollTexts(page, RESULTS).toEqual(['Failed', 'Passed', 'Passed']);
    expect(await getButton(page, 'Run').count()).toBe(0);
    await getLink(page, 'With the previous').last().click();
    await waitForText(page, 'No significant change.');
    await page.getByLabel('Candidate').selectOption({ index: 0 });
    await pollTexts(page, 'table[aria-label="Changes of the scores"] .badge').toEqual([
      'Regressed',
      'No significant change',
    ]);
    await expectAccessibleThemes(page, 'evaluation-comparison');
    await getLink(page, 'question 5').click();
    await waitForText(page, `wrong ${MARKUP}`);
    await waitForText(page, 'Compared the first word.');
    await getLink(page, 'Below 1.00 (15)').click();
    await expect.poll(() => page.locator('.case-name').count(), { timeout: 30_000 }).toBe(15);
    await expectAccessibleThemes(page, 'evaluation-report');
  });
});
