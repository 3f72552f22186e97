import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { llamaServer, startLlama } from '../../test/support/llama.ts';

const runExample = async (...args) =>
  (
    await promisify(execFile)(process.execPath, [
      '--conditions=keelson-source',
      `${import.meta.dirname}/main.ts`,
      ...args,
    ])
  ).stdout;

test.each([[[]], [['--hybrid']]])('answers both questions with citations: %j', async (args) => {
  const output = await runExample(...args);
  expect(output).toContain('kept for 35 days.\n  Source: backups.md, Backups > Schedule\n');
  expect(output).toContain('first Monday of each month.\n  Source: backups.md, Backups > Restores\n');
});

test.skipIf(!llamaServer)('runs on a real llama-server', async () => {
  const llama = await startLlama();
  onTestFinished(llama.stop);
  const output = await runExample('--model', `llamacpp/${llama.model}`, '--base-url', llama.baseURL);
  expect(output).toMatch(/kept\?\n\S.*restore\?\n\S/s);
});
