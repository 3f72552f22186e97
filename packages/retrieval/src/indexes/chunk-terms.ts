import { analyzeText } from '../text/analyzer.ts';
import type { Chunk } from './search-index.ts';

/** How much one occurrence of a term counts, by field. */
export const FIELD_WEIGHTS = { title: 2, text: 1, context: 0.4 } as const;
export const FIELDS = Object.keys(FIELD_WEIGHTS) as (keyof typeof FIELD_WEIGHTS)[];

export interface ChunkTerms {
  /** The weighted number of occurrences of each term. */
  readonly frequencies: Map<string, number>;
  readonly termCount: number;
}

export function countChunkTerms(chunk: Chunk): ChunkTerms {
  const frequencies = new Map<string, number>();
  let termCount = 0;
  for (const field of FIELDS) {
    const terms = analyzeText(chunk[field] ?? '');
    const weight = FIELD_WEIGHTS[field];
    for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + weight);
    termCount += terms.length;
  }
  return { frequencies, termCount };
}
