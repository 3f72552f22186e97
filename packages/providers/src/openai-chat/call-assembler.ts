import type { JsonObject, ToolDefinition } from '@keelson/core';
import { parseJson } from '@keelson/core/extend';
import type { ChatCompletionChunk } from 'openai/resources/chat/completions';
import type { PartialToolCall } from '../codec/response-decoder.ts';
import { ArgumentsBuffer, isEmptyObject, opensArguments } from './arguments-buffer.ts';

export type CallDelta = Partial<ChatCompletionChunk.Choice.Delta.ToolCall> & { extra_content?: JsonObject };

interface ChatCall extends PartialToolCall {
  readonly buffer: ArgumentsBuffer;
}

interface CallListener {
  onCall(call: PartialToolCall): void;
  /** `json` is the text of the arguments so far. Unless it is empty, it ends in `fragment`. */
  onArguments(call: PartialToolCall, json: string, fragment: string): void;
}

/** Groups the tool call deltas of one response into calls. Servers omit, reuse or change both `index` and `id`. */
export class CallAssembler {
  readonly #calls: ChatCall[] = [];
  #latestCall?: ChatCall;
  readonly #callsByIndex = new Map<number, ChatCall>();
  readonly #callsById = new Map<string, ChatCall>();
  readonly #tools: readonly ToolDefinition[];
  readonly #listener: CallListener;

  constructor(tools: readonly ToolDefinition[] | undefined, listener: CallListener) {
    this.#tools = tools ?? [];
    this.#listener = listener;
  }

  /** With `isComplete`, the delta is a whole call of an unstreamed response. */
  addDelta({ index, id, function: fn, extra_content }: CallDelta, isComplete: boolean): void {
    const name = fn?.name;
    const fragment: unknown = fn?.arguments;
    if (!id && !name && !fragment && !extra_content) return;
    const candidate = isComplete ? undefined : this.#findCall(index, id, name);
    const call = candidate && this.#continuesCall(candidate, id, name, fragment) ? candidate : this.#addCall();
    this.#latestCall = call;
    if (typeof index === 'number') this.#callsByIndex.set(index, call);
    if (id) this.#callsById.set(id, call);

    call.id ||= id;
    if (name) call.name = call.name ? this.#joinName(call.name, name) : name;
    if (extra_content) call.extra = { extra_content };
    call.buffer.append(fragment, Boolean(id || name));
    this.#listener.onArguments(call, call.buffer.confirmedText, typeof fragment === 'string' ? fragment : '');
  }

  /** Sets `rawArguments` of every call. */
  finish(): void {
    for (const call of this.#calls) call.rawArguments = call.buffer.getRawArguments();
  }

  #addCall(): ChatCall {
    const call = { rawArguments: '', buffer: new ArgumentsBuffer() };
    this.#calls.push(call);
    this.#listener.onCall(call);
    return call;
  }

  #findCall(index: number | undefined, id: string | undefined, name: string | undefined): ChatCall | undefined {
    const indexedCall = typeof index === 'number' ? this.#callsByIndex.get(index) : this.#latestCall;
    const identifiedCall = id ? this.#callsById.get(id) : undefined;
    if (indexedCall)
      return id && indexedCall.id && id !== indexedCall.id ? (identifiedCall ?? indexedCall) : indexedCall;
    // Some servers assign a new index to each delta of one call.
    if (name) return undefined;
    return id ? identifiedCall : this.#latestCall?.name ? this.#latestCall : undefined;
  }

  #continuesCall(call: ChatCall, id: string | undefined, name: string | undefined, fragment: unknown): boolean {
    if (!name || !call.name) return true;
    const { buffer } = call;
    if (id && call.id && id !== call.id) {
      // A new id starts a call, unless the fragment can only be a part of arguments that are still open.
      if (name !== call.name || !fragment || buffer.isComplete()) return false;
      if (!opensArguments(fragment)) return true;
      return !buffer.value && typeof fragment === 'string' && parseJson(fragment) === undefined;
    }
    if (name !== call.name) {
      const areBothTools = this.#isDeclared(call.name) && this.#isDeclared(name);
      return !buffer.value && (!areBothTools || this.#isDeclared(call.name + name));
    }
    if (!opensArguments(fragment) || !buffer.isComplete() || buffer.equals(fragment)) return true;
    return Boolean(id && call.id) && (isEmptyObject(fragment) || isEmptyObject(buffer.value));
  }

  /** `fragment` is the next part of the name, the name so far, or the whole name. */
  #joinName(name: string, fragment: string): string {
    const joinedName = name + fragment;
    if (fragment === name && this.#isDeclared(name)) return name;
    return fragment.startsWith(name) && !this.#isDeclared(joinedName) ? fragment : joinedName;
  }

  #isDeclared(name: string): boolean {
    return this.#tools.some((tool) => tool.name === name);
  }
}
