import { containsPlaceholder } from './placeholders.ts';

export const MAX_EDIT_BYTES = 256 * 2 ** 20;

const normalizeLineEndings = (text: string) => text.replaceAll('\r\n', '\n');

/** Returns a function that converts ascending offsets in `normalizeLineEndings(text)` to offsets in `text`. */
function createOffsetConverter(text: string): (normalizedOffset: number) => number {
  let crlfCount = 0;
  let nextCrlf = text.indexOf('\r\n');
  return (normalizedOffset) => {
    for (; nextCrlf !== -1 && nextCrlf < normalizedOffset + crlfCount; crlfCount++)
      nextCrlf = text.indexOf('\r\n', nextCrlf + 2);
    return normalizedOffset + crlfCount;
  };
}

function getLineNumber(text: string, offset: number): number {
  let line = 1;
  for (let index = text.indexOf('\n'); index !== -1 && index < offset; index = text.indexOf('\n', index + 1)) line++;
  return line;
}

/**
 * Replaces the only match of `oldText` or, with `shouldReplaceAll`, each one that does not overlap an earlier one. LF and
 * CRLF match each other, and the file's line endings are preserved. `line` is that of the first match.
 */
export function replaceText(
  text: string,
  oldText: string,
  newText: string,
  shouldReplaceAll: boolean,
): { text: string; line: number; matchCount: number } {
  const [normalizedText, normalizedOld, normalizedNew] = [
    normalizeLineEndings(text),
    normalizeLineEndings(oldText),
    normalizeLineEndings(newText),
  ];
  const start = normalizedText.indexOf(normalizedOld);
  if (start === -1) {
    const advice = containsPlaceholder(oldText)
      ? ' A redaction placeholder, a truncation marker or U+FFFD is not in the file: match only the text before or after it.'
      : '';
    throw new Error(
      `old_text was not found. Read the file again and copy the text exactly, with its indentation.${advice}`,
    );
  }
  const line = getLineNumber(normalizedText, start);
  const secondStart = shouldReplaceAll ? -1 : normalizedText.indexOf(normalizedOld, start + 1);
  if (secondStart !== -1) {
    const lines = `lines ${line} and ${getLineNumber(normalizedText, secondStart)}`;
    throw new Error(
      `old_text matches more than once, first on ${lines}. Add the lines around it to make it unique, or set replace_all.`,
    );
  }
  if (normalizedOld === normalizedNew)
    throw new Error('old_text and new_text are the same, so there is nothing to change.');

  // Rewrite only the differing range, so that context lines keep their endings in a file with mixed line endings.
  const minLength = Math.min(normalizedOld.length, normalizedNew.length);
  let prefixLength = 0;
  let suffixLength = 0;
  while (prefixLength < minLength && normalizedOld[prefixLength] === normalizedNew[prefixLength]) prefixLength++;
  while (
    prefixLength + suffixLength < minLength &&
    normalizedOld.at(-1 - suffixLength) === normalizedNew.at(-1 - suffixLength)
  )
    suffixLength++;
  const lfText = normalizedNew.slice(prefixLength, normalizedNew.length - suffixLength);
  const crlfText = lfText.replaceAll('\n', '\r\n');

  const toOriginalOffset = createOffsetConverter(text);
  const lastNewline = text.lastIndexOf('\n');
  let result = '';
  let copiedLength = 0;
  let matchCount = 0;
  let lineEnd = -1;
  for (let index = start; index !== -1; index = normalizedText.indexOf(normalizedOld, index + normalizedOld.length)) {
    const from = toOriginalOffset(index + prefixLength);
    if (lineEnd < from) lineEnd = from > lastNewline ? lastNewline : text.indexOf('\n', from);
    result += text.slice(copiedLength, from) + (text[lineEnd - 1] === '\r' ? crlfText : lfText);
    if (result.length > MAX_EDIT_BYTES)
      throw new Error(`Nothing was written: the edited file would be larger than ${MAX_EDIT_BYTES / 2 ** 20} MB.`);
    copiedLength = toOriginalOffset(index + normalizedOld.length - suffixLength);
    matchCount++;
  }
  return { text: result + text.slice(copiedLength), line, matchCount };
}
