import { describe, expect, test } from 'vitest';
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

const TITLES = '.session-name > :first-child';

async function clickMessageAction(page, position, name) {
  const message = page.locator(`[data-position="${position}"]`);
  await message.hover();
  await getButton(message, name).click();
}

describe.skipIf(!chromiumPath)('Sessions', () => {
  const openPage = useBrowser();

  test('pages, searches, and opens a session whose id has reserved characters', async () => {
    const { agent } = createShop();
    const url = await serveStudio({ agents: [agent] });
    const page = await openPage(`${url}#/sessions`);
    await waitForText(page, 'No sessions yet');
    await agent.session('a/b %2F?#é<b>').say('Needle <b>text</b>');
    for (let index = 0; index < 54; index++) await agent.session(`session-${index}`).say(`Question ${index}`);
    await agent.session('waiting').say('Refund 1001');
    await waitForText(page.getByRole('table'), 'Waiting');
    await pollTexts(page, TITLES).toHaveLength(50);
    await getLink(page, 'Older').click();
    await pollTexts(page, TITLES).toHaveLength(6);
    await expectAccessibleThemes(page, 'sessions');

    await page.keyboard.press('/');
    await page.keyboard.type('needle');
    await pollTexts(page, TITLES).toEqual(['Needle <b>text</b>']);
    await page.reload();
    await page.getByRole('link', { name: 'Needle' }).click();
    await waitForText(page, 'Echo: Needle');
    await page.reload();
    await pollTexts(page, '.inspector code').toEqual(['a/b %2F?#é<b>']);
  });

  test('shows a timeline, each request, and the change that misses the cache', async () => {
    const { agent } = createShop();
    const page = await openPage(`${await serveStudio({ agents: [agent] })}#/chat/traced`);
    await sendMessage(page, 'Find returns');
    await waitForText(page, 'Result: 30 days');
    await getButton(page, 'Context').click();
    await page.getByLabel('Context').fill('{ "plan": "pro" }');
    await sendMessage(page, 'Thanks');
    await waitForText(page, 'Echo: Thanks');
    await getLink(page, 'Inspect').click();

    const spans = page.locator('.timeline-name');
    await pollTexts(page, '.timeline-name').toEqual([
      expect.not.stringContaining('Cache miss'),
      'search_policy',
      expect.not.stringContaining('Cache miss'),
      expect.stringContaining('Cache miss'),
    ]);
    await pollTexts(page, '.timeline tfoot td:last-child').toEqual(Array(2).fill(expect.stringMatching(/^\$0\.0/)));
    const inspector = page.getByRole('region', { name: 'Inspector' });
    await spans.nth(1).click();
    await waitForText(inspector, '"returns"');
    await spans.nth(2).click();
    await waitForText(inspector, 'Added: 2 messages');
    await spans.nth(3).click();
    await page.reload();
    await waitForText(inspector, 'The system prompt differs');
    await pollTexts(page, '.difference :is(del, ins)').toEqual(['free', 'pro']);
    await expectAccessibleThemes(page, 'session');
    await getLink(inspector, 'Request').click();
    await waitForText(inspector, 'You help customers on the pro plan.');

    await getLink(page, 'Continue').click();
    await sendMessage(page, 'Transfer me');
    await waitForText(page, 'Billing here.');
    await getLink(page, 'Inspect').click();
    await spans.nth(6).click();
    await waitForText(inspector, 'Removed: search_policy');
  });

  test('edits, runs again and forks without changing the session', async () => {
    const { agent } = createShop();
    const session = agent.session('original');
    for (const input of ['One', 'Two']) await session.say(input);
    const page = await openPage(`${await serveStudio({ agents: [agent] })}#/sessions/original`);

    await clickMessageAction(page, 2, 'Edit and run');
    await page.getByRole('dialog').getByLabel('Message').fill('Edited');
    await getButton(page, 'Run').click();
    await pollTexts(page, '.comparison .markdown').toEqual(['Echo: Two', 'Echo: Edited']);
    await expectAccessibleThemes(page, 'comparison');
    await page.goBack();
    await clickMessageAction(page, 1, 'Run again');
    await getButton(page, 'Run').click();
    await pollTexts(page, '.comparison .markdown').toEqual(['Echo: One', 'Echo: Two', 'Echo: One']);
    await page.goBack();
    await clickMessageAction(page, 1, 'Fork from here');
    await getButton(page, 'Fork').click();
    await sendMessage(page, 'Three');
    await pollTexts(page, '.markdown').toEqual(['Echo: One', 'Echo: Three']);
    await page.goBack();
    await pollTexts(page, '.markdown').toEqual(['Echo: One', 'Echo: Two']);
  });

  test('follows a turn that runs outside the studio, and renames and deletes its session', async () => {
    const { agent, memory } = createShop();
    const session = createShop({ memory }).agent.session('remote');
    await session.say('Hello');
    const page = await openPage(`${await serveStudio({ agents: [agent] })}#/sessions/remote`);
    await waitForText(page, 'Echo: Hello');
    const failure = Array.fromAsync(session.say('Stall')).catch((error) => error);
    await waitForText(page, 'word word');
    await getButton(page, 'Stop').click();
    expect(await failure).toMatchObject({ code: 'aborted' });

    await getButton(page, 'Rename').click();
    await page.getByLabel('Title').fill('Renamed');
    await page.keyboard.press('Enter');
    await pollTexts(page, 'h1').toEqual(['Renamed']);
    await getButton(page, 'Delete').click();
    await getButton(page.getByRole('dialog'), 'Delete').click();
    await waitForText(page, 'No sessions yet');
  });

  test('loads one page of a long session, and offers no action in a read-only store', async () => {
    const { agent, memory } = createShop();
    for (let index = 0; index < 100; index++) await agent.session('long').say(`Question ${index}`);
    const page = await openPage(`${await serveStudio({ memory, readOnly: true })}#/sessions/long`);
    const pollPositions = () =>
      expect.poll(() => page.locator('.message').evaluateAll((all) => [all[0]?.dataset.position, all.length]), {
        timeout: 30_000,
      });
    await pollPositions().toEqual(['150', 50]);
    await getButton(page, 'Load earlier messages (150)').click();
    await pollPositions().toEqual(['100', 100]);
    await page.getByLabel('Go to message').fill('10');
    await getButton(page, 'Go').click();
    await pollPositions().toEqual(['10', 50]);
    await getButton(page, 'Load later messages (140)').click();
    await pollPositions().toEqual(['10', 100]);
    expect(
      await page
        .locator('main')
        .getByRole('button', { name: /^(?!Load|Go)/ })
        .count(),
    ).toBe(0);
  });
});
