import { type ChildProcess, spawn } from 'node:child_process';
import { lstatSync, mkdirSync, mkdtempSync, realpathSync, rm } from 'node:fs';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { importPeer } from '@keelson/core/extend';
import type { HostOperations, HostResponse } from './host-protocol.ts';
import { createUnavailableError, type Programs } from './programs.ts';

const RUNTIME_PACKAGE = '@anthropic-ai/sandbox-runtime';
/** The host creates Unix sockets in its directory, and the path of a socket is limited to 104 bytes. */
const MAX_PARENT_PATH_BYTES = 40;
/** The proxy of the sandbox connects to allowed hosts through the application's own proxy. */
const FORWARDED_VARIABLE = /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i;

let currentHost: Promise<HostClient> | undefined;

/** Returns a directory that every process of this user shares, so that one rule hides it from all their commands. */
function createTemporaryRoot(): string {
  const uid = process.getuid?.();
  const path = join(realpathSync.native(tmpdir()), `keelson-sandboxes-${uid}`);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const stats = lstatSync(path);
  if (stats.isDirectory() && stats.uid === uid) return path;
  throw createUnavailableError(`${path} is not a directory of this user. Remove it, or set TMPDIR.`);
}

/** The connection to the one process that hosts the runtime. It does not keep the application alive. */
export class HostClient {
  /** Has a subdirectory for each `Sandbox` of this process. */
  readonly temporaryDirectory: string;
  proxySocketPath: string | undefined;
  readonly #child: ChildProcess;
  readonly #pendingRequests = new Map<number, (response: HostResponse) => void>();
  #requestCount = 0;
  #exitReason: string | undefined;

  /** Starts the host if none is running. */
  static get(programs: Programs): Promise<HostClient> {
    currentHost ??= HostClient.#start(programs).catch((error) => {
      currentHost = undefined;
      throw error;
    });
    return currentHost;
  }

  static async #start(programs: Programs): Promise<HostClient> {
    await importPeer(RUNTIME_PACKAGE, async () => createRequire(import.meta.url).resolve(RUNTIME_PACKAGE));
    const host = new HostClient(programs);
    try {
      host.proxySocketPath = await host.request('initialize', programs, host.temporaryDirectory);
    } catch (error) {
      host.#child.kill();
      throw createUnavailableError((error as Error).message);
    }
    host.#child.once('exit', () => (currentHost = undefined));
    return host;
  }

  private constructor({ searchPath }: Programs) {
    const temporaryRoot = createTemporaryRoot();
    const parent = Buffer.byteLength(tmpdir()) <= MAX_PARENT_PATH_BYTES ? tmpdir() : '/tmp';
    const directory = realpathSync.native(mkdtempSync(join(parent, 'keelson-host-')));
    this.temporaryDirectory = join(temporaryRoot, basename(directory));
    const entryName = import.meta.url.endsWith('.ts') ? 'sandbox-host.ts' : 'sandbox-host.js';
    const variables = Object.entries(process.env).filter(([name]) => FORWARDED_VARIABLE.test(name));
    const child = spawn(process.execPath, [fileURLToPath(new URL(entryName, import.meta.url))], {
      cwd: directory,
      env: { ...Object.fromEntries(variables), PATH: searchPath, HOME: directory, TMPDIR: directory },
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.#child = child;
    let stderr = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-2000)));
    child.on('message', (response: HostResponse) => this.#pendingRequests.get(response.id)?.(response));
    child.on('error', (error) => (stderr += error.message));
    child.on('close', () => {
      this.#exitReason =
        `The process of the sandbox runtime exited. ${/^\w*Error.*/m.exec(stderr)?.[0] ?? stderr}`.trim();
      for (const [id, settle] of this.#pendingRequests) settle({ id, error: this.#exitReason });
      // A host that was killed leaves its proxy bridge and its directories.
      try {
        if (child.pid) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // The group is already empty.
      }
      for (const path of [directory, this.temporaryDirectory]) rm(path, { recursive: true, force: true }, () => {});
    });
    for (const handle of [child, child.channel, child.stderr as Socket]) handle?.unref();
  }

  async request<Name extends keyof HostOperations>(
    operation: Name,
    ...args: Parameters<HostOperations[Name]>
  ): Promise<Awaited<ReturnType<HostOperations[Name]>>> {
    if (this.#exitReason !== undefined) throw new Error(this.#exitReason);
    const id = this.#requestCount++;
    const { promise, resolve } = Promise.withResolvers<HostResponse>();
    this.#pendingRequests.set(id, resolve);
    this.#child.ref();
    // If the channel has closed, the `close` event settles the request.
    this.#child.send({ id, operation, args }, () => {});
    const { result, error } = await promise;
    this.#pendingRequests.delete(id);
    if (this.#pendingRequests.size === 0) this.#child.unref();
    if (error !== undefined) throw new Error(error);
    return result as Awaited<ReturnType<HostOperations[Name]>>;
  }
}
