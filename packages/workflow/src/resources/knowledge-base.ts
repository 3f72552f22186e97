import { resolve } from 'node:path';
import { assertConfig } from '@keelson/core/extend';
import { embedder } from '@keelson/providers';
import { getStoreKind } from '../config/store-kind.ts';
import { createStateDirectory } from './state-directory.ts';

export interface KnowledgeSettings {
  /** What a relative `index` is resolved against. */
  readonly directory: string;
  /** A SQLite path or a PostgreSQL URL. The default is `.keelson/index.db`. */
  readonly index?: string;
  readonly name?: string;
  /** A model, as `provider/id`. */
  readonly embedder?: string;
  readonly baseURL?: string;
  readonly apiKey?: string;
}

async function openIndex({ directory, index }: KnowledgeSettings) {
  if (index && getStoreKind(index) === 'postgres')
    return (await import('@keelson/retrieval/postgres')).postgresIndex(index);
  const path = index === undefined ? resolve(createStateDirectory(directory, 'the index'), 'index.db') : index;
  return (await import('@keelson/retrieval/sqlite')).sqliteIndex(path && resolve(directory, path));
}

/** Validates `settings` without I/O, and returns the options of `knowledgeBase()` other than `index`. */
export function parseKnowledgeSettings({ index = '', name, embedder: model, baseURL, apiKey }: KnowledgeSettings) {
  assertConfig(
    ['sqlite', 'postgres'].includes(getStoreKind(index)),
    'The index must be a SQLite path or a postgres:// URL.',
  );
  assertConfig(model !== undefined || !(baseURL || apiKey), 'A base URL or an API key requires an embedder.');
  return { name, embedder: model === undefined ? undefined : embedder(model, { baseURL, apiKey }) };
}

/** Opens the knowledge base that the command or a crew's file describes. The caller closes `index`. */
export async function openKnowledgeBase(settings: KnowledgeSettings) {
  const options = parseKnowledgeSettings(settings);
  const [{ knowledgeBase }, index] = await Promise.all([import('@keelson/retrieval'), openIndex(settings)]);
  return { base: knowledgeBase({ ...options, index }), index };
}
