import { FIELD_WEIGHTS, FIELDS } from '../indexes/chunk-terms.ts';
import { decodeMatch, decodeSummary, encodeJson, type MatchRow, type SummaryRow } from '../indexes/database-index.ts';
import { listFilterTagGroups, listMetadataTags } from '../indexes/filter.ts';
import type {
  ChunkMatch,
  DocumentSelector,
  DocumentSummary,
  Filter,
  IndexedDocument,
  ListQuery,
  SearchQuery,
} from '../indexes/search-index.ts';
import { analyzeQuery, analyzeText } from '../text/analyzer.ts';
import { SignatureTable } from './signature-table.ts';
import type { Statements } from './statements.ts';

const MAX_SECURE_DELETES = 100;
/** These bound the time for which one transaction of a deletion blocks the event loop. */
const DELETE_BATCH_CHUNKS = 250;
const SECURE_DELETE_BATCH_CHUNKS = 10;
const MERGE_PAGES = 100;

const toBlob = (vector: Float32Array) => new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength);

/** The operations on one collection's tables. An instance lives for one transaction. */
export class CollectionTables {
  readonly #statements: Statements;
  readonly #prefix: string;
  readonly #signatures: SignatureTable;

  constructor(statements: Statements, prefix: string) {
    this.#statements = statements;
    this.#prefix = prefix;
    this.#signatures = new SignatureTable(statements, `${prefix}_signatures`);
  }

  upsert(documents: readonly IndexedDocument[], onlyIfCurrent = false): void {
    const replacedKeys: number[] = [];
    const written = documents.filter(({ id, version }) => {
      const row = this.#findDocument(id);
      if (onlyIfCurrent && row?.[2] !== encodeJson(version)) return false;
      if (row) replacedKeys.push(row[3]);
      return true;
    });
    if (this.#countChunks(replacedKeys) > MAX_SECURE_DELETES) this.#setSecureDelete(false);
    for (const key of replacedKeys) this.#deleteDocument(key);
    for (const document of written) this.#insertDocument(document);
    this.#signatures.flush();
  }

  get(ids: readonly string[]): IndexedDocument[] {
    return ids.flatMap((id) => {
      const row = this.#findDocument(id);
      if (!row) return [];
      const [, , , key, hasVectors] = row;
      const chunkRows = this.#statements.query<[string, Uint8Array]>(
        `SELECT content, vector FROM ${this.#prefix}_chunks LEFT JOIN ${this.#prefix}_vectors USING (key)
         WHERE document = ? ORDER BY position`,
        key,
      );
      const document = { ...decodeSummary(row), chunks: chunkRows.map(([content]) => JSON.parse(content)) };
      if (!hasVectors) return document;
      return { ...document, vectors: chunkRows.map(([, blob]) => new Float32Array(blob.slice().buffer)) };
    });
  }

  list({ filter, withoutVectors, after, limit }: ListQuery): DocumentSummary[] {
    const { condition, values } = this.#compileFilter('key', filter);
    return this.#statements
      .query<SummaryRow>(
        `SELECT id, metadata, version FROM ${this.#prefix}_documents
         WHERE ${condition} AND id > ? ${withoutVectors ? 'AND NOT has_vectors' : ''} ORDER BY id LIMIT ?`,
        ...values,
        after === undefined ? '' : encodeJson(after),
        limit,
      )
      .map(decodeSummary);
  }

  findDocumentKeys(selector: DocumentSelector): number[] {
    const sql = `SELECT key FROM ${this.#prefix}_documents WHERE`;
    if ('ids' in selector) {
      const ids = encodeJson(selector.ids.map(encodeJson));
      return this.#statements.queryColumn(`${sql} id IN (SELECT value FROM json_each(?)) ORDER BY key`, ids);
    }
    const { condition, values } = this.#compileFilter('key', selector.filter);
    return this.#statements.queryColumn(`${sql} ${condition} ORDER BY key`, ...values);
  }

