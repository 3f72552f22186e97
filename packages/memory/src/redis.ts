import { KeelsonError } from '@keelson/core';
import { assertConfig, importPeer, validateOptionTypes } from '@keelson/core/extend';
import { type Backend, type Broadcast, type Entry, FORMAT_VERSION, toSessionPage } from './backend.ts';
import {
  type ErrorSource,
  formatDriverError,
  ignoreErrorEvents,
  validateTarget,
  withResponseTimeout,
} from './connection.ts';
import { getPrefixLowerBound, getPrefixUpperBound } from './key-encoding.ts';
import { createRedisBroadcast } from './redis-broadcast.ts';
import { type SendCommand, validateDurability } from './redis-durability.ts';
import {
  createServerStore,
  resolveMemoryOptions,
  type ServerStore as Store,
  type MemoryOptions as StoreOptions,
} from './store.ts';
import { createMissingStoreError, validateFormat } from './stored-schema.ts';

export type { Store, StoreOptions };

/** The part of a `redis` client that the store uses. */
export interface RedisClient extends ErrorSource {
  readonly isOpen: boolean;
  sendCommand(command: string[], options: { typeMapping: Record<never, never> }): Promise<unknown>;
}

export interface RedisOptions extends StoreOptions {
  /** Accepts a server that can lose or evict acknowledged writes. The default is the URL's `allow_data_loss`, or `false`. */
  readonly allowDataLoss?: boolean;
}

const FORMAT_KEY = 'keelson:format';
const SESSIONS_KEY = 'keelson:sessions';
/** Scores each session by a counter of appends. It lacks the sessions that release 0.1.0 wrote last. */
const RECENT_KEY = 'keelson:recent';
/** Precedes a session id in the cursor of the sessions that `RECENT_KEY` lacks. */
const UNSCORED_CURSOR = 'id:';
const getLogKey = (session: string) => `keelson:log:${session}`;
/** A hash of the scope's values, and a sorted set of their keys, which allows a prefix lookup without a scan. */
const getScopeKeys = (scope: string) => [`keelson:values:${scope}`, `keelson:keys:${scope}`] as const;

// Scripts run atomically. In their arguments '' stands for "absent": no JSON text is empty.
const INITIALIZE_SCRIPT = `
if redis.call('EXISTS', KEYS[1]) == 0 then redis.call('SET', KEYS[1], ARGV[1]) end
return redis.call('GET', KEYS[1])`;

const APPEND_SCRIPT = `
local log, sessions, values, recent = unpack(KEYS)
local id, at, key, held = unpack(ARGV, 1, 4)
if redis.call('LLEN', log) ~= tonumber(at) then return 0 end
if held ~= '' and redis.call('HGET', values, key) ~= held then return 0 end
if #ARGV == 4 then return 1 end
if at == '0' then redis.call('ZADD', sessions, 0, id) end
redis.call('ZADD', recent, (redis.call('ZREVRANGE', recent, 0, 0, 'WITHSCORES')[2] or 0) + 1, id)
for i = 5, #ARGV do redis.call('RPUSH', log, ARGV[i]) end
return 1`;

const DELETE_SCRIPT = `
redis.call('ZREM', KEYS[1], ARGV[1])
redis.call('ZREM', KEYS[2], ARGV[1])
redis.call('UNLINK', unpack(KEYS, 3))`;

const RECENT_SCRIPT = `
local reply, rows = redis.call('ZREVRANGEBYSCORE', KEYS[1], ARGV[1], '-inf', 'WITHSCORES', 'LIMIT', 0, ARGV[2]), {}
for i = 1, #reply, 2 do rows[#rows + 1] = { reply[i], reply[i + 1] } end
return rows`;

/** Returns the ids of one range that have no score, and the last id of that range if it is full. */
const UNSCORED_SCRIPT = `
local recent, sessions = unpack(KEYS)
if redis.call('ZCARD', recent) == redis.call('ZCARD', sessions) then return { {} } end
local range, ids = redis.call('ZRANGEBYLEX', sessions, ARGV[1], '+', 'LIMIT', 0, ARGV[2]), {}
for _, id in ipairs(range) do
  if not redis.call('ZSCORE', recent, id) then ids[#ids + 1] = id end
end
return { ids, range[tonumber(ARGV[2])] }`;

const SWAP_SCRIPT = `
local values, keys = unpack(KEYS)
local key, expected, new = unpack(ARGV)
if (redis.call('HGET', values, key) or '') ~= expected then return 0 end
if new == '' then
  redis.call('HDEL', values, key)
  redis.call('ZREM', keys, key)
else
  redis.call('HSET', values, key, new)
  redis.call('ZADD', keys, 0, key)
end
return 1`;

const LIST_SCRIPT = `
local entries = {}
for i, key in ipairs(redis.call('ZRANGEBYLEX', KEYS[2], ARGV[1], ARGV[2])) do
  entries[i] = { key, redis.call('HGET', KEYS[1], key) }
end
return entries`;

