import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { chromiumPath, expectAccessiblePage, launchBrowser, saveScreenshot } from '../../../../test/support/browser.ts';

export { chromiumPath, getButton, pollTexts, waitForText } from '../../../../test/support/browser.ts';

/**
 * Launches Chromium for the enclosing suite, and returns `openPage(url, { expectedErrors })`. The test fails if the page
 * throws, requests another origin, or logs an error that does not match `expectedErrors`.
 */
export function useBrowser() {
  let context;
  beforeAll(async () => {
    if (chromiumPath) context = await (await launchBrowser()).newContext({ viewport: { width: 1360, height: 860 } });
  });
  afterAll(() => context?.browser().close());

  return async function openPage(url, { expectedErrors } = {}) {
    const page = await context.newPage();
    const { origin } = new URL(url);
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.stack));
    page.on('console', (message) => {
      if (message.type() === 'error' && !expectedErrors?.test(message.text())) problems.push(message.text());
    });
    page.on('request', (request) => {
      const target = new URL(request.url());
      if (target.protocol !== 'data:' && target.origin !== origin) problems.push(`Request to ${target}`);
    });
    onTestFinished(async () => {
      await page.close();
      expect(problems).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** Runs axe in both themes. With `SCREENSHOTS=DIRECTORY`, it also saves each theme and a narrow viewport there. */
export async function expectAccessibleThemes(page, name) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    await saveScreenshot(page, `${name}-${colorScheme}`);
    // The themes differ only in color.
    await expectAccessiblePage(page, colorScheme === 'dark' ? ['color-contrast', 'link-in-text-block'] : undefined);
  }
  if (!process.env.SCREENSHOTS) return;
  const viewport = page.viewportSize();
  await page.setViewportSize({ width: 420, height: 860 });
  await saveScreenshot(page, `${name}-narrow`);
  await page.setViewportSize(viewport);
}

export const getLink = (scope, name) => scope.getByRole('link', { name, exact: true });

/** Sends a message on the Chat screen. */
export async function sendMessage(page, text) {
  const input = page.getByLabel('Message', { exact: true });
  await input.fill(text);
  await input.press('Enter');
}
