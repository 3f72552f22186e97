/** Where a text may be split, best first. Each match ends at the split offset. */
const BOUNDARIES = [
  // A blank line before an unindented one: a paragraph, or a top-level declaration in code.
  /\n[ \t]*\n(?=\S)/g,
  /\n[ \t]*\n/g,
  /[.!?]\n/g,
  /\n/g,
  /[.!?]["')\]]? |[。！？]/g,
  /\s/g,
];

export const DEFAULT_CHUNK_CHARS = 2000;

export interface TextSlice {
  readonly text: string;
  /** The number of line breaks before `text`. */
  readonly lineOffset: number;
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let index = text.indexOf('\n'); index !== -1; index = text.indexOf('\n', index + 1)) count++;
  return count;
}

/** Returns the last boundary of the best kind in `text` from `min` to `max`. */
function findSplitOffset(text: string, min: number, max: number): number {
  const range = text.slice(min, max);
  for (const boundary of BOUNDARIES) {
    const match = range.matchAll(boundary).toArray().at(-1);
    if (match) return min + match.index + match[0].length;
  }
  const splitsSurrogatePair = (text.codePointAt(max - 1) ?? 0) > 0xffff;
  return splitsSurrogatePair ? max - 1 : max;
}

/** Splits `text` into slices of at most `maxChars`, with no overlap. Blank slices are dropped. */
export function splitText(text: string, maxChars = DEFAULT_CHUNK_CHARS): TextSlice[] {
  const slices: TextSlice[] = [];
  const minChars = Math.floor(maxChars / 4);
  for (let start = 0, lineOffset = 0; start < text.length; ) {
    const end =
      text.length - start <= maxChars
        ? text.length
        : findSplitOffset(text, start + minChars, Math.min(start + maxChars, text.length - minChars));
    const slice = text.slice(start, end);
    // Leading blank lines are dropped, and the indentation of the first line is kept.
    const blankPrefix = slice.slice(0, slice.lastIndexOf('\n', slice.search(/\S|$/)) + 1);
    const content = slice.slice(blankPrefix.length).trimEnd();
    if (content) slices.push({ text: content, lineOffset: lineOffset + countLineBreaks(blankPrefix) });
    lineOffset += countLineBreaks(slice);
    start = end;
  }
  return slices;
}
