import sniffEncoding from 'html-encoding-sniffer';

const CHARSET = /charset\s*=\s*["']?([\w-]+)/i;
/** Browsers also honor a `<meta charset>` after the standard's 1,024 bytes, by parsing the page again. */
const MAX_PRESCAN_BYTES = 2 ** 18;

export function decodeBody(bytes: Buffer, contentType: string, isHtml: boolean): string {
  const encoding = sniffEncoding(bytes, {
    transportLayerEncodingLabel: CHARSET.exec(contentType)?.[1],
    defaultEncoding: 'UTF-8',
    ...(isHtml ? { maxPrescanBytes: MAX_PRESCAN_BYTES } : { xml: true }),
  });
  // `stream` omits a final character that `maxBytes` truncated.
  return new TextDecoder(encoding).decode(bytes, { stream: true });
}
