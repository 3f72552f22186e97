import { v4 as uuid } from 'uuid';
import type { CancellationSource } from '../common/cancellation.ts';
import { HEARTBEAT_INTERVAL_MS } from '../common/heartbeat.ts';
import { isJsonEqual } from '../common/json.ts';
import type { Awaitable } from '../types/json.ts';
import { type Admissions, type LedgerEntry, type LedgerRequest, planAdmissions, type Waiter } from './admission.ts';
import {
  type Amount,
  addAmount,
  type Balance,
  EMPTY_BALANCE,
  getIncludedCharge,
  type HolderRecord,
  ZERO_AMOUNT,
} from './balance.ts';
import { findOverdueHolders, HolderMonitor } from './holders.ts';

/** Where a balance is kept. */
export interface BalanceCell {
  /** `change` runs again after a write conflict. `expected` is the probable current value. */
  update(change: (balance: Balance | undefined) => Balance, expected?: Balance): Awaitable<Balance>;
  /** Present if other processes share the balance. Called with whether this process has any state in it. */
  setActive?(ledger: Ledger, isActive: boolean): void;
}

/** The result of applying the local state to a balance. It takes effect once `balance` is stored. */
interface Plan extends Admissions {
  readonly balance: Balance;
  readonly charged: Amount;
  readonly arrivals: readonly Waiter[];
  readonly isChanged: boolean;
}

const POLL_INTERVAL_MS = 40;
const RETRY_DELAY_MS = 100;
const MAX_WRITE_FAILURES = 600;
/** Waiting calls fail after this many consecutive store failures. */
const MAX_FAILURES_WHILE_WAITING = 3;
/** Thrown from a change to skip its write. */
const UNCHANGED = Symbol();

/**
 * This process's share of one balance. Calls are admitted in arrival order. Each write stores all of the local state,
 * so concurrent calls share writes, and a failed write is repaired by the next.
 */
