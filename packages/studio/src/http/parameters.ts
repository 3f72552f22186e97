import { createBadRequestError } from '@keelson/server/extend';

/** Returns an integer of the query string, or `undefined` if it is absent. */
export function getIntegerParameter({ searchParams }: URL, name: string, min = 0, max = Number.MAX_SAFE_INTEGER) {
  const text = searchParams.get(name);
  if (!text) return undefined;
  const value = Number(text);
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw createBadRequestError(`${name} must be an integer from ${min} to ${max}.`);
}

export function requireString(value: unknown, name: string): string {
  if (typeof value === 'string' && value !== '') return value;
  throw createBadRequestError(`${name} must be a non-empty string.`);
}
