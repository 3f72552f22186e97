import { type JsonObject, ProviderError, toolCall } from '@keelson/core';
import { createUsage, withSearchCounts } from '@keelson/core/extend';
import { parseFinishReason } from '../codec/finish-reasons.ts';
import { type PartialBlock, type PartialToolCall, ResponseDecoder } from '../codec/response-decoder.ts';

/** A number in version 2 of the specification. */
type TokenCounts = number | { total?: number; cacheRead?: number; cacheWrite?: number; reasoning?: number } | undefined;

interface FinishInfo {
  readonly finishReason: string | { unified: string; raw?: string };
  readonly usage: {
    inputTokens: TokenCounts;
    outputTokens: TokenCounts;
    totalTokens?: number;
    cachedInputTokens?: number;
    reasoningTokens?: number;
  };
}

/** Version 2 of the specification has `tool`, and later versions have `feature`. */
interface Warning {
  readonly type: string;
  readonly feature?: string;
  readonly tool?: { readonly type: string; readonly id?: string };
}

type GenerateResult = FinishInfo & { content: StreamPart[]; warnings?: readonly Warning[] };

interface ToolCallPart {
  readonly type: 'tool-call';
  readonly toolCallId: string;
  readonly toolName: string;
  readonly input: unknown;
  readonly providerExecuted?: boolean;
}

/** The result of a hosted call. */
interface ToolResultPart {
  readonly type: 'tool-result';
  readonly toolCallId: string;
  readonly toolName: string;
  readonly result: JsonObject[string];
  readonly isError?: boolean;
  readonly preliminary?: boolean;
}

type StreamPart = { readonly providerMetadata?: JsonObject } & (
  | { type: 'text' | 'reasoning'; text: string }
  | { type: 'text-delta' | 'reasoning-delta'; id: string; delta: string }
  | { type: 'text-start' | 'text-end' | 'reasoning-start' | 'reasoning-end'; id: string }
  | { type: 'tool-input-start'; id: string; toolName: string; providerExecuted?: boolean; inputEncoding?: string }
  | { type: 'tool-input-delta'; id: string; delta: string }
  | ToolCallPart
  | ToolResultPart
  | { type: 'source'; id: string; url?: string; title?: string; filename?: string }
  | { type: 'stream-start'; warnings?: readonly Warning[] }
  | ({ type: 'finish' } & FinishInfo)
);

export class AiSdkDecoder extends ResponseDecoder<StreamPart, GenerateResult> {
  readonly #reasoningBlocks = new Map<unknown, { text: string; block: PartialBlock; metadata?: JsonObject }>();
  /** The calls whose arguments are being streamed, by id. Each joins the response with its `tool-call` part. */
  readonly #streamedCalls = new Map<string, PartialToolCall & { rawArguments: string }>();
  readonly #searchCounts = { webSearches: 0, fileSearches: 0 };
  #hasHostedCall = false;

  protected readEvent(part: StreamPart): void {
    const metadata = part.providerMetadata;
    switch (part.type) {
      case 'text':
      case 'text-start':
        this.addTextPart(metadata);
        if (part.type === 'text') this.addText(part.text);
        break;
      case 'text-delta':
      case 'text-end':
        if (part.type === 'text-delta') this.addText(part.delta);
        if (metadata && this.currentText) this.currentText.extra = metadata;
        break;
      case 'reasoning':
        this.#readReasoning(part, part.text, metadata);
        break;
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end':
        this.#readReasoning(part.id, 'delta' in part ? part.delta : '', metadata);
        if (part.type === 'reasoning-end') this.#reasoningBlocks.delete(part.id);
        break;
      case 'tool-input-start':
        if (!part.providerExecuted && part.inputEncoding !== 'text')
          this.#streamedCalls.set(part.id, { id: part.id, name: part.toolName, rawArguments: '' });
        break;
      case 'tool-input-delta': {
        const call = this.#streamedCalls.get(part.id);
        if (!call) break;
        call.rawArguments += part.delta;
        this.streamArguments(call, call.rawArguments, part.delta);
        break;
      }
      case 'tool-call':
        if (part.providerExecuted) this.#readHostedCall(part, metadata);
        else this.#readCall(part, metadata);
        break;
      case 'tool-result':
        if (!part.preliminary) this.#readHostedResult(part, metadata);
        break;
      case 'source':
        this.addSource({ url: part.url, title: part.title, documentId: part.filename });
        break;
      case 'stream-start':
        this.#assertProviderToolsSent(part.warnings);
        break;
      case 'finish':
        this.#readFinish(part);
    }
  }

