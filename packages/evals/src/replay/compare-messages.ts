import type { AssistantMessage, Message, ToolMessage, UserMessage } from '@keelson/core';
import { type Difference, findDifference } from '../differences/difference.ts';
import { toResultData } from './call-index.ts';
import { isLostResult, removeTruncationCounts } from './stored-texts.ts';

/**
 * A log has a text as guards and middleware left it, so one that adds a prefix or a suffix adds it a second time in a
 * replay. That is no difference if the recorded text has the same prefix and suffix.
 */
function isEquivalentText(recorded: string, replayed: string): boolean {
  const [expected, actual] = [removeTruncationCounts(recorded), removeTruncationCounts(replayed)];
  const start = actual.indexOf(expected);
  const [prefix, suffix] = [actual.slice(0, start), actual.slice(start + expected.length)];
  return start !== -1 && expected.startsWith(prefix) && expected.endsWith(suffix);
}

const compareFields = (expected: unknown, actual: unknown, position: number) =>
  findDifference(expected, actual, `messages[${position}]`, isEquivalentText);

function selectResponseFields({ content, reasoning, sources, toolCalls, needsApproval, needsInput }: AssistantMessage) {
  const calls = toolCalls?.map(({ name, arguments: input }, index) => ({
    name,
    arguments: input,
    needsApproval: needsApproval?.includes(index) ?? false,
    needsInput: needsInput?.includes(index) ?? false,
  }));
  return { content, reasoning: reasoning || undefined, sources, toolCalls: calls?.length ? calls : undefined };
}

/** Returns the fields of a message that identify it to a reader. */
export function summarizeMessage(message: Message | undefined): Difference['expected'] {
  if (!message) return undefined;
  const { role, content } = message;
  const toolCalls = role === 'assistant' ? message.toolCalls?.map(({ id: _id, ...call }) => call) : undefined;
  return JSON.parse(JSON.stringify({ role, content, toolCalls }));
}

/** Compares an input, a response or a correction. The text of a correction depends on the validator, so it is ignored. */
export function compareMessages(
  expected: Message | undefined,
  actual: Message,
  position: number,
): Difference | undefined {
  if (expected?.role === 'assistant' && actual.role === 'assistant')
    return compareFields(selectResponseFields(expected), selectResponseFields(actual), position);
  if (expected?.role === 'user' && actual.role === 'user' && expected.marker === actual.marker)
    return actual.marker
      ? undefined
      : compareFields({ content: expected.content }, { content: actual.content }, position);
  return { path: `messages[${position}]`, expected: summarizeMessage(expected), actual: summarizeMessage(actual) };
}

/** The text of a result that has an `outcome` is not the tool's output, so two equal outcomes are equal results. */
export function compareResults(
  expected: ToolMessage | UserMessage,
  actual: ToolMessage | UserMessage,
  position: number,
): Difference | undefined {
  if (expected.outcome && expected.outcome === actual.outcome) return undefined;
  if (actual.outcome && isLostResult(toResultData(expected))) return undefined;
  const selectFields = (message: ToolMessage | UserMessage) => {
    const { isText: _isText, ...fields } = toResultData(message);
    return { ...fields, handoff: message.handoff };
  };
  return compareFields(selectFields(expected), selectFields(actual), position);
}
