import type { Message } from '@keelson/core';
import type { IndexedDocument } from '../indexes/search-index.ts';
import { toIndexedDocument } from '../search/collection.ts';
import {
  createMessageDocument,
  createProgressDocument,
  getProgressId,
  isIndexable,
  type LoggedText,
  type RecordMetadata,
  toLoggedText,
} from './memory-records.ts';

/**
 * Returns the documents of a fork whose messages are `log`. Only `sourceDocuments` are copied, with their scopes, dates
 * and vectors, so an erased message does not return and nothing is embedded again.
 */
export function createForkDocuments(
  sourceDocuments: readonly IndexedDocument[],
  sourceId: string,
  forkId: string,
  log: readonly Message[],
): IndexedDocument[] {
  const sourcesById = new Map(sourceDocuments.map((document) => [document.id, document]));
  const scopes = new Set(sourceDocuments.flatMap(({ metadata }) => (metadata.scope as string | undefined) ?? []));
  const positions = log.flatMap((message, position) => (isIndexable(message) ? position : []));
  const documents = [...scopes].flatMap((scope) => {
    const copies = positions.map((position) => {
      const source = sourcesById.get(toLoggedText(scope, sourceId, log, position).id);
      return source && { source, text: toLoggedText(scope, forkId, log, position) };
    });
    return copies.flatMap((copy, index) => {
      if (!copy) return [];
      const { id, metadata, vectors } = copy.source;
      const { date, originId = id, neighborIds } = metadata as RecordMetadata;
      const getNeighbor = (neighbor: typeof copy | undefined): LoggedText | undefined =>
        neighbor && neighborIds?.includes(neighbor.source.id) ? neighbor.text : undefined;
      const document = createMessageDocument(
        { scope, sessionId: forkId, kind: 'message', date, originId },
        copy.text,
        getNeighbor(copies[index - 1]),
        getNeighbor(copies[index + 1]),
      );
      return { ...toIndexedDocument(document), ...(vectors && { vectors }) };
    });
  });
  const indexedCount = sourcesById.get(getProgressId(sourceId))?.metadata.messageCount as number | undefined;
  if (indexedCount === undefined) return documents;
  return [...documents, toIndexedDocument(createProgressDocument(forkId, Math.min(indexedCount, log.length)))];
}
