import type { MiddlewareChain } from '../middleware/compose.ts';
import type { RunScope } from '../middleware/contexts.ts';
import type { EventSink } from '../middleware/events.ts';
import type { Completion, CompletionRequest, Provider, Router } from '../types/provider.ts';
import { type Attempt, executeAttempt, type UsageAccounting } from './attempt.ts';
import type { DeltaSink } from './delta-sink.ts';
import { OutputLimit } from './output-limit.ts';
import { executeWithRetry, type RetryPolicy } from './retry-policy.ts';
import { executeWrappedAttempt } from './wrapped-attempt.ts';

export interface ModelCallContext extends RunScope {
  readonly config: { readonly retry: RetryPolicy; readonly middleware: MiddlewareChain };
  readonly usageTracker: UsageAccounting;
  readonly events: EventSink;
}

/** Makes one model call. It is not retried once a consumer has received a part of it. */
export const callWithRetry = (
  context: ModelCallContext,
  provider: Provider,
  request: CompletionRequest,
  sink?: DeltaSink,
): Promise<Completion> =>
  executeWithRetry(
    context.config.retry,
    () => new AttemptRouter(context, sink).attempt(provider, request),
    context,
    sink,
  );

/** Executes an attempt whose `maxTokens` a budget chooses, and repeats it with a lower value if the server rejects that. */
async function executeWithAcceptedLimit(
  attempt: Attempt,
  execute: (attempt: Attempt) => Promise<Completion>,
): Promise<Completion> {
  const outputLimit = new OutputLimit(attempt.provider, attempt.request);
  for (;;) {
    try {
      const completion = await execute({ ...attempt, outputLimit });
      outputLimit.saveLearnedLimits();
      return completion;
    } catch (error) {
      if (attempt.sink?.hasEmittedOutput || !outputLimit.lowerAfterError(error)) throw error;
    }
  }
}

/** Sends a request to a provider, or lets a routing provider delegate it. */
class AttemptRouter implements Router {
  readonly #context: ModelCallContext;
  readonly #sink: DeltaSink | undefined;

  constructor(context: ModelCallContext, sink: DeltaSink | undefined) {
    this.#context = context;
    this.#sink = sink;
  }

  get hasEmittedOutput(): boolean {
    return this.#sink?.hasEmittedOutput ?? false;
  }

  readonly attempt = (provider: Provider, request: CompletionRequest): Promise<Completion> => {
    if (provider.route) return provider.route(request, this);
    const { cancellation, usageTracker, view, config } = this.#context;
    if (cancellation.reason) return Promise.reject(cancellation.reason);
    const attempt = { provider, request, cancellation, usageTracker, sink: this.#sink };
    const { wrapModelCall } = config.middleware;
    const execute = wrapModelCall
      ? (current: Attempt) => executeWrappedAttempt(current, view, wrapModelCall)
      : executeAttempt;
    return usageTracker.hasBudget && request.maxTokens === undefined
      ? executeWithAcceptedLimit(attempt, execute)
      : execute(attempt);
  };
}
