import { FIELD_WEIGHTS, FIELDS } from '../indexes/chunk-terms.ts';
import type { ChunkMatch } from '../indexes/search-index.ts';
import { STOP_WORDS } from '../text/stop-words.ts';
import { listTermHashes } from '../text/term-hashes.ts';

/** The best matches are assumed to be relevant. */
const FEEDBACK_COUNT = 3;
/** At most 127, because counts of matches are stored in 8 bits. */
const RERANKED_COUNT = 30;
const FEEDBACK_WEIGHT = 0.5;
/** The match count that marks a stop word. */
const STOP_TERM_COUNT = -1;

/** A sparse vector. A term's index is its slot in the hash table of one search. */
interface TermVector {
  readonly slots: number[];
  readonly values: number[];
}

let stopTermHashes: readonly number[] | undefined;

/** Returns the slot of `hash` in an open-addressing table, and adds it if it is absent. The length is a power of two. */
function findOrInsertSlot(table: Int32Array, hash: number): number {
  // 0 marks an empty slot.
  const key = hash || 1;
  const mask = table.length - 1;
  let slot = (key ^ (key >>> 16)) & mask;
  while (table[slot] !== key && table[slot] !== 0) slot = (slot + 1) & mask;
  table[slot] = key;
  return slot;
}

/** Returns the weighted term frequencies of each match, without stop words, and the number of matches with each term. */
function countTerms(matches: readonly ChunkMatch[]): { vectors: TermVector[]; matchCounts: Int8Array } {
  stopTermHashes ??= listTermHashes([...STOP_WORDS].join(' '));
  const hashLists = matches.map(({ chunk }) => FIELDS.map((field) => listTermHashes(chunk[field] ?? '')));
  const hashCount = hashLists.flat().reduce((sum, { length }) => sum + length, stopTermHashes.length);
  const table = new Int32Array(2 ** Math.ceil(Math.log2(1.25 * hashCount)));
  const frequencies = new Float32Array(table.length);
  const matchCounts = new Int8Array(table.length);
  for (const hash of stopTermHashes) matchCounts[findOrInsertSlot(table, hash)] = STOP_TERM_COUNT;
  const vectors = hashLists.map((fieldHashes) => {
    const slots: number[] = [];
    for (const [i, field] of FIELDS.entries()) {
      const weight = FIELD_WEIGHTS[field];
      for (const hash of fieldHashes[i] as number[]) {
        const slot = findOrInsertSlot(table, hash);
        if (matchCounts[slot] === STOP_TERM_COUNT) continue;
        if (frequencies[slot] === 0) slots.push(slot);
        frequencies[slot] = (frequencies[slot] as number) + weight;
      }
    }
    const values: number[] = [];
    for (const slot of slots) {
      values.push(frequencies[slot] as number);
      frequencies[slot] = 0;
      matchCounts[slot] = (matchCounts[slot] as number) + 1;
    }
    return { slots, values };
  });
  return { vectors, matchCounts };
}

/** Replaces frequencies with TF-IDF weights, and returns the vector's length. */
function applyTermWeights({ slots, values }: TermVector, matchCounts: Int8Array, idfByCount: number[]): number {
  let sumOfSquares = 0;
  for (let i = 0; i < values.length; i++) {
    const idf = idfByCount[matchCounts[slots[i] as number] as number] as number;
    const value = Math.log(1 + (values[i] as number)) * idf;
    values[i] = value;
    sumOfSquares += value * value;
  }
  return Math.sqrt(sumOfSquares) || 1;
}

/**
 * Returns the similarity of each match to the centroid of the best ones, on TF-IDF unit vectors. A term's rarity is
 * measured among `matches`, so no index is read.
 */
function measureSimilarities(matches: readonly ChunkMatch[], bestScore: number): number[] {
  const { vectors, matchCounts } = countTerms(matches);
  const idfByCount = Array.from({ length: matches.length + 1 }, (_, count) => Math.log(1 + matches.length / count));
  const lengths = vectors.map((vector) => applyTermWeights(vector, matchCounts, idfByCount));
  const centroid = new Float32Array(matchCounts.length);
  for (const [rank, { slots, values }] of vectors.slice(0, FEEDBACK_COUNT).entries()) {
    const scale = ((matches[rank] as ChunkMatch).score / bestScore) ** 2 / (lengths[rank] as number);
    for (const [i, slot] of slots.entries())
      centroid[slot] = (centroid[slot] as number) + scale * (values[i] as number);
  }
  return vectors.map(
    ({ slots, values }, rank) =>
      slots.reduce((sum, slot, i) => sum + (centroid[slot] as number) * (values[i] as number), 0) /
      (lengths[rank] as number),
  );
}

/**
 * Pseudo-relevance feedback: raises the matches that resemble the best ones. It adds no match and never displaces the
 * first, so a search for one known document is not affected.
 */
export function applyRelevanceFeedback(matches: readonly ChunkMatch[]): ChunkMatch[] {
  const bestScore = matches[0]?.score ?? 0;
  const similarities = measureSimilarities(matches.slice(0, RERANKED_COUNT), bestScore);
  const maxSimilarity = Math.max(...similarities) || 1;
  return matches
    .map((match, rank) => {
      const feedbackScore = rank === 0 ? 1 : (similarities[rank] ?? 0) / maxSimilarity;
      return { ...match, score: (1 - FEEDBACK_WEIGHT) * match.score + FEEDBACK_WEIGHT * bestScore * feedbackScore };
    })
    .sort((a, b) => b.score - a.score);
}
