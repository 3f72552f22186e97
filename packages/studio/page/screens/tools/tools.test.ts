import { describe, expect, test } from 'vitest';
import { createShopAgent, MARKUP } from '../../../test/screen-fixtures.ts';
import {
  chromiumPath,
  expectAccessibleThemes,
  getButton,
  pollTexts,
  useBrowser,
  waitForText,
} from '../../test/browser.ts';
import { serveStudio } from '../../test/server.ts';

const selectEntry = (page, name) => page.locator('.list-link').getByText(name, { exact: true }).click();

describe.skipIf(!chromiumPath)('Tools', () => {
  const openPage = useBrowser();

  test('calls a tool with a context through its guards, confirms an approval, and cancels a call', async () => {
    const { agent, refunds } = await createShopAgent();
    const page = await openPage(`${await serveStudio({ agents: [agent] })}#/tools`);
    await waitForText(page, 'They may need a context');
    await page.getByLabel('Context').fill('{ "userId": "u7", "isAdmin": true }');
    await page.getByLabel('orderId').fill('12');
    await waitForText(page, 'export_orders');
    await page.keyboard.press('Enter');
    await waitForText(page, 'Must be >= 1000.');
    await page.getByLabel('orderId').fill('1001');
    await page.keyboard.press('Enter');
    await waitForText(page, 'Success');
    expect(JSON.parse(await page.locator('.code-text').textContent())).toEqual({
      orderId: 1001,
      owner: 'u7',
      card: '[card]',
      note: MARKUP,
    });
    await expectAccessibleThemes(page, 'tools-result');

    await selectEntry(page, 'refund');
    await page.getByLabel('amount').fill('5');
    await getButton(page, 'Call').dblclick({ delay: 100 });
    await waitForText(page, 'Refund 1');
    await page.getByLabel('amount').fill('48');
    await getButton(page, 'Call').click();
    await page.getByRole('dialog').press('Escape');
    await waitForText(page, 'Error');
    await getButton(page, 'Call').click();
    await getButton(page, 'Approve and run').click({ trial: true });
    await expectAccessibleThemes(page, 'tools-confirmation');
    await getButton(page, 'Approve and run').dblclick();
    await waitForText(page, 'Refund 2');
    expect(refunds).toEqual([5, 48]);

    await selectEntry(page, 'wait');
    await getButton(page, 'Call').click();
    await getButton(page, 'Cancel').click();
    await waitForText(page, 'The call was canceled.');
  });

  test('searches a knowledge base, directly and through its tool', async () => {
    const { agent, handbook } = await createShopAgent();
    const page = await openPage(
      `${await serveStudio({ agents: [agent], exports: { handbook } })}#/tools/knowledge/handbook`,
    );
    await page.getByLabel('Query').fill('returns of gifts');
    await page.keyboard.press('Enter');
    await pollTexts(page, '.passage-title').toEqual(['Gifts', 'Returns']);
    await waitForText(page, MARKUP);
    expect(await page.locator('.passages a').count()).toBe(0);
    await expectAccessibleThemes(page, 'tools-knowledge');
    await page.getByLabel('Filter').fill('{ "tenant": "acme" }');
    await getButton(page, 'Search').click();
    await pollTexts(page, '.passage-title').toEqual(['Returns']);

    await selectEntry(page, 'search_handbook');
    await page.getByLabel('Context').fill('{}');
    await page.getByLabel('query').fill('credit');
    await page.keyboard.press('Enter');
    await pollTexts(page, '.passage-title').toEqual(['Gifts']);
  });

  test('shows the schema and no form in a read-only studio', async () => {
    const { agent } = await createShopAgent();
    const page = await openPage(`${await serveStudio({ agents: [agent], readOnly: true })}#/tools`);
    await waitForText(page, 'The number on the receipt');
    expect(await page.locator('form').count()).toBe(0);
  });
});
