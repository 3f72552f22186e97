import {
  type CompleteOptions,
  type CompletionRequest,
  KeelsonError,
  type Provider,
  ProviderError,
} from '@keelson/core';
import { getErrorMessage, isObject, MAX_TIMER_MS, validateNumber, validateOptionNames } from '@keelson/core/extend';
import { MODEL_OPTIONS, ModelMetadata, type ModelOptions, validateModelOptions } from '../catalog/model-metadata.ts';
import { createRequestPreparer } from '../codec/prepare-request.ts';
import type { ResponseDecoder } from '../codec/response-decoder.ts';
import { splitLongCallLists } from '../codec/split-calls.ts';
import { classifyError } from '../http/classify-error.ts';
import { createConnectionError, createStreamCutError, isUnsentError } from '../http/network-error.ts';
import { findHeaderSecrets, sanitizeError } from '../http/redaction.ts';
import { getTimeoutConfig, ResponseTimer, type TimeoutOptions } from '../http/timeout.ts';
import { OPENAI_STRICT } from '../schema/dialects.ts';
import { AiSdkDecoder } from './decoder.ts';
import { createPromptEncoder } from './encoder.ts';
import { encodeToolOptions } from './tools.ts';

/** The shape of a Vercel AI SDK language model. */
export interface AiSdkModel {
  readonly specificationVersion: 'v2' | 'v3' | 'v4';
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: object): PromiseLike<unknown>;
  doStream(options: object): PromiseLike<{ stream: { getReader(): unknown } }>;
}

export interface AiSdkOptions extends ModelOptions, TimeoutOptions {}

/** Copies only the message and status, because the SDK's error contains the complete request. */
export function toProviderError(thrown: unknown): ProviderError {
  if (ProviderError.is(thrown)) return thrown;
  const { statusCode, responseBody, responseHeaders, url, name } = isObject(thrown)
    ? thrown
    : ({} as Record<string, unknown>);
  const message = getErrorMessage(thrown);
  if (typeof statusCode === 'number' && statusCode >= 400) {
    const getHeader = (header: string) => (responseHeaders as Record<string, string>)?.[header];
    return classifyError(responseBody || message, statusCode, getHeader);
  }
  if (name === 'AI_LoadAPIKeyError') return new ProviderError('authentication', message);
  if (url) return !statusCode && isUnsentError(thrown) ? createConnectionError(thrown) : createStreamCutError(message);
  if (!(thrown instanceof Error)) return classifyError(thrown);
  const isInvalidRequest = /Unsupported|InvalidArgument|InvalidPrompt|LoadSetting/.test(thrown.name);
  return new ProviderError(isInvalidRequest ? 'invalid_request' : 'invalid_response', message, {
    retryable: !isInvalidRequest,
  });
}

/** The specification does not expose a model's key, but the SDK's own models have it in `config.headers`. */
export async function loadSecrets(model: object): Promise<string[]> {
  const { headers } = (model as { config?: { headers?: object | (() => unknown) } }).config ?? {};
  const resolved = await Promise.try(() => (typeof headers === 'function' ? headers() : headers)).catch(() => {});
  return findHeaderSecrets(resolved ?? {});
}

/** Adapts any Vercel AI SDK language model, such as Bedrock or Vertex, to a provider. */
export function fromAiSdk(model: AiSdkModel, options: AiSdkOptions = {}): Provider {
  if (typeof model?.doStream !== 'function' || !['v2', 'v3', 'v4'].includes(model.specificationVersion)) {
    throw new KeelsonError(
      'invalid_config',
      "fromAiSdk() requires a language model of AI SDK 5, 6 or 7, such as bedrock('model-id').",
    );
  }
  validateOptionNames('fromAiSdk()', options, [...MODEL_OPTIONS, 'idleTimeoutMs', 'responseTimeoutMs']);
  validateModelOptions('fromAiSdk()', options);
  const { idleTimeoutMs, responseTimeoutMs, supportsStructured = false, ...overrides } = options;
  validateNumber('idleTimeoutMs', idleTimeoutMs, { max: MAX_TIMER_MS });
  validateNumber('responseTimeoutMs', responseTimeoutMs, { max: MAX_TIMER_MS });
  const metadata = new ModelMetadata({ ...overrides, provider: model.provider, id: model.modelId, supportsStructured });
  const issuer = `ai-sdk ${model.provider} ${model.modelId}`;
  const usesChatApi = String(model.provider).endsWith('.chat');
  const encodePrompt = createPromptEncoder(model.specificationVersion, issuer);
  const prepareRequest = createRequestPreparer({
    model: model.modelId,
    issuer,
    cacheKey: issuer,
    dialect: supportsStructured ? OPENAI_STRICT : undefined,
    callIdPattern: /^[\w-]{1,40}$/,
    isClaude: /claude/i.test(model.modelId),
  });

  function prepareCall(original: CompletionRequest, onDelta: CompleteOptions['onDelta']) {
    if (original.reasoning && model.specificationVersion !== 'v4') {
      throw new ProviderError('invalid_request', 'Before AI SDK 7, set the reasoning effort through providerOptions.');
    }
    const { request, decodeContext } = prepareRequest(original, onDelta);
    const { responseFormat } = request;
    const call = {
      prompt: encodePrompt(usesChatApi ? { ...request, messages: splitLongCallLists(request.messages) } : request),
      ...encodeToolOptions(request, model.specificationVersion),
      responseFormat: responseFormat && { type: 'json', ...responseFormat },
      maxOutputTokens: request.maxTokens,
      temperature: request.temperature,
      reasoning: request.reasoning,
      providerOptions: request.providerOptions,
    };
    return { call, decoder: new AiSdkDecoder(decodeContext) };
  }

  async function readStream(call: object, decoder: ResponseDecoder, timer: ResponseTimer): Promise<void> {
    const { stream } = await model.doStream(call);
    const reader = stream.getReader() as ReadableStreamDefaultReader<{ type: string; error?: unknown }>;
    for (let result = await reader.read(); !result.done; result = await reader.read()) {
      timer.recordData();
      timer.recordProgress();
      if (result.value.type === 'error') throw result.value.error;
      decoder.event(result.value);
    }
  }

  return {
    model: metadata.model,
    async complete(request, { signal, onDelta }) {
      signal.throwIfAborted();
      const { call, decoder } = prepareCall(request, onDelta);
      const controller = new AbortController();
      const abortSignal = AbortSignal.any([signal, controller.signal]);
      const timer = new ResponseTimer(getTimeoutConfig(options, onDelta !== undefined));
      timer.start((error) => controller.abort(error));
      try {
        if (onDelta) await readStream({ ...call, abortSignal }, decoder, timer);
        else decoder.body(await model.doGenerate({ ...call, abortSignal }));
        const completion = decoder.buildCompletion();
        return { ...completion, usage: metadata.addCost(completion.usage) };
      } catch (thrown) {
        signal.throwIfAborted();
        const error = toProviderError(controller.signal.reason ?? thrown);
        controller.abort();
        throw sanitizeError(error, model.provider, await loadSecrets(model));
      } finally {
        timer.stop();
      }
    },
  };
}
