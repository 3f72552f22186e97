import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import {
  chromiumPath,
  expectAccessiblePage,
  getButton,
  launchBrowser,
  pollTexts,
  saveScreenshot,
  waitForText,
} from '../../../test/support/browser.ts';
import { startCluster } from './cluster.ts';
import { getInput, openPage, sendMessage, waitUntilIdle } from './pages.ts';

/** The script echoes this word by word for minutes, so the reply ends only if a test ends it. */
const LONG_PROMPT = `Say ${'la '.repeat(3000)}`;
const UNREACHABLE_TEXT = 'The server cannot be reached.';

// The tests share a database. Each has its own chats, and those that pay a refund use different orders.
describe.skipIf(!chromiumPath)('two processes behind a round-robin proxy', { timeout: 180_000 }, () => {
  let browser;
  let cluster;
  beforeAll(async () => {
    [browser, cluster] = await Promise.all([launchBrowser(), startCluster(['--cap', '100'])]);
  });
  afterAll(() => Promise.all([browser?.close(), cluster?.close()]));

  const logIn = (user) => openPage(browser, `${cluster.origin}/?as=${user}`);
  const getCard = (manager, text) => manager.getByRole('article').filter({ hasText: text });

  async function requestRefund(shop, text) {
    const customer = await logIn(`customer@${shop}`);
    await sendMessage(customer, text);
    await waitForText(customer, 'Waiting for a manager');
    await waitUntilIdle(customer);
    return customer;
  }

  test('pays one refund on a double click of Approve, and explains why a second one is refused', async () => {
    const [first, duplicate] = [
      await requestRefund('north', 'Refund order 1001, it arrived dented'),
      await requestRefund('north', 'Refund order 1001, it leaks'),
    ];
    await waitForText(first, 'A refund specialist has joined');
    await requestRefund('north', 'Refund order 1002, wrong color');
    await waitForText(await logIn('manager@south'), 'Nothing is waiting.');

    const manager = await logIn('manager@north');
    const { x, y } = await getButton(getCard(manager, 'dented'), 'Approve').boundingBox();
    await manager.mouse.dblclick(x + 10, y + 10);
    await waitForText(getCard(manager, 'leaks'), 'exceeds the order’s refundable amount, $0.00');
    // The second click of a slow double click arrives after the list has been reloaded.
    await manager.mouse.click(x + 10, y + 10);
    await pollTexts(manager, '.request .tag').toEqual(['Approved', 'Waiting', 'Waiting']);
    await pollTexts(first, '.refund .tag').toEqual(['Refunded']);
    expect(cluster.findRequests(/^POST \/api\/approvals/)).toHaveLength(1);
    await saveScreenshot(manager, 'manager');

    await sendMessage(first, 'Refund order 1001 again');
    await waitForText(first, 'Order 1001 has already been refunded in full.');
    await waitForText(first, 'that refund was not made.');
    await getButton(first, 'Regenerate').waitFor();
    // The turn of the paid refund cannot be replaced.
    expect(await getButton(first, 'Edit').count()).toBe(1);
    await saveScreenshot(first, 'second-refund');

    // A manager whose page is stale can still approve the duplicate.
    const headers = { 'x-demo-user': 'manager@north' };
    const { approvals } = await (await manager.request.get(`${cluster.origin}/api/approvals`, { headers })).json();
    await manager.request.post(`${cluster.origin}/api/approvals/${approvals[0].id}`, {
      headers,
      data: { approved: true },
    });
    await waitForText(duplicate, 'Order 1001 has already been refunded in full.');
    await pollTexts(manager, '.request .tag').toEqual(['Approved', 'Closed', 'Waiting']);
    await pollTexts(manager, 'li').toEqual(['Order 1001 $48.00']);
    await getButton(manager, 'Clear closed').click();
    await pollTexts(manager, '.request .tag').toEqual(['Waiting']);
  });

  test('shows the reason for a rejection as text, by keyboard alone, also after a reload', async () => {
    const html = '<img src=x onerror="document.title=1"><b>bold</b>';
    const customer = await requestRefund('south', `Refund $5 of 1001 ${html}`);
    await getInput(customer).fill('Hello');
    await customer.keyboard.press('Enter');
    await waitForText(customer, 'I follow a script');
    await waitUntilIdle(customer);
    // Replacing the later turn would withdraw the pending refund.
    expect(await getButton(customer, 'Edit').count()).toBe(1);
    expect(await getButton(customer, 'Regenerate').count()).toBe(0);

    const manager = await logIn('manager@south');
    await waitForText(manager, html);
    await expectAccessiblePage(manager);
    await manager.getByLabel('Reason for declining').focus();
    await manager.keyboard.type(`No photo ${html}`);
    await manager.keyboard.press('Tab');
    await manager.keyboard.press('Enter');
    await pollTexts(manager, '.request .tag').toEqual(['Declined']);
    await pollTexts(manager, ':focus').toEqual(['Decline']);

    await pollTexts(customer, '.refund p').toEqual([`No photo ${html}`]);
    await waitForText(customer, 'that refund was not made.');
    await customer.reload();
    await pollTexts(customer, '.refund p').toEqual([`No photo ${html}`]);
    for (const page of [customer, manager]) expect(await page.locator('img, b').count()).toBe(0);
    await getButton(customer, 'Regenerate').waitFor();
    await expectAccessiblePage(customer);

    await getButton(customer, 'Regenerate').click();
    await pollTexts(customer, '.assistant:last-child .bubble').toEqual([expect.stringMatching(/returns policy\.$/)]);
    await waitUntilIdle(customer);
    await pollTexts(customer, '.refund p').toEqual([`No photo ${html}`]);
  });

  test('edits a message, withdraws its refund request, and regenerates the reply', async () => {
    const customer = await requestRefund('south', 'Refund order 1001, by mistake');
    const manager = await logIn('manager@south');
    await waitForText(manager, 'by mistake');
    await getButton(customer, 'Edit').press('Enter');
    await customer.getByLabel('Edited message').fill('Where is order 1002?');
    await customer.keyboard.press('Enter');
    await pollTexts(customer, '.bubble').toEqual(['Where is order 1002?', 'Order 1002 (Wool blanket) is on its way.']);
    await pollTexts(getCard(manager, 'by mistake'), '.tag').toEqual(['Closed']);
    expect(await getInput(customer).evaluate((input) => input === document.activeElement)).toBe(true);

    const response = customer.waitForResponse('**/api/chat');
    await getButton(customer, 'Regenerate').click();
    await response;
    await waitForText(customer, 'is on its way.');
    await customer.reload();
    await pollTexts(customer, '.bubble').toEqual(['Where is order 1002?', 'Order 1002 (Wool blanket) is on its way.']);
  });

  test('lists, opens, renames and deletes the user’s own chats', async () => {
    const customer = await openPage(browser, cluster.origin);
    await expectAccessiblePage(customer);
    await saveScreenshot(customer, 'log-in');
    await customer.locator('section', { hasText: 'North' }).getByRole('link', { name: 'Customer' }).click();
    await waitForText(customer, 'How can we help?');
    await saveScreenshot(customer, 'welcome');
    const links = customer.getByRole('navigation').getByRole('link');
    for (const text of ['Order A', 'Order B']) {
      await links.getByText('New chat').click();
      await sendMessage(customer, text);
      await links.getByText(text).waitFor();
    }
    await pollTexts(customer, 'nav li:nth-child(-n+2) a').toEqual(['Order B', 'Order A']);
    await links.getByText('Order A').click();
    await pollTexts(customer, '.user .bubble').toEqual(['Order A']);

    const otherCustomer = await openPage(browser, customer.url().replace('north', 'south'));
    await waitForText(otherCustomer, 'How can we help?');

    customer.on('dialog', (dialog) => dialog.accept('Kettle'));
    await getButton(customer, 'Rename').click();
    await links.getByText('Kettle').waitFor();
    await getButton(customer, 'Delete').click();
    await waitForText(customer, 'How can we help?');
    await links.getByText('Order B').waitFor();
    expect(await links.getByText(/Kettle|Order A/).count()).toBe(0);
  });

  test('sends once on a double click, shows activity, rejoins after a reload, and stops', async () => {
    const customer = await logIn('customer@north');
    const postCount = cluster.findRequests(/^POST/).length;
    await getInput(customer).fill(LONG_PROMPT);
    const { x, y } = await getButton(customer, 'Send').boundingBox();
    await getButton(customer, 'Send').dblclick();
    await waitForText(customer, 'You wrote');
    await customer.mouse.click(x + 10, y + 10);
    await pollTexts(customer, '[role=status]').toEqual(['Working…']);

    await customer.reload();
    await pollTexts(customer, '.assistant .bubble').toEqual([expect.stringMatching(/^You wrote “Say( la)+ ?$/)]);
    expect(cluster.findRequests(/^POST/)).toHaveLength(postCount + 1);
    await getButton(customer, 'Stop').click();
    await waitForText(customer, 'The reply was stopped.');
    await customer.reload();
    await waitForText(customer, 'The reply was stopped.');
    await pollTexts(customer, '[role=status]').toEqual(['']);
  });

  test('explains a reply whose process is killed, and resumes it in the other process', async () => {
    onTestFinished(cluster.startBackends);
    const customer = await logIn('customer@north');
    await sendMessage(customer, LONG_PROMPT);
    await waitForText(customer, 'You wrote');
    await cluster.killBackend(cluster.findRequests(/^POST \/api\/chat$/).at(-1).backend);

    await waitForText(customer, 'The reply was interrupted.');
    await saveScreenshot(customer, 'interrupted');
    await getButton(customer, 'Try again').click();
    await waitForText(customer, 'You wrote');
    await getButton(customer, 'Stop').click();
    await waitForText(customer, 'The reply was stopped.');
    expect(await customer.locator('.user').count()).toBe(1);
  });

  test('reports an outage, marks a message as unsent, and keeps a pending refund', async () => {
    onTestFinished(cluster.startBackends);
    const customer = await requestRefund('south', 'Refund order 1002, it is torn');
    const manager = await logIn('manager@south');
    await waitForText(manager, 'it is torn');
    await cluster.killBackends();
    for (const page of [customer, manager])
      await pollTexts(page, '[role=alert]').toEqual([`${UNREACHABLE_TEXT} Retrying…`]);

    await sendMessage(customer, 'Where is order 1001?');
    await pollTexts(customer, '.unsent p').toEqual(['Where is order 1001?', `Not sent. ${UNREACHABLE_TEXT}`]);
    await getButton(getCard(manager, 'it is torn'), 'Approve').click();
    await waitForText(manager, `Your decision is not confirmed. ${UNREACHABLE_TEXT}`);
    await saveScreenshot(customer, 'outage');

    await cluster.startBackends();
    await pollTexts(customer, '[role=alert]').toEqual([`Not sent. ${UNREACHABLE_TEXT}`]);
    await getButton(customer, 'Send again').click();
    await waitForText(customer, 'is delivered.');
    await getButton(getCard(manager, 'it is torn'), 'Approve').click();
    await pollTexts(customer, '.refund .tag').toEqual(['Refunded']);
    await pollTexts(customer, '.user .bubble').toEqual(['Refund order 1002, it is torn', 'Where is order 1001?']);
  });

  test('recovers from a failed history load, a lost response and a failed edit', async () => {
    const customer = await logIn('customer@north');
    await customer.route('**/messages', (route) => route.abort());
    await customer.reload();
    await waitForText(customer, 'This chat could not be loaded.');
    await pollTexts(customer, '[role=alert]').toEqual([`${UNREACHABLE_TEXT} Retrying…`]);
    await customer.unrouteAll();
    await waitForText(customer, 'How can we help?');

    // The server stores the message, but the page receives no response.
    const { promise: isReleased, resolve: releaseRequest } = Promise.withResolvers();
    await customer.route('**/api/chat', async (route) => {
      if (route.request().method() !== 'POST') return route.continue();
      await isReleased;
      await route.fetch();
      await route.abort();
    });
    await sendMessage(customer, 'Where is order 1001?');
    await pollTexts(customer, '.unsent .bubble, [role=status]').toEqual(['Where is order 1001?', 'Sending…']);
    releaseRequest();
    const expectedTexts = ['Where is order 1001?', 'Order 1001 (Enamel kettle) is delivered.'];
    await pollTexts(customer, '.bubble, [role=alert]').toEqual(expectedTexts);

    await customer.route('**/api/chat', (route) => route.abort());
    await getButton(customer, 'Edit').click();
    await customer.getByLabel('Edited message').fill('Which order?');
    await getButton(customer, 'Save').click();
    await waitForText(customer, `Edit not sent. ${UNREACHABLE_TEXT}`);
    await pollTexts(customer, '.bubble').toEqual([...expectedTexts, 'Which order?']);
    await customer.unrouteAll();
    await getButton(customer, 'Send again').click();
    await pollTexts(customer, '.bubble').toEqual(['Which order?', 'Which order do you mean? You have 1001 and 1002.']);
  });

  test('fits every control on a phone with text at 200%', async () => {
    async function expectNoOverflow(page, name) {
      await page.setViewportSize({ width: 360, height: 740 });
      await (await page.context().newCDPSession(page)).send('Page.setFontSizes', { fontSizes: { standard: 32 } });
      await page.waitForFunction(() => getComputedStyle(document.body).fontSize === '32px');
      await saveScreenshot(page, `phone-${name}`);
      const overflowing = await page.locator('button, a, input, .card, .bubble').evaluateAll((elements) =>
        elements
          .filter((element) => {
            const { left, right } = element.getBoundingClientRect();
            return (
              left < 0 || right > innerWidth || (element.matches('button') && element.scrollWidth > element.clientWidth)
            );
          })
          .map((element) => element.outerHTML),
      );
      expect(overflowing).toEqual([]);
    }

    const customer = await requestRefund('north', 'Refund $7 of order 1002, a thread is loose');
    await expectNoOverflow(customer, 'chats');
    await customer.locator('summary').click();
    await expectNoOverflow(customer, 'customer');
    await getButton(customer, 'Edit').click();
    await customer.emulateMedia({ colorScheme: 'dark' });
    await expectNoOverflow(customer, 'edit');
    await expectAccessiblePage(customer);
    const manager = await logIn('manager@north');
    await waitForText(manager, 'a thread is loose');
    await expectNoOverflow(manager, 'manager');
    await getButton(getCard(manager, 'a thread is loose'), 'Approve').focus();
    await saveScreenshot(manager, 'phone-decision');
    await expectNoOverflow(await openPage(browser, cluster.origin), 'log-in');
  });
});
