import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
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
import { createShop } from '../../test/shop.ts';

describe.skipIf(!chromiumPath)('Inbox', () => {
  const openPage = useBrowser();

  /** Each input starts the session `session-INDEX`. */
  async function openInbox(inputs, options) {
    const shop = createShop();
    for (const [index, input] of inputs.entries()) {
      await shop.agent.session(`session-${index}`).say(input);
      // The inbox is ordered by the millisecond of the request.
      await setTimeout(2);
    }
    const page = await openPage(`${await serveStudio({ agents: [shop.agent], ...options })}#/inbox`);
    const getItem = (index) => page.getByRole('article').filter({ has: getLink(page, `session-${index}`) });
    return { ...shop, page, getItem };
  }

  test('edits arguments, rejects with a reason, and declines a question', async () => {
    const { page, agent, refunds, getItem } = await openInbox(['Refund 1001', 'Refund 1002', 'Ask me']);
    await pollTexts(page, '.tab').toEqual(['All (3)', 'Approvals (2)', 'Questions (1)']);
    await getButton(getItem(0), 'Edit arguments').click();
    await getItem(0).getByLabel('amount').fill('20');
    await expectAccessibleThemes(page, 'inbox');
    await getButton(page, 'Approve with these arguments').click();
    await getItem(0).waitFor({ state: 'detached' });

    await getButton(getItem(1), 'Reject').click();
    await page.keyboard.type('Over the limit');
    await page.keyboard.press('Enter');
    await getItem(1).waitFor({ state: 'detached' });
    await getButton(page, 'Decline').click();
    await getButton(page, 'Decline to answer').click();

    await waitForText(page, 'Nothing is waiting');
    await pollTexts(page, 'tbody td:last-child').toEqual(['Done', 'Done', 'Done']);
    expect(refunds).toEqual([{ order: '1001', amount: 20 }]);
    const [{ decision }] = await agent.session('session-1').approvals({ all: true });
    expect(decision).toMatchObject({ reason: 'Over the limit', by: 'tester' });
  });

  test('decides one item for a double click or a repeated key, although the next one moves into its position', async () => {
    const { page, agent, refunds, getItem } = await openInbox(['Refund 1', 'Refund 2', 'Refund 3', 'Refund 4']);
    const getApproveButton = (index) => getButton(getItem(index), 'Approve');
    const waitUntilEnabled = (index) => getApproveButton(index).click({ trial: true });
    await getApproveButton(0).click();
    await getItem(0).waitFor({ state: 'detached' });
    // The slowest double click: the next item is under the pointer, and already accepts clicks.
    await waitUntilEnabled(1);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });

    await getApproveButton(2).focus();
    await page.keyboard.down('Enter');
    await getItem(2).waitFor({ state: 'detached' });
    await waitUntilEnabled(3);
    await page.keyboard.down('Enter');
    await getApproveButton(3).focus();
    await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');

    await pollTexts(page, 'tbody td:last-child').toEqual(['Done', 'Done']);
    expect(refunds.map(({ order }) => order)).toEqual(['1', '3']);
    expect(await agent.approvals()).toHaveLength(2);
  });

  test('ignores a click on an item that has just moved, because another process decided the one above', async () => {
    const { page, agent, refunds, getItem } = await openInbox(['Refund 1', 'Refund 2']);
    await getButton(getItem(1), 'Approve').click({ trial: true });
    // The click is dispatched by the page itself in the frame of the move, so the test has no race with the delay.
    await page.locator('.pending-items').evaluate((list) => {
      new MutationObserver(() => list.querySelector('[data-variant=primary]')?.click()).observe(list, {
        childList: true,
      });
    });
    const [first] = await agent.session('session-0').approvals();
    await agent.session('session-0').reject(first.id);
    await getItem(0).waitFor({ state: 'detached' });
    await getButton(getItem(1), 'Reject').click();
    await getButton(page, 'Confirm rejection').click();
    await pollTexts(page, 'tbody td:nth-child(2)').toEqual(['Reject']);
    expect(refunds).toEqual([]);
  });

  test('lists the items of a read-only store without any action', async () => {
    const { page } = await openInbox(['Refund 10\u202e01', 'Ask me'], { readOnly: true });
    await waitForText(page, '"10\\u202e01"');
    await waitForText(page, 'Which color?');
    expect(await page.getByRole('article').count()).toBe(2);
    expect(
      await page
        .locator('main')
        .getByRole('button', { name: /^(?!Copy)/ })
        .count(),
    ).toBe(0);
  });
});
