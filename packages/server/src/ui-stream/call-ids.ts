import type { Message } from '@keelson/core';

/** Models reuse call ids, but clients require ids that are unique within a chat. */
export class CallIdAllocator {
  readonly #useCounts = new Map<string, number>();

  /** Starts after the calls of `log`. */
  constructor(log: readonly Message[] = []) {
    for (const message of log)
      if (message.role === 'assistant') for (const { id } of message.toolCalls ?? []) this.allocateId(id);
  }

  /** Returns what `allocateId` will return next for `id`. */
  peekId(id: string): string {
    const useCount = this.#useCounts.get(id);
    return useCount === undefined ? id : `${id}~${useCount + 1}`;
  }

  allocateId(id: string): string {
    const allocatedId = this.peekId(id);
    this.#useCounts.set(id, (this.#useCounts.get(id) ?? 0) + 1);
    return allocatedId;
  }
}
