import { hash } from 'node:crypto';
import { MAX_JSON_DEPTH } from '@keelson/core/extend';

const computeDigest = (data: string | Uint8Array) => hash('sha256', data, 'base64url').slice(0, 22);

/**
 * Returns a digest of any value, which ignores key order and `undefined` fields. A function counts as its source text.
 * `digests` memoizes objects, so that a context which many cases share is read once.
 */
export function computeFingerprint(value: unknown, digests = new Map<object, string>(), depth = 0): string {
  if (typeof value === 'function') return computeDigest(String(value));
  if (typeof value !== 'object' || value === null) return `${typeof value} ${JSON.stringify(String(value))}`;
  if (depth > MAX_JSON_DEPTH) return 'truncated';
  const known = digests.get(value);
  if (known !== undefined) return known;
  digests.set(value, 'circular');
  const digest = computeDigest(serializeObject(value, (field) => computeFingerprint(field, digests, depth + 1)));
  digests.set(value, digest);
  return digest;
}

function serializeObject(value: object, serializeField: (field: unknown) => string): string | Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (value instanceof RegExp) return String(value);
  if (Array.isArray(value) || value instanceof Map || value instanceof Set)
    return `[${Array.from(value as Iterable<unknown>, serializeField)}]`;
  if ('toJSON' in value && typeof value.toJSON === 'function') return serializeField(value.toJSON());
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  fields.sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${fields.map(([key, field]) => `${JSON.stringify(key)}:${serializeField(field)}`)}}`;
}
