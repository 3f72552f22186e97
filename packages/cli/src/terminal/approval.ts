import { emitKeypressEvents, type Key } from 'node:readline';
import { createInterface } from 'node:readline/promises';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Approval } from '@keelson/core';
import { toSingleLine, type WorkflowApproval } from '@keelson/workflow';
import { escapeInvisibleCharacters, formatEscapedJson } from './output.ts';

/** How long the keyboard must be idle after a call is shown, before an answer is accepted. */
const INPUT_IDLE_MS = 400;

export const isInteractive = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Formats the whole call, because truncated or invisible text would be approved without review. */
export function formatApproval(agent: string, { kind, call, reason }: Approval): string {
  if (kind === 'gate') {
    // The margin keeps a model's text from passing for the command's own.
    const message = escapeInvisibleCharacters(String(call.arguments.message).replaceAll('\r\n', '\n').trimEnd());
    return `${toSingleLine(agent)} needs approval:\n${message.replace(/^/gm, '  | ')}`;
  }
  const action = kind === 'step' && call.name === 'run' ? 'run a command' : `call ${call.name}`;
  return `${toSingleLine(agent)} wants to ${action} with ${formatEscapedJson(call.arguments)}${reason ? `\n${toSingleLine(reason)}` : ''}`;
}

/** Formats an open approval, and the commands that decide it. */
export const formatApprovalCommands = (approval: WorkflowApproval, resumeCommand: string): string =>
  [
    formatApproval(approval.agent, approval),
    `  To allow it:  ${resumeCommand} --approve ${approval.id}`,
    `  To refuse it: ${resumeCommand} --reject ${approval.id}`,
  ].join('\n');

/** Asks why a gate was rejected. Resolves to `undefined` if the prompt is dismissed. */
export const promptForReason = (signal: AbortSignal, onInterrupt: () => void): Promise<string | undefined> =>
  readAnswer('Reason: ', signal, onInterrupt);

/**
 * Asks about the call that was just printed. Resolves to `undefined` if `signal` or Ctrl-D dismisses the prompt. The
 * caller must not read stdin meanwhile, and `onInterrupt`, which receives Ctrl-C, must lead to an abort of `signal`.
 */
export async function promptForApproval(signal: AbortSignal, onInterrupt: () => void): Promise<boolean | undefined> {
  await waitForIdleKeyboard(signal, onInterrupt);
  const answer = await readAnswer('Allow it? [y/N] ', signal, onInterrupt);
  return answer === undefined ? undefined : /^y(es)?$/i.test(answer);
}

function readAnswer(question: string, signal: AbortSignal, onInterrupt: () => void): Promise<string | undefined> {
  const { promise, resolve } = Promise.withResolvers<string | undefined>();
  const onDismiss = () => resolve(undefined);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', onInterrupt).once('close', onDismiss);
  terminal.question(question, { signal }).then((line) => resolve(line.trim()), onDismiss);
  return promise.finally(() => terminal.close());
}

/** Reads keys until none arrives for `idleMs`: they were not typed in response to what was just printed. */
export async function waitForIdleKeyboard(
  signal: AbortSignal,
  onInterrupt?: () => void,
  idleMs = INPUT_IDLE_MS,
): Promise<void> {
  const { stdin } = process;
  let hasInput = false;
  const onKeypress = (_: unknown, { ctrl, name }: Key) => {
    hasInput = true;
    if (ctrl && name === 'c') onInterrupt?.();
  };
  emitKeypressEvents(stdin);
  // Raw mode also releases an unterminated line from the terminal's buffer.
  stdin.setRawMode(true).on('keypress', onKeypress).resume();
  do {
    hasInput = false;
    await setTimeout(idleMs, undefined, { signal }).catch(() => {});
    // After a stall of the event loop, timers run before pending input is read.
    await setImmediate();
  } while (hasInput && !signal.aborted);
  stdin.off('keypress', onKeypress);
}
