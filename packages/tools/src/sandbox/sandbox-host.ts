// The entry of the process that hosts the sandbox runtime. The runtime has global state, reads the current directory,
// handles SIGINT and keeps the event loop alive, so it cannot share the application's process. Its global policy
// allows nothing, and each command brings its own. The current directory is private and otherwise unused.
import { existsSync, lstatSync, mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { getDefaultWritePaths, SandboxManager } from '@anthropic-ai/sandbox-runtime';
import type { HostOperations, HostRequest, HostResponse } from './host-protocol.ts';
import type { PathRules } from './path-rules.ts';

const MAX_DENIALS = 5;
const HOST_DIRECTORY = process.cwd();
const RUNTIME_DIRECTORY = fileURLToPath(new URL('..', import.meta.resolve('@anthropic-ai/sandbox-runtime')));

const commands = new Map<string, { readonly rules: PathRules; readonly denials: Set<string> }>();
/** The reserved paths at which this process has created an empty directory. */
const placeholders = new Set<string>();
let settings: { readonly shell: string; readonly temporaryDirectory: string } | undefined;

const toLiterals = (paths: readonly string[]) => paths.map((path) => ({ path, literal: true as const }));

function removeIfEmpty(directory: string): void {
  try {
    rmdirSync(directory);
  } catch {
    // Another process has used or removed it.
  }
}

/** The runtime's own placeholder for a missing path is a device, on which `git add` fails. Git ignores an empty directory. */
function createPlaceholder(path: string): void {
  try {
    mkdirSync(path);
    placeholders.add(path);
  } catch {
    // The path exists, or the runtime protects it in its own way.
  }
}

const operations: HostOperations = {
  async initialize({ bash, bwrap, socat }, temporaryDirectory) {
    settings = { shell: bash, temporaryDirectory };
    await SandboxManager.initialize({
      network: { allowedDomains: [], deniedDomains: [] },
      filesystem: { allowWrite: [], denyWrite: [], denyRead: [] },
      bwrapPath: bwrap,
      socatPath: socat,
      // The runtime would search only the current directory. `PathRules` has the result for the command's directory.
      ripgrep: { command: bash, args: ['-c', ':'] },
    });
    // Without seccomp, a command could connect to a Unix socket such as Docker's.
    const warning = SandboxManager.checkDependencies().warnings.find((text) => text.startsWith('seccomp'));
    if (warning) throw new Error(warning);
    const store = SandboxManager.getSandboxViolationStore();
    store.subscribe((violations) => {
      const { command = '', line = '' } = violations.at(-1) ?? {};
      const denials = commands.get(command)?.denials;
      if (denials && denials.size < MAX_DENIALS) denials.add(line.slice(0, 150));
    });
    return SandboxManager.getLinuxHttpSocketPath();
  },

  async wrap(commandId, script, rules, hosts) {
    commands.set(commandId, { rules, denials: new Set() });
    SandboxManager.registerCommandNetworkLists(commandId, { allowedDomains: [...hosts] });
    for (const path of rules.reservedPaths) createPlaceholder(path);
    const sharedPaths = getDefaultWritePaths().filter(
      (path) =>
        !path.startsWith('/dev/') &&
        existsSync(path) &&
        !rules.allowWrite.some((root) => `${root}/`.startsWith(`${path}/`)),
    );
    const ownPaths = [HOST_DIRECTORY, RUNTIME_DIRECTORY, import.meta.dirname];
    const filesystem = {
      allowWrite: toLiterals(rules.allowWrite),
      denyWrite: toLiterals([...rules.denyWrite, ...rules.reservedPaths, ...sharedPaths, ...ownPaths]),
      allowRead: toLiterals([...rules.allowRead, RUNTIME_DIRECTORY, HOST_DIRECTORY]),
      denyRead: toLiterals(rules.denyRead),
    };
    const files = rules.maskedFiles.map((file) => ({ ...file, mode: 'mask' as const, injectHosts: [] }));
    const config = { filesystem, credentials: files.length > 0 ? { files } : undefined };
    try {
      return await SandboxManager.wrapWithSandbox(script, settings?.shell, config, undefined, {
        commandId,
        commandText: commandId,
      });
    } catch (error) {
      forgetCommand(commandId);
      throw error;
    }
  },

  async takeDenials(commandId) {
    const denials = commands.get(commandId)?.denials;
    const lines = [...(denials ?? [])];
    denials?.clear();
    return lines;
  },

  async release(commandId) {
    const denials = await operations.takeDenials(commandId);
    for (const path of commands.get(commandId)?.rules.forbiddenPaths ?? []) {
      if (!lstatSync(path, { throwIfNoEntry: false })) continue;
      rmSync(path, { recursive: true, force: true });
      denials.push(`deny file-write ${path} (removed)`);
    }
    forgetCommand(commandId);
    SandboxManager.cleanupAfterCommand();
    return denials;
  },
};

function forgetCommand(commandId: string): void {
  SandboxManager.unregisterCommandNetworkLists(commandId);
  commands.delete(commandId);
  // Removing a directory also removes the mounts on it in other sandboxes.
  const usedPaths = new Set(commands.values().flatMap(({ rules }) => [...rules.reservedPaths, ...rules.denyWrite]));
  for (const path of placeholders.difference(usedPaths)) {
    removeIfEmpty(path);
    placeholders.delete(path);
  }
}

async function shutDown(): Promise<void> {
  try {
    await Promise.allSettled(commands.keys().map(operations.release));
    await SandboxManager.reset();
    rmSync(HOST_DIRECTORY, { recursive: true, force: true });
    if (!settings) return;
    rmSync(settings.temporaryDirectory, { recursive: true, force: true, maxRetries: 3 });
    removeIfEmpty(dirname(settings.temporaryDirectory));
  } finally {
    process.exit();
  }
}

process.on('message', async ({ id, operation, args }: HostRequest) => {
  const response: HostResponse = await Reflect.apply(operations[operation], undefined, args).then(
    (result: unknown) => ({ id, result }),
    (error: Error) => ({ id, error: error.message }),
  );
  // The callback receives the error if the application has exited.
  process.send?.(response, () => {});
});
// The channel also closes if the application is killed.
for (const event of ['disconnect', 'SIGINT', 'SIGTERM']) process.once(event, shutDown);
if (!process.connected) await shutDown();
