import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { KeelsonError, type Memory } from '@keelson/core';
import { getErrorMessage } from '@keelson/core/extend';
import {
  createEnvironmentRedactor,
  createProject,
  type Project,
  type ProjectParts,
  type ProjectState,
  type StorePool,
} from '@keelson/studio/extend';
import { flushTraces } from '@keelson/studio/traces';
import { stripControlCharacters } from '@keelson/workflow';
import { loadEnvFiles, type ProjectFlags } from '../project.ts';
import { printStderr } from '../terminal/output.ts';
import { loadCrew } from './load-crew.ts';
import { loadModule } from './load-module.ts';
import { ModuleTracker, removeGenerations } from './module-tracker.ts';

const POLL_INTERVAL_MS = 250;
/** An editor may write a file in several steps. */
const DEBOUNCE_MS = 50;

export const isModuleFile = (file: string): boolean => /\.[cm]?[jt]sx?$/.test(file);

export interface LoaderOptions {
  readonly file: string;
  readonly flags: ProjectFlags;
  readonly pool: StorePool;
  /** The store that `--store` names. */
  readonly store?: { readonly url: string; readonly memory: Memory };
}

/** Keeps the frames that are in the project's files. */
function formatLoadError(error: unknown): string {
  const text = error instanceof Error && !KeelsonError.is(error) && error.stack ? error.stack : getErrorMessage(error);
  const lines = text.split('\n').filter((line) => !/^\s+at /.test(line) || removeGenerations(line) !== line);
  return stripControlCharacters(removeGenerations(lines.join('\n')));
}

/** Loads a project, and again whenever one of its files changes. A load that fails leaves the previous project in use. */
export class ProjectLoader implements AsyncDisposable {
  readonly #options: LoaderOptions;
  readonly #tracker = new ModuleTracker();
  /** The variables that `.env` files set. Each load reads them again. */
  #fileVariables: string[] = [];
  #resources = new AsyncDisposableStack();
  #state!: ProjectState;

  private constructor(options: LoaderOptions) {
    this.#options = options;
  }

  static async start(options: LoaderOptions): Promise<ProjectLoader> {
    const loader = new ProjectLoader(options);
    const { file, pool } = options;
    const name = basename(dirname(resolve(file)));
    loader.#state = { project: await loader.#createProject({ name, memory: pool.defaultMemory }), revision: 0 };
    // A module can also fail after its import, as when it listens on a port that its previous load still has.
    process.on('uncaughtException', loader.#reportError);
    await (await loader.#load()).disposeAsync();
    return loader;
  }

  get state(): ProjectState {
    return this.#state;
  }

  /** Reloads until `signal` aborts. A replaced project is closed once `waitForRuns` resolves. */
  async watch(signal: AbortSignal, waitForRuns: () => Promise<unknown>): Promise<void> {
    while (await sleep(POLL_INTERVAL_MS, true, { signal }).catch(() => false)) {
      if (!this.#tracker.hasChanges()) continue;
      await sleep(DEBOUNCE_MS);
      const unusedResources = await this.#load();
      if (!this.#state.loadError) printStderr(`Reloaded ${this.#options.file}.`);
      void waitForRuns()
        .then(() => unusedResources.disposeAsync())
        .catch((error) => printStderr(`The previous load was not closed: ${getErrorMessage(error)}`));
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    process.off('uncaughtException', this.#reportError);
    this.#tracker[Symbol.dispose]();
    await this.#resources.disposeAsync();
  }

  /** Returns the resources of the project that was replaced, or of the attempt that failed. */
  async #load(): Promise<AsyncDisposableStack> {
    const resources = new AsyncDisposableStack();
    try {
      const project = await this.#createProject(await this.#loadParts(resources));
      for (const memory of project.stores.values()) resources.defer(() => this.#closeStore(memory, project));
      const previousResources = this.#resources;
      [this.#state, this.#resources] = [{ project, revision: this.#state.revision + 1 }, resources];
      return previousResources;
    } catch (error) {
      this.#reportError(error);
      return resources;
    }
  }

  readonly #reportError = (error: unknown): void => {
    const { project, revision } = this.#state;
    // The variables that the latest attempt read may be unknown to the previous project.
    const loadError = createEnvironmentRedactor()(project.redact(formatLoadError(error)));
    this.#state = { project, revision: revision + 1, loadError };
    printStderr(loadError);
  };

  async #loadParts(resources: AsyncDisposableStack): Promise<ProjectParts> {
    const { file, flags, pool, store } = this.#options;
    const path = resolve(file);
    this.#tracker.startLoad();
    for (const tracked of [path, join(dirname(path), '.env'), resolve('.env')]) this.#tracker.trackFile(tracked);
    for (const name of this.#fileVariables) delete process.env[name];
    const inheritedNames = new Set(Object.keys(process.env));
    await loadEnvFiles(path).finally(() => {
      this.#fileVariables = Object.keys(process.env).filter((name) => !inheritedNames.has(name));
    });
    return isModuleFile(file)
      ? loadModule(path, pool.defaultMemory, resources)
      : loadCrew(file, flags, store?.memory, this.#tracker, resources);
  }

  #createProject(parts: ProjectParts): Promise<Project> {
    const { pool, store } = this.#options;
    return createProject({ ...parts, ...(store && { memory: store.memory, urls: [store.url] }) }, pool);
  }

  /** A store that a later project shares stays open. One that a crew's run still uses reconnects. */
  async #closeStore(memory: Memory, owner: Project): Promise<void> {
    const { project } = this.#state;
    if (project !== owner && project.stores.values().some((store) => store === memory)) return;
    await flushTraces(memory);
    await memory.close?.();
  }
}
