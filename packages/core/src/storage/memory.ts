import type { Json } from '../types/json.ts';
import type { Message } from '../types/message.ts';

export interface AppendOptions {
  /** The length that the log must have. */
  readonly at: number;
  /** A value that the session's scope must still contain: the writer's lease. */
  readonly holding?: { readonly key: string; readonly value: Json };
}

export interface SessionPage {
  readonly ids: readonly string[];
  /** The cursor of the next page. Absent on the last page. */
  readonly cursor?: string;
}

/** Wakes other processes, which then read the store. A notification has no payload, and may be lost or repeated. */
export interface Notifications {
  /** `channel` is any string. */
  publish(channel: string): Promise<void>;
  /**
   * Resolves, once notifications are being received, to a function that ends the subscription. Rejects if the server
   * cannot deliver them, in which case the caller polls. A subscription does not keep the process alive.
   */
  subscribe(channel: string, listener: () => void): Promise<() => void>;
}

/** The reads with which a viewer shows a large store. A store that has them also applies `limit` in `messages()`. */
export interface Paging {
  countMessages(sessionId: string): Promise<number>;
  /**
   * Sessions that have messages, the most recently appended to first. A page before the last may have fewer than `limit`.
   * A session that changes between two pages may be omitted or repeated.
   */
  recentSessions(options: { readonly cursor?: string; readonly limit: number }): Promise<SessionPage>;
}

/**
 * A store: an append-only log per session, and JSON values with compare-and-set. Leases, suspensions and budgets are
 * built on these. Ids, scopes, keys and text are any strings. Values are equal if their `JSON.stringify` text is.
 */
export interface Memory {
  /** The log from index `from` (default 0). Empty for an unknown session. Only a store with `paging` is given `limit`. */
  messages(
    sessionId: string,
    options?: { readonly from?: number; readonly limit?: number },
  ): Promise<readonly Message[]>;
  /** Appends all of `messages` atomically and returns true, or appends none and returns false if a condition fails. */
  append(sessionId: string, messages: readonly Message[], options: AppendOptions): Promise<boolean>;
  /**
   * Sessions that have messages, in a stable order, `limit` (default 100) at a time. A store may omit the ids that do
   * not start with `prefix`, or ignore it, so a caller that accepts any store filters the result again.
   */
  sessions(options?: {
    readonly prefix?: string;
    readonly cursor?: string;
    readonly limit?: number;
  }): Promise<SessionPage>;
  /** Atomically removes the log and every value in `sessionScope(sessionId)`. */
  delete(sessionId: string): Promise<void>;

  get(scope: string, key: string): Promise<Json | undefined>;
  /** Sets the value to `next` and returns true only if it equals `expected`. `undefined` means absent in both. */
  swap(scope: string, key: string, expected: Json | undefined, next: Json | undefined): Promise<boolean>;
  /** The values in a scope whose keys start with `prefix`, in any order. */
  list(scope: string, prefix?: string): Promise<readonly { readonly key: string; readonly value: Json }[]>;

  /** Replaces most polling between processes. Without it, they poll ten times a second while they wait. */
  readonly notifications?: Notifications;

  /** Without it, the studio reads every session to sort them, and a whole log to show a page of it. */
  readonly paging?: Paging;

  /** Closes the connections that the store opened itself. */
  close?(): Promise<void>;
}

/** The reads that a listing has in flight: fewer than a connection pool has, so that it does not delay turns. */
export const LIST_CONCURRENCY = 8;

/** The scope whose values are deleted with the session. */
export const sessionScope = (sessionId: string): string => `session:${sessionId}`;

/**
 * Updates a value atomically and returns the new one. `change` runs again after each write conflict, and may throw to
 * leave the value unchanged. `expected` is the probable current value, which saves a read if it is correct.
 */
export async function updateValue<T>(
  memory: Pick<Memory, 'get' | 'swap'>,
  scope: string,
  key: string,
  change: (current: T | undefined) => T,
  expected?: T,
): Promise<T> {
  for (let collisions = 0; ; collisions++) {
    const current = collisions === 0 && expected !== undefined ? (expected as Json) : await memory.get(scope, key);
    const next = change(current as T | undefined);
    if (await memory.swap(scope, key, current, next as Json | undefined)) return next;
    // Without jittered exponential backoff, n writers on one key would make n² attempts.
    if (collisions > 0)
      await new Promise((resolve) => setTimeout(resolve, Math.random() * Math.min(2 ** collisions, 250)));
  }
}
