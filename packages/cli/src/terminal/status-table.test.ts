import * as fc from 'fast-check';
import { NO_USAGE } from 'keelson';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { StatusTable } from './status-table.ts';

const textArbitrary = fc.oneof(
  fc.string({ unit: 'grapheme', minLength: 1 }),
  fc.string({ unit: 'binary-ascii', minLength: 1 }),
);

test('the table fits any window, and contains no control character', async () => {
  const widthArbitrary = fc.integer({ min: 10, max: 100 });
  const property = fc.property(
    fc.uniqueArray(textArbitrary, { minLength: 1 }),
    widthArbitrary,
    fc.integer({ min: 1, max: 12 }),
    (agents, width, height) => {
      const table = new StatusTable();
      table.applyEvent({ type: 'run-start', name: agents[0], agents }, 0);
      table.applyEvent({ type: 'agent-start', agent: agents[0] }, 0);
      const lines = table.renderLines(1000, width, height, false);
      expect(lines.length).toBeLessThanOrEqual(height);
      expect(lines.filter((line) => stringWidth(line) > width || /\p{Cc}/u.test(line))).toEqual([]);
    },
  );
  await fc.assert(property);
});

test('with more agents than rows, running agents stay visible, with their tokens and cost', () => {
  const table = new StatusTable();
  table.applyEvent({ type: 'run-start', name: 'crew', agents: Array.from({ length: 50 }, (_, i) => `a${i}`) }, 0);
  table.applyEvent({ type: 'agent-start', agent: 'a40' }, 500);
  table.applyEvent({ type: 'step', agent: 'a40', usage: { ...NO_USAGE, totalTokens: 1200, costUsd: 0.25 } }, 900);
  expect(table.renderLines(2000, 80, 4, false)).toEqual([
    '· a0   waiting',
    '⠋ a40  thinking         1.5s  1,200 tokens, $0.2500',
    '  … and 48 more',
    'crew: 0/50 done, 2.0s, 1,200 tokens, $0.2500',
  ]);
});

test('colors the status icon even if stdout is not a terminal', () => {
  const table = new StatusTable();
  table.applyEvent({ type: 'run-start', name: 'crew', agents: ['a'] }, 0);
  expect(table.renderLines(0, 80, 4, true)[0]).toBe('\x1b[90m·\x1b[39m a  waiting');
});

test('a map shows its finished items and their tokens, and a loop its iteration', () => {
  const table = new StatusTable();
  const usage = { ...NO_USAGE, totalTokens: 5 };
  for (const event of [
    { type: 'run-start', name: 'crew', agents: ['map', 'check'], steps: ['check'] },
    { type: 'agent-start', agent: 'map' },
    { type: 'agent-expand', agent: 'map', itemCount: 30 },
    { type: 'agent-start', agent: 'map[0..9]', parent: 'map' },
    { type: 'step', agent: 'map[0..9]', usage },
    { type: 'agent-end', agent: 'map[0..9]', parent: 'map', report: { status: 'done', usage } },
    { type: 'agent-repeat', agent: 'check', iteration: 2, body: ['check'] },
    { type: 'agent-start', agent: 'check' },
  ])
    table.applyEvent(event, 0);
  expect(table.renderLines(0, 80, 10, false).join('\n')).toMatch(/map +10\/30 .*5 tokens\n. check #2 +running/);
});
