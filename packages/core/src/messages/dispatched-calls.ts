import { oncePerSealed, seal } from '../common/seal.ts';
import type { AssistantMessage, ToolCall, ToolMessage } from '../types/message.ts';

// The log has the real tool of a call that was made through a dispatcher. A request has what the model wrote.

const isDispatched = ({ via }: ToolCall) => via !== undefined;

const wrapCall = (call: ToolCall): ToolCall =>
  call.via === undefined
    ? call
    : { id: call.id, name: call.via, arguments: { name: call.name, arguments: call.arguments } };

const wrapCalls = oncePerSealed((message: AssistantMessage) =>
  seal({ ...message, toolCalls: message.toolCalls?.map(wrapCall) }),
);

const getResultCache = oncePerSealed((_: ToolMessage): { renamed?: ToolMessage } => ({}));

/** Returns the same object each time, so that providers encode it once. */
export const toRequestResponse = (message: AssistantMessage): AssistantMessage =>
  message.toolCalls?.some(isDispatched) ? wrapCalls(message) : message;

/** Gemini pairs a result with its call by name. */
export function toRequestResult({ via }: ToolCall, result: ToolMessage): ToolMessage {
  if (via === undefined) return result;
  const cache = getResultCache(result);
  if (cache.renamed?.name !== via) cache.renamed = seal({ ...result, name: via });
  return cache.renamed;
}
