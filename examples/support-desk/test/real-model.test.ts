import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { chromiumPath, getButton, launchBrowser, pollTexts, waitForText } from '../../../test/support/browser.ts';
import { llamaServer, startLlama } from '../../../test/support/llama.ts';
import { startCluster, startDesk, startHttpServer } from './cluster.ts';
import { openPage, sendMessage, waitUntilIdle } from './pages.ts';

test.each([
  ['llamacpp/tiny', 'Pass --price'],
  ['openai/gpt-5', 'OPENAI_API_KEY'],
])('with only --model %s, the server exits and names the missing setting', async (model, expectedMessage) => {
  await expect(startDesk(['--model', model, '--port', '0', '--db', ':memory:'])).rejects.toThrow(expectedMessage);
});

/**
 * The test model is untrained, so this proxy restricts request `n` to `calls[n]`, which llama-server's grammar then
 * enforces. It also records the usage that llama-server reports.
 */
async function startModelProxy(baseURL, calls) {
  const usages = [];
  const { origin, close } = await startHttpServer(async (incoming, outgoing) => {
    const url = new URL(incoming.url, baseURL);
    const body = incoming.method === 'POST' ? await json(incoming) : undefined;
    const call = body && calls[usages.length];
    if (call) {
      const definition = body.tools.find((tool) => tool.function.name === call.name);
      for (const [name, value] of Object.entries(call.arguments ?? {}))
        definition.function.parameters.properties[name] = { const: value };
      Object.assign(body, { tools: [definition], tool_choice: 'required', parallel_tool_calls: false });
    }
    const response = await fetch(url, { method: incoming.method, body: JSON.stringify(body) });
    const text = await response.text();
    const usageLine = text.split('\n').findLast((line) => line.includes('"usage"'));
    if (usageLine) usages.push(JSON.parse(usageLine.replace(/^data: /, '')).usage);
    outgoing.writeHead(response.status, { 'content-type': response.headers.get('content-type') }).end(text);
  });
  onTestFinished(close);
  return { baseURL: `${origin}/v1`, usages };
}

test.skipIf(!llamaServer || !chromiumPath)(
  'with llama-server, a refund is paid, its usage is charged, and the cap holds across a restart',
  { timeout: 180_000 },
  async () => {
    const [llama, browser] = await Promise.all([startLlama(), launchBrowser()]);
    onTestFinished(() => Promise.all([llama.stop(), browser.close()]));
    const { baseURL, usages } = await startModelProxy(llama.baseURL, [
      { name: 'transfer_to_refunds' },
      { name: 'refund', arguments: { orderId: '1001', amount: 48 } },
    ]);
    const cluster = await startCluster(['--model', 'llamacpp/tiny', '--price', '10,20', '--cap', '0.08'], {
      LLAMACPP_BASE_URL: baseURL,
    });
    onTestFinished(cluster.close);
    const logIn = (user) => openPage(browser, `${cluster.origin}/?as=${user}`);
    const sumUsage = (field) => usages.reduce((sum, usage) => sum + usage[field], 0);
    const getExpectedUsd = () => (sumUsage('prompt_tokens') * 10 + sumUsage('completion_tokens') * 20) / 1e6;

    const [customer, manager] = [await logIn('customer@north'), await logIn('manager@north')];
    await sendMessage(customer, 'Refund order 1001');
    await waitForText(customer, 'A refund specialist has joined');
    await getButton(manager, 'Approve').click();
    await pollTexts(manager, '.request .tag').toEqual(['Approved']);
    await pollTexts(manager, 'li').toEqual(['Order 1001 $48.00']);
    await pollTexts(customer, '.refund .tag').toEqual(['Refunded']);
    await customer.locator('.refund ~ .bubble').waitFor();
    expect(usages).toHaveLength(3);

    // Each byte is a token, so a few of these messages exhaust the cap.
    for (let turn = 2; turn < 10 && !(await customer.getByText('spending limit').count()); turn++) {
      await sendMessage(customer, 'Thank you. '.repeat(30));
      await customer
        .locator('.assistant')
        .nth(turn - 1)
        .waitFor();
      await waitUntilIdle(customer);
    }
    await waitForText(customer, 'The spending limit has been reached.');
    await waitForText(manager, `${sumUsage('total_tokens').toLocaleString('en')} tokens`);
    expect(Number(await manager.getByRole('progressbar').getAttribute('value'))).toBeCloseTo(getExpectedUsd(), 8);
    expect(getExpectedUsd()).toBeLessThanOrEqual(0.08);

    const requestCount = usages.length;
    await cluster.killBackends();
    await cluster.startBackends();
    await customer.reload();
    await sendMessage(customer, 'Hello?');
    await pollTexts(customer, '.assistant .alert').toEqual(Array(2).fill('The spending limit has been reached.'));
    expect(usages).toHaveLength(requestCount);

    await sendMessage(await logIn('customer@south'), 'Hello');
    await expect.poll(() => usages.length, { timeout: 30_000 }).toBeGreaterThan(requestCount + 1);
  },
);
