import { getErrorMessage } from '@keelson/core/extend';
import { MAX_READ_BYTES } from './read.ts';
import { createPrefilter } from './required-literals.ts';
import { formatPath } from './walk.ts';

const MAX_EXCERPT_CHARS = 300;
const CARRIAGE_RETURN = 13;
const NON_ASCII_BYTE = /[\x80-\xff]/;

export interface PatternInput {
  readonly pattern: string;
  readonly literal?: boolean;
  readonly ignore_case?: boolean;
}

/** Complete lines of one file. */
export interface Block {
  readonly path: string;
  readonly firstLine: number;
  readonly text: string;
  /** If not, `text` has the UTF-8 bytes as Latin-1 characters, which takes only a copy. */
  readonly isDecoded: boolean;
}

function compilePattern({ pattern, literal, ignore_case }: PatternInput): RegExp {
  // A leading `.*` does not affect whether a line matches, and takes quadratic time on a long line.
  const source = literal ? RegExp.escape(pattern) : pattern.replace(/^(\.\*\??)+/, '');
  try {
    return new RegExp(source, (ignore_case ? 'i' : '') + (!literal && /\\[pPu]\{/.test(source) ? 'u' : ''));
  } catch (error) {
    throw new Error(`${getErrorMessage(error)}. Use JavaScript's syntax, or set literal to search for plain text.`);
  }
}

/** In a line that `read_file` cannot show at once, the excerpt ends with the `byte_offset` at which it starts. */
function formatExcerpt(line: string, matchIndex: number): string {
  const from = line.length > MAX_EXCERPT_CHARS ? Math.max(0, matchIndex - MAX_EXCERPT_CHARS / 3) : 0;
  const to = from + MAX_EXCERPT_CHARS;
  const excerpt = `${from > 0 ? '…' : ''}${line.slice(from, to)}${to < line.length ? '…' : ''}`.toWellFormed();
  const hasOffset = Buffer.byteLength(line) > MAX_READ_BYTES && !line.includes('\uFFFD');
  return hasOffset ? `${excerpt} [byte_offset ${Buffer.byteLength(line.slice(0, from))}]` : excerpt;
}

/** Counts the line breaks in a range of `text`. */
export function countNewlines(text: string, from = 0, to = text.length): number {
  let count = 0;
  for (let index = text.indexOf('\n', from); index !== -1 && index < to; index = text.indexOf('\n', index + 1)) count++;
  return count;
}

/** Finds the lines that match a pattern. Only those that contain the pattern's required literals are decoded and tried. */
export class LineMatcher {
  readonly #regex: RegExp;
  readonly #prefilter: RegExp | undefined;

  constructor(input: PatternInput) {
    this.#regex = compilePattern(input);
    this.#prefilter = createPrefilter(this.#regex);
  }

  createBlock(path: string, firstLine: number, bytes: Buffer): Block {
    const isDecoded = !this.#prefilter;
    return { path, firstLine, text: bytes.toString(isDecoded ? 'utf8' : 'latin1'), isDecoded };
  }

  /** Takes linear time, so it needs no timeout. */
  canMatch({ text }: Block): boolean {
    return this.#findCandidateLine(text, 0) < text.length;
  }

  /** Appends `path:line: text` to `matches` for each matching line, until that has `maxCount` items. */
  collectMatches({ path, firstLine, text, isDecoded }: Block, matches: string[], maxCount: number): void {
    let [lineNumber, countedOffset] = [firstLine, 0];
    for (let from = this.#findCandidateLine(text, 0); from < text.length && matches.length < maxCount; ) {
      const newline = text.indexOf('\n', from);
      const end = newline === -1 ? text.length : newline;
      const rawLine = text.slice(from, text.charCodeAt(end - 1) === CARRIAGE_RETURN ? end - 1 : end);
      const line = isDecoded || !NON_ASCII_BYTE.test(rawLine) ? rawLine : Buffer.from(rawLine, 'latin1').toString();
      if (this.#regex.test(line)) {
        lineNumber += countNewlines(text, countedOffset, from);
        countedOffset = from;
        matches.push(`${formatPath(path)}:${lineNumber}: ${formatExcerpt(line, line.search(this.#regex))}`);
      }
      from = this.#findCandidateLine(text, end + 1);
    }
  }

  /** Returns the start of the first line from `lineStart` that may match, or else an offset past the last line. */
  #findCandidateLine(text: string, lineStart: number): number {
    const prefilter = this.#prefilter;
    if (!prefilter) return lineStart;
    prefilter.lastIndex = lineStart;
    return prefilter.test(text) ? text.lastIndexOf('\n', prefilter.lastIndex - 1) + 1 : text.length;
  }
}
