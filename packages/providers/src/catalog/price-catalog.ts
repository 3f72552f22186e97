import type { Price, Rates } from '@keelson/core';
import type { ModelPrice } from '@pydantic/genai-prices';
import { memoizeLast } from '../common/memoize.ts';
import { getHighestPrice } from './prices.ts';

export interface CatalogEntry {
  readonly contextWindow?: number;
  /** The highest price in the next 24 hours, for budgets. */
  readonly price?: Price;
  /** Set if the price depends on the time or date. */
  getCurrentPrice?(): Price | undefined;
}

const FIELDS = {
  input: 'input_mtok',
  output: 'output_mtok',
  cachedInput: 'cache_read_mtok',
  cacheWrite: 'cache_write_mtok',
};
/** The catalog has fees per thousand calls. */
const FEE_FIELDS = { webSearch: 'web_searches_kcount', fileSearch: 'storage_searches_kcount' };
const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const MAX_CACHED_ENTRIES = 1000;

function convertPrice(catalogPrice: ModelPrice | undefined): Price | undefined {
  if (catalogPrice?.input_mtok === undefined || catalogPrice.output_mtok === undefined) return undefined;
  const getTierRates = (tokens: number) => {
    const rates = Object.entries(FIELDS).flatMap(([name, field]) => {
      const rate = catalogPrice[field];
      if (rate === undefined) return [];
      return [
        [
          name,
          typeof rate === 'number' ? rate : (rate.tiers.findLast(({ start }) => start <= tokens)?.price ?? rate.base),
        ],
      ];
    });
    return Object.fromEntries(rates) as Rates;
  };
  const thresholds = Object.values(FIELDS).flatMap((field) => {
    const rate = catalogPrice[field];
    return typeof rate === 'object' ? rate.tiers.map(({ start }) => start) : [];
  });
  const tiers = [...new Set(thresholds)]
    .sort((a, b) => a - b)
    .map((start) => ({ ...getTierRates(start), aboveInputTokens: start }));
  const fees = Object.entries(FEE_FIELDS).flatMap(([name, field]) => {
    const usd = catalogPrice[field];
    return typeof usd === 'number' ? [[name, usd / 1000] as const] : [];
  });
  return { ...getTierRates(-1), ...Object.fromEntries(fees), ...(tiers.length > 0 && { tiers }) };
}

async function searchCatalog(providerId: string, model: string): Promise<CatalogEntry> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  const findPrice = (time: number) =>
    calcPrice({}, model.replace(/^models\//, ''), { providerId, timestamp: new Date(time) });
  const now = Date.now();
  const match = findPrice(now);
  const contextWindow = match?.model.context_window;
  // An embedding model has no output, so the catalog has no price for it.
  const price = convertPrice(/embed/i.test(model) ? { output_mtok: 0, ...match?.model_price } : match?.model_price);
  if (!price || !Array.isArray(match?.model.prices)) return { contextWindow, price };
  const getPriceAtTime = memoizeLast((time: number) => convertPrice(findPrice(time)?.model_price));
  const hourlyPrices = Array.from({ length: 24 }, (_, hour) => getPriceAtTime(now + hour * HOUR_MS) ?? price);
  return {
    contextWindow,
    price: getHighestPrice(hourlyPrices),
    getCurrentPrice: () => getPriceAtTime(getPeriodStart(MINUTE_MS)),
  };
}

const getPeriodStart = (periodMs: number) => Math.floor(Date.now() / periodMs) * periodMs;

// A provider may be created per request, and a search can cost several times the rest of that request.
const getHourlyCache = memoizeLast((_start: number) => new Map<string, CatalogEntry>());

/** Loads the entry for `model` from the bundled catalog, without network access. */
export async function loadCatalogEntry(providerId: string, model: string): Promise<CatalogEntry> {
  const entries = getHourlyCache(getPeriodStart(HOUR_MS));
  const key = `${providerId} ${model}`;
  const entry = entries.get(key) ?? (await searchCatalog(providerId, model));
  if (entries.size < MAX_CACHED_ENTRIES) entries.set(key, entry);
  return entry;
}
