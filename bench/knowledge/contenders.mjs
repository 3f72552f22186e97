// Each contender opens a database file, and returns `upsert(texts)` and its searches, which resolve to ten texts.
import { importKeelson } from '../harness/keelson.mjs';
import { DIMENSIONS, embedText } from './corpus.mjs';

const getId = (text) => text.slice(0, text.indexOf(' '));

async function openKeelson(path) {
  const [{ knowledgeBase }, { sqliteIndex }] = await Promise.all(['retrieval', 'retrieval/sqlite'].map(importKeelson));
  const index = sqliteIndex(path);
  const embedder = { id: 'synthetic', embed: async (texts) => ({ embeddings: texts.map(embedText) }) };
  const createSearch = (options) => {
    const base = knowledgeBase({ index, embedder, ...options });
    return async (query) => (await base.search(query, { limit: 10 })).map(({ text }) => text);
  };
  return {
    upsert: (texts) => knowledgeBase({ index, embedder }).upsert(texts.map((text) => ({ id: getId(text), text }))),
    searchVector: createSearch({ vectorWeight: 1 }),
    searchDefault: createSearch(),
    close: () => index.close(),
  };
}

async function openMastra(path) {
  const { LibSQLVector } = await import('@mastra/libsql');
  const store = new LibSQLVector({ id: 'bench', url: `file:${path}` });
  const indexName = 'chunks';
  await store.createIndex({ indexName, dimension: DIMENSIONS });
  const search = async (query) =>
    (await store.query({ indexName, queryVector: embedText(query), topK: 10 })).map(({ metadata }) => metadata.text);
  return {
    upsert: (texts) =>
      store.upsert({
        indexName,
        ids: texts.map(getId),
        vectors: texts.map(embedText),
        metadata: texts.map((text) => ({ text })),
      }),
    searchVector: search,
    searchDefault: search,
    close: () => store.close(),
  };
}

export const CONTENDERS = { keelson: openKeelson, mastra: openMastra };
