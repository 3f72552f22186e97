import { inMemory } from 'keelson';
import { Runtime } from 'keelson/workflow';
import { describe, expect, test } from 'vitest';
import { createReportCrew, MARKUP } from '../../../test/screen-fixtures.ts';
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

const getNode = (page, id) => page.locator(`.graph-node[title="${id}"]`);
const waitForRunStatus = (page, text) => waitForText(page.locator('.screen-header'), text);

describe.skipIf(!chromiumPath)('Crews', () => {
  const openPage = useBrowser();

  test('starts a run from the form, follows it, stops, resumes and approves it', async () => {
    const release = Promise.withResolvers();
    const { runtime, memory, published } = createReportCrew({
      beforeItem: (goal) => goal.includes('ordering') && release.promise,
    });
    const page = await openPage(`${await serveStudio({ crews: [runtime] })}#/crews`);
    await waitForText(page, 'No runs yet');
    await getNode(page, 'publish').waitFor();

    await getLink(page, 'Start a run').click();
    await getButton(page, 'Start').click();
    await waitForText(page, 'This field is required.');
    await page.keyboard.type('queues');
    await expectAccessibleThemes(page, 'crew-start');
    await getButton(page, 'Start').dblclick();
    await waitForText(getNode(page, 'researcher'), '2/3');
    await waitForText(page.getByRole('row', { name: 'researcher[2]' }), 'Running');
    await expectAccessibleThemes(page, 'crew-running');
    expect(await memory.list('workflow-runs')).toHaveLength(1);

    await getButton(page, 'Stop').dblclick();
    await waitForRunStatus(page, 'Stopped');
    release.resolve();
    await getButton(page, 'Resume').click();
    await waitForRunStatus(page, 'Needs approval');
    await waitForText(getNode(page, 'translator'), 'Skipped');
    await getNode(page, 'writer').press('Enter');
    await pollTexts(page, '.task-key').toEqual(['writer', 'writer#2']);
    await waitForText(page.locator('.code'), `Write on queues, draft 2: done. ${MARKUP}`);
    await expectAccessibleThemes(page, 'crew-approval');

    await getButton(page, 'Approve').dblclick();
    await waitForRunStatus(page, 'Done');
    expect(published).toEqual(['queues']);
    await getLink(page, 'Open the session of writer').click();
    await waitForText(page, 'Write on queues, draft 1: done.');
  });

  test('pages and filters a map of 10,000 items from a store alone, and offers no action', async () => {
    const memory = inMemory();
    const check = ({ item }) => (item % 4000 === 3999 ? Promise.reject(new Error(`No row ${item}`)) : item * 2);
    const steps = [{ id: 'check', for_each: [...Array(10_000).keys()], function: 'check', idempotent: true }];
    const runtime = Runtime.fromConfig({ runtime: { name: 'rows' }, steps }, { memory, functions: { check } });
    await runtime.run().catch(() => {});
    const page = await openPage(`${await serveStudio({ memory, readOnly: true })}#/crews`);
    await page.getByRole('table', { name: 'Runs' }).getByRole('link').click();
    await waitForText(getNode(page, 'check'), '9,998/10,000');
    await getButton(page, 'Last page').click();
    await getLink(page, 'check[9999]').click();
    await page.reload();
    await waitForText(page.locator('.code'), '19998');
    await getLink(page, 'Failed (2)').click();
    await pollTexts(page, '.task-key').toEqual(['check[3999]', 'check[7999]']);
    await expectAccessibleThemes(page, 'crew-map');
    expect(await page.getByRole('button', { name: /Resume|Stop/ }).count()).toBe(0);
  });

  test('pans a long chain to the node that the keyboard reaches', async () => {
    const steps = Array.from({ length: 20 }, (_, index) => ({
      id: `s${index}`,
      function: 'skip',
      depends: index > 0 ? [`s${index - 1}`] : [],
    }));
    const runtime = Runtime.fromConfig(
      { runtime: { name: 'chain' }, steps },
      { memory: inMemory(), functions: { skip() {} } },
    );
    const { runId } = await runtime.run();
    const page = await openPage(`${await serveStudio({ crews: [runtime] })}#/crews/chain/runs/${runId}`);
    const getOffset = async () =>
      (await getNode(page, 's0').boundingBox()).x - (await page.locator('.graph').boundingBox()).x;
    await expect.poll(getOffset, { timeout: 30_000 }).toBeLessThan(0);
    await getNode(page, 's1').press('Shift+Tab');
    await expect.poll(getOffset, { timeout: 30_000 }).toBeGreaterThan(0);
  });

  test('lists the nodes of a crew that is too large to draw, and reports an unknown run', async () => {
    const steps = Array.from({ length: 700 }, (_, index) => ({ id: `step${index}`, function: 'skip' }));
    const runtime = Runtime.fromConfig({ runtime: { name: 'wide' }, steps }, { functions: { skip() {} } });
    const url = await serveStudio({ crews: [runtime] });
    const page = await openPage(`${url}#/crews`, { expectedErrors: /404/ });
    await page.getByRole('searchbox').fill('step699');
    await pollTexts(page, 'table[aria-label=Nodes] td:first-child').toEqual(['step699']);
    await page.goto(`${url}#/crews/wide/runs/missing`);
    await waitForText(page, 'The store has no run "missing".');
  });
});
