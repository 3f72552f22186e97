import type { SQLInputValue } from 'node:sqlite';
import { type Backend, type Entry, FORMAT_VERSION, toSessionPage } from './backend.ts';
import { getPrefixUpperBound } from './key-encoding.ts';
import type { SqliteConnection } from './sqlite-connection.ts';
import { formatSqliteError, openSqlite, resolveSqlitePath } from './sqlite-file.ts';
import { createStore, resolveMemoryOptions, type Store, type MemoryOptions as StoreOptions } from './store.ts';

export type { Store, StoreOptions };

// The version has its own table, because an application that shares the file may use `user_version`.
const SCHEMA = `
  CREATE TABLE keelson_format (version INTEGER NOT NULL);
  INSERT INTO keelson_format VALUES (${FORMAT_VERSION});
  CREATE TABLE keelson_messages (
    session TEXT NOT NULL, position INTEGER NOT NULL, message TEXT NOT NULL, PRIMARY KEY (session, position));
  CREATE INDEX keelson_sessions ON keelson_messages (session) WHERE position = 0;
  CREATE TABLE keelson_values (scope TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (scope, key));`;

/** A SQLite store, which processes on one machine may share. It creates the file and its directory. */
export function sqlite(path: string, options?: StoreOptions): Store {
  const { timeoutMs, readOnly } = resolveMemoryOptions('sqlite()', options);
  const fullPath = resolveSqlitePath('sqlite()', path);
  const schema = { formatTable: 'keelson_format', version: FORMAT_VERSION, script: SCHEMA };
  return createStore(
    () => openSqlite(fullPath, { timeoutMs, readOnly }, schema, (connection) => createBackend(connection, readOnly)),
    (error) => formatSqliteError(fullPath, error),
    readOnly,
  );
}

function createBackend(connection: SqliteConnection, readOnly: boolean): Backend {
  const { db } = connection;
  function prepareQuery<Row extends readonly unknown[] = [string]>(sql: string) {
    const statement = db.prepare(sql);
    statement.setReturnArrays(true);
    return (...values: SQLInputValue[]) => statement.all(...values) as unknown as Row[];
  }
  function prepareCommand(sql: string) {
    const statement = db.prepare(sql);
    return (...values: SQLInputValue[]) => statement.run(...values);
  }
  const selectMessages = prepareQuery(
    'SELECT message FROM keelson_messages WHERE session = ? AND position >= ? ORDER BY position LIMIT ?',
  );
  const selectLogLength = prepareQuery<[number]>(
    'SELECT coalesce(max(position) + 1, 0) FROM keelson_messages WHERE session = ?',
  );
  const selectSessionIds = prepareQuery(
    'SELECT session FROM keelson_messages WHERE position = 0 AND session >= max(?, ?) AND session < ? ORDER BY 1 LIMIT ?',
  );
  // Rows are only appended, so the rowid of a session's last message orders the sessions without an index.
  const selectRecentSessions = prepareQuery<[string, number]>(
    `SELECT session, rowid FROM keelson_messages AS last WHERE rowid < ? AND NOT EXISTS (
       SELECT 1 FROM keelson_messages WHERE session = last.session AND position = last.position + 1)
     ORDER BY rowid DESC LIMIT ?`,
  );
  const selectValue = prepareQuery('SELECT value FROM keelson_values WHERE scope = ? AND key = ?');
  const selectEntries = prepareQuery<Entry>(
    'SELECT key, value FROM keelson_values WHERE scope = ? AND key >= ? AND key < ?',
  );
  const insertMessage = prepareCommand('INSERT INTO keelson_messages VALUES (?, ?, ?)');
  const setValue = prepareCommand(
    'INSERT INTO keelson_values VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value',
  );
  const deleteValue = prepareCommand('DELETE FROM keelson_values WHERE scope = ? AND key = ?');
  const deleteScope = prepareCommand('DELETE FROM keelson_values WHERE scope = ?');
  const deleteLog = prepareCommand('DELETE FROM keelson_messages WHERE session = ?');
  const readValue = (scope: string, key: string) => selectValue(scope, key)[0]?.[0];

  return {
    messages: (session, from, limit = -1) =>
      connection.retryWhileBusy(() => selectMessages(session, from, limit).map(([message]) => message)),
    countMessages: (session) => connection.retryWhileBusy(() => selectLogLength(session)[0]?.[0] ?? 0),
    recentSessions: (cursor, limit) =>
      connection.retryWhileBusy(() =>
        toSessionPage(selectRecentSessions(Number(cursor ?? Number.MAX_SAFE_INTEGER), limit), limit),
      ),
    append: ({ id, scope }, messages, at, holding) =>
      connection.write(() => {
        if (selectLogLength(id)[0]?.[0] !== at) return false;
        if (holding && readValue(scope, holding[0]) !== holding[1]) return false;
        for (const [index, message] of messages.entries()) insertMessage(id, at + index, message);
        return true;
      }),
    sessions: (firstId, limit, prefix) =>
      connection.retryWhileBusy(() =>
        selectSessionIds(firstId, prefix, getPrefixUpperBound(prefix), limit).map(([id]) => id),
      ),
    delete: ({ id, scope }) =>
      connection.write(() => {
        deleteLog(id);
        deleteScope(scope);
      }),
    get: (scope, key) => connection.retryWhileBusy(() => readValue(scope, key)),
    swap: (scope, key, expected, next) =>
      connection.write(() => {
        if (readValue(scope, key) !== expected) return false;
        if (next === undefined) deleteValue(scope, key);
        else setValue(scope, key, next);
        return true;
      }),
    list: (scope, prefix) => connection.retryWhileBusy(() => selectEntries(scope, prefix, getPrefixUpperBound(prefix))),
    isDisconnected: () => connection.closeIfStale(),
    close() {
      try {
        // SQLite skips its own checkpoint if the file was replaced, and would later apply the stale WAL to the new
        // file.
        if (!readOnly) db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
      } catch {
        // The writes are durable in the WAL, and the next connection checkpoints them.
      }
      db.close();
    },
  };
}
