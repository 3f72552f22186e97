import { CancellationSource } from '../common/cancellation.ts';
import { KeelsonError } from '../common/errors.ts';
import { assertConfig } from '../common/options.ts';
import { awaitWrapper, type Wrapper } from '../middleware/compose.ts';
import type { ModelCallInput } from '../middleware/middleware.ts';
import type { Completion } from '../types/provider.ts';
import type { RunState } from '../types/run-state.ts';
import type { Usage } from '../types/usage.ts';
import { type Attempt, executeAttempt } from './attempt.ts';
import { addUsage, NO_USAGE, normalizeUsage, withCost } from './usage.ts';
import { validateCompletion } from './validate-completion.ts';

const UNUSED_RESERVATION_TIMEOUT_MS = 100;

/**
 * Executes an attempt through `wrapModelCall` middleware, which may call the provider any number of times. Each of
 * those calls is reserved and charged, so that middleware cannot bypass a budget.
 */
export async function executeWrappedAttempt(
  attempt: Attempt,
  run: RunState,
  wrapModelCall: Wrapper<ModelCallInput, Completion>,
): Promise<Completion> {
  const { provider, usageTracker, sink } = attempt;
  const reservation = usageTracker.hasBudget ? await usageTracker.reserve(attempt) : undefined;
  // Frozen, because a request that was modified in place would still be sent under `reservation`.
  const request = Object.freeze({
    ...attempt.request,
    ...(reservation && { maxTokens: reservation.maxTokens }),
    messages: Object.freeze(attempt.request.messages.slice()),
  });
  const cancellation = new CancellationSource();
  const unlink = cancellation.linkTo(attempt.cancellation);
  const providerCalls: Promise<Completion>[] = [];
  let pendingCallCount = 0;
  let unusedReservation = reservation;
  let providerUsage: Usage | undefined;
  let isSinkInUse = false;
  let isFinished = false;
  /** The failure of a call whose deltas were emitted. No other response can follow that output. */
  let streamError: unknown;

  async function callProvider(input: ModelCallInput): Promise<Completion> {
    assertConfig(!isFinished, 'next() was called after wrapModelCall had returned.');
    if (streamError) throw streamError;
    const usesSink = input.stream && !isSinkInUse && !sink?.hasEmittedOutput;
    isSinkInUse ||= usesSink;
    const reserved = unusedReservation;
    unusedReservation = undefined;
    const isUnchanged = input.request === request;
    // Unless the middleware lowered `maxTokens`, a budget chooses it again for a new reservation.
    const isLowered = (input.request.maxTokens ?? Infinity) < (request.maxTokens ?? Infinity);
    const limited = isLowered ? input.request : { ...input.request, maxTokens: attempt.request.maxTokens };
    pendingCallCount++;
    try {
      if (reserved && !isUnchanged) await reserved.settle(NO_USAGE);
      const call = { ...attempt, request: limited, cancellation, sink: usesSink ? sink : undefined };
      const completion = await executeAttempt(call, isUnchanged ? reserved : undefined);
      providerUsage = addUsage(providerUsage ?? NO_USAGE, completion.usage);
      return completion;
    } catch (error) {
      if (usesSink && sink?.hasEmittedOutput) streamError = error;
      throw error;
    } finally {
      pendingCallCount--;
      if (usesSink) isSinkInUse = false;
    }
  }

  // Middleware may itself wait for a model call on the same budget, which this reservation would block.
  const releaseTimer =
    reservation &&
    setTimeout(() => {
      void unusedReservation?.settle(NO_USAGE);
      unusedReservation = undefined;
    }, UNUSED_RESERVATION_TIMEOUT_MS);

  let middlewareUsage = NO_USAGE;
  try {
    const wrapped = wrapModelCall({ request, run, model: provider.model, stream: sink !== undefined }, (input) => {
      const call = callProvider(input);
      providerCalls.push(call);
      return call;
    });
    const completion = await awaitWrapper(wrapped, attempt.cancellation, providerCalls).finally(() => {
      isFinished = true;
      unlink();
      if (pendingCallCount === 0) return undefined;
      cancellation.cancel(
        new KeelsonError('aborted', 'The model call was aborted: wrapModelCall returned without awaiting it.'),
      );
      return Promise.allSettled(providerCalls);
    });
    if (streamError) throw streamError;
    const message = validateCompletion(completion, 'wrapModelCall');
    if (providerUsage) return { ...completion, message, usage: providerUsage, model: provider.model };
    // The middleware produced the response itself, so the usage that it reports is charged.
    middlewareUsage = withCost(normalizeUsage(completion.usage) ?? NO_USAGE, (reservation ?? provider).model.price);
    usageTracker.recordUsage(middlewareUsage);
    return { ...completion, message, usage: middlewareUsage, model: provider.model };
  } finally {
    clearTimeout(releaseTimer);
    if (unusedReservation || middlewareUsage.totalTokens > 0) await reservation?.settle(middlewareUsage);
  }
}
