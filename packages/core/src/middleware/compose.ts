import type { CancellationSource } from '../common/cancellation.ts';
import { getErrorMessage, KeelsonError } from '../common/errors.ts';
import { isObject } from '../common/json.ts';
import { assertConfig, validateOptionNames } from '../common/options.ts';
import { withTimeout } from '../common/timeout.ts';
import type { ToolMessage } from '../types/message.ts';
import type { Completion } from '../types/provider.ts';
import type { AgentResult } from '../types/result.ts';
import type { ToolResultData } from '../types/tool-result.ts';
import {
  type Middleware,
  type ModelCallInput,
  type NextModelCall,
  type RunInput,
  type ToolCallInput,
  validateMiddleware,
} from './middleware.ts';
import { type Tracer, TracerMiddleware } from './tracer.ts';

export type ChainEntry = Middleware & Partial<Pick<TracerMiddleware, 'tracer' | 'wrapGuardedToolCall'>>;

/** One hook of every entry, composed. `handler` is the innermost operation. */
export type Wrapper<Input, Result> = (input: Input, handler: (input: Input) => Promise<Result>) => Promise<Result>;

/** A wrapper is absent if no entry has its hook, so an unused hook costs nothing. */
export interface MiddlewareChain {
  readonly entries: readonly ChainEntry[];
  readonly wrapRun?: Wrapper<RunInput, AgentResult>;
  readonly wrapModelCall?: Wrapper<ModelCallInput, Completion>;
  readonly wrapToolCall?: Wrapper<ToolCallInput, ToolResultData>;
  readonly wrapGuardedToolCall?: Wrapper<ToolCallInput, ToolMessage>;
}

interface MiddlewareSource {
  readonly middleware?: readonly Middleware[];
  readonly tracer?: Tracer;
}

const EMPTY_CHAIN: MiddlewareChain = { entries: [] };

/** Returns `entries` followed by the tracer and the middleware of a bundle. A tracer is added at most once. */
export function appendEntries(
  entries: readonly ChainEntry[],
  { middleware = [], tracer }: MiddlewareSource,
): ChainEntry[] {
  assertConfig(Array.isArray(middleware), 'middleware must be a list, as in use({ middleware: [logging] }).');
  const isNewTracer = tracer && !entries.some((entry) => entry.tracer === tracer);
  return [...entries, ...(isNewTracer ? [new TracerMiddleware(tracer)] : []), ...middleware.map(validateMiddleware)];
}

/** Returns the entries of `outer`, followed by those of `inner` that it lacks. */
export function mergeChains(outer: MiddlewareChain, inner: MiddlewareChain): MiddlewareChain {
  const getIdentity = (entry: ChainEntry) => entry.tracer ?? entry;
  const identities = new Set(outer.entries.map(getIdentity));
  const added = inner.entries.filter((entry) => !identities.has(getIdentity(entry)));
  return added.length > 0 ? composeMiddleware([...outer.entries, ...added]) : outer;
}

export function composeMiddleware(entries: readonly ChainEntry[]): MiddlewareChain {
  if (entries.length === 0) return EMPTY_CHAIN;
  return {
    entries,
    wrapRun: composeHook(entries, 'wrapRun'),
    wrapModelCall: composeHook(entries, 'wrapModelCall', deriveModelCallInput),
    wrapToolCall: composeHook(entries, 'wrapToolCall', deriveToolCallInput),
    wrapGuardedToolCall: composeHook(entries, 'wrapGuardedToolCall'),
  };
}

/** Calls `execute` inside the tracers and the `wrapWorkflow` hooks of `bundles`. */
export function runWorkflowMiddleware<T extends object>(
  bundles: readonly MiddlewareSource[],
  name: string,
  execute: () => Promise<T>,
): Promise<T> {
  const wrapWorkflow = composeHook<{ name: string }, T>(bundles.reduce(appendEntries, []), 'wrapWorkflow');
  let execution: Promise<T> | undefined;
  return wrapWorkflow ? wrapWorkflow({ name }, () => (execution ??= execute())) : execute();
}

/** `deriveInput` computes the input of the next layer from the arguments of `next`. */
function composeHook<Input, Result>(
  entries: readonly ChainEntry[],
  hook: Extract<keyof ChainEntry, `wrap${string}`>,
  deriveInput: (input: Input, ...nextArguments: never[]) => Input = (input) => input,
): Wrapper<Input, Result> | undefined {
  const layers = entries.filter((entry) => entry[hook]);
  if (layers.length === 0) return undefined;

  async function dispatch(input: Input, handler: (input: Input) => Promise<Result>, index = 0): Promise<Result> {
    const layer = layers[index];
    if (!layer) return handler(input);
    const next = async (...args: never[]) => dispatch(deriveInput(input, ...args), handler, index + 1);
    let result: unknown;
    try {
      result = await Reflect.apply(layer[hook] as () => unknown, layer, [input, next]);
    } catch (cause) {
      if (KeelsonError.is(cause)) throw cause;
      const message = `${hook} of the middleware "${layer.name}" failed: ${getErrorMessage(cause)}`;
      throw new KeelsonError('unexpected', message, { cause });
    }
    if (isObject(result)) return result as Result;
    const message = `${hook} of the middleware "${layer.name}" must return a result object, such as that of next().`;
    throw new KeelsonError('invalid_config', message);
  }
  return dispatch;
}

function deriveModelCallInput(
  input: ModelCallInput,
  ...[request = input.request, options]: Parameters<NextModelCall>
): ModelCallInput {
  assertConfig(
    Array.isArray(request?.messages),
    'next() in wrapModelCall takes a request, as in next({ ...request, system }).',
  );
  validateOptionNames('next() in wrapModelCall', options, ['stream']);
  return { ...input, request, stream: input.stream && options?.stream !== false };
}

/** Ignoring a changed call would execute arguments that the middleware intended to replace. */
function deriveToolCallInput(input: ToolCallInput, argument?: unknown): ToolCallInput {
  assertConfig(
    argument === undefined || argument === input || argument === input.call,
    'next() in wrapToolCall takes no argument. Use a tool-call guard to rewrite the arguments of a call.',
  );
  return input;
}

/**
 * Awaits a wrapper, without letting it delay a cancellation. After one, it waits for `handlerCalls`, which end
 * promptly, and then allows the wrapper one turn of the event loop to pass on their outcome.
 */
export async function awaitWrapper<T>(
  wrapped: Promise<T>,
  cancellation: CancellationSource,
  handlerCalls: readonly Promise<unknown>[],
): Promise<T> {
  try {
    return await cancellation.race(wrapped);
  } catch (error) {
    if (error !== cancellation.reason) throw error;
    await Promise.allSettled(handlerCalls);
    return withTimeout(wrapped, 0, () => Promise.reject(error));
  }
}
