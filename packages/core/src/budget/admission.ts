import { type Amount, addAmount, type HolderRecord, isWithinLimit, ZERO_AMOUNT } from './balance.ts';
import type { BudgetCap } from './budget.ts';

/** One call's share of a ledger. */
export interface LedgerEntry {
  readonly amount: Amount;
  /** Returns what the call would be charged if it were cut now. */
  getCutCharge(): Amount;
}

export interface LedgerRequest {
  readonly limit: Amount;
  /** `limit` as it is stored with the balance of an account. */
  readonly cap?: BudgetCap;
  /** The holders with a reservation that cannot settle before this call does. The call never waits for them. */
  readonly dependentHolderIds: readonly string[];
  /** The entry depends on `spent` only, so that other reservations delay a call but do not lower its `maxTokens`. */
  createEntry(spent: Amount): LedgerEntry;
  createError(spent: Amount, reserved: Amount, required: Amount): unknown;
}

export interface Waiter {
  readonly request: LedgerRequest;
  /** Orders the first waiters of all processes. Assigned when this one becomes the first of its process. */
  ticket?: number;
  resolve(entry: LedgerEntry): void;
  reject(error: unknown): void;
}

export interface AdmissionInput {
  /** In arrival order. */
  readonly waiters: Iterable<Waiter>;
  /** The waiters that have not been checked yet. */
  readonly arrivals: readonly Waiter[];
  readonly spent: Amount;
  readonly ownId: string;
  readonly ownReserved: Amount;
  readonly otherHolders: Readonly<Record<string, HolderRecord>>;
}

export interface Admissions {
  readonly admitted: Map<Waiter, LedgerEntry>;
  readonly rejected: Map<Waiter, unknown>;
  /** The first waiter that remains. */
  blocked?: { readonly waiter: Waiter; readonly ticket: number; readonly amount: Amount };
}

/** Decides which calls start or fail. Behind the first blocked waiter it visits only arrivals, so total work is linear. */
export function planAdmissions(input: AdmissionInput): Admissions {
  const { spent, ownId, otherHolders } = input;
  const records = Object.values(otherHolders);
  const queue = records.flatMap(({ queued }) => queued ?? []);
  const nextTicket = 1 + Math.max(0, ...queue.map(({ ticket }) => ticket));
  let reserved = records.reduce((sum, record) => addAmount(sum, record.reserved), input.ownReserved);
  const admissions: Admissions = { admitted: new Map(), rejected: new Map() };
  const { admitted, rejected } = admissions;

  function decideAdmission(waiter: Waiter): void {
    const { request, ticket = nextTicket } = waiter;
    const entry = request.createEntry(spent);
    const total = addAmount(spent, entry.amount);
    const canWait =
      isWithinLimit(total, request.limit) &&
      !request.dependentHolderIds.some((id) => id === ownId || id in otherHolders);
    // What earlier waiters of other processes need is left free, so that a busy process cannot starve one that polls.
    const queuedAhead = queue
      .filter((other) => canWait && other.ticket < ticket)
      .reduce((sum, { amount }) => addAmount(sum, amount), ZERO_AMOUNT);
    const fits = isWithinLimit(addAmount(total, addAmount(reserved, queuedAhead)), request.limit);
    if (canWait && (admissions.blocked || !fits)) {
      admissions.blocked ??= { waiter, ticket, amount: entry.amount };
    } else if (fits) {
      admitted.set(waiter, entry);
      reserved = addAmount(reserved, entry.amount);
    } else rejected.set(waiter, request.createError(spent, reserved, entry.amount));
  }

  for (const waiter of input.waiters) {
    decideAdmission(waiter);
    if (admissions.blocked) break;
  }
  for (const waiter of input.arrivals) if (!admitted.has(waiter) && !rejected.has(waiter)) decideAdmission(waiter);
  return admissions;
}
