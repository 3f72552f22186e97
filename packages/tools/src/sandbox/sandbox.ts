import { randomUUID } from 'node:crypto';
import { mkdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { KeelsonError } from '@keelson/core';
import { assertDirectory, type GroupOptions, type ProcessGroup, startProcessGroup } from '../process/group.ts';
import { formatDenialNotes } from './denial-notes.ts';
import { HostClient } from './host-client.ts';
import type { SandboxPolicy } from './options.ts';
import { computePathRules, isInside, listWritablePaths, type PathRules } from './path-rules.ts';
import { createUnavailableError, findPrograms, type Programs } from './programs.ts';
import { SharedNetwork } from './shared-network.ts';

/** bubblewrap accepts about 3,000 mounts, and its start time grows with their square. */
const MAX_MOUNTS = 2000;
const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]'];
/** The default locations of these caches are read-only, and their programs fail without one. */
const CACHE_VARIABLES = ['npm_config_cache', 'GOCACHE', 'PIP_CACHE_DIR', 'UV_CACHE_DIR'];
const NAMESPACE_ADVICE =
  'It needs unprivileged user namespaces. On Ubuntu 24.04 or later, run: sysctl -w ' +
  'kernel.apparmor_restrict_unprivileged_userns=0. In Docker, pass --security-opt seccomp=unconfined ' +
  '--security-opt apparmor=unconfined --security-opt systempaths=unconfined.';

export interface SandboxedGroup extends ProcessGroup {
  /** Returns notes on what the sandbox has blocked since the last call. `output` is the output of that period. */
  takeNotes(output: string): Promise<string[]>;
}

interface StartOptions extends Omit<GroupOptions, 'cwd'> {
  /** Lets later commands of this sandbox reach the servers that this one runs. */
  readonly isBackground?: boolean;
  readonly signal: AbortSignal;
}

let hasVerifiedStart = false;

/** Runs commands under one policy in one directory. They share a private temporary directory. */
export class Sandbox {
  readonly #id = randomUUID().slice(0, 13);
  readonly #policy: SandboxPolicy;
  readonly #cwd: string;
  #temporaryDirectory: string | undefined;
  #network: Promise<SharedNetwork> | undefined;

  constructor(policy: SandboxPolicy, cwd: string) {
    this.#policy = policy;
    this.#cwd = cwd;
  }

