import { AsyncContext } from '../common/async-context.ts';
import type { KeelsonError } from '../common/errors.ts';
import { addUsage, NO_USAGE } from '../model/usage.ts';
import { inMemory } from '../storage/in-memory.ts';
import type { Usage } from '../types/usage.ts';
import type { Budget } from './budget.ts';
import type { BudgetLimit } from './reservation.ts';
import { StoredBalance } from './stored-balance.ts';

export interface RunGroupOptions {
  /** The group that is also charged, and whose budgets also apply. The default is the enclosing one. */
  readonly parent?: RunGroup;
  /** `account` names it in errors. It is not stored. */
  readonly budget?: Pick<Budget, 'usd' | 'tokens'> & { readonly account: string };
  /** Asks a bundle that has its own store, such as long-term memory, to use an empty temporary one in this group. */
  readonly isIsolated?: boolean;
}

const enclosingGroup = new AsyncContext<RunGroup>();

/** Returns the group whose `run()` started the current code. */
export const getRunGroup = (): RunGroup | undefined => enclosingGroup.get();

/** Sums and limits the usage of all runs and embeddings that a callback starts, at any depth, with any agent. */
export class RunGroup {
  usage: Usage = NO_USAGE;
  /** The first error with which the budget of a group rejected a call of this group, even if that was caught. */
  budgetError: KeelsonError | undefined;
  /** Whether the budget of a group lowered `maxTokens` for a call of this group. */
  hasLoweredMaxTokens = false;
  readonly budgetLimits: readonly BudgetLimit[];
  /** The nearest isolated group: the key of a bundle's temporary store. */
  readonly isolationKey: object | undefined;
  readonly #parent: RunGroup | undefined;

  constructor({ parent = getRunGroup(), budget, isIsolated }: RunGroupOptions = {}) {
    this.#parent = parent;
    this.isolationKey = isIsolated ? this : parent?.isolationKey;
    const limits = [...(parent?.budgetLimits ?? [])];
    if (budget) {
      const { account, tokens = Infinity, usd = Infinity } = budget;
      const target = StoredBalance.forAccount(inMemory(), account);
      limits.push({ target, per: 'account', account, tokens, nanoUsd: Math.round(usd * 1e9) });
    }
    const onShortfall = (error?: KeelsonError) => {
      this.budgetError ??= error;
      this.hasLoweredMaxTokens ||= !error;
    };
    this.budgetLimits = limits.map((limit) => ({ ...limit, onShortfall }));
  }

  run<T>(callback: () => T): T {
    return enclosingGroup.run(this, callback);
  }

  recordUsage(usage: Usage): void {
    this.usage = addUsage(this.usage, usage);
    this.#parent?.recordUsage(usage);
  }
}
