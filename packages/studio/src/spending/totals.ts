import type { Usage } from '@keelson/core';

/** The usage of several model calls. Unlike a sum of `Usage`, it keeps the known cost if some calls have no price. */
export type Totals = {
  readonly calls: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cachedInputTokens: number;
  /** Of the priced calls, in billionths of a dollar. */
  readonly nanoUsd: number;
  readonly unpricedTokens: number;
};

export const ZERO_TOTALS: Totals = {
  calls: 0,
  inputTokens: 0,
  outputTokens: 0,
  cachedInputTokens: 0,
  nanoUsd: 0,
  unpricedTokens: 0,
};

export const toTotals = ({ inputTokens, outputTokens, cachedInputTokens, costUsd }: Usage): Totals => ({
  calls: 1,
  inputTokens,
  outputTokens,
  cachedInputTokens,
  nanoUsd: Math.round((costUsd ?? 0) * 1e9),
  unpricedTokens: costUsd === undefined ? inputTokens + outputTokens : 0,
});

export const addTotals = (a: Totals, b: Totals): Totals => ({
  calls: a.calls + b.calls,
  inputTokens: a.inputTokens + b.inputTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  cachedInputTokens: a.cachedInputTokens + b.cachedInputTokens,
  nanoUsd: a.nanoUsd + b.nanoUsd,
  unpricedTokens: a.unpricedTokens + b.unpricedTokens,
});
