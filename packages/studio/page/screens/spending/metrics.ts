import type { Totals } from '../../../src/protocol/spending.ts';
import { formatCost, formatCount, formatPercent } from '../../ui/format.ts';
import { UNPRICED } from '../../ui/usage.ts';

export const countTokens = ({ inputTokens, outputTokens }: Totals) => inputTokens + outputTokens;

export const getCacheHitRate = ({ inputTokens, cachedInputTokens }: Totals) =>
  inputTokens > 0 ? cachedInputTokens / inputTokens : undefined;

const isUnpriced = (totals: Totals) => totals.unpricedTokens > 0 && totals.nanoUsd === 0;

/** If some calls have no price, the known cost is a lower bound. */
export function formatTotalCost(totals: Totals): string {
  if (totals.calls === 0) return formatCost(undefined);
  if (isUnpriced(totals)) return UNPRICED;
  return `${totals.unpricedTokens > 0 ? '≥ ' : ''}${formatCost(totals.nanoUsd / 1e9)}`;
}

export interface Metric {
  readonly label: string;
  /** `undefined` is drawn as no bar. */
  getValue(totals: Totals): number | undefined;
  formatTotals(totals: Totals): string;
  formatTick(value: number): string;
  /** A ratio cannot be stacked. */
  readonly isRatio?: boolean;
}

const compactFormat = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

export const METRICS = {
  cost: {
    label: 'Cost',
    getValue: (totals) => (isUnpriced(totals) ? undefined : totals.nanoUsd / 1e9),
    formatTotals: formatTotalCost,
    formatTick: formatCost,
  },
  tokens: {
    label: 'Tokens',
    getValue: countTokens,
    formatTotals: (totals) => formatCount(countTokens(totals)),
    formatTick: compactFormat.format,
  },
  cache: {
    label: 'Cache hit rate',
    getValue: getCacheHitRate,
    formatTotals: (totals) => formatPercent(getCacheHitRate(totals)),
    formatTick: formatPercent,
    isRatio: true,
  },
} satisfies Record<string, Metric>;
