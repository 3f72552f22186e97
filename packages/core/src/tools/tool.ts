import { KeelsonError } from '../common/errors.ts';
import { isObject } from '../common/json.ts';
import { MAX_TIMER_MS, validateNumber, validateOptionNames } from '../common/options.ts';
import type { Infer, Schema } from '../schema/schema.ts';
import type { Awaitable, Json } from '../types/json.ts';
import type { ContextConsumer, RunState } from '../types/run-state.ts';

export interface ToolContext<Context = unknown> {
  /** Aborted when the run is canceled or the call times out. */
  readonly signal: AbortSignal;
  readonly workingDirectory: string;
  /** Emits a `tool-progress` event. */
  onProgress(progress: unknown): void;
  readonly sessionId: string | undefined;
  /** Stable across attempts at this call, and unique to it. */
  readonly idempotencyKey: string;
  /** The application's own data, from the run's options. */
  readonly context: Context;
  /** Set if the call continues after `needsInput()`: the submitted value, and the `state` that the tool passed. */
  readonly answer?: {
    readonly value?: unknown;
    readonly state: Json | undefined;
    /** With `resumeOnDecline`: the reason, in place of `value`. */
    readonly declined?: string;
  };
}

interface ToolFields<Input, Context> extends ContextConsumer<Context> {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: Schema<Input>;
  readonly needsApproval?: boolean | ((input: Input, run: RunState<Context>) => Awaitable<boolean>);
  /** A longer result is truncated in the middle, with a marker. The default is 100,000. */
  readonly maxResultChars?: number;
}

// biome-ignore lint/suspicious/noExplicitAny: a list of tools holds every input type
export interface Tool<Input = any, Context = unknown, Output = unknown> extends ToolFields<Input, Context> {
  /**
   * Any value becomes text for the model, and a throw becomes an error result. The values that a generator yields are
   * progress. See `toolResult` for images and citations.
   */
  execute(input: Input, context: ToolContext<Context>): Output;
  /** Safe to run again after a crash. */
  readonly idempotent?: boolean;
  /**
   * How the tool accesses the working directory. Within a step, a call runs after every earlier call if either of the
   * two writes. A write also runs after every earlier call that is suspended.
   */
  readonly workspaceAccess?: 'read' | 'write';
  readonly timeoutMs?: number;
}

const EXECUTION_FIELDS = ['execute', 'idempotent', 'workspaceAccess', 'timeoutMs'] as const;

/** A tool that is answered from outside: a call suspends the run until `session.submitResult()`. */
// biome-ignore lint/suspicious/noExplicitAny: a list of tools holds every input type
export interface ExternalTool<Input = any, Context = unknown>
  extends ToolFields<Input, Context>,
    Partial<Record<(typeof EXECUTION_FIELDS)[number], undefined>> {
  /** Validates the submitted result. */
  readonly outputSchema?: Schema;
}

// biome-ignore lint/suspicious/noExplicitAny: a list of tools holds every input type
export type AnyTool<Context = unknown> = Tool<any, Context> | ExternalTool<any, Context>;

/** The key under which a transfer tool has the name of its target. */
export const HANDOFF_TARGET = Symbol.for('keelson.handoff-target');
/** Marks the `execute` function of a sub-agent, so that a tool that wraps that function is not taken for one. */
export const IS_SUBAGENT = Symbol.for('keelson.subagent');

/** The key under which a dispatcher has the tools that are called through it. */
export const DISPATCH_TARGETS = Symbol.for('keelson.dispatch-targets');

export const getDispatchTargets = (tool: AnyTool): readonly AnyTool[] | undefined =>
  (tool as { [DISPATCH_TARGETS]?: readonly AnyTool[] })[DISPATCH_TARGETS];

export const getHandoffTarget = (tool: AnyTool): string | undefined =>
  (tool as { [HANDOFF_TARGET]?: string })[HANDOFF_TARGET];

export const isSubagentTool = ({ execute }: AnyTool): boolean => execute !== undefined && IS_SUBAGENT in execute;

/** Whether a call to `tool` can suspend a run, even if no guard asks for approval. */
export const canToolSuspend = (tool: AnyTool): boolean =>
  !tool.execute || Boolean(tool.needsApproval) || isSubagentTool(tool) || getDispatchTargets(tool) !== undefined;

