import { parseModelJson } from '../common/exact-json.ts';
import { exceedsMaxDepth, isObject, isRawNumber, MAX_JSON_DEPTH } from '../common/json.ts';
import type { JsonObject } from '../types/json.ts';
import type { Attachment, CallLocation, Message, ToolCall, UserMessage } from '../types/message.ts';

/** Whether the user wrote `message`. It then starts a turn, unless it is `steered`. */
export const startsTurn = (message: Message): message is UserMessage => message.role === 'user' && !message.marker;

/** Unlike `startsTurn`, false for a steering input, which continues a turn. */
export const isFirstMessageOfTurn = (message: Message): boolean => startsTurn(message) && !message.steered;

/** Returns the position of the first message of the last turn, or 0 if there is none. */
export const findTurnStart = (log: readonly Message[]): number => Math.max(0, log.findLastIndex(isFirstMessageOfTurn));

/** Returns the text of a message, without its attachments. */
export function textOf({ content }: Pick<Message, 'content'>): string {
  if (typeof content === 'string') return content;
  return content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
}

export function getAttachments(message: Message): readonly Attachment[] {
  if (message.role === 'tool') return message.attachments ?? [];
  return typeof message.content === 'string' ? [] : message.content.filter((part) => part.type !== 'text');
}

/**
 * Creates a call from the arguments that a model sent: JSON text, an object, or nothing (which means `{}`). Prefer the
 * text: a number beyond 2^53 then keeps its digits, as a `JSON.rawJSON` value that the loop resolves.
 */
export function toolCall(id: string, name: string, rawArguments: unknown): ToolCall {
  const createUnreadableCall = (reason: string): ToolCall => ({ id, name, arguments: {}, unreadable: reason });
  let value = rawArguments;
  if (typeof rawArguments === 'string') {
    value = rawArguments.trim() ? parseModelJson(rawArguments) : {};
    // Some servers encode the arguments twice.
    if (typeof value === 'string' && value.trimStart().startsWith('{')) value = parseModelJson(value);
    if (value === undefined) return createUnreadableCall('they are cut short or are not valid JSON');
  }
  value ??= {};
  if (!isObject(value) || isRawNumber(value)) return createUnreadableCall('they are not a JSON object');
  if (exceedsMaxDepth(value)) return createUnreadableCall(`they are nested more than ${MAX_JSON_DEPTH} levels deep`);
  return { id, name, arguments: value as JsonObject };
}

/** Returns `id`, or a generated id if it is missing or already in `usedIds`. Adds the result to `usedIds`. */
export function assignCallId(id: unknown, usedIds: Set<string>, { position, index }: CallLocation): string {
  const uniqueId = typeof id === 'string' && id && !usedIds.has(id) ? id : `call_${position}_${index}`;
  usedIds.add(uniqueId);
  return uniqueId;
}
