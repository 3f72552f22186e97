import { hash } from 'node:crypto';
import type { PostgresQuery } from '@keelson/memory/extend';
import { countChunkTerms } from '../indexes/chunk-terms.ts';
import { decodeMatch, decodeSummary, encodeJson, type MatchRow, type SummaryRow } from '../indexes/database-index.ts';
import { listFilterTagGroups, listMetadataTags } from '../indexes/filter.ts';
import type {
  ChunkMatch,
  DocumentSelector,
  DocumentSummary,
  EmbedderInfo,
  Filter,
  IndexedDocument,
  ListQuery,
  SearchQuery,
} from '../indexes/search-index.ts';
import { analyzeQuery } from '../text/analyzer.ts';
import { B, K1 } from '../text/bm25.ts';
import { getIndexedType } from './schema.ts';

/** Bounds the duration of one statement, to which `timeoutMs` applies. */
const CHUNKS_PER_INSERT = 64;
const MAX_EF_SEARCH = 1000;

const hashText = (text: string) => hash('sha256', text, 'base64url').slice(0, 22);
const getDocumentKey = (id: string) => hashText(encodeJson(id));
const formatVector = (vector: Float32Array) => `[${vector.join()}]`;

/** Returns a condition on a document's `tags`, and appends its parameters to `values`. */
const compileFilter = (filter: Filter | undefined, values: unknown[]): string =>
  listFilterTagGroups(filter)
    .map((tags) => `tags && $${values.push(tags.map(hashText))}::text[]`)
    .join(' AND ') || 'TRUE';

function* encodeChunks(documents: readonly IndexedDocument[]) {
  for (const { id, chunks, vectors } of documents) {
    for (const [position, chunk] of chunks.entries()) {
      const { frequencies, termCount } = countChunkTerms(chunk);
      const vector = vectors?.[position];
      yield {
        document: getDocumentKey(id),
        position,
        content: encodeJson(chunk),
        terms: Array.from(frequencies.keys(), (term) => `'${term}'`).join(' '),
        frequencies: Object.fromEntries(frequencies),
        term_count: termCount,
        embedding: vector && formatVector(vector),
      };
    }
  }
}

/** The operations on one collection's tables. An instance lives for one transaction. */
export class CollectionTables {
  readonly key: number;
  readonly prefix: string;
  readonly embedder: EmbedderInfo | undefined;
  readonly #query: PostgresQuery;

  constructor(query: PostgresQuery, key: number, embedder: EmbedderInfo | undefined) {
    this.#query = query;
    this.key = key;
    this.prefix = `keelson_index_${key}`;
    this.embedder = embedder;
  }

