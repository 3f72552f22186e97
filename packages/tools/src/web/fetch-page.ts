import { truncateMiddle } from '@keelson/core/extend';
import { decodeBody } from './decode-body.ts';
import { decompressBody, downloadUrl, type NetworkOptions } from './download.ts';
import { htmlToText } from './html-text.ts';
import { readBody } from './read-body.ts';

const TEXT_TYPE = /^$|^text\/|[/+-](json|ndjson|xml|yaml|toml|javascript|sh|sql)$|^application\/octet-stream$/;
const ERROR_BODY_CHARS = 1000;

interface PageOptions extends NetworkOptions {
  readonly maxBytes: number;
  readonly maxChars: number;
}

export async function fetchPage(
  { url: requestedUrl, offset = 0 }: { url: string; offset?: number },
  options: PageOptions,
  signal: AbortSignal,
): Promise<string> {
  const { maxBytes, maxChars } = options;
  const { url, response } = await downloadUrl(requestedUrl, options, signal);
  const contentType = response.headers['content-type'] ?? '';
  const type = contentType.replace(/;.*/, '').trim().toLowerCase();
  const statusError = (response.statusCode as number) >= 300 && `${url} answered HTTP ${response.statusCode}.`;
  const createNotTextError = () =>
    new Error(statusError || `${url} is ${type || 'binary data'}, which cannot be read as text.`);
  if (!TEXT_TYPE.test(type)) throw createNotTextError();

  const { bytes, isTruncated } = await readBody(decompressBody(response), maxBytes).catch((cause) => {
    throw new Error(statusError || `The body of ${url} was cut short or is corrupt.`, { cause });
  });
  const prefix = bytes.toString('latin1', 0, 2048);
  const isHtml = type.includes('html') || (!type && /^\s*<(!doctype )?html/i.test(prefix));
  const source = decodeBody(bytes, contentType, isHtml);
  if (source.slice(0, 2048).includes('\0')) throw createNotTextError();
  const end = offset + maxChars;
  const text = isHtml ? await htmlToText(source, { signal, base: url, targetChars: end }) : source;
  if (statusError) throw new Error(`${statusError}\n${truncateMiddle(text, ERROR_BODY_CHARS)}`.trim());
  if (offset > 0 && offset >= text.length) throw new Error(`The text ends at offset ${text.length}.`);

  const lines = [text.slice(offset, end).toWellFormed() || '(The page has no text. It may need JavaScript.)'];
  if (url.href !== new URL(requestedUrl).href) lines.unshift(`[Redirected to ${url}]`);
  if (end < text.length) lines.push(`[truncated: there is more. Use offset ${end} to go on]`);
  else if (isTruncated) lines.push(`[truncated: only the first ${maxBytes} bytes of the page were read]`);
  return lines.join('\n');
}
