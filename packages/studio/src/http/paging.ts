import { createBadRequestError } from '@keelson/server/extend';
import type { Page } from '../protocol/page.ts';

const PAGE_SIZE = 25;

/** Returns the page of `rows` at the query's `offset`, or else the one that has `index`. Past the end, it is the last page. */
export function selectPage<Row>(rows: readonly Row[], { searchParams }: URL, index = 0): Page<Row> {
  const requested = Number(searchParams.get('offset') ?? Math.floor(Math.max(0, index) / PAGE_SIZE) * PAGE_SIZE);
  if (!Number.isSafeInteger(requested) || requested < 0)
    throw createBadRequestError('offset must be an integer of at least 0.');
  const offset = requested < rows.length ? requested : Math.max(0, Math.ceil(rows.length / PAGE_SIZE) - 1) * PAGE_SIZE;
  return { rows: rows.slice(offset, offset + PAGE_SIZE), offset, limit: PAGE_SIZE, total: rows.length };
}
