import { FIELDS } from '../indexes/chunk-terms.ts';
import type { ChunkMatch } from '../indexes/search-index.ts';
import { analyzeQuery } from '../text/analyzer.ts';
import { hashTerm, listTermHashes } from '../text/term-hashes.ts';

const COVERAGE_MATCH_COUNT = 3;

/** Returns the weighted sum of the two rankings, with each one's scores normalized to the range 0 to 1. */
export function fuseMatches(
  textMatches: readonly ChunkMatch[],
  vectorMatches: readonly ChunkMatch[],
  vectorWeight: number,
): ChunkMatch[] {
  const fused = new Map<string, ChunkMatch>();
  function addScores(matches: readonly ChunkMatch[], weight: number, floor: number): void {
    const range = (matches[0]?.score ?? 0) - floor;
    for (const match of matches) {
      const key = `${match.position}:${match.id}`;
      const score = weight * (range > 0 ? (match.score - floor) / range : 1);
      fused.set(key, { ...match, score: score + (fused.get(key)?.score ?? 0) });
    }
  }
  addScores(textMatches, 1 - vectorWeight, 0);
  addScores(vectorMatches, vectorWeight, vectorMatches.at(-1)?.score ?? 0);
  return [...fused.values()].sort((a, b) => b.score - a.score);
}

/**
 * Raises `vectorWeight` if the best text matches all lack most terms of `query`. They are then likely to be
 * coincidences, which normalization would score as highly as a full match.
 */
export function adjustVectorWeight(vectorWeight: number, query: string, textMatches: readonly ChunkMatch[]): number {
  const queryHashes = analyzeQuery(query).map(hashTerm);
  const coverages = textMatches.slice(0, COVERAGE_MATCH_COUNT).map(({ chunk }) => {
    const fieldHashes = FIELDS.map((field) => listTermHashes(chunk[field] ?? ''));
    return (
      queryHashes.filter((hash) => fieldHashes.some((hashes) => hashes.includes(hash))).length / queryHashes.length
    );
  });
  const textConfidence = Math.min(1, 2 * Math.max(0, ...coverages)) ** 2;
  return vectorWeight / (vectorWeight + (1 - vectorWeight) * textConfidence);
}
