import { resolve } from 'node:path';
import type { Memory } from '@keelson/core';
import { getStoreKind } from '../config/store-kind.ts';

/** Opens a `runtime.store`. Only the driver that it needs is loaded. */
export async function openStore(
  store: string,
  directory: string,
  options?: { readonly readOnly: boolean },
): Promise<Memory> {
  const kind = getStoreKind(store);
  if (kind === 'postgres') return (await import('@keelson/memory/postgres')).postgres(store, options);
  if (kind === 'redis') return (await import('@keelson/memory/redis')).redis(store, options);
  return (await import('@keelson/memory/sqlite')).sqlite(
    store === ':memory:' ? store : resolve(directory, store),
    options,
  );
}
