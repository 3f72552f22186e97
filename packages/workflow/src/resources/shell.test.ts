import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Runtime } from 'keelson/workflow';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { createCallResponse, createTempDirectory, createTestCrew, hasToolResult } from '../../test/crew.ts';

function createShellCrew(entry, input, otherTools = []) {
  const reply = (request) =>
    hasToolResult(request) ? request.messages.at(-1).content : createCallResponse('shell', input);
  const declared = [{ name: 'shell', ...entry }, ...otherTools];
  return createTestCrew([{ id: 'a', tools: ['shell'], reply }], { declared }).runtime;
}

function createStepCrew(step) {
  const directory = createTempDirectory({ 'agents.yaml': JSON.stringify({ steps: [{ id: 'a', ...step }] }) });
  return { directory, runtime: Runtime.fromFile(join(directory, 'agents.yaml')) };
}

beforeEach(() => void vi.stubEnv('HOME', createTempDirectory()));
afterEach(() => vi.unstubAllEnvs());

test('a job ends with the run of the crew', async () => {
  const input = { command: 'echo "$$ ready"; exec sleep 100', background: true, wait_for: 'ready' };
  const { output } = await createShellCrew({ approval: false }, input).run();
  expect(output).toContain('[running');
  expect(() => process.kill(Number.parseInt(output, 10), 0)).toThrow('ESRCH');
});

test.each([
  [{ max_timeout: '2s' }, { timeout_ms: 2001 }, '2000'],
  [{ job_timeout: '50ms' }, { background: true, timeout_ms: 60_000 }, 'timed out after 50 ms'],
  [{ max_jobs: 0 }, { background: true }, 'background'],
])('the shell takes %j', async (extra, input, expected) => {
  const { output } = await createShellCrew({ approval: false, extra }, { command: 'sleep 100', ...input }).run();
  expect(output).toContain(expected);
});

test.each([
  [{ run: 'true', sandbox: { allow_hosts: ['https://example.com'] } }, /agents.yaml:1.*no scheme/s],
  [{ run: 'true', sandbox: { allow_host: [] } }, /allow_hosts/],
  [{ approval: 'Continue?', sandbox: true }, /sandbox applies only to a step with run/],
])('rejects the step %j', (step, message) => {
  expect(() => createStepCrew(step)).toThrow(message);
});

describe.runIf(process.platform === 'linux')('sandbox', () => {
  test("the shell needs no approval, and applies the crew's protection with its own", async () => {
    const base_dir = createTempDirectory({ 'a.csv': 'hunter2', 'b.txt': 'hunter2', 'c.md': 'visible\n' });
    const entry = { base_dir, extra: { sandbox: { protect: ['*.txt'] } } };
    const fileTool = { name: 'read_file', base_dir, extra: { protect: ['*.csv'] } };
    const { output } = await createShellCrew(entry, { command: 'cat c.md a.csv b.txt' }, [fileTool]).run();
    expect(output).toMatch(/^visible\ncat: a.csv: Permission denied\ncat: b.txt: Permission denied/);
    expect((await createShellCrew({ ...entry, approval: true }, { command: 'true' }).run()).status).toBe(
      'needs_approval',
    );
  });

  test("a step writes only its directory and the listed paths, and not the crew's file", async () => {
    const [listed, outside] = [createTempDirectory(), createTempDirectory()];
    const run = `touch made ${listed}/made ${outside}/made; echo changed >agents.yaml`;
    const { runtime, directory } = createStepCrew({ run, sandbox: { allow_write: [listed] } });
    await expect(runtime.run()).rejects.toThrow(/Read-only file system\n\[sandbox: writes are limited/);
    expect([directory, listed, outside].map((path) => readdirSync(path).includes('made'))).toEqual([true, true, false]);
    expect(readFileSync(join(directory, 'agents.yaml'), 'utf8')).toContain('steps');
  });
});
