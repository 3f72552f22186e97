import {
  type AssistantMessage,
  type CompletionRequest,
  type JsonObject,
  type Message,
  oncePerSealed,
  type ToolCall,
} from '@keelson/core';
import { isObject, seal } from '@keelson/core/extend';
import { hashText, mixHash } from './hash.ts';

/** The signature that Gemini accepts for a call that it did not sign. */
export const FOREIGN_SIGNATURE = 'skip_thought_signature_validator';

/**
 * One part of a response. Text and calls stay in the message, where guards may rewrite them; only their positions are
 * stored here.
 */
export type LayoutEntry =
  | { readonly textLength: number; readonly extra?: JsonObject }
  | { readonly call: number; readonly extra?: JsonObject }
  | { readonly opaque: JsonObject };

/** An assistant message's `providerData`. */
export type ProviderData = {
  readonly issuer: string;
  readonly layout: readonly LayoutEntry[];
  /** A hash of the preceding request content. Set if signatures are valid only after that content. */
  readonly prefix?: number;
  readonly paused?: boolean;
  /** A hosted call has no result yet. The next response continues it. */
  readonly hasPendingCall?: boolean;
  /** The response continues a hosted call of the previous one. */
  readonly continuesCall?: boolean;
  /** The container in which a pending call runs. */
  readonly containerId?: string;
};

export type AssistantPart =
  | { readonly type: 'text'; readonly text: string; readonly extra?: JsonObject }
  | { readonly type: 'call'; readonly call: ToolCall; readonly extra?: JsonObject }
  | { readonly type: 'opaque'; readonly value: JsonObject };

export function getProviderData(message: Message | undefined, issuer: string): ProviderData | undefined {
  return message?.role === 'assistant' && message.providerData?.issuer === issuer
    ? (message.providerData as ProviderData)
    : undefined;
}

/**
 * Returns the parts of `message` in response order, with the data that `issuer` attached. For another issuer, returns
 * only text and calls.
 */
export function getAssistantParts(message: AssistantMessage, issuer: string): AssistantPart[] {
  const { content, toolCalls = [] } = message;
  const layout = getProviderData(message, issuer)?.layout;
  if (!layout) return createPlainParts(content, toolCalls);
  const textEntries = layout.filter((entry) => 'textLength' in entry);
  const isRewritten = textEntries.reduce((hash, entry) => hash + entry.textLength, 0) !== content.length;
  const parts: AssistantPart[] = [];
  let offset = 0;
  let calls = 0;
  for (const entry of layout) {
    if ('opaque' in entry) parts.push({ type: 'opaque', value: entry.opaque });
    else if ('call' in entry) {
      const call = toolCalls[calls++];
      if (call) parts.push({ type: 'call', call, extra: entry.extra });
    } else {
      const end = entry === textEntries.at(-1) ? content.length : isRewritten ? 0 : offset + entry.textLength;
      if (end > offset) parts.push({ type: 'text', text: content.slice(offset, end), extra: entry.extra });
      offset = end;
    }
  }
  return parts.concat(createPlainParts(offset < content.length ? content : '', toolCalls.slice(calls)));
}

function createPlainParts(text: string, calls: readonly ToolCall[]): AssistantPart[] {
  const parts: AssistantPart[] = text ? [{ type: 'text', text }] : [];
  for (const call of calls) parts.push({ type: 'call', call });
  return parts;
}

/** Whether `providerOptions` enable Anthropic's compaction. */
export function hasCompactionEdit(providerOptions: JsonObject | undefined): boolean {
  const edits = isObject(providerOptions?.context_management) && providerOptions.context_management.edits;
  return Array.isArray(edits) && edits.some((edit) => edit?.type === 'compact_20260112');
}

export const omitProviderData = oncePerSealed(
  ({ providerData, ...message }: AssistantMessage): Message => seal(message),
);
const hashTools = oncePerSealed((tools: object) => hashText(JSON.stringify(tools)));
// The fields are listed because a store may return them in another order.
const hashMessage = oncePerSealed((message: Message) => {
  const { role, content } = message;
  if (role === 'user') return hashText(JSON.stringify([role, content]));
  if (role === 'tool') return hashText(JSON.stringify([content, message.isError, message.attachments]));
  const calls = message.toolCalls?.map((call) => [call.id, call.name, call.arguments]);
  return hashText(JSON.stringify([content, calls, message.providerData !== undefined]));
});

/**
 * Returns the indexes of the responses with a hosted call that can no longer get its result: a user message follows, or
 * a response that does not continue the call. Claude rejects such a call.
 */
function findAbandonedResponses(messages: readonly Message[], issuer: string): Set<number> {
  const indexes = new Set<number>();
  let isContinued = true;
  for (let i = messages.length - 1; i >= 0; i--) {
    if (messages[i]?.role === 'tool') continue;
    const { hasPendingCall, continuesCall = false, paused } = getProviderData(messages[i], issuer) ?? {};
    // Data stored by earlier versions has only `paused`.
    if ((hasPendingCall && !isContinued) || (paused && messages[i + 1]?.role === 'user')) indexes.add(i);
    isContinued = continuesCall && !indexes.has(i);
  }
  return indexes;
}

function hashPreamble({ system = '', tools, providerTools, providerOptions }: CompletionRequest): number {
  let hash = mixHash(hashText(system), tools ? hashTools(tools) : 0);
  if (providerTools) hash = mixHash(hash, hashTools(providerTools));
  // A compaction block is rejected once compaction is disabled.
  return hasCompactionEdit(providerOptions) ? mixHash(hash, 1) : hash;
}

/**
 * Claude rejects a signature after the system prompt, the tools or an earlier message has changed. This removes such
 * signatures, and returns `getFingerprint` for the next response. Nothing is hashed if there is no signature.
 */
export function removeInvalidSignatures(request: CompletionRequest, issuer: string) {
  const { messages } = request;
  let abandonedIndexes: Set<number> | undefined;
  let validMessages = messages;
  let hash: number | undefined;
  let hashedCount = 0;
  const getFingerprint = (end = validMessages.length): number => {
    hash ??= hashPreamble(request);
    for (; hashedCount < end; hashedCount++) hash = mixHash(hash, hashMessage(validMessages[hashedCount] as Message));
    return hash;
  };
  messages.forEach((message, i) => {
    const providerData = getProviderData(message, issuer);
    if (providerData?.prefix === undefined) return;
    if (providerData.paused || providerData.hasPendingCall)
      abandonedIndexes ??= findAbandonedResponses(messages, issuer);
    const isAbandoned = abandonedIndexes?.has(i);
    if (providerData.prefix === getFingerprint(i) && !isAbandoned) return;
    if (validMessages === messages) validMessages = [...messages];
    (validMessages as Message[])[i] = omitProviderData(message as AssistantMessage);
  });
  return { messages: validMessages, getFingerprint };
}
