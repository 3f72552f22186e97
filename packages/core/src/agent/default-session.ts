import { createInputError, KeelsonError } from '../common/errors.ts';
import { isObject } from '../common/json.ts';
import type { RunInitializer } from '../run/initializers.ts';
import type { RunContext } from '../run/run-context.ts';
import { InMemorySessionLog } from '../session/session-log.ts';

export const DEFAULT_SESSION_ID = 'default';

const SUGGESTION = 'Use agent.session(id) for a conversation per user, or agent.execute() for an independent run.';

/** Detects a second caller of `agent.run()`, who would otherwise read the conversation of the first. */
export class DefaultSessionGuard {
  #lastRun: Pick<RunContext, 'isFinished' | 'cancellation'> | undefined;
  #owner: { readonly context: unknown } | undefined;

  /** Throws if `run` overlaps another. The returned initializer throws if its `context` differs from the first. */
  wrapInitializer(run: RunContext, initialize: RunInitializer): RunInitializer {
    if (this.#lastRun && !this.#lastRun.isFinished && !this.#lastRun.cancellation.reason) {
      throw new KeelsonError(
        'session_busy',
        `agent.run() and agent.stream() share one conversation, and another call is in progress. ${SUGGESTION}`,
      );
    }
    this.#lastRun = run;
    return () => {
      if (!this.#owner || run.log.messages.length === 0) this.#owner = { context: run.context };
      if (!isSameContext(this.#owner.context, run.context)) {
        // The error's result must not contain the other caller's messages.
        run.log = new InMemorySessionLog([]);
        run.suspensions = undefined;
        throw createInputError(
          `agent.run() and agent.stream() share one conversation, which started with a different context. ${SUGGESTION}`,
        );
      }
      return initialize(run);
    };
  }
}

const isPlain = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) || (isObject(value) && Object.getPrototypeOf(value) === Object.prototype);

/** Compares plain objects and arrays by value, and anything else by identity. */
function isSameContext(a: unknown, b: unknown, remainingDepth = 8): boolean {
  if (Object.is(a, b)) return true;
  if (remainingDepth === 0 || !isPlain(a) || !isPlain(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => isSameContext(a[key], b[key], remainingDepth - 1));
}
