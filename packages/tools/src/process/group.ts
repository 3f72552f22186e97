import { type ChildProcessWithoutNullStreams, execFile } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { withTimeout } from '@keelson/core/extend';
import { createNamedPipe, SYSTEM_ENVIRONMENT } from './named-pipe.ts';

const IS_WINDOWS = process.platform === 'win32';
const GRACE_PERIOD_MS = 1000;

/** The variables that programs need in order to run. None of them contains a secret. */
const INHERITED_VARIABLES = new Set(
  `PATH HOME USER LOGNAME SHELL TERM TZ TMPDIR LANG LANGUAGE LC_ALL LC_CTYPE
  XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
  JAVA_HOME GOPATH GOROOT CARGO_HOME RUSTUP_HOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT NVM_DIR PNPM_HOME
  APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES
  SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR`.split(/\s+/),
);

// A separate process group does not receive Ctrl-C. This script terminates the group if its stdin closes without a
// line, which happens when the parent process dies.
const WATCHDOG_SCRIPT = 'read done || { kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"; }';

export interface GroupOptions {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly shell?: string | true;
  /** Keeps the stderr of a shell command out of its stdout. */
  readonly separateStderr?: boolean;
}

export interface ProcessGroup {
  readonly child: ChildProcessWithoutNullStreams;
  /** The stdout and stderr streams. For a shell command, read these instead of the child's. */
  readonly outputs: readonly Readable[];
  /** Resolves after the program has exited, the rest of its group has been killed, and its output has been read. */
  readonly finished: Promise<void>;
  /** Whether a shell command left processes running when it exited. Valid after `finished`. */
  hasKilledBackgroundProcesses(): boolean;
  /** Sends SIGTERM to the group, then SIGKILL when the program exits or after `GRACE_PERIOD_MS`. */
  stop(): Promise<void>;
  /** Lets the application exit while the program runs, which terminates the group. */
  unref(): void;
}

/** `spawn` reports a missing directory as a missing program. */
export async function assertDirectory(path: string): Promise<void> {
  if (!(await stat(path).catch(() => {}))?.isDirectory()) throw new Error(`The folder ${path} does not exist.`);
}

async function hasRunningProcess(groupId: string): Promise<boolean> {
  try {
    process.kill(-groupId, 0);
  } catch {
    return false;
  }
  // A zombie also accepts signals, and a process substitution leaves one. Without `ps`, the signal decides.
  const runningProcess = new RegExp(`^ *${groupId} +[^Z ]`, 'm');
  return new Promise((resolve) => {
    execFile(
      'ps',
      ['-A', '-o', 'pgid=', '-o', 'stat='],
      { env: SYSTEM_ENVIRONMENT, timeout: GRACE_PERIOD_MS },
      (error, stdout) => resolve(error !== null || runningProcess.test(stdout)),
    );
  });
}

/**
 * Starts a program in a new process group, so that its descendants can be terminated. `env` extends a minimal
 * environment.
 */
export async function startProcessGroup(
  command: string,
  args: readonly string[],
  { cwd, env, shell, separateStderr }: GroupOptions,
): Promise<ProcessGroup> {
  const { spawn, spawnSync } = await import('cross-spawn');
  await assertDirectory(cwd);
  const inherited = Object.keys(process.env).filter((name) =>
    INHERITED_VARIABLES.has(IS_WINDOWS ? name.toUpperCase() : name),
  );
  // Without a writable temporary directory, fall back to Node's pipes.
  const pipe = shell && process.platform === 'linux' ? await createNamedPipe().catch(() => undefined) : undefined;
  const errorPipe = pipe && separateStderr ? await createNamedPipe() : pipe;
  const options = {
    cwd,
    shell,
    stdio: pipe && ['pipe' as const, pipe.writeFd, errorPipe?.writeFd],
    // Without SHLVL, bash treats Node's pipes as a remote login and runs ~/.bashrc, which often exports secrets.
    env: { SHLVL: '1', ...Object.fromEntries(inherited.map((name) => [name, process.env[name]])), ...env },
    detached: !IS_WINDOWS,
    windowsHide: true,
  };
  // stdout and stderr stay in order only if they share a pipe.
  const commandLine = shell === '/bin/bash' && !pipe && !separateStderr ? `exec 2>&1; ${command}` : command;
  const pipes = [...new Set([pipe ?? [], errorPipe ?? []].flat())];
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn(commandLine, args, options) as ChildProcessWithoutNullStreams;
  } finally {
    // The reader ends when the last writer closes, which is immediately if `spawn` failed.
    for (const { writeFd } of pipes) closeSync(writeFd);
  }
  const outputs = pipe ? pipes.map(({ reader }) => reader) : [child.stdout, child.stderr];
  await once(child, 'spawn');
  const pid = String(child.pid);
  const watchdog = IS_WINDOWS
    ? undefined
    : spawn('/bin/sh', ['-c', WATCHDOG_SCRIPT, pid], { detached: true, env: {}, stdio: ['pipe', 'ignore', 'ignore'] });
  for (const emitter of [child, child.stdin, watchdog, watchdog?.stdin]) emitter?.on('error', () => {});

  function signalGroup(signal: NodeJS.Signals): void {
    try {
      if (IS_WINDOWS) spawnSync('taskkill', ['/pid', pid, '/t', '/f'], { windowsHide: true });
      else process.kill(-pid, signal);
    } catch {
      // The group is already empty.
    }
  }

  let isRunning = true;
  let hasBackgroundProcesses = false;
  const closed = Promise.all(outputs.map((output) => new Promise((resolve) => output.once('close', resolve))));
  const finished = new Promise((resolve) => child.once('exit', resolve)).then(async () => {
    isRunning = false;
    if (shell && !IS_WINDOWS) hasBackgroundProcesses = await hasRunningProcess(pid);
    if (!IS_WINDOWS) signalGroup('SIGKILL');
    watchdog?.stdin?.end('\n');
    // A daemon that left the group may keep the pipes open indefinitely.
    await withTimeout(closed, GRACE_PERIOD_MS, () => {});
    for (const stream of [child.stdin, ...outputs]) stream.destroy();
  });

  const handles = [child, child.stdin, ...outputs, watchdog, watchdog?.stdin] as (Socket | undefined)[];

  function unref(): void {
    for (const handle of handles) handle?.unref();
    // Windows has no watchdog.
    if (!IS_WINDOWS) return;
    const killGroup = () => signalGroup('SIGKILL');
    process.once('exit', killGroup);
    void finished.then(() => process.off('exit', killGroup));
  }

  async function stop(): Promise<void> {
    child.ref();
    if (isRunning) signalGroup('SIGTERM');
    await withTimeout(finished, GRACE_PERIOD_MS, () => {});
    if (isRunning) signalGroup('SIGKILL');
    await finished;
  }

  return { child, outputs, finished, stop, unref, hasKilledBackgroundProcesses: () => hasBackgroundProcesses };
}
