import { postgres } from 'keelson/memory/postgres';
import { memoryConformance } from 'keelson/testing';
import pg from 'pg';
import { describe, expect, it } from 'vitest';
import { hasPostgres, startPostgres } from '../../../test/support/postgres.ts';
import { expectStorageError, useServer } from '../test/stores.ts';

describe.skipIf(!hasPostgres)('postgres()', () => {
  const server = useServer(startPostgres);

  it('does not end a pool passed to it, and survives a server restart', async () => {
    const pool = new pg.Pool({ connectionString: await server.createDatabase() });
    const store = postgres(pool);
    await store.swap('scope', 'key', undefined, 1);
    await server.restart();
    expect(await store.get('scope', 'key')).toBe(1);
    await store.close();
    expect((await pool.query('SELECT 1 AS one')).rows).toEqual([{ one: 1 }]);
    await pool.end();
  });

  it('rejects a newer format', async () => {
    const url = await server.createDatabase();
    await server.query('CREATE TABLE keelson_format AS SELECT 2 AS version', url);
    await expect(postgres(url).sessions()).rejects.toMatchObject(
      expectStorageError(/format 2, written by a newer Keelson.*Upgrade/),
    );
  });

  it('does not use or modify a table that it did not create', async () => {
    const url = await server.createDatabase();
    await server.query('CREATE TABLE keelson_values AS SELECT 7 AS existing', url);
    await expect(postgres(url).sessions()).rejects.toMatchObject(expectStorageError('"keelson_values" already exists'));
    expect(await server.query('SELECT * FROM keelson_values', url)).toEqual([{ existing: 7 }]);
    expect(await server.query(`SELECT to_regclass('keelson_format') AS created`, url)).toEqual([{ created: null }]);
  });

  it('isolates stores in different schemas', async () => {
    const url = await server.createDatabase();
    await server.query('CREATE SCHEMA agents', url);
    const stores = [postgres(url), postgres(`${url}?options=-c%20search_path%3Dagents`)];
    for (const store of stores) {
      expect(await store.swap('scope', 'key', undefined, 1)).toBe(true);
      await store.close();
    }
  });

  it('isolates stores by the search_path of their roles, with no startup parameter', async () => {
    const url = await server.createDatabase();
    await server.query(
      'CREATE ROLE billing LOGIN; CREATE SCHEMA AUTHORIZATION billing; ALTER ROLE billing SET search_path = billing',
      url,
    );
    for (const store of [postgres(url), postgres(url.replace('postgres@', 'billing@'))]) {
      expect(await store.swap('scope', 'key', undefined, 1)).toBe(true);
      await store.close();
    }
    expect(await server.query('SELECT key FROM billing.keelson_values', url)).toEqual([{ key: 'key' }]);
  });

  it('needs no CREATE privilege after initialization', async () => {
    const url = await server.createDatabase();
    const [owner, app] = [postgres(url), postgres(url.replace('postgres@', 'app@'))];
    await server.query('CREATE ROLE app LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC', url);
    await expect(app.sessions()).rejects.toMatchObject(expectStorageError('permission denied for schema public'));
    await owner.sessions();
    await server.query('GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO app', url);
    expect(await app.append('s', [{ role: 'user', content: 'Hello' }], { at: 0 })).toBe(true);
    await Promise.all([owner.close(), app.close()]);
  });

  it('reads only the matching index range for a session prefix or a scope', async () => {
    const url = await server.createDatabase();
    const pool = new pg.Pool({ connectionString: url });
    const queries = [];
    const store = postgres({ query: (query) => queries.push(query) && pool.query(query) });
    await store.sessions();
    await pool.query(`
      INSERT INTO keelson_sessions SELECT id, id FROM (SELECT n % 20 || ':' || n AS id FROM generate_series(1, 20000) n) ids;
      INSERT INTO keelson_values SELECT n % 2000, n, n, 1 FROM generate_series(1, 20000) n;
      ANALYZE`);
    queries.length = 0;
    expect((await store.sessions({ prefix: '7:', limit: 9 })).ids).toHaveLength(9);
    expect(await store.list('7')).toHaveLength(10);
    for (const { text, values } of queries) {
      const plan = JSON.stringify((await pool.query(`EXPLAIN ANALYZE ${text}`, values)).rows);
      expect(plan).toMatch(/Index Scan.*actual time=\S+ rows=10\b/);
      expect(plan).not.toMatch(/Seq Scan|Rows Removed/);
    }
    await pool.end();
  });

  describe('with serializable as the default isolation level', () => {
    const serializableQuery = '?options=-c%20default_transaction_isolation%3Dserializable';
    const cases = memoryConformance(async () => postgres((await server.createDatabase()) + serializableQuery));
    for (const { name, run } of cases.filter(({ name }) => /^(lets|loses|leaves)/.test(name))) it(name, run);
  });
});
