import { expect, onTestFinished } from 'vitest';
import { getButton } from '../../../test/support/browser.ts';

/** Opens a page for the current test, which fails if the page throws. */
export async function openPage(browser, url) {
  // The pages share a context, because creating one is slow and the application stores nothing in the browser.
  const context = browser.contexts()[0] ?? (await browser.newContext({ viewport: { width: 1100, height: 720 } }));
  const page = await context.newPage();
  const pageErrors = [];
  page.on('pageerror', (error) => pageErrors.push(error));
  onTestFinished(async () => {
    await page.close();
    expect(pageErrors).toEqual([]);
  });
  await page.goto(url);
  return page;
}

export const getInput = (page) => page.getByLabel('Message', { exact: true });
export const waitUntilIdle = (page) => page.locator('[aria-busy=false]').waitFor();

export async function sendMessage(page, text) {
  await getInput(page).fill(text);
  await getButton(page, 'Send').click();
}
