import type { Json } from '@keelson/core';
import { isObject, parseJsonExact } from '@keelson/core/extend';

/** Returns a string unchanged, and any other value as JSON. */
export const toText = (value: unknown): string =>
  typeof value === 'string'
    ? value
    : (JSON.stringify(value, (_key, field) => (typeof field === 'bigint' ? String(field) : field)) ?? '');

/** Returns the text of an input. An attachment appears as its type and name, without its data. */
export function describeInput(input: unknown): string {
  if (isObject(input) && Array.isArray(input.prompt)) return describeInput(input.prompt);
  const isPrompt = Array.isArray(input) && input.every((part) => ['text', 'image', 'file'].includes(part?.type));
  if (!isPrompt) return toText(input);
  return input.map(({ type, text, filename }) => text ?? (filename ? `[${type} ${filename}]` : `[${type}]`)).join('\n');
}

/** Returns an expected value as JSON. A pattern appears as its source. */
export function describeExpected(expected: unknown): Json {
  if (Array.isArray(expected)) return expected.map(describeExpected);
  if (typeof expected === 'string' || expected instanceof RegExp) return String(expected);
  return (parseJsonExact(toText(expected)) ?? null) as Json;
}

/** Returns `text` on one line of at most `maxChars` UTF-16 code units. */
export function toSingleLine(text: string, maxChars: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length <= maxChars ? line : `${line.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
