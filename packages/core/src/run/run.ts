import { KeelsonError } from '../common/errors.ts';
import type { AgentEvent } from '../middleware/events.ts';
import type { Schema } from '../schema/schema.ts';
import type { ToolContext } from '../tools/tool.ts';
import type { Message } from '../types/message.ts';
import type { AgentResult, DeepPartial } from '../types/result.ts';
import type { RunState } from '../types/run-state.ts';

/**
 * A started run. Await it for the result, or iterate it for its text. It streams if it is iterated in the same tick; a
 * late consumer still receives everything. Exiting the loop early aborts it.
 */
export type Run<Output = unknown> = Promise<AgentResult<Output>> &
  AsyncIterable<string> & {
    events(): AsyncIterable<AgentEvent>;
    /** With a `schema`: the growing value, which starts again after a correction. The last one equals the output. */
    partials(): AsyncIterable<DeepPartial<Output>>;
  };

export interface RunOptions<S extends Schema = Schema> {
  readonly signal?: AbortSignal;
  /** The application's own data, such as a tenant. Tools and guards receive it; the model never does. */
  readonly context?: unknown;
  /** Requests structured output, which is returned as `result.output`. */
  readonly schema?: S;
  /** Makes this run a part of another, given as a tool's context or a guard's `run`. Cancellation, usage and budgets propagate. */
  readonly parent?: ToolContext | RunState;
}

export interface InputOptions {
  /** A repeated id adds no message and repeats no work: the run gives the result of that id's turn. */
  readonly messageId?: string;
  /** If a turn is running: wait for it (the default), give it this input before its next step, or fail with `session_busy`. */
  readonly whenBusy?: 'queue' | 'steer' | 'reject';
}

export interface SayOptions<S extends Schema = Schema> extends RunOptions<S>, InputOptions {}

export interface ExecuteOptions<S extends Schema = Schema> extends RunOptions<S> {
  /** The history that precedes the input. */
  readonly messages?: readonly Message[];
}

/** The last parameter of a method that starts a run. An agent with a context type requires `context`, or a `parent` that has it. */
export type RunArguments<Options, Context> = undefined extends Context
  ? [options?: Options & { readonly context?: Context }]
  : [options: Options & ({ readonly parent: { readonly context: Context } } | { readonly context: Context })];

/** Returns the output of a structured run, or throws if the run is suspended. */
export async function awaitOutput<T>(run: Promise<AgentResult>): Promise<T> {
  const result = await run;
  if (result.status === 'done') return result.output as T;
  const error =
    result.status === 'needs_input'
      ? new KeelsonError(
          'input_required',
          'A call needs an answer before there is an output. Give it with submitResult(id, value, { schema }).',
        )
      : new KeelsonError(
          'approval_required',
          'A call needs approval before there is an output. Decide it with approve(id, { schema }), or set onApproval.',
        );
  throw Object.defineProperty(error, 'result', { value: result });
}
