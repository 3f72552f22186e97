import type {
  BetaCompactionBlock,
  BetaCompactionContentBlockDelta,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type {
  ContentBlock,
  Message,
  RawContentBlockDelta,
  RawMessageStreamEvent,
  TextCitation,
} from '@anthropic-ai/sdk/resources/messages';
import { type Completion, type JsonObject, ProviderError, toolCall } from '@keelson/core';
import { parseJson } from '@keelson/core/extend';
import { parseFinishReason } from '../codec/finish-reasons.ts';
import {
  type PartialBlock,
  type PartialText,
  type PartialToolCall,
  ResponseDecoder,
} from '../codec/response-decoder.ts';
import { convertCitation, toCitationParam } from './citations.ts';
import { parseAnthropicEvent } from './delta-parser.ts';
import { convertUsage, mergeReportedUsage, type ReportedUsage } from './usage.ts';

const createRestartError = () =>
  new ProviderError('invalid_response', 'the stream has a second message_start, so it joins two responses.', {
    retryable: true,
  });

interface Block {
  readonly content: ContentBlock | BetaCompactionBlock;
  readonly part: Partial<PartialToolCall & PartialBlock>;
  /** The input JSON received so far. */
  input: string;
}

export class AnthropicDecoder extends ResponseDecoder<RawMessageStreamEvent, Message> {
  readonly parse = parseAnthropicEvent;
  /** The open blocks other than text, by index. */
  readonly #blocks = new Map<number, Block>();
  /** The `extra` of each call that code in a container made. */
  readonly #codeCallExtras: Record<string, unknown>[] = [];
  #reportedUsage: ReportedUsage = {};
  #containerId?: string;
  #firstStart?: Message;
  #lastIndex = -1;
  /** After a repeated `message_start`: the last index that had been used before it. */
  #lastIndexBeforeRestart = -1;

  protected readEvent(event: RawMessageStreamEvent): boolean {
    switch (event.type) {
      case 'content_block_delta':
        this.#readDelta(event.index, event.delta);
        break;
      case 'content_block_start':
        if (event.index <= this.#lastIndexBeforeRestart) throw createRestartError();
        this.#lastIndex = event.index;
        this.#openBlock(event.index, event.content_block);
        break;
      case 'content_block_stop':
        this.#closeBlock(event.index);
        break;
      case 'message_start':
        this.#readStart(event.message);
        break;
      case 'message_delta':
        this.#containerId = event.delta?.container?.id ?? this.#containerId;
        this.#readFinish(event.delta?.stop_reason, event.usage);
    }
    return event.type === 'message_stop';
  }

  protected readBody({ content, stop_reason, usage, container }: Message): void {
    this.#containerId = container?.id;
    for (const [index, block] of content?.entries() ?? []) {
      this.#openBlock(index, block);
      this.#closeBlock(index);
    }
    this.#readFinish(stop_reason, usage);
  }

  override buildCompletion(): Completion {
    if (this.#containerId) for (const extra of this.#codeCallExtras) extra.container = this.#containerId;
    const { message, finishReason } = super.buildCompletion();
    const containerId = this.hasPendingHostedCall && this.#containerId;
    return {
      message: containerId ? { ...message, providerData: { ...message.providerData, containerId } } : message,
      finishReason,
      usage: convertUsage(this.#reportedUsage),
    };
  }

  /** A gateway may repeat the event, or join the response of its own retry to a partial one. */
  #readStart(message: Message): void {
    if (this.#firstStart) {
      if (message.id !== this.#firstStart.id) throw createRestartError();
      this.#lastIndexBeforeRestart = this.#lastIndex;
    } else {
      this.#firstStart = message;
      this.readBody(message);
    }
  }

  #openBlock(index: number, content: ContentBlock): void {
    const previous = this.#blocks.get(index);
    this.#closeBlock(index);
    if (
      previous &&
      content.type === 'tool_use' &&
      content.id &&
      content.id === previous.part.id &&
      content.name === previous.part.name
    ) {
      // A repeated start of an open call. Its input may be repeated too.
      this.#blocks.set(index, { ...previous, input: '' });
      return;
    }
    if (content.type === 'text') {
      const textPart = this.addTextPart();
      this.addText(content.text);
      for (const citation of content.citations ?? []) this.#addCitation(textPart, citation);
      return;
    }
    if (content.type === 'thinking') this.addReasoning(content.thinking);
    const part: Block['part'] = this.addPart(
      content.type === 'tool_use' ? { id: content.id, name: content.name, rawArguments: content.input } : {},
    );
    if (content.type === 'tool_use' && content.caller && content.caller.type !== 'direct') {
      part.extra = { caller: { ...content.caller } };
      this.#codeCallExtras.push(part.extra);
      // The hosted call that runs the code remains pending, also if an earlier response made it.
      this.closeHostedCall(content.caller.tool_id);
      this.openHostedCall(content.caller.tool_id);
    } else if (content.type.endsWith('_tool_use') && 'id' in content) this.openHostedCall(content.id);
    else if ('tool_use_id' in content) this.closeHostedCall(content.tool_use_id);
    this.#blocks.set(index, { content, part, input: '' });
  }

  /** Citations are replayed with their text. */
  #addCitation(part: PartialText, citation: TextCitation): void {
    this.addSource(convertCitation(citation));
    part.extra ??= { citations: [] };
    (part.extra.citations as JsonObject[]).push(toCitationParam(citation));
  }

  #readDelta(index: number, delta: RawContentBlockDelta | BetaCompactionContentBlockDelta): void {
    if (delta.type === 'text_delta') this.addText(delta.text);
    else if (delta.type === 'thinking_delta') this.addReasoning(delta.thinking);
    else if (delta.type === 'citations_delta')
      this.#addCitation(this.currentText ?? this.addTextPart(), delta.citation);
    const block = this.#blocks.get(index);
    if (!block) return;
    if (delta.type === 'input_json_delta') {
      const isRepeated = delta.partial_json === block.input && block.input && parseJson(block.input) !== undefined;
      if (isRepeated) return;
      block.input += delta.partial_json;
      if (block.content.type === 'tool_use')
        this.streamArguments(block.part as PartialToolCall, block.input, delta.partial_json);
    }
    // This delta has the final values of the block.
    else if (delta.type === 'compaction_delta') Object.assign(block.content, delta, { type: block.content.type });
    else if (block.content.type !== 'thinking') return;
    else if (delta.type === 'thinking_delta') block.content.thinking += delta.thinking;
    else if (delta.type === 'signature_delta')
      block.content.signature = (block.content.signature ?? '') + delta.signature;
  }

  #closeBlock(index: number): void {
    const block = this.#blocks.get(index);
    if (!block) return;
    this.#blocks.delete(index);
    const { content, part, input } = block;
    if (content.type === 'tool_use') part.rawArguments = input || part.rawArguments;
    else if (content.type !== 'thinking' || content.signature) {
      // Thinking and compaction blocks, and the calls and results of server-side tools.
      part.opaque = {
        ...(content as unknown as JsonObject),
        ...(input && { input: toolCall('', '', input).arguments }),
      };
    }
  }

  #readFinish(reason: string | null | undefined, reportedUsage: ReportedUsage | undefined): void {
    if (reportedUsage) {
      this.#reportedUsage = mergeReportedUsage(this.#reportedUsage, reportedUsage);
      const { items, ...totals } = convertUsage(this.#reportedUsage);
      this.usage = totals;
    }
    if (!reason) return;
    this.finishReason = parseFinishReason(reason);
    if (!this.finishReason) throw this.createGenerationError(reason);
    for (const index of this.#blocks.keys()) this.#closeBlock(index);
  }
}
