import { createDetailedError } from '../common/errors.ts';
import { findLastResponseIndex } from '../messages/history.ts';
import { textOf } from '../messages/message.ts';
import { formatValidationErrors, MAX_LISTED_ERRORS } from '../schema/validator.ts';
import type { SessionLog, StoredSessionLog } from '../session/session-log.ts';
import { getNextAction } from '../step/next-action.ts';
import { createLimitError, executeStep } from '../step/step.ts';
import { parseStructuredOutput } from '../step/structured-output.ts';
import type { Message } from '../types/message.ts';
import type { AgentResult } from '../types/result.ts';
import { withRepeatedFailure } from './repeated-failure.ts';
import type { RunContext } from './run-context.ts';
import { storeTurnEnding } from './turn-ending.ts';
import { appendSteeringInputs } from './waiting-inputs.ts';

const MAX_CORRECTIONS = 3;

/** The agent loop: executes steps until the log ends in a valid final response or a suspended call, or `stopWhen` is met. */
export async function runLoop(run: RunContext): Promise<AgentResult> {
  const { log, validator, cancellation } = run;
  let correctionCount = 0;
  let isStopped = false;

  for (;;) {
    run.agents.select(log.messages);
    const action = getNextAction(log.messages);
    if (action.type === 'suspend') return run.createResult('suspended');
    if (action.type === 'finish') {
      if (!validator) return run.createResult('done', action.text);
      // Paused responses before the last one are not part of the JSON.
      const text = textOf(log.messages.at(-1) as Message);
      const { value, errors } = await cancellation.race(parseStructuredOutput(text, validator));
      if (!errors) return { ...run.createResult('done', text), output: value };
      await requestCorrection(log, errors, ++correctionCount);
    }

    cancellation.throwIfCanceled();
    if (run.config.stopConditions.length > 0 && log.messages.at(-1)?.role === 'tool')
      isStopped ||= await shouldStop(run);
    // A run with a schema is not complete without its output, so it gets one more step, in which no tool can run.
    if (isStopped && !validator) {
      if (run.turn) await storeTurnEnding(log as StoredSessionLog, 'stop-condition');
      return run.createResult('done', textOf(log.messages[findLastResponseIndex(log.messages)] as Message));
    }

    if (run.turn && !isStopped && log.messages.at(-1)?.role === 'tool') await appendSteeringInputs(run);
    const resolving = run.agents.resolve();
    if (resolving) await resolving;
    try {
      const { maxIterations } = run.config;
      if (run.steps.length - correctionCount - Number(isStopped) >= maxIterations)
        throw createLimitError('max_iterations', maxIterations);
      await executeStep(run, { isOutputOnly: isStopped || correctionCount > 0, isStopped });
    } catch (error) {
      throw withRepeatedFailure(error, log.messages);
    }
  }
}

async function shouldStop({ config, cancellation, view }: RunContext): Promise<boolean> {
  for (const condition of config.stopConditions) if (await cancellation.race(condition(view))) return true;
  return false;
}

async function requestCorrection(log: SessionLog, errors: readonly string[], attemptCount: number): Promise<void> {
  const summary = formatValidationErrors(errors);
  if (attemptCount > MAX_CORRECTIONS) {
    const message = `The model returned no valid structured output in ${attemptCount} attempts: ${summary}. Simplify the schema, or use another model.`;
    throw createDetailedError('invalid_output', message, { attemptCount, errors: errors.slice(0, MAX_LISTED_ERRORS) });
  }
  const content = `[Your answer does not fit the schema: ${summary}. Reply with the corrected JSON alone.]`;
  await log.append({ role: 'user', marker: 'correction', content });
}
