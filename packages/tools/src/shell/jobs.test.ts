import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inMemory } from 'keelson';
import { allowCommands } from 'keelson/steering';
import { shellTool } from 'keelson/tools';
import { expect, test } from 'vitest';
import { createShell, getJobId, spawnApplication, waitForExit } from '../../test/shell.ts';
import { createTempDirectory, expectError, isRunning } from '../../test/support.ts';

const UNRESTRICTED = { needsApproval: false };
const SLEEPING_JOB = { command: 'sleep 100 & echo "$! ready"; wait', background: true, wait_for: 'ready' };
const waitForFile = (name) => `until [ -e ${name} ]; do sleep 0.01; done`;

async function startSleepingJob({ getContent }, sessionId = 'main') {
  const content = await getContent(SLEEPING_JOB, sessionId);
  const pid = Number.parseInt(content, 10);
  expect(isRunning(pid)).toBe(true);
  return { pid, job_id: getJobId(content) };
}

test('a job runs across turns, and each read returns only new output', async () => {
  const { call, getContent, cwd } = createShell(UNRESTRICTED);
  const command = `echo one; ${waitForFile('a')}; printf 'two\\n\\033[1mpro\\033[0mmpt: '; ${waitForFile('b')}; echo three; exit 4`;
  const started = await getContent({ command, background: true, wait_for: 'one' });
  const job_id = getJobId(started);
  const status = `[running as job_id "${job_id}"]`;
  expect(started).toBe(`one\n${status}`);
  expect(await getContent({ job_id, wait_for: 'one', timeout_ms: 20 })).toBe(`(no new output)\n${status}`);
  writeFileSync(join(cwd, 'a'), '');
  expect(await getContent({ job_id, wait_for: 'prompt:' })).toBe(`two\nprompt:\n${status}`);
  writeFileSync(join(cwd, 'b'), '');
  expect(await call({ job_id, timeout_ms: 60_000 })).toMatchObject({
    content: 'prompt: three\n[exit code 4]',
    isError: true,
  });
  expect(await getContent({ job_id, offset: 0 })).toBe('one\ntwo\nprompt: three\n[bytes 0 to 30 of 30]\n[exit code 4]');
});

test('stop terminates the process group, and returns the last output', async () => {
  const shell = createShell(UNRESTRICTED);
  const { pid, job_id } = await startSleepingJob(shell);
  expect(await shell.call({ job_id, stop: true })).toMatchObject({
    content: '(no new output)\n[stopped]',
    isError: false,
  });
  await waitForExit(pid);
});

test('another session, a fork and a session with the same id in another store cannot reach a job', async () => {
  const shell = createShell(UNRESTRICTED);
  const { pid, job_id } = await startSleepingJob(shell);
  await shell.agent.session('main').fork({ at: 4, id: 'fork' });
  const otherStore = createShell(UNRESTRICTED, { cwd: shell.cwd });
  for (const [{ getContent }, sessionId] of [
    [shell, 'other'],
    [shell, 'fork'],
    [otherStore, 'main'],
  ]) {
    expect(await getContent({ job_id, stop: true }, sessionId)).toMatch(/There is no job.*Running jobs: none/);
  }
  expect(isRunning(pid)).toBe(true);
});

test('an agent that is built again reaches the jobs of its session, unless its shell has other options', async () => {
  const memory = inMemory();
  const context = { cwd: createTempDirectory(), configure: (builder) => builder.memory(memory) };
  const { job_id } = await startSleepingJob(createShell(UNRESTRICTED, context));
  expect(await createShell(UNRESTRICTED, context).getContent({ job_id })).toContain('[running');
  expect(await createShell({ ...UNRESTRICTED, env: { A: '1' } }, context).getContent({ job_id })).toContain('no job');
});

test('deleting a session ends its jobs, and close() ends those of every session', async () => {
  const shell = createShell(UNRESTRICTED);
  const [first, second] = [await startSleepingJob(shell, 'a'), await startSleepingJob(shell, 'b')];
  await shell.agent.session('a').delete();
  await waitForExit(first.pid);
  expect(isRunning(second.pid)).toBe(true);
  await shell.tool.close();
  await waitForExit(second.pid);
  expect(await shell.getContent('echo reopened', 'b')).toBe('reopened\n[exit code 0]');
});

