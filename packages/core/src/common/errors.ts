import type { ErrorCode, ErrorDetails, ProviderErrorCode } from '../types/error.ts';
import type { JsonObject } from '../types/json.ts';
import type { AgentResult } from '../types/result.ts';
import type { Usage } from '../types/usage.ts';

// Unlike `instanceof`, registered symbols work across duplicate installs.
const KEELSON_ERROR = Symbol.for('keelson.error');
const PROVIDER_ERROR = Symbol.for('keelson.provider-error');

export interface KeelsonErrorOptions extends ErrorOptions {
  details?: JsonObject;
}

export class KeelsonError extends Error {
  override name = 'KeelsonError';
  readonly code: ErrorCode;
  /** The values in the message, as data. `hasCode` narrows its type. */
  declare readonly details?: JsonObject;
  /** The partial result. Set on every error that a run throws. Not enumerable, so it is not printed. */
  declare readonly result?: AgentResult;

  constructor(code: ErrorCode, message: string, options?: KeelsonErrorOptions) {
    super(message, options);
    this.code = code;
    if (options?.details) this.details = options.details;
  }

  get [KEELSON_ERROR](): true {
    return true;
  }

  static is(error: unknown): error is KeelsonError {
    return typeof error === 'object' && error !== null && KEELSON_ERROR in error;
  }

  /**
   * Narrows `error`, and its `details`, by `code`.
   *
   * @example if (KeelsonError.hasCode(error, 'budget_exceeded')) console.log(error.details?.limit);
   */
  static hasCode<Code extends ErrorCode>(error: unknown, code: Code): error is ErrorWithCode<Code> {
    return KeelsonError.is(error) && error.code === code;
  }
}

export interface ErrorWithCode<Code extends ErrorCode> extends KeelsonError {
  readonly code: Code;
  readonly details?: Code extends keyof ErrorDetails ? ErrorDetails[Code] : JsonObject;
}

export interface ProviderErrorOptions extends KeelsonErrorOptions {
  retryable?: boolean;
  retryAfterMs?: number;
  status?: number;
  /** The usage of the failed attempt, if the server reported it. Otherwise the loop estimates it. */
  usage?: Usage;
}

export class ProviderError extends KeelsonError {
  override name = 'ProviderError';
  declare readonly code: ProviderErrorCode;
  readonly retryable: boolean;
  readonly retryAfterMs?: number;
  readonly status?: number;
  readonly usage?: Usage;

  constructor(code: ProviderErrorCode, message: string, options: ProviderErrorOptions = {}) {
    super(code, message, options);
    this.retryable = options.retryable ?? false;
    this.retryAfterMs = options.retryAfterMs;
    this.status = options.status;
    this.usage = options.usage;
  }

  get [PROVIDER_ERROR](): true {
    return true;
  }

  static override is(error: unknown): error is ProviderError {
    return KeelsonError.is(error) && PROVIDER_ERROR in error;
  }
}

/** Returns a message for any thrown value. */
export function getErrorMessage(thrown: unknown): string {
  if (thrown instanceof AggregateError && !thrown.message) return thrown.errors.map(getErrorMessage).join('; ');
  if (typeof thrown !== 'object' || thrown === null) return String(thrown);
  if ('message' in thrown && typeof thrown.message === 'string') return thrown.message || String(thrown);
  try {
    return JSON.stringify(thrown);
  } catch {
    return 'an object with no message';
  }
}

export const createInputError = (message: string): KeelsonError => new KeelsonError('invalid_input', message);

/** Creates an error whose `details` are type-checked against its `code`. */
export function createDetailedError<Code extends keyof ErrorDetails>(
  code: Code,
  message: string,
  details: ErrorDetails[Code],
  options?: ErrorOptions,
): KeelsonError {
  return new KeelsonError(code, message, { ...options, details });
}

/** Wraps what an application's function threw. `callback` is the builder method that received the function. */
export function createCallbackError(callback: string, cause: unknown): KeelsonError {
  const message = `The function passed to ${callback}() failed: ${getErrorMessage(cause)}`;
  // An error of a run that the function started, such as an exceeded budget, keeps its code.
  if (KeelsonError.is(cause)) return new KeelsonError(cause.code, message, { cause, details: cause.details });
  return createDetailedError('callback_failed', message, { callback }, { cause });
}
