import { TABLE_SUFFIXES } from './schema.ts';
import type { Statements } from './statements.ts';

const BATCH_ROWS = 2000;
const TABLE_NAME = new RegExp(String.raw`^keelson_index_(\d+)_(${TABLE_SUFFIXES.join('|')})$`);
/** FTS5 needs the rows of its `_data` table up to this id to open the virtual table. */
const STRUCTURE_ROWID = 10;

/** Returns whether a row was deleted. */
function deleteRowBatch({ db }: Statements, table: string, condition = 'TRUE'): boolean {
  const sql = `DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} WHERE ${condition} LIMIT ${BATCH_ROWS})`;
  return db.prepare(sql).run().changes > 0;
}

/** Deletes from the shadow tables, which defensive mode forbids, because FTS5 would tokenize each deleted row. */
function deleteTermBatch(statements: Statements, table: string): boolean {
  statements.db.enableDefensive(false);
  try {
    return (
      deleteRowBatch(statements, `${table}_content`) ||
      deleteRowBatch(statements, `${table}_data`, `rowid > ${STRUCTURE_ROWID}`)
    );
  } finally {
    statements.db.enableDefensive(true);
  }
}

/**
 * Does one step of dropping the tables of cleared collections, including those that a killed process left. Returns
 * `false` if there are none. `DROP TABLE` overwrites all pages in one call, so a table is emptied in batches first.
 */
export function shrinkOrphanedTable(statements: Statements): boolean {
  const keys = new Set(statements.queryColumn<number>('SELECT key FROM keelson_index_collections'));
  for (const table of statements.queryColumn<string>(`SELECT name FROM sqlite_schema WHERE type = 'table'`)) {
    const [, key, suffix] = TABLE_NAME.exec(table) ?? [];
    if (!suffix || keys.has(Number(key))) continue;
    // `tags` is small, and has no rowid.
    const deleteBatch = suffix === 'terms' ? deleteTermBatch : deleteRowBatch;
    if (suffix === 'tags' || !deleteBatch(statements, table)) statements.db.exec(`DROP TABLE ${table}`);
    return true;
  }
  return false;
}
