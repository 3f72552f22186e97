import type { Agent, Approval, Decision, ToolMessage } from '@keelson/core';
import { createToolCallAgent, SerialQueue } from '@keelson/core/extend';
import { HttpError } from '@keelson/server/extend';
import type { CallToolBody, ToolCallOutcome } from '../protocol/tools.ts';

const DECISION_TIMEOUT_MS = 10 * 60_000;

export const createNotPendingError = () =>
  new HttpError(409, 'not_pending', 'This call no longer waits for that decision. Call the tool again.');

/** One call of a tool, in a one-off run of its agent. It starts on construction, and pauses at each approval. */
export class ToolCall {
  /** Resolves when the run has ended. */
  readonly completion: Promise<unknown>;
  readonly #controller = new AbortController();
  /** The parallel calls of a sub-agent ask one at a time. */
  readonly #approvals = new SerialQueue();
  #outcome = Promise.withResolvers<ToolCallOutcome>();
  #pending: { readonly id: string; readonly resolve: (decision: Decision) => void } | undefined;
  #waitedMs = 0;

  constructor(agent: Agent, { tool, arguments: args, context }: CallToolBody) {
    const startedAt = performance.now();
    const onApproval = (approval: Approval) => this.#approvals.run(() => this.#requestDecision(approval));
    this.completion = createToolCallAgent(agent, tool, args, onApproval)
      .execute(`Call ${tool}.`, { context, signal: this.#controller.signal })
      .then(
        ({ messages, usage }) => {
          const result = messages.findLast((message) => message.role === 'tool') as ToolMessage;
          const durationMs = performance.now() - startedAt - this.#waitedMs;
          this.#outcome.resolve({ status: 'done', result, durationMs, usage });
        },
        (error) =>
          this.#controller.signal.aborted ? this.#outcome.resolve({ status: 'canceled' }) : this.#outcome.reject(error),
      );
  }

  /** Settles at the next approval, or at the end. */
  get outcome(): Promise<ToolCallOutcome> {
    return this.#outcome.promise;
  }

  decide(approvalId: unknown, decision: Decision): Promise<ToolCallOutcome> {
    const pending = this.#pending;
    if (!pending || pending.id !== approvalId) throw createNotPendingError();
    this.#pending = undefined;
    this.#outcome = Promise.withResolvers();
    pending.resolve(decision);
    return this.outcome;
  }

  cancel(): Promise<unknown> {
    this.#controller.abort();
    this.#pending?.resolve({ approved: false });
    this.#pending = undefined;
    return this.completion;
  }

  async #requestDecision(approval: Approval): Promise<Decision> {
    this.#controller.signal.throwIfAborted();
    const requestedAt = performance.now();
    const { promise, resolve } = Promise.withResolvers<Decision>();
    const timer = setTimeout(() => this.cancel(), DECISION_TIMEOUT_MS).unref();
    this.#pending = { id: approval.id, resolve };
    this.#outcome.resolve({ status: 'needs_approval', approval });
    const decision = await promise;
    clearTimeout(timer);
    this.#waitedMs += performance.now() - requestedAt;
    return decision;
  }
}
