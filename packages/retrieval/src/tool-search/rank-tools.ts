import type { Embedder, ToolContext, ToolDefinition } from '@keelson/core';
import { SerialQueue } from '@keelson/core/extend';
import type { ChunkMatch } from '../indexes/search-index.ts';
import { getDotProduct } from '../indexes/vector.ts';
import { BATCH_CHUNKS } from '../search/collection.ts';
import { embedUnitVectors } from '../search/embedding.ts';
import { adjustVectorWeight, fuseMatches } from '../search/fusion.ts';
import { scoreTerms } from './score-terms.ts';
import { toEmbeddingInput, toToolChunk } from './tool-chunk.ts';

type Catalog = readonly ToolDefinition[];

const CANDIDATE_COUNT = 50;
const VECTOR_WEIGHT = 0.3;
const MAX_CACHED_VECTORS = 20_000;

/** `position` is the index of the tool in its catalog. */
const selectCandidates = (catalog: Catalog, scores: readonly number[]): ChunkMatch[] =>
  [...scores.entries()]
    .filter(([, score]) => score > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, CANDIDATE_COUNT)
    .map(([position, score]) => {
      const definition = catalog[position] as ToolDefinition;
      return { id: definition.name, position, score, chunk: toToolChunk(definition), metadata: {} };
    });

/** Returns the tools whose name is the whole query, or is an identifier in it such as `get_weather`. */
function findNamedTools(catalog: Catalog, query: string): ToolDefinition[] {
  const identifiers = query.split(/[^\w-]+/).filter((word) => /_|[a-z][A-Z]/.test(word));
  const names = new Set([query.trim(), ...identifiers]);
  return catalog.filter(({ name }) => names.has(name));
}

/** Ranks the tools of any catalog by BM25F and, with an embedder, also by cosine similarity. */
export class ToolRanker {
  readonly #embedder: Embedder | undefined;
  readonly #vectorsByInput = new Map<string, Float32Array>();
  /** Makes concurrent searches embed each tool once. */
  readonly #embeddingQueue = new SerialQueue();

  constructor(embedder: Embedder | undefined) {
    this.#embedder = embedder;
  }

  /** Returns the matching tools, best first. Embeddings are charged to `run`. */
  async rankTools(catalog: Catalog, query: string, run: ToolContext): Promise<ToolDefinition[]> {
    const vectorMatches = selectCandidates(catalog, await this.#scoreVectors(catalog, query, run));
    const textMatches = selectCandidates(catalog, scoreTerms(catalog, query));
    const vectorWeight = vectorMatches.length > 0 ? adjustVectorWeight(VECTOR_WEIGHT, query, textMatches) : 0;
    const matches = fuseMatches(textMatches, vectorMatches, vectorWeight);
    const ranked = matches.map(({ position }) => catalog[position] as ToolDefinition);
    return [...new Set([...findNamedTools(catalog, query), ...ranked])];
  }

  async #scoreVectors(catalog: Catalog, query: string, run: ToolContext): Promise<number[]> {
    const embedder = this.#embedder;
    if (!embedder || !query.trim() || catalog.length === 0) return [];
    const [vectors, [queryVector = []]] = await Promise.all([
      this.#embeddingQueue.run(() => this.#embedCatalog(embedder, catalog, run)),
      embedUnitVectors(embedder, [query], 'query', { run }),
    ]);
    return vectors.map((vector) => getDotProduct(vector, queryVector));
  }

  async #embedCatalog(embedder: Embedder, catalog: Catalog, run: ToolContext): Promise<Float32Array[]> {
    const cache = this.#vectorsByInput;
    if (cache.size > Math.max(MAX_CACHED_VECTORS, 2 * catalog.length)) cache.clear();
    const inputs = catalog.map(toEmbeddingInput);
    const newInputs = inputs.filter((input) => !cache.has(input));
    for (let start = 0; start < newInputs.length; start += BATCH_CHUNKS) {
      const texts = newInputs.slice(start, start + BATCH_CHUNKS);
      const vectors = await embedUnitVectors(embedder, texts, 'document', { run });
      for (const [index, vector] of vectors.entries()) cache.set(texts[index] as string, vector);
    }
    return inputs.map((input) => cache.get(input) as Float32Array);
  }
}
