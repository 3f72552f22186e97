import {
  type AssistantMessage,
  type Completion,
  type Delta,
  type JsonObject,
  NO_USAGE,
  ProviderError,
  type Source,
  type ToolCall,
  type ToolDefinition,
  toolCall,
} from '@keelson/core';
import { assignCallId, exceedsMaxDepth, getErrorMessage, MAX_JSON_DEPTH } from '@keelson/core/extend';
import type { ResponseReader } from '../http/exchange.ts';
import { removePlaceholderNulls } from '../schema/remove-nulls.ts';
import { findDuplicateCalls } from './duplicate-calls.ts';
import type { LayoutEntry, ProviderData } from './provider-data.ts';
import { hasTextToolCall, TextCallDetector } from './text-tool-calls.ts';
import { type ThinkTagFormat, ThinkTagParser } from './think-tag-parser.ts';
import { ToolInputEmitter } from './tool-input-emitter.ts';

export interface DecodeContext {
  readonly issuer: string;
  /** The length of the history, which makes generated call ids unique. */
  readonly position: number;
  readonly tools?: readonly ToolDefinition[];
  readonly providerTools?: readonly JsonObject[];
  readonly onDelta?: (delta: Delta) => void;
  /** Converts structured output back to the shape of the user's schema. */
  readonly restoreOutput?: (content: string) => string;
  /** Converts the property keys of a call back to those of the tool's schema. */
  readonly restoreCall?: (call: ToolCall) => ToolCall;
  /** Whether `restoreCall` changes the calls of a tool. */
  readonly hasAliases?: (toolName: string) => boolean;
  /** Set if the model's text may begin with reasoning in think tags. */
  readonly thinkTagFormat?: ThinkTagFormat;
  /** Set if signatures are bound to the preceding request content. */
  readonly getFingerprint?: () => number;
}

export interface PartialText {
  textLength: number;
  extra?: JsonObject;
}

export interface PartialToolCall {
  id?: string | null;
  name?: string | null;
  /** The JSON text received so far, or an object. */
  rawArguments: unknown;
  extra?: JsonObject;
}

export interface PartialBlock {
  /** Replayed unchanged. Unset until the block is complete. */
  opaque?: JsonObject;
}

export type ReportedSource = { readonly [Key in keyof Source]?: string | null };

/** Accumulates one response. Each API's subclass reads its events and bodies. */
export abstract class ResponseDecoder<Event = never, Body = never> implements ResponseReader {
  /** Unset until the server reports the end of the response. */
  finishReason?: Completion['finishReason'];
  onRequestSent?: () => void;
  protected usage = NO_USAGE;
  protected content = '';
  /** The part to which the next text delta is appended. */
  protected currentText?: PartialText;
  /** The offset in `content` of the final text, after any commentary. */
  protected finalTextOffset = 0;
  /** Whether to write `providerData` even if it contains only the issuer and layout. */
  protected recordsIssuer = false;
  /** Whether text was received, which `content` may not contain yet. */
  protected hasText = false;
  /** The ids of the hosted calls that have no result in this response. Only Claude continues them in the next one. */
  #pendingHostedIds?: Set<string>;
  #continuesHostedCall = false;
  /** Keyed by their JSON text. */
  #sources?: Map<string, Source>;
  #toolInputEmitter?: ToolInputEmitter;
  #reasoning = '';
  readonly #thinkTagParser?: ThinkTagParser;
  #isRefusal = false;
  #isInCallback = false;
  /** Set while `content` is buffered instead of emitted. */
  #callDetector?: TextCallDetector;
  #parts: (PartialText | PartialToolCall | PartialBlock)[] = [];
  protected readonly context: DecodeContext;

