import { isObject } from '../common/json.ts';
import { oncePerSealed, seal } from '../common/seal.ts';
import type { Json } from '../types/json.ts';
import type { Message } from '../types/message.ts';
import { type Memory, sessionScope } from './memory.ts';

/** Above this number of new ids, sorting again is faster than inserting each. */
const MAX_INSERTED_IDS = 1000;

// A lease record is sealed, and is compared on every append.
const stringifyObject = oncePerSealed((value: object) => JSON.stringify(value));
const stringifyValue = (value: Json | undefined) => (isObject(value) ? stringifyObject(value) : JSON.stringify(value));

/** The default store. It keeps a session in process memory until the session is deleted. */
export function inMemory(): Memory {
  const logs = new Map<string, Message[]>();
  const scopes = new Map<string, Map<string, string>>();
  // Sorted lazily and cached, so that paging through all sessions sorts once, even while they are created or deleted.
  let sortedIds: string[] | undefined;
  const addedIds: string[] = [];
  const hasValue = (scope: string, key: string, value: Json | undefined) =>
    scopes.get(scope)?.get(key) === stringifyValue(value);

  return {
    async messages(sessionId, options) {
      return logs.get(sessionId)?.slice(options?.from) ?? [];
    },
    async append(sessionId, messages, { at, holding }) {
      const log = logs.get(sessionId) ?? [];
      if (log.length !== at || (holding && !hasValue(sessionScope(sessionId), holding.key, holding.value)))
        return false;
      for (const message of messages.map(seal)) log.push(message);
      if (at === 0 && log.length > 0) {
        logs.set(sessionId, log);
        if (sortedIds) addedIds.push(sessionId);
      }
      return true;
    },
    async sessions({ prefix = '', cursor, limit = 100 } = {}) {
      if (!sortedIds || addedIds.length > MAX_INSERTED_IDS) sortedIds = [...logs.keys()].sort();
      else for (const id of addedIds) insertSorted(sortedIds, id);
      addedIds.length = 0;
      const ids: string[] = [];
      const startsAtPrefix = cursor === undefined || cursor < prefix;
      let start = findIndexAfter(sortedIds, startsAtPrefix ? prefix : cursor);
      if (startsAtPrefix && sortedIds[start - 1] === prefix) start--;
      for (let i = start; sortedIds[i]?.startsWith(prefix); i++) {
        const id = sortedIds[i] as string;
        if (!logs.has(id)) continue;
        if (ids.length >= limit) return { ids, cursor: ids.at(-1) };
        ids.push(id);
      }
      return { ids };
    },
    async delete(sessionId) {
      logs.delete(sessionId);
      scopes.delete(sessionScope(sessionId));
      if (sortedIds && sortedIds.length + addedIds.length > 2 * logs.size) {
        sortedIds = undefined;
        addedIds.length = 0;
      }
    },
    async get(scope, key) {
      const text = scopes.get(scope)?.get(key);
      return text === undefined ? undefined : JSON.parse(text);
    },
    async swap(scope, key, expected, next) {
      if (!hasValue(scope, key, expected)) return false;
      const values = scopes.get(scope) ?? new Map<string, string>();
      if (next === undefined) values.delete(key);
      else values.set(key, stringifyValue(next));
      if (values.size > 0) scopes.set(scope, values);
      else scopes.delete(scope);
      return true;
    },
    async list(scope, prefix = '') {
      const entries = [];
      for (const [key, text] of scopes.get(scope) ?? []) {
        if (key.startsWith(prefix)) entries.push({ key, value: JSON.parse(text) });
      }
      return entries;
    },
  };
}

/** The id of a deleted and recreated session may still be in `sorted`. */
function insertSorted(sorted: string[], id: string): void {
  const index = findIndexAfter(sorted, id);
  if (sorted[index - 1] !== id) sorted.splice(index, 0, id);
}

function findIndexAfter(sorted: readonly string[], id: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as string) <= id) low = middle + 1;
    else high = middle;
  }
  return low;
}
