import type { StoredSchema } from '@keelson/memory/extend';
import { FIELDS } from '../indexes/chunk-terms.ts';
import { FORMAT_VERSION } from '../indexes/database-index.ts';

export const SCHEMA: StoredSchema = {
  formatTable: 'keelson_index_format',
  version: FORMAT_VERSION,
  script: `
    CREATE TABLE keelson_index_format (version INTEGER NOT NULL);
    INSERT INTO keelson_index_format VALUES (${FORMAT_VERSION});
    CREATE TABLE keelson_index_collections (
      key INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, embedder TEXT);`,
};

export const TABLE_SUFFIXES = ['documents', 'tags', 'chunks', 'terms', 'vectors', 'signatures'];

/**
 * Each collection has its own tables, and so its own term statistics. `terms` and `vectors` have the keys of `chunks`.
 * `terms` holds the analyzer's output, which the `ascii` tokenizer only splits at spaces.
 */
export const formatCollectionSchema = (prefix: string): string => `
  CREATE TABLE ${prefix}_documents (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, metadata TEXT NOT NULL, version TEXT NOT NULL,
    has_vectors INTEGER NOT NULL);
  CREATE TABLE ${prefix}_tags (tag TEXT, document INTEGER, PRIMARY KEY (tag, document)) WITHOUT ROWID;
  CREATE TABLE ${prefix}_chunks (
    key INTEGER PRIMARY KEY, document INTEGER NOT NULL, position INTEGER NOT NULL, content TEXT NOT NULL,
    UNIQUE (document, position));
  CREATE VIRTUAL TABLE ${prefix}_terms USING fts5(${FIELDS.join(', ')}, tokenize = 'ascii');
  INSERT INTO ${prefix}_terms (${prefix}_terms, rank) VALUES ('secure-delete', 1);
  CREATE TABLE ${prefix}_vectors (key INTEGER PRIMARY KEY, vector BLOB NOT NULL);
  CREATE TABLE ${prefix}_signatures (key INTEGER PRIMARY KEY, signatures BLOB NOT NULL);`;