/** A Redis store, from a URL or a connected client. It never closes a client passed to it. */
export function redis(urlOrClient: string | RedisClient, options?: RedisOptions): Store {
  const { timeoutMs, readOnly } = resolveMemoryOptions('redis()', options, ['allowDataLoss']);
  validateOptionTypes('redis()', { allowDataLoss: options?.allowDataLoss }, 'boolean');
  validateTarget('redis()', urlOrClient, ['redis', 'rediss'], 'sendCommand');
  const allowDataLoss = options?.allowDataLoss ?? (typeof urlOrClient === 'string' && parseAllowDataLoss(urlOrClient));

  async function openBackend(): Promise<Backend & Broadcast> {
    const ownedClient = typeof urlOrClient === 'string' ? await createClient(urlOrClient, timeoutMs) : undefined;
    const client: RedisClient = ownedClient ?? (urlOrClient as RedisClient);
    if (!ownedClient && !client.isOpen) {
      const hint = 'Pass a client from the "redis" package after calling its connect(), or pass a URL.';
      throw new KeelsonError('storage', `The client given to redis() is not connected. ${hint}`);
    }
    const closeClient = () => {
      if (ownedClient?.isOpen) ownedClient.destroy();
    };
    ignoreErrorEvents(client);
    // An empty `typeMapping` overrides the client's own, so that results are strings and numbers.
    const sendCommand: SendCommand = (command) =>
      withResponseTimeout(client.sendCommand(command, { typeMapping: {} }), timeoutMs, closeClient) as Promise<never>;
    try {
      if (ownedClient) await withResponseTimeout(ownedClient.connect(), timeoutMs);
      if (!allowDataLoss && !readOnly) await validateDurability(sendCommand);
      const storedVersion = await sendCommand(
        readOnly ? ['GET', FORMAT_KEY] : createEvalCommand(INITIALIZE_SCRIPT, [FORMAT_KEY], [`${FORMAT_VERSION}`]),
      );
      if (storedVersion === null) throw createMissingStoreError('The Redis database');
      validateFormat('The Redis database', storedVersion, FORMAT_VERSION);
    } catch (error) {
      closeClient();
      throw error;
    }
    return {
      ...createOperations(sendCommand),
      ...createRedisBroadcast(client, sendCommand, timeoutMs),
      isDisconnected: () => !client.isOpen,
      close: closeClient,
    };
  }
  return createServerStore(openBackend, (error) => formatDriverError('Redis', urlOrClient, error), readOnly);
}

function parseAllowDataLoss(url: string): boolean {
  const value = URL.parse(url)?.searchParams.get('allow_data_loss') ?? 'false';
  assertConfig(value === 'true' || value === 'false', 'allow_data_loss in the URL of redis() must be true or false.');
  return value === 'true';
}

async function createClient(url: string, timeoutMs: number) {
  const driver = await importPeer('redis', () => import('redis'));
  const client = driver.createClient({
    url: url.trim(),
    RESP: 2,
    // The store applies its own timeout and reconnects on the next operation, so the client needs no timers.
    commandOptions: { timeout: undefined },
    socket: { reconnectStrategy: false, connectTimeout: timeoutMs },
  });
  client.unref();
  return client;
}

const createEvalCommand = (source: string, keys: readonly string[], args: readonly string[]) =>
  ['EVAL', source, `${keys.length}`].concat(keys, args);

function createOperations(sendCommand: SendCommand): Omit<Backend, 'close'> {
  return {
    messages: (session, from, limit) =>
      sendCommand(['LRANGE', getLogKey(session), `${from}`, `${limit === undefined ? -1 : from + limit - 1}`]),
    countMessages: (session) => sendCommand(['LLEN', getLogKey(session)]),
    async recentSessions(cursor, limit) {
      const runScript = <Result>(script: string, bound: string) =>
        sendCommand<Result>(createEvalCommand(script, [RECENT_KEY, SESSIONS_KEY], [bound, `${limit}`]));
      if (!cursor?.startsWith(UNSCORED_CURSOR)) {
        const page = toSessionPage(await runScript(RECENT_SCRIPT, `(${cursor ?? '+inf'}`), limit);
        return { cursor: UNSCORED_CURSOR, ...page };
      }
      const bound = `(${cursor.slice(UNSCORED_CURSOR.length)}`;
      const [ids, lastId] = await runScript<[string[], string?]>(UNSCORED_SCRIPT, bound);
      return lastId === undefined ? { ids } : { ids, cursor: UNSCORED_CURSOR + lastId };
    },
    async append({ id, scope }, messages, at, holding = ['', '']) {
      const keys = [getLogKey(id), SESSIONS_KEY, getScopeKeys(scope)[0], RECENT_KEY];
      return (await sendCommand(createEvalCommand(APPEND_SCRIPT, keys, [id, `${at}`, ...holding, ...messages]))) === 1;
    },
    sessions: (firstId, limit, prefix) => {
      const range = [`[${getPrefixLowerBound(prefix, firstId)}`, `(${getPrefixUpperBound(prefix)}`];
      return sendCommand(['ZRANGEBYLEX', SESSIONS_KEY, ...range, 'LIMIT', '0', `${limit}`]);
    },
    delete: ({ id, scope }) =>
      sendCommand(
        createEvalCommand(DELETE_SCRIPT, [SESSIONS_KEY, RECENT_KEY, getLogKey(id), ...getScopeKeys(scope)], [id]),
      ),
    get: async (scope, key) => (await sendCommand<string | null>(['HGET', getScopeKeys(scope)[0], key])) ?? undefined,
    swap: async (scope, key, expected = '', next = '') =>
      (await sendCommand(createEvalCommand(SWAP_SCRIPT, getScopeKeys(scope), [key, expected, next]))) === 1,
    list: (scope, prefix) =>
      sendCommand<Entry[]>(
        createEvalCommand(LIST_SCRIPT, getScopeKeys(scope), [`[${prefix}`, `(${getPrefixUpperBound(prefix)}`]),
      ),
  };
}
