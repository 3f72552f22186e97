import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';

const MAX_CACHED_STATEMENTS = 500;

/** Runs SQL through cached prepared statements. Rows are arrays. */
export class Statements {
  readonly db: DatabaseSync;
  readonly #cache = new Map<string, StatementSync>();
  #cachedResult: { key: string; rows: unknown[] } | undefined;

  constructor(db: DatabaseSync) {
    this.db = db;
  }

  query<Row extends readonly unknown[]>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...values) as never;
  }

  queryColumn<Value>(sql: string, ...values: SQLInputValue[]): Value[] {
    return this.query<[Value]>(sql, ...values).map(([value]) => value);
  }

  /** Keeps the rows of the latest such query until any connection writes. */
  queryCached<Row extends readonly unknown[]>(sql: string): Row[] {
    const key = `${this.queryColumn('PRAGMA data_version')} ${this.queryColumn('SELECT total_changes()')} ${sql}`;
    if (this.#cachedResult?.key !== key) this.#cachedResult = { key, rows: this.query(sql) };
    return this.#cachedResult.rows as Row[];
  }

  iterate<Row extends readonly unknown[]>(sql: string, ...values: SQLInputValue[]): Iterable<Row> {
    return this.#prepare(sql).iterate(...values) as never;
  }

  /** Returns the rowid of the last inserted row. */
  execute(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepare(sql).run(...values).lastInsertRowid);
  }

  #prepare(sql: string): StatementSync {
    if (this.#cache.size >= MAX_CACHED_STATEMENTS) this.#cache.clear();
    return this.#cache.getOrInsertComputed(sql, () => this.db.prepare(sql, { returnArrays: true }));
  }
}
