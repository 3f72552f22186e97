import { resolve } from 'node:path';
import type { DatabaseSyncOptions } from 'node:sqlite';
import { KeelsonError } from '@keelson/core';
import { getErrorMessage } from '@keelson/core/extend';
import { IN_MEMORY, SqliteConnection } from './sqlite-connection.ts';
import { createMissingStoreError, type StoredSchema, validateFormat } from './stored-schema.ts';

// On macOS, `fsync` does not flush the drive's cache and `F_FULLFSYNC` does. Other systems ignore both settings.
const PRAGMAS = `
  PRAGMA fullfsync = ON;
  PRAGMA checkpoint_fullfsync = ON;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;`;

/** Returns the absolute path. `subject` names the call in the error, as in `sqlite()`. */
export function resolveSqlitePath(subject: string, path: string): string {
  if (typeof path !== 'string' || !path.trim() || /^(file:|[a-z+]{2,}:\/\/)/i.test(path)) {
    throw new KeelsonError(
      'invalid_config',
      `${subject} takes the path of a file, such as "data/agent.db", not a URL.`,
    );
  }
  return path === IN_MEMORY ? path : resolve(path);
}

export function formatSqliteError(path: string, error: unknown): string {
  const hint = 'Check the path, its permissions, free disk space and other connections to the file.';
  return `The SQLite database ${path} failed: ${getErrorMessage(error)}. ${hint}`;
}

/** Creates the tables of `schema` if they are missing, and returns what `prepare` does. On failure, closes the file. */
export async function openSqlite<T>(
  path: string,
  { timeoutMs, ...options }: { readonly timeoutMs: number } & Pick<DatabaseSyncOptions, 'allowExtension' | 'readOnly'>,
  schema: StoredSchema,
  prepare: (connection: SqliteConnection) => T,
): Promise<T> {
  const connection = new SqliteConnection(path, timeoutMs, options);
  const queryColumn = (sql: string) => connection.db.prepare(sql).all().flatMap(Object.values);
  function hasSchema(): boolean {
    if (queryColumn(`SELECT name FROM sqlite_schema WHERE name = '${schema.formatTable}'`).length === 0) return false;
    const [storedVersion] = queryColumn(`SELECT version FROM ${schema.formatTable}`);
    validateFormat(`The SQLite database ${path}`, storedVersion, schema.version);
    return true;
  }
  try {
    // Validate before the first write, so that a rejected file is not modified.
    const isInitialized = await connection.retryWhileBusy(hasSchema);
    if (!options.readOnly) await connection.retryWhileBusy(() => connection.db.exec(PRAGMAS));
    else if (!isInitialized) throw createMissingStoreError(`The SQLite database ${path}`);
    if (!isInitialized) await connection.write(() => hasSchema() || connection.db.exec(schema.script));
    return await connection.retryWhileBusy(() => prepare(connection));
  } catch (error) {
    connection.db.close();
    throw error;
  }
}
