import type { JsonObject } from '@keelson/core';
import { loadSecrets, toProviderError } from '../ai-sdk/provider.ts';
import { sanitizeError } from '../http/redaction.ts';
import { getTimeoutConfig, ResponseTimer } from '../http/timeout.ts';
import { type BatchModel, DEFAULT_LIMITS } from './batch-model.ts';

/** The shape of a Vercel AI SDK embedding model. */
export interface AiSdkEmbeddingModel {
  readonly specificationVersion: 'v2' | 'v3' | 'v4';
  readonly provider: string;
  readonly modelId: string;
  readonly maxEmbeddingsPerCall?: PromiseLike<number | undefined> | number;
  readonly supportsParallelCalls?: PromiseLike<boolean> | boolean;
  doEmbed(options: { values: string[] }): PromiseLike<{ embeddings: unknown; usage?: { tokens: number } }>;
}

export interface AiSdkModelSettings {
  readonly dimensions?: number;
  /** Passed to the model, under the name of its provider. */
  readonly providerOptions?: JsonObject;
  readonly responseTimeoutMs?: number;
}

export const createAiSdkModel = (model: AiSdkEmbeddingModel, settings: AiSdkModelSettings): BatchModel => ({
  getLimits: async () => ({
    batchSize: Math.min(DEFAULT_LIMITS.batchSize, (await model.maxEmbeddingsPerCall) || Infinity),
    concurrency: (await model.supportsParallelCalls) ? DEFAULT_LIMITS.concurrency : 1,
  }),

  async embedBatch(texts, { signal }) {
    const { dimensions, providerOptions } = settings;
    const controller = new AbortController();
    const abortSignal = AbortSignal.any([signal, controller.signal]);
    const call = { values: [...texts], dimensions, providerOptions, abortSignal };
    const timer = new ResponseTimer(getTimeoutConfig(settings, false));
    timer.start((error) => controller.abort(error));
    try {
      const { embeddings, usage } = await model.doEmbed(call);
      return { embeddings, inputTokens: usage?.tokens };
    } catch (thrown) {
      signal.throwIfAborted();
      const error = toProviderError(controller.signal.reason ?? thrown);
      throw sanitizeError(error, model.provider, await loadSecrets(model));
    } finally {
      timer.stop();
    }
  },
});
