import { hash } from 'node:crypto';
import { type JsonObject, KeelsonError } from '@keelson/core';
import { assertConfig, stringifySorted, validateEmbedderOption, validateNumber } from '@keelson/core/extend';
import { validateEmbedder } from '../indexes/embedder-info.ts';
import { validateFilter } from '../indexes/filter.ts';
import { inMemoryIndex } from '../indexes/in-memory.ts';
import type {
  Chunk,
  ChunkMatch,
  DocumentSelector,
  DocumentSummary,
  Filter,
  IndexedDocument,
  ListQuery,
  SearchIndex,
  SearchQuery,
} from '../indexes/search-index.ts';
import { type Embedder, type EmbedOptions, embedUnitVectors } from './embedding.ts';
import { applyRelevanceFeedback } from './feedback.ts';
import { adjustVectorWeight, fuseMatches } from './fusion.ts';

/** The chunks in one embedder call and one write. A document is never split across writes. */
export const BATCH_CHUNKS = 256;
const PAGE_DOCUMENTS = 1000;
const MIN_CANDIDATES = 50;
export const MAX_LIMIT = 1000;
const MAX_QUERY_CHARS = 8000;

export interface CollectionOptions {
  readonly name: string;
  readonly index?: SearchIndex;
  readonly embedder?: Embedder;
  readonly vectorWeight?: number;
  /** Reranks with pseudo-relevance feedback. */
  readonly usesFeedback?: boolean;
}

export interface ChunkedDocument {
  readonly id: string;
  readonly metadata: JsonObject;
  readonly chunks: readonly Chunk[];
  /** The default is a hash of `metadata` and `chunks`. */
  readonly version?: string;
  /** Another stored document whose vectors can be reused, such as that of a renamed file. */
  readonly previousId?: string;
}

export interface Hit {
  /** The document's id. Several hits can come from one document. */
  readonly id: string;
  /** The matching chunk. */
  readonly text: string;
  /** From 0 to 1, relative to the other hits of this search. */
  readonly score: number;
  /** The document's metadata, with the chunk's location. */
  readonly metadata: JsonObject;
}

export interface CollectionSearchOptions extends EmbedOptions {
  readonly limit?: number;
  readonly filter?: Filter;
}

const getEmbeddingInput = ({ title, text }: Chunk) => (title ? `${title}\n\n${text}` : text);

export function toIndexedDocument({ id, metadata, chunks, version }: ChunkedDocument): IndexedDocument {
  return { id, metadata, chunks, version: version ?? hash('sha256', stringifySorted([metadata, chunks])) };
}

/** Groups `documents` into batches of about `BATCH_CHUNKS` chunks. The last document with an id wins. */
async function* batchDocuments(documents: Iterable<ChunkedDocument> | AsyncIterable<ChunkedDocument>) {
  let batch = new Map<string, IndexedDocument>();
  let previousIds: string[] = [];
  let chunkCount = 0;
  for await (const document of documents) {
    const { id, chunks, previousId } = document;
    if (previousId !== undefined) previousIds.push(previousId);
    batch.set(id, toIndexedDocument(document));
    chunkCount += chunks.length || 1;
    if (chunkCount < BATCH_CHUNKS) continue;
    yield { batch: [...batch.values()], previousIds };
    [batch, previousIds, chunkCount] = [new Map(), [], 0];
  }
  if (batch.size > 0) yield { batch: [...batch.values()], previousIds };
}

/** One collection of an index, with its embedder: incremental writes, and lexical or hybrid search. */
export class Collection {
  readonly name: string;
  readonly index: SearchIndex;
  readonly embedder: Embedder | undefined;
  readonly #vectorWeight: number;
  readonly #usesFeedback: boolean;

  /** `subject` names the public call in errors, as in `knowledgeBase()`. */
  constructor(subject: string, options: CollectionOptions) {
    const { name, index = inMemoryIndex(), embedder, vectorWeight, usesFeedback = false } = options;
    assertConfig(
      typeof index?.searchText === 'function',
      `index of ${subject} must be an index, such as sqliteIndex('data/index.db').`,
    );
    validateEmbedderOption(subject, embedder);
    validateNumber('vectorWeight', vectorWeight, { min: 0.01, max: 1, integer: false });
    assertConfig(embedder || vectorWeight === undefined, `vectorWeight of ${subject} requires an embedder.`);
    this.name = name;
    this.index = index;
    this.embedder = embedder;
    this.#vectorWeight = vectorWeight ?? 0.2;
    this.#usesFeedback = usesFeedback;
  }

  /**
   * Writes the documents that changed, a batch at a time, and embeds only the chunks that have no stored vector. With
   * `deferEmbedding`, the embedder is not called until `embedPending`.
   */
  async upsert(
    documents: Iterable<ChunkedDocument> | AsyncIterable<ChunkedDocument>,
    options: EmbedOptions & { readonly deferEmbedding?: boolean } = {},
  ): Promise<void> {
    const shouldEmbed = this.embedder !== undefined && !options.deferEmbedding;
    await this.#validateEmbedder();
    for await (const { batch, previousIds } of batchDocuments(documents)) {
      options.signal?.throwIfAborted();
      const stored = await this.index.get(this.name, [...batch.map(({ id }) => id), ...previousIds]);
      const currentVersions = new Map(
        stored.filter(({ vectors }) => vectors || !shouldEmbed).map(({ id, version }) => [id, version]),
      );
      const changed = batch.filter(({ id, version }) => currentVersions.get(id) !== version);
      if (changed.length === 0) continue;
      if (shouldEmbed) await this.#embedAndWrite(changed, stored, options);
      else await this.index.upsert(this.name, changed);
    }
  }

