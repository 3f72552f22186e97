import { inMemory } from 'keelson';
import { describe, expect, test, vi } from 'vitest';
import { chromiumPath, expectAccessibleThemes, getButton, useBrowser, waitForText } from '../test/browser.ts';
import { serveStudio } from '../test/server.ts';
import { createShop } from '../test/shop.ts';

describe.skipIf(!chromiumPath)('the shell', () => {
  const openPage = useBrowser();

  test('shows an unknown address, and keeps the selected theme across a reload', async () => {
    const page = await openPage(`${await serveStudio({ memory: inMemory() })}#/unknown`);
    await waitForText(page, 'No view has this address');
    await expectAccessibleThemes(page, 'not-found');
    await getButton(page, 'Use the dark theme').click();
    await page.reload();
    await getButton(page, 'Use the light theme').click();
    expect(await page.evaluate(() => localStorage.length)).toBe(0);
  });

  test('loads less than 400 kB at first, and navigates by keyboard', async () => {
    const page = await openPage(await serveStudio({ agents: [createShop().agent] }));
    await waitForText(page, 'Chat with support');
    const sizes = await page.evaluate(async () => {
      await document.fonts.ready;
      return performance.getEntriesByType('resource').map(({ encodedBodySize }) => encodedBodySize);
    });
    expect(sizes.reduce((total, size) => total + size)).toSatisfy((total) => total > 100_000 && total < 400_000);

    await page.keyboard.type('gi');
    expect(await page.getByLabel('Message', { exact: true }).inputValue()).toBe('gi');
    await page.keyboard.press('Tab');
    await page.keyboard.type('gi');
    await waitForText(page, 'Nothing is waiting');
    expect(await page.title()).toBe('Inbox · Keelson Studio');
    await page.keyboard.press('?');
    await waitForText(page.getByRole('dialog'), 'Go to Sessions');
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  });

  test('shows the error of a store and of a lost authentication, and recovers', async () => {
    const { agent, memory } = createShop();
    await agent.session('stored').say('Hello');
    const readMessages = vi.spyOn(memory, 'messages').mockRejectedValue(new Error('The disk is unavailable.'));
    const authenticate = vi.fn(() => 'tester');
    const url = await serveStudio({ memory, authenticate });
    const page = await openPage(`${url}#/sessions/stored`, { expectedErrors: /500|401/ });
    await waitForText(page.getByRole('alert'), 'The disk is unavailable.');
    await expectAccessibleThemes(page, 'error');
    readMessages.mockRestore();
    await waitForText(page, 'Echo: Hello');
    authenticate.mockReturnValue(undefined);
    await waitForText(page.getByRole('alert'), 'no longer authenticated');
  });
});
