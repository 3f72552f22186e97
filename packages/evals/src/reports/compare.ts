import { assertConfig } from '@keelson/core/extend';
import { getOwnValue } from '../cases/records.ts';
import { computeDifferenceInterval, computeMean } from '../statistics/interval.ts';
import type { Comparison, Report, ScoreComparison } from '../types/report.ts';
import { parseReport } from './parse-report.ts';

/** A smaller difference is a rounding error of two means. */
export const SCORE_TOLERANCE = 1e-9;

interface ScorePair {
  readonly caseName: string;
  readonly baselineScore: number;
  readonly candidateScore: number;
}

function compareScores(pairs: readonly ScorePair[]): ScoreComparison {
  const changes = pairs.map(({ caseName, baselineScore, candidateScore }) => {
    const difference = candidateScore - baselineScore;
    return { caseName, difference: Math.abs(difference) < SCORE_TOLERANCE ? 0 : difference };
  });
  const interval = computeDifferenceInterval(changes.map(({ difference }) => difference));
  changes.sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
  return {
    ...interval,
    baselineMean: computeMean(pairs.map(({ baselineScore }) => baselineScore)),
    candidateMean: computeMean(pairs.map(({ candidateScore }) => candidateScore)),
    caseCount: pairs.length,
    verdict: interval.low > 0 ? 'improved' : interval.high < 0 ? 'regressed' : 'no_significant_change',
    improvedCases: changes.flatMap(({ caseName, difference }) => (difference > 0 ? caseName : [])),
    regressedCases: changes.flatMap(({ caseName, difference }) => (difference < 0 ? caseName : [])),
  };
}

/** Throws unless `report` is complete: the zeros of trials that never ran would appear as a change. */
export function validateComparableReport(report: Report, subject: string): void {
  const { status = 'done' } = parseReport(report, subject);
  assertConfig(status === 'done', `${subject} has the status ${status}. Only a complete report can be compared.`);
}

/**
 * Pairs the cases of two reports by name, and returns each score's mean difference with a 95% interval.
 *
 * @example compareReports(baseline, candidate).scores.contains.verdict // 'no_significant_change'
 */
export function compareReports(baseline: Report, candidate: Report): Comparison {
  validateComparableReport(baseline, 'The baseline');
  validateComparableReport(candidate, 'The candidate');
  const unpairedCases = new Map(baseline.cases.map((caseReport) => [caseReport.name, caseReport]));
  const pairsByScorer = new Map<string, ScorePair[]>();
  const addedCases: string[] = [];
  const editedCases: string[] = [];
  for (const { name: caseName, scores, fingerprint } of candidate.cases) {
    const baselineCase = unpairedCases.get(caseName);
    if (!baselineCase) {
      addedCases.push(caseName);
      continue;
    }
    unpairedCases.delete(caseName);
    if (baselineCase.fingerprint !== fingerprint) editedCases.push(caseName);
    for (const [scorerName, candidateScore] of Object.entries(scores)) {
      const baselineScore = getOwnValue(baselineCase.scores, scorerName);
      if (baselineScore !== undefined)
        pairsByScorer.getOrInsertComputed(scorerName, () => []).push({ caseName, baselineScore, candidateScore });
    }
  }
  const scorerNames = new Set([...Object.keys(candidate.scores), ...Object.keys(baseline.scores)]);
  return {
    scores: Object.fromEntries(Array.from(pairsByScorer, ([name, pairs]) => [name, compareScores(pairs)])),
    addedCases,
    removedCases: [...unpairedCases.keys()],
    editedCases,
    unpairedScores: [...scorerNames.difference(pairsByScorer)],
  };
}
