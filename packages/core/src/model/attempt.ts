import type { CancellationSource } from '../common/cancellation.ts';
import { getErrorMessage, KeelsonError, ProviderError } from '../common/errors.ts';
import type { Completion, CompletionRequest, Delta, ModelInfo, Provider } from '../types/provider.ts';
import type { Usage } from '../types/usage.ts';
import type { DeltaSink } from './delta-sink.ts';
import type { OutputLimit } from './output-limit.ts';
import { estimateUsage } from './tokens.ts';
import { NO_USAGE, normalizeUsage, withCost } from './usage.ts';
import { validateCompletion } from './validate-completion.ts';

export interface Reservation {
  /** The model, with its price if a budget needs one. */
  readonly model: ModelInfo;
  readonly maxTokens: number;
  /** What the attempt is charged for if its process dies. Infinite if the response is not streamed. */
  receivedChars: number;
  /** Calls `callback`. A run that it starts does not wait for this reservation, which would be a deadlock. */
  runProvider<T>(callback: () => T): T;
  /** Charges `usage`. The first call also releases the reserved amount. */
  settle(usage: Usage): Promise<void>;
}

/** Implemented in `budget/`. */
export interface UsageAccounting {
  readonly hasBudget: boolean;
  recordUsage(usage: Usage): void;
  /** Reserves the worst-case cost of `attempt` in every budget, or throws and reserves nothing. */
  reserve(attempt: Attempt): Promise<Reservation>;
}

/** One request to one provider. */
export interface Attempt {
  readonly provider: Provider;
  readonly request: CompletionRequest;
  readonly cancellation: CancellationSource;
  readonly usageTracker: UsageAccounting;
  /** Absent if the response is not streamed. */
  readonly sink: DeltaSink | undefined;
  /** Present if a budget chooses `maxTokens`. */
  readonly outputLimit?: OutputLimit;
}

/** The codes of failures after which the server may still bill the request. */
export const POSSIBLY_BILLED_CODES: ReadonlySet<string> = new Set([
  'aborted',
  'timeout',
  'stream_cut',
  'invalid_response',
]);

/** Calls the provider and records its usage, also on failure. Reserves its cost first, unless `reserved` is given. */
export async function executeAttempt(attempt: Attempt, reserved?: Reservation): Promise<Completion> {
  const { provider, cancellation, usageTracker, sink } = attempt;
  const reservation = reserved ?? (usageTracker.hasBudget ? await usageTracker.reserve(attempt) : undefined);
  const request = reservation ? { ...attempt.request, maxTokens: reservation.maxTokens } : attempt.request;
  const addCost = (usage: Usage) => withCost(usage, (reservation ?? provider).model.price);

  let isSent = false;
  let isFinished = false;
  let receivedChars = 0;
  const onDelta = (delta: Delta) => {
    if (isFinished || cancellation.reason || !delta.text) return;
    receivedChars += delta.text.length;
    if (reservation) reservation.receivedChars = receivedChars;
    sink?.emit(delta);
  };

  let charge = NO_USAGE;
  try {
    cancellation.throwIfCanceled();
    isSent = true;
    sink?.markAttemptStart();
    const { signal } = cancellation;
    if (attempt.outputLimit) attempt.outputLimit.sentMaxTokens = request.maxTokens;
    const sendRequest = () => provider.complete(request, sink ? { signal, onDelta } : { signal });
    const completion = await cancellation.race(reservation ? reservation.runProvider(sendRequest) : sendRequest());
    const message = validateCompletion(completion, provider);
    charge = addCost(normalizeUsage(completion.usage) ?? estimateUsage(request, message));
    usageTracker.recordUsage(charge);
    return { ...completion, message, usage: charge, model: provider.model };
  } catch (thrown) {
    const error = cancellation.reason ?? toKeelsonError(thrown, provider);
    const reportedUsage = ProviderError.is(error) ? normalizeUsage(error.usage) : undefined;
    if (
      reportedUsage ||
      receivedChars > 0 ||
      (isSent && (cancellation.reason || POSSIBLY_BILLED_CODES.has(error.code)))
    ) {
      charge = addCost(reportedUsage ?? estimateUsage(request, receivedChars));
      usageTracker.recordUsage(charge);
      // The server may have generated all of an unstreamed response, although none of it was received.
      if (reservation && !reportedUsage && !sink) charge = addCost(estimateUsage(request, Number.POSITIVE_INFINITY));
    }
    throw error;
  } finally {
    isFinished = true;
    if (reservation) await reservation.settle(charge);
  }
}

function toKeelsonError(cause: unknown, { model }: Provider): KeelsonError {
  if (KeelsonError.is(cause)) return cause;
  return new KeelsonError('unexpected', `The provider ${model.provider} failed: ${getErrorMessage(cause)}`, { cause });
}
