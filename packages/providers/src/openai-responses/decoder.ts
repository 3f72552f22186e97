import { type JsonObject, ProviderError } from '@keelson/core';
import { createUsage, withSearchCounts } from '@keelson/core/extend';
import type {
  Response,
  ResponseOutputItem,
  ResponseOutputText,
  ResponseStatus,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses';
import {
  type PartialBlock,
  type PartialText,
  type PartialToolCall,
  ResponseDecoder,
} from '../codec/response-decoder.ts';
import { classifyError } from '../http/classify-error.ts';
import { parseResponsesEvent } from './delta-parser.ts';

/** The client must answer these items, unless the response also has their output. */
const CLIENT_REQUEST_TYPES =
  /^(mcp_approval_request|(computer|local_shell|shell|apply_patch|custom_tool|tool_search)_call)$/;

/** The decoding state of one output item. */
interface Item {
  readonly type: ResponseOutputItem['type'];
  /** The `call_id`, or else the `id`. Unset if no event had the item itself. */
  readonly id?: string;
  readonly part: Partial<PartialText & PartialToolCall & PartialBlock>;
  /** Whether its text arrived as deltas. */
  isStreamed?: boolean;
  isDone?: boolean;
}

export class ResponsesDecoder extends ResponseDecoder<ResponseStreamEvent, Response> {
  readonly parse = parseResponsesEvent;
  /** Keyed by `output_index`, because some servers change an item's id between events; by id if there is no index. */
  readonly #items = new Map<number | string | undefined, Item>();
  /**
   * Whether the latest reasoning item can be replayed. The API accepts the ids of later items only together with it.
   */
  #keepsIds = false;
  #hasReasoningItem = false;
  readonly #searchCounts = { webSearches: 0, fileSearches: 0 };
  #endsInCommentary = false;
  #hasIncompleteItem = false;
  /** In the order of their first event. A server may use one key for several. */
  readonly #allItems: Item[] = [];
  /** The type of each item that waits for the client, by `call_id`. */
  readonly #pendingTypes = new Map<string | undefined, string>();

  protected readEvent(event: ResponseStreamEvent): boolean {
    switch (event.type) {
      case 'response.output_text.delta':
        this.#markStreamed(event, 'message');
        this.addText(event.delta);
        break;
      case 'response.refusal.delta':
        this.#markStreamed(event, 'message');
        this.addRefusal(event.delta);
        break;
      case 'response.reasoning_text.delta':
      case 'response.reasoning_summary_text.delta':
        this.#markStreamed(event, 'reasoning');
        this.addReasoning(event.delta);
        break;
      case 'response.function_call_arguments.delta': {
        const { part, isDone } = this.#markStreamed(event, 'function_call');
        if (isDone) break;
        part.rawArguments += event.delta;
        this.streamArguments(part as PartialToolCall, part.rawArguments as string, event.delta);
        break;
      }
      case 'response.function_call_arguments.done':
        if (event.arguments) this.#markStreamed(event, 'function_call').part.rawArguments = event.arguments;
        break;
      case 'response.output_text.annotation.added':
        if (event.annotation) this.#readAnnotation(event.annotation);
        break;
      case 'response.output_item.added':
        this.#readAddedItem(event.output_index ?? getItemId(event.item), event.item);
        break;
      case 'response.output_item.done':
        this.#readDoneItem(event.output_index ?? getItemId(event.item), event.item);
        break;
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed': {
        const status = event.type.slice('response.'.length) as ResponseStatus;
        this.readBody({
          ...event.response,
          status: status === 'completed' ? (event.response?.status ?? status) : status,
        });
        return true;
      }
      case 'error':
        throw classifyError(event);
    }
    return false;
  }

  protected readBody({ status, output, usage, tool_usage, error, incomplete_details }: Response): void {
    if (usage) {
      const details = usage.input_tokens_details as { cached_tokens?: number; cache_write_tokens?: number } | undefined;
      this.usage = createUsage(
        usage.input_tokens,
        usage.output_tokens,
        details?.cached_tokens,
        details?.cache_write_tokens,
        usage.output_tokens_details?.reasoning_tokens,
      );
    }
    const isFailed = error || status === 'failed' || status === 'cancelled';
    if (!isFailed && output && (output.length > this.#allItems.length || this.#allItems.some(({ isDone }) => !isDone)))
      this.#readFinalOutput(output);
    const { webSearches, fileSearches } = this.#searchCounts;
    this.usage = withSearchCounts(this.usage, {
      webSearches: tool_usage?.web_search?.num_requests ?? webSearches,
      fileSearches,
    });
    if (error) throw classifyError(error);
    if (isFailed) throw this.createGenerationError(String(status));
    if (status === 'incomplete' || incomplete_details?.reason || this.#hasIncompleteItem)
      this.finishReason = incomplete_details?.reason === 'content_filter' ? 'content_filter' : 'length';
    else if (status === 'completed' || (!status && output)) {
      this.#assertNoPendingItem();
      this.finishReason = this.#endsInCommentary ? 'paused' : 'stop';
    } else if (status) throw this.createGenerationError(status);
  }

  #markStreamed(
    { output_index, item_id }: { output_index?: number; item_id?: string },
    type: ResponseOutputItem['type'],
  ): Item {
    const key = output_index ?? item_id;
    const item = this.#items.get(key) ?? this.#openItem(key, { type } as ResponseOutputItem);
    item.isStreamed = true;
    return item;
  }

  #openItem(key: number | string | undefined, output: ResponseOutputItem): Item {
    const isCall = output.type === 'function_call';
    const part =
      output.type === 'message'
        ? this.addTextPart()
        : this.addPart(isCall ? { id: output.call_id, name: output.name, rawArguments: '' } : {});
    const item = { type: output.type, id: getStableId(output), part };
    this.#items.set(key, item);
    this.#allItems.push(item);
    return item;
  }

  #readAddedItem(key: number | string | undefined, output: ResponseOutputItem): void {
    const item = this.#items.get(key);
    const isRepeatedCall = item?.type === 'function_call' && !item.isDone && item.id && item.id === getStableId(output);
    // The deltas may be repeated too.
    if (isRepeatedCall) item.part.rawArguments = '';
    else this.#openItem(key, output);
  }

  #readDoneItem(key: number | string | undefined, output: ResponseOutputItem): void {
    const item = this.#items.get(key);
    const isOtherCall = item?.isDone && output.type === 'function_call' && output.call_id !== item.part.id;
    this.#closeItem(item && !isOtherCall ? item : this.#openItem(key, output), output);
  }

  /**
   * The last event repeats the items, but a server may omit some, which shifts the indexes, or change their ids. They are
   * therefore matched by id, or else by order within their type.
   */
  #readFinalOutput(outputs: readonly ResponseOutputItem[]): void {
    const outputIds = new Set(outputs.map(getStableId));
    const isListed = ({ id }: Item) => id !== undefined && outputIds.has(id);
    const itemsById = Map.groupBy(this.#allItems.filter(isListed).reverse(), ({ id }) => id);
    const itemsByType = Map.groupBy(this.#allItems.filter((item) => !isListed(item)).reverse(), ({ type }) => type);
    for (const output of outputs) {
      const item = itemsById.get(getStableId(output))?.pop() ?? itemsByType.get(output.type)?.pop();
      this.#closeItem(item ?? this.#openItem(undefined, output), output);
    }
  }

  /** Throws if a completed response has an item that cannot be executed or answered. */
  #assertNoPendingItem(): void {
    const [type] = this.#pendingTypes.values();
    if (type) {
      const remedy =
        type === 'mcp_approval_request'
          ? "Set require_approval: 'never', or connect the server with mcp()"
          : 'Replace the hosted tool with a tool() that you execute';
      const message = `the response waits for an answer to its ${type} item, which is not supported. ${remedy}.`;
      throw new ProviderError('invalid_response', message, { usage: this.usage });
    }
    if (this.#allItems.some(({ type, isDone, part }) => type === 'function_call' && !isDone && !part.rawArguments))
      throw new ProviderError('invalid_response', 'a function_call item has no arguments and no "done" event.', {
        retryable: true,
        usage: this.usage,
      });
  }

  #closeItem(item: Item, output: ResponseOutputItem): void {
    if (item.isDone) return;
    item.isDone = true;
    const { part, isStreamed } = item;
    const id = this.#keepsIds && output.id ? { id: output.id } : undefined;

    if (output.type === 'function_call' || output.type === 'message')
      this.#hasIncompleteItem ||= output.status === 'incomplete';
    if (output.type === 'function_call') {
      Object.assign(part, {
        id: output.call_id || part.id,
        name: output.name || part.name,
        rawArguments: output.arguments || part.rawArguments,
        extra: id,
      });
      this.#endsInCommentary = false;
    } else if (output.type === 'message') {
      for (const contentPart of isStreamed ? [] : (output.content ?? [])) {
        if (contentPart.type === 'refusal') this.addRefusal(contentPart.refusal);
        else this.addText(contentPart.text);
      }
      for (const contentPart of output.content ?? [])
        for (const annotation of (contentPart as ResponseOutputText).annotations ?? [])
          this.#readAnnotation(annotation);
      part.extra = output.phase ? { ...id, phase: output.phase } : id;
      this.#endsInCommentary = output.phase === 'commentary';
      if (this.#endsInCommentary) this.finalTextOffset = this.content.length;
    } else if (output.type === 'reasoning') {
      const { summary = [], content, encrypted_content } = output;
      if (!isStreamed) for (const { text } of [...(summary ?? []), ...(content ?? [])]) this.addReasoning(text);
      this.#hasReasoningItem = true;
      this.#keepsIds = Boolean(encrypted_content);
      if (encrypted_content)
        part.opaque = { type: 'reasoning', id: output.id, summary, encrypted_content } as unknown as JsonObject;
    } else if (output.type === 'compaction') {
      part.opaque = { type: 'compaction', id: output.id, encrypted_content: output.encrypted_content };
    } else {
      const isExecutedByServer = 'execution' in output && output.execution === 'server';
      if (!CLIENT_REQUEST_TYPES.test(output.type)) this.#pendingTypes.delete(getStableId(output));
      else if (!isExecutedByServer) this.#pendingTypes.set(getStableId(output), output.type);
      // An item of a hosted tool. The API accepts it and a preceding reasoning item only together.
      if (this.#keepsIds || !this.#hasReasoningItem) part.opaque = toHostedInputItem(output);
      // Opening a page and finding text in it have no fee.
      if (output.type === 'web_search_call' && (output.action?.type ?? 'search') === 'search')
        this.#searchCounts.webSearches++;
      if (output.type === 'file_search_call') this.#searchCounts.fileSearches++;
    }
  }

  #readAnnotation(annotation: ResponseOutputText['annotations'][number]): void {
    if (annotation.type === 'url_citation') this.addSource({ url: annotation.url, title: annotation.title });
    else if (annotation.type !== 'file_path')
      this.addSource({ documentId: annotation.file_id, title: annotation.filename });
  }
}

/** As input, an image generation call is rejected if it has its settings, such as `action`. */
function toHostedInputItem(item: ResponseOutputItem): JsonObject {
  if (item.type !== 'image_generation_call') return item as unknown as JsonObject;
  const { type, id, status, result } = item;
  return { type, id, status, result };
}

/** The id by which delta events refer to `item`. */
const getItemId = (item: ResponseOutputItem) => item.id ?? getStableId(item);
/** Some servers change `id` between events, but not `call_id`. */
const getStableId = (item: ResponseOutputItem) => (item as { call_id?: string }).call_id ?? item.id ?? undefined;
