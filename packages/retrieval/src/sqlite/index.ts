import { importPeer, validateOptionTypes } from '@keelson/core/extend';
import {
  type Connection,
  connectLazily,
  formatSqliteError,
  getTimeoutMs,
  openSqlite,
  resolveSqlitePath,
  type SqliteConnection,
  type StoreOptions,
} from '@keelson/memory/extend';
import { createDatabaseIndex, type DatabaseIndex, encodeJson } from '../indexes/database-index.ts';
import { validateEmbedder } from '../indexes/embedder-info.ts';
import { createDocumentPredicate } from '../indexes/filter.ts';
import type { DocumentSelector, EmbedderInfo, SearchIndex } from '../indexes/search-index.ts';
import { CollectionTables } from './collection-tables.ts';
import { shrinkOrphanedTable } from './orphaned-tables.ts';
import { formatCollectionSchema, SCHEMA } from './schema.ts';
import { Statements } from './statements.ts';

export type { DatabaseIndex };

export interface SqliteIndexOptions extends StoreOptions {
  /** Compares a query with every vector, instead of the best candidates by signature. About ten times slower. */
  readonly exactVectorSearch?: boolean;
}

/** An index in a SQLite file, which processes on one machine may share. It creates the file and its directory. */
export function sqliteIndex(path: string, options?: SqliteIndexOptions): DatabaseIndex {
  const timeoutMs = getTimeoutMs('sqliteIndex()', options, ['exactVectorSearch']);
  const { exactVectorSearch = false } = options ?? {};
  validateOptionTypes('sqliteIndex()', { exactVectorSearch }, 'boolean');
  const fullPath = resolveSqlitePath('sqliteIndex()', path);
  const openIndex = () =>
    openSqlite(fullPath, { timeoutMs, allowExtension: true }, SCHEMA, (connection) =>
      createOperations(connection, exactVectorSearch),
    );
  return createDatabaseIndex(connectLazily(openIndex, (error) => formatSqliteError(fullPath, error)));
}

function createOperations(connection: SqliteConnection, isExact: boolean): SearchIndex & Connection {
  const { db } = connection;
  const statements = new Statements(db);
  db.exec('PRAGMA secure_delete = ON');
  let extensionPromise: Promise<void> | undefined;

  function loadVectorExtension(): Promise<void> {
    extensionPromise ??= importPeer('sqlite-vec', async () => (await import('sqlite-vec')).load(db));
    return extensionPromise;
  }

  function findCollection(name: string): { key: number; prefix: string; embedder?: EmbedderInfo } | undefined {
    const [row] = statements.query<[number, string | null]>(
      'SELECT key, embedder FROM keelson_index_collections WHERE name = ?',
      encodeJson(name),
    );
    return row && { key: row[0], prefix: `keelson_index_${row[0]}`, embedder: row[1] ? JSON.parse(row[1]) : undefined };
  }

  function createCollection(name: string) {
    const key = statements.execute('INSERT INTO keelson_index_collections (name) VALUES (?)', encodeJson(name));
    const prefix = `keelson_index_${key}`;
    db.exec(formatCollectionSchema(prefix));
    return { key, prefix };
  }

  /** Reads from one snapshot. A collection that does not exist has no rows. */
  const readCollection = <Row>(name: string, read: (tables: CollectionTables) => Row[]) =>
    connection.retryWhileBusy(() => {
      db.exec('BEGIN');
      try {
        const collection = findCollection(name);
        return collection ? read(new CollectionTables(statements, collection.prefix)) : [];
      } finally {
        if (db.isTransaction) db.exec('COMMIT');
      }
    });

  /** Resolves to `undefined` if the collection does not exist. */
  const writeCollection = <Result>(name: string, write: (tables: CollectionTables) => Result) =>
    connection.write(() => {
      const collection = findCollection(name);
      return collection && write(new CollectionTables(statements, collection.prefix));
    });

  /** Uses one transaction per batch, so that the event loop and other connections can run between them. */
  async function deleteDocuments(name: string, selector: DocumentSelector): Promise<void> {
    const isSelected = createDocumentPredicate(selector);
    let keys: number[] | undefined;
    for (let start = 0; start < (keys?.length ?? 1); ) {
      const end = await writeCollection(name, (tables) => {
        if (start === 0) keys = tables.findDocumentKeys(selector);
        return tables.deleteBatch(keys as number[], start, isSelected);
      });
      if (end === undefined) return;
      start = end;
    }
  }

  async function purgeDeletedTerms(name: string): Promise<void> {
    const [hasDeletedTerms] = await readCollection(name, (tables) => [tables.hasDeletedTerms()]);
    if (!hasDeletedTerms) return;
    let isFirstStep = true;
    while ((await writeCollection(name, (tables) => tables.mergeTerms(isFirstStep))) === false) isFirstStep = false;
  }

  /** The write-ahead log would keep deleted text. If another connection is reading, a later checkpoint removes it. */
  const truncateLog = () => connection.retryWhileBusy(() => db.exec('PRAGMA wal_checkpoint(TRUNCATE)'));

  return {
    async upsert(name, documents, { embedder, onlyIfCurrent } = {}) {
      // A mismatch is thrown after the transaction, which the writes of other callers share.
      const storedEmbedder = await connection.write(() => {
        const collection = findCollection(name);
        const stored = collection?.embedder;
        if (embedder && stored && (stored.id !== embedder.id || stored.dimensions !== embedder.dimensions))
          return stored;
        const { key, prefix } = collection ?? createCollection(name);
        if (embedder && !stored) {
          statements.execute(
            'UPDATE keelson_index_collections SET embedder = ? WHERE key = ?',
            encodeJson(embedder),
            key,
          );
        }
        new CollectionTables(statements, prefix).upsert(documents, onlyIfCurrent);
        return stored;
      });
      if (embedder) validateEmbedder(name, storedEmbedder, embedder);
    },
    get: (name, ids) => readCollection(name, (tables) => tables.get(ids)),
    list: (name, query) => readCollection(name, (tables) => tables.list(query)),
    async delete(name, selector) {
      await deleteDocuments(name, selector);
      await purgeDeletedTerms(name);
      await truncateLog();
    },
    async clear(name) {
      await connection.write(() =>
        statements.execute('DELETE FROM keelson_index_collections WHERE name = ?', encodeJson(name)),
      );
      while (await connection.write(() => shrinkOrphanedTable(statements)));
      await truncateLog();
    },
    getEmbedder: (name) => connection.retryWhileBusy(() => findCollection(name)?.embedder),
    searchText: (name, text, query) => readCollection(name, (tables) => tables.searchText(text, query)),
    async searchVector(name, vector, query) {
      await loadVectorExtension();
      return readCollection(name, (tables) => tables.searchVector(vector, query, isExact));
    },
    close: () => db.close(),
  };
}
