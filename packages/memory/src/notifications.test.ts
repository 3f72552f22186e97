import { connect } from 'node:net';
import { postgres } from 'keelson/memory/postgres';
import { redis } from 'keelson/memory/redis';
import pg from 'pg';
import { createClient } from 'redis';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { hasPostgres, startPostgres } from '../../../test/support/postgres.ts';
import { hasRedis, startRedis } from '../../../test/support/redis.ts';
import { openStore } from '../test/open-store.ts';
import { startTcpServer } from '../test/proxy.ts';
import { expectStorageError, SERVERS, useServer } from '../test/stores.ts';

function closeAfterTest(store) {
  onTestFinished(() => store.close());
  return store;
}

async function subscribeSpy(store, channel = 'channel') {
  const listener = vi.fn();
  await store.notifications.subscribe(channel, listener);
  return listener;
}

const waitForCalls = (listener, count) =>
  vi.waitFor(() => expect(listener).toHaveBeenCalledTimes(count), { timeout: 15_000, interval: 10 });

/** Asserts that `peer` receives the notifications of `publisher`, and that `stranger` does not. */
async function assertIsolation(publisher, peer, stranger) {
  const listeners = [await subscribeSpy(peer), await subscribeSpy(stranger)];
  const barrier = await subscribeSpy(stranger, 'barrier');
  await publisher.notifications.publish('channel');
  await stranger.notifications.publish('barrier');
  await Promise.all([waitForCalls(listeners[0], 1), waitForCalls(barrier, 1)]);
  expect(listeners[1]).not.toHaveBeenCalled();
}

describe.each(SERVERS)('$name', ({ start }) => {
  const server = useServer(start);
  const createStore = async () => closeAfterTest(openStore(await server.createDatabase()));

  it('notifies the other connections to a store, and no other database', async () => {
    const url = await server.createDatabase();
    await assertIsolation(closeAfterTest(openStore(url)), closeAfterTest(openStore(url)), await createStore());
  });

  it('reconnects after a restart, and then calls each listener once', async () => {
    const store = await createStore();
    const listeners = [await subscribeSpy(store), await subscribeSpy(store, 'other')];
    await server.stop();
    await expect(subscribeSpy(store)).rejects.toMatchObject({ code: 'storage' });
    await server.start();
    await waitForCalls(listeners[0], 1);
    await store.notifications.publish('channel');
    await waitForCalls(listeners[0], 2);
    expect(listeners[1]).toHaveBeenCalledTimes(1);
  });

  it('ends the subscriptions on close(), and accepts new ones', async () => {
    const store = await createStore();
    const endedListener = await subscribeSpy(store);
    await store.close();
    const listener = await subscribeSpy(store);
    await store.notifications.publish('channel');
    await waitForCalls(listener, 1);
    expect(endedListener).not.toHaveBeenCalled();
  });

  it('holds no reference to the event loop', async () => {
    const store = await createStore();
    const countSockets = () => process.getActiveResourcesInfo().filter((type) => type === 'TCPSocketWrap').length;
    await store.sessions();
    const initialCount = countSockets();
    await subscribeSpy(store);
    expect(countSockets()).toBeLessThanOrEqual(initialCount);
  });
});

describe.skipIf(!hasPostgres)('postgres()', () => {
  const server = useServer(startPostgres);

  it('isolates schemas, and takes no connection from a pool passed to it', async () => {
    const url = await server.createDatabase();
    await server.query('CREATE SCHEMA agents', url);
    const pool = new pg.Pool({ connectionString: url, max: 1 });
    const stores = [url, pool, `${url}?options=-c%20search_path%3Dagents`].map((target) => postgres(target));
    await assertIsolation(...stores.map(closeAfterTest));
    await pool.end();
  });

  it('shares one connection between subscriptions', async () => {
    const url = await server.createDatabase();
    const store = closeAfterTest(postgres(url));
    await Promise.all(['a', 'b', 'c'].map((channel) => subscribeSpy(store, channel)));
    const sql = `SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'`;
    expect(await server.query(sql, url)).toHaveLength(1);
  });

  it('publishes through a single client, and rejects a subscription', async () => {
    const url = await server.createDatabase();
    const client = new pg.Client(url);
    await client.connect();
    const store = postgres(client);
    await expect(subscribeSpy(store)).rejects.toMatchObject(expectStorageError('dedicated connection'));
    const listener = await subscribeSpy(closeAfterTest(postgres(url)));
    await store.notifications.publish('channel');
    await waitForCalls(listener, 1);
    await client.end();
  });

  it('rejects a subscription through a proxy that drops notifications, and caches the failure', async () => {
    const url = new URL(await server.createDatabase());
    let connectionCount = 0;
    url.port = await startTcpServer((client) => {
      connectionCount++;
      const upstream = connect(server.port, '127.0.0.1').on('error', () => client.destroy());
      // "A" is the type of a NotificationResponse.
      upstream.on('data', (bytes) => bytes[0] === 'A'.charCodeAt(0) || client.write(bytes));
      client.on('close', () => upstream.destroy()).pipe(upstream);
    });
    const store = closeAfterTest(postgres(url.href));
    for (const channel of ['a', 'b'])
      await expect(subscribeSpy(store, channel)).rejects.toMatchObject(expectStorageError('transaction mode'));
    expect(connectionCount).toBe(2);
    expect(await store.swap('scope', 'key', undefined, 1)).toBe(true);
  });
});

describe.skipIf(!hasRedis)('redis()', () => {
  const server = useServer(startRedis);

  it.each([2, 3])('uses the database that a RESP %i client has selected', async (RESP) => {
    const url = await server.createDatabase();
    const client = await createClient({ url: server.url, RESP }).connect();
    await client.select(Number(url.split('/').at(-1)));
    await assertIsolation(...[url, client, server.url].map((target) => closeAfterTest(redis(target))));
    client.destroy();
  });

  it('rejects a subscription that an ACL or the client does not permit', async () => {
    const client = await createClient({ url: server.url }).connect();
    await client.sendCommand(['ACL', 'SETUSER', 'app', 'on', '>secret', '~*', '+@all', 'resetchannels']);
    const store = closeAfterTest(redis(server.url.replace('//', '//app:secret@')));
    await expect(subscribeSpy(store)).rejects.toMatchObject(expectStorageError('NOPERM'));
    expect(await store.swap('scope', 'key', undefined, 1)).toBe(true);
    const minimalClient = { isOpen: true, sendCommand: (...args) => client.sendCommand(...args) };
    await expect(subscribeSpy(redis(minimalClient))).rejects.toMatchObject(expectStorageError('dedicated connection'));
    client.destroy();
  });
});
