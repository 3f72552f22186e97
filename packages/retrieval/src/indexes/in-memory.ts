import { analyzeQuery } from '../text/analyzer.ts';
import { getInverseFrequency, saturateFrequency } from '../text/bm25.ts';
import { countChunkTerms } from './chunk-terms.ts';
import { validateEmbedder } from './embedder-info.ts';
import { listFilterTagGroups, listMetadataTags } from './filter.ts';
import type { Chunk, ChunkMatch, EmbedderInfo, Filter, IndexedDocument, SearchIndex } from './search-index.ts';
import { getDotProduct } from './vector.ts';

interface DocumentEntry {
  readonly document: IndexedDocument;
  readonly tags: ReadonlySet<string>;
  readonly chunks: ChunkEntry[];
}

interface ChunkEntry {
  readonly parent: DocumentEntry;
  readonly position: number;
  readonly termCount: number;
}

function createFilterPredicate(filter: Filter | undefined): (entry: DocumentEntry) => boolean {
  const groups = listFilterTagGroups(filter);
  return ({ tags }) => groups.every((group) => group.some((tag) => tags.has(tag)));
}

const selectBestMatches = (scores: Iterable<[ChunkEntry, number]>, limit: number): ChunkMatch[] =>
  [...scores]
    .sort((a, b) => b[1] - a[1])
    .slice(0, limit)
    .map(([{ parent, position }, score]) => {
      const { id, metadata, chunks } = parent.document;
      return { id, position, chunk: chunks[position] as Chunk, metadata, score };
    });

class InvertedIndex {
  embedder: EmbedderInfo | undefined;
  readonly entries = new Map<string, DocumentEntry>();
  readonly #postings = new Map<string, Map<ChunkEntry, number>>();
  #chunkCount = 0;
  #termCount = 0;

  add(document: IndexedDocument): void {
    this.delete(document.id);
    const parent: DocumentEntry = { document, tags: new Set(listMetadataTags(document.metadata)), chunks: [] };
    this.entries.set(document.id, parent);
    for (const [position, chunk] of document.chunks.entries()) {
      const { frequencies, termCount } = countChunkTerms(chunk);
      const entry = { parent, position, termCount };
      parent.chunks.push(entry);
      for (const [term, frequency] of frequencies) {
        this.#postings.getOrInsertComputed(term, () => new Map()).set(entry, frequency);
      }
      this.#chunkCount++;
      this.#termCount += termCount;
    }
  }

  delete(id: string): void {
    for (const entry of this.entries.get(id)?.chunks ?? []) {
      for (const term of countChunkTerms(entry.parent.document.chunks[entry.position] as Chunk).frequencies.keys()) {
        const postings = this.#postings.get(term);
        if (postings?.delete(entry) && postings.size === 0) this.#postings.delete(term);
      }
      this.#chunkCount--;
      this.#termCount -= entry.termCount;
    }
    this.entries.delete(id);
  }

  scoreTerms(terms: readonly string[], filter: Filter | undefined): Map<ChunkEntry, number> {
    const matchesFilter = createFilterPredicate(filter);
    const averageLength = this.#termCount / this.#chunkCount;
    const scores = new Map<ChunkEntry, number>();
    for (const postings of terms.flatMap((term) => this.#postings.get(term) ?? [])) {
      const weight = getInverseFrequency(postings.size, this.#chunkCount);
      for (const [entry, frequency] of postings) {
        if (!matchesFilter(entry.parent)) continue;
        const score = weight * saturateFrequency(frequency, entry.termCount / averageLength);
        scores.set(entry, (scores.get(entry) ?? 0) + score);
      }
    }
    return scores;
  }
}

/** An index in this process's memory. It is the default, and is lost when the process exits. */
export function inMemoryIndex(): SearchIndex {
  const collections = new Map<string, InvertedIndex>();
  const findEntries = (collection: string, filter: Filter | undefined) =>
    collections.get(collection)?.entries.values().filter(createFilterPredicate(filter)).toArray() ?? [];

  return {
    async upsert(collection, documents, { embedder, onlyIfCurrent } = {}) {
      const index = collections.getOrInsertComputed(collection, () => new InvertedIndex());
      if (embedder) validateEmbedder(collection, index.embedder, embedder);
      index.embedder ??= embedder;
      for (const document of documents) {
        if (!onlyIfCurrent || index.entries.get(document.id)?.document.version === document.version)
          index.add(document);
      }
    },
    get: async (collection, ids) => ids.flatMap((id) => collections.get(collection)?.entries.get(id)?.document ?? []),
    list: async (collection, { filter, withoutVectors, after, limit }) =>
      findEntries(collection, filter)
        .map(({ document }) => document)
        .filter(({ id, vectors }) => (after === undefined || id > after) && !(withoutVectors && vectors))
        .sort((a, b) => (a.id < b.id ? -1 : 1))
        .slice(0, limit)
        .map(({ id, metadata, version }) => ({ id, metadata, version })),
    async delete(collection, selector) {
      const ids =
        'ids' in selector ? selector.ids : findEntries(collection, selector.filter).map(({ document }) => document.id);
      for (const id of ids) collections.get(collection)?.delete(id);
    },
    clear: async (collection) => void collections.delete(collection),
    getEmbedder: async (collection) => collections.get(collection)?.embedder,
    searchText: async (collection, text, { filter, limit }) =>
      selectBestMatches(collections.get(collection)?.scoreTerms(analyzeQuery(text), filter) ?? [], limit),
    async searchVector(collection, vector, { filter, limit }) {
      const scores = findEntries(collection, filter).flatMap(({ document: { vectors = [] }, chunks }) =>
        vectors.map((other, i): [ChunkEntry, number] => [chunks[i] as ChunkEntry, getDotProduct(vector, other)]),
      );
      return selectBestMatches(scores, limit);
    },
  };
}
