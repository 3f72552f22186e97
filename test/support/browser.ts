import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import { expect } from 'vitest';
import { findProgram } from './programs.ts';

export const chromiumPath = findProgram('chromium');

export const launchBrowser = () =>
  chromium.launch({
    executablePath: chromiumPath,
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  });

export async function saveScreenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

/** `runOnly` lists the rules to check. The default is all of them. */
export async function expectAccessiblePage(page, runOnly) {
  const options = { runOnly, resultTypes: ['violations'] };
  const { violations } = await new AxeBuilder({ page }).options(options).setLegacyMode().analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
}

export const getButton = (scope, name) => scope.getByRole('button', { name, exact: true });
export const waitForText = (scope, text) => scope.getByText(text).first().waitFor();
export const pollTexts = (page, selector) =>
  expect.poll(() => page.locator(selector).allTextContents(), { timeout: 30_000 });
