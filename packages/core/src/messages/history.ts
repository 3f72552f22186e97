import { seal } from '../common/seal.ts';
import type { AssistantMessage, CallLocation, Message, ToolCall, ToolMessage, UserMessage } from '../types/message.ts';
import { toRequestResponse, toRequestResult } from './dispatched-calls.ts';
import { getAttachments, textOf } from './message.ts';
import { createToolMessage, INTERRUPTED_RESULT, NO_OUTPUT_TEXT } from './tool-messages.ts';

/** Tells the model that its history is incomplete. */
export const OMISSION_NOTE: UserMessage = seal({
  role: 'user',
  content: '[Earlier messages are left out.]',
  marker: 'summary',
});

export interface LoggedCall extends CallLocation {
  readonly call: ToolCall;
}

/** Returns the calls at the end of `log` that have no result. */
export function findUnresolvedCalls(log: readonly Message[]): LoggedCall[] {
  const position = log.findLastIndex(({ role }) => role !== 'tool');
  const response = log[position];
  if (response?.role !== 'assistant' || !response.toolCalls) return [];
  if (log.length - position > response.toolCalls.length) return [];
  const resolvedIds = new Set(log.slice(position + 1).map((result) => (result as ToolMessage).toolCallId));
  return response.toolCalls.flatMap((call, index) => (resolvedIds.has(call.id) ? [] : { call, position, index }));
}

/** Returns the messages after the last model response. */
export const getMessagesAfterResponse = (log: readonly Message[]): Message[] =>
  log.slice(findLastResponseIndex(log) + 1);

export const findLastResponseIndex = (log: readonly Message[]): number =>
  log.findLastIndex(({ role }) => role === 'assistant');

export const hasAttachments = (message: Message): boolean => getAttachments(message).length > 0;

/**
 * Converts any message list to one that providers accept: each call is followed by exactly one result, in call order.
 * Orphaned results, empty responses and content that a provider has rejected are omitted.
 */
export function normalizeHistory(messages: readonly Message[]): Message[] {
  const normalized: Message[] = [];
  for (let i = 0; i < messages.length; i++) {
    const message = messages[i] as Message;
    if (message.role === 'user') {
      if (message.marker) omitRejectedContent(normalized, message.marker);
      normalized.push(message);
    } else if (message.role === 'assistant' && message.toolCalls?.length) {
      if (normalized.length === 0) normalized.push(OMISSION_NOTE);
      normalized.push(toRequestResponse(message));
      appendResults(normalized, message.toolCalls, messages, i);
    } else if (message.role === 'assistant' && (message.content.trim() || message.paused)) normalized.push(message);
  }
  return normalized;
}

/** Above this number of calls, results are indexed instead of searched. */
const MAX_SEARCHED_CALLS = 16;

function appendResults(
  normalized: Message[],
  calls: readonly ToolCall[],
  log: readonly Message[],
  position: number,
): void {
  const resultsById = calls.length > MAX_SEARCHED_CALLS ? indexToolResults(log, position) : undefined;
  for (const call of calls) {
    const stored = resultsById ? resultsById.get(call.id) : findToolResult(call, log, position);
    const result = toRequestResult(call, stored ?? createToolMessage(call, INTERRUPTED_RESULT));
    // Some servers reject blank content.
    normalized.push(
      result.content.trim() || result.attachments?.length ? result : { ...result, content: NO_OUTPUT_TEXT },
    );
  }
}

/** Maps call ids to the results that follow the response at `position`. */
export function indexToolResults(log: readonly Message[], position: number): Map<string, ToolMessage> {
  const resultsById = new Map<string, ToolMessage>();
  for (let i = position + 1; log[i]?.role === 'tool'; i++) {
    const result = log[i] as ToolMessage;
    resultsById.getOrInsert(result.toolCallId, result);
  }
  return resultsById;
}

/** Finds the result of a call in `log[position]`. Models reuse call ids, so only the adjacent results are searched. */
export function findToolResult(call: ToolCall, log: readonly Message[], position: number): ToolMessage | undefined {
  for (let i = position + 1; log[i]?.role === 'tool'; i++) {
    const result = log[i] as ToolMessage;
    if (result.toolCallId === call.id) return result;
  }
  return undefined;
}

function omitRejectedContent(normalized: Message[], marker: UserMessage['marker']): void {
  if (!marker?.endsWith('-refused')) return;
  const responseEnd = normalized.length - getMessagesAfterResponse(normalized).length;
  const [from, to] = marker === 'old-attachments-refused' ? [0, responseEnd] : [responseEnd, normalized.length];
  const keepsText = marker !== 'content-refused';
  for (let i = from; i < to; i++) {
    const message = normalized[i] as Message;
    if (keepsText && !hasAttachments(message)) continue;
    const content = (keepsText && textOf(message)) || '[left out]';
    normalized[i] = message.role === 'tool' ? { ...message, content, attachments: undefined } : { ...message, content };
  }
}

/** Whether the response that has the call at `location` lists it under `field`. */
export const isCallMarked = (
  log: readonly Message[],
  { position, index }: CallLocation,
  field: 'needsApproval' | 'needsInput' | 'subagents',
): boolean => (log[position] as AssistantMessage | undefined)?.[field]?.includes(index) ?? false;

/** Returns the position of the user message that has `id`, or -1. */
export const findMessageIndex = (log: readonly Message[], id: string | undefined): number =>
  id === undefined ? -1 : log.findLastIndex((message) => message.role === 'user' && message.id === id);
