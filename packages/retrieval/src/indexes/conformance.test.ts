import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { sqlite } from 'keelson/memory/sqlite';
import { inMemoryIndex, knowledgeBase } from 'keelson/retrieval';
import { postgresIndex } from 'keelson/retrieval/postgres';
import { sqliteIndex } from 'keelson/retrieval/sqlite';
import { indexConformance } from 'keelson/retrieval/testing';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { hasPgvector, startPostgres } from '../../../../test/support/postgres.ts';
import { closeAfterTest, createRandom, createTempDirectory } from '../../test/fixtures.ts';

const createPath = () => join(createTempDirectory(), 'index.db');

/** Text `i` has the vector `vectors[i]`. */
const createTableEmbedder = (vectors) => ({
  id: 'table',
  embed: async (texts) => ({ embeddings: texts.map((text) => vectors[Number(text)]) }),
});

function addSharedTests(createIndex) {
  for (const { name, run } of indexConformance(createIndex)) it(name, run);

  it('matches the same documents as the in-memory index, for arbitrary text', async () => {
    const texts = await Array.fromAsync(await fc.sample(fc.string({ unit: 'binary' }), { numRuns: 150, seed: 1 }));
    const bases = [knowledgeBase(), knowledgeBase({ index: closeAfterTest(await createIndex()) })];
    for (const base of bases) await base.upsert(texts.map((text, i) => ({ id: `${i}`, text })));
    for (const text of texts) {
      const results = await Promise.all(bases.map((base) => base.search(text, { limit: 200 })));
      const [expected, actual] = results.map((hits) => hits.map(({ id }) => id).sort());
      expect(actual, text).toEqual(expected);
    }
  });
}

/** The share of the exact ten nearest neighbors that `index` finds, among clustered vectors with a common offset. */
async function measureRecall(index, { count, dimensions, filter }) {
  const random = createRandom();
  const createVector = (center) => Array.from({ length: dimensions }, (_, i) => (center?.[i] ?? 0.3) + random());
  const centers = Array.from({ length: 30 }, () => createVector());
  const vectors = Array.from({ length: count + 10 }, (_, i) => createVector(centers[i % 30]));
  const embedder = createTableEmbedder(vectors);
  const bases = [inMemoryIndex(), closeAfterTest(index)].map((each) =>
    knowledgeBase({ index: each, embedder, vectorWeight: 1 }),
  );
  const documents = Array.from({ length: count }, (_, i) => ({ id: `${i}`, text: `${i}`, metadata: { group: i % 7 } }));
  for (const base of bases) await base.upsert(documents);
  let foundCount = 0;
  for (let query = count; query < count + 10; query++) {
    const results = await Promise.all(
      bases.map((base) => base.search(`${query}`, { limit: 10, filter: filter ?? {} })),
    );
    const [expected, actual] = results.map((hits) => new Set(hits.map(({ id }) => id)));
    foundCount += expected.intersection(actual).size;
  }
  return foundCount / 100;
}

describe('in memory', () => {
  for (const { name, run } of indexConformance(inMemoryIndex)) it(name, run);

  it('fails the suite if it filters after the limit', async () => {
    const cases = indexConformance(() => {
      const index = inMemoryIndex();
      const searchText = async (name, text, { filter, limit }) =>
        (await index.searchText(name, text, { limit })).filter(({ metadata }) => metadata.tenant === filter?.tenant);
      return { ...index, searchText };
    });
    await expect(cases.find(({ name }) => name.includes('before the limit')).run()).rejects.toThrow('last');
  });
});

