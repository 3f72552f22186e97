/** Omits the middle of a text that exceeds `maxChars`, because the end of an output matters as much as its start. */
export function truncateMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const half = Math.floor(maxChars / 2);
  const marker = formatTruncationMarker(text.length - 2 * half, text.length);
  return `${text.slice(0, half)}${marker}${text.slice(text.length - half)}`.toWellFormed();
}

export const formatTruncationMarker = (omittedChars: number, totalChars: number): string =>
  `\n[truncated: ${omittedChars} of ${totalChars} characters cut here]\n`;

/** Joins the first `maxCount` items, and appends the count of the rest. */
export function formatList(items: readonly string[], maxCount: number, separator = ', '): string {
  const suffix = items.length > maxCount ? ` and ${items.length - maxCount} more` : '';
  return items.slice(0, maxCount).join(separator) + suffix;
}

/** Returns the bytes of percent-encoded text. Unlike `decodeURIComponent`, it keeps a malformed escape. */
export function decodePercentEscapes(text: string): Uint8Array {
  const toHex = (part: string, index: number) =>
    index % 2 === 1 ? part.replaceAll('%', '') : new TextEncoder().encode(part).toHex();
  return Uint8Array.fromHex(
    text
      .split(/((?:%[\da-f]{2})+)/i)
      .map(toHex)
      .join(''),
  );
}
