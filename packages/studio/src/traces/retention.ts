import { type Json, type Memory, sessionScope } from '@keelson/core';
import { forEachConcurrently, LIST_CONCURRENCY } from '@keelson/core/extend';
import { type StoredTrace, TRACE_PREFIX } from './stored-trace.ts';

export const DAY_MS = 86_400_000;
const HOUR_MS = 3_600_000;
/** Its keys are the names of shards, and its values their expiry times. */
const SHARDS_SCOPE = 'studio:trace-expiry:1';
/** More than the one entry that a batch adds, so that a backlog shrinks. */
const ENTRIES_PER_SWEEP = 4;

/** Each value of a shard lists the sessions of one batch. */
const getShardScope = (shard: string) => `${SHARDS_SCOPE}:${shard}`;

type Entry = { readonly key: string; readonly value: Json };

/**
 * Finds expired traces without reading every session. A trace has the expiry that its writer chose, so processes with
 * different limits can share a store.
 */
export class ExpiryIndex {
  readonly #memory: Memory;
  /** By expiry. */
  readonly #unwrittenIds = new Map<number, string[]>();
  readonly #registeredShards = new Set<string>();
  #expiredShards: (Entry & { entries?: Entry[] })[] = [];
  #listedHour: number | undefined;

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  addSession(expiresAt: number, sessionId: string): void {
    this.#unwrittenIds.getOrInsertComputed(expiresAt, () => []).push(sessionId);
  }

  /** After a failure, the next call repeats the write. */
  async flush(): Promise<void> {
    for (const [expiresAt, sessionIds] of this.#unwrittenIds) {
      const shard = `${expiresAt}:${Math.floor(Date.now() / HOUR_MS)}`;
      if (!this.#registeredShards.has(shard)) await this.#memory.swap(SHARDS_SCOPE, shard, undefined, expiresAt);
      this.#registeredShards.add(shard);
      await this.#memory.swap(getShardScope(shard), crypto.randomUUID(), undefined, sessionIds);
      this.#unwrittenIds.delete(expiresAt);
    }
  }

  /** Deletes a limited number of expired traces. */
  async sweep(): Promise<void> {
    const memory = this.#memory;
    const hour = Math.floor(Date.now() / HOUR_MS);
    if (hour !== this.#listedHour) {
      this.#expiredShards = (await memory.list(SHARDS_SCOPE)).filter(({ value }) => (value as number) <= Date.now());
      this.#listedHour = hour;
      this.#registeredShards.clear();
    }
    for (let count = 0; count < ENTRIES_PER_SWEEP; count++) {
      const shard = this.#expiredShards.at(-1);
      if (!shard) return;
      const scope = getShardScope(shard.key);
      shard.entries ??= [...(await memory.list(scope))];
      const entry = shard.entries.pop();
      if (entry) {
        await forEachConcurrently(entry.value as string[], LIST_CONCURRENCY, (id) => this.#deleteExpired(id));
        await memory.swap(scope, entry.key, entry.value, undefined);
      }
      if (shard.entries.length > 0) continue;
      await memory.swap(SHARDS_SCOPE, shard.key, shard.value, undefined);
      this.#expiredShards.pop();
    }
  }

  async #deleteExpired(sessionId: string): Promise<void> {
    const scope = sessionScope(sessionId);
    for (const { key, value } of await this.#memory.list(scope, TRACE_PREFIX))
      if ((value as unknown as StoredTrace).expiresAt <= Date.now())
        await this.#memory.swap(scope, key, value, undefined);
  }
}
