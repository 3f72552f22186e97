/** The billable calls of hosted tools. A count is absent if it is 0. */
export interface SearchCounts {
  readonly webSearches?: number;
  readonly fileSearches?: number;
}

export interface Usage extends SearchCounts {
  /** Cache reads and writes included. */
  readonly inputTokens: number;
  /** Reasoning included. */
  readonly outputTokens: number;
  readonly totalTokens: number;
  readonly cachedInputTokens: number;
  readonly cacheWriteTokens?: number;
  /** The part of `outputTokens` that was reasoning. Absent if the provider reports none. */
  readonly reasoningTokens?: number;
  /** Absent, never 0, if a price is unknown. */
  readonly costUsd?: number;
  /** Set if any count is Keelson's estimate instead of the provider's. */
  readonly estimated?: boolean;
}

/** US dollars per million tokens. Cache reads and writes cost `input` unless given. */
export interface Rates {
  readonly input: number;
  readonly output: number;
  readonly cachedInput?: number;
  readonly cacheWrite?: number;
}

export interface Price extends Rates {
  /** US dollars per hosted web search. Without it, the fee is not counted. */
  readonly webSearch?: number;
  /** US dollars per hosted file search. Without it, the fee is not counted. */
  readonly fileSearch?: number;
  /** In ascending order: the rates for the whole of a call whose input exceeds `aboveInputTokens`. */
  readonly tiers?: readonly (Rates & { readonly aboveInputTokens: number })[];
}
