import type { Price, Usage } from './usage.ts';

export interface EmbedOptions {
  readonly signal?: AbortSignal;
  /** Some models embed a search query differently from the documents that it must match. */
  readonly purpose?: 'query' | 'document';
}

export interface EmbedResult<Vector = ArrayLike<number>> {
  /** One vector per text, in the same order, all of one length. */
  readonly embeddings: readonly Vector[];
  /** Absent if nothing is billed, as with a model in this process. */
  readonly usage?: Partial<Usage>;
}

/** Converts texts to vectors. */
export interface Embedder {
  /** Identifies the vector space. An index stores it, and refuses an embedder that has another. */
  readonly id: string;
  embed(texts: readonly string[], options: EmbedOptions): Promise<EmbedResult>;
  /** Loads the price for budgets in usd. Without this method, they are charged the `costUsd` that `embed` reports. */
  describe?(): Promise<{ readonly price?: Price }>;
}
