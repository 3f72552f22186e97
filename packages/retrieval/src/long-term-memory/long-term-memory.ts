import {
  type Embedder,
  type Hint,
  KeelsonError,
  type Middleware,
  type RunCallback,
  type RunState,
  type SessionHooks,
  type Tool,
} from '@keelson/core';
import {
  assertConfig,
  getErrorMessage,
  getRunGroup,
  validateNumber,
  validateOptionNames,
  validateOptionTypes,
  withTimeout,
} from '@keelson/core/extend';
import type { SearchIndex } from '../indexes/search-index.ts';
import { Collection } from '../search/collection.ts';
import { createFactHint } from './fact-hint.ts';
import { type MemoryEntry, MemoryStore } from './memory-store.ts';
import { createMemoryTools, DEFAULT_LIMIT, MAX_LIMIT } from './memory-tools.ts';

export type MemoryScope = string | number;

export interface LongTermMemoryOptions<Context = unknown> {
  /** Whose memory a run uses, such as a user's id. Scopes share nothing. A missing value fails the run. */
  readonly scope: MemoryScope | RunCallback<MemoryScope, Context>;
  /** The default is in this process's memory. */
  readonly index?: SearchIndex;
  /** Makes the search hybrid. It is called only by a search. */
  readonly embedder?: Embedder;
  /** Separates several memories in one index. */
  readonly name?: string;
  /** Receives a failure to index a turn or a fork, or to list the facts. The run continues. The default logs it. */
  readonly onError?: (error: unknown) => void;
}

/** How long a run waits for the index, whose work then continues in the background. */
const INDEX_TIMEOUT_MS = 100;

const logError = (error: unknown) => console.error(`keelson: long-term memory failed: ${getErrorMessage(error)}`);

function parseScope(scope: unknown): string {
  if ((typeof scope === 'string' && scope.trim()) || Number.isFinite(scope)) return String(scope);
  const actual = typeof scope === 'string' ? 'a blank string' : scope instanceof Object ? 'an object' : String(scope);
  const message = `scope of longTermMemory() must be a non-empty string or a number, not ${actual}. Check the run's context.`;
  throw new KeelsonError('invalid_input', message);
}

/** A bundle for `use()`. Its methods let the application show and erase what is remembered. */
export class LongTermMemory<Context = unknown> {
  readonly tools: readonly Tool<unknown, Context>[];
  readonly hints: readonly Hint[];
  readonly middleware: readonly Middleware[];
  readonly sessionHooks: SessionHooks;
  /** Returns the store on the index or, in a trial of an evaluation, an empty temporary one. */
  readonly #getStore: () => MemoryStore;
  readonly #scope: LongTermMemoryOptions<Context>['scope'];
  readonly #onError: (error: unknown) => void;
  readonly #scopeByRun = new WeakMap<RunState, Promise<string>>();
  readonly #factIdsByRun = new WeakMap<RunState, Promise<string[]>>();

