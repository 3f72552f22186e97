import type { Awaitable } from '../types/json.ts';
import type { ContextConsumer, RunState } from '../types/run-state.ts';

export interface HintHelpers {
  /** Checks retrieved text as a result of the tool `toolName`. Resolves to `undefined` if a guard denies it. */
  applyResultGuards(toolName: string, text: string): Promise<string | undefined>;
}

/** Advice to the model. `advise` is called before each step, and its text is appended as a marked message. */
export interface Hint<Context = unknown> extends ContextConsumer<Context> {
  readonly name: string;
  /** A run always passes `helpers`. It is a rest parameter so that a test or a wrapper can call a hint that does not use it. */
  advise(run: RunState<Context>, ...helpers: HintHelpers[]): Awaitable<string | undefined>;
}
