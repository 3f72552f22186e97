import { KeelsonError } from '@keelson/core';
import type { RedisClientType } from 'redis';
import type { Broadcast } from './backend.ts';
import { withResponseTimeout } from './connection.ts';
import type { SendCommand } from './redis-durability.ts';

type DuplicableClient = Partial<Pick<RedisClientType, 'duplicate' | 'options'>>;

/** A channel belongs to a whole server, so the database number separates the stores. */
async function getChannel(client: DuplicableClient, sendCommand: SendCommand): Promise<string> {
  // The options are stale after a `SELECT`, so they are used only where `CLIENT INFO` is not permitted.
  const info = await sendCommand<string>(['CLIENT', 'INFO']).catch(() => '');
  return `keelson:notifications:${/ db=(\d+)/.exec(info)?.[1] ?? client.options?.database ?? 0}`;
}

export function createRedisBroadcast(sourceClient: object, sendCommand: SendCommand, timeoutMs: number): Broadcast {
  const source: DuplicableClient = sourceClient;
  let channel: Promise<string> | undefined;
  const loadChannel = () => (channel ??= getChannel(source, sendCommand));
  return {
    broadcast: async (payload) => sendCommand(['PUBLISH', await loadChannel(), payload]),
    createReceiver({ onPayload, onDisconnect }) {
      if (!source.duplicate) {
        const hint = 'pass redis() a URL or a client with duplicate()';
        throw new KeelsonError('storage', `Notifications need a dedicated connection: ${hint}.`);
      }
      const client = source.duplicate({
        socket: { ...source.options?.socket, reconnectStrategy: false },
        pingInterval: undefined,
        clientSideCache: undefined,
      });
      client.on('error', onDisconnect).unref();
      return {
        async listen() {
          await withResponseTimeout(client.connect(), timeoutMs);
          await withResponseTimeout(client.subscribe(await loadChannel(), onPayload), timeoutMs);
        },
        close() {
          if (client.isOpen) client.destroy();
        },
      };
    },
  };
}
