import type { Json } from '@keelson/core';
import { isObject } from '@keelson/core/extend';

/** The first value in which two JSON values differ. A side that lacks the value is `undefined`. */
export type Difference = {
  /** As in `messages[2].content`. */
  readonly path: string;
  readonly expected: Json | undefined;
  readonly actual: Json | undefined;
};

const EXCERPT_CHARS = 200;
/** The number of equal characters that an excerpt has before the first different one. */
const LEADING_CHARS = 40;

const appendKey = (path: string, key: string) =>
  /^[a-z_$][\w$]*$/i.test(key) ? `${path}${path && '.'}${key}` : `${path}[${JSON.stringify(key)}]`;

/** Ignores the order of keys, and fields that are `undefined`. `isEquivalentText` can accept two unequal strings. */
export function findDifference(
  expected: unknown,
  actual: unknown,
  path = '',
  isEquivalentText?: (expected: string, actual: string) => boolean,
): Difference | undefined {
  if (expected === actual) return undefined;
  if (Array.isArray(expected) && Array.isArray(actual)) {
    for (let index = 0; index < Math.max(expected.length, actual.length); index++) {
      const difference = findDifference(expected[index], actual[index], `${path}[${index}]`, isEquivalentText);
      if (difference) return difference;
    }
    return undefined;
  }
  if (isObject(expected) && isObject(actual)) {
    for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
      const [left, right] = [expected, actual].map((value) => (Object.hasOwn(value, key) ? value[key] : undefined));
      const difference = left !== right && findDifference(left, right, appendKey(path, key), isEquivalentText);
      if (difference) return difference;
    }
    return undefined;
  }
  if (typeof expected === 'string' && typeof actual === 'string' && isEquivalentText?.(expected, actual))
    return undefined;
  return { path, expected: expected as Json, actual: actual as Json };
}

export function countEqualChars(a: string, b: string): number {
  let count = 0;
  while (count < a.length && a[count] === b[count]) count++;
  return count;
}

/** Returns one indented line per side, as JSON. A long value is cut to the part around its first different character. */
export function formatDifference({ expected, actual }: Difference, labels: readonly [string, string]): string {
  const texts = [expected, actual].map((value) => JSON.stringify(value) ?? '(absent)') as [string, string];
  const isLong = texts.some((text) => text.length > EXCERPT_CHARS);
  const start = isLong ? Math.max(0, countEqualChars(...texts) - LEADING_CHARS) : 0;
  const end = start + EXCERPT_CHARS;
  const labelWidth = Math.max(...labels.map((label) => label.length)) + 1;
  const formatLine = (text: string, index: number) =>
    `  ${`${labels[index]}:`.padEnd(labelWidth)} ${start > 0 ? '…' : ''}${text.slice(start, end)}${text.length > end ? '…' : ''}`;
  return texts.map(formatLine).join('\n').toWellFormed();
}
