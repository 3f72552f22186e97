import { formatList, isObject, validateNumber } from '@keelson/core/extend';
import { toText } from '../cases/text.ts';
import type { Scorer, TrialResult } from '../types/case.ts';
import { createExpectationError, createScorer, type ExpectationOptions, parseList } from './create-scorer.ts';

export interface RetrievalRecallOptions extends ExpectationOptions<readonly string[] | string> {
  /** Counts only the first `k` distinct documents. */
  readonly k?: number;
}

/** A function may return ids, or the hits of a knowledge base. */
function listRetrievedIds({ output, sources }: TrialResult): string[] {
  if (sources.length === 0 && Array.isArray(output))
    return output.map((item) => toText(isObject(item) ? item.id : item));
  return sources.flatMap(({ documentId, url }) => documentId ?? url ?? []);
}

/**
 * Scores the fraction of the expected document ids that are among the trial's sources.
 *
 * @example retrievalRecall({ expected: ({ metadata }) => metadata.documents, k: 5 })
 */
export function retrievalRecall(options: RetrievalRecallOptions = {}): Scorer {
  validateNumber('k of retrievalRecall()', options?.k);
  return createScorer({
    type: 'retrievalRecall',
    options,
    optionNames: ['expected', 'k'],
    expected: options?.expected,
    score(specified, { result }) {
      const expected = new Set(parseList(specified));
      if (expected.size === 0) throw createExpectationError('at least one document id', specified);
      const retrieved = new Set([...new Set(listRetrievedIds(result))].slice(0, options.k));
      const missing = [...expected.difference(retrieved)];
      if (missing.length === 0) return 1;
      return {
        score: (expected.size - missing.length) / expected.size,
        reason: `Not retrieved: ${formatList(missing, 10)}.`,
      };
    },
  });
}
