import { truncateMiddle } from '../common/text.ts';
import { isFirstMessageOfTurn } from '../messages/message.ts';
import { estimateTokens, sumTokens } from '../model/tokens.ts';
import type { Message } from '../types/message.ts';

/**
 * Returns the index of the first boundary from which the rest fits `tokenLimit`, or else of the last boundary. The
 * dropped amount is rounded up to half the limit, so the index is stable over many turns and prompt caches stay valid.
 */
function findRetainedStart(
  messages: readonly Message[],
  total: number,
  tokenLimit: number,
  isBoundary: (message: Message) => boolean,
): number {
  if (total <= tokenLimit) return 0;
  const stride = Math.max(1, tokenLimit / 2);
  let remainingTokens = total - Math.ceil((total - tokenLimit) / stride) * stride;
  let retained: number | undefined;
  for (let i = messages.length - 1; i >= 0; i--) {
    const message = messages[i] as Message;
    remainingTokens -= estimateTokens(message);
    if (remainingTokens < 0 && retained !== undefined) break;
    if (isBoundary(message)) retained = i;
  }
  return retained ?? 0;
}

const isSteeringInput = (message: Message) => message.role === 'user' && message.steered;

/** Drops the early steps of an oversized turn, but not its steering inputs, and then truncates the results of its last step. */
function shrinkTurn([userMessage, ...steps]: readonly Message[], maxTokens: number): readonly Message[] {
  if (!userMessage) return [];
  const stepTokenLimit = maxTokens - sumTokens([userMessage, ...steps.filter(isSteeringInput)]);
  const start = findRetainedStart(steps, sumTokens(steps), stepTokenLimit, ({ role }) => role === 'assistant');
  const inputs = [userMessage, ...steps.slice(0, start).filter(isSteeringInput)];
  const retained = steps.slice(start);
  const tokenLimit = maxTokens - sumTokens(inputs);
  if (sumTokens(retained) <= tokenLimit) return [...inputs, ...retained];
  const others = retained.filter(({ role }) => role !== 'tool');
  const charsPerResult = Math.max(200, (2 * (tokenLimit - sumTokens(others))) / (retained.length - others.length));
  const truncateResult = (message: Message) =>
    message.role === 'tool' ? { ...message, content: truncateMiddle(message.content, charsPerResult) } : message;
  return [...inputs, ...retained.map(truncateResult)];
}

/** Returns the newest whole turns that fit `maxTokens`. */
export function trimToFit(messages: readonly Message[], maxTokens: number | undefined): readonly Message[] {
  if (maxTokens === undefined) return messages;
  const total = sumTokens(messages);
  if (total <= maxTokens) return messages;
  const turns = messages.slice(findRetainedStart(messages, total, maxTokens, isFirstMessageOfTurn));
  return sumTokens(turns) <= maxTokens ? turns : shrinkTurn(turns, maxTokens);
}
