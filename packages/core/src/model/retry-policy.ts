import { CancellationSource } from '../common/cancellation.ts';
import { ProviderError } from '../common/errors.ts';
import { MAX_TIMER_MS, validateNumber, validateOptionNames } from '../common/options.ts';
import type { EventSink } from '../middleware/events.ts';

export interface RetryPolicy {
  /** The number of attempts after the first. The default is 3. */
  readonly maxRetries: number;
  /** The first delay, which doubles for each retry, with jitter. The default is 500. */
  readonly baseDelayMs: number;
  /** The longest delay. There is no retry if the server requests a longer one. The default is 60,000. */
  readonly maxDelayMs: number;
}

export const DEFAULT_RETRY_POLICY: RetryPolicy = { maxRetries: 3, baseDelayMs: 500, maxDelayMs: 60_000 };

export function mergeRetryPolicy(base: RetryPolicy, overrides: Partial<RetryPolicy>): RetryPolicy {
  validateOptionNames('retry()', overrides ?? null, Object.keys(base));
  const { maxRetries = base.maxRetries, baseDelayMs = base.baseDelayMs, maxDelayMs = base.maxDelayMs } = overrides;
  validateNumber('maxRetries', maxRetries, { min: 0 });
  validateNumber('baseDelayMs', baseDelayMs, { min: 0, max: MAX_TIMER_MS });
  validateNumber('maxDelayMs', maxDelayMs, { min: 0, max: MAX_TIMER_MS });
  return { maxRetries, baseDelayMs, maxDelayMs };
}

/** Repeats `operation` after each retryable `ProviderError`, until `sink` has emitted output. The only retry loop. */
export async function executeWithRetry<T>(
  { maxRetries, baseDelayMs, maxDelayMs }: RetryPolicy,
  operation: () => Promise<T>,
  scope: { readonly cancellation: CancellationSource; readonly events?: EventSink },
  sink?: { readonly hasEmittedOutput: boolean },
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await operation();
    } catch (error) {
      if (!ProviderError.is(error) || !error.retryable || attempt > maxRetries || sink?.hasEmittedOutput) throw error;
      const backoffMs = Math.min(maxDelayMs, baseDelayMs * 2 ** (attempt - 1)) * (0.5 + Math.random() / 2);
      const delayMs = error.retryAfterMs ?? Math.round(backoffMs);
      if (delayMs > maxDelayMs) throw error;
      scope.events?.push({ type: 'retry', attempt, delayMs, error });
      await scope.cancellation.sleep(delayMs);
    }
  }
}

/** Retries a request outside a run, as a model call is retried. Rejects with `aborted` as soon as `signal` aborts. */
export async function retryWithPolicy<T>(
  policy: RetryPolicy,
  operation: (signal: AbortSignal) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const cancellation = new CancellationSource();
  const unlink = signal && cancellation.linkTo(signal);
  try {
    cancellation.throwIfCanceled();
    return await executeWithRetry(policy, async () => cancellation.race(operation(cancellation.signal)), {
      cancellation,
    });
  } finally {
    unlink?.();
  }
}
