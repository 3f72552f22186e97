import { type AssistantMessage, type CompletionRequest, ProviderError } from '@keelson/core';
import { getProviderData, type LayoutEntry, omitProviderData } from './provider-data.ts';

/** Matches the vendors' wording for a replayed hosted call that is no longer valid, as when its container expired. */
const REJECTED_ITEM = /container|not persisted|item with id|srvtoolu_|server.(side.)?tool/i;

const isHostedCall = (entry: LayoutEntry) =>
  'opaque' in entry && ('toolCall' in entry.opaque || /_(call|tool_use)$/.test(String(entry.opaque.type)));

/**
 * If `error` rejects a replayed hosted call, returns `request` without the hosted items of earlier turns, or else without
 * those of the current turn. Such a call would fail every later request of the session.
 */
export function removeRejectedHostedItems(
  request: CompletionRequest,
  issuer: string,
  error: unknown,
): CompletionRequest | undefined {
  const isRejection = ProviderError.is(error) && (error.status === 400 || error.status === 404);
  if (!isRejection || !REJECTED_ITEM.test(error.message)) return undefined;
  const hasHostedCall = request.messages.map((message) => getProviderData(message, issuer)?.layout.some(isHostedCall));
  const firstIndex = hasHostedCall.indexOf(true);
  if (firstIndex < 0) return undefined;
  const turnIndex = request.messages.findLastIndex((message) => message.role === 'user' && !message.marker);
  const endIndex = firstIndex < turnIndex ? turnIndex : Infinity;
  const messages = request.messages.map((message, i) =>
    i < endIndex && hasHostedCall[i] ? omitProviderData(message as AssistantMessage) : message,
  );
  return { ...request, messages };
}
