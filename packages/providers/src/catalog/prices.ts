import { KeelsonError, type Price, type Rates } from '@keelson/core';
import { validateNumber, validateOptionNames } from '@keelson/core/extend';

const RATES = ['input', 'output', 'cachedInput', 'cacheWrite'] as const;
const FEES = ['webSearch', 'fileSearch'] as const;

function validateRates(name: string, rates: Rates, extraKeys: readonly string[]): void {
  validateOptionNames(name, rates, [...RATES, ...extraKeys]);
  if (rates.input === undefined || rates.output === undefined) {
    throw new KeelsonError(
      'invalid_config',
      `${name} requires both input and output, in US dollars per million tokens.`,
    );
  }
  for (const rate of RATES) validateNumber(`${name}.${rate}`, rates[rate], { min: 0, max: 1e9, integer: false });
}

export function validatePrice(price: Price | undefined): void {
  if (price === undefined) return;
  validateRates('price', price, ['tiers', ...FEES]);
  for (const fee of FEES) validateNumber(`price.${fee}`, price[fee], { min: 0, max: 1e3, integer: false });
  let min = 0;
  for (const [i, tier] of [price.tiers ?? []].flat().entries()) {
    validateRates(`price.tiers[${i}]`, tier, ['aboveInputTokens']);
    validateNumber(`price.tiers[${i}].aboveInputTokens`, tier.aboveInputTokens ?? Number.NaN, { min });
    min = tier.aboveInputTokens + 1;
  }
}

/** Returns `price` for a call in which `oneHourRatio` of the cache writes last one hour, and cost twice the input. */
export function applyOneHourWriteRate(price: Price, oneHourRatio: number): Price {
  const applyToRates = <T extends Rates>(rates: T): T => ({
    ...rates,
    cacheWrite: 2 * rates.input * oneHourRatio + (rates.cacheWrite ?? rates.input) * (1 - oneHourRatio),
  });
  return { ...applyToRates(price), tiers: price.tiers?.map(applyToRates) };
}

/** Returns an upper bound on `prices`, for any input token count. */
export function getHighestPrice(prices: readonly Price[]): Price {
  const getTierRates = (tokens: number): Rates => {
    const rates = prices.map((price) => price.tiers?.findLast((tier) => tier.aboveInputTokens <= tokens) ?? price);
    const getHighestRate = (rate: keyof Rates) =>
      Math.max(...rates.map((tierRates) => tierRates[rate] ?? tierRates.input));
    return {
      input: getHighestRate('input'),
      output: getHighestRate('output'),
      cachedInput: getHighestRate('cachedInput'),
      cacheWrite: getHighestRate('cacheWrite'),
    };
  };
  const thresholds = new Set(prices.flatMap(({ tiers = [] }) => tiers.map((tier) => tier.aboveInputTokens)));
  const tiers = [...thresholds]
    .sort((a, b) => a - b)
    .map((start) => ({ ...getTierRates(start), aboveInputTokens: start }));
  const fees = FEES.map((fee) => [fee, Math.max(...prices.map((price) => price[fee] ?? 0))] as const);
  return {
    ...getTierRates(-1),
    ...Object.fromEntries(fees.filter(([, usd]) => usd > 0)),
    ...(tiers.length > 0 && { tiers }),
  };
}
