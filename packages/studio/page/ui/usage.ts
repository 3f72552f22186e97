import type { Usage } from '@keelson/core';
import { formatCost, formatCount } from './format.ts';

export const UNPRICED = 'Unpriced';

/** Tokens whose price is unknown are never shown as $0. */
export const formatUsageCost = ({ totalTokens, costUsd }: Usage): string =>
  costUsd === undefined && totalTokens > 0 ? UNPRICED : formatCost(costUsd);

export const formatUsage = (usage: Usage): string =>
  usage.totalTokens === 0
    ? 'no tokens'
    : `${formatCount(usage.totalTokens)} tokens, ${formatUsageCost(usage).toLowerCase()}`;
