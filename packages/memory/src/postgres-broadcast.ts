import { KeelsonError } from '@keelson/core';
import type { Client, ClientConfig } from 'pg';
import type { Broadcast } from './backend.ts';
import { withResponseTimeout } from './connection.ts';
import { createPostgresQuery, type PostgresPool, type PostgresQuery } from './postgres-connection.ts';

/** A channel belongs to a whole database, so the table's OID separates the stores in different schemas. */
const CHANNEL_EXPRESSION = `'keelson_' || 'keelson_format'::regclass::oid`;
const KEEP_ALIVE_DELAY_MS = 5000;

/** The members from which a `pg.Pool` creates its connections. */
interface ClientFactory {
  readonly Client?: typeof Client;
  readonly options?: ClientConfig;
}

/** The connection is outside the pool, where it would occupy a slot and block `pool.end()`. */
function createDedicatedClient({ Client, options }: ClientFactory): Client {
  if (!Client || !options) {
    throw new KeelsonError('storage', 'Notifications need a dedicated connection: pass postgres() a URL or a pg.Pool.');
  }
  // The pool makes `password` non-enumerable.
  const { password } = options;
  return new Client({ ...options, password, keepAlive: true, keepAliveInitialDelayMillis: KEEP_ALIVE_DELAY_MS });
}

export function createPostgresBroadcast(pool: PostgresPool, query: PostgresQuery, timeoutMs: number): Broadcast {
  return {
    broadcast: (payload) => query(`SELECT pg_notify(${CHANNEL_EXPRESSION}, $1)`, payload),
    createReceiver({ onPayload, onDisconnect }) {
      const client = createDedicatedClient(pool as ClientFactory);
      client.on('notification', ({ payload = '' }) => onPayload(payload));
      client.on('error', onDisconnect).on('end', onDisconnect);
      return {
        async listen() {
          const channel = (await query(`SELECT ${CHANNEL_EXPRESSION}`))[0]?.[0];
          await withResponseTimeout(client.connect(), timeoutMs);
          (client as { unref?(): void }).unref?.();
          await createPostgresQuery(client, timeoutMs)(`LISTEN ${channel}`);
        },
        close: () => void client.end().catch(() => {}),
      };
    },
  };
}