test('a one-off run ends its jobs', async () => {
  const { messages } = await createShell(UNRESTRICTED).agent.execute(JSON.stringify(SLEEPING_JOB));
  expect(messages[2].content).toContain('[running');
  await waitForExit(Number.parseInt(messages[2].content, 10));
});

test.each([
  ['exits', ''],
  ['is killed', 'process.kill(process.pid, "SIGKILL")'],
])('a job does not keep the application alive, and ends when it %s', async (_, epilogue) => {
  const application = spawnApplication(UNRESTRICTED, SLEEPING_JOB, { cwd: createTempDirectory(), epilogue });
  const [[output]] = await Promise.all([once(application.stdout, 'data'), once(application, 'exit')]);
  expect(String(output)).toContain('[running');
  await waitForExit(Number.parseInt(output, 10));
});

test('an abort ends a wait, and leaves the job running', async () => {
  const controller = new AbortController();
  const configure = (builder) =>
    builder.onToolCall(({ arguments: input }) => input.job_id && setTimeout(() => controller.abort(), 20));
  const shell = createShell(UNRESTRICTED, { configure });
  const { pid, job_id } = await startSleepingJob(shell);
  const wait = shell.call({ job_id, timeout_ms: 90_000 }, 'main', { signal: controller.signal });
  await expect(wait).rejects.toMatchObject({ code: 'aborted' });
  expect(isRunning(pid)).toBe(true);
});

test('maxJobs limits the running jobs of one session', async () => {
  const shell = createShell({ ...UNRESTRICTED, maxJobs: 1 });
  const { job_id } = await startSleepingJob(shell);
  expect(await shell.getContent(SLEEPING_JOB)).toMatch(new RegExp(`limit of 1 background jobs.*${job_id}`));
  await startSleepingJob(shell, 'other');
  await shell.call({ job_id, stop: true });
  await startSleepingJob(shell);
  expect(await createShell({ ...UNRESTRICTED, maxJobs: 0 }).getContent(SLEEPING_JOB)).toMatch(/background/);
});

test('jobTimeoutMs stops a job', async () => {
  const { call } = createShell({ ...UNRESTRICTED, jobTimeoutMs: 50 });
  const result = await call({ command: 'sleep 100', background: true, timeout_ms: 60_000 });
  expect(result).toMatchObject({ content: expect.stringContaining('timed out after 50 ms'), isError: true });
});

test('the model sets the timeout of a call, up to maxTimeoutMs', async () => {
  const { getContent } = createShell({ ...UNRESTRICTED, timeoutMs: 1, maxTimeoutMs: 60_000 });
  expect(await getContent('sleep 100')).toContain('timed out after 1 ms');
  expect(await getContent({ command: 'sleep 100', timeout_ms: 30 })).toContain('timed out after 30 ms');
  expect(await getContent({ command: 'sleep 0.05', timeout_ms: 60_000 })).toContain('exit code 0');
  expect(await getContent({ command: 'true', timeout_ms: 60_001 })).toMatch(/timeout_ms.*60000/);
  const limited = createShell({ ...UNRESTRICTED, timeoutMs: 5000 });
  expect(await limited.getContent({ command: 'true', timeout_ms: 5001 })).toMatch(/timeout_ms.*5000/);
  expect(() => shellTool({ timeoutMs: 10, maxTimeoutMs: 5 })).toThrow(expectError('invalid_config', 'maxTimeoutMs'));
});

test('starting a job needs approval and passes allowCommands(), and reading it needs neither', async () => {
  const { agent, getContent } = createShell({}, { configure: (builder) => builder.guard(allowCommands(['sleep *'])) });
  const session = agent.session('main');
  const { approvals } = await session.say(JSON.stringify({ command: 'sleep 100', background: true }));
  const job_id = getJobId(JSON.stringify((await session.approve(approvals[0].id)).messages).replaceAll('\\', ''));
  expect(await getContent({ job_id, stop: true })).toContain('[stopped]');
  expect(await getContent({ command: 'touch file', background: true })).toContain('allow-list');
});

test.each([
  [{}, 'either command or job_id'],
  [{ command: 'true', job_id: 'a' }, 'either command or job_id'],
  [{ command: 'true', stop: true }, 'need job_id'],
  [{ command: 'true', wait_for: 'a' }, 'needs background'],
  [{ job_id: 'a', background: true }, 'needs command'],
])('rejects the input %j', async (input, message) => {
  expect(await createShell(UNRESTRICTED).getContent(input)).toContain(message);
});
