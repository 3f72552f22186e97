import type { Agent, Message, Schema, ToolCall, Usage } from '@keelson/core';
import {
  assertConfig,
  getValidator,
  validateOptionNames,
  validateOptionTypes,
  validateSignal,
} from '@keelson/core/extend';
import { parseRecording } from '../recording/parse-recording.ts';
import type { CallMatcher } from './live-log.ts';
import { type ReplayedTurn, replayLive, replayOffline, type SchemaSelector } from './replay-turns.ts';
import { SessionRunner } from './session-runner.ts';

export interface ReplayOptions {
  /** Calls the agent's models. Tools are still answered from the recording. */
  readonly live?: boolean;
  /** With `live`: whether the recorded call answers a call to the same tool that has other arguments. */
  readonly matchesCall?: CallMatcher;
  /** The schema of every turn, or a function of the turn's index. A session does not store it. */
  readonly schema?: SchemaSelector | Schema;
  readonly signal?: AbortSignal;
}

export interface ReplayResult {
  /** The log that the replay wrote. */
  readonly messages: readonly Message[];
  /** That of the last turn. */
  readonly finalResponse: string;
  readonly turns: readonly ReplayedTurn[];
  /** With `live`: the session's recorded calls that the model did not make. */
  readonly unusedCalls: readonly ToolCall[];
  /** Zero unless `live` is set. */
  readonly usage: Usage;
}

/** A session does not store its `context`, so an agent that has a context type requires one. */
type ReplayArguments<Context> = undefined extends Context
  ? [options?: ReplayOptions & { readonly context?: Context }]
  : [options: ReplayOptions & { readonly context: Context }];

/** An invalid schema throws here, because the replay would take the error of its run for a recorded failure. */
function toSchemaSelector(option: ReplayOptions['schema']): SchemaSelector {
  const isSelector = typeof option === 'function' && !('~standard' in option);
  return (turnIndex) => {
    const schema = isSelector ? (option as SchemaSelector)(turnIndex) : option;
    if (schema !== undefined) getValidator(schema, 'schema of replaySession()');
    return schema;
  };
}

/**
 * Runs `agent` on the responses, tool results and decisions of a recording, in a temporary store. Throws
 * `replay_diverged` at the first difference. `recording` is what `exportSession` gave, or its parsed JSON.
 *
 * @example await replaySession(agent, JSON.parse(readFileSync('refund.json', 'utf8')), { context: { userId: 'u1' } });
 */
export async function replaySession<Context>(
  agent: Agent<Context>,
  recording: object,
  ...[options]: ReplayArguments<NoInfer<Context>>
): Promise<ReplayResult> {
  const subject = 'replaySession()';
  assertConfig(typeof agent?.session === 'function', `${subject} needs a built agent, and then a recording.`);
  validateOptionNames(subject, options, ['context', 'live', 'matchesCall', 'schema', 'signal']);
  const { context, live = false, matchesCall, schema, signal } = options ?? {};
  validateOptionTypes(subject, { live }, 'boolean');
  validateOptionTypes(subject, { matchesCall }, 'function');
  assertConfig(live || !matchesCall, `matchesCall of ${subject} applies only with live: true.`);
  validateSignal(signal);
  const parsed = await parseRecording(recording);
  const selectSchema = toSchemaSelector(schema);
  const runner = new SessionRunner(agent as Agent, parsed.sessionId, { context, signal, isLive: live });
  const { turns, unusedCalls } = live
    ? await replayLive(runner, parsed, selectSchema, matchesCall)
    : { turns: await replayOffline(runner, parsed, selectSchema), unusedCalls: [] };
  const finalResponse = turns.at(-1)?.finalResponse ?? '';
  return { messages: await runner.session.messages(), finalResponse, turns, unusedCalls, usage: runner.usage };
}
