import type { Memory } from '../storage/memory.ts';

export const POLL_INTERVAL_MS = 100;
/** Notifications can be lost, so a subscriber still polls, this many times less often. */
const SUBSCRIBED_INTERVAL_FACTOR = 10;

/** Ignores failures, because every waiter also polls. */
export function notifyChannel(memory: Memory, channel: string): Promise<void> | undefined {
  return memory.notifications?.publish(channel).catch(() => {});
}

/** Tells a loop when to read the store again: at a notification on its channel, or else after an interval. */
export class Wakeups {
  readonly #subscription: Promise<unknown> | undefined;
  readonly #intervalMs: number;
  #unsubscribe: (() => void) | undefined;
  #isNotified = false;
  #wake: (() => void) | undefined;

  constructor(memory: Memory, channel: string, intervalMs = POLL_INTERVAL_MS) {
    this.#intervalMs = intervalMs;
    this.#subscription = memory.notifications
      ?.subscribe(channel, () => this.notify())
      .then(
        (unsubscribe) => {
          this.#unsubscribe = unsubscribe;
          // A notification may have been sent before the subscription began.
          this.notify();
        },
        () => {},
      );
  }

  notify(): void {
    this.#isNotified = true;
    this.#wake?.();
  }

  /** Resolves at once if there was a notification since the last call. With `isBackground`, it does not keep the process alive. */
  async wait(isBackground = false): Promise<void> {
    if (!this.#isNotified) {
      const { promise, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, this.#intervalMs * (this.#unsubscribe ? SUBSCRIBED_INTERVAL_FACTOR : 1));
      if (isBackground) timer.unref?.();
      this.#wake = resolve;
      await promise;
      clearTimeout(timer);
    }
    this.#isNotified = false;
  }

  close(): void {
    this.#wake?.();
    void this.#subscription?.then(() => this.#unsubscribe?.());
  }
}
