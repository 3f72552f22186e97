import { KeelsonError } from '../common/errors.ts';
import { findLastResponseIndex } from '../messages/history.ts';
import { isFirstMessageOfTurn, textOf } from '../messages/message.ts';
import { collectTurnSources } from '../messages/sources.ts';
import { getNextAction } from '../step/next-action.ts';
import { parseStructuredOutput } from '../step/structured-output.ts';
import type { Message } from '../types/message.ts';
import type { AgentResult } from '../types/result.ts';
import type { RunContext } from './run-context.ts';

/** Returns the position at which the turn after that of `position` starts, or -1. */
export const findNextTurn = (log: readonly Message[], position: number): number =>
  log.findIndex((message, index) => index > position && isFirstMessageOfTurn(message));

/** Returns the result of the turn from `start` to `end`, without continuing it. */
export async function getEarlierResult(
  run: RunContext,
  start: number,
  end: number,
  meetsStopCondition: boolean,
): Promise<AgentResult> {
  run.agents.select(run.log.messages, end);
  const messages = run.log.messages.slice(0, end);
  const fields = { messages, sources: collectTurnSources(messages) };
  if (run.suspensions?.open.some(({ position }) => position > start && position < end))
    return { ...run.createResult('suspended'), ...fields };
  const action = getNextAction(messages);
  if (action.type === 'finish' || meetsStopCondition) {
    const text = action.type === 'finish' ? action.text : textOf(messages[findLastResponseIndex(messages)] as Message);
    const { value, errors } = run.validator ? await parseStructuredOutput(text, run.validator) : {};
    if (!errors) return { ...run.createResult('done', text), ...fields, ...(run.validator && { output: value }) };
  }
  throw new KeelsonError(
    'turn_superseded',
    'The turn of this messageId has no final response, and a later turn has started. Send the input with a new messageId.',
  );
}
