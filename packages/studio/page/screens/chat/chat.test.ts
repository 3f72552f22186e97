import { Agent, inMemory } from 'keelson';
import { describe, expect, test } from 'vitest';
import { createPausingProvider } from '../../../../server/test/support.ts';
import {
  chromiumPath,
  expectAccessibleThemes,
  getButton,
  getLink,
  pollTexts,
  sendMessage,
  useBrowser,
  waitForText,
} from '../../test/browser.ts';
import { serveStudio } from '../../test/server.ts';
import { createShop } from '../../test/shop.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

describe.skipIf(!chromiumPath)('Chat', () => {
  const openPage = useBrowser();

  async function openChat(options) {
    const shop = createShop(options);
    return { ...shop, page: await openPage(await serveStudio({ agents: [shop.agent] })) };
  }

  test('shows reasoning, calls, citations, a sub-agent and a handoff, also after a reload', async () => {
    const { page } = await openChat();
    await waitForText(page, 'Chat with support');
    await sendMessage(page, 'Find returns');
    await waitForText(page, 'Result: 30 days');
    await sendMessage(page, 'Research shipping');
    await waitForText(page, 'Result: Result: 30 days');
    await sendMessage(page, 'Transfer me');
    await waitForText(page, 'Billing here.');
    await page.reload();

    await waitForText(page, 'Handed off to billing');
    await page.getByText('Reasoning').click();
    await waitForText(page, 'The policy has the answer.');
    await page.getByText('2 sources').first().click();
    expect(await getLink(page, 'Return policy').getAttribute('href')).toBe('https://shop.example/returns');
    expect(await getLink(page, 'Script source').count()).toBe(0);
    await page.getByText('Sub-agent', { exact: true }).click();
    await waitForText(page.locator('.subagent-log'), 'search_policy');
    await pollTexts(page, '.recent-chats [aria-current] > :first-child').toEqual(['Find returns']);
    await expectAccessibleThemes(page, 'chat');
  });

  test('renders a partial response, continues it after a reload, and shows it once', async () => {
    const release = Promise.withResolvers();
    const agent = Agent.builder()
      .provider(createPausingProvider('**First** part', release, ', last part'))
      .build();
    const page = await openPage(await serveStudio({ agents: [agent] }));
    await sendMessage(page, 'Hello');
    await pollTexts(page, '.markdown strong').toEqual(['First']);
    await page.reload();
    await pollTexts(page, '.markdown').toEqual(['First part']);
    release.resolve();
    await page.locator('.transcript[aria-busy=false]').waitFor();
    await pollTexts(page, '.markdown').toEqual(['First part, last part']);
    await pollTexts(page, '.user-bubble p').toEqual(['Hello']);
  });

  test('renders no HTML, script link or remote image', async () => {
    const { page } = await openChat();
    const url = new URL('pixel.png', page.url());
    await sendMessage(
      page,
      `<img src=x onerror=alert(1)> <b>bold</b> [link](javascript:alert(1)) [api](api/inbox) ![alt](${url})`,
    );
    await pollTexts(page, '.markdown').toEqual([
      'Echo: <img src=x onerror=alert(1)> <b>bold</b> link api [Image: alt]',
    ]);
    expect(await page.locator('.transcript :is(img, b)').count()).toBe(0);
    expect(await page.locator('.transcript a').evaluateAll((links) => links.map(({ href }) => href))).toEqual([
      url.href,
    ]);
    await sendMessage(page, `\n${'>'.repeat(20_000)} nested`);
    await pollTexts(page, '.markdown').toHaveLength(2);
  });

  test('sends files and a context', async () => {
    const { page } = await openChat();
    await page.locator('input[type=file]').setInputFiles([
      { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Grüße') },
      { name: 'pixel.png', mimeType: 'image/png', buffer: Buffer.from(PIXEL, 'base64') },
    ]);
    await sendMessage(page, 'Read');
    await waitForText(page, 'Received Read, notes.txt, pixel.png');
    expect(await page.getByAltText('pixel.png').evaluate((image) => image.naturalWidth)).toBe(1);

    await getButton(page, 'Context').click();
    await page.getByLabel('Context').fill('{ userId');
    await sendMessage(page, 'Identify me');
    await waitForText(page, 'The context is not valid JSON.');
    await page.getByLabel('Context').fill('{ "userId": "u7" }');
    await getButton(page, 'Send').click();
    await waitForText(page, 'Result: u7');
  });

  test('answers an approval, a question and a form in place', async () => {
    const { page, refunds } = await openChat();
    await sendMessage(page, 'Refund 1001');
    await getButton(page, 'Approve').click();
    await waitForText(page, 'Result: refund 1');
    expect(refunds).toEqual([{ order: '1001', amount: 48 }]);
    await sendMessage(page, 'Ask me');
    await getButton(page, 'Blue').click();
    await waitForText(page, 'Result: Blue');
    await sendMessage(page, 'Deliver it');
    await page.getByLabel('floor').fill('3');
    await getButton(page, 'Send answer').click();
    await waitForText(page, 'Result: floor 3');
  });

  test('stops a turn, reports a failure, and returns a refused input to the form', async () => {
    const guard = {
      name: 'filter',
      on: ['input'],
      check: ({ text }) => (text === 'Forbidden' ? { type: 'deny', reason: 'Not here.' } : { type: 'allow' }),
    };
    const { page } = await openChat({ configure: (builder) => builder.guard(guard) });
    await sendMessage(page, 'Stall');
    await waitForText(page, 'word word');
    await getButton(page, 'Stop').click();
    await waitForText(page, 'Stopped');
    await sendMessage(page, 'Fail');
    await waitForText(page.getByRole('alert'), 'The model is unavailable.');
    await getButton(page, 'Resume').waitFor();
    await sendMessage(page, 'Forbidden');
    await waitForText(page.getByRole('alert'), 'Not here.');
    await expect
      .poll(() => page.getByLabel('Message', { exact: true }).inputValue(), { timeout: 30_000 })
      .toBe('Forbidden');
  });

  test('explains why a read-only store has no chat', async () => {
    const page = await openPage(`${await serveStudio({ memory: inMemory(), readOnly: true })}#/chat`);
    await waitForText(page, 'This studio is read-only');
    expect(await page.getByRole('textbox').count()).toBe(0);
  });
});
