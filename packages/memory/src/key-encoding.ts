import { KeelsonError } from '@keelson/core';

/**
 * Databases reject or corrupt NUL and lone surrogates, so names are stored as printable ASCII: `%` and every other code
 * unit become `%` and four hex digits. Each UTF-16 code unit is escaped separately, which preserves prefixes.
 */
export function escapeName(name: string): string {
  if (typeof name !== 'string') {
    throw new KeelsonError(
      'invalid_input',
      `A session id, scope, key, prefix, cursor or channel must be a string, not ${typeof name}.`,
    );
  }
  return name.replace(/[^ -$&-~]/g, (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export const unescapeName = (stored: string): string =>
  stored.replace(/%(.{4})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/** The inclusive lower bound, in byte order, of the escaped names from `first` on that start with `prefix`. */
export const getPrefixLowerBound = (prefix: string, first: string): string => [prefix, first].sort()[1] as string;

/** The exclusive upper bound, in byte order, of the escaped names that start with `prefix`. */
export const getPrefixUpperBound = (prefix: string): string => `${prefix}\x7f`;
