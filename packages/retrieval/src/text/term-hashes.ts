import { analyzeText } from './analyzer.ts';

const CACHE_SLOTS = 2 ** 16;
const SLOT_LENGTH = 3;
const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
const CHECKSUM_PRIME = 0x2c1b3c6d;

/** A direct-mapped cache of 768 kB. A slot has a word's hash, its checksum and the hash of its only term, but no text. */
let wordCache: Int32Array | undefined;

/** ASCII characters other than letters and digits end a token, whatever the script. */
const isWordCode = (code: number) =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57) || code > 127;

/** The 32-bit FNV-1a hash of the UTF-16 code units. */
export function hashTerm(term: string): number {
  let hash = FNV_OFFSET;
  for (let i = 0; i < term.length; i++) hash = Math.imul(hash ^ term.charCodeAt(i), FNV_PRIME);
  return hash;
}

/**
 * Returns `analyzeText(text).map(hashTerm)`, and allocates no string for a cached word. Use it to compare texts where a
 * rare collision is harmless.
 */
export function listTermHashes(text: string): number[] {
  wordCache ??= new Int32Array(CACHE_SLOTS * SLOT_LENGTH);
  const cache = wordCache;
  const hashes: number[] = [];
  for (let end = 0; end < text.length; end++) {
    const start = end;
    let hash = FNV_OFFSET;
    let checksum = 1;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (!isWordCode(code)) break;
      hash = Math.imul(hash ^ code, FNV_PRIME);
      checksum = Math.imul(checksum ^ code, CHECKSUM_PRIME);
    }
    if (end === start) continue;
    const offset = SLOT_LENGTH * ((hash ^ (hash >>> 16)) & (CACHE_SLOTS - 1));
    if (cache[offset] === hash && cache[offset + 1] === checksum) {
      hashes.push(cache[offset + 2] as number);
      continue;
    }
    const terms = analyzeText(text.slice(start, end));
    for (const term of terms) hashes.push(hashTerm(term));
    if (terms.length !== 1) continue;
    cache[offset] = hash;
    cache[offset + 1] = checksum;
    cache[offset + 2] = hashes.at(-1) as number;
  }
  return hashes;
}
