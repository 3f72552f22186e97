import { type CompletionRequest, KeelsonError, type Message } from '@keelson/core';
import { createInputError } from '@keelson/core/extend';
import { type Difference, findDifference, formatDifference } from '../differences/difference.ts';

/** In the order in which vendors put them before the messages. */
const PREAMBLE_FIELDS = ['tools', 'providerTools', 'responseFormat', 'system'] as const;

/** `expected` is from the previous request, and `actual` from the next one. */
export type PrefixChange = Difference & {
  readonly field: (typeof PREAMBLE_FIELDS)[number] | 'messages';
  /** Several lines of plain text that name the change and show both values. */
  readonly description: string;
};

/** Returns the fields of a message that a provider sends. */
function selectSentFields(message: Message): object {
  const { role, content } = message;
  if (message.role === 'user') return { role, content };
  if (message.role === 'tool') {
    const { toolCallId, name, isError, attachments } = message;
    return { role, toolCallId, name, content, isError, attachments };
  }
  const toolCalls = message.toolCalls?.map(({ id, name, arguments: input }) => ({ id, name, arguments: input }));
  return { role, reasoning: message.reasoning, content, toolCalls, providerData: message.providerData };
}

/** A cache compares serialized requests, so the order of keys is a difference too. */
function findSerializedDifference(expected: unknown, actual: unknown, path: string): Difference | undefined {
  if (expected === actual || JSON.stringify(expected) === JSON.stringify(actual)) return undefined;
  return findDifference(expected, actual, path) ?? ({ path, expected, actual } as Difference);
}

function createChange(field: PrefixChange['field'], difference: Difference, subject?: string): PrefixChange {
  const { path, expected, actual } = difference;
  const verb = expected === undefined ? 'was added' : actual === undefined ? 'was removed' : 'changed';
  const summary = `${path}${subject ? ` (${subject})` : ''} ${verb}`;
  return { field, ...difference, description: `${summary}:\n${formatDifference(difference, ['previous', 'next'])}` };
}

/**
 * Returns the first difference because of which `next` does not begin with `previous`, and so misses a prompt cache.
 *
 * @example findPrefixChange(requests[0], requests[1])?.path // 'tools[2].description'
 */
export function findPrefixChange(previous: CompletionRequest, next: CompletionRequest): PrefixChange | undefined {
  for (const field of PREAMBLE_FIELDS) {
    const difference = findSerializedDifference(previous[field], next[field], field);
    if (!difference) continue;
    const toolIndex = Number(/^tools\[(\d+)\]/.exec(difference.path)?.[1]);
    const tool = previous.tools?.[toolIndex] ?? next.tools?.[toolIndex];
    return createChange(field, difference, tool && `the tool "${tool.name}"`);
  }
  for (let index = 0; index < previous.messages.length; index++) {
    const [expected, actual] = [previous.messages[index] as Message, next.messages[index]];
    if (expected === actual) continue;
    const path = `messages[${index}]`;
    const difference = findSerializedDifference(selectSentFields(expected), actual && selectSentFields(actual), path);
    if (difference) return createChange('messages', difference);
  }
  return undefined;
}

/**
 * Throws `unstable_prefix` at the first request that does not begin with the one before it. `requests` are those of
 * one conversation, in order.
 *
 * @example assertStablePrefix(provider.requests);
 */
export function assertStablePrefix(requests: readonly CompletionRequest[]): void {
  if (!Array.isArray(requests) || !requests.every((request) => Array.isArray(request?.messages)))
    throw createInputError('assertStablePrefix() needs a list of model requests, such as scripted().requests.');
  for (let requestIndex = 1; requestIndex < requests.length; requestIndex++) {
    const change = findPrefixChange(requests[requestIndex - 1], requests[requestIndex]);
    if (!change) continue;
    const { description, ...details } = change;
    const message = `requests[${requestIndex}] would miss the prompt cache of requests[${requestIndex - 1}], because ${description}`;
    throw new KeelsonError('unstable_prefix', message, { details: { requestIndex, ...details } });
  }
}
