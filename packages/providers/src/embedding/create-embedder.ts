import {
  type Embedder,
  type EmbedOptions,
  KeelsonError,
  NO_USAGE,
  ProviderError,
  type RetryPolicy,
  type Usage,
} from '@keelson/core';
import {
  addUsage,
  assertConfig,
  createUsage,
  estimateEmbeddingUsage,
  POSSIBLY_BILLED_CODES,
  retryWithPolicy,
  validateEmbeddings,
  validateOptionNames,
} from '@keelson/core/extend';
import type { ModelMetadata } from '../catalog/model-metadata.ts';
import type { BatchModel } from './batch-model.ts';

/** An `Embedder` that returns plain arrays, and always reports usage. */
export interface BatchEmbedder extends Embedder {
  embed(texts: readonly string[], options?: EmbedOptions): Promise<{ embeddings: number[][]; usage: Usage }>;
}

export interface EmbedderSettings {
  readonly id: string;
  readonly model: BatchModel;
  readonly metadata: ModelMetadata;
  readonly retry: RetryPolicy;
  readonly batchSize?: number;
  readonly concurrency?: number;
  readonly dimensions?: number;
  /** Throws if no request can succeed, as with a missing key. */
  readonly check?: () => void;
}

/** OpenAI accepts 300,000 tokens in a request, and a UTF-16 code unit is at most three bytes, so three tokens. */
const MAX_BATCH_CHARS = 100_000;

function splitIntoBatches(texts: readonly string[], batchSize: number): string[][] {
  const batches: string[][] = [];
  let batch: string[] = [];
  let charCount = Infinity;
  for (const text of texts) {
    if (batch.length === batchSize || charCount + text.length > MAX_BATCH_CHARS) {
      batch = [];
      batches.push(batch);
      charCount = 0;
    }
    // Servers reject an empty string and a lone surrogate.
    batch.push(text.toWellFormed() || ' ');
    charCount += text.length;
  }
  return batches;
}

function validateArguments(texts: readonly string[], options: EmbedOptions): void {
  if (!Array.isArray(texts) || texts.some((text) => typeof text !== 'string'))
    throw new KeelsonError('invalid_input', `texts of embed() must be a list of strings, as in embed(['Hello']).`);
  validateOptionNames('embed()', options, ['signal', 'purpose']);
  assertConfig(
    [undefined, 'query', 'document'].includes(options.purpose),
    `purpose of embed() must be 'query' or 'document'.`,
  );
}

function validateDimensions({ id, dimensions }: EmbedderSettings, vector: readonly number[] | undefined): void {
  if (dimensions === undefined || vector?.length === dimensions) return;
  const message = `The embedder "${id}" returned ${vector?.length} dimensions, not ${dimensions}. Remove the option dimensions, which this model ignores.`;
  throw new ProviderError('invalid_response', message);
}

/** Embeds `texts` in concurrent batches. The first failure cancels the other batches, and carries the usage so far. */
async function embedInBatches(settings: EmbedderSettings, texts: readonly string[], options: EmbedOptions) {
  const { id, model, metadata, retry } = settings;
  const limits = await model.getLimits();
  const batches = splitIntoBatches(texts, settings.batchSize ?? limits.batchSize);
  const controller = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, controller.signal]) : controller.signal;
  const vectorsByBatch: number[][][] = [];
  let usage = NO_USAGE;

  async function attemptBatch(batch: readonly string[], attemptSignal: AbortSignal) {
    try {
      const { embeddings, inputTokens } = await model.embedBatch(batch, { ...options, signal: attemptSignal });
      const reported = createUsage(inputTokens, 0);
      usage = addUsage(usage, reported.totalTokens > 0 ? reported : estimateEmbeddingUsage(batch));
      return embeddings as number[][];
    } catch (error) {
      if (!ProviderError.is(error) || POSSIBLY_BILLED_CODES.has(error.code))
        usage = addUsage(usage, estimateEmbeddingUsage(batch));
      throw error;
    }
  }

  const queue = batches.entries();
  async function drainQueue(): Promise<void> {
    for (const [index, batch] of queue) {
      const vectors = await retryWithPolicy(retry, (attemptSignal) => attemptBatch(batch, attemptSignal), signal);
      validateEmbeddings(id, vectors, batch.length);
      validateDimensions(settings, vectors[0]);
      vectorsByBatch[index] = vectors;
    }
  }

  const workers = batches.slice(0, settings.concurrency ?? limits.concurrency).map(drainQueue);
  const priceLookup = metadata.describe();
  try {
    await Promise.all([...workers, priceLookup]);
    return { embeddings: vectorsByBatch.flat(), usage: metadata.addCost(usage) };
  } catch (error) {
    controller.abort(error);
    if (!ProviderError.is(error)) throw error;
    await Promise.allSettled([...workers, priceLookup]);
    throw usage.totalTokens > 0 ? Object.assign(error, { usage: metadata.addCost(usage) }) : error;
  }
}

/** The settings stay in this closure, so that printing the embedder cannot reveal a key. */
export const createEmbedder = (settings: EmbedderSettings): BatchEmbedder => ({
  id: settings.id,
  describe: () => settings.metadata.describe(),
  async embed(texts, options = {}) {
    validateArguments(texts, options);
    settings.check?.();
    return embedInBatches(settings, texts, options);
  },
});
