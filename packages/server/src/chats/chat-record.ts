import type { Message } from '@keelson/core';
import { getNextAction } from '@keelson/core/extend';
import type { FailureCode } from '../ui-stream/failures.ts';

export const RECORD_KEY = 'server:chat';

/** The state of a chat, in the scope of its first session. The field names are a stored format. */
export interface ChatRecord {
  /** Absent until a handler adds a message, so that a chat of an earlier version opens in any namespace. */
  readonly namespace?: string;
  /** Changes with each stop and each edit, which cancels the runs that are queued in any process. */
  readonly epoch?: string;
  /** The fork that is shown, and the number of fork ids that have been allocated. */
  readonly fork?: number;
  readonly forkCount?: number;
  readonly title?: string;
  /** Caches the start of the first message. */
  readonly defaultTitle?: string;
  readonly updatedAt?: number;
  /** The length of the log and its number of turns before the latest message, and the client id of that message. */
  readonly length: number;
  readonly turns: number;
  readonly questionId?: string;
  /** The latest run, written under its lease. `isEnded` is not written if the log shows a final response. */
  readonly run?: { readonly id: string; readonly position: number; readonly turn: number; readonly isEnded?: boolean };
  /** The context of the latest run. */
  readonly context?: unknown;
  /** By id: the contexts of the suspensions that were open when `context` last changed. */
  readonly earlier?: Readonly<Record<string, { readonly context?: unknown }>>;
  /** By turn: why its reply is incomplete. */
  readonly failures?: Readonly<Record<number, FailureCode | undefined>>;
  /** When a history response last omitted the reply of an active run. */
  readonly omittedAt?: number;
}

export const EMPTY_RECORD: ChatRecord = { length: 0, turns: 0 };

export const endsInResponse = (log: readonly Message[]): boolean =>
  log.length > 0 && getNextAction(log).type === 'finish';

/** Whether the latest run has not reached its end: it is active, or its process died. */
export const hasOpenRun = (record: ChatRecord | undefined, log: readonly Message[]): boolean =>
  record?.run !== undefined && !record.run.isEnded && !endsInResponse(log);

/** Returns the context of the run that requested a suspension that is still open. */
export const getBoundContext = (
  record: Pick<ChatRecord, 'context' | 'earlier'> | undefined,
  suspensionId: string,
): unknown => (record?.earlier?.[suspensionId] ?? record)?.context;
