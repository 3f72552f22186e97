import {
  type CompleteOptions,
  type Completion,
  type CompletionRequest,
  type Delta,
  KeelsonError,
  type ModelInfo,
  type Provider,
  ProviderError,
  type Router,
} from '@keelson/core';
import { withCost, withSchemaInstructions } from '@keelson/core/extend';
import { omitUndefined } from '../catalog/model-metadata.ts';
import { getHighestPrice } from '../catalog/prices.ts';

/** Service failures. Other codes indicate an invalid request or configuration, which failover would mask. */
const FAILOVER_CODES = [
  'connection',
  'timeout',
  'server_error',
  'rate_limit',
  'billing',
  'stream_cut',
  'invalid_response',
];

/** Returns the first model's id, with limits and a price that are valid for all of `models`. */
function combineModels(models: readonly ModelInfo[]): ModelInfo {
  const selectLimit = (field: 'contextWindow' | 'maxOutputTokens' | 'hiddenInputTokens', select: typeof Math.min) => {
    const values = models.flatMap((model) => model[field] ?? []);
    return values.length > 0 ? select(...values) : undefined;
  };
  const prices = models.flatMap((model) => model.price ?? []);
  const { provider, id } = models[0] as ModelInfo;
  return omitUndefined({
    provider,
    id,
    supportsStructured: models.some((model) => model.supportsStructured),
    contextWindow: selectLimit('contextWindow', Math.min),
    maxOutputTokens: selectLimit('maxOutputTokens', Math.min),
    hiddenInputTokens: selectLimit('hiddenInputTokens', Math.max),
    price: prices.length === models.length ? getHighestPrice(prices) : undefined,
  });
}

function adaptRequest({ model }: Provider, request: CompletionRequest): CompletionRequest {
  const { responseFormat, ...rest } = request;
  if (!responseFormat || model.supportsStructured) return request;
  return { ...rest, system: withSchemaInstructions(request.system, responseFormat.schema) };
}

function createAggregateError(providers: readonly Provider[], errors: readonly ProviderError[]): ProviderError {
  const lines = providers.map(({ model }, i) => `- ${model.provider}/${model.id}: ${errors[i]?.message}`);
  // Retry after the shortest delay that any provider requested.
  const [earliestRetry] = errors
    .filter((error) => error.retryable)
    .sort((a, b) => (a.retryAfterMs ?? 0) - (b.retryAfterMs ?? 0));
  const { code, retryable, retryAfterMs, status, details } = earliestRetry ?? (errors[0] as ProviderError);
  const options = { retryable, retryAfterMs, status, details };
  return new ProviderError(code, `Every provider failed.\n${lines.join('\n')}`, options);
}

/** Tries `providers` in order. Fails over after a service failure, unless deltas were already emitted. */
export function fallback(...providers: readonly [Provider, ...Provider[]]): Provider {
  if (
    providers.length === 0 ||
    !providers.every((provider) => typeof provider?.complete === 'function' && provider.model)
  ) {
    throw new KeelsonError(
      'invalid_config',
      "fallback() requires providers, as in fallback(openai('gpt-5'), gemini('gemini-2.5-pro')).",
    );
  }
  let sourceModels: ModelInfo[] = [];
  let combinedModel: ModelInfo;
  const getModel = () => {
    if (providers.some((provider, i) => provider.model !== sourceModels[i])) {
      sourceModels = providers.map((provider) => provider.model);
      combinedModel = combineModels(sourceModels);
    }
    return combinedModel;
  };

  async function tryProviders(request: CompletionRequest, router: Router): Promise<Completion> {
    const errors: ProviderError[] = [];
    for (const provider of providers) {
      try {
        return await router.attempt(provider, adaptRequest(provider, request));
      } catch (error) {
        if (router.hasEmittedOutput || !ProviderError.is(error)) throw error;
        // Another vendor rejects the hosted tools of the first, whose failure must remain retryable.
        const mayRejectTools = errors.length > 0 && request.providerTools && error.code === 'invalid_request';
        if (!mayRejectTools && !FAILOVER_CODES.includes(error.code)) throw error;
        errors.push(error);
      }
    }
    throw createAggregateError(providers, errors);
  }

  const complete: Provider['complete'] = (request, options) => tryProviders(request, createDirectRouter(options));

  return {
    get model() {
      return getModel();
    },
    check() {
      for (const provider of providers) provider.check?.();
    },
    describe: async () =>
      combineModels(await Promise.all(providers.map((provider) => provider.describe?.() ?? provider.model))),
    complete,
    route(this: Provider | undefined, request, router) {
      if (!this?.complete || this.complete === complete) return tryProviders(request, router);
      // A copy made with `...` has replaced `complete`. Routing would bypass it, so the copy is one provider.
      const replacement = Object.create(this, { route: { value: undefined } });
      return router.attempt(replacement, request);
    },
  };
}

/** Creates the router for a direct `complete()` call, which bypasses the loop. */
function createDirectRouter({ signal, onDelta }: CompleteOptions): Router {
  const router = {
    hasEmittedOutput: false,
    async attempt(provider: Provider, request: CompletionRequest): Promise<Completion> {
      signal.throwIfAborted();
      const completion = await provider.complete(request, { signal, onDelta: onDelta && emitDelta });
      return { ...completion, usage: withCost(completion.usage, provider.model.price) };
    },
  };
  function emitDelta(delta: Delta): void {
    router.hasEmittedOutput = true;
    onDelta?.(delta);
  }
  return router;
}
