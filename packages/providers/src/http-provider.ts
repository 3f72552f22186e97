import {
  type CompleteOptions,
  type Completion,
  type CompletionRequest,
  type ModelInfo,
  type Provider,
  ProviderError,
} from '@keelson/core';
import { ModelMetadata, type ModelOptions } from './catalog/model-metadata.ts';
import { removeRejectedHostedItems } from './codec/hosted-items.ts';
import { isItemized } from './codec/itemized-usage.ts';
import { createRequestPreparer } from './codec/prepare-request.ts';
import type { ResponseDecoder } from './codec/response-decoder.ts';
import { API_DEFINITIONS, type Endpoint } from './endpoint.ts';
import { getInitialFormat, negotiateFormat, type RequestFormat } from './negotiation.ts';

type HttpProviderOptions = ModelOptions & { promptCache?: boolean };

/** The codec and request preparation for one model in one format. */
type Protocol = ReturnType<typeof createProtocol>;

function createProtocol(endpoint: Endpoint, id: string, options: HttpProviderOptions, format: RequestFormat) {
  const { name, vendor, http } = endpoint;
  const { api, compatibility } = format;
  const issuer = `${name} ${api} ${endpoint.hostname} ${id}`;
  const cacheKey = `${issuer} ${endpoint.origin} ${http.encoding.name} ${JSON.stringify(compatibility)}`;
  const codec = API_DEFINITIONS[api].createCodec({
    model: id,
    issuer,
    cacheKey,
    encoding: http.encoding,
    compatibility,
    maxOutputTokens: options.maxOutputTokens,
    promptCache: options.promptCache,
  });
  // Self-hosted servers enforce a schema on Chat Completions, and ignore it on the other APIs.
  const supportsStructured =
    options.supportsStructured ?? codec.supportsStructured ?? (!vendor.isLocal || api === 'chat');
  const prepareRequest = createRequestPreparer({
    model: id,
    issuer,
    cacheKey,
    dialect: supportsStructured ? codec.dialect : undefined,
    needsSchemaInstructions: codec.needsSchemaInstructions,
    callIdPattern: codec.callIdPattern,
    isClaude: api === 'messages' || /claude/i.test(id),
  });
  return { format, issuer, codec, supportsStructured, prepareRequest };
}

/** Creates the provider for one model. Its settings stay in this closure, so that printing it cannot reveal the key. */
export function createHttpProvider(endpoint: Endpoint, id: string, options: HttpProviderOptions): Provider {
  const { name, vendor, http } = endpoint;
  let acceptedProtocol = createProtocol(endpoint, id, options, getInitialFormat(endpoint, id));
  const metadata = new ModelMetadata(
    {
      provider: name,
      id,
      supportsStructured: acceptedProtocol.supportsStructured,
      price: options.price,
      contextWindow: options.contextWindow,
      maxOutputTokens: options.maxOutputTokens,
      hiddenInputTokens: vendor.hiddenInputTokens,
    },
    endpoint.catalogId,
  );

  /**
   * A request that the server rejects for its format is sent again in the required one, which is kept if it succeeds.
   * One that it rejects for a replayed hosted call is sent again without that call.
   */
  async function completeRequest(original: CompletionRequest, completeOptions: CompleteOptions): Promise<Completion> {
    const initialProtocol = acceptedProtocol;
    for (let protocol = initialProtocol, request = original; ; ) {
      try {
        const completion = await sendRequest(protocol, request, completeOptions);
        if (protocol !== initialProtocol) acceptedProtocol = protocol;
        return completion;
      } catch (error) {
        const format = negotiateFormat(endpoint, protocol.format, error);
        const nextRequest = format ? request : removeRejectedHostedItems(request, protocol.issuer, error);
        if (!nextRequest) throw error;
        request = nextRequest;
        if (format) protocol = createProtocol(endpoint, id, options, format);
      }
    }
  }

  // Not async, so that the encoded body is not retained while the response is read.
  function sendRequest(
    { codec, prepareRequest }: Protocol,
    original: CompletionRequest,
    { signal, onDelta }: CompleteOptions,
  ): Promise<Completion> {
    endpoint.assertHasKey();
    const { request, decodeContext } = prepareRequest(original, onDelta);
    const decoder = codec.createDecoder(decodeContext);
    // Load the catalog while the server generates the response.
    if (!metadata.isComplete) decoder.onRequestSent = describe;
    const stream = onDelta !== undefined;
    const body = codec.encodeRequest(request, stream);
    const betas = codec.listBetas?.(request).join();
    const client = betas ? endpoint.getBetaClient(betas) : http;
    return awaitCompletion(client.request({ path: codec.getPath(stream), body, stream, signal }, decoder), decoder);
  }

  async function describe(): Promise<ModelInfo> {
    provider.model = await metadata.describe();
    return provider.model;
  }

  async function awaitCompletion(response: Promise<void>, decoder: ResponseDecoder): Promise<Completion> {
    try {
      await response;
    } catch (error) {
      // After the finish reason, only the usage can be missing, and the loop estimates it.
      const isInterrupted = ProviderError.is(error) && (error.code === 'stream_cut' || error.code === 'timeout');
      if (!isInterrupted || !decoder.finishReason) throw error;
    }
    const { message, finishReason, usage } = decoder.buildCompletion();
    if (!metadata.isComplete) await describe();
    return {
      message,
      finishReason,
      usage: isItemized(usage) ? await metadata.addItemizedCost(usage) : metadata.addCost(usage),
    };
  }

  // `model` is not a getter, which would retain a per-request provider until a full garbage collection.
  const provider = {
    model: metadata.model,
    check: endpoint.assertHasKey,
    describe,
    complete: completeRequest,
  };
  return provider;
}
