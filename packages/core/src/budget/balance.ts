import type { Usage } from '../types/usage.ts';
import type { BudgetCap, Spending } from './budget.ts';

/** Money is an integer count of billionths of a dollar, so that sums are exact. */
export type Amount = { readonly tokens: number; readonly nanoUsd: number };

/** The reservations of one process, under one id and one lease, so that the stored value stays small. */
export type HolderRecord = {
  readonly reserved: Amount;
  /** What the reserved calls are charged if the lease expires. */
  readonly cutCharge: Amount;
  /** The total that this holder has added to the balance. A write adds the difference, so repeating it is harmless. */
  readonly charged: Amount;
  readonly heartbeat: number;
  /** The holder's first waiting call. The lowest `ticket` is served first. */
  readonly queued?: { readonly ticket: number; readonly amount: Amount };
  /** The balance includes `cutCharge`. The record is kept, so that a late settlement can replace that by the real usage. */
  readonly isExpired?: boolean;
};

/** The stored value of a ledger. `tokens` and `nanoUsd` are what has been spent. */
export type Balance = Amount & {
  readonly resets: number;
  readonly holders?: Readonly<Record<string, HolderRecord>>;
  /** Of an account: the limit of the latest call, for `listAccounts`. No call is checked against it. */
  readonly limit?: BudgetCap;
};

export const ZERO_AMOUNT: Amount = { tokens: 0, nanoUsd: 0 };
export const EMPTY_BALANCE: Balance = { ...ZERO_AMOUNT, resets: 0 };

export const addAmount = (a: Amount, b: Amount, sign = 1): Amount => ({
  tokens: a.tokens + sign * b.tokens,
  nanoUsd: a.nanoUsd + sign * b.nanoUsd,
});

export const isWithinLimit = (amount: Amount, limit: Amount): boolean =>
  amount.tokens <= limit.tokens && amount.nanoUsd <= limit.nanoUsd;

export const toAmount = ({ totalTokens, costUsd = 0 }: Usage): Amount => ({
  tokens: totalTokens,
  nanoUsd: Math.round(costUsd * 1e9),
});

const toSpending = ({ tokens, nanoUsd }: Amount) =>
  nanoUsd > 0 || tokens === 0 ? { tokens, usd: nanoUsd / 1e9 } : { tokens };

export function summarizeBalance(balance: Balance): Spending {
  const reserved = Object.values(balance.holders ?? {}).reduce(
    (sum, { reserved }) => addAmount(sum, reserved),
    ZERO_AMOUNT,
  );
  return { ...toSpending(balance), ...(reserved.tokens > 0 && { reserved: toSpending(reserved) }) };
}

/** Returns how much of the balance's total the holder of `record` accounts for. */
export const getIncludedCharge = ({ charged, cutCharge, isExpired }: HolderRecord): Amount =>
  isExpired ? addAmount(charged, cutCharge) : charged;
