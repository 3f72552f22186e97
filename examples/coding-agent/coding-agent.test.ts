import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { llamaServer, startLlama } from '../../test/support/llama.ts';

const runNode = (args, options) => promisify(execFile)(process.execPath, args, options);

async function runExample(flags = [], extraEnv = {}) {
  const temporaryDirectory = mkdtempSync(join(tmpdir(), 'keelson-example-'));
  onTestFinished(() => rmSync(temporaryDirectory, { recursive: true, force: true, maxRetries: 3 }));
  const env = { ...process.env, TMPDIR: temporaryDirectory, ...extraEnv };
  return (await runNode(['--conditions=keelson-source', 'main.ts', ...flags], { cwd: import.meta.dirname, env }))
    .stdout;
}

test.runIf(process.platform === 'linux')(
  'the agent fixes the failing test in a copy of the project, and the process exits',
  async () => {
    const stdout = await runExample();
    expect(stdout).toContain('Model: scripted');
    expect(stdout).toContain('Orders of $50.00 or more ship free.');
    expect(stdout).toContain('Screenshot: image/png. Order: {"id":1027,"totalCents":5000}.');
    expect(stdout).toContain('Tests before: fail. After: pass. Server: Free shipping: 0 cents');
    const cwd = /^Project: (.*)/m.exec(stdout)[1];
    expect((await runNode(['--test', '--test-reporter=tap'], { cwd })).stdout).toContain('# pass 3');
    expect(readFileSync(join(import.meta.dirname, 'project/shipping.mjs'), 'utf8')).toContain('totalCents > 5000');
  },
);

test.skipIf(!llamaServer)('a real model accepts the tool definitions, calls one and responds', async () => {
  const llama = await startLlama({ contextWindow: 32_768 });
  onTestFinished(llama.stop);
  const stdout = await runExample(['--model', 'llamacpp/tiny'], { LLAMACPP_BASE_URL: llama.baseURL });
  expect(stdout).toMatch(/^Model: llamacpp\/tiny\n.*\n\n> \w+ \{.*\}\n\n\S/);
});
