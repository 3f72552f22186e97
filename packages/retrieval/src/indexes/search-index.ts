import type { JsonObject } from '@keelson/core';

export type FilterValue = string | number | boolean;

/**
 * Conditions on top-level metadata fields, all of which must hold. A list accepts any of its values. A field that
 * holds a list matches if any of its items does.
 */
export type Filter = Readonly<Record<string, FilterValue | readonly FilterValue[]>>;

/** The unit of search. All three text fields are searched, with the weights in `FIELD_WEIGHTS`. */
export interface Chunk {
  readonly text: string;
  /** A title or heading path. */
  readonly title?: string;
  /** Related text, such as neighboring messages. It is not embedded. */
  readonly context?: string;
  /** The position in the document, such as `{ page }`. It is merged into a hit's metadata. */
  readonly location?: JsonObject;
}

export interface DocumentSummary {
  readonly id: string;
  readonly metadata: JsonObject;
  /** Changes whenever the chunks or the metadata do. */
  readonly version: string;
}

export interface IndexedDocument extends DocumentSummary {
  readonly chunks: readonly Chunk[];
  /** One unit vector per chunk. */
  readonly vectors?: readonly Float32Array[];
}

export interface EmbedderInfo {
  readonly id: string;
  readonly dimensions: number;
}

export interface UpsertOptions {
  /** Present if a document has vectors. The first one is recorded, and any other is `embedder_mismatch`. */
  readonly embedder?: EmbedderInfo;
  /** Skips each document that is not stored with the same `version`, so that a deleted one is not restored. */
  readonly onlyIfCurrent?: boolean;
}

export interface ListQuery {
  readonly filter?: Filter;
  /** Lists only the documents that have no vectors. */
  readonly withoutVectors?: boolean;
  /** The last id of the previous page. */
  readonly after?: string;
  readonly limit: number;
}

export interface SearchQuery {
  /** Applies before `limit`. */
  readonly filter?: Filter;
  readonly limit: number;
}

export interface ChunkMatch {
  readonly id: string;
  /** The index of `chunk` in the document's `chunks`. */
  readonly position: number;
  readonly chunk: Chunk;
  readonly metadata: JsonObject;
  readonly score: number;
}

export type DocumentSelector = { readonly ids: readonly string[] } | { readonly filter: Filter };

/**
 * Stores documents in named collections, which share nothing. An upsert is atomic, and so is the deletion of each
 * document. A collection that was never written to is empty. Callers validate the arguments. `indexConformance` tests
 * an implementation.
 */
export interface SearchIndex {
  /** Replaces each document that has the same id. The ids in one call are distinct. */
  upsert(collection: string, documents: readonly IndexedDocument[], options?: UpsertOptions): Promise<void>;
  /** Omits the ids that are not stored. */
  get(collection: string, ids: readonly string[]): Promise<IndexedDocument[]>;
  /** The order is unspecified, and depends only on the ids. */
  list(collection: string, query: ListQuery): Promise<DocumentSummary[]>;
  delete(collection: string, selector: DocumentSelector): Promise<void>;
  /** Removes all documents, and the recorded embedder. */
  clear(collection: string): Promise<void>;
  getEmbedder(collection: string): Promise<EmbedderInfo | undefined>;
  /** The chunks that contain a term of `text`, best first, with positive scores. Any text is valid. */
  searchText(collection: string, text: string, query: SearchQuery): Promise<ChunkMatch[]>;
  /** The chunks nearest to the unit `vector`, best first. The score is the cosine similarity. */
  searchVector(collection: string, vector: Float32Array, query: SearchQuery): Promise<ChunkMatch[]>;
}