/** A dynamic set of tools, such as those of an MCP server. It is resolved at the start of each run. */
export interface ToolSource {
  /**
   * Returns the same tool objects until they change, so that their schemas are compiled once. `run` is absent if the
   * tools are listed outside a run.
   */
  tools(run?: RunState): Awaitable<readonly Tool[]>;
}

export const DEFAULT_MAX_RESULT_CHARS = 100_000;

/** The names that every provider accepts. */
export const TOOL_NAME = /^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$/;

/** Converts a name that a model generated to one that matches `TOOL_NAME`, so that it can be sent back. */
export const sanitizeToolName = (name: string): string =>
  TOOL_NAME.test(name) ? name : `_${String(name).replace(/[^\w-]/g, '_')}`.slice(0, 64);

const FIELDS = [
  'name',
  'description',
  'inputSchema',
  'outputSchema',
  'needsApproval',
  'maxResultChars',
  ...EXECUTION_FIELDS,
];

export function validateTool(candidate: AnyTool): void {
  const createError = (message: string) => new KeelsonError('invalid_config', message);
  if (!isObject(candidate)) throw createError('A tool is an object: make one with tool(), and pass a list to tools().');
  const { name, description, execute, needsApproval = false, idempotent = false } = candidate;
  if (typeof name !== 'string' || !TOOL_NAME.test(name)) {
    throw createError(
      `The tool name ${JSON.stringify(name)} is invalid. Use up to 64 letters, digits, "_" and "-", starting with a letter or "_".`,
    );
  }
  // A class instance may have other fields. In an object literal, an unknown field is a misspelling.
  const isLiteral = Object.getPrototypeOf(candidate) === Object.prototype;
  if (isLiteral) validateOptionNames(`The tool "${name}"`, candidate, FIELDS);
  if (typeof description !== 'string')
    throw createError(`The tool "${name}" needs a description, for the model to read.`);
  if (execute === undefined) {
    // `execute: undefined` is more probably a missing import than a tool that is answered from outside.
    const field = 'execute' in candidate ? 'execute' : EXECUTION_FIELDS.find((key) => candidate[key] !== undefined);
    if (field)
      throw createError(`The tool "${name}" needs an execute function. If it is answered from outside, omit ${field}.`);
  } else if (typeof execute !== 'function') throw createError(`The tool "${name}" needs an execute function.`);
  else if (isLiteral && 'outputSchema' in candidate)
    throw createError(`outputSchema of the tool "${name}" applies only to a tool that has no execute function.`);
  if (typeof idempotent !== 'boolean') throw createError(`idempotent of the tool "${name}" must be true or false.`);
  if (typeof needsApproval !== 'boolean' && typeof needsApproval !== 'function') {
    throw createError(`needsApproval of the tool "${name}" must be true, false or a function.`);
  }
  if (![undefined, 'read', 'write'].includes(candidate.workspaceAccess)) {
    throw createError(`workspaceAccess of the tool "${name}" must be 'read' or 'write'.`);
  }
  validateNumber(`timeoutMs of the tool "${name}"`, candidate.timeoutMs, { max: MAX_TIMER_MS, integer: false });
  validateNumber(`maxResultChars of the tool "${name}"`, candidate.maxResultChars);
}

/** Defines a tool that is answered from outside. */
export function tool<const S extends Schema, Input = Infer<S>, Context = unknown>(
  definition: Omit<ExternalTool<NoInfer<Input>, Context>, 'inputSchema'> & { readonly inputSchema: S },
): ExternalTool<Input, Context>;
// This overload is last, because the compiler reports the errors of the last one.
/**
 * Defines a tool whose input is typed from its schema. To require a context, annotate the second parameter of `execute`.
 *
 * @example
 * tool({ name, description, inputSchema, execute: ({ id }, { context }: ToolContext<User>) => load(context.userId, id) })
 */
export function tool<const S extends Schema, Input = Infer<S>, Context = unknown, Output = unknown>(
  definition: Omit<Tool<NoInfer<Input>, Context, Output>, 'inputSchema'> & { readonly inputSchema: S },
): Tool<Input, Context, Output>;
export function tool(definition: AnyTool): AnyTool {
  validateTool(definition);
  return definition;
}
