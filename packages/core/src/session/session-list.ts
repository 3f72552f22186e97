import { forEachConcurrently } from '../common/concurrency.ts';
import { validateNumber, validateOptionNames, validateOptionTypes } from '../common/options.ts';
import { LIST_CONCURRENCY, type Memory, type SessionPage } from '../storage/memory.ts';
import type { JsonObject } from '../types/json.ts';
import { readUpdateTime } from './lease-record.ts';
import { readMetadata } from './metadata.ts';
import { SUBAGENT_SESSION_PREFIX } from './subagent-sessions.ts';

const MAX_LIMIT = 1000;

export interface SessionListOptions {
  readonly prefix?: string;
  readonly cursor?: string;
  /** The default is 100. */
  readonly limit?: number;
}

export interface SessionSummary {
  readonly id: string;
  /** In milliseconds since the Unix epoch. It is 0 for a session that version 0.1.0 wrote last. */
  readonly updatedAt: number;
  readonly metadata: JsonObject;
}

export interface SessionList {
  readonly sessions: readonly SessionSummary[];
  /** The cursor of the next page. Absent on the last page. */
  readonly cursor?: string;
}

export async function listSessions(memory: Memory, options: SessionListOptions = {}): Promise<SessionList> {
  validateOptionNames('sessions()', options, ['prefix', 'cursor', 'limit']);
  const { prefix, cursor, limit = 100 } = options;
  validateOptionTypes('sessions()', { prefix, cursor }, 'string');
  validateNumber('limit of sessions()', limit, { max: MAX_LIMIT });
  const page = await listIds(memory, prefix, cursor, limit);
  const sessions: SessionSummary[] = [];
  await forEachConcurrently([...page.ids.entries()], LIST_CONCURRENCY, async ([index, id]) => {
    sessions[index] = { id, updatedAt: await readUpdateTime(memory, id), metadata: await readMetadata(memory, id) };
  });
  return page.cursor === undefined ? { sessions } : { sessions, cursor: page.cursor };
}

/** Skips the logs of sub-agents, and the other ids of a store that ignores `prefix`. */
async function listIds(
  memory: Memory,
  prefix: string | undefined,
  start: string | undefined,
  limit: number,
): Promise<SessionPage> {
  const isListed = (id: string) => id.startsWith(prefix ?? '') && !id.startsWith(SUBAGENT_SESSION_PREFIX);
  const ids: string[] = [];
  for (let cursor = start, pageSize = limit; ; ) {
    const page = await memory.sessions({ prefix, cursor, limit: pageSize });
    const matches = page.ids.filter(isListed);
    const firstExcess = matches[limit - ids.length];
    // A cursor is opaque, so a page with too many matches is read again, up to the first that does not fit.
    if (firstExcess !== undefined) pageSize = page.ids.indexOf(firstExcess);
    else {
      ids.push(...matches);
      if (ids.length === limit || page.cursor === undefined) return { ids, cursor: page.cursor };
      [cursor, pageSize] = [page.cursor, MAX_LIMIT];
    }
  }
}
