interface Storage<T> {
  getStore(): T | undefined;
  run<Result>(value: T, callback: () => Result): Result;
}

/** An `AsyncLocalStorage` that is created on first use. It holds nothing in a runtime that has none. */
export class AsyncContext<T> {
  #storage: Storage<T> | undefined;

  get(): T | undefined {
    return this.#storage?.getStore();
  }

  run<Result>(value: T, callback: () => Result): Result {
    if (!this.#storage) {
      const asyncHooks = globalThis.process?.getBuiltinModule?.('node:async_hooks');
      this.#storage = asyncHooks && new asyncHooks.AsyncLocalStorage<T>();
    }
    return this.#storage ? this.#storage.run(value, callback) : callback();
  }
}
