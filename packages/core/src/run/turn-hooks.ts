import type { AnyTool } from '../tools/tool.ts';
import type { UserMessage } from '../types/message.ts';
import type { AgentResult } from '../types/result.ts';
import type { RunState } from '../types/run-state.ts';
import type { Suspension } from '../types/suspension.ts';

/** The key of `TurnHooks` in the options of a session's run. */
export const TURN_HOOKS = Symbol.for('keelson.turn-hooks');

/** Lets a server keep its own records consistent with the log of a session. */
export interface TurnHooks {
  /** Wraps the part of the run that holds the lease. `run.messages` is loaded, and nothing has been written yet. */
  wrapTurn(run: RunState, next: () => Promise<AgentResult>): Promise<AgentResult>;
  /** Awaited before the run's input is appended, once it has passed the guards and the settings are resolved. */
  beforeInput?(message: UserMessage): Promise<void>;
  /** Awaited before an approval or an input request is stored, at any depth. */
  beforeSuspend?(record: Suspension): Promise<void>;
  /** Awaited before `session.stop()` aborts the run. */
  beforeStop?(): Promise<void>;
  /** Added to the tools of the active agent for this run. The agent's own tool of the same name takes precedence. */
  readonly tools?: readonly AnyTool[];
}

export const getTurnHooks = (options: object | undefined): TurnHooks | undefined =>
  (options as { [TURN_HOOKS]?: TurnHooks } | undefined)?.[TURN_HOOKS];
