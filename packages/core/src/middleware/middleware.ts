import { isObject } from '../common/json.ts';
import { assertConfig, validateOptionNames, validateOptionTypes } from '../common/options.ts';
import type { Awaitable } from '../types/json.ts';
import type { ToolCall } from '../types/message.ts';
import type { Completion, CompletionRequest, ModelInfo } from '../types/provider.ts';
import type { AgentResult } from '../types/result.ts';
import type { ContextConsumer, RunState } from '../types/run-state.ts';
import type { ToolResultData } from '../types/tool-result.ts';

export interface RunInput<Context = unknown> {
  readonly run: RunState<Context>;
}

export interface ModelCallInput<Context = unknown> extends RunInput<Context> {
  /** Frozen. Pass a changed copy to `next`. */
  readonly request: CompletionRequest;
  /** The model of this attempt, which differs from `run.model` after a fallback. */
  readonly model: ModelInfo;
  /** Whether consumers receive the provider's deltas as they arrive, before `next` resolves. */
  readonly stream: boolean;
}

export interface ToolCallInput<Context = unknown> extends RunInput<Context> {
  readonly call: ToolCall;
}

/** `stream: false` withholds the provider's deltas, so that consumers receive the text that the middleware returns. */
export type NextModelCall = (
  request?: CompletionRequest,
  options?: { readonly stream?: boolean },
) => Promise<Completion>;

/**
 * Wraps units of work. The first middleware added is the outermost.
 *
 * @example
 * const timing: Middleware = {
 *   name: 'timing',
 *   async wrapToolCall({ call }, next) {
 *     console.time(call.id);
 *     return next().finally(() => console.timeEnd(call.id));
 *   },
 * };
 */
export interface Middleware<Context = unknown> extends ContextConsumer<Context> {
  readonly name: string;
  /** Also wraps the sub-agents that tools run, at any depth. */
  readonly includeSubagents?: boolean;
  /** Wraps a run, including its wait for the lease. `next` may be called once. */
  wrapRun?(input: RunInput<Context>, next: () => Promise<AgentResult>): Awaitable<AgentResult>;
  /** Wraps one attempt, inside retries, budgets and output guards. It cannot raise `maxTokens`. */
  wrapModelCall?(input: ModelCallInput<Context>, next: NextModelCall): Awaitable<Completion>;
  /** Wraps a call that passed validation, guards and approval. Result guards check what it returns. */
  wrapToolCall?(input: ToolCallInput<Context>, next: () => Promise<ToolResultData>): Awaitable<ToolResultData>;
  wrapWorkflow?<T>(input: { readonly name: string }, next: () => Promise<T>): Awaitable<T>;
}

const HOOKS = ['wrapRun', 'wrapModelCall', 'wrapToolCall', 'wrapWorkflow'] as const;

export function validateMiddleware(middleware: Middleware): Middleware {
  assertConfig(
    isObject(middleware) && typeof middleware.name === 'string' && middleware.name,
    `A middleware must be an object with a name and any of ${HOOKS.join(', ')}.`,
  );
  const subject = `the middleware "${middleware.name}"`;
  // A class instance may have other fields. In an object literal, an unknown field is a misspelling.
  if (Object.getPrototypeOf(middleware) === Object.prototype) {
    validateOptionNames(`The middleware "${middleware.name}"`, middleware, ['name', 'includeSubagents', ...HOOKS]);
  }
  validateOptionTypes(subject, { includeSubagents: middleware.includeSubagents }, 'boolean');
  for (const hook of HOOKS) validateOptionTypes(subject, { [hook]: middleware[hook] }, 'function');
  return middleware;
}
