import { hash } from 'node:crypto';
import { type Backend, type Broadcast, type Entry, FORMAT_VERSION, toSessionPage } from './backend.ts';
import { formatDriverError, validateTarget } from './connection.ts';
import { getPrefixLowerBound, getPrefixUpperBound } from './key-encoding.ts';
import { createPostgresBroadcast } from './postgres-broadcast.ts';
import { openPostgres, type PostgresPool, type PostgresQuery } from './postgres-connection.ts';
import { SCHEMA } from './postgres-schema.ts';
import {
  createServerStore,
  resolveMemoryOptions,
  type ServerStore as Store,
  type MemoryOptions as StoreOptions,
} from './store.ts';

export type { PostgresPool, Store, StoreOptions };

/** A PostgreSQL store, from a URL or an existing pool. It creates its tables, and never ends a pool passed to it. */
export function postgres(urlOrPool: string | PostgresPool, options?: StoreOptions): Store {
  const { timeoutMs, readOnly } = resolveMemoryOptions('postgres()', options);
  validateTarget('postgres()', urlOrPool, ['postgres', 'postgresql'], 'query');

  async function openBackend(): Promise<Backend & Broadcast> {
    const schema = { formatTable: 'keelson_format', version: FORMAT_VERSION, script: SCHEMA };
    const { pool, query, close } = await openPostgres(urlOrPool, timeoutMs, schema, readOnly);
    return { ...createOperations(query), ...createPostgresBroadcast(pool, query, timeoutMs), close };
  }
  return createServerStore(openBackend, (error) => formatDriverError('PostgreSQL', urlOrPool, error), readOnly);
}

/** An index entry is limited to about 2,700 bytes, so a longer name is indexed by its prefix and its hash. */
const INDEXED_LENGTH = 512;
const toIndexKey = (name: string) =>
  name.length <= INDEXED_LENGTH ? name : name.slice(0, INDEXED_LENGTH) + hash('sha256', name);

const HAS_SEQUENCE_QUERY = `SELECT 1 FROM pg_attribute WHERE attrelid = 'keelson_messages'::regclass AND attname = 'sequence'`;

// `OFFSET 0` keeps the subquery a lookup for each row, which ends at the limit, instead of a join of the whole table.
const RECENT_SESSIONS_QUERY = `
  SELECT (SELECT session FROM keelson_sessions WHERE session_ref = last.session_ref), sequence
  FROM keelson_messages AS last WHERE sequence < $1 AND NOT EXISTS (
    SELECT FROM keelson_messages WHERE session_ref = last.session_ref AND position = last.position + 1 OFFSET 0)
  ORDER BY sequence DESC LIMIT $2`;

/** For tables without `sequence`: sorts all sessions by the age of the transaction that wrote their last message. */
const UNINDEXED_RECENT_SESSIONS_QUERY = `
  SELECT session, row_number() OVER (ORDER BY (
    SELECT age(xmin) FROM keelson_messages WHERE session_ref = s.session_ref ORDER BY position DESC LIMIT 1), session_ref)
  FROM keelson_sessions AS s ORDER BY 2 OFFSET $1 LIMIT $2`;

function createOperations(query: PostgresQuery): Omit<Backend, 'close'> {
  const queryColumn = async (text: string, ...values: unknown[]) =>
    (await query(text, ...values)).map(([cell]) => cell);
  const callProcedure = async (text: string, values: unknown[]) =>
    (await query<[boolean]>(text, ...values))[0]?.[0] === true;
  return {
    messages: (session, from, limit) =>
      queryColumn(
        'SELECT message FROM keelson_messages WHERE session_ref = $1 AND position >= $2 ORDER BY position LIMIT $3',
        toIndexKey(session),
        from,
        limit,
      ),
    async countMessages(session) {
      const text = 'SELECT coalesce(max(position) + 1, 0) FROM keelson_messages WHERE session_ref = $1';
      return Number((await queryColumn(text, toIndexKey(session)))[0]);
    },
    async recentSessions(cursor, limit) {
      const rows =
        (await query(HAS_SEQUENCE_QUERY)).length > 0
          ? await query<Entry>(RECENT_SESSIONS_QUERY, cursor ?? Number.MAX_SAFE_INTEGER, limit)
          : await query<Entry>(UNINDEXED_RECENT_SESSIONS_QUERY, cursor ?? 0, limit);
      return toSessionPage(rows, limit);
    },
    append: ({ id, scope }, messages, at, holding) =>
      callProcedure('CALL keelson_append($1, $2, $3, $4, $5, $6, $7, NULL)', [
        toIndexKey(id),
        id,
        messages,
        at,
        toIndexKey(scope),
        holding && toIndexKey(holding[0]),
        holding?.[1],
      ]),
    sessions(firstId, limit, prefix) {
      const indexedPrefix = prefix.slice(0, INDEXED_LENGTH);
      // A redundant filter would lower the planner's row estimate, and make it sort the whole range for each page.
      const filterPrefix = prefix.length > INDEXED_LENGTH ? prefix : null;
      return queryColumn(
        `SELECT session FROM keelson_sessions
         WHERE session_ref >= $1 AND session_ref < $2 AND ($3::text IS NULL OR starts_with(session, $3))
         ORDER BY session_ref LIMIT $4`,
        getPrefixLowerBound(indexedPrefix, toIndexKey(firstId)),
        getPrefixUpperBound(indexedPrefix),
        filterPrefix,
        limit,
      );
    },
    delete: ({ id, scope }) => query('CALL keelson_delete($1, $2)', toIndexKey(id), toIndexKey(scope)),
    get: async (scope, key) =>
      (
        await queryColumn(
          'SELECT value FROM keelson_values WHERE scope_ref = $1 AND key_ref = $2',
          toIndexKey(scope),
          toIndexKey(key),
        )
      )[0],
    swap: (scope, key, expected, next) =>
      callProcedure('CALL keelson_swap($1, $2, $3, $4, $5, NULL)', [
        toIndexKey(scope),
        toIndexKey(key),
        key,
        expected,
        next,
      ]),
    list(scope, prefix) {
      const indexedPrefix = prefix.slice(0, INDEXED_LENGTH);
      return query<Entry>(
        `SELECT key, value FROM keelson_values
         WHERE scope_ref = $1 AND key_ref >= $2 AND key_ref < $3 AND starts_with(key, $4)`,
        toIndexKey(scope),
        indexedPrefix,
        getPrefixUpperBound(indexedPrefix),
        prefix,
      );
    },
  };
}
