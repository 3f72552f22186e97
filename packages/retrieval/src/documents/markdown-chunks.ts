import { Lexer, type Token, type Tokens, type TokensList } from 'marked';
import type { Chunk } from '../indexes/search-index.ts';
import { countLineBreaks, splitText } from '../text/split-text.ts';

const FRONT_MATTER = /^---[ \t]*\n.*?\n---[ \t]*(\n|$)/s;
const MAX_HEADING_CHARS = 200;
const MAX_BLOCK_DEPTH = 16;

interface Heading {
  readonly depth: number;
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** Leaves deeply nested quotes and lists unparsed. Only top-level headings split a document, so their text is kept. */
class DepthLimitedLexer extends Lexer {
  #depth = 0;

  override blockTokens(source: string, tokens: Token[] = [], isLastParagraphClipped?: boolean): TokensList {
    if (this.#depth === MAX_BLOCK_DEPTH) return tokens as TokensList;
    this.#depth++;
    super.blockTokens(source, tokens, isLastParagraphClipped);
    this.#depth--;
    return tokens as TokensList;
  }
}

function findHeadings(markdown: string): Heading[] {
  const headings: Heading[] = [];
  // The last line of front matter would otherwise be a setext heading.
  let offset = FRONT_MATTER.exec(markdown)?.[0].length ?? 0;
  for (const token of new DepthLimitedLexer().blockTokens(markdown.slice(offset))) {
    // The lexer can change the whitespace at the end of a token, so lengths do not add up to offsets.
    const raw = token.raw.trim();
    const start = markdown.indexOf(raw, offset);
    if (start === -1) continue;
    offset = start + raw.length;
    if (token.type !== 'heading') continue;
    const { depth, text } = token as Tokens.Heading;
    headings.push({ depth, text: text.replace(/\s+/g, ' ').slice(0, MAX_HEADING_CHARS), start, end: offset });
  }
  return headings;
}

/**
 * Splits at headings first, so that an edit changes only the chunks of its section. A chunk's title is its heading
 * path. `hasLineNumbers` is false for Markdown that was converted from another format.
 */
export function chunkMarkdown(markdown: string, maxChars: number, hasLineNumbers: boolean): Chunk[] {
  const headings = [{ depth: 7, text: '', start: 0, end: 0 }, ...findHeadings(markdown)];
  let ancestors: Heading[] = [];
  let nextLine = 1;
  return headings.flatMap((current, index) => {
    const next = headings[index + 1];
    const [section, firstLine] = [markdown.slice(current.start, next?.start), nextLine];
    nextLine += countLineBreaks(section);
    ancestors = [...ancestors.filter(({ depth }) => depth < current.depth), current];
    // A heading with no text of its own is in the titles of its subsections.
    if (next && next.depth > current.depth && !markdown.slice(current.end, next.start).trim()) return [];
    const heading = ancestors
      .map(({ text }) => text)
      .filter(Boolean)
      .join(' > ');
    return splitText(section, maxChars).map(({ text, lineOffset }) => ({
      text,
      ...(heading && { title: heading }),
      location: { ...(heading && { heading }), ...(hasLineNumbers && { line: firstLine + lineOffset }) },
    }));
  });
}
