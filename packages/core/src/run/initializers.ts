import { createInputError, KeelsonError } from '../common/errors.ts';
import { findMessageIndex, findUnresolvedCalls } from '../messages/history.ts';
import type { StoredSessionLog } from '../session/session-log.ts';
import { getNextAction } from '../step/next-action.ts';
import { validateToolChoice } from '../step/tool-choice.ts';
import { appendWaitingResults, resolveSuspension } from '../suspension/resume.ts';
import type { SubagentCall } from '../suspension/subagent-call.ts';
import type { Resolution, ResolvableHandler } from '../suspension/suspension.ts';
import type { UserMessage } from '../types/message.ts';
import type { AgentResult } from '../types/result.ts';
import type { Suspension } from '../types/suspension.ts';
import { findNextTurn, getEarlierResult } from './earlier-turn.ts';
import { runLoop } from './loop.ts';
import { executeDeferredCalls, recoverInterruptedCalls } from './recovery.ts';
import type { InputOptions } from './run.ts';
import type { RunContext } from './run-context.ts';
import { createStoppedError, readTurnEnding, storeTurnEnding } from './turn-ending.ts';
import { TurnInput } from './turn-input.ts';
import { appendWaitingInput, listAbandonedInputs } from './waiting-inputs.ts';

/** Brings the log to a state from which the loop can continue. It resolves to a result if the run must end instead. */
export type RunInitializer = (run: RunContext) => Promise<AgentResult | undefined>;

export function initializeFromMessage(run: RunContext, message: UserMessage, options?: InputOptions): RunInitializer {
  run.input = new TurnInput(run, message, options);
  return appendInput;
}

const appendInput: RunInitializer = async (run) => {
  const input = run.input as TurnInput;
  const position = findMessageIndex(run.log.messages, input.id);
  if (position !== -1) return repeatTurn(run, position);
  const guarding = input.applyGuards();
  if (guarding) await guarding;
  // The settings are resolved first, so that a mistake in them stores nothing.
  let { message } = input;
  run.pendingInput = message;
  const resolving = run.agents.resolve();
  if (resolving) await resolving;
  run.pendingInput = undefined;
  const { toolChoice, registry, providerTools } = run.config;
  if (toolChoice) validateToolChoice(toolChoice, registry.tools, providerTools);
  run.cancellation.throwIfCanceled();

  const { log, suspensions } = run;
  if (
    suspensions?.open.length ||
    suspensions?.log.cachedLog.hasWaitingResult ||
    findUnresolvedCalls(log.messages).length > 0
  ) {
    await closeOpenStep(run);
    // One of those results can be a transfer, whose target has its own input guards.
    run.agents.select(run.log.messages);
    await input.applyGuards();
    message = input.message;
  }
  if (run.suspensions?.log.lease.followsCrash) {
    for (const abandoned of await listAbandonedInputs(run))
      if (abandoned.message.id !== input.id) await appendWaitingInput(run, abandoned);
  }
  if (run.turn?.hooks?.beforeInput) await run.turn.hooks.beforeInput(message);
  await run.log.append(message);
  const removal = input.removeStored();
  if (removal) await removal;
};

/** Gives every call at the end of the log a result, so that a user message can follow. */
async function closeOpenStep(run: RunContext): Promise<void> {
  await recoverInterruptedCalls(run, { rerun: false });
  await appendWaitingResults(run);
}

/** Prepares the last turn to be continued by another run than the one that started it. */
async function recoverTurn(run: RunContext): Promise<void> {
  await recoverInterruptedCalls(run, { rerun: true });
  if (run.turn && getNextAction(run.log.messages).type === 'step')
    await storeTurnEnding(run.log as StoredSessionLog, 'interruption');
}

/** Gives the result of the turn that the message at `position` started. If that is the last turn and it failed, it is finished first. */
async function repeatTurn(run: RunContext, position: number): Promise<AgentResult> {
  const nextTurn = findNextTurn(run.log.messages, position);
  const end = nextTurn === -1 ? run.log.messages.length : nextTurn;
  const ending = await readTurnEnding(run.log as StoredSessionLog, end);
  const meetsStopCondition = ending === 'stop-condition' && !run.validator;
  const continuesTurn = nextTurn === -1 && !meetsStopCondition;
  if (continuesTurn) {
    // An input that arrived before `stop()` shares the outcome of its turn. One that arrives later is a retry.
    const isInterrupted = ending === 'stop-request' && getNextAction(run.log.messages).type === 'step';
    if (isInterrupted && (run.input as TurnInput).hasWaited) throw createStoppedError();
    await recoverTurn(run);
  }
  const result = await (continuesTurn ? runLoop(run) : getEarlierResult(run, position, end, meetsStopCondition));
  if (run.steps.length === 0 && result.finalResponse) run.events.push(result.finalResponse);
  return result;
}

/** Finishes the last turn, and then answers each input that a crashed process left waiting. */
export const initializeResume: RunInitializer = async (run) => {
  let hasTurn = run.log.messages.length > 0;
  if (hasTurn) await recoverTurn(run);
  for (const input of await listAbandonedInputs(run)) {
    if (hasTurn) await runLoop(run);
    await closeOpenStep(run);
    await appendWaitingInput(run, input);
    hasTurn = run.log.messages.length > 0;
  }
  assertHasMessages(run);
};

function assertHasMessages({ log, view }: RunContext): void {
  if (log.messages.length === 0)
    throw new KeelsonError(
      'nothing_to_resume',
      `The session "${view.sessionId}" has no messages. Start it with say().`,
    );
}

/** Continues a caller's history, whose last message is the input. */
export const initializeFromHistory: RunInitializer = async (run) => {
  await recoverInterruptedCalls(run, { rerun: false });
  const last = run.log.messages.at(-1);
  if (!last || (last.role === 'assistant' && !last.paused))
    throw createInputError('Without a prompt, messages must end with a user message or a tool result.');
};

export const createResolution = <T extends Suspension, Value>(
  handler: ResolvableHandler<T, Value>,
  id: string,
  value: Value,
): Resolution => ({ handler: handler as ResolvableHandler, id, value, isStored: false });

export function initializeFromResolution(resolution: Resolution): RunInitializer {
  return async (run) => {
    await recoverInterruptedCalls(run, { rerun: true });
    const isSuspended = await resolveSuspension(run, resolution);
    await executeDeferredCalls(run);
    if (!isSuspended) return undefined;
    run.agents.select(run.log.messages);
    return run.createResult('suspended');
  };
}

/** Starts a sub-agent's stored log with `message`, or continues it from where it stopped. */
export function initializeSubagent({ resolution }: SubagentCall, message: UserMessage): RunInitializer {
  return (run) => {
    if (run.log.messages.length === 0 && !resolution) return initializeFromMessage(run, message)(run);
    return resolution && !resolution.isStored ? initializeFromResolution(resolution)(run) : initializeResume(run);
  };
}
