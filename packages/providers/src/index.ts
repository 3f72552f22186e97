export { type AiSdkModel, type AiSdkOptions, fromAiSdk } from './ai-sdk/provider.ts';
export { MODEL_OPTIONS, type ModelOptions } from './catalog/model-metadata.ts';
export { type KnownProvider, knownProviders, type ProviderName } from './catalog/vendors.ts';
export { type AiSdkEmbedderOptions, type EmbedderOptions, embedder } from './embedder.ts';
export type { AiSdkEmbeddingModel } from './embedding/ai-sdk-model.ts';
export type { BatchEmbedder } from './embedding/create-embedder.ts';
export {
  type AnthropicOptions,
  anthropic,
  type GeminiOptions,
  gemini,
  type OpenAIOptions,
  openai,
  type ProviderOptions,
  provider,
} from './factories.ts';
export { classifyError } from './http/classify-error.ts';
export { type HttpClient, type HttpOptions, type HttpRequest, httpClient } from './http/client.ts';
export type { ResponseReader } from './http/exchange.ts';
export type { Fetch, OpenAIClient } from './http/fetch-transport.ts';
export { type ListedModel, type ListModelsOptions, listModels } from './list-models.ts';
export { fallback } from './routing/fallback.ts';
