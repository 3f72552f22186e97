// Types only.
//
//   GET api/spending?days&search&offset    SpendingReport, of all the project's stores. `search` and `offset` select accounts
import type { AccountSpending } from '@keelson/core/extend';
import type { Totals } from '../spending/totals.ts';
import type { Page } from './page.ts';

export type { Totals };

export interface NamedTotals extends Totals {
  readonly name: string;
}

export interface AccountRow extends AccountSpending {
  readonly store: string;
  /** The highest fraction of any of its limits that is spent. Absent if it has no known limit. */
  readonly usedRatio?: number;
}

/** A budget of a loaded agent that applies to each run or session. */
export interface AgentCap {
  readonly agent: string;
  readonly per: 'run' | 'session';
  readonly usd?: number;
  readonly tokens?: number;
}

export interface SpendingReport {
  readonly total: Totals;
  /** Every UTC date of the period, oldest first. `models` has those that were called on it. */
  readonly days: readonly (NamedTotals & { readonly models: readonly NamedTotals[] })[];
  /** The most expensive first. */
  readonly models: readonly NamedTotals[];
  readonly agents: readonly NamedTotals[];
  /** Totals since each account's last reset, whatever the period. The one nearest its limit is first. */
  readonly accounts: Page<AccountRow>;
  readonly caps: readonly AgentCap[];
}