describe('SQLite', () => {
  addSharedTests(() => sqliteIndex(createPath()));

  it.each([undefined, { group: [1, 2, 3] }])('finds the nearest vectors with the filter %j', async (filter) => {
    const recall = await measureRecall(sqliteIndex(':memory:'), { count: 3000, dimensions: 96, filter });
    expect(recall).toBeGreaterThanOrEqual(0.98);
  });

  it('with exactVectorSearch, does not use signatures', async () => {
    const path = createPath();
    const embedder = createTableEmbedder([
      [1, 0],
      [1, 1],
    ]);
    const base = knowledgeBase({ index: closeAfterTest(sqliteIndex(path, { exactVectorSearch: true })), embedder });
    await base.upsert([{ id: 'a', text: '0' }]);
    using db = new DatabaseSync(path);
    db.exec('DELETE FROM keelson_index_1_signatures');
    expect(await base.search('1')).toMatchObject([{ id: 'a' }]);
  });

  it('rejects a newer format', async () => {
    const path = createPath();
    const index = sqliteIndex(path);
    await index.getEmbedder('a');
    await index.close();
    using db = new DatabaseSync(path);
    db.exec('UPDATE keelson_index_format SET version = 2');
    await expect(index.getEmbedder('a')).rejects.toThrow('has format 2');
  });

  it('shares a file with a store and with another connection', async () => {
    const path = createPath();
    await closeAfterTest(sqlite(path)).swap('scope', 'key', undefined, 1);
    const [writer, reader] = [0, 1].map(() => closeAfterTest(sqliteIndex(path)));
    for (const id of ['a', 'b']) {
      await writer.clear('knowledge');
      await knowledgeBase({ index: writer }).upsert([{ id, text: 'word' }]);
      expect(await knowledgeBase({ index: reader }).search('word')).toMatchObject([{ id }]);
    }
  });

  it('sees the vectors that any connection adds after a search', async () => {
    const path = createPath();
    const embedder = createTableEmbedder([
      [1, 0],
      [1, 1],
      [0, 1],
    ]);
    const bases = [0, 1].map(() =>
      knowledgeBase({ index: closeAfterTest(sqliteIndex(path)), embedder, vectorWeight: 1 }),
    );
    for (const number of [0, 1, 2]) {
      await bases[number % 2].upsert([{ id: `${number}`, text: `${number}` }]);
      for (const base of bases) expect(await base.search('0')).toHaveLength(number + 1);
    }
  });

  it.each([1, 150, 1200])('leaves no text of %i replaced and deleted documents in its files', async (count) => {
    const directory = createTempDirectory();
    const base = knowledgeBase({ index: closeAfterTest(sqliteIndex(join(directory, 'index.db'))) });
    const readFiles = () =>
      readdirSync(directory)
        .map((name) => readFileSync(join(directory, name), 'latin1'))
        .join();
    const ids = Array.from({ length: count }, (_, i) => `${i}`);
    await base.upsert([{ id: 'kept', text: 'other' }, ...ids.map((id) => ({ id, text: 'zqxjk old' }))]);
    await base.upsert(ids.map((id) => ({ id, text: 'zqxjk new', metadata: { owner: 'zqxjk' } })));
    expect(readFiles().includes('zqxjk')).toBe(true);
    await base.delete(ids);
    expect(readFiles().includes('zqxjk')).toBe(false);
  });

  it('leaves no text of a cleared knowledge base in its file, and keeps the others', async () => {
    const path = join(createTempDirectory(), 'index.db');
    const index = closeAfterTest(sqliteIndex(path));
    const [base, otherBase] = [knowledgeBase({ index }), knowledgeBase({ index, name: 'other' })];
    await otherBase.upsert([{ id: 'a', text: 'kept' }]);
    await base.upsert(
      Array.from({ length: 2100 }, (_, i) => ({ id: `${i}`, text: 'zqxjk', metadata: { a: 'zqxjk' } })),
    );
    await base.clear();
    expect(readFileSync(path).includes('zqxjk')).toBe(false);
    expect(await otherBase.search('kept')).toHaveLength(1);
  });

  it('runs other operations during a large deletion, and keeps a document that reuses a selected key', async () => {
    const index = closeAfterTest(sqliteIndex(':memory:'));
    const [base, otherBase] = [knowledgeBase({ index }), knowledgeBase({ index })];
    await base.upsert(Array.from({ length: 3000 }, (_, i) => ({ id: `${i}`, text: 'old', metadata: { tenant: 'a' } })));
    const deletion = base.delete({ filter: { tenant: 'a' } });
    await otherBase.upsert([{ id: '2999', text: 'new', metadata: { tenant: 'b' } }]);
    expect(await index.get('knowledge', ['0', '2998'])).toMatchObject([{ id: '2998' }]);
    await deletion;
    expect(await base.search('old new')).toMatchObject([{ id: '2999' }]);
  });
});

describe.skipIf(!hasPgvector)('PostgreSQL', () => {
  let server;
  beforeAll(async () => {
    server = await startPostgres({ withPgvector: true });
  });
  afterAll(() => server?.remove());
  let schemaCount = 0;
  // A schema is created much faster than a database.
  async function createIndex() {
    const schema = `test_${++schemaCount}`;
    await server.query(`CREATE EXTENSION IF NOT EXISTS vector; CREATE SCHEMA ${schema}`);
    return postgresIndex(`${server.url}?options=${encodeURIComponent(`-c search_path=${schema},public`)}`);
  }
  addSharedTests(createIndex);

  it.each([
    { count: 500, dimensions: 32 },
    { count: 500, dimensions: 32, filter: { group: 1 } },
    { count: 30, dimensions: 3072 },
    { count: 30, dimensions: 4096 },
  ])('finds the nearest vectors: %j', async (options) => {
    expect(await measureRecall(await createIndex(), options)).toBeGreaterThanOrEqual(0.98);
  });

  it('searches through the HNSW index, on a pool that it does not end', async () => {
    const url = await server.createDatabase();
    const pool = new pg.Pool({ connectionString: url, max: 1, options: '-c enable_sort=off' });
    const index = postgresIndex(pool);
    await measureRecall(index, { count: 200, dimensions: 8 });
    await index.close();
    await pool.query('SELECT pg_stat_force_next_flush()');
    const { rows } = await pool.query(
      `SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname LIKE '%embedding%'`,
    );
    await pool.end();
    expect(Number(rows[0].idx_scan)).toBeGreaterThanOrEqual(10);
  });

  it('needs pgvector only for vectors, and says how to enable it', async () => {
    const url = await server.createDatabase();
    await server.query('CREATE ROLE unprivileged LOGIN; GRANT ALL ON SCHEMA public TO unprivileged', url);
    const index = closeAfterTest(postgresIndex(url.replace('postgres@', 'unprivileged@')));
    await knowledgeBase({ index }).upsert([{ id: 'a', text: '0' }]);
    const hybrid = knowledgeBase({ index, embedder: createTableEmbedder([[1, 0]]) });
    await expect(hybrid.upsert([{ id: 'b', text: '0' }])).rejects.toThrow('CREATE EXTENSION vector');
    expect(await hybrid.search('0')).toMatchObject([{ id: 'a' }]);
  });

  it('rejects a newer format', async () => {
    const url = await server.createDatabase();
    await server.query('CREATE TABLE keelson_index_format AS SELECT 2 AS version', url);
    await expect(postgresIndex(url).getEmbedder('a')).rejects.toThrow('has format 2');
  });
});
