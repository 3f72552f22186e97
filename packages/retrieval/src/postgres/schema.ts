import type { StoredSchema } from '@keelson/memory/extend';
import { FORMAT_VERSION } from '../indexes/database-index.ts';

export const SCHEMA: StoredSchema = {
  formatTable: 'keelson_index_format',
  version: FORMAT_VERSION,
  script: `
    CREATE TABLE keelson_index_format (version integer NOT NULL);
    INSERT INTO keelson_index_format VALUES (${FORMAT_VERSION});
    CREATE TABLE keelson_index_collections (
      key integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text NOT NULL UNIQUE, embedder text,
      chunk_count bigint NOT NULL DEFAULT 0, term_count bigint NOT NULL DEFAULT 0);`,
};

/**
 * Each collection has its own tables, because a vector column has a fixed length. A document's key and its tags are
 * hashes, so that any length fits an index. `terms` finds the matches, and `frequencies` scores them.
 */
export const formatCollectionSchema = (prefix: string): string => `
  CREATE TABLE ${prefix}_documents (
    key text COLLATE "C" PRIMARY KEY, id text NOT NULL, metadata text NOT NULL, version text NOT NULL,
    tags text[] NOT NULL, has_vectors boolean NOT NULL);
  CREATE INDEX ON ${prefix}_documents USING gin (tags);
  CREATE TABLE ${prefix}_chunks (
    document text COLLATE "C", position integer, content text NOT NULL,
    terms tsvector NOT NULL, frequencies jsonb NOT NULL, term_count integer NOT NULL, PRIMARY KEY (document, position));
  CREATE INDEX ON ${prefix}_chunks USING gin (terms);`;

/** The most dimensions that pgvector's HNSW accepts, in single and in half precision. */
const MAX_VECTOR_DIMENSIONS = 2000;
const MAX_HALFVEC_DIMENSIONS = 4000;

/** The type that the HNSW index compares. */
export const getIndexedType = (dimensions: number): string =>
  dimensions > MAX_VECTOR_DIMENSIONS && dimensions <= MAX_HALFVEC_DIMENSIONS ? 'halfvec' : 'vector';

export function formatVectorSchema(prefix: string, dimensions: number): string {
  const type = getIndexedType(dimensions);
  const index = `CREATE INDEX ON ${prefix}_chunks USING hnsw ((embedding::${type}(${dimensions})) ${type}_ip_ops);`;
  return `
    ALTER TABLE ${prefix}_chunks ADD COLUMN embedding vector(${dimensions});
    ${dimensions <= MAX_HALFVEC_DIMENSIONS ? index : ''}`;
}