  constructor(context: DecodeContext) {
    this.context = context;
    if (context.onDelta) this.#callDetector = new TextCallDetector(context.tools);
    if (context.thinkTagFormat) {
      this.#thinkTagParser = new ThinkTagParser(context.thinkTagFormat, {
        onText: this.#appendText.bind(this),
        onReasoning: this.#appendReasoning.bind(this),
        onTextRemoved: this.#removeLeadingText.bind(this),
      });
    }
  }

  /** Returns true for the last event. */
  protected abstract readEvent(event: Event): unknown;
  protected abstract readBody(body: Body): void;

  event(data: unknown): unknown {
    try {
      return this.readEvent(data as Event);
    } catch (error) {
      throw this.#toDecodeError(error);
    }
  }

  body(data: unknown): void {
    try {
      this.readBody(data as Body);
    } catch (error) {
      throw this.#toDecodeError(error);
    }
    if (this.finishReason) return;
    const message = `the response body has no finish reason for this API. Check baseURL and api. Body: ${getErrorMessage({ body: data })}`;
    throw new ProviderError('invalid_response', message);
  }

  protected addText(text: unknown): void {
    if (typeof text !== 'string' || !text) return;
    this.hasText = true;
    if (this.#thinkTagParser) this.#thinkTagParser.feed(text);
    else this.#appendText(text);
  }

  #appendText(text: string): void {
    if (!text) return;
    (this.currentText ?? this.addTextPart()).textLength += text.length;
    this.content += text;
    if (!this.#callDetector) this.#emitDelta({ type: 'text-delta', text });
    else if (!this.#callDetector.shouldBuffer(text)) this.#emitBufferedText();
  }

  /** Removes the first `length` characters of `content`, which turned out not to be part of the answer. */
  #removeLeadingText(length: number): void {
    this.content = this.content.slice(length);
    this.finalTextOffset = Math.max(0, this.finalTextOffset - length);
    let remainingLength = length;
    for (const part of this.#parts.filter((candidate) => 'textLength' in candidate)) {
      const removedLength = Math.min(part.textLength, remainingLength);
      part.textLength -= removedLength;
      remainingLength -= removedLength;
    }
  }

  protected addRefusal(text: unknown): void {
    if (text) this.#isRefusal = true;
    this.addText(text);
  }

  protected addReasoning(text: unknown): void {
    if (typeof text !== 'string' || !text) return;
    if (this.#thinkTagParser) this.#thinkTagParser.hasReasoningField = true;
    this.#appendReasoning(text);
  }

  #appendReasoning(text: string): void {
    if (!text) return;
    this.#reasoning += text;
    this.#emitDelta({ type: 'reasoning-delta', text });
  }

  protected addTextPart(extra?: JsonObject): PartialText {
    this.currentText = this.addPart({ textLength: 0, extra });
    return this.currentText;
  }

  protected addPart<Part extends PartialText | PartialToolCall | PartialBlock>(part: Part): Part {
    this.currentText = undefined;
    this.#parts.push(part);
    if ('rawArguments' in part) this.streamArguments(part, '', '');
    return part;
  }

  /** Reports that the JSON text of the arguments of `part` is now `json`, which ends in `fragment`. */
  protected streamArguments(part: PartialToolCall, json: string, fragment: string): void {
    if (!this.context.onDelta) return;
    this.#toolInputEmitter ??= new ToolInputEmitter(this.#emitDelta.bind(this), this.context.hasAliases);
    this.#toolInputEmitter.update(part, json, fragment);
  }

  /** Ignores a repeated source, and members that are not text. */
  protected addSource(reported: ReportedSource): void {
    const entries = Object.entries(reported).filter(([, value]) => value && typeof value === 'string');
    if (entries.length === 0) return;
    this.#sources ??= new Map();
    this.#sources.set(JSON.stringify(entries), Object.fromEntries(entries));
  }

  /** Records a hosted call that has no result yet. */
  protected openHostedCall(id: string): void {
    this.#pendingHostedIds ??= new Set();
    this.#pendingHostedIds.add(id);
  }

  /** Records the result of a hosted call, which an earlier response may have made. */
  protected closeHostedCall(id: string): void {
    if (!this.#pendingHostedIds?.delete(id)) this.#continuesHostedCall = true;
  }

  protected get hasPendingHostedCall(): boolean {
    return Boolean(this.#pendingHostedIds?.size);
  }

  /** Creates the error for a failed generation, which a retry may not repeat. */
  protected createGenerationError(reason: string): ProviderError {
    return this.#createRetryableError(`generation failed with finish reason "${reason}".`);
  }

  #createRetryableError(message: string): ProviderError {
    const usage = this.usage.totalTokens > 0 ? this.usage : undefined;
    return new ProviderError('invalid_response', message, { retryable: true, usage });
  }

  buildCompletion(): Completion {
    if (!this.finishReason) {
      throw new ProviderError('stream_cut', 'The stream ended without a finish reason.', { retryable: true });
    }
    this.#thinkTagParser?.finish(this.content, this.finishReason === 'length');
    const { restoreOutput, tools } = this.context;
    const toolCalls = this.#buildToolCalls();
    let finishReason = this.#isRefusal ? 'content_filter' : this.finishReason;
    if (finishReason === 'stop' && toolCalls.length > 0) finishReason = 'tool_calls';
    if (finishReason === 'stop' && tools && hasTextToolCall(this.content, tools, restoreOutput !== undefined)) {
      throw this.#createRetryableError(
        "The model wrote a tool call as text, so the call was not executed. Enable the server's tool call parser for this model, or use another model.",
      );
    }
    // The agent rejects and retries a blank response, and `tool_calls` without a call, unless text was emitted.
    const isMissingCall = finishReason === 'tool_calls' && toolCalls.length === 0;
    if (this.#callDetector && !isMissingCall && this.content.trim()) this.#emitBufferedText();

    const content =
      restoreOutput && finishReason === 'stop' ? restoreOutput(this.content.slice(this.finalTextOffset)) : this.content;
    const message: { -readonly [Key in keyof AssistantMessage]: AssistantMessage[Key] } = {
      role: 'assistant',
      content,
    };
    if (this.#reasoning) message.reasoning = this.#reasoning;
    if (toolCalls.length > 0) message.toolCalls = toolCalls;
    const providerData = this.#buildProviderData();
    if (providerData) message.providerData = providerData;
    if (this.#sources) message.sources = [...this.#sources.values()];
    if (this.#toolInputEmitter) {
      for (const [index, part] of this.#parts.filter((candidate) => 'rawArguments' in candidate).entries())
        this.#toolInputEmitter.flush(part, toolCalls[index] as ToolCall);
    }
    return { message, finishReason, usage: this.usage };
  }

  #buildToolCalls(): ToolCall[] {
    const { position, tools } = this.context;
    const usedIds = new Set<string>();
    let partialCalls = this.#parts.filter((part) => 'rawArguments' in part);
    const lastPart = this.#parts.at(-1);
    const duplicates = findDuplicateCalls(partialCalls);
    if (duplicates) {
      this.#parts = this.#parts.filter((part) => !duplicates.has(part));
      partialCalls = partialCalls.filter((part) => !duplicates.has(part));
    }
    return partialCalls.map((part, index) => {
      const id = assignCallId(part.id, usedIds, { position, index });
      const call = toolCall(id, typeof part.name === 'string' ? part.name : '', part.rawArguments);
      // At the token limit, arguments that appear complete or empty may be truncated.
      if (this.finishReason === 'length' && part === lastPart) {
        return { ...call, arguments: {}, unreadable: 'they were cut short by the token limit' };
      }
      if (this.context.restoreCall) Object.assign(call, this.context.restoreCall(call));
      const schema = tools?.find(({ name }) => name === call.name)?.inputSchema;
      return schema ? { ...call, arguments: removePlaceholderNulls(call.arguments, schema) } : call;
    });
  }

  #buildProviderData(): ProviderData | undefined {
    const paused = this.finishReason === 'paused';
    const hasExtras = this.#parts.some((part) => (part as PartialBlock).opaque ?? (part as PartialText).extra);
    if (!hasExtras && !paused && !this.recordsIssuer) return undefined;
    let callCount = 0;
    const layout = this.#parts.flatMap((part): LayoutEntry | [] => {
      if ('rawArguments' in part) return { call: callCount++, ...(part.extra && { extra: part.extra }) };
      if ('textLength' in part)
        return part.textLength ? { textLength: part.textLength, ...(part.extra && { extra: part.extra }) } : [];
      return part.opaque ? { opaque: part.opaque } : [];
    });
    if (exceedsMaxDepth(layout))
      throw new ProviderError('invalid_response', `The response is nested more than ${MAX_JSON_DEPTH} levels deep.`);
    const { issuer, getFingerprint } = this.context;
    return {
      issuer,
      layout,
      ...(getFingerprint && { prefix: getFingerprint() }),
      ...(paused && { paused }),
      ...(this.hasPendingHostedCall && { hasPendingCall: true }),
      ...(this.#continuesHostedCall && { continuesCall: true }),
    };
  }

  #emitBufferedText(): void {
    this.#callDetector = undefined;
    this.#emitDelta({ type: 'text-delta', text: this.content });
  }

  #emitDelta(delta: Delta): void {
    this.#isInCallback = true;
    this.context.onDelta?.(delta);
    this.#isInCallback = false;
  }

  /** Decoders assume the vendors' types, so JSON of another shape causes an exception that is converted here. */
  #toDecodeError(error: unknown): unknown {
    if (this.#isInCallback || ProviderError.is(error)) return error;
    return new ProviderError(
      'invalid_response',
      `the response does not match the format of this API (${getErrorMessage(error)}). Check baseURL and api.`,
    );
  }
}
