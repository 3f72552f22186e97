import { createInputError } from '../common/errors.ts';
import { validateOptionNames } from '../common/options.ts';
import { decodePercentEscapes } from '../common/text.ts';
import type { Attachment } from '../types/message.ts';

/** An image or a file: `data` (bytes or base64) with its `mediaType`, or an http(s) or data `url`. */
export interface AttachmentInput {
  readonly type: 'image' | 'file';
  readonly data?: string | Uint8Array;
  readonly url?: string | URL;
  readonly mediaType?: string;
  readonly filename?: string;
}

const TEXT_FILE = /^text\/|^application\/(.+\+)?(json|xml|yaml)\b/;

/** Returns the content of a text file, or `undefined` for another attachment. Guards and providers treat it as text. */
export function decodeTextFile({ type, data, mediaType }: Attachment): string | undefined {
  if (type !== 'file' || data === undefined || !TEXT_FILE.test(mediaType)) return undefined;
  return new TextDecoder().decode(Uint8Array.fromBase64(data));
}

export const replaceFileText = (file: Attachment, text: string) =>
  ({ ...file, data: new TextEncoder().encode(text || '\n').toBase64() }) as Attachment;

/** Validates an attachment before it is stored: one that cannot be encoded would fail every later request. */
export function toAttachment(part: AttachmentInput, subject: string): Attachment {
  if (part?.type !== 'image' && part?.type !== 'file')
    throw createInputError(`${subject} must have the type 'image' or 'file'.`);
  validateOptionNames(subject, part, ['type', 'data', 'url', 'mediaType', 'filename']);
  const { type, filename } = part;
  let { data, mediaType } = part;
  if (data !== undefined && part.url !== undefined)
    throw createInputError(`${subject} has both data and a url. Pass one.`);
  const url = part.url?.toString() ?? (typeof data === 'string' ? data : '');
  if (/^https?:\/\//i.test(url)) return { type, url, mediaType, filename };
  const inline = /^data:([^;,]*)(;[^,]*)?,/i.exec(url);
  if (inline) {
    const payload = url.slice(inline[0].length);
    const isBase64 = /;base64$/i.test(inline[2] ?? '');
    data = isBase64 && !payload.includes('%') ? payload : decodePercentEscapes(payload);
    if (isBase64 && typeof data !== 'string') data = new TextDecoder().decode(data);
    mediaType = inline[1] || mediaType || 'text/plain';
  }
  data = data instanceof Uint8Array ? data.toBase64() : normalizeBase64(data);
  if (!data) {
    throw createInputError(
      `${subject} needs an http(s) url, or data as bytes or base64. Read a local file and pass its bytes.`,
    );
  }
  if (typeof mediaType !== 'string' || !mediaType)
    throw createInputError(`${subject} needs a mediaType, such as "image/png" or "application/pdf".`);
  return { type, data, mediaType: (type === 'image' && detectImageType(data)) || mediaType, filename };
}

/** The signatures, in hexadecimal, of the image formats that model APIs accept. */
const IMAGE_SIGNATURES = Object.entries({
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
});

/** Returns the media type of an image that model APIs accept. They reject one whose declared type differs from its bytes. */
export function detectImageType(base64: string): string | undefined {
  const header = Uint8Array.fromBase64(base64.slice(0, 16)).toHex();
  return IMAGE_SIGNATURES.find(([, signature]) => signature.test(header))?.[0];
}

/** Converts line-wrapped, unpadded or URL-safe base64 to the standard form. Returns `undefined` for other text. */
function normalizeBase64(text: unknown): string | undefined {
  if (typeof text !== 'string') return undefined;
  const joined = text
    .split('\n')
    .map((line) => line.trim())
    .join('');
  const digits = /^([\w+/-]+)={0,2}$/.exec(joined)?.[1];
  if (!digits || digits.length % 4 === 1) return undefined;
  return digits
    .replaceAll('-', '+')
    .replaceAll('_', '/')
    .padEnd(Math.ceil(digits.length / 4) * 4, '=');
}
