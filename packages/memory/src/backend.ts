import type { SessionPage } from '@keelson/core';
import type { Connection } from './lazy-connection.ts';

/**
 * The database-specific part of a store: `Memory`, with values as JSON text, and with ids, scopes and keys as printable
 * ASCII (see key-encoding.ts). `createStore` adds validation, encoding and connection management.
 */
export interface Backend extends Connection {
  messages(session: string, from: number, limit: number | undefined): Promise<readonly string[]>;
  countMessages(session: string): Promise<number>;
  recentSessions(cursor: string | undefined, limit: number): Promise<SessionPage>;
  append(session: SessionNames, messages: readonly string[], at: number, holding?: Entry): Promise<boolean>;
  /** Up to `limit` session ids in the backend's order, from `firstId` on, that start with `prefix`. */
  sessions(firstId: string, limit: number, prefix: string): Promise<readonly string[]>;
  delete(session: SessionNames): Promise<unknown>;
  get(scope: string, key: string): Promise<string | undefined>;
  swap(scope: string, key: string, expected: string | undefined, next: string | undefined): Promise<boolean>;
  list(scope: string, prefix: string): Promise<readonly Entry[]>;
}

/** One channel of a server, shared by all the processes that use the same store. */
export interface Broadcast {
  broadcast(payload: string): Promise<unknown>;
  /** Creates a dedicated connection, not yet open, that does not keep the process alive. */
  createReceiver(handlers: { onPayload(payload: string): void; onDisconnect(): void }): BroadcastReceiver;
}

export interface BroadcastReceiver {
  listen(): Promise<void>;
  close(): void;
}

export type Entry = readonly [key: string, value: string];

/** Converts up to `limit` rows to a page. The cursor of a full page is the sort key of its last row. */
export function toSessionPage(rows: readonly (readonly [id: string, sortKey: unknown])[], limit: number): SessionPage {
  const ids = rows.map(([id]) => id);
  return rows.length < limit ? { ids } : { ids, cursor: String(rows.at(-1)?.[1]) };
}

export interface SessionNames {
  readonly id: string;
  /** The scope of the session's values. */
  readonly scope: string;
}

/** The version of the stored format. A release that changes the format increments it, and still reads earlier ones. */
export const FORMAT_VERSION = 1;
