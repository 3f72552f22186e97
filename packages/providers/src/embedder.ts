import type { RetryPolicy } from '@keelson/core';
import {
  assertConfig,
  DEFAULT_RETRY_POLICY,
  MAX_TIMER_MS,
  mergeRetryPolicy,
  validateNumber,
  validateOptionNames,
  validateOptionTypes,
} from '@keelson/core/extend';
import { ModelMetadata } from './catalog/model-metadata.ts';
import { validatePrice } from './catalog/prices.ts';
import { VENDORS } from './catalog/vendors.ts';
import { type AiSdkEmbeddingModel, type AiSdkModelSettings, createAiSdkModel } from './embedding/ai-sdk-model.ts';
import { type BatchEmbedder, createEmbedder } from './embedding/create-embedder.ts';
import { createGeminiModel, createOpenAIModel } from './embedding/http-models.ts';
import { resolveEndpoint } from './endpoint.ts';
import { parseNameAndModel } from './factories.ts';
import { HTTP_OPTIONS, type HttpOptions, validateHttpOptions } from './http/client.ts';

interface CommonOptions {
  /** The length of each vector, for a model that can shorten its vectors. It becomes part of `id`. */
  dimensions?: number;
  /** The limit on texts in one request. The default is 100. */
  batchSize?: number;
  /** The limit on concurrent requests of one `embed` call. The default is 4. */
  concurrency?: number;
  /** As in the agent's `retry()`, with the same defaults. */
  retry?: Partial<RetryPolicy>;
  /** In US dollars per million tokens. It overrides the price catalog. */
  price?: { readonly input: number; readonly output?: number };
}

export interface EmbedderOptions extends CommonOptions, Omit<HttpOptions, 'idleTimeoutMs'> {}
export interface AiSdkEmbedderOptions extends CommonOptions, Omit<AiSdkModelSettings, 'dimensions'> {}

const COMMON_OPTIONS = ['dimensions', 'batchSize', 'concurrency', 'retry', 'price'];
/** Lower than the timeout of a model call, which has to allow for a long generation. */
const DEFAULT_RESPONSE_TIMEOUT_MS = 120_000;

/** Validates the options that every embedder has, and returns its settings. */
function resolveSettings(provider: string, modelId: string, options: CommonOptions, catalogId?: string) {
  const { dimensions, batchSize, concurrency, retry = {} } = options;
  for (const [name, value] of Object.entries({ dimensions, batchSize, concurrency })) validateNumber(name, value);
  validateOptionTypes('embedder()', { price: options.price }, 'object');
  const price = options.price && { output: 0, ...options.price };
  validatePrice(price);
  return {
    id: `${provider}/${modelId}${dimensions ? `@${dimensions}` : ''}`,
    metadata: new ModelMetadata({ provider, id: modelId, supportsStructured: false, price }, catalogId),
    retry: mergeRetryPolicy(DEFAULT_RETRY_POLICY, retry),
    dimensions,
    batchSize,
    concurrency,
  };
}

function createHttpEmbedder(nameAndModel: string, options: EmbedderOptions): BatchEmbedder {
  const { name, model } = parseNameAndModel(nameAndModel, 'openai/text-embedding-3-small');
  const { api } = VENDORS[name];
  assertConfig(api !== 'messages', `${name} has no embedding API. Use another provider, such as openai or gemini.`);
  const isGemini = api === 'generateContent';
  const httpNames = HTTP_OPTIONS.filter((option) => option !== 'idleTimeoutMs' && !(isGemini && option === 'client'));
  validateOptionNames('embedder()', options, [...httpNames, ...COMMON_OPTIONS]);
  const { dimensions, batchSize, concurrency, retry, price, ...httpOptions } = options;
  validateHttpOptions('embedder()', httpOptions);
  httpOptions.responseTimeoutMs ??= DEFAULT_RESPONSE_TIMEOUT_MS;
  const endpoint = resolveEndpoint(name, isGemini ? api : 'chat', httpOptions);
  const dimensionsField = endpoint.name === 'mistral' ? 'output_dimension' : 'dimensions';
  const createModel = isGemini ? createGeminiModel : createOpenAIModel;
  return createEmbedder({
    ...resolveSettings(name, model, options, endpoint.catalogId),
    model: createModel({ http: endpoint.http, model, dimensions, dimensionsField }),
    check: endpoint.assertHasKey,
  });
}

function createAiSdkEmbedder(model: AiSdkEmbeddingModel, options: AiSdkEmbedderOptions): BatchEmbedder {
  assertConfig(
    typeof model?.doEmbed === 'function' && ['v2', 'v3', 'v4'].includes(model.specificationVersion),
    `embedder() requires a name such as 'openai/text-embedding-3-small', or an embedding model of AI SDK 5, 6 or 7.`,
  );
  validateOptionNames('embedder()', options, [...COMMON_OPTIONS, 'providerOptions', 'responseTimeoutMs']);
  const { dimensions, providerOptions, responseTimeoutMs = DEFAULT_RESPONSE_TIMEOUT_MS } = options;
  validateOptionTypes('embedder()', { providerOptions }, 'object');
  validateNumber('responseTimeoutMs', responseTimeoutMs, { max: MAX_TIMER_MS });
  return createEmbedder({
    ...resolveSettings(model.provider, model.modelId, options),
    model: createAiSdkModel(model, { dimensions, providerOptions, responseTimeoutMs }),
  });
}

/**
 * Creates an embedder from `name/model`, with the names, keys and URLs of `provider()`, or from an AI SDK model.
 *
 * @example
 * const { embeddings } = await embedder('openai/text-embedding-3-small').embed(['parental leave']);
 */
export function embedder(nameAndModel: string, options?: EmbedderOptions): BatchEmbedder;
export function embedder(model: AiSdkEmbeddingModel, options?: AiSdkEmbedderOptions): BatchEmbedder;
export function embedder(model: string | AiSdkEmbeddingModel, options = {}): BatchEmbedder {
  return typeof model === 'string' ? createHttpEmbedder(model, options) : createAiSdkEmbedder(model, options);
}
