import { createCallbackError } from '../common/errors.ts';
import { createOptionError } from '../common/options.ts';
import type { Attempt, Reservation, UsageAccounting } from '../model/attempt.ts';
import { addUsage, NO_USAGE } from '../model/usage.ts';
import type { Memory } from '../storage/memory.ts';
import type { ModelInfo, Provider } from '../types/provider.ts';
import type { RunState } from '../types/run-state.ts';
import type { Usage } from '../types/usage.ts';
import type { Budget } from './budget.ts';
import { createRunLedger } from './ledger.ts';
import { type BudgetLimit, createReservation } from './reservation.ts';
import { getRunGroup } from './run-group.ts';
import { StoredBalance } from './stored-balance.ts';

/** What a tracker needs of its parent run, or of its `RunGroup`. */
export interface ParentUsage {
  readonly budgetLimits: readonly BudgetLimit[];
  recordUsage(usage: Usage): void;
}

/** Sums the usage of a run, and enforces its own budgets and those of its ancestors. */
export class UsageTracker implements UsageAccounting {
  usage: Usage = NO_USAGE;
  remainingBudgetRatio = 1;
  budgetLimits: readonly BudgetLimit[];
  readonly #parent: ParentUsage | undefined;

  constructor(parent: ParentUsage | undefined = getRunGroup()) {
    this.#parent = parent;
    this.budgetLimits = parent?.budgetLimits ?? [];
  }

  get hasBudget(): boolean {
    return this.budgetLimits.length > 0;
  }

  addBudget({ usd = Infinity, tokens = Infinity, per }: Budget, memory: Memory, run: RunState): void {
    const account = typeof per === 'function' ? callAccountCallback(per, run) : undefined;
    let balance: StoredBalance | undefined;
    if (typeof per === 'function') balance = StoredBalance.forAccount(memory, account as string);
    else if (per === 'session' && run.sessionId !== undefined)
      balance = StoredBalance.forSession(memory, run.sessionId);
    // Two budgets on one balance, as when a sub-agent shares its parent's account, must not charge it twice.
    const existingLimit = this.budgetLimits.find(
      ({ target }) => target instanceof StoredBalance && target.equals(balance),
    );
    const limit: BudgetLimit = {
      target: balance ?? createRunLedger(),
      per: typeof per === 'function' ? 'account' : per,
      account,
      tokens: Math.min(tokens, existingLimit?.tokens ?? Infinity),
      nanoUsd: Math.min(Math.round(usd * 1e9), existingLimit?.nanoUsd ?? Infinity),
    };
    this.budgetLimits = [...this.budgetLimits.filter((other) => other !== existingLimit), limit].sort(compareLimits);
  }

  recordUsage(usage: Usage): void {
    this.usage = addUsage(this.usage, usage);
    this.#parent?.recordUsage(usage);
  }

  /** Loads the metadata of the model. Throws if a budget needs its price and that is unknown. */
  async loadModel(provider: Provider): Promise<ModelInfo> {
    if (this.budgetLimits.some(({ nanoUsd }) => nanoUsd !== Infinity)) return loadPricedModel(provider);
    return (await provider.describe?.()) ?? provider.model;
  }

  async reserve(attempt: Attempt): Promise<Reservation> {
    const model = await attempt.cancellation.race(this.loadModel(attempt.provider));
    return createReservation(this.budgetLimits, model, attempt, (ratio) => (this.remainingBudgetRatio = ratio));
  }
}

function callAccountCallback(per: (run: RunState) => string, run: RunState): string {
  try {
    return per(run);
  } catch (error) {
    throw createCallbackError('budget', error);
  }
}

/** Every call reserves in this order, which prevents deadlocks: runs from the root down, then stored balances by name. */
const compareLimits = ({ target: a }: BudgetLimit, { target: b }: BudgetLimit) =>
  Number(a.name > b.name) - Number(a.name < b.name);

/** Loads the metadata of a model for a budget in usd. Throws if its price is unknown. */
export async function loadPricedModel(provider: Pick<Provider, 'model' | 'describe'>): Promise<ModelInfo> {
  const model = (await provider.describe?.()) ?? provider.model;
  if (model.price) return model;
  throw createOptionError(
    'price',
    `is not set, and a budget in usd needs the price of ${model.provider}/${model.id}, which is unknown. ` +
      'Set it for that model to { input, output } in USD per million tokens, or use a budget in tokens.',
  );
}
