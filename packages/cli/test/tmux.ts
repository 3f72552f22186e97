import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, vi } from 'vitest';
import { findProgram } from '../../../test/support/programs.ts';
import { createTempDirectory } from '../../workflow/test/crew.ts';
import { CLI_ARGUMENTS } from './command.ts';

const TIMEOUT_MS = 30_000;

export const tmuxPath = findProgram('tmux');

/** Runs the command in a window of a private tmux server, which emulates the terminal. */
export async function startInTmux(args, { cwd, width = 100 }) {
  const socketPath = join(createTempDirectory(), 'socket');
  const runTmux = async (...words) =>
    (await promisify(execFile)(tmuxPath, ['-u', '-f', '/dev/null', '-S', socketPath, ...words])).stdout;
  const command = [process.execPath, ...CLI_ARGUMENTS, ...args];
  // The shell keeps the window open after the command exits.
  const script = '"$@"; echo "exit code $?"; read line';
  await runTmux('new-session', '-d', '-x', String(width), '-y', '200', '-c', cwd, 'sh', '-c', script, 'sh', ...command);
  onTestFinished(() => runTmux('kill-server'));
  const readScreen = async () => (await runTmux('capture-pane', '-p')).trimEnd();
  const typeText = (text) => runTmux('send-keys', '-l', '--', text);
  /** Resolves to the screen once it ends with `ending`. */
  const waitForEnding = (ending) =>
    vi.waitFor(async () => {
      const screen = await readScreen();
      expect(screen.slice(-ending.length), screen).toBe(ending);
      return screen;
    }, TIMEOUT_MS);
  return {
    typeText,
    waitForEnding,
    pressKey: (name) => runTmux('send-keys', name),
    /** Submits `line`, and resolves to the screen once it ends with `ending`. */
    submitLine: (line, ending) => typeText(`${line}\r`).then(() => waitForEnding(ending)),
  };
}