  /**
   * Deletes one batch, from the document `keys[start]`, and returns the index to continue from.
   * `isSelected` is checked again, because another writer may have reused a key.
   */
  deleteBatch(keys: readonly number[], start: number, isSelected: (document: DocumentSummary) => boolean): number {
    const isBulk = keys.length > MAX_SECURE_DELETES || this.#countChunks(keys) > MAX_SECURE_DELETES;
    const maxChunks = isBulk ? DELETE_BATCH_CHUNKS : SECURE_DELETE_BATCH_CHUNKS;
    const batch: number[] = [];
    let [end, chunkCount] = [start, 0];
    for (; end < keys.length && chunkCount < maxChunks; end++) {
      const key = keys[end] as number;
      const [row] = this.#statements.query<[...SummaryRow, chunkCount: number]>(
        `SELECT id, metadata, version, (SELECT count(*) FROM ${this.#prefix}_chunks WHERE document = documents.key)
         FROM ${this.#prefix}_documents AS documents WHERE key = ?`,
        key,
      );
      chunkCount += row?.[3] || 1;
      if (row && isSelected(decodeSummary(row))) batch.push(key);
    }
    if (isBulk) this.#setSecureDelete(false);
    for (const key of batch) this.#deleteDocument(key);
    this.#signatures.flush();
    return end;
  }

  /** Whether the term index may contain the terms of deleted chunks. */
  hasDeletedTerms(): boolean {
    return !this.#statements.queryColumn(`SELECT v FROM ${this.#prefix}_terms_config WHERE k = 'secure-delete'`)[0];
  }

  /** Does one step of rewriting the term index without deleted terms. Returns whether the rewrite is complete. */
  mergeTerms(isFirstStep: boolean): boolean {
    const table = `${this.#prefix}_terms`;
    const getChangeCount = () => this.#statements.queryColumn<number>('SELECT total_changes()')[0] as number;
    const initialChangeCount = getChangeCount();
    // A negative page count starts a merge of all segments, and a positive one continues it.
    const pageCount = isFirstStep ? -MERGE_PAGES : MERGE_PAGES;
    this.#statements.execute(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', ${pageCount})`);
    // The command itself counts as one change.
    const isComplete = getChangeCount() - initialChangeCount < 2;
    if (isComplete) this.#setSecureDelete(true);
    return isComplete;
  }

  searchText(text: string, { filter, limit }: SearchQuery): ChunkMatch[] {
    const phrases = analyzeQuery(text).map((term) => `"${term}"`);
    if (phrases.length === 0) return [];
    const table = `${this.#prefix}_terms`;
    const chunkKeys = this.#compileChunkKeyQuery(filter);
    // The unary plus keeps FTS5 from running the match once for each allowed key.
    return this.#loadMatches(
      `SELECT rowid AS key, -bm25(${table}, ${FIELDS.map((field) => FIELD_WEIGHTS[field])}) AS score FROM ${table}
       WHERE ${table} MATCH ? ${chunkKeys ? `AND +rowid IN (${chunkKeys.sql})` : ''}`,
      [phrases.join(' OR '), ...(chunkKeys?.values ?? [])],
      limit,
    );
  }

  searchVector(vector: Float32Array, { filter, limit }: SearchQuery, isExact: boolean): ChunkMatch[] {
    const chunkKeys = this.#compileChunkKeyQuery(filter);
    const allowedKeys = chunkKeys && this.#statements.queryColumn<number>(chunkKeys.sql, ...chunkKeys.values);
    const keys = isExact ? allowedKeys : this.#signatures.findCandidates(vector, limit, allowedKeys);
    // The distance to a zero vector is NULL.
    return this.#loadMatches(
      `SELECT key, 1 - coalesce(vec_distance_cosine(vector, ?), 1) AS score FROM ${this.#prefix}_vectors
       ${keys ? 'WHERE key IN (SELECT value FROM json_each(?))' : ''}`,
      keys ? [toBlob(vector), encodeJson(keys)] : [toBlob(vector)],
      limit,
    );
  }

  /** `scoreQuery` selects `key` and `score`. With a bare `LIMIT ?`, SQLite compiles the statement again on each call. */
  #loadMatches(scoreQuery: string, values: readonly (string | Uint8Array)[], limit: number): ChunkMatch[] {
    return this.#statements
      .query<MatchRow>(
        `SELECT id, metadata, position, content, score FROM (${scoreQuery} ORDER BY score DESC LIMIT CAST(? AS INTEGER)) AS best
         CROSS JOIN ${this.#prefix}_chunks AS chunks ON chunks.key = best.key
         CROSS JOIN ${this.#prefix}_documents AS documents ON documents.key = document ORDER BY score DESC`,
        ...values,
        limit,
      )
      .map(decodeMatch);
  }

  /** Returns a condition on `column`, which holds a document's key. */
  #compileFilter(column: string, filter: Filter | undefined): { condition: string; values: string[] } {
    const values = listFilterTagGroups(filter).map(encodeJson);
    const tagged = `SELECT document FROM ${this.#prefix}_tags WHERE tag IN (SELECT value FROM json_each(?))`;
    return { condition: values.map(() => `${column} IN (${tagged})`).join(' AND ') || 'TRUE', values };
  }

  /** Returns a query for the keys of the chunks that `filter` allows, or `undefined` if it has no condition. */
  #compileChunkKeyQuery(filter: Filter | undefined): { sql: string; values: string[] } | undefined {
    const { condition, values } = this.#compileFilter('document', filter);
    return values.length > 0 ? { sql: `SELECT key FROM ${this.#prefix}_chunks WHERE ${condition}`, values } : undefined;
  }

  #countChunks(documentKeys: readonly number[]): number {
    const sql = `SELECT count(*) FROM ${this.#prefix}_chunks WHERE document IN (SELECT value FROM json_each(?))`;
    return this.#statements.queryColumn<number>(sql, encodeJson(documentKeys))[0] as number;
  }

  #findDocument(id: string) {
    return this.#statements.query<[...SummaryRow, key: number, hasVectors: number]>(
      `SELECT id, metadata, version, key, has_vectors FROM ${this.#prefix}_documents WHERE id = ?`,
      encodeJson(id),
    )[0];
  }

  #insertDocument({ id, metadata, version, chunks, vectors }: IndexedDocument): void {
    const [statements, prefix] = [this.#statements, this.#prefix];
    const documentKey = statements.execute(
      `INSERT INTO ${prefix}_documents VALUES (NULL, ?, ?, ?, ?)`,
      ...[id, metadata, version].map(encodeJson),
      vectors ? 1 : 0,
    );
    for (const tag of listMetadataTags(metadata)) {
      statements.execute(`INSERT INTO ${prefix}_tags VALUES (?, ?)`, tag, documentKey);
    }
    for (const [position, chunk] of chunks.entries()) {
      const key = statements.execute(
        `INSERT INTO ${prefix}_chunks VALUES (NULL, ?, ?, ?)`,
        documentKey,
        position,
        encodeJson(chunk),
      );
      const terms = FIELDS.map((field) => analyzeText(chunk[field] ?? '').join(' '));
      statements.execute(`INSERT INTO ${prefix}_terms (rowid, ${FIELDS}) VALUES (?, ?, ?, ?)`, key, ...terms);
      const vector = vectors?.[position];
      if (!vector) continue;
      statements.execute(`INSERT INTO ${prefix}_vectors VALUES (?, ?)`, key, toBlob(vector));
      this.#signatures.set(key, vector);
    }
  }

  /**
   * FTS5's `secure-delete` scans the postings of each deleted term, so a large batch turns it off. It stays off until
   * `mergeTerms` rewrites the term index, which removes the terms that were left behind.
   */
  #setSecureDelete(isEnabled: boolean): void {
    const table = `${this.#prefix}_terms`;
    this.#statements.execute(`INSERT INTO ${table} (${table}, rank) VALUES ('secure-delete', ${Number(isEnabled)})`);
  }

  #deleteDocument(documentKey: number): void {
    const [statements, prefix] = [this.#statements, this.#prefix];
    const [metadata = '{}'] = statements.queryColumn<string>(
      `SELECT metadata FROM ${prefix}_documents WHERE key = ?`,
      documentKey,
    );
    for (const tag of listMetadataTags(JSON.parse(metadata))) {
      statements.execute(`DELETE FROM ${prefix}_tags WHERE tag = ? AND document = ?`, tag, documentKey);
    }
    for (const key of statements.queryColumn<number>(
      `SELECT key FROM ${prefix}_chunks WHERE document = ?`,
      documentKey,
    )) {
      for (const suffix of ['terms', 'vectors', 'chunks']) {
        statements.execute(`DELETE FROM ${prefix}_${suffix} WHERE rowid = ?`, key);
      }
      this.#signatures.set(key);
    }
    statements.execute(`DELETE FROM ${prefix}_documents WHERE key = ?`, documentKey);
  }
}
