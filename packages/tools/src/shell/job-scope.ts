import { existsSync } from 'node:fs';
import type { ResourceOwner } from '@keelson/core/extend';
import { startProcessGroup } from '../process/group.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { Job } from './job.ts';
import type { ShellSettings } from './options.ts';

const MAX_FINISHED_JOBS = 16;
/** A session may never be deleted, so a scope also closes after this time without a call or a running job. */
const IDLE_TIMEOUT_MS = 3_600_000;

const SPAWN_ERROR_MESSAGES: Record<string, string> = {
  E2BIG: 'The command is too long for the system to start. Write long text to a file in parts, or use a file tool.',
  ENOENT: 'The shell was not found. The shell option of shellTool() must name a program that is installed.',
};

/** Git appends the path of the file. Leaving it unchanged accepts a prepared message, and aborts on an empty one. */
const GIT_EDITOR = 'echo "[no editor is available, so the text is unchanged]" >&2; :';

/** An interactive editor would block until the timeout. */
const createEditorVariables = (env: ShellSettings['env']) => ({
  EDITOR: 'false',
  GIT_EDITOR: env.VISUAL ?? env.EDITOR ?? GIT_EDITOR,
  // Unlike GIT_SEQUENCE_EDITOR, this does not override `git -c sequence.editor=...` in the command.
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: 'sequence.editor',
  GIT_CONFIG_VALUE_0: env.GIT_EDITOR ?? GIT_EDITOR,
});

const openScopes = new Map<string, JobScope>();

/** The jobs, stored outputs and sandbox of one owner. */
export class JobScope {
  readonly settings: ShellSettings;
  /** Resolves once `close()` has been called. */
  readonly closing: Promise<void>;
  readonly #cwd: string;
  readonly #jobs = new Map<string, Job>();
  readonly #backgroundJobs = new Set<Job>();
  readonly #pendingStarts = new Set<Promise<Job>>();
  readonly #controller = new AbortController();
  readonly #idleTimer = setTimeout(() => this.#closeIfIdle(), IDLE_TIMEOUT_MS).unref();
  #sandbox: Sandbox | undefined;
  #closed: Promise<void> | undefined;

  /**
   * Tools with equal settings share the scope of an owner, so an agent that is built for each request keeps its jobs.
   * Without an owner, the scope is new, and the caller closes it.
   */
  static get(owner: ResourceOwner | undefined, settings: ShellSettings, cwd: string): JobScope {
    if (!owner) return new JobScope(settings, cwd);
    return openScopes.getOrInsertComputed(JSON.stringify([owner.id, settings, cwd]), (key) => {
      const scope = new JobScope(settings, cwd);
      const removeCleanup = owner.addCleanup(() => scope.close());
      scope.#controller.signal.addEventListener('abort', () => {
        openScopes.delete(key);
        removeCleanup();
      });
      return scope;
    });
  }

  private constructor(settings: ShellSettings, cwd: string) {
    this.settings = settings;
    this.#cwd = cwd;
    this.closing = new Promise((resolve) => this.#controller.signal.addEventListener('abort', () => resolve()));
  }

  async startJob(command: string, isBackground: boolean, timeoutMs: number, signal: AbortSignal): Promise<Job> {
    const { maxJobs } = this.settings;
    if (isBackground && this.#backgroundJobs.size >= maxJobs)
      throw new Error(`The limit of ${maxJobs} background jobs is reached. Stop one first. ${this.#listJobs()}`);
    const start = this.#createJob(command, isBackground, timeoutMs, AbortSignal.any([signal, this.#controller.signal]));
    this.#pendingStarts.add(start);
    return start.finally(() => this.#pendingStarts.delete(start));
  }

  getJob(id: string): Job {
    this.#idleTimer.refresh();
    const job = this.#jobs.get(id);
    if (job) return job;
    throw new Error(
      `There is no job ${JSON.stringify(id)}. Its output may have expired, or it ran in another process. ${this.#listJobs()}`,
    );
  }

  removeJob(job: Job): void {
    job.log.discardFile();
    this.#jobs.delete(job.id);
  }

  /** Stops every job, and removes the outputs and temporary files. */
  close(): Promise<void> {
    this.#closed ??= this.#releaseResources();
    return this.#closed;
  }

  async #releaseResources(): Promise<void> {
    clearTimeout(this.#idleTimer);
    this.#controller.abort(new Error('The shell was closed, so the command was not run.'));
    await Promise.allSettled(this.#pendingStarts);
    await Promise.all(this.#jobs.values().map((job) => job.stop().then(() => this.removeJob(job))));
    await this.#sandbox?.close();
  }

  #closeIfIdle(): void {
    // Nothing awaits this call, and the sandbox's host removes what remains when the process exits.
    if (!this.#jobs.values().some(({ isRunning }) => isRunning)) this.close().catch(() => {});
  }

  #listJobs(): string {
    return `Running jobs: ${[...this.#backgroundJobs].map(({ id }) => id).join(', ') || 'none'}.`;
  }

  async #createJob(command: string, isBackground: boolean, timeoutMs: number, signal: AbortSignal): Promise<Job> {
    const { sandbox: policy, maxOutputChars } = this.settings;
    const env = { ...createEditorVariables(this.settings.env), ...this.settings.env };
    // Models write bash syntax, which /bin/sh often does not support.
    const shell = this.settings.shell ?? (existsSync('/bin/bash') ? '/bin/bash' : true);
    this.#idleTimer.refresh();
    if (policy) {
      const { Sandbox } = await import('../sandbox/sandbox.ts');
      this.#sandbox ??= new Sandbox(policy, this.#cwd);
    }
    signal.throwIfAborted();
    const group = await (
      this.#sandbox?.start(command, { env, shell, isBackground, signal }) ??
      startProcessGroup(command, [], { cwd: this.#cwd, env, shell })
    ).catch((cause) => {
      const message = cause.syscall?.startsWith('spawn') && SPAWN_ERROR_MESSAGES[cause.code];
      throw message ? new Error(message, { cause }) : cause;
    });
    const job = new Job(group, timeoutMs, maxOutputChars);
    const finishedJobs = [...this.#jobs.values()].filter(({ isRunning }) => !isRunning);
    for (const oldJob of finishedJobs.slice(0, -MAX_FINISHED_JOBS)) this.removeJob(oldJob);
    this.#jobs.set(job.id, job);
    if (isBackground) {
      this.#backgroundJobs.add(job);
      group.unref();
    }
    void job.finished.then(() => {
      this.#backgroundJobs.delete(job);
      this.#idleTimer.refresh();
      // Jobs expire in the order in which they ended.
      if (this.#jobs.delete(job.id)) this.#jobs.set(job.id, job);
    });
    return job;
  }
}
