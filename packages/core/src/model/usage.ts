import type { Price, Rates, SearchCounts, Usage } from '../types/usage.ts';

type MutableUsage = { -readonly [K in keyof Usage]: Usage[K] };

export const NO_USAGE: Usage = Object.freeze({ inputTokens: 0, outputTokens: 0, totalTokens: 0, cachedInputTokens: 0 });

export const getRates = (price: Price, inputTokens: number): Rates =>
  price.tiers?.findLast((tier) => inputTokens > tier.aboveInputTokens) ?? price;

/** The fees of hosted tools in US dollars. */
export const computeFees = ({ webSearches = 0, fileSearches = 0 }: SearchCounts, price: Price): number =>
  webSearches * (price.webSearch ?? 0) + fileSearches * (price.fileSearch ?? 0);

/** The cost of one call in US dollars. */
function computeCost(usage: Usage, price: Price): number {
  const { input, output, cachedInput = input, cacheWrite = input } = getRates(price, usage.inputTokens);
  const { cachedInputTokens: read, cacheWriteTokens: written = 0 } = usage;
  const uncached = Math.max(0, usage.inputTokens - read - written);
  const tokenCost = (uncached * input + read * cachedInput + written * cacheWrite + usage.outputTokens * output) / 1e6;
  return tokenCost + computeFees(usage, price);
}

/** Adds `costUsd`, unless it is already set, no tokens were used, or `price` is unknown. */
export function withCost(usage: Usage, price: Price | undefined): Usage {
  return price && usage.costUsd === undefined && usage.totalTokens > 0
    ? { ...usage, costUsd: computeCost(usage, price) }
    : usage;
}

/** The sum has a cost only if every part that used tokens has one. */
export function addUsage(a: Usage, b: Usage): Usage {
  if (a.totalTokens === 0 && !a.costUsd) return b;
  if (b.totalTokens === 0 && !b.costUsd) return a;
  const cacheWriteTokens = (a.cacheWriteTokens ?? 0) + (b.cacheWriteTokens ?? 0);
  const sum: MutableUsage = {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    totalTokens: a.totalTokens + b.totalTokens,
    cachedInputTokens: a.cachedInputTokens + b.cachedInputTokens,
  };
  if (cacheWriteTokens) sum.cacheWriteTokens = cacheWriteTokens;
  if (a.reasoningTokens || b.reasoningTokens) sum.reasoningTokens = (a.reasoningTokens ?? 0) + (b.reasoningTokens ?? 0);
  if (a.webSearches || b.webSearches) sum.webSearches = (a.webSearches ?? 0) + (b.webSearches ?? 0);
  if (a.fileSearches || b.fileSearches) sum.fileSearches = (a.fileSearches ?? 0) + (b.fileSearches ?? 0);
  if (a.costUsd !== undefined && b.costUsd !== undefined) sum.costUsd = a.costUsd + b.costUsd;
  if (a.estimated || b.estimated) sum.estimated = true;
  return sum;
}

type TokenCount = number | null | undefined;

const toTokenCount = (value: TokenCount) =>
  typeof value === 'number' && value > 0 && Number.isFinite(value) ? value : 0;

/** Creates a `Usage` from reported counts. A missing, negative or non-finite count becomes 0. */
export function createUsage(
  input: TokenCount,
  output: TokenCount,
  cacheRead?: TokenCount,
  cacheWrite?: TokenCount,
  reasoning?: TokenCount,
): Usage {
  const inputTokens = toTokenCount(input);
  const outputTokens = toTokenCount(output);
  const cacheWriteTokens = toTokenCount(cacheWrite);
  const totalTokens = inputTokens + outputTokens;
  const reasoningTokens = Math.min(toTokenCount(reasoning), outputTokens);
  const usage: MutableUsage = { inputTokens, outputTokens, totalTokens, cachedInputTokens: toTokenCount(cacheRead) };
  if (cacheWriteTokens) usage.cacheWriteTokens = cacheWriteTokens;
  if (reasoningTokens) usage.reasoningTokens = reasoningTokens;
  return usage;
}

/** Adds the counts that are positive and finite. */
export function withSearchCounts(usage: Usage, counts: SearchCounts): Usage {
  const webSearches = toTokenCount(counts.webSearches);
  const fileSearches = toTokenCount(counts.fileSearches);
  if (!webSearches && !fileSearches) return usage;
  return { ...usage, ...(webSearches && { webSearches }), ...(fileSearches && { fileSearches }) };
}

/** Completes the usage that a provider reported. Returns `undefined` if it counts no tokens. */
export function normalizeUsage(usage: Partial<Usage> | undefined): Usage | undefined {
  const counts = createUsage(usage?.inputTokens, usage?.outputTokens, usage?.cachedInputTokens);
  return counts.totalTokens > 0 ? { ...usage, ...counts } : undefined;
}
