import type { Completion, JsonObject, ModelInfo, ProviderErrorCode } from '@keelson/core';
import { isObject, parseJsonExact } from '@keelson/core/extend';

// A cassette is JSON Lines. No line depends on its position, so two versions of a file merge by taking the lines of both.

const FORMAT = 'keelson-cassette';
const VERSION = 1;
export const HEADER_LINE = JSON.stringify({ format: FORMAT, version: VERSION });

/** A replay uses the limits and the price that the model had, which a provider may load over the network. */
export interface ModelLine {
  readonly type: 'model';
  readonly model: ModelInfo;
}

/** All of a request except its messages and `maxTokens`. `id` is a digest of `request`. */
export interface SettingsLine {
  readonly type: 'settings';
  readonly id: string;
  readonly request: JsonObject;
}

export interface CallLine {
  readonly type: 'call';
  /** A digest of all the messages of the request. */
  readonly id: string;
  readonly settings: string;
  /** Set if the outcome depends on it: the response was truncated, or the request was refused. */
  readonly maxTokens?: number;
  /** The id of the call whose messages precede `messages`. */
  readonly after?: string;
  readonly messages: readonly JsonObject[];
  readonly response?: Completion;
  readonly error?: { readonly code: ProviderErrorCode; readonly message: string; readonly status?: number };
}

export type CassetteLine = ModelLine | SettingsLine | CallLine;

export const formatModelName = ({ provider, id }: ModelInfo): string => `${provider}/${id}`;

export const getCallKey = ({ id, settings, maxTokens }: Pick<CallLine, 'id' | 'settings' | 'maxTokens'>): string =>
  `${id} ${settings} ${maxTokens ?? ''}`;

function isCassetteLine(value: Record<string, unknown>): boolean {
  if (value.type === 'model') return isObject(value.model);
  if (value.type === 'settings') return typeof value.id === 'string' && isObject(value.request);
  const hasOutcome = isObject(value.error) || (isObject(value.response) && isObject(value.response.message));
  const hasIds = typeof value.id === 'string' && typeof value.settings === 'string';
  return value.type === 'call' && hasIds && Array.isArray(value.messages) && hasOutcome;
}

/** Returns the problem with a line instead, as the rest of a sentence, or `undefined` for a header. */
export function parseLine(text: string, isFirst: boolean): CassetteLine | string | undefined {
  if (/^([<=>|])\1{6}/.test(text))
    return 'is a merge conflict marker. Keep the lines of both sides, and delete only the markers';
  const value = parseJsonExact(text);
  if (isObject(value) && value.format === FORMAT)
    return value.version === VERSION
      ? undefined
      : `states the format version ${JSON.stringify(value.version)}, and this release reads version ${VERSION}. Update Keelson`;
  if (isFirst) return `must be ${HEADER_LINE}. Check the path, and that no formatter has changed the file`;
  if (value === undefined) return 'is cut short or is not valid JSON. Delete that line, and record it again';
  if (isObject(value) && isCassetteLine(value)) return value as unknown as CassetteLine;
  return 'is not a model, settings or call line. Delete that line, and record it again';
}

/** Orders calls by their keys, each followed by the calls that continue its conversation. */
export function sortCalls(calls: Iterable<CallLine>): CallLine[] {
  const byKey = [...calls].map((call) => ({ call, key: getCallKey(call) })).sort((a, b) => (a.key < b.key ? 1 : -1));
  const reversed = byKey.map(({ call }) => call);
  const ids = new Set(reversed.map(({ id }) => id));
  const callsByParent = Map.groupBy(reversed, ({ after }) => (after !== undefined && ids.has(after) ? after : ''));
  const sorted: CallLine[] = [];
  const stack = callsByParent.get('') ?? [];
  callsByParent.delete('');
  for (let call = stack.pop(); call; call = stack.pop()) {
    sorted.push(call);
    for (const child of callsByParent.get(call.id) ?? []) stack.push(child);
    callsByParent.delete(call.id);
  }
  // Calls remain only if an edit has made `after` circular.
  return sorted.concat([...callsByParent.values()].flat());
}
