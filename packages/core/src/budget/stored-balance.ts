import { assertConfig } from '../common/options.ts';
import { type Memory, sessionScope, updateValue } from '../storage/memory.ts';
import { type Balance, EMPTY_BALANCE, type HolderRecord, summarizeBalance, ZERO_AMOUNT } from './balance.ts';
import type { BudgetCap, Spending } from './budget.ts';
import { findOverdueHolders, HolderMonitor } from './holders.ts';
import { type BalanceCell, Ledger } from './ledger.ts';

const ACCOUNT_SCOPE = 'spending';
const OBSERVATION_INTERVAL_MS = 100;

/** The ledgers that have local state, which all runs of this process share. */
const activeLedgers = new WeakMap<Memory, Map<string, Ledger>>();

export interface AccountSpending extends Spending {
  readonly account: string;
  /** That of the latest call. Absent if release 0.1.0 made that call. */
  readonly limit?: BudgetCap;
}

/** Lists every budget account of a store, in any order. It writes nothing, so a crashed process's calls may still be `reserved`. */
export async function listAccounts(memory: Memory): Promise<AccountSpending[]> {
  return (await memory.list(ACCOUNT_SCOPE)).map(({ key, value }) => {
    const balance = value as Balance;
    return { account: key, ...summarizeBalance(balance), limit: balance.limit };
  });
}

/** The balance of a session or an account. */
export class StoredBalance implements BalanceCell {
  readonly #memory: Memory;
  readonly #scope: string;
  readonly #key: string;
  readonly name: string;

  private constructor(memory: Memory, scope: string, key: string) {
    this.#memory = memory;
    this.#scope = scope;
    this.#key = key;
    this.name = `${scope} ${key}`;
  }

  static forSession(memory: Memory, sessionId: string): StoredBalance {
    return new StoredBalance(memory, sessionScope(sessionId), 'spending');
  }

  static forAccount(memory: Memory, account: string): StoredBalance {
    assertConfig(
      typeof account === 'string' && account,
      `A budget's account must be a non-empty string, not ${JSON.stringify(account)}.`,
    );
    return new StoredBalance(memory, ACCOUNT_SCOPE, account);
  }

  equals(other: StoredBalance | undefined): boolean {
    return other instanceof StoredBalance && this.#memory === other.#memory && this.name === other.name;
  }

  /** The result must be used synchronously, because an idle ledger is not shared. */
  getLedger(): Ledger {
    return activeLedgers.get(this.#memory)?.get(this.name) ?? new Ledger(this, this.name);
  }

  setActive(ledger: Ledger, isActive: boolean): void {
    const ledgers = activeLedgers.getOrInsertComputed(this.#memory, () => new Map());
    if (isActive) ledgers.getOrInsert(this.name, ledger);
    else if (ledgers.get(this.name) === ledger) ledgers.delete(this.name);
  }

  update(change: (balance: Balance | undefined) => Balance, expected?: Balance): Promise<Balance> {
    return updateValue(this.#memory, this.#scope, this.#key, change, expected);
  }

  /** First observes each overdue holder until its lease is renewed or expires, because either clock may be wrong. */
  async read(): Promise<Spending> {
    let balance = await this.#getBalance();
    const overdueHolders = findOverdueHolders(balance);
    const monitor = new HolderMonitor();
    const isUndecided = ([id, { heartbeat }]: [string, HolderRecord]) =>
      balance.holders?.[id]?.heartbeat === heartbeat && !balance.holders[id].isExpired;
    while (overdueHolders.some(isUndecided)) {
      await new Promise((resolve) => setTimeout(resolve, OBSERVATION_INTERVAL_MS));
      const stored = await this.#getBalance();
      balance = monitor.expireHolders(stored);
      // If this write fails or conflicts, the next reader or call repeats the observation.
      if (balance !== stored) await this.#memory.swap(this.#scope, this.#key, stored, balance).catch(() => {});
    }
    return summarizeBalance(balance);
  }

  /** Gives `target` the amount that has been spent here, without the reservations. */
  async copyTo(target: StoredBalance): Promise<void> {
    const { tokens, nanoUsd } = await this.#getBalance();
    if (tokens > 0 || nanoUsd > 0) await target.update(() => ({ ...EMPTY_BALANCE, tokens, nanoUsd }));
  }

  async #getBalance(): Promise<Balance> {
    return ((await this.#memory.get(this.#scope, this.#key)) as Balance | undefined) ?? EMPTY_BALANCE;
  }

  /** Calls in flight keep their reservations, and are charged to the new total. Abandoned ones are not charged. */
  async reset(): Promise<void> {
    await this.update(({ resets, holders, limit } = EMPTY_BALANCE) => {
      const records = Object.entries(holders ?? {}).map(([id, record]) => [id, { ...record, cutCharge: ZERO_AMOUNT }]);
      return { ...ZERO_AMOUNT, resets: resets + 1, holders: holders && Object.fromEntries(records), limit };
    });
  }
}
