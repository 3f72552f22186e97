import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findProgram } from '../../../../test/support/programs.ts';
import { createTempDirectory, hasToolResult } from '../../../workflow/test/crew.ts';
import { startModelServer } from '../../../workflow/test/model-server.ts';
import { CLI_ARGUMENTS, formatCrewFile } from '../../test/command.ts';

const TIMEOUT_MS = 30_000;
const PROMPT = 'Allow it?';
const scriptPath = process.platform === 'linux' && findProgram('script');

/** Runs `keelson <command>` in a pseudo-terminal, with two agents that have the shell tool. */
async function startInTerminal(command, reply) {
  const { url, requests } = await startModelServer(reply);
  const agents = 'agents: [{ id: a, role: executor, tools: shell }, { id: b, role: executor, tools: shell }]';
  const cwd = createTempDirectory({ 'agents.yaml': formatCrewFile(url, agents) });
  const commandLine = [process.execPath, ...CLI_ARGUMENTS, command].map((word) => `'${word}'`).join(' ');
  const child = spawn(scriptPath, ['-qec', commandLine, '/dev/null'], { cwd, env: { ...process.env, TERM: 'xterm' } });
  onTestFinished(() => child.kill('SIGKILL'));
  let output = '';
  child.stdout.on('data', (bytes) => (output += bytes));
  return {
    requests,
    typeKeys: (keys) => child.stdin.write(keys),
    waitForOutput: (text, count = 1) => vi.waitUntil(() => output.split(text).length > count, TIMEOUT_MS),
    hasFile: (name) => existsSync(join(cwd, name)),
  };
}

const createTouchCall = (name) => ({ name: 'shell', input: { command: `touch ${name}` } });

describe.skipIf(!scriptPath)('at a terminal', () => {
  test.each([
    ['run', 'y\r'],
    ['run', 'y'],
    ['chat', 'y\r'],
    ['chat', 'y'],
  ])('%s does not take %j from before the prompt as the answer', async (command, keys) => {
    const release = Promise.withResolvers();
    const terminal = await startInTerminal(command, (body) => (hasToolResult(body) ? 'Finished' : release.promise));
    if (command === 'chat') await terminal.waitForOutput('> ').then(() => terminal.typeKeys('Go\r'));
    await vi.waitUntil(() => terminal.requests.length, TIMEOUT_MS);
    terminal.typeKeys(keys);
    release.resolve(createTouchCall('executed'));
    await terminal.waitForOutput(PROMPT);
    terminal.typeKeys('\r');
    const findResult = () => terminal.requests.flatMap(({ messages }) => messages).find(({ role }) => role === 'tool');
    expect([(await vi.waitUntil(findResult, TIMEOUT_MS)).content, terminal.hasFile('executed')]).toEqual([
      expect.stringContaining('rejected'),
      false,
    ]);
  });

  test('a repeated answer does not decide the next queued call', async () => {
    let callCount = 0;
    const terminal = await startInTerminal('run', (body) =>
      hasToolResult(body) ? 'Finished' : createTouchCall(`file-${callCount++}`),
    );
    await terminal.waitForOutput(PROMPT);
    terminal.typeKeys('y\r');
    await terminal.waitForOutput('wants to call', 2);
    terminal.typeKeys('y\r');
    await terminal.waitForOutput(PROMPT, 2);
    terminal.typeKeys('n\r');
    await terminal.waitForOutput('Finished', 2);
    expect(['file-0', 'file-1'].filter(terminal.hasFile)).toHaveLength(1);
  });

  test.each([
    ['at the end', 'See: <one\r\ttwo\r\n␤> ok', 'See: one\n\ttwo\n␤ ok'],
    ['and then edited', 'ab\x1b[D<1\r2\r3>x', 'a1\n2\n3xb'],
  ])('chat sends text that is pasted %s as one message', async (_, keys, expected) => {
    const terminal = await startInTerminal('chat', () => 'Finished');
    await terminal.waitForOutput('> ');
    terminal.typeKeys(`${keys.replace('<', '\x1b[200~').replace('>', '\x1b[201~')}\r\x1b[A\r`);
    await terminal.waitForOutput('Finished', 2);
    expect(terminal.requests.map(({ messages }) => messages.at(-1).content)).toEqual([expected, expected]);
  });
});
