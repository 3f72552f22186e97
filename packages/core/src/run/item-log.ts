/** Called if a consumer exits its loop early. */
export type OnReturn = () => Promise<unknown>;

/** Maps an item to a value, or skips it by returning `undefined`. `emitFirst` inserts another value before it. */
type Select<Item, T> = (item: Item, emitFirst: (value: T) => void) => T | undefined;

/** A growing list that any number of consumers iterate, each from its start. */
export class ItemLog<Item> {
  readonly items: Item[] = [];
  #waiters: (() => void)[] | undefined;
  #ended: PromiseWithResolvers<void> | undefined;
  #outcome: { readonly error?: unknown } | undefined;

  push(item: Item): void {
    this.items.push(item);
    this.#notifyWaiters();
  }

  end(outcome: { readonly error?: unknown }): void {
    this.#outcome = outcome;
    this.#ended?.resolve();
    this.#notifyWaiters();
  }

  waitForEnd(): Promise<void> {
    this.#ended ??= Promise.withResolvers();
    if (this.#outcome) this.#ended.resolve();
    return this.#ended.promise;
  }

  /** Resolves to the items from `index`, once there are any or the list has ended. */
  async waitForItems(index: number): Promise<Item[]> {
    while (this.items.length <= index && !this.#outcome) await new Promise<void>((resolve) => this.#addWaiter(resolve));
    return this.items.slice(index);
  }

  /**
   * `select` is not called before `ready` has resolved. This is not an async generator, which allocates several
   * promises per item and cannot be closed while it is waiting.
   */
  read<T>(select: Select<Item, T>, onReturn: OnReturn, ready?: Promise<void>): AsyncIterableIterator<T> {
    let nextIndex = 0;
    let isClosed = false;
    let inserted: T | undefined;
    let postponed: T | undefined;
    const emitFirst = (value: T) => {
      inserted = value;
    };
    const takeValue = (): T | undefined => {
      let value = postponed;
      postponed = undefined;
      while (value === undefined && !isClosed && nextIndex < this.items.length) {
        value = select(this.items[nextIndex++] as Item, emitFirst);
        if (inserted !== undefined) [value, postponed, inserted] = [inserted, value, undefined];
      }
      return isClosed ? undefined : value;
    };
    const pull = (resolve: (result: IteratorResult<T>) => void, reject: (error: unknown) => void): void => {
      const value = takeValue();
      if (value !== undefined) resolve({ done: false, value });
      else if (!isClosed && !this.#outcome) this.#addWaiter(() => pull(resolve, reject));
      else {
        if (!isClosed && this.#outcome?.error) reject(this.#outcome.error);
        else resolve({ done: true, value: undefined });
        isClosed = true;
      }
    };
    let isReady = !ready;
    const readiness = ready?.then(() => (isReady = true));
    return {
      next() {
        if (!isReady && readiness) return readiness.then(() => new Promise(pull));
        const value = takeValue();
        return value === undefined ? new Promise(pull) : Promise.resolve({ done: false, value });
      },
      async return() {
        isClosed = true;
        await onReturn();
        return { done: true, value: undefined };
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  #addWaiter(waiter: () => void): void {
    // This runs for each delta, and `push` on an empty array would allocate capacity for 17 items.
    if (this.#waiters) this.#waiters.push(waiter);
    else this.#waiters = [waiter];
  }

  #notifyWaiters(): void {
    const waiters = this.#waiters;
    this.#waiters = undefined;
    if (waiters) for (const waiter of waiters) waiter();
  }
}
