import type { Tool } from '../tools/tool.ts';
import type { Awaitable } from '../types/json.ts';
import type { Message } from '../types/message.ts';
import type { Completion, CompletionRequest, Provider } from '../types/provider.ts';
import type { RunState } from '../types/run-state.ts';

export interface ContextRequest {
  /** The whole log, or what the previous context manager selected. */
  readonly messages: readonly Message[];
  /**
   * The token limit for messages, as counted by `estimateTokens`. Undefined if the context window is unknown. After an
   * overflow, `select` is called again with a lower limit.
   */
  readonly maxTokens: number | undefined;
  readonly run: RunState;
  /** Makes an auxiliary model call, which is retried and charged but not streamed. `provider` defaults to the run's. */
  complete(request: CompletionRequest, provider?: Provider): Promise<Completion>;
}

/** Selects the part of the log to send. The loop then pairs every selected call with its result. */
export interface ContextManager {
  select(request: ContextRequest): Awaitable<readonly Message[]>;
  /** Added to the agent, such as a tool that reads what `select` has omitted. */
  readonly tools?: readonly Tool[];
  /** Set it if `select` may exceed `maxTokens`. Unless another manager follows, the loop then trims the selection. */
  readonly leavesTrimming?: boolean;
}

/** Returns a manager that passes the selection of `first` to `second`. */
export const composeContextManagers = (first: ContextManager, second: ContextManager): ContextManager => ({
  select: async (request) => second.select({ ...request, messages: await first.select(request) }),
  tools: [...new Set([...(first.tools ?? []), ...(second.tools ?? [])])],
  leavesTrimming: second.leavesTrimming,
});
