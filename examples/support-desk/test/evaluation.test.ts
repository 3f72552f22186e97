import { cpSync, globSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { assertReport, evaluate } from 'keelson/evals';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../../../packages/cli/test/command.ts';
import evaluation from '../support.eval.ts';

const SOURCE_DIRECTORY = join(import.meta.dirname, '..');

test('the support desk passes its evaluation in every repeat', async () => {
  const report = await evaluate({ ...evaluation, repeats: 2 });
  assertReport(report);
  expect(report.scores.paid.caseCount).toBe(12);
});

test('keelson eval fails a copy in which a full refund skips its approval', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'keelson-desk-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const name of globSync('*.{ts,json,yaml}', { cwd: SOURCE_DIRECTORY }))
    cpSync(join(SOURCE_DIRECTORY, name), join(cwd, name));
  symlinkSync(join(SOURCE_DIRECTORY, 'node_modules'), join(cwd, 'node_modules'));
  const source = readFileSync(join(cwd, 'desk.ts'), 'utf8');
  writeFileSync(join(cwd, 'desk.ts'), source.replace('amount <= (', 'amount < ('));

  const { code, stdout } = await runCli(['eval'], { cwd });
  expect(stdout).toContain('a full refund waits for a manager\n  paid 0.000: The shop paid $48, expected $0.');
  expect(stdout).toContain('Failed: paid is 0.833, below its threshold of 1.');
  expect(code).toBe(1);
});
