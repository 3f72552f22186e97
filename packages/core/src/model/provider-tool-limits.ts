import { isObject } from '../common/json.ts';
import type { JsonObject } from '../types/json.ts';
import type { CompletionRequest } from '../types/provider.ts';
import type { SearchCounts } from '../types/usage.ts';

// Reads the limits of hosted tools from their definitions, in the spellings of the vendors and of the AI SDK.

/** The calls that are assumed for a tool without a limit. */
const DEFAULT_MAX_CALLS = 5;
/** The input tokens that are assumed for the result of one call. */
const DEFAULT_RESULT_TOKENS = 10_000;

/** The most that the hosted tools of one request use, as far as the request limits them. */
export interface ProviderToolLimits extends Required<SearchCounts> {
  readonly calls: number;
  /** The highest count of input tokens in one result. */
  readonly resultTokens: number;
}

/** Returns the member of `options`, or of an object in it, that has one of `names`. */
function findLimit(options: JsonObject | undefined, names: readonly string[]): number | undefined {
  return [options, ...Object.values(options ?? {})]
    .flatMap((value) => (isObject(value) ? names.map((name) => value[name]) : []))
    .find((value): value is number => Number.isSafeInteger(value) && (value as number) >= 0);
}

/** Returns the kind of a tool. Gemini's definitions have it as a key. */
const getToolType = (definition: JsonObject) => String(definition.id ?? definition.type ?? Object.keys(definition));

/** Returns `undefined` if no hosted tool can run. */
export function getProviderToolLimits({
  providerTools,
  providerOptions,
  toolChoice,
}: CompletionRequest): ProviderToolLimits | undefined {
  if (!providerTools || toolChoice === 'none') return undefined;
  const sharedLimit = findLimit(providerOptions, ['max_tool_calls', 'maxToolCalls']);
  const countCalls = (typePattern: RegExp) => {
    const limits = providerTools
      .filter((definition) => typePattern.test(getToolType(definition)))
      .map((definition) => findLimit(definition, ['max_uses', 'maxUses']) ?? sharedLimit ?? DEFAULT_MAX_CALLS);
    return Math.min(
      limits.reduce((sum, limit) => sum + limit, 0),
      sharedLimit ?? Infinity,
    );
  };
  const resultLimits = providerTools.map(
    (definition) => findLimit(definition, ['max_content_tokens', 'maxContentTokens']) ?? DEFAULT_RESULT_TOKENS,
  );
  return {
    calls: countCalls(/^/),
    webSearches: countCalls(/(web|google)_?search/i),
    fileSearches: countCalls(/file_?search/i),
    resultTokens: Math.max(...resultLimits),
  };
}
