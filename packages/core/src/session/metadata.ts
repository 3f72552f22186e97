import { createInputError } from '../common/errors.ts';
import { copyJson, isObject } from '../common/json.ts';
import { type Memory, sessionScope, updateValue } from '../storage/memory.ts';
import type { JsonObject } from '../types/json.ts';

export const METADATA_KEY = 'metadata';
/** Every listing reads it. */
const MAX_METADATA_CHARS = 100_000;

export async function readMetadata(memory: Memory, sessionId: string): Promise<JsonObject> {
  return ((await memory.get(sessionScope(sessionId), METADATA_KEY)) ?? {}) as JsonObject;
}

function rejectBigInt(key: string, value: unknown): unknown {
  if (typeof value === 'bigint') throw createInputError(`"${key}" of setMetadata() is a BigInt. Pass it as a string.`);
  return value;
}

/** Merges `patch` atomically, and returns the result. `null` removes a key. */
export async function updateMetadata(memory: Memory, sessionId: string, patch: JsonObject): Promise<JsonObject> {
  if (!isObject(patch) || Symbol.iterator in patch)
    throw createInputError('setMetadata() needs an object, such as { title }.');
  const changes = copyJson(patch);
  return updateValue<JsonObject>(memory, sessionScope(sessionId), METADATA_KEY, (current) => {
    const merged = Object.fromEntries(Object.entries({ ...current, ...changes }).filter(([, value]) => value !== null));
    if (JSON.stringify(merged, rejectBigInt).length > MAX_METADATA_CHARS)
      throw createInputError(`The metadata of a session may have at most ${MAX_METADATA_CHARS} characters of JSON.`);
    return merged;
  });
}