  /** Embeds the stored documents that have no vectors. One that is deleted or replaced meanwhile is not restored. */
  async embedPending({ filter, ...options }: EmbedOptions & { readonly filter?: Filter } = {}): Promise<void> {
    if (!this.embedder) return;
    await this.#validateEmbedder();
    for await (const { batch } of batchDocuments(this.listDocuments({ filter, withoutVectors: true }))) {
      await this.#embedAndWrite(batch, [], options, true);
    }
  }

  async *listSummaries(query: Pick<ListQuery, 'filter' | 'withoutVectors'> = {}): AsyncGenerator<DocumentSummary[]> {
    if (query.filter !== undefined) validateFilter(query.filter);
    for (let after: string | undefined; ; ) {
      const page = await this.index.list(this.name, { ...query, after, limit: PAGE_DOCUMENTS });
      if (page.length > 0) yield page;
      if (page.length < PAGE_DOCUMENTS) return;
      after = page.at(-1)?.id;
    }
  }

  /** Yields documents with their chunks, in no particular order. */
  async *listDocuments(query?: Pick<ListQuery, 'filter' | 'withoutVectors'>): AsyncGenerator<IndexedDocument> {
    for await (const page of this.listSummaries(query)) {
      const ids = page.map(({ id }) => id);
      yield* await this.index.get(this.name, ids);
    }
  }

  async delete(selector: DocumentSelector): Promise<void> {
    if ('filter' in selector) {
      validateFilter(selector.filter);
      if (Object.keys(selector.filter).length === 0) {
        throw new KeelsonError('invalid_input', 'filter has no fields. To delete every document, call clear().');
      }
    }
    await this.index.delete(this.name, selector);
  }

  async search(query: string, { limit = 5, filter, ...options }: CollectionSearchOptions = {}): Promise<Hit[]> {
    if (typeof query !== 'string')
      throw new KeelsonError('invalid_input', `query must be a string, not ${typeof query}.`);
    validateNumber('limit', limit, { max: MAX_LIMIT });
    if (filter !== undefined) validateFilter(filter);
    options.signal?.throwIfAborted();
    const text = query.trim().slice(0, MAX_QUERY_CHARS).toWellFormed();
    if (!text) return [];
    const matches = await this.#findMatches(text, { filter, limit: Math.max(limit, MIN_CANDIDATES) }, options);
    return matches.slice(0, limit).map(({ id, chunk, score, metadata }) => ({
      id,
      text: chunk.text,
      score,
      metadata: structuredClone({ ...metadata, ...chunk.location }),
    }));
  }

  async #findMatches(text: string, query: SearchQuery, options: EmbedOptions): Promise<ChunkMatch[]> {
    const isVectorOnly = this.#vectorWeight === 1;
    const [vectorMatches, textMatches] = await Promise.all([
      this.#embedQuery(text, options).then((vector) =>
        vector ? this.index.searchVector(this.name, vector, query) : [],
      ),
      isVectorOnly ? [] : this.index.searchText(this.name, text, query),
    ]);
    const vectorWeight = vectorMatches.length > 0 ? adjustVectorWeight(this.#vectorWeight, text, textMatches) : 0;
    const matches = fuseMatches(textMatches, vectorMatches, vectorWeight);
    return this.#usesFeedback && textMatches.length > 0 ? applyRelevanceFeedback(matches) : matches;
  }

  /** Runs before an embedder call, so that a mismatch costs nothing. Returns the recorded embedder. */
  async #validateEmbedder() {
    if (!this.embedder) return undefined;
    const stored = await this.index.getEmbedder(this.name);
    validateEmbedder(this.name, stored, { id: this.embedder.id });
    return stored;
  }

  /** Returns `undefined` if there are no stored vectors to compare with. */
  async #embedQuery(text: string, options: EmbedOptions): Promise<Float32Array | undefined> {
    const stored = await this.#validateEmbedder();
    if (!stored || !this.embedder) return undefined;
    const [vector] = await embedUnitVectors(this.embedder, [text], 'query', options);
    validateEmbedder(this.name, stored, { id: stored.id, dimensions: vector?.length });
    return vector;
  }

  async #embedAndWrite(
    documents: readonly IndexedDocument[],
    previousDocuments: readonly IndexedDocument[],
    options: EmbedOptions,
    onlyIfCurrent = false,
  ): Promise<void> {
    const embedder = this.embedder as Embedder;
    const vectorsByInput = new Map<string, Float32Array | undefined>();
    for (const { chunks, vectors = [] } of previousDocuments) {
      for (const [i, vector] of vectors.entries()) vectorsByInput.set(getEmbeddingInput(chunks[i] as Chunk), vector);
    }
    const inputs = new Set(documents.flatMap(({ chunks }) => chunks.map(getEmbeddingInput)));
    const newInputs = [...inputs.difference(vectorsByInput)];
    for (let start = 0; start < newInputs.length; start += BATCH_CHUNKS) {
      const texts = newInputs.slice(start, start + BATCH_CHUNKS);
      const vectors = await embedUnitVectors(embedder, texts, 'document', options);
      for (const [i, text] of texts.entries()) vectorsByInput.set(text, vectors[i]);
    }
    let info: { id: string; dimensions: number } | undefined;
    for (const vector of vectorsByInput.values()) {
      info ??= { id: embedder.id, dimensions: vector?.length ?? 0 };
      validateEmbedder(this.name, info, { id: embedder.id, dimensions: vector?.length });
    }
    const embedded = documents.map((document) => ({
      ...document,
      vectors: document.chunks.map((chunk) => vectorsByInput.get(getEmbeddingInput(chunk)) as Float32Array),
    }));
    await this.index.upsert(this.name, embedded, { embedder: info, onlyIfCurrent });
  }
}
