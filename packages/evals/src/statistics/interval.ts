import type { Interval } from '../types/report.ts';

/** The 97.5th percentile of the standard normal distribution. */
const Z_SCORE = 1.959963984540054;
const BISECTION_STEPS = 32;

type Histogram = readonly { readonly value: number; readonly count: number }[];

export const computeMean = (values: readonly number[]): number =>
  values.length === 0 ? 0 : values.reduce((sum, value) => sum + value, 0) / values.length;

/** Finds the root of an increasing function on the open interval from `low` to `high`. */
function findRoot(compute: (point: number) => number, low: number, high: number): number {
  for (let step = 0; step < BISECTION_STEPS; step++) {
    const middle = (low + high) / 2;
    if (compute(middle) < 0) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

/**
 * Returns the z-score of P(Σ wᵢxᵢ ≤ `point`) for uniform Dirichlet weights w, by the saddlepoint approximation r*. That
 * is P(Σ Eᵢ(xᵢ − point) ≤ 0) for independent exponential E. `point` is between the mean and `max`, the largest value.
 */
function computeZScore(histogram: Histogram, max: number, point: number): number {
  function sumTerms(computeTerm: (offset: number) => number): number {
    let sum = 0;
    for (const { value, count } of histogram) sum += count * computeTerm(value - point);
    return sum;
  }
  const saddlepoint = findRoot((s) => sumTerms((offset) => offset / (1 - s * offset)), 0, 1 / (max - point));
  const signedRoot = Math.sqrt(2 * sumTerms((offset) => Math.log1p(-saddlepoint * offset)));
  const standardized = saddlepoint * Math.sqrt(sumTerms((offset) => (offset / (1 - saddlepoint * offset)) ** 2));
  return signedRoot + Math.log(standardized / signedRoot) / signedRoot;
}

/** Gaffke's 97.5% upper bound on the mean: that quantile of the Dirichlet-weighted mean of `values` and `max`. */
function computeUpperBound(values: readonly number[], max: number): number {
  const counts = new Map([[max, 1]]);
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const histogram = Array.from(counts, ([value, count]) => ({ value, count }));
  const mean = (computeMean(values) * values.length + max) / (values.length + 1);
  if (max - mean < 1e-12) return max;
  return findRoot((point) => computeZScore(histogram, max, point) - Z_SCORE, mean, max);
}

/**
 * Returns the mean of independent `values` from `min` to `max`, with a 95% interval that assumes no distribution. For
 * values of 0 and 1, it is the Clopper-Pearson interval.
 */
export function computeInterval(values: readonly number[], min = 0, max = 1): Interval {
  const negated = values.map((value) => -value);
  // `0 -` avoids a negative zero, which JSON does not preserve.
  return { mean: computeMean(values), low: 0 - computeUpperBound(negated, -min), high: computeUpperBound(values, max) };
}

/**
 * Returns the interval of paired differences of scores. For scores of 0 and 1, it excludes 0 when McNemar's exact test
 * is significant. A range of ±1 would hide a small shift of all cases, so the range is the largest observed difference
 * plus a margin. The margin grows with the fraction of unchanged cases, which give no evidence of the size of a change.
 */
export function computeDifferenceInterval(differences: readonly number[]): Interval {
  const largest = differences.reduce((max, difference) => Math.max(max, Math.abs(difference)), 0);
  const unchangedCount = differences.filter((difference) => difference === 0).length;
  const bound = Math.min(1, largest + (unchangedCount + 1) / differences.length);
  return computeInterval(differences, -bound, bound);
}
