import type { EmbedOptions } from '@keelson/core';

export interface BatchResult {
  /** Not yet validated. */
  readonly embeddings: unknown;
  /** Absent if the server reports none. */
  readonly inputTokens?: number;
}

/** One embedding API. `createEmbedder` adds batching, retries, validation and usage. */
export interface BatchModel {
  /** The defaults for the options `batchSize` and `concurrency`. */
  getLimits(): Promise<{ readonly batchSize: number; readonly concurrency: number }>;
  /** One attempt. It never retries, and fails with a redacted `ProviderError`, or with `signal.reason`. */
  embedBatch(texts: readonly string[], options: EmbedOptions & { readonly signal: AbortSignal }): Promise<BatchResult>;
}

export const DEFAULT_LIMITS = { batchSize: 100, concurrency: 4 };
