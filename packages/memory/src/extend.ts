// Connection management for the other packages that use a database. The `keelson` package does not export it.
export {
  type ErrorSource,
  formatDriverError,
  ignoreErrorEvents,
  validateTarget,
  withResponseTimeout,
} from './connection.ts';
export { type Connection, connectLazily, type LazyConnection } from './lazy-connection.ts';
export { createPostgresQuery, openPostgres, type PostgresPool, type PostgresQuery } from './postgres-connection.ts';
export type { SqliteConnection } from './sqlite-connection.ts';
export { formatSqliteError, openSqlite, resolveSqlitePath } from './sqlite-file.ts';
export { getTimeoutMs, type StoreOptions } from './store.ts';
export type { StoredSchema } from './stored-schema.ts';
