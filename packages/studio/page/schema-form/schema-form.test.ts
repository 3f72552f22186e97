import { Agent, tool } from 'keelson';
import { scripted } from 'keelson/testing';
import { describe, expect, test } from 'vitest';
import {
  chromiumPath,
  expectAccessibleThemes,
  getButton,
  pollTexts,
  useBrowser,
  waitForText,
} from '../test/browser.ts';
import { serveStudio } from '../test/server.ts';

const SCHEMA = {
  type: 'object',
  properties: {
    email: { type: 'string', format: 'email', description: 'Where the receipt is sent' },
    speed: { enum: ['standard', 'express'], default: 'standard' },
    gift: { type: 'boolean', default: true },
    insured: { type: 'boolean' },
    coupon: { anyOf: [{ type: 'string' }, { type: 'null' }] },
    lines: { type: 'array', minItems: 1, items: { $ref: '#/$defs/line' } },
    address: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
    labels: { type: 'object', additionalProperties: { type: 'number' } },
  },
  required: ['email', 'coupon', 'lines'],
  $defs: {
    line: {
      type: 'object',
      properties: { sku: { type: 'string' }, count: { type: 'integer', default: 1 }, part: { $ref: '#/$defs/line' } },
      required: ['sku'],
    },
  },
};

describe.skipIf(!chromiumPath)('the form of a JSON Schema', () => {
  const openPage = useBrowser();

  test('shows errors beside their fields, switches to JSON and back, and submits the value', async () => {
    const calls = [];
    const order = tool({
      name: 'order',
      description: 'Places an order.',
      inputSchema: SCHEMA,
      execute: (input) => calls.push(input),
    });
    const agent = Agent.builder().provider(scripted([])).tool(order).build();
    const page = await openPage(`${await serveStudio({ agents: [agent] })}#/tools`);
    const pollErrors = () => pollTexts(page, '.field-error');
    await getButton(page, 'Call').click();
    await pollErrors().toEqual(['This field is required.', 'Must not have fewer than 1 items.']);
    await page.keyboard.type('not an address');
    await getButton(page, 'Add to lines').click();
    await getButton(page, 'Add to lines').click();
    await page.getByLabel('sku').last().fill('B-2');
    await getButton(page, 'Remove lines 1').click();
    await page.getByLabel('count').fill('1.5');
    await page.getByLabel('labels').fill('{ "weight": "heavy" }');
    await getButton(page, 'Call').click();
    await pollErrors().toEqual(['Must match format "email".', 'Must be integer.', 'weight: Must be number.']);
    await expectAccessibleThemes(page, 'schema-form');

    await page.getByLabel('email').fill('a@example.com');
    await page.getByLabel('count').fill('2');
    await page.getByLabel('labels').fill('');
    await page.getByLabel('gift').uncheck();
    await page.getByLabel('insured').selectOption('false');
    await getButton(page, 'Add address').click();
    await page.getByLabel('city').fill('Oslo');
    await getButton(page, 'Edit as JSON').click();
    const editor = page.getByLabel('Arguments as JSON');
    const lines = [{ sku: 'B-2', count: 2 }];
    const expected = {
      email: 'a@example.com',
      speed: 'standard',
      gift: false,
      insured: false,
      coupon: null,
      lines,
      address: { city: 'Oslo' },
    };
    expect(JSON.parse(await editor.inputValue())).toEqual(expected);
    await editor.fill(JSON.stringify({ ...expected, extra: 1 }));
    await getButton(page, 'Edit as a form').click();
    await waitForText(page, 'The fields cannot hold this value');
    await editor.fill(JSON.stringify({ ...expected, speed: 'express' }));
    await getButton(page, 'Edit as a form').click();
    await getButton(page, 'Call').click();
    await waitForText(page, 'Success');
    expect(calls).toEqual([{ ...expected, speed: 'express' }]);
  });
});
