import { KeelsonError } from '@keelson/core';
import { validateNumber } from '@keelson/core/extend';
import type { Scorer, TrialResult } from '../types/case.ts';
import { createScorer, type ScorerOptions, toScore } from './create-scorer.ts';

function createLimitScorer(
  type: string,
  limit: number,
  options: ScorerOptions,
  unit: string,
  measure: (result: TrialResult) => number,
): Scorer {
  validateNumber(`The limit of ${type}()`, limit ?? null, { min: 0, integer: false });
  return createScorer({
    type,
    options,
    expected: limit,
    score(_limit, { result }) {
      const amount = measure(result);
      return toScore(amount > limit && `${amount} ${unit} exceeds the limit of ${limit}.`);
    },
  });
}

function getCostUsd({ usage }: TrialResult): number {
  // Budgets count billionths of a dollar too. A sum of prices has rounding errors below that.
  if (usage.costUsd !== undefined || usage.totalTokens === 0) return Number((usage.costUsd ?? 0).toFixed(9));
  throw new KeelsonError('invalid_config', 'The price of a model is unknown. Set its price, or use maxTotalTokens().');
}

/** Passes if the trial cost at most `usd`, without its scorers. An unknown price is an error. */
export const maxCost = (usd: number, options: ScorerOptions = {}): Scorer =>
  createLimitScorer('maxCost', usd, options, 'USD', getCostUsd);

/** Passes if the trial used at most `count` input and output tokens, without its scorers. */
export const maxTotalTokens = (count: number, options: ScorerOptions = {}): Scorer =>
  createLimitScorer('maxTotalTokens', count, options, 'tokens', ({ usage }) => usage.totalTokens);

/** Passes if the trial had at most `count` model responses, across its turns and sub-agents. */
export const maxSteps = (count: number, options: ScorerOptions = {}): Scorer =>
  createLimitScorer('maxSteps', count, options, 'steps', ({ stepCount }) => stepCount);
