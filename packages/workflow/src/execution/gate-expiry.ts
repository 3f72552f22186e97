import type { Approval, Decision } from '@keelson/core';

/** A timer can fire before the clock shows its time. */
const TIMER_MARGIN_MS = 5;

/** Ends the wait for a decision on a gate when the gate expires. Disposing it clears every timer. */
export class GateExpiry implements Disposable {
  readonly #timers = new Set<NodeJS.Timeout>();

  /** The rejection only resumes the gate, which then finds its request expired. */
  race({ kind, expiresAt }: Approval, decision: Promise<Decision | undefined>): Promise<Decision | undefined> {
    if (kind !== 'gate') return decision;
    const { promise, resolve } = Promise.withResolvers<Decision | undefined>();
    const timer = setTimeout(resolve, Math.max(0, expiresAt - Date.now()) + TIMER_MARGIN_MS, { approved: false });
    this.#timers.add(timer);
    decision.then(resolve);
    return promise.finally(() => {
      clearTimeout(timer);
      this.#timers.delete(timer);
    });
  }

  [Symbol.dispose](): void {
    for (const timer of this.#timers) clearTimeout(timer);
  }
}
