import { Agent, inMemory } from 'keelson';
import { scripted } from 'keelson/testing';
import { describe, test, vi } from 'vitest';
import { SpendingRecorder } from '../../../src/spending/spending-recorder.ts';
import {
  chromiumPath,
  expectAccessibleThemes,
  getLink,
  pollTexts,
  useBrowser,
  waitForText,
} from '../../test/browser.ts';
import { serveStudio } from '../../test/server.ts';

const DAY_MS = 86_400_000;
const getCells = (label) => `table[aria-label="${label}"] td`;

/** Records two priced calls on each of the last 20 days, and an unpriced one 10 days ago. */
async function recordCalls(memory) {
  const recorder = new SpendingRecorder(memory);
  const now = Date.now();
  const clock = vi.spyOn(Date, 'now');
  const usage = { inputTokens: 1000, outputTokens: 200, totalTokens: 1200, cachedInputTokens: 750 };
  for (let age = 0; age < 20; age++) {
    clock.mockReturnValue(now - age * DAY_MS);
    recorder.add({ model: 'openai/gpt-5', agent: 'support', usage: { ...usage, costUsd: 1 + (age % 5) } });
    recorder.add({ model: 'anthropic/claude-haiku', agent: 'triage', usage: { ...usage, costUsd: 0.5 } });
    if (age === 10) recorder.add({ model: 'local/llama', agent: 'triage', usage: { ...usage, cachedInputTokens: 0 } });
  }
  clock.mockRestore();
  await recorder.flush();
}

async function chargeAccount(memory, account, limit, price = undefined) {
  const provider = scripted([{ text: 'Hi', usage: { inputTokens: 8000, outputTokens: 1000 } }], { price });
  await Agent.builder()
    .provider(provider)
    .memory(memory)
    .maxTokens(10)
    .budget({ ...limit, per: () => account })
    .build()
    .execute('Hi');
}

describe.skipIf(!chromiumPath)('Spending', () => {
  const openPage = useBrowser();

  test('shows accounts against their caps without traces, and then the calls by day, model and agent', async () => {
    const memory = inMemory();
    await chargeAccount(memory, 'acme', { usd: 20 }, { input: 1000, output: 2000 });
    await chargeAccount(memory, 'globex', { tokens: 10_000 });
    const page = await openPage(`${await serveStudio({ memory, readOnly: true })}#/spending`);
    await waitForText(page, 'No model calls in this period');
    await pollTexts(page, getCells('By account')).toEqual([
      ...['globex', '90%', 'Unpriced', '9,000', '–', '10,000 tokens'],
      ...['acme', '50%', '$10.00', '9,000', '–', '$20.00'],
    ]);

    await recordCalls(memory);
    await page.reload();
    await page.locator('canvas').waitFor();
    await pollTexts(page, '.stat-value').toEqual(['≥ $70.00', '41,000', '8,200', '73.2%']);
    await pollTexts(page, getCells('By model')).toEqual([
      ...['openai/gpt-5', '$60.00', '24,000', '75%'],
      ...['anthropic/claude-haiku', '$10.00', '24,000', '75%'],
      ...['local/llama', 'Unpriced', '1,200', '0%'],
    ]);
    await waitForText(page.getByRole('table', { name: 'By agent' }), '≥ $10.00');
    await expectAccessibleThemes(page, 'spending');

    await page.getByLabel('Period').selectOption('7');
    await getLink(page, 'Show as a table').click();
    await getLink(page, 'Cache hit rate').click();
    await page.reload();
    await pollTexts(page, `${getCells('By day')}:nth-child(3)`).toEqual([
      '$1.50',
      '$2.50',
      '$3.50',
      '$4.50',
      '$5.50',
      '$1.50',
      '$2.50',
    ]);
  });
});
