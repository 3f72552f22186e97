import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { llamaServer, startLlama } from '../../test/support/llama.ts';

const root = new URL('../../', import.meta.url);
const runExample = (...args) =>
  promisify(execFile)(process.execPath, ['--conditions=keelson-source', 'examples/crew/start.ts', ...args], {
    cwd: root,
  });

test('without --model it prints a notice first, and reports on the real files', async () => {
  const { stdout } = await runExample();
  expect(stdout).toMatch(/^Scripted model/);
  const { description } = JSON.parse(readFileSync(new URL('packages/cli/package.json', root), 'utf8'));
  expect(stdout).toContain('# A tour of 4 packages');
  expect(stdout).toContain(`- @keelson/cli: ${description.replace('Keelson: ', '')}. It needs `);
});

test.skipIf(!llamaServer)('with --model it runs on a real llama-server', async () => {
  const llama = await startLlama();
  onTestFinished(llama.stop);
  const { stdout } = await runExample(
    '--model',
    `llamacpp/${llama.model}`,
    '--base-url',
    llama.baseURL,
    '--set',
    'packages=["core"]',
    '--json',
  );
  const result = JSON.parse(stdout);
  expect(Object.keys(result.agentOutputs)).toEqual(['reader', 'writer', 'critic']);
  expect(result.output).not.toBe('');
  expect(result.usage.estimated).toBeUndefined();
});
