import { addUsage, createUsage, withSearchCounts } from '@keelson/core/extend';
import type { ItemizedUsage, UsageItem } from '../codec/itemized-usage.ts';

interface TokenCounts {
  readonly input_tokens?: number | null;
  readonly output_tokens?: number | null;
  readonly cache_read_input_tokens?: number | null;
  readonly cache_creation_input_tokens?: number | null;
  readonly cache_creation?: { readonly ephemeral_1h_input_tokens?: number } | null;
  readonly output_tokens_details?: { readonly thinking_tokens?: number } | null;
  readonly server_tool_use?: { readonly web_search_requests?: number } | null;
}

export interface ReportedUsage extends TokenCounts {
  readonly iterations?: readonly (TokenCounts & { readonly type: string; readonly model?: string })[] | null;
}

/** The top-level counts exclude the iterations of these types. */
const SEPARATE_ITERATIONS = ['compaction', 'advisor_message'];

/** Each report is cumulative, but may omit members or set them to null. */
export const mergeReportedUsage = (previous: ReportedUsage, next: ReportedUsage): ReportedUsage => ({
  input_tokens: next.input_tokens ?? previous.input_tokens,
  output_tokens: next.output_tokens ?? previous.output_tokens,
  cache_read_input_tokens: next.cache_read_input_tokens ?? previous.cache_read_input_tokens,
  cache_creation_input_tokens: next.cache_creation_input_tokens ?? previous.cache_creation_input_tokens,
  cache_creation: next.cache_creation ?? previous.cache_creation,
  output_tokens_details: next.output_tokens_details ?? previous.output_tokens_details,
  server_tool_use: next.server_tool_use ?? previous.server_tool_use,
  iterations: next.iterations ?? previous.iterations,
});

function toUsageItem(counts: TokenCounts, model: string | undefined): UsageItem {
  const readTokens = counts.cache_read_input_tokens ?? 0;
  const writeTokens = counts.cache_creation_input_tokens ?? 0;
  const usage = createUsage(
    (counts.input_tokens ?? 0) + readTokens + writeTokens,
    counts.output_tokens,
    readTokens,
    writeTokens,
    counts.output_tokens_details?.thinking_tokens,
  );
  return {
    usage: withSearchCounts(usage, { webSearches: counts.server_tool_use?.web_search_requests }),
    model,
    oneHourWriteTokens: Math.min(writeTokens, counts.cache_creation?.ephemeral_1h_input_tokens ?? 0),
  };
}

export function convertUsage(reported: ReportedUsage): ItemizedUsage {
  const iterations = reported.iterations ?? [];
  const main = toUsageItem(reported, iterations.findLast(({ type }) => type === 'fallback_message')?.model);
  const separateItems = iterations
    .filter(({ type }) => SEPARATE_ITERATIONS.includes(type))
    .map((iteration) => toUsageItem(iteration, iteration.model));
  if (separateItems.length === 0 && !main.oneHourWriteTokens && !main.model) return main.usage;
  const items = [main, ...separateItems];
  return { ...items.map(({ usage }) => usage).reduce(addUsage), items };
}
