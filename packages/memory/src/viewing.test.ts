import { existsSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import pg from 'pg';
import { createClient } from 'redis';
import { describe, expect, it } from 'vitest';
import { openStore } from '../test/open-store.ts';
import { expectStorageError, SQLITE, STORES, useServer } from '../test/stores.ts';

const MESSAGE = { role: 'user', content: 'Hello' };

/** Removes what release 0.1.0 did not store. */
async function removeUpdateOrder(address) {
  if (address.startsWith('postgres:')) {
    const pool = new pg.Pool({ connectionString: address });
    await pool.query('ALTER TABLE keelson_messages DROP COLUMN sequence');
    await pool.end();
  } else if (address.startsWith('redis:')) {
    const client = await createClient({ url: address }).connect();
    await client.del('keelson:recent');
    client.destroy();
  }
}

describe.each(STORES)('$name', ({ start }) => {
  const server = useServer(start);

  it('creates no store with readOnly, and then reads one without writing', async () => {
    const address = await server.createDatabase();
    const [reader, writer] = [openStore(address, { readOnly: true }), openStore(address)];
    for (let attempt = 0; attempt < 2; attempt++)
      await expect(reader.sessions()).rejects.toMatchObject(expectStorageError(/no Keelson store|does not exist/));
    expect(existsSync(address)).toBe(false);

    await writer.append('s', [MESSAGE], { at: 0 });
    for (const write of [
      reader.append('s', [MESSAGE], { at: 1 }),
      reader.delete('s'),
      reader.swap('a', 'b', undefined, 1),
    ])
      await expect(write).rejects.toMatchObject(expectStorageError('readOnly'));
    expect([await reader.messages('s'), await reader.list('a')]).toEqual([[MESSAGE], []]);
    await Promise.all([reader.close(), writer.close()]);
  });

  it('lists every session of a store from release 0.1.0, with the updated ones first', async () => {
    const address = await server.createDatabase();
    const store = openStore(address);
    for (const id of ['a', 'b', 'c', 'd', 'e']) await store.append(id, [MESSAGE], { at: 0 });
    await removeUpdateOrder(address);
    for (const id of ['d', 'b']) await store.append(id, [MESSAGE], { at: 1 });
    const ids = [];
    let page = { cursor: undefined };
    do {
      page = await store.paging.recentSessions({ cursor: page.cursor, limit: 2 });
      ids.push(...page.ids);
    } while (page.cursor !== undefined);
    expect([ids.slice(0, 2), ids.slice(2).sort()]).toEqual([
      ['b', 'd'],
      ['a', 'c', 'e'],
    ]);
    await store.close();
  });
});

describe('sqlite() with readOnly', () => {
  const server = useServer(SQLITE.start);

  it('creates no file beside a closed database, and sees what is written later', async () => {
    const path = `${await server.createDatabase()} #1?`;
    const [reader, writer] = [openStore(path, { readOnly: true }), openStore(path)];
    for (const at of [0, 1]) {
      await writer.append('s', [MESSAGE], { at });
      await writer.close();
      expect(await reader.paging.countMessages('s')).toBe(at + 1);
      expect(readdirSync(dirname(path))).toHaveLength(1);
    }
    await writer.append('s', [MESSAGE], { at: 2 });
    expect(await Promise.all([1, 2].map(() => reader.paging.countMessages('s')))).toEqual([3, 3]);
    await Promise.all([reader.close(), writer.close()]);
  });
});
