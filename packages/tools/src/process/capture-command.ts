import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { KeelsonError } from '@keelson/core';
import { parseSandboxOption, type SandboxOptions } from '../sandbox/options.ts';
import type { ProcessGroup } from './group.ts';

export interface CaptureOptions {
  readonly cwd: string;
  /** Added to a minimal environment. */
  readonly env: Readonly<Record<string, string>>;
  readonly stdin: string;
  /** The limit on each of stdout and stderr. A command that exceeds it is terminated. */
  readonly maxOutputBytes: number;
  readonly signal: AbortSignal;
  /** As in `shellTool()`. Notes on what it blocked are appended to stderr. */
  readonly sandbox?: boolean | SandboxOptions;
}

interface CapturedOutput {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/**
 * Runs a shell command to its end, in its own process group, and returns its whole output. The exit code of a command
 * that a signal ended is 128 plus the number of the signal.
 */
export async function captureCommand(command: string, options: CaptureOptions): Promise<CapturedOutput> {
  const { cwd, env, stdin, signal } = options;
  const policy = parseSandboxOption('captureCommand()', options.sandbox);
  const { startProcessGroup } = await import('./group.ts');
  signal.throwIfAborted();
  const shell = existsSync('/bin/bash') ? '/bin/bash' : true;
  // Node's stdin pipe is a socket, which Linux cannot open as /dev/stdin.
  const prefix = shell === true ? '' : stdin ? 'exec < <(cat 2>/dev/null); ' : 'exec </dev/null; ';
  const groupOptions = { cwd, env, shell, separateStderr: true, signal } as const;
  if (!policy) return collectOutput(await startProcessGroup(prefix + command, [], groupOptions), options);

  const { Sandbox } = await import('../sandbox/sandbox.ts');
  const sandbox = new Sandbox(policy, cwd);
  try {
    const group = await sandbox.start(prefix + command, groupOptions);
    const output = await collectOutput(group, options);
    const notes = await group.takeNotes(output.stderr);
    return { ...output, stderr: output.stderr + notes.map((note) => `${note}\n`).join('') };
  } finally {
    await sandbox.close();
  }
}

async function collectOutput(
  { child, outputs, finished, stop }: ProcessGroup,
  { stdin, maxOutputBytes, signal }: CaptureOptions,
): Promise<CapturedOutput> {
  child.stdin.end(stdin);
  let isOverLimit = false;
  const buffers = outputs.map((output) => {
    const chunks: Buffer[] = [];
    let byteCount = 0;
    output.on('data', (chunk: Buffer) => {
      byteCount += chunk.length;
      if (byteCount <= maxOutputBytes) chunks.push(chunk);
      else if (!isOverLimit) {
        isOverLimit = true;
        void stop();
      }
    });
    return chunks;
  });
  signal.addEventListener('abort', stop);
  if (signal.aborted) void stop();
  await finished;
  signal.removeEventListener('abort', stop);
  signal.throwIfAborted();
  if (isOverLimit) {
    const message = `The command wrote more than ${maxOutputBytes / 2 ** 20} MB, and was terminated. Redirect its output to a file.`;
    throw new KeelsonError('limit_exceeded', message, { details: { limit: maxOutputBytes } });
  }
  const [stdout = '', stderr = ''] = buffers.map((chunks) => new TextDecoder().decode(Buffer.concat(chunks)));
  return { exitCode: child.exitCode ?? 128 + constants.signals[child.signalCode ?? 'SIGKILL'], stdout, stderr };
}
