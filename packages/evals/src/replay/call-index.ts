import {
  type AssistantMessage,
  type CallLocation,
  type Message,
  type Suspension,
  type ToolCall,
  type ToolMessage,
  type ToolResultData,
  textOf,
  type UserMessage,
} from '@keelson/core';
import { getAttachments, getSubagentSessionId } from '@keelson/core/extend';
import { formatLateNoteStart, measureNotes } from './stored-texts.ts';

export interface IndexedCall extends CallLocation {
  readonly call: ToolCall;
  /** The tool message of the call, which is a placeholder if the conversation continued while the call waited. */
  toolMessage?: ToolMessage;
  /** The message that has the final result: `toolMessage`, or a late result. */
  result?: { readonly position: number; readonly message: ToolMessage | UserMessage };
  /** The approval first, if there is one. */
  readonly suspensions: Suspension[];
}

export const isLateResult = (message: Message | undefined): boolean =>
  message?.role === 'user' && ['approval', 'input', 'subagent'].includes(message.marker as string);

/** Returns the output of the tool, without the notes that precede it. */
export function toResultData(message: ToolMessage | UserMessage): ToolResultData {
  const { isError = false, outcome, isText, sources, resultOffset } = message;
  const text = textOf(message);
  const attachments = getAttachments(message);
  const content = text.slice(resultOffset ?? measureNotes(text));
  return { content, isError, outcome, isText, sources, attachments: attachments.length > 0 ? attachments : undefined };
}

/** Links the calls of a growing log to their results and suspensions. */
export class CallIndex {
  readonly messages: Message[] = [];
  /** The calls that have no final result, in log order. */
  readonly openCalls = new Set<IndexedCall>();
  readonly #callsByPosition = new Map<number, readonly IndexedCall[]>();
  #unansweredCallsById = new Map<string, IndexedCall>();

  /** The calls of the last response that have no tool message. */
  get unansweredCalls(): IndexedCall[] {
    return [...this.#unansweredCallsById.values()];
  }

  listCalls(position?: number): readonly IndexedCall[] {
    if (position === undefined) return [...this.#callsByPosition.values()].flat();
    return this.#callsByPosition.get(position) ?? [];
  }

  findCall({ position, index }: CallLocation): IndexedCall | undefined {
    return this.listCalls(position)[index];
  }

  /** Returns the call whose result or placeholder `message` is. */
  addMessage(message: Message): IndexedCall | undefined {
    const position = this.messages.push(message) - 1;
    if (message.role === 'assistant') return this.#addCalls(message, position);
    let call: IndexedCall | undefined;
    if (message.role === 'tool') {
      call = this.#unansweredCallsById.get(message.toolCallId);
      this.#unansweredCallsById.delete(message.toolCallId);
      if (call) call.toolMessage = message;
    } else if (isLateResult(message)) call = this.#findWaitingCall(message);
    if (call && message.outcome !== 'waiting') {
      call.result = { position, message };
      this.openCalls.delete(call);
    }
    return call;
  }

  #addCalls({ toolCalls = [] }: AssistantMessage, position: number): undefined {
    const calls = toolCalls.map((call, index) => ({ position, index, call, suspensions: [] }));
    if (calls.length > 0) this.#callsByPosition.set(position, calls);
    for (const call of calls) this.openCalls.add(call);
    this.#unansweredCallsById = new Map(calls.map((indexed) => [indexed.call.id, indexed]));
  }

  /** A fork does not have every suspension of its source, in which case the note of the late result names the call. */
  #findWaitingCall(message: UserMessage): IndexedCall | undefined {
    const { approvalId, inputRequestId, subagentId } = message;
    const text = textOf(message);
    const calls = [...this.openCalls];
    return (
      calls.find(({ suspensions }) => suspensions.some(({ id }) => id === approvalId || id === inputRequestId)) ??
      calls.find((call) => subagentId?.startsWith(getSubagentSessionId('', this.messages, call))) ??
      calls.find(({ call }) => text.startsWith(formatLateNoteStart(call.name, call.arguments))) ??
      calls.findLast(({ call }) => text.startsWith(formatLateNoteStart(call.name)))
    );
  }
}
