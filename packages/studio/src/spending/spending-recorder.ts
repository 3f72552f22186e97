import type { Memory, Usage } from '@keelson/core';
import { SerialQueue, updateValue } from '@keelson/core/extend';
import { addTotals, type Totals, toTotals, ZERO_TOTALS } from './totals.ts';

/** The scope states the format's version. A key is the JSON of `[day, model, agent]`, and its value is `StoredTotals`. */
export const SPENDING_SCOPE = 'studio:spending:1';

export type SpendingKey = readonly [day: string, model: string, agent: string];

/** `id` identifies the record when one database is read through two connections. */
export type StoredTotals = Totals & { readonly id: string };

/** Returns the UTC date of `time`, as in `2027-01-31`. */
export const formatDay = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** Sums the usage of model calls by day, model and agent, and adds the sums to a store. */
export class SpendingRecorder {
  readonly #memory: Memory;
  readonly #queue = new SerialQueue();
  readonly #unwritten = new Map<string, Totals>();
  /** The latest stored values, which save a read unless another process has written since. */
  readonly #written = new Map<string, StoredTotals>();
  #day = '';

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  add({ model, agent, usage }: { readonly model: string; readonly agent: string; readonly usage: Usage }): void {
    const day = formatDay(Date.now());
    if (day !== this.#day) this.#written.clear();
    this.#day = day;
    this.#addUnwritten(JSON.stringify([day, model, agent] satisfies SpendingKey), toTotals(usage));
  }

  /** Never rejects: the next call repeats a failed write. */
  flush(): Promise<void> {
    return this.#queue.run(async () => {
      for (const [key, totals] of [...this.#unwritten]) {
        this.#unwritten.delete(key);
        const add = (stored?: StoredTotals) => ({
          ...addTotals(stored ?? ZERO_TOTALS, totals),
          id: stored?.id ?? crypto.randomUUID(),
        });
        try {
          this.#written.set(key, await updateValue(this.#memory, SPENDING_SCOPE, key, add, this.#written.get(key)));
        } catch {
          this.#addUnwritten(key, totals);
        }
      }
    });
  }

  #addUnwritten(key: string, totals: Totals): void {
    this.#unwritten.set(key, addTotals(this.#unwritten.get(key) ?? ZERO_TOTALS, totals));
  }
}
