import { hash } from 'node:crypto';
import { type Message, startsTurn, textOf } from '@keelson/core';
import type { ChunkedDocument } from '../search/collection.ts';
import { splitText } from '../text/split-text.ts';

/** A stored format: the metadata of a document. */
export type RecordMetadata = {
  readonly scope: string;
  readonly kind: 'message' | 'fact';
  /** An ISO 8601 time. */
  readonly date: string;
  readonly sessionId?: string;
  /** The messages whose text is in the `context` of this one. */
  readonly neighborIds?: readonly string[];
  /** Of a message that a fork copied: the id of the first message in its chain of copies. */
  readonly originId?: string;
};

export interface LoggedText {
  readonly id: string;
  readonly text: string;
}

const MAX_MESSAGE_CHARS = 100_000;
const NEIGHBOR_CHARS = 500;

/** Ids depend only on content, so a repeated write adds nothing. They are short, because the model repeats them. */
const createId = (prefix: string, ...parts: unknown[]) =>
  `${prefix}_${hash('sha256', JSON.stringify(parts)).slice(0, 16)}`;

export const FACT_ID = /\bfact_[\da-f]{16}\b/g;

export const createFactDocument = (scope: string, text: string): ChunkedDocument => ({
  id: createId('fact', scope, text),
  metadata: { scope, kind: 'fact', date: new Date().toISOString() } satisfies RecordMetadata,
  chunks: [{ text }],
});

export const getProgressId = (sessionId: string): string => createId('progress', sessionId);

/** A stored format: how much of a log was indexed. It has no scope and no text, so it outlasts the erasure of a scope. */
export const createProgressDocument = (sessionId: string, messageCount: number): ChunkedDocument => ({
  id: getProgressId(sessionId),
  metadata: { sessionId, kind: 'progress', messageCount },
  chunks: [],
});

/** Tool results, reasoning, attachments and the messages that Keelson writes are not part of the conversation's text. */
export const isIndexable = (message: Message): boolean =>
  (startsTurn(message) || message.role === 'assistant') && /\S/.test(textOf(message));

export function toLoggedText(scope: string, sessionId: string, log: readonly Message[], position: number): LoggedText {
  const text = textOf(log[position] as Message)
    .slice(0, MAX_MESSAGE_CHARS)
    .toWellFormed();
  return { id: createId('message', scope, sessionId, position, text), text };
}

/** A reply such as "In March" is found through the question before it, so neighbors are indexed at a lower weight. */
export function createMessageDocument(
  metadata: RecordMetadata,
  { id, text }: LoggedText,
  previous: LoggedText | undefined,
  next: LoggedText | undefined,
): ChunkedDocument {
  const context = `${previous?.text.slice(-NEIGHBOR_CHARS) ?? ''}\n${next?.text.slice(0, NEIGHBOR_CHARS) ?? ''}`;
  return {
    id,
    metadata: { ...metadata, neighborIds: [previous, next].flatMap((neighbor) => neighbor?.id ?? []) },
    chunks: splitText(text).map((slice, index) =>
      index === 0 ? { text: slice.text, context: context.toWellFormed() } : { text: slice.text },
    ),
  };
}