  /** Throws if the sandbox cannot start. */
  async start(command: string, options: StartOptions): Promise<SandboxedGroup> {
    await assertDirectory(this.#cwd);
    const cwd = realpathSync.native(this.#cwd);
    const writablePaths = listWritablePaths(this.#policy, cwd);
    const programs = findPrograms(writablePaths);
    const [host, rules] = await Promise.all([
      HostClient.get(programs),
      computePathRules(this.#policy, cwd, writablePaths, options.signal),
    ]);
    assertMountCount(rules);
    if (!hasVerifiedStart) await verifyStart(await this.#startGroup(':', options, host, programs, rules));
    const { proxySocketPath } = host;
    if (options.isBackground && proxySocketPath) {
      this.#network ??= SharedNetwork.create(programs, proxySocketPath).catch((error) => {
        this.#network = undefined;
        throw error;
      });
    }
    return this.#startGroup(command, options, host, programs, rules);
  }

  /** Every command must have ended. */
  async close(): Promise<void> {
    await (await this.#network)?.close();
    if (this.#temporaryDirectory) await rm(this.#temporaryDirectory, { recursive: true, force: true });
  }

  async #startGroup(
    command: string,
    { env, shell, separateStderr, signal }: StartOptions,
    host: HostClient,
    programs: Programs,
    rules: PathRules,
  ): Promise<SandboxedGroup> {
    const policy = this.#policy;
    const temporaryDirectory = join(host.temporaryDirectory, this.#id);
    this.#temporaryDirectory = temporaryDirectory;
    mkdirSync(temporaryDirectory, { recursive: true, mode: 0o700 });
    const variables = Object.entries({ ...createSandboxVariables(policy, temporaryDirectory), ...env });
    const { script, argumentVariables } = encodeArguments([
      ...variables.flatMap(([name, value]) => (value === undefined ? ['-u', name] : [])),
      '--',
      ...variables.flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`)),
      ...[typeof shell === 'string' ? shell : programs.bash, '-c', command],
    ]);
    const commandRules = {
      ...rules,
      allowWrite: [...rules.allowWrite, temporaryDirectory],
      denyRead: [...rules.denyRead, dirname(host.temporaryDirectory)],
    };
    const network = await this.#network;
    const commandId = randomUUID() + randomUUID();
    const commandLine = await host.request('wrap', commandId, script, commandRules, policy.allowHosts);
    // The command has ended, so its result stands even if the host has exited.
    const requestDenials = (operation: 'release' | 'takeDenials') => host.request(operation, commandId).catch(() => []);
    let group: ProcessGroup;
    try {
      signal.throwIfAborted();
      group = await startProcessGroup(`exec ${network?.join(commandLine) ?? commandLine}`, [], {
        cwd: this.#cwd,
        env: { ...argumentVariables, KEELSON_NSENTER: programs.nsenter },
        shell: programs.bash,
        separateStderr,
      });
    } catch (error) {
      await requestDenials('release');
      throw error;
    }
    const finalDenials: string[] = [];
    let isRunning = true;
    const finished = group.finished.then(async () => {
      isRunning = false;
      finalDenials.push(...(await requestDenials('release')));
    });
    return {
      ...group,
      finished,
      stop: () => group.stop().then(() => finished),
      // The process group has only the programs of the sandbox.
      hasKilledBackgroundProcesses: () => false,
      async takeNotes(output) {
        const denials = isRunning ? await requestDenials('takeDenials') : finalDenials.splice(0);
        return formatDenialNotes(denials, output, policy, rules);
      },
    };
  }
}

/** A protected path takes a mount, and so does each writable directory above it. */
function assertMountCount({ allowWrite, denyRead, denyWrite }: PathRules): void {
  const paths = [...denyRead, ...denyWrite];
  const mounts = new Set(paths);
  for (const path of mounts)
    if (allowWrite.some((root) => path !== root && isInside(path, root))) mounts.add(dirname(path));
  if (mounts.size <= MAX_MOUNTS) return;
  const pathsByDirectory = Map.groupBy(paths, (path) => dirname(path));
  const [directory] = [...pathsByDirectory].reduce((largest, entry) =>
    entry[1].length > largest[1].length ? entry : largest,
  );
  throw new KeelsonError(
    'limit_exceeded',
    `The command was not run: the protected paths and their directories number ${mounts.size}, and the limit of the sandbox is ` +
      `${MAX_MOUNTS}. The largest number is in ${directory}. Name whole directories in protect or writeProtect, or negate a pattern.`,
    { details: { limit: MAX_MOUNTS } },
  );
}

/** An empty command tells a sandbox that cannot start from a command that fails. */
async function verifyStart({ child, outputs, finished }: ProcessGroup): Promise<void> {
  child.stdin.end();
  const [texts] = await Promise.all([Promise.all(outputs.map((output) => text(output))), finished]);
  if (child.exitCode !== 0) throw createUnavailableError(`${texts.join('').trim()}\n${NAMESPACE_ADVICE}`);
  hasVerifiedStart = true;
}

function createSandboxVariables({ allowHosts }: SandboxPolicy, temporaryDirectory: string): Record<string, string> {
  // An allowed host is reachable only through the proxy, and a command's own servers only without it.
  const directHosts = LOOPBACK_HOSTS.filter((name) => !allowHosts.some((host) => host.replace(/:\d+$/, '') === name));
  const noProxy = directHosts.join(',').replace('[::1]', '::1');
  return {
    TMPDIR: temporaryDirectory,
    ...Object.fromEntries(CACHE_VARIABLES.map((name) => [name, join(temporaryDirectory, name.toLowerCase())])),
    NO_PROXY: noProxy,
    no_proxy: noProxy,
    NODE_USE_ENV_PROXY: '1',
    // With an empty cache, every npm command would try to reach the registry.
    npm_config_update_notifier: 'false',
  };
}

/**
 * Returns a script that calls `env` with `args`, which it reads from `argumentVariables`. So no shell outside the sandbox
 * parses the command, and a variable such as `LD_PRELOAD` takes effect only inside it.
 */
function encodeArguments(args: readonly string[]): { script: string; argumentVariables: Record<string, string> } {
  const argumentVariables = Object.fromEntries(args.map((value, index) => [`KEELSON_${index}`, value]));
  const references = Object.keys(argumentVariables).map((name) => `"$${name}"`);
  return { script: `set -- ${references.join(' ')}; unset \${!KEELSON_*}; exec /usr/bin/env "$@"`, argumentVariables };
}
