import { globSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { marked } from 'marked';

export const ROOT = resolve(import.meta.dirname, '../..');

/** The paths of the manual's pages, relative to the repository. */
export const PAGES = globSync(['*.md', 'docs/*.md'], { cwd: ROOT }).sort();

export const readPage = (page) => readFileSync(resolve(ROOT, page), 'utf8');

/** Returns every token of a Markdown text, including the nested ones, in document order. */
export function listTokens(text) {
  const tokens = [];
  marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token));
  return tokens;
}

const CODE_BLOCK = /^(?: *<!-- example: (?<marker>.*?) -->\n+)? *```(?<language>\w*)\n(?<code>[\s\S]*?)^ *```/gm;
const MARKER = /^(?:not run, (?<exemptionReason>.+)|throws (?<errorCode>\w+)|(?<keepsRunning>keeps running))$/;

/**
 * Returns the fenced code blocks of a page, with the fields of the marker before each. CONTRIBUTING.md lists the markers.
 * `fileName` is set if the first line of the block is a comment that has only a file name.
 */
export function listCodeBlocks(text) {
  return Array.from(text.matchAll(CODE_BLOCK), ({ groups: { marker, language, code }, index }) => {
    const line = text.slice(0, index).split('\n').length;
    const markerFields = marker === undefined ? {} : MARKER.exec(marker)?.groups;
    if (!markerFields) throw new Error(`The marker "${marker}" on line ${line} does not match ${MARKER}.`);
    return { line, language, code, fileName: /^\/\/ ([\w.-]+\.ts)\n/.exec(code)?.[1], ...markerFields };
  });
}
