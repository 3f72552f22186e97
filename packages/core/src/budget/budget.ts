import { KeelsonError } from '../common/errors.ts';
import { validateNumber, validateOptionNames } from '../common/options.ts';
import type { RunState } from '../types/run-state.ts';

export interface Budget<Context = unknown> {
  readonly usd?: number;
  /** Input and output together. */
  readonly tokens?: number;
  /** A function returns the name of an account, which all runs and processes on the same store share. */
  readonly per: 'run' | 'session' | ((run: RunState<Context>) => string);
}

export type BudgetCap = { readonly usd?: number; readonly tokens?: number };

/** `usd` is absent if no call had a known price. */
export interface Spending {
  readonly tokens: number;
  readonly usd?: number;
  /** The worst-case cost of the calls in flight, which is not part of `tokens` and `usd`. Absent if there are none. */
  readonly reserved?: { readonly tokens: number; readonly usd?: number };
}

export function validateBudget(budget: Budget): void {
  validateOptionNames('budget()', budget, ['usd', 'tokens', 'per']);
  if ((budget?.usd ?? budget?.tokens) === undefined) {
    throw new KeelsonError('invalid_config', 'budget() needs a limit: usd, tokens or both.');
  }
  validateNumber('budget usd', budget.usd, { min: 0, integer: false });
  validateNumber('budget tokens', budget.tokens, { min: 0 });
  if (budget.per !== 'run' && budget.per !== 'session' && typeof budget.per !== 'function') {
    throw new KeelsonError(
      'invalid_config',
      `budget() needs per: 'run', 'session' or a function that names an account.`,
    );
  }
}