  protected readBody(result: GenerateResult): void {
    for (const part of result.content) this.readEvent(part);
    this.#readFinish(result);
    this.#assertProviderToolsSent(result.warnings);
  }

  /** The SDK omits a hosted tool that the model does not support, and only warns. */
  #assertProviderToolsSent(warnings: readonly Warning[] = []): void {
    if (!this.context.providerTools) return;
    const warning = warnings.find(
      ({ type, feature, tool }) => type.startsWith('unsupported') && /\bprovider\b/.test(feature ?? tool?.type ?? ''),
    );
    if (!warning) return;
    const message = `The AI SDK model does not support a providerTool(): ${warning.feature ?? warning.tool?.id}.`;
    throw new ProviderError('invalid_request', message, { usage: this.usage });
  }

  #readCall({ toolCallId: id, toolName: name, input }: ToolCallPart, extra: JsonObject | undefined): void {
    const call = this.#streamedCalls.get(id) ?? {};
    this.#streamedCalls.delete(id);
    this.addPart(Object.assign(call, { id, name, rawArguments: input, extra }));
  }

  #readHostedCall({ toolCallId, toolName, input }: ToolCallPart, providerOptions: JsonObject | undefined): void {
    this.#hasHostedCall = true;
    this.openHostedCall(toolCallId);
    const { arguments: parsedInput } = toolCall(toolCallId, toolName, input);
    this.addPart({
      opaque: { type: 'tool-call', toolCallId, toolName, input: parsedInput, providerExecuted: true, providerOptions },
    });
  }

  #readHostedResult(part: ToolResultPart, providerOptions: JsonObject | undefined): void {
    const { toolCallId, toolName, result, isError } = part;
    this.closeHostedCall(toolCallId);
    const output = { type: isError ? 'error-json' : 'json', value: result };
    this.addPart({ opaque: { type: 'tool-result', toolCallId, toolName, output, providerOptions } });
    if (isError) return;
    const toolId = String(this.context.providerTools?.find(({ name }) => name === toolName)?.id);
    if (toolId.includes('.web_search')) this.#searchCounts.webSearches++;
    else if (toolId.includes('.file_search')) this.#searchCounts.fileSearches++;
  }

  #readReasoning(key: unknown, text: string, metadata: JsonObject | undefined): void {
    const reasoning = this.#reasoningBlocks.get(key) ?? { text: '', block: this.addPart<PartialBlock>({}), metadata };
    this.#reasoningBlocks.set(key, reasoning);
    reasoning.text += text;
    reasoning.metadata = metadata ?? reasoning.metadata;
    reasoning.block.opaque = { type: 'reasoning', text: reasoning.text, providerOptions: reasoning.metadata };
    this.addReasoning(text);
  }

  #readFinish({ finishReason, usage }: FinishInfo): void {
    const input =
      typeof usage.inputTokens === 'object'
        ? usage.inputTokens
        : { total: usage.inputTokens, cacheRead: usage.cachedInputTokens };
    const output =
      typeof usage.outputTokens === 'object'
        ? usage.outputTokens
        : { total: usage.outputTokens, reasoning: usage.reasoningTokens };
    const tokenUsage = createUsage(input.total, output.total, input.cacheRead, input.cacheWrite, output.reasoning);
    this.usage = withSearchCounts(tokenUsage, this.#searchCounts);

    const { unified, raw } =
      typeof finishReason === 'string' ? { unified: finishReason, raw: finishReason } : finishReason;
    // The SDK reports a stream without a finish reason with these values.
    if (unified === 'unknown' || (unified === 'other' && raw === undefined)) return;
    // The SDK maps a reason that it does not know to "other", and a paused turn to "stop".
    const rawReason = parseFinishReason(raw ?? unified);
    const reason =
      unified === 'other' || (unified === 'stop' && rawReason === 'paused') ? rawReason : parseFinishReason(unified);
    if (!reason) throw this.createGenerationError(raw ?? unified);
    // The SDK may report "tool-calls" for calls that the vendor has already executed.
    this.finishReason = reason === 'tool_calls' && this.#hasHostedCall ? 'stop' : reason;
  }
}
