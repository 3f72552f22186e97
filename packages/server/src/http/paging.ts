import { LIST_CONCURRENCY } from '@keelson/core/extend';
import { createBadRequestError } from './errors.ts';

const DEFAULT_LIMIT = 100;
const MAX_LIMIT = 1000;

export interface PageRequest {
  readonly cursor: string | undefined;
  readonly limit: number;
}

export interface PageEntry {
  /** URL-safe, unique, and ascending in the order of the listing. */
  readonly sortKey: string;
}

export function parsePageRequest({ searchParams }: URL): PageRequest {
  const cursor = searchParams.get('cursor') || undefined;
  const limit = Number(searchParams.get('limit') ?? DEFAULT_LIMIT);
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_LIMIT)
    throw createBadRequestError(`"limit" must be an integer from 1 to ${MAX_LIMIT}.`);
  if (cursor !== undefined && !/^\d[\w.-]{12,2000}$/.test(cursor))
    throw createBadRequestError('"cursor" must be the cursor of the previous page.');
  return { cursor, limit };
}

/** Loads the entries after `cursor` in order, until `limit` of them have an item. The last page has no cursor. */
export async function loadPage<Entry extends PageEntry, Item>(
  entries: readonly Entry[],
  { cursor = '', limit }: PageRequest,
  loadItem: (entry: Entry) => Promise<Item | undefined>,
): Promise<{ items: Item[]; cursor?: string }> {
  const remaining = entries.filter(({ sortKey }) => sortKey > cursor).sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1));
  const items: Item[] = [];
  let lastKey: string | undefined;
  for (let start = 0; start < remaining.length; start += LIST_CONCURRENCY) {
    const batch = remaining.slice(start, start + LIST_CONCURRENCY);
    for (const [index, item] of (await Promise.all(batch.map(loadItem))).entries()) {
      if (item === undefined) continue;
      if (items.length === limit) return { items, cursor: lastKey };
      items.push(item);
      lastKey = batch[index]?.sortKey;
    }
  }
  return { items };
}
