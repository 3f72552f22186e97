import { stem } from 'porter2';
import { STOP_WORDS } from './stop-words.ts';

// Stored indexes contain these terms: a change to `analyzeText` requires a new `FORMAT_VERSION`.

/** Scripts that do not separate words with spaces, and Hangul, which attaches particles to words. */
const UNSPACED = String.raw`[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]&&[\p{L}\p{M}\p{N}]]`;
const TOKEN = new RegExp(
  String.raw`${UNSPACED}+|[[\p{L}\p{M}\p{N}]--${UNSPACED}]+|[\p{Extended_Pictographic}\p{Sc}]`,
  'gv',
);
const UNSPACED_START = new RegExp(`^${UNSPACED}`, 'v');
const ASCII_TOKEN = /[a-zA-Z0-9]+/g;
const LOWERCASE_WORD = /^[a-z]+$/;
const NON_ASCII = /[^\0-\x7f]/;
/** Latin and Greek accents, Hebrew and Arabic vowel marks, variation selectors, soft hyphens and joiners. */
const IGNORED_MARKS =
  /[\u0300-\u036f]|[\u0591-\u05bd]|[\u05c1-\u05c2]|[\u064b-\u065f]|[\ufe00-\ufe0f]|\u0640|\xad|\u200c|\u200d|\u2060/g;
const CASE_BOUNDARY = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

const MAX_TERM_CHARS = 64;
export const MAX_QUERY_TERMS = 256;

let wordSegmenter: Intl.Segmenter | undefined;

function tokenize(text: string): string[] {
  if (!NON_ASCII.test(text)) return text.match(ASCII_TOKEN) ?? [];
  const folded = text.normalize('NFKD').replace(IGNORED_MARKS, '').normalize('NFC');
  return folded.replaceAll('$', ' ').match(TOKEN) ?? [];
}

function toTerm(word: string): string {
  const term = word.toLowerCase().replaceAll('ß', 'ss').slice(0, MAX_TERM_CHARS).toWellFormed();
  return LOWERCASE_WORD.test(term) ? stem(term) : term;
}

/** Returns `word`, followed by its parts if it is an identifier such as `parseHTTPHeader`. */
function splitIdentifier(word: string): string[] {
  const parts = word.split(CASE_BOUNDARY);
  return parts.length > 1 ? [word, ...parts] : parts;
}

const listBigrams = (characters: readonly string[]) => characters.slice(1).map((next, i) => characters[i] + next);

function appendTokenTerms(terms: string[], token: string): void {
  if (LOWERCASE_WORD.test(token)) terms.push(stem(token.slice(0, MAX_TERM_CHARS)));
  else if (UNSPACED_START.test(token)) for (const term of [...token, ...listBigrams([...token])]) terms.push(term);
  else for (const word of splitIdentifier(token)) terms.push(toTerm(word));
}

/**
 * Returns the terms to index for `text`, with repeats. Case and accents are folded, English words are stemmed, and
 * scripts without spaces yield characters and bigrams. A term has no whitespace and no ASCII punctuation.
 */
export function analyzeText(text: string): string[] {
  const terms: string[] = [];
  for (const token of tokenize(text)) appendTokenTerms(terms, token);
  return terms;
}

/** A single character is a query term only where it is a word, so that 東京 does not match 京都. */
function listUnspacedQueryWords(token: string): string[] {
  const characters = [...token].slice(0, MAX_QUERY_TERMS);
  if (characters.length === 1) return characters;
  wordSegmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
  const words = Array.from(wordSegmenter.segment(characters.join('')), ({ segment }) => segment);
  return [...listBigrams(characters), ...words.filter((word) => /^\p{sc=Han}$/u.test(word))];
}

/** Returns the distinct terms to search for. Stop words are dropped, except acronyms such as `IT`, if others remain. */
export function analyzeQuery(query: string): string[] {
  const hasLowercase = /\p{Ll}/u.test(query);
  const words = tokenize(query).flatMap((token) =>
    UNSPACED_START.test(token) ? listUnspacedQueryWords(token) : splitIdentifier(token),
  );
  const keywords = words.filter(
    (word) => !STOP_WORDS.has(word.toLowerCase()) || (hasLowercase && /^[A-Z]{2,}$/.test(word)),
  );
  return [...new Set((keywords.length > 0 ? keywords : words).map(toTerm))].slice(0, MAX_QUERY_TERMS);
}
