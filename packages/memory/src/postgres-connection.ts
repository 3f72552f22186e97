import { importPeer } from '@keelson/core/extend';
import { type ErrorSource, ignoreErrorEvents, withResponseTimeout } from './connection.ts';
import { createMissingStoreError, type StoredSchema, validateFormat } from './stored-schema.ts';

/** The part of `pg.Pool` that the store uses. */
export interface PostgresPool extends ErrorSource {
  query(query: { text: string; values?: unknown[]; rowMode: 'array' }): Promise<{ rows: unknown[] }>;
}

export type PostgresQuery = <Row extends readonly unknown[] = [string]>(
  text: string,
  ...values: unknown[]
) => Promise<Row[]>;

export function createPostgresQuery(client: PostgresPool, timeoutMs: number): PostgresQuery {
  return async (text, ...values) => {
    // `query_timeout` makes the pool drop an unresponsive connection. Statements are unnamed, because connection
    // poolers do not preserve named ones.
    const config = { text, values, rowMode: 'array' as const, query_timeout: timeoutMs };
    return (await withResponseTimeout(client.query(config), timeoutMs)).rows as never;
  };
}

/** Creates the tables of `schema` if they are missing. `close` ends the pool only if it was created from a URL. */
export async function openPostgres<Pool extends PostgresPool>(
  urlOrPool: string | Pool,
  timeoutMs: number,
  schema: StoredSchema,
  readOnly = false,
): Promise<{ pool: Pool; query: PostgresQuery; close(): Promise<void> }> {
  const ownedPool = typeof urlOrPool === 'string' ? await createPool(urlOrPool, timeoutMs) : undefined;
  const pool = (ownedPool ?? urlOrPool) as Pool;
  const close = async () => ownedPool?.end();
  ignoreErrorEvents(pool);
  const query = createPostgresQuery(pool, timeoutMs);
  try {
    await initializeSchema(query, schema, readOnly);
  } catch (error) {
    void close();
    throw error;
  }
  return { pool, query, close };
}

async function createPool(url: string, timeoutMs: number) {
  const { default: pg } = await importPeer('pg', () => import('pg'));
  return new pg.Pool({ connectionString: url.trim(), connectionTimeoutMillis: timeoutMs, allowExitOnIdle: true });
}

async function initializeSchema(
  query: PostgresQuery,
  { formatTable, version, script }: StoredSchema,
  readOnly: boolean,
): Promise<void> {
  const hasSchema = async () => (await query(`SELECT 1 WHERE to_regclass('${formatTable}') IS NOT NULL`)).length > 0;
  if (!(await hasSchema())) {
    if (readOnly) throw createMissingStoreError('The PostgreSQL database');
    // The script is one transaction. If several processes run it concurrently, one succeeds and the others fail.
    await query(script).catch(async (error) => {
      if (!(await hasSchema())) throw error;
    });
  }
  validateFormat('The PostgreSQL database', (await query(`SELECT version FROM ${formatTable}`))[0]?.[0], version);
}
