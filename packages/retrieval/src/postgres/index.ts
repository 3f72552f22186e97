import { KeelsonError } from '@keelson/core';
import { getErrorMessage, validateNumber } from '@keelson/core/extend';
import {
  connectLazily,
  createPostgresQuery,
  formatDriverError,
  getTimeoutMs,
  ignoreErrorEvents,
  openPostgres,
  type PostgresPool,
  type PostgresQuery,
  type StoreOptions,
  validateTarget,
} from '@keelson/memory/extend';
import { createDatabaseIndex, type DatabaseIndex, encodeJson } from '../indexes/database-index.ts';
import { validateEmbedder } from '../indexes/embedder-info.ts';
import type { EmbedderInfo, SearchIndex } from '../indexes/search-index.ts';
import { CollectionTables } from './collection-tables.ts';
import { formatCollectionSchema, formatVectorSchema, SCHEMA } from './schema.ts';

export type { DatabaseIndex };

/** The part of `pg.Pool` that the index uses. */
export interface PostgresIndexPool extends PostgresPool {
  connect(): Promise<PostgresPool & { release(shouldDestroy?: boolean): void }>;
}

/** A PostgreSQL index, from a URL or an existing pool. It creates its tables, and never ends a pool passed to it. */
export function postgresIndex(urlOrPool: string | PostgresIndexPool, options?: StoreOptions): DatabaseIndex {
  const timeoutMs = getTimeoutMs('postgresIndex()', options);
  validateTarget('postgresIndex()', urlOrPool, ['postgres', 'postgresql'], 'connect');
  async function openIndex() {
    const { pool, close } = await openPostgres(urlOrPool, timeoutMs, SCHEMA);
    return { ...createOperations(pool, timeoutMs), close };
  }
  return createDatabaseIndex(connectLazily(openIndex, (error) => formatDriverError('PostgreSQL', urlOrPool, error)));
}

async function findCollection(query: PostgresQuery, name: string): Promise<CollectionTables | undefined> {
  const [row] = await query<[number, string | null]>(
    'SELECT key, embedder FROM keelson_index_collections WHERE name = $1',
    encodeJson(name),
  );
  return row && new CollectionTables(query, row[0], row[1] ? JSON.parse(row[1]) : undefined);
}

async function createCollection(query: PostgresQuery, name: string): Promise<CollectionTables> {
  await query('INSERT INTO keelson_index_collections (name) VALUES ($1)', encodeJson(name));
  const tables = (await findCollection(query, name)) as CollectionTables;
  await query(formatCollectionSchema(tables.prefix));
  return tables;
}

const acquireLock = (query: PostgresQuery, name: string) =>
  query(`SELECT pg_advisory_xact_lock(hashtextextended('keelson-index:' || $1, 0))`, name);

async function addVectorColumn(query: PostgresQuery, tables: CollectionTables, embedder: EmbedderInfo): Promise<void> {
  validateNumber('dimensions of the embedder', embedder.dimensions, { max: 16_000 });
  await acquireLock(query, 'pgvector');
  await query('CREATE EXTENSION IF NOT EXISTS vector').catch((error) => {
    const hint = 'Install pgvector 0.8 or later on the server, and run CREATE EXTENSION vector as a superuser.';
    throw new KeelsonError('storage', `PostgreSQL cannot store vectors: ${getErrorMessage(error)}. ${hint}`);
  });
  await query(formatVectorSchema(tables.prefix, embedder.dimensions));
  await query('UPDATE keelson_index_collections SET embedder = $2 WHERE key = $1', tables.key, encodeJson(embedder));
}

function createOperations(pool: PostgresIndexPool, timeoutMs: number): SearchIndex {
  async function runTransaction<T>(run: (query: PostgresQuery) => Promise<T>): Promise<T> {
    const client = await pool.connect();
    ignoreErrorEvents(client);
    const query = createPostgresQuery(client, timeoutMs);
    let isCommitted = false;
    try {
      // A stricter isolation level would read a snapshot from before a lock was granted. The idle timeout releases the
      // locks of a stalled client.
      await query(`BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL jit = off;
        SET LOCAL idle_in_transaction_session_timeout = ${timeoutMs}`);
      const result = await run(query);
      await query('COMMIT');
      isCommitted = true;
      return result;
    } finally {
      // Destroying the connection rolls back, even if the server does not respond.
      client.release(!isCommitted);
    }
  }

  /** A collection that does not exist has no rows. */
  const readCollection = <Row>(name: string, read: (tables: CollectionTables) => Promise<Row[]>) =>
    runTransaction(async (query) => {
      const tables = await findCollection(query, name);
      return tables ? read(tables) : [];
    });

  /** Writes to one collection run one at a time. */
  const writeCollection = (name: string, write: (query: PostgresQuery, tables?: CollectionTables) => Promise<void>) =>
    runTransaction(async (query) => {
      await acquireLock(query, encodeJson(name));
      await write(query, await findCollection(query, name));
    });

  return {
    upsert: (name, documents, { embedder, onlyIfCurrent } = {}) =>
      writeCollection(name, async (query, existingTables) => {
        const tables = existingTables ?? (await createCollection(query, name));
        if (embedder) validateEmbedder(name, tables.embedder, embedder);
        if (embedder && !tables.embedder) await addVectorColumn(query, tables, embedder);
        await tables.upsert(documents, onlyIfCurrent);
      }),
    get: (name, ids) => readCollection(name, (tables) => tables.get(ids)),
    list: (name, query) => readCollection(name, (tables) => tables.list(query)),
    delete: (name, selector) => writeCollection(name, async (_, tables) => tables?.delete(selector)),
    clear: (name) =>
      writeCollection(name, async (query, tables) => {
        if (!tables) return;
        await query(`DROP TABLE ${tables.prefix}_chunks, ${tables.prefix}_documents`);
        await query('DELETE FROM keelson_index_collections WHERE key = $1', tables.key);
      }),
    getEmbedder: async (name) => (await findCollection(createPostgresQuery(pool, timeoutMs), name))?.embedder,
    searchText: (name, text, query) => readCollection(name, (tables) => tables.searchText(text, query)),
    searchVector: (name, vector, query) => readCollection(name, (tables) => tables.searchVector(vector, query)),
  };
}