  /** Use `longTermMemory()`. */
  constructor({ scope, index, embedder, name = '', onError = logError }: LongTermMemoryOptions<Context>) {
    const createStore = (storeIndex?: SearchIndex) =>
      new MemoryStore(new Collection('longTermMemory()', { name: `memory:${name}`, index: storeIndex, embedder }));
    const store = createStore(index);
    const temporaryStores = new WeakMap<object, MemoryStore>();
    this.#getStore = () => {
      const key = getRunGroup()?.isolationKey;
      return key ? temporaryStores.getOrInsertComputed(key, () => createStore()) : store;
    };
    this.#scope = scope;
    this.#onError = onError;
    this.tools = createMemoryTools(this.#getStore, (run) => this.#getScope(run));
    this.hints = [createFactHint(this.#getStore, (run) => this.#waitForFactIds(run))];
    this.middleware = [
      {
        name: 'long-term-memory',
        // A missing scope fails the run before anything is stored. The facts load while the session opens.
        wrapRun: async ({ run }, next) => {
          await this.#getScope(run);
          void this.#getFactIds(run);
          return next();
        },
      },
    ];
    this.sessionHooks = {
      afterRun: (run, initialMessageCount) => this.#indexRun(run, initialMessageCount),
      afterFork: (sourceId, forkId, messages) =>
        this.#getStore()
          .addFork(sourceId, forkId, messages)
          .catch((error) => this.#reportError(error)),
      beforeDelete: (sessionId) => this.#getStore().deleteAll('sessionId', sessionId),
    };
  }

  /** Returns what `search_memory` would. */
  async search(scope: MemoryScope, query: string, options: { readonly limit?: number } = {}): Promise<MemoryEntry[]> {
    validateOptionNames('search()', options, ['limit']);
    validateNumber('limit', options.limit, { max: MAX_LIMIT });
    return this.#getStore().search(parseScope(scope), query, options.limit ?? DEFAULT_LIMIT);
  }

  /** Returns the saved facts of `scope`, oldest first. */
  async listSavedEntries(scope: MemoryScope): Promise<MemoryEntry[]> {
    return this.#getStore().loadFactEntries(await this.#getStore().listFactIds(parseScope(scope)));
  }

  /** Deletes one fact or message. Resolves to whether `scope` had it. */
  async delete(scope: MemoryScope, id: string): Promise<boolean> {
    if (typeof id !== 'string')
      throw new KeelsonError('invalid_input', 'delete() needs a scope and an id. To delete a scope, call clear().');
    return this.#getStore().deleteEntry(parseScope(scope), id);
  }

  /** Deletes every fact and message of `scope` from the index. Sessions keep their logs. */
  async clear(scope: MemoryScope): Promise<void> {
    await this.#getStore().deleteAll('scope', parseScope(scope));
  }

  #getScope(run: RunState): Promise<string> {
    const scope = this.#scope;
    return this.#scopeByRun.getOrInsertComputed(run, async () =>
      parseScope(typeof scope === 'function' ? await scope(run as RunState<Context>) : scope),
    );
  }

  #getFactIds(run: RunState): Promise<string[]> {
    return this.#factIdsByRun.getOrInsertComputed(run, async () => {
      const ids = this.#getScope(run).then((scope) => this.#getStore().listFactIds(scope));
      return (await ids.catch((error) => this.#reportError(error))) ?? [];
    });
  }

  /** Only the first step of a conversation needs the facts. A later one continues without them after a timeout. */
  #waitForFactIds(run: RunState): Promise<string[]> {
    const ids = this.#getFactIds(run);
    return run.messages.some(({ role }) => role === 'assistant') ? withTimeout(ids, INDEX_TIMEOUT_MS, () => []) : ids;
  }

  /** Indexes only the turn of this run, so that an erased message never returns from an older part of the log. */
  async #indexRun(run: RunState, initialMessageCount: number): Promise<void> {
    const { messages, sessionId } = run;
    if (messages.length === initialMessageCount) return;
    const write = this.#getStore().addTurn(
      await this.#getScope(run),
      sessionId as string,
      messages,
      initialMessageCount,
    );
    await withTimeout(
      write.catch((error) => this.#reportError(error)),
      INDEX_TIMEOUT_MS,
      () => {},
    );
  }

  #reportError(error: unknown): undefined {
    Promise.try(this.#onError, error).catch(() => logError(error));
  }
}

/**
 * Indexes the conversations of each scope, and adds the tools `search_memory`, `save_memory` and `delete_memory`.
 *
 * @example Agent.builder<User>().use(longTermMemory({ index, scope: ({ context }) => context.userId }))
 */
export function longTermMemory<Context = unknown>(options: LongTermMemoryOptions<Context>): LongTermMemory<Context> {
  validateOptionNames('longTermMemory()', options, ['scope', 'index', 'embedder', 'name', 'onError']);
  assertConfig(
    options?.scope !== undefined,
    'longTermMemory() needs a scope, as in scope: ({ context }) => context.userId. For one user, pass a constant.',
  );
  if (typeof options.scope !== 'function') parseScope(options.scope);
  validateOptionTypes('longTermMemory()', { name: options.name }, 'string');
  validateOptionTypes('longTermMemory()', { onError: options.onError }, 'function');
  return new LongTermMemory(options);
}