export class Ledger {
  /** Empty for a run's ledger. */
  readonly name: string;
  readonly #cell: BalanceCell;
  readonly holderId: string;
  readonly #waiters = new Set<Waiter>();
  readonly #arrivals = new Set<Waiter>();
  readonly #cutCharges = new Map<LedgerEntry, Amount>();
  readonly #monitor = new HolderMonitor();
  #reserved = ZERO_AMOUNT;
  #cutCharge = ZERO_AMOUNT;
  #charged = ZERO_AMOUNT;
  /** The part of `#charged` that a balance with no record of this holder includes. */
  #chargedBaseline = ZERO_AMOUNT;
  /** The value of `#charged` in the latest acknowledged write. */
  #acknowledgedCharge = ZERO_AMOUNT;
  #lastBalance: Balance = EMPTY_BALANCE;
  #hasUnwrittenSettlement = false;
  #heartbeat = 0;
  #renewedAt = Number.NEGATIVE_INFINITY;
  #failureCount = 0;
  #currentWrite: Promise<void> | undefined;
  #nextWrite: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(cell: BalanceCell, name: string) {
    this.#cell = cell;
    this.name = name;
    this.holderId = cell.setActive ? uuid() : 'run';
  }

  /** Resolves once the entry for `request` fits its limit and is stored. */
  async reserve(request: LedgerRequest, cancellation: CancellationSource): Promise<LedgerEntry> {
    const { promise, resolve, reject } = Promise.withResolvers<LedgerEntry>();
    const waiter = { request, resolve, reject };
    this.#waiters.add(waiter);
    this.#arrivals.add(waiter);
    void this.#requestWrite();
    try {
      return await cancellation.race(promise);
    } catch (error) {
      if (this.#removeWaiter(waiter)) void this.#requestWrite();
      else
        void promise.then(
          (entry) => this.settle(entry, ZERO_AMOUNT),
          () => {},
        );
      throw error;
    }
  }

  #removeWaiter(waiter: Waiter): boolean {
    this.#arrivals.delete(waiter);
    return this.#waiters.delete(waiter);
  }

  /** Releases `entry` if it is still reserved, and charges `charge`. Never rejects: a failed write is retried. */
  async settle(entry: LedgerEntry, charge: Amount): Promise<Amount> {
    this.#release(entry);
    if (charge.tokens > 0 || charge.nanoUsd > 0) this.#charged = addAmount(this.#charged, charge);
    this.#hasUnwrittenSettlement = true;
    await this.#requestWrite();
    return this.#lastBalance;
  }

  #hold(entry: LedgerEntry): void {
    const cutCharge = entry.getCutCharge();
    this.#cutCharges.set(entry, cutCharge);
    this.#reserved = addAmount(this.#reserved, entry.amount);
    this.#cutCharge = addAmount(this.#cutCharge, cutCharge);
  }

  #release(entry: LedgerEntry): void {
    const cutCharge = this.#cutCharges.get(entry);
    if (!cutCharge) return;
    this.#cutCharges.delete(entry);
    this.#reserved = addAmount(this.#reserved, entry.amount, -1);
    this.#cutCharge = addAmount(this.#cutCharge, cutCharge, -1);
  }

  /** Resolves after a write that started after this call. */
  #requestWrite(): Promise<void> {
    if (this.#currentWrite) {
      this.#nextWrite ??= this.#currentWrite.then(() => {
        this.#nextWrite = undefined;
        return this.#requestWrite();
      });
      return this.#nextWrite;
    }
    clearTimeout(this.#timer);
    this.#cell.setActive?.(this, true);
    this.#currentWrite = this.#write().then(() => {
      this.#currentWrite = undefined;
      if (!this.#nextWrite) this.#scheduleWrite();
    });
    return this.#currentWrite;
  }

  /** Schedules the next retry, poll or heartbeat. */
  #scheduleWrite(): void {
    if (!this.#cell.setActive) return;
    const isWaiting = this.#waiters.size > 0;
    const hasRecord = this.#lastBalance.holders?.[this.holderId] !== undefined;
    const needsRetry =
      this.#failureCount > 0
        ? this.#failureCount < MAX_WRITE_FAILURES
        : hasRecord && !isWaiting && this.#cutCharges.size === 0;
    if (!isWaiting && !needsRetry && this.#cutCharges.size === 0) {
      // An unwritten charge, and the observation of an overdue holder, are kept for the next call.
      const hasState = this.#charged !== this.#acknowledgedCharge || findOverdueHolders(this.#lastBalance).length > 0;
      this.#cell.setActive(this, hasState);
      return;
    }
    const delayMs = needsRetry
      ? RETRY_DELAY_MS
      : isWaiting
        ? POLL_INTERVAL_MS * (0.5 + Math.random())
        : HEARTBEAT_INTERVAL_MS;
    this.#timer = setTimeout(() => this.#requestWrite(), delayMs);
    if (!isWaiting) this.#timer.unref?.();
  }

  async #write(): Promise<void> {
    if (this.#cell.setActive && performance.now() - this.#renewedAt >= HEARTBEAT_INTERVAL_MS / 2) this.#renewLease();
    // A settlement always writes, and the write verifies the guess. After a failure there is no basis for one.
    const expected = this.#hasUnwrittenSettlement && this.#failureCount === 0 ? this.#lastBalance : undefined;
    this.#hasUnwrittenSettlement = false;
    let plan: Plan | undefined;
    try {
      await this.#cell.update((balance = EMPTY_BALANCE) => {
        plan = this.#createPlan(balance);
        if (!plan.isChanged && !expected) throw UNCHANGED;
        return plan.balance;
      }, expected);
    } catch (error) {
      if (error !== UNCHANGED) {
        this.#monitor.reset();
        if (++this.#failureCount < MAX_FAILURES_WHILE_WAITING) return;
        for (const waiter of this.#waiters) if (this.#removeWaiter(waiter)) waiter.reject(error);
        return;
      }
    }
    this.#commitPlan(plan as Plan);
  }

  #commitPlan({ balance, charged, arrivals, admitted, rejected, blocked }: Plan): void {
    this.#lastBalance = balance;
    this.#chargedBaseline = this.#acknowledgedCharge = charged;
    this.#failureCount = 0;
    if (blocked) blocked.waiter.ticket = blocked.ticket;
    for (const waiter of arrivals) this.#arrivals.delete(waiter);
    for (const [waiter, error] of rejected) if (this.#removeWaiter(waiter)) waiter.reject(error);
    for (const [waiter, entry] of admitted) {
      // A waiter that was canceled during the write has requested another, which removes its amount.
      if (!this.#removeWaiter(waiter)) continue;
      this.#hold(entry);
      waiter.resolve(entry);
    }
  }

  #renewLease(): void {
    this.#renewedAt = performance.now();
    // Observers compare heartbeats for equality, so it must change even if the clock does not.
    this.#heartbeat = Date.now() === this.#heartbeat ? this.#heartbeat + 1 : Date.now();
    for (const entry of [...this.#cutCharges.keys()]) {
      this.#release(entry);
      this.#hold(entry);
    }
  }

  #createPlan(stored: Balance): Plan {
    const ownId = this.holderId;
    const current = this.#monitor.expireHolders(stored, ownId);
    const { [ownId]: ownRecord, ...holders }: Record<string, HolderRecord> = current.holders ?? {};
    const charged = this.#charged;
    const includedCharge = ownRecord ? getIncludedCharge(ownRecord) : this.#chargedBaseline;
    const spent = addAmount(current, addAmount(charged, includedCharge, -1));

    const arrivals = [...this.#arrivals];
    let [reserved, cutCharge] = [this.#reserved, this.#cutCharge];
    const admissions = planAdmissions({
      waiters: this.#waiters,
      arrivals,
      spent,
      ownId,
      ownReserved: reserved,
      otherHolders: holders,
    });
    const { admitted, blocked } = admissions;
    for (const entry of admitted.values()) {
      [reserved, cutCharge] = [addAmount(reserved, entry.amount), addAmount(cutCharge, entry.getCutCharge())];
    }

    // Without a record before or after it, a retry could not tell whether a write that added a charge was applied.
    const hasUnrecordedCharge = !ownRecord && charged !== this.#chargedBaseline;
    if (reserved.tokens > 0 || blocked || hasUnrecordedCharge) {
      const queued = blocked && { ticket: blocked.ticket, amount: blocked.amount };
      holders[ownId] = { reserved, cutCharge, charged, heartbeat: this.#heartbeat, queued };
    } else if (ownRecord) {
      // If this write is applied but reported as failed, the retry finds no record, and must not charge again.
      this.#chargedBaseline = charged;
    }
    const balance = {
      ...spent,
      resets: stored.resets,
      holders: Object.keys(holders).length > 0 ? holders : undefined,
      limit: arrivals.at(-1)?.request.cap ?? stored.limit,
    };
    return { ...admissions, balance, charged, arrivals, isChanged: admitted.size > 0 || !isJsonEqual(balance, stored) };
  }
}

/** Creates a ledger with the lifetime of one run. */
export function createRunLedger(): Ledger {
  let balance: Balance | undefined;
  const update: BalanceCell['update'] = (change) => {
    balance = change(balance);
    return balance;
  };
  return new Ledger({ update }, '');
}
