import type { Awaitable } from './json.ts';
import type { Message } from './message.ts';
import type { ModelInfo } from './provider.ts';
import type { StepResult } from './step-result.ts';
import type { Usage } from './usage.ts';

/** JSON values with the lifetime of the session, or of a one-off run. */
export interface SessionValues {
  get<T>(key: string): Promise<T | undefined>;
  /** Stores and returns the result of `change`. `undefined` removes the value. */
  update<T>(key: string, change: (current: T | undefined) => T): Promise<T>;
}

/**
 * A live, read-only view of one run, for guards, hints and middleware. Its identity is stable during the run, so a
 * `WeakMap` keyed on it holds per-run state.
 */
export interface RunState<Context = unknown> {
  readonly runId: string;
  readonly sessionId: string | undefined;
  /** The active agent, which a handoff changes. */
  readonly agentName: string;
  /** If `provider()` has a function, `model.id` is `unresolved` until that has returned. */
  readonly model: ModelInfo;
  readonly system: string | undefined;
  /** The application's own data, from the run's options. */
  readonly context: Context;
  readonly signal: AbortSignal;
  /** A copy of the log. */
  readonly messages: readonly Message[];
  /** The number of model responses so far in this run. */
  readonly step: number;
  readonly steps: readonly StepResult[];
  readonly maxIterations: number;
  readonly toolCallCount: number;
  readonly maxToolCalls: number;
  readonly usage: Usage;
  /** The lowest remaining fraction of any budget after the latest attempt, from 0 to 1. Initially 1. */
  readonly remainingBudgetRatio: number;
  readonly values: SessionValues;
}

export type RunCallback<Result, Context = unknown> = (run: RunState<Context>) => Awaitable<Result>;

export interface ContextConsumer<Context> {
  /** Never set. It makes the use of this object with a context that lacks a field a compile error. */
  readonly requiredContext?: (context: Context) => void;
}
