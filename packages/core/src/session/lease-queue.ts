import { type Memory, updateValue } from '../storage/memory.ts';

const QUEUE_KEY = 'turn-queue';
/** The time that the first waiter has to take an available lease, before the others remove it as dead. */
const HEAD_TIMEOUT_MS = 1500;

/** Returns the ids of the processes that wait for a session's lease. */
export const readQueue = async (memory: Pick<Memory, 'get'>, scope: string): Promise<readonly string[]> =>
  ((await memory.get(scope, QUEUE_KEY)) ?? []) as string[];

/** One waiter's entry in the stored list of processes that wait for a session's lease, in arrival order. */
export class QueueTicket {
  hasRemovedWaiter = false;
  readonly #memory: Memory;
  readonly #scope: string;
  readonly #holderId: string;
  #isQueued = false;
  #blockingHead: { readonly id: string; readonly observedAt: number } | undefined;

  constructor(memory: Memory, scope: string, holderId: string) {
    this.#memory = memory;
    this.#scope = scope;
    this.#holderId = holderId;
  }

  /** Returns whether this waiter may take the lease now. If not, it joins the queue. */
  async poll(isLeaseAvailable: boolean): Promise<boolean> {
    const queue = await readQueue(this.#memory, this.#scope);
    const [head = this.#holderId] = queue;
    this.#isQueued = queue.includes(this.#holderId);
    if (isLeaseAvailable && head === this.#holderId) return true;
    if (!this.#isQueued) {
      this.#isQueued = true;
      await this.#update((ids) => (ids.includes(this.#holderId) ? ids : [...ids, this.#holderId]));
    }
    if (!isLeaseAvailable) this.#blockingHead = undefined;
    else if (this.#blockingHead?.id !== head) this.#blockingHead = { id: head, observedAt: performance.now() };
    else if (performance.now() - this.#blockingHead.observedAt > HEAD_TIMEOUT_MS) {
      this.hasRemovedWaiter = true;
      await this.#remove(head);
    }
    return false;
  }

  async leave(): Promise<void> {
    if (this.#isQueued) await this.#remove(this.#holderId);
  }

  #remove(id: string): Promise<unknown> {
    return this.#update((ids) => ids.filter((other) => other !== id));
  }

  /** Ignores failures, which affect only the order of turns. */
  #update(change: (ids: readonly string[]) => readonly string[]): Promise<unknown> {
    return updateValue<readonly string[] | undefined>(this.#memory, this.#scope, QUEUE_KEY, (ids = []) => {
      const next = change(ids);
      return next.length > 0 ? next : undefined;
    }).catch(() => {});
  }
}
