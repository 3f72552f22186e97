import { oncePerSealed, type RunState, type ToolCall, type ToolMessage } from '@keelson/core';
import { findTurnStart, stringifySorted } from '@keelson/core/extend';
import { getAcceptedCalls } from './turn-history.ts';

/** Returns a key that is equal for calls with the same name and arguments. */
export const getCallSignature = oncePerSealed((call: ToolCall) => call.name + stringifySorted(call.arguments));

/**
 * Counts each call since the last new result in the turn: the first result of a call, or one that differs from all of
 * its earlier results.
 */
class RepeatTracker {
  readonly countsBySignature = new Map<string, number>();
  /** The highest count, currently and before the latest response. */
  maxCount = 0;
  previousMaxCount = 0;
  readonly #resultsBySignature = new Map<string, Set<string>>();
  #calls: readonly ToolCall[] = [];
  #position: number | undefined;
  readonly #isErrorsOnly: boolean;

  constructor(errorsOnly: boolean) {
    this.#isErrorsOnly = errorsOnly;
  }

  readNewMessages({ messages }: RunState): this {
    for (const message of messages.slice(this.#position ?? findTurnStart(messages))) {
      if (message.role === 'tool') this.#recordResult(message);
      else if (message.role === 'assistant')
        [this.#calls, this.previousMaxCount] = [getAcceptedCalls(message), this.maxCount];
    }
    this.#position = messages.length;
    return this;
  }

  #recordResult({ toolCallId, content, attachments, isError }: ToolMessage): void {
    const call = this.#calls.find(({ id }) => id === toolCallId);
    if (!call) return;
    const key = getCallSignature(call);
    const results = this.#resultsBySignature.get(key) ?? new Set();
    const isCounted = isError || !this.#isErrorsOnly;
    if (!isCounted || attachments || !results.has(content)) {
      this.countsBySignature.clear();
      this.maxCount = 0;
    }
    if (!isCounted) return;
    this.#resultsBySignature.set(key, results.add(content));
    const count = (this.countsBySignature.get(key) ?? 0) + 1;
    this.countsBySignature.set(key, count);
    this.maxCount = Math.max(this.maxCount, count);
  }
}

/** Returns a function that updates and returns a run's tracker. With `errorsOnly`, any success resets the counts. */
export function createRepeatLookup(errorsOnly: boolean): (run: RunState) => RepeatTracker {
  const trackersByRun = new WeakMap<RunState, RepeatTracker>();
  return (run) => trackersByRun.getOrInsertComputed(run, () => new RepeatTracker(errorsOnly)).readNewMessages(run);
}
