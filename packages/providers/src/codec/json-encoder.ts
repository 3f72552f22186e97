import { type JsonObject, oncePerSealed, type ToolDefinition } from '@keelson/core';
import type { BodyEncoding, EncodedBody } from '../http/body-encoding.ts';
import type { CodecOptions } from './codec.ts';

/** Each copy of a longer string allocates new memory pages, which costs more than the copy itself. */
const SLICE_CHARS = 16_384;

/** Like `JSON.stringify`, but replaces lone surrogates, which some APIs reject, with U+FFFD. */
export function stringifyJson<T>(value: T): string {
  const text = JSON.stringify(value);
  // `JSON.stringify` escapes only lone surrogates.
  return text.includes('\\ud')
    ? text.replace(/\\\\|\\ud[89a-f]../g, (match) => (match.length > 2 ? '\ufffd' : match))
    : text;
}

/** Appends `items` to a comma-separated `list`. Unlike `join`, it defers the copy until the body is sent. */
export const appendItems = (list: EncodedBody, items: EncodedBody): EncodedBody =>
  list && items ? (`${list},${items}` as EncodedBody) : list || items;

export const EMPTY_LIST = '' as EncodedBody;

/** `prefix` and `suffix` must be ASCII, which every encoding leaves unchanged. */
export const wrapEncoded = (prefix: string, encoded: EncodedBody, suffix: string) =>
  `${prefix}${encoded}${suffix}` as EncodedBody;

export const wrapInArray = (list: EncodedBody): EncodedBody => wrapEncoded('[', list, ']');

function hasLongText(value: unknown): boolean {
  if (typeof value !== 'object') return typeof value === 'string' && value.length > SLICE_CHARS;
  if (Array.isArray(value)) return value.some(hasLongText);
  for (const key in value) if (hasLongText(value[key as keyof typeof value])) return true;
  return false;
}

export class StringParts {
  readonly parts: readonly string[];

  constructor(parts: readonly string[]) {
    this.parts = parts;
  }

  toJSON(): string {
    return this.parts.join('');
  }
}

/** Represents the concatenation of `parts` in a value for `encodeJson`, which encodes them without joining them. */
export const createStringParts = (...parts: string[]): StringParts => new StringParts(parts);

/** `T`, with `StringParts` allowed wherever any string is. */
export type Encodable<T> = T extends string
  ? string extends T
    ? T | StringParts
    : T
  : T extends object
    ? { [Key in keyof T]: Encodable<T[Key]> }
    : T;

/** Serializes and encodes `value`. A long string, such as a document or image, is encoded in slices. */
export function encodeJson<T>(value: T, encoding: BodyEncoding): EncodedBody {
  if (!hasLongText(value)) return encoding.encode(stringifyJson(value));
  if (typeof value === 'string') return encodeString([value], encoding);
  if (value instanceof StringParts) return encodeString(value.parts, encoding);
  if (Array.isArray(value)) return wrapInArray(encodeItems(value, encoding));
  let members = EMPTY_LIST;
  for (const key in value) {
    if (value[key] !== undefined)
      members = appendItems(members, `${encodeJson(key, encoding)}:${encodeJson(value[key], encoding)}` as EncodedBody);
  }
  return wrapEncoded('{', members, '}');
}

function encodeString(parts: readonly string[], { encode }: BodyEncoding): EncodedBody {
  let text = '';
  for (const part of parts) {
    for (let start = 0, end = 0; start < part.length; start = end) {
      end += SLICE_CHARS;
      // Do not split a surrogate pair.
      if ((part.codePointAt(end - 1) ?? 0) > 0xffff) end++;
      const encoded = encode(part.slice(start, end));
      const escaped = JSON.stringify(encoded).slice(1, -1);
      // If nothing was escaped, as in base64, discard the copy.
      text += escaped.length === encoded.length ? encoded : escaped;
    }
  }
  return `"${text}"` as EncodedBody;
}

const encodeItems = (items: readonly unknown[], encoding: BodyEncoding): EncodedBody =>
  items.reduce<EncodedBody>((list, item) => appendItems(list, encodeJson(item ?? null, encoding)), EMPTY_LIST);

/**
 * Creates an encoder from a sealed value to one or more wire items. Results are shared by all providers with the same
 * `cacheKey`, because a provider may be created per request.
 */
export function createCachedEncoder<T extends object, Wire>(
  { cacheKey, encoding }: CodecOptions,
  kind: string,
  toWire: (value: T) => Wire | Wire[],
): (value: T) => EncodedBody {
  return oncePerSealed((value: T) => {
    const wire = toWire(value);
    return Array.isArray(wire) ? encodeItems(wire, encoding) : encodeJson(wire, encoding);
  }, `${kind} ${cacheKey}`);
}

/** Creates the encoder of a request's `tools` member. `groupTools` converts the list of function tools to its items. */
export function createToolListEncoder<Wire>(
  options: CodecOptions,
  toWire: (tool: ToolDefinition) => Wire,
  groupTools = (list: EncodedBody) => list,
) {
  const encodeTool = createCachedEncoder(options, 'tool', toWire);
  const encodeList = oncePerSealed((tools: readonly ToolDefinition[]) =>
    groupTools(tools.map(encodeTool).join() as EncodedBody),
  );
  return (tools: readonly ToolDefinition[] | undefined, providerTools: readonly JsonObject[] | undefined) => {
    const list = appendItems(
      tools ? encodeList(tools) : EMPTY_LIST,
      providerTools ? encodeItems(providerTools, options.encoding) : EMPTY_LIST,
    );
    return list ? wrapInArray(list) : undefined;
  };
}