  async upsert(allDocuments: readonly IndexedDocument[], onlyIfCurrent = false): Promise<void> {
    const documents = onlyIfCurrent ? await this.#selectCurrent(allDocuments) : allDocuments;
    await this.delete({ ids: documents.map(({ id }) => id) });
    await this.#insertRows(
      'documents',
      documents.map(({ id, metadata, version, vectors }) => ({
        key: getDocumentKey(id),
        id: encodeJson(id),
        metadata: encodeJson(metadata),
        version: encodeJson(version),
        tags: listMetadataTags(metadata).map(hashText),
        has_vectors: vectors !== undefined,
      })),
    );
    let [chunkCount, termCount] = [0, 0];
    for (const chunks = encodeChunks(documents); ; ) {
      const rows = Array.from({ length: CHUNKS_PER_INSERT }).flatMap(() => chunks.next().value ?? []);
      if (rows.length === 0) break;
      await this.#insertRows('chunks', rows);
      chunkCount += rows.length;
      for (const row of rows) termCount += row.term_count;
    }
    await this.#query(
      'UPDATE keelson_index_collections SET chunk_count = chunk_count + $2, term_count = term_count + $3 WHERE key = $1',
      this.key,
      chunkCount,
      termCount,
    );
  }

  async get(ids: readonly string[]): Promise<IndexedDocument[]> {
    const selectChunkColumn = (expression: string) =>
      `ARRAY(SELECT ${expression} FROM ${this.prefix}_chunks WHERE document = key ORDER BY position)`;
    const rows = await this.#query<[...SummaryRow, contents: string[], vectors: string[] | null]>(
      `SELECT id, metadata, version, ${selectChunkColumn('content')},
         CASE WHEN has_vectors THEN ${this.embedder ? selectChunkColumn('embedding::text') : `'{}'::text[]`} END
       FROM ${this.prefix}_documents WHERE key = ANY($1)`,
      ids.map(getDocumentKey),
    );
    return rows.map((row) => ({
      ...decodeSummary(row),
      chunks: row[3].map((content) => JSON.parse(content)),
      ...(row[4] && { vectors: row[4].map((text) => new Float32Array(JSON.parse(text))) }),
    }));
  }

  async list({ filter, withoutVectors, after, limit }: ListQuery): Promise<DocumentSummary[]> {
    const values = [after === undefined ? '' : getDocumentKey(after), limit];
    const sql = `SELECT id, metadata, version FROM ${this.prefix}_documents
      WHERE key > $1 AND ${compileFilter(filter, values)} ${withoutVectors ? 'AND NOT has_vectors' : ''}
      ORDER BY key LIMIT $2`;
    return (await this.#query<SummaryRow>(sql, ...values)).map(decodeSummary);
  }

  async delete(selector: DocumentSelector): Promise<void> {
    const values: unknown[] = [this.key];
    const condition =
      'ids' in selector
        ? `key = ANY($${values.push(selector.ids.map(getDocumentKey))})`
        : compileFilter(selector.filter, values);
    await this.#query(
      `WITH documents AS (DELETE FROM ${this.prefix}_documents WHERE ${condition} RETURNING key),
         chunks AS (DELETE FROM ${this.prefix}_chunks USING documents WHERE document = key RETURNING term_count)
       UPDATE keelson_index_collections SET chunk_count = chunk_count - (SELECT count(*) FROM chunks),
         term_count = term_count - (SELECT coalesce(sum(term_count), 0) FROM chunks) WHERE key = $1`,
      ...values,
    );
  }

  /** Scores with BM25, because `ts_rank` ignores how rare a term is. */
  async searchText(text: string, { filter, limit }: SearchQuery): Promise<ChunkMatch[]> {
    const terms = analyzeQuery(text);
    if (terms.length === 0) return [];
    const values = [limit, terms, terms.map((term) => `'${term}'`).join(' | '), this.key];
    // The planner does not count the cost of decompressing each row's terms.
    await this.#query('SET LOCAL enable_seqscan = off');
    return this.#loadMatches(
      `WITH weights AS MATERIALIZED (
         SELECT term, ln(1 + (chunk_count - match_count + 0.5)::float8 / (match_count + 0.5)) AS weight,
           term_count::float8 / chunk_count AS average_length
         FROM keelson_index_collections, unnest($2::text[]) AS term, LATERAL (
           SELECT count(*) AS match_count FROM ${this.prefix}_chunks WHERE terms @@ quote_literal(term)::tsquery) AS counts
         WHERE key = $4 AND match_count > 0)
       SELECT document, position, (
         SELECT sum(weight * frequency * ${K1 + 1} / (frequency + ${K1} * (${1 - B} + ${B} * term_count / average_length)))
         FROM (SELECT frequencies || '{}' AS decompressed OFFSET 0) AS chunk, weights,
           float8(decompressed -> term) AS frequency) AS score
       FROM ${this.prefix}_chunks WHERE terms @@ $3::tsquery AND ${this.#compileChunkFilter(filter, values)}
       ORDER BY score DESC LIMIT $1`,
      values,
    );
  }

  async searchVector(vector: Float32Array, { filter, limit }: SearchQuery): Promise<ChunkMatch[]> {
    if (!this.embedder) return [];
    const values = [limit, formatVector(vector)];
    const type = `${getIndexedType(vector.length)}(${vector.length})`;
    const distance = `embedding::${type} <#> $2::${type}`;
    const select = `SELECT document, position, -(${distance}) AS score FROM ${this.prefix}_chunks
      WHERE embedding IS NOT NULL AND ${this.#compileChunkFilter(filter, values)}`;
    await this.#query(
      `SET LOCAL hnsw.ef_search = ${Math.min(MAX_EF_SEARCH, Math.max(200, 2 * limit))};
       SET LOCAL hnsw.iterative_scan = relaxed_order`,
    );
    const matches = await this.#loadMatches(`${select} ORDER BY ${distance} LIMIT $1`, values);
    // A filtered HNSW scan can end before it has `limit` rows. An order by `score` does not use that index.
    return matches.length === limit ? matches : this.#loadMatches(`${select} ORDER BY score DESC LIMIT $1`, values);
  }

  /** `scoreQuery` selects `document`, `position` and `score`. */
  async #loadMatches(scoreQuery: string, values: readonly unknown[]): Promise<ChunkMatch[]> {
    const sql = `SELECT id, metadata, position, content, score FROM (${scoreQuery}) AS best
      JOIN ${this.prefix}_chunks USING (document, position) JOIN ${this.prefix}_documents ON key = document
      ORDER BY score DESC`;
    return (await this.#query<MatchRow>(sql, ...values)).map(decodeMatch);
  }

  #compileChunkFilter(filter: Filter = {}, values: unknown[]): string {
    if (Object.keys(filter).length === 0) return 'TRUE';
    return `document IN (SELECT key FROM ${this.prefix}_documents WHERE ${compileFilter(filter, values)})`;
  }

  async #selectCurrent(documents: readonly IndexedDocument[]): Promise<IndexedDocument[]> {
    const versions = new Map(
      await this.#query<[string, string]>(
        `SELECT id, version FROM ${this.prefix}_documents WHERE key = ANY($1)`,
        documents.map(({ id }) => getDocumentKey(id)),
      ),
    );
    return documents.filter(({ id, version }) => versions.get(encodeJson(id)) === encodeJson(version));
  }

  async #insertRows(suffix: string, rows: readonly object[]): Promise<void> {
    const table = `${this.prefix}_${suffix}`;
    await this.#query(
      `INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1)`,
      encodeJson(rows),
    );
  }
}
