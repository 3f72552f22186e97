import { logWarning } from '../common/logging.ts';
import { assertConfig, validateOptionNames, validateOptionTypes } from '../common/options.ts';
import type { RunScope } from '../middleware/contexts.ts';
import type { Awaitable } from '../types/json.ts';
import type { Message } from '../types/message.ts';
import type { RunState } from '../types/run-state.ts';

/**
 * Keeps data that is derived from sessions, such as an index, consistent with them. The hooks run while the session's
 * lease is held. `afterRun` is called for the root agent and the active one. None is called for the log of a sub-agent.
 */
export interface SessionHooks<Context = unknown> {
  /** Called before a run resolves. The run added the messages from the index `initialMessageCount`. A throw is logged. */
  readonly afterRun?: (run: RunState<Context>, initialMessageCount: number) => Awaitable<unknown>;
  /** Called by `session.fork()` once the fork has `messages`, under the fork's lease. A throw is logged. */
  readonly afterFork?: (sourceId: string, forkId: string, messages: readonly Message[]) => Awaitable<unknown>;
  /** Called by `session.delete()`. After a throw, the session is not deleted. */
  readonly beforeDelete?: (sessionId: string) => Awaitable<unknown>;
}

export function validateSessionHooks(hooks: SessionHooks): SessionHooks {
  validateOptionNames('sessionHooks', hooks, ['afterRun', 'afterFork', 'beforeDelete']);
  validateOptionTypes('sessionHooks', { ...hooks }, 'function');
  assertConfig(
    hooks.afterRun ?? hooks.afterFork ?? hooks.beforeDelete,
    'sessionHooks needs afterRun, afterFork or beforeDelete.',
  );
  return hooks;
}

/** The run is complete, so neither a failure nor an abort changes its result. */
export async function callAfterRunHooks(
  hooks: readonly SessionHooks[],
  { view, cancellation }: RunScope,
  initialMessageCount: number,
): Promise<void> {
  for (const { afterRun } of hooks) {
    try {
      await cancellation.race(afterRun?.(view, initialMessageCount));
    } catch (error) {
      if (error !== cancellation.reason) logWarning('the session hook afterRun failed', error);
    }
  }
}
