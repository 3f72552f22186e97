import { inMemory, type Memory } from '@keelson/core';
import { openStore, type Runtime } from '@keelson/workflow';

/** The stores that the studio creates itself. They outlive reloads. */
export class StorePool {
  /** For the agents and crews that have no store. */
  readonly defaultMemory: Memory;
  readonly #opened = new Map<string, Promise<Memory>>();

  constructor(defaultMemory = inMemory()) {
    this.defaultMemory = defaultMemory;
  }

  async getCrewStore({ memory, config }: Runtime, readOnly: boolean): Promise<Memory> {
    const location = config.settings.runtime?.store;
    if (memory || !location) return memory ?? this.defaultMemory;
    const key = JSON.stringify([location, config.directory]);
    return this.#opened.getOrInsertComputed(key, () => openStore(location, config.directory, { readOnly }));
  }

  async close(): Promise<void> {
    await Promise.allSettled(Array.from(this.#opened.values(), async (store) => (await store).close?.()));
  }
}
