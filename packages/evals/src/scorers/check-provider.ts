import type { Provider } from '@keelson/core';
import { loadPricedModel } from '@keelson/core/extend';
import type { EvaluationBudget } from '../types/case.ts';

/** Throws if every call would fail: the key is missing, or `budget` needs a price that is unknown. */
export async function checkProvider(provider: Provider, budget: EvaluationBudget | undefined): Promise<void> {
  provider.check?.();
  if (budget?.usd !== undefined) await loadPricedModel(provider);
}
