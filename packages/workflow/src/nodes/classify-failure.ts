import { type ErrorDetails, KeelsonError, ProviderError } from '@keelson/core';
import { formatBudgetShortfall, getErrorMessage, redactDetails, renameOption } from '@keelson/core/extend';
import type { AttemptStatus, Failure } from '../scheduler/types.ts';

/** A provider error with a longer `retryAfterMs` does not restart the agent. */
const MAX_DELAY_MS = 60_000;

type FailedStatus = AttemptStatus & { status: 'failed' };

/** Chooses the scheduler's `remedy` for an error, and restates limit errors with the keys of `agents.yaml`. */
export function classifyFailure(
  thrown: unknown,
  maxToolCalls: number,
  maxTokensKey = 'runtime.max_tokens',
): FailedStatus {
  const error = toFailure(thrown);
  const createStatus = (remedy?: FailedStatus['remedy'], overrides?: Partial<Failure>): FailedStatus => ({
    status: 'failed',
    error: { ...error, ...overrides },
    remedy,
  });

  if (ProviderError.is(thrown)) {
    const { retryable, retryAfterMs: delayMs = 0 } = thrown;
    return retryable && delayMs <= MAX_DELAY_MS ? { ...createStatus('restart'), delayMs } : createStatus();
  }
  if (KeelsonError.hasCode(thrown, 'budget_exceeded')) {
    if (!thrown.details) return createStatus();
    const shortfall = formatBudgetShortfall(thrown.details, 'the crew');
    return createStatus(undefined, { message: `${shortfall} Increase runtime.budget, or lower runtime.max_tokens.` });
  }
  if (KeelsonError.hasCode(thrown, 'max_tokens')) {
    const { source, limit } = thrown.details ?? {};
    if (source === 'budget') {
      const message =
        'The response was truncated at the token limit that the budget chose. Increase runtime.budget, or set runtime.max_tokens.';
      return createStatus(undefined, { message });
    }
    const message =
      source === 'maxTokens'
        ? `The response was truncated at ${maxTokensKey} (${limit}). Increase it, or request a shorter response.`
        : "The response was truncated at the provider's token limit. Set runtime.max_tokens, or request a shorter response.";
    return createStatus(undefined, { message });
  }
  switch (error.code) {
    case 'timeout':
    case 'storage':
    case 'turn_lost':
      return createStatus('restart');
    case 'max_tool_calls':
    case 'max_iterations': {
      if (error.details?.isLoop) return createStatus();
      // Core reports the limit of one run, which is derived from `max_tool_calls` and the calls already made.
      const { repeatedCall } = (error.details ?? {}) as Partial<ErrorDetails['max_tool_calls']>;
      const cause = repeatedCall
        ? `It repeated a call to "${repeatedCall.name}" that cannot run: ${repeatedCall.reason}`
        : 'Increase max_tool_calls.';
      const message = `The agent reached max_tool_calls (${maxToolCalls}) without a final response. ${cause}`;
      return createStatus(undefined, { message, details: { ...error.details, limit: maxToolCalls } });
    }
    default:
      return createStatus();
  }
}

/** Converts any thrown value to plain JSON. */
export function toFailure(thrown: unknown): Failure {
  const message = getErrorMessage(thrown);
  if (!KeelsonError.is(thrown)) return { code: 'unexpected', message };
  const { code, details } = thrown;
  return { code, message, ...(details && { details }) };
}

export function redactFailure({ code, message, details }: Failure, redact: (text: string) => string): Failure {
  return { code, message: redact(message), ...(details && { details: redactDetails(details, redact) }) };
}

/** Restates the option error of a provider or tool factory with the key of `agents.yaml`. */
export const toConfigError = (error: unknown): unknown =>
  renameOption(error, { apiKey: 'api_key', baseURL: 'base_url' });
