import { type Json, KeelsonError, type Memory, sessionScope } from '@keelson/core';
import { MAX_TIMER_MS, validateNumber, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import type { Backend, Broadcast } from './backend.ts';
import { escapeName, unescapeName } from './key-encoding.ts';
import { connectLazily, type LazyConnection } from './lazy-connection.ts';
import { BroadcastNotifications } from './notifications.ts';

export interface StoreOptions {
  /** The timeout for a server response, or for a SQLite lock that another process holds. Default 10,000. */
  readonly timeoutMs?: number;
}

export interface MemoryOptions extends StoreOptions {
  /** Opens only a store that exists, and rejects every write. */
  readonly readOnly?: boolean;
}

export type Store = Memory & Required<Pick<Memory, 'close' | 'paging'>>;
export type ServerStore = Required<Memory>;

/** One less than the maximum of PostgreSQL's `integer`, so that `limit + 1` is in range. */
const MAX_COUNT = 2 ** 31 - 2;

/** Also rejects any option that is neither in `StoreOptions` nor in `otherNames`. */
export function getTimeoutMs(subject: string, options: StoreOptions | undefined, otherNames: string[] = []): number {
  validateOptionNames(subject, options, ['timeoutMs', ...otherNames]);
  validateNumber('timeoutMs', options?.timeoutMs, { max: MAX_TIMER_MS });
  return options?.timeoutMs ?? 10_000;
}

export function resolveMemoryOptions(
  subject: string,
  options: MemoryOptions | undefined,
  otherNames: string[] = [],
): Required<MemoryOptions> {
  const timeoutMs = getTimeoutMs(subject, options, ['readOnly', ...otherNames]);
  validateOptionTypes(subject, { readOnly: options?.readOnly }, 'boolean');
  return { timeoutMs, readOnly: options?.readOnly ?? false };
}

const rejectWrite = () => Promise.reject(new KeelsonError('storage', 'The store was opened with readOnly: true.'));

const encodeSessionNames = (sessionId: string) => ({
  id: escapeName(sessionId),
  scope: escapeName(sessionScope(sessionId)),
});
const encodeValue = (value: Json | undefined): string | undefined => JSON.stringify(value);

/** Creates a `Memory` that opens its backend on first use, and again after a failed open, a disconnect or `close()`. */
export function createStore(
  openBackend: () => Promise<Backend>,
  formatError: (error: unknown) => string,
  readOnly: boolean,
): Store {
  return createMethods(connectLazily(openBackend, formatError), readOnly);
}

/** Like `createStore`, with notifications. */
export function createServerStore(
  openBackend: () => Promise<Backend & Broadcast>,
  formatError: (error: unknown) => string,
  readOnly: boolean,
): ServerStore {
  const connection = connectLazily(openBackend, formatError);
  const notifications = new BroadcastNotifications(connection.runOperation);
  return {
    ...createMethods(connection, readOnly),
    notifications: {
      publish: (channel) => notifications.publish(channel),
      subscribe: (channel, listener) => notifications.subscribe(channel, listener),
    },
    async close() {
      await notifications.close();
      await connection.close();
    },
  };
}

function createMethods({ runOperation, close }: LazyConnection<Backend>, readOnly: boolean): Store {
  return {
    async messages(sessionId, options) {
      validateOptionNames('messages()', options, ['from', 'limit']);
      validateNumber('limit', options?.limit, { max: MAX_COUNT });
      validateNumber('from', options?.from, { min: 0, max: MAX_COUNT });
      const session = escapeName(sessionId);
      const from = options?.from ?? 0;
      return runOperation(async (backend) =>
        (await backend.messages(session, from, options?.limit)).map((text) => JSON.parse(text)),
      );
    },
    async append(sessionId, messages, { at, holding }) {
      validateNumber('at', at ?? null, { min: 0, max: MAX_COUNT });
      const session = encodeSessionNames(sessionId);
      const texts = messages.map((message) => JSON.stringify(message));
      const condition = holding && ([escapeName(holding.key), JSON.stringify(holding.value)] as const);
      return runOperation((backend) => backend.append(session, texts, at, condition));
    },
    async sessions(options = {}) {
      validateOptionNames('sessions()', options, ['prefix', 'cursor', 'limit']);
      const { prefix = '', cursor = '', limit = 100 } = options;
      validateNumber('limit', limit, { max: MAX_COUNT });
      const range = [escapeName(cursor), limit + 1, escapeName(prefix)] as const;
      const ids = (await runOperation((backend) => backend.sessions(...range))).map(unescapeName);
      return ids.length > limit ? { ids: ids.slice(0, limit), cursor: ids[limit] } : { ids };
    },
    async delete(sessionId) {
      const session = encodeSessionNames(sessionId);
      await runOperation((backend) => backend.delete(session));
    },
    async get(scope, key) {
      const names = [escapeName(scope), escapeName(key)] as const;
      return runOperation(async (backend) => {
        const text = await backend.get(...names);
        return text === undefined ? undefined : JSON.parse(text);
      });
    },
    async swap(scope, key, expected, next) {
      const swapArguments = [escapeName(scope), escapeName(key), encodeValue(expected), encodeValue(next)] as const;
      return runOperation((backend) => backend.swap(...swapArguments));
    },
    async list(scope, prefix = '') {
      const names = [escapeName(scope), escapeName(prefix)] as const;
      return runOperation(async (backend) =>
        (await backend.list(...names)).map(([key, text]) => ({ key: unescapeName(key), value: JSON.parse(text) })),
      );
    },
    paging: {
      async countMessages(sessionId) {
        const session = escapeName(sessionId);
        return runOperation((backend) => backend.countMessages(session));
      },
      async recentSessions({ cursor, limit }) {
        validateNumber('limit', limit ?? null, { max: MAX_COUNT });
        const page = await runOperation((backend) => backend.recentSessions(cursor, limit));
        return { ...page, ids: page.ids.map(unescapeName) };
      },
    },
    close,
    ...(readOnly && { append: rejectWrite, delete: rejectWrite, swap: rejectWrite }),
  };
}
