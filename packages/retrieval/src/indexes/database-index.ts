import type { Connection, LazyConnection } from '@keelson/memory/extend';
import type { ChunkMatch, DocumentSummary, SearchIndex } from './search-index.ts';

/** The version of the tables and of the analyzer's terms. */
export const FORMAT_VERSION = 1;

export interface DatabaseIndex extends SearchIndex {
  /** Waits for pending operations, then closes the connection. The next operation opens it again. */
  close(): Promise<void>;
}

/** Returns an index that runs each method on a lazily opened connection. */
export function createDatabaseIndex({ runOperation, close }: LazyConnection<SearchIndex & Connection>): DatabaseIndex {
  return {
    upsert: (...args) => runOperation((index) => index.upsert(...args)),
    get: (...args) => runOperation((index) => index.get(...args)),
    list: (...args) => runOperation((index) => index.list(...args)),
    delete: (...args) => runOperation((index) => index.delete(...args)),
    clear: (...args) => runOperation((index) => index.clear(...args)),
    getEmbedder: (...args) => runOperation((index) => index.getEmbedder(...args)),
    searchText: (...args) => runOperation((index) => index.searchText(...args)),
    searchVector: (...args) => runOperation((index) => index.searchVector(...args)),
    close,
  };
}

/** Every string is stored as JSON, because databases reject or corrupt NUL and lone surrogates. */
export const encodeJson = (value: unknown): string => JSON.stringify(value);

export type SummaryRow = readonly [id: string, metadata: string, version: string];
export type MatchRow = readonly [id: string, metadata: string, position: number, chunk: string, score: number];

export const decodeSummary = ([id, metadata, version]: readonly [...SummaryRow, ...unknown[]]): DocumentSummary => ({
  id: JSON.parse(id),
  metadata: JSON.parse(metadata),
  version: JSON.parse(version),
});

export const decodeMatch = ([id, metadata, position, chunk, score]: MatchRow): ChunkMatch => ({
  id: JSON.parse(id),
  position,
  chunk: JSON.parse(chunk),
  metadata: JSON.parse(metadata),
  score,
});
