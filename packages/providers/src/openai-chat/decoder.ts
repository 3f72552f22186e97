import type { Completion } from '@keelson/core';
import { createUsage } from '@keelson/core/extend';
import type { ChatCompletionChunk } from 'openai/resources/chat/completions';
import type { CompletionUsage } from 'openai/resources/completions';
import { parseFinishReason } from '../codec/finish-reasons.ts';
import { ResponseDecoder } from '../codec/response-decoder.ts';
import { classifyError } from '../http/classify-error.ts';
import { CallAssembler, type CallDelta } from './call-assembler.ts';
import { parseChatEvent } from './delta-parser.ts';

// OpenAI's types, extended with the fields of other servers.
type WireUsage = CompletionUsage & { prompt_cache_hit_tokens?: number; cached_tokens?: number };
type ContentPart = { text?: string; thinking?: string | ContentPart[] };
type ReasoningDetail = { type?: string; index?: number; text?: string; summary?: string; signature?: string };
type Delta = Pick<ChatCompletionChunk.Choice.Delta, 'refusal'> & {
  content?: string | ContentPart[] | null;
  tool_calls?: CallDelta[];
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: ReasoningDetail[];
  /** OpenRouter adds `content`. */
  annotations?: { url_citation?: { url?: string; title?: string; content?: string } }[] | null;
};
type Choice = {
  index?: number;
  delta?: Delta;
  message?: Delta;
  finish_reason?: string | null;
  /** OpenRouter's copy of the upstream value. It may report a failure although `finish_reason` is "stop". */
  native_finish_reason?: string | null;
  usage?: WireUsage;
  error?: unknown;
};
type Chunk = {
  choices?: Choice[];
  usage?: WireUsage;
  x_groq?: { usage?: WireUsage; error?: unknown };
  object?: string;
};

export class ChatDecoder extends ResponseDecoder<Chunk, Chunk> {
  readonly parse = parseChatEvent;
  #callAssembler?: CallAssembler;
  #latestDetail?: ReasoningDetail;
  #hasDelta = false;

  isKeepAlive(data: unknown): boolean {
    const choice = (data as Chunk | null)?.choices?.[0];
    if (choice?.delta?.content || choice?.finish_reason) return false;
    return !Object.entries(choice?.delta ?? {}).some(([key, value]) => value && key !== 'role');
  }

  override buildCompletion(): Completion {
    this.#callAssembler?.finish();
    return super.buildCompletion();
  }

  protected readEvent(chunk: Chunk): void {
    const choice = chunk.choices?.[0];
    const usage = chunk.usage ?? chunk.x_groq?.usage ?? choice?.usage;
    if (usage) this.#readUsage(usage);
    const error = choice?.error ?? chunk.x_groq?.error ?? (chunk.object === 'error' && chunk);
    if (error) throw classifyError(error);
    if (!choice || choice.index) return;
    const { delta, message, finish_reason: reason } = choice;
    if (delta) {
      this.#hasDelta = true;
      this.#readDelta(delta, false);
    } else if (message) {
      // Some servers end a stream with a copy of the whole message.
      const isCopy = this.#hasDelta && (this.hasText || this.#callAssembler);
      if (!isCopy) this.#readDelta(message, true);
      else if (!this.#callAssembler) this.#readDelta({ tool_calls: message.tool_calls }, true);
    }
    const annotations = delta?.annotations ?? message?.annotations;
    if (annotations) {
      for (const { url_citation: citation } of annotations)
        this.addSource({ url: citation?.url, title: citation?.title, text: citation?.content });
    }
    if (reason && reason !== 'null') this.#readFinishReason(reason, choice.native_finish_reason);
  }

  protected readBody(body: Chunk): void {
    this.readEvent(body);
    // A body that parses is complete, even without `finish_reason`.
    if (!this.finishReason && body.choices?.[0]?.message) this.#readFinishReason('stop');
  }

  #readDelta(delta: Delta, isComplete: boolean): void {
    const { content } = delta;
    this.#readReasoningField(delta.reasoning_content || delta.reasoning);
    if (delta.reasoning_details) for (const detail of delta.reasoning_details) this.#readDetail(detail, isComplete);
    if (typeof content === 'string') this.addText(content);
    else if (content) {
      for (const { text, thinking } of content) {
        this.#readReasoningField(Array.isArray(thinking) ? thinking.map((part) => part.text).join('') : thinking);
        this.addText(text);
      }
    }
    if (delta.refusal) this.addRefusal(delta.refusal);
    if (!delta.tool_calls?.length) return;
    this.#callAssembler ??= new CallAssembler(this.context.tools, {
      onCall: this.addPart.bind(this),
      onArguments: this.streamArguments.bind(this),
    });
    for (const call of delta.tool_calls) this.#callAssembler.addDelta(call, isComplete);
  }

  #readReasoningField(text: string | undefined): void {
    if (!text) return;
    // The server may require this reasoning in later requests, and no other server may receive it.
    this.recordsIssuer = true;
    this.addReasoning(text);
  }

  /** OpenRouter streams each reasoning block as deltas, and requires the merged block in later requests. */
  #readDetail(detail: ReasoningDetail, isComplete: boolean): void {
    const last = this.#latestDetail;
    const field = detail.type === 'reasoning.summary' ? 'summary' : 'text';
    const isContinuation =
      !isComplete && last && last.type === detail.type && last.index === detail.index && !last.signature;
    if (isContinuation && detail.type !== 'reasoning.encrypted')
      Object.assign(last, detail, { [field]: (last[field] ?? '') + (detail[field] ?? '') });
    else this.#latestDetail = this.addPart({ opaque: detail }).opaque;
  }

  #readUsage(usage: WireUsage): void {
    const { prompt_tokens: input, prompt_tokens_details: details } = usage;
    // xAI counts reasoning in the total but not in `completion_tokens`.
    const output = Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - (input ?? 0));
    const cached = details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens;
    const reasoning = usage.completion_tokens_details?.reasoning_tokens;
    this.usage = createUsage(input, output, cached, details?.cache_write_tokens, reasoning);
  }

  #readFinishReason(reason: string, nativeReason?: string | null): void {
    const finishReason = parseFinishReason(reason);
    if (!finishReason) throw this.createGenerationError(reason);
    if (nativeReason && /error|malformed/i.test(nativeReason)) throw this.createGenerationError(nativeReason);
    // Some gateways send an extra "stop" or "tool_calls" after the actual finish reason.
    const isSuccess = finishReason === 'stop' || finishReason === 'tool_calls';
    if (!isSuccess || !this.finishReason || this.finishReason === 'stop') this.finishReason = finishReason;
  }
}
