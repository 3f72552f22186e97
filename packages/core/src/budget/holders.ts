import { ExpiryDetector, LEASE_TIMEOUT_MS } from '../common/heartbeat.ts';
import { type Amount, addAmount, type Balance, type HolderRecord, ZERO_AMOUNT } from './balance.ts';

/** Bounds the stored value. A late settlement whose record was dropped is added to its cut charge. */
const MAX_EXPIRED_RECORDS = 32;

/** Observes the heartbeats of other processes. */
export class HolderMonitor {
  #detectors: Map<string, ExpiryDetector> | undefined;

  /** Discards the observations. A holder cannot renew its lease while the store is down. */
  reset(): void {
    this.#detectors = undefined;
  }

  /** Returns `balance` with the cut charge of each holder, other than `ownId`, whose lease has now expired. */
  expireHolders(balance: Balance, ownId?: string): Balance {
    let detectors: Map<string, ExpiryDetector> | undefined;
    let expired: Record<string, HolderRecord> | undefined;
    let spent: Amount = balance;
    for (const [id, record] of Object.entries(balance.holders ?? {})) {
      if (id === ownId || record.isExpired) continue;
      const detector = this.#detectors?.get(id) ?? new ExpiryDetector();
      detectors ??= new Map();
      detectors.set(id, detector);
      if (!detector.isExpired(record.heartbeat)) continue;
      expired ??= {};
      expired[id] = { ...record, reserved: ZERO_AMOUNT, queued: undefined, isExpired: true };
      spent = addAmount(spent, record.cutCharge);
    }
    this.#detectors = detectors;
    if (!expired) return balance;
    return { ...balance, ...spent, holders: dropOldestExpired({ ...balance.holders, ...expired }) };
  }
}

function dropOldestExpired(holders: Record<string, HolderRecord>): Record<string, HolderRecord> {
  const newestFirst = Object.entries(holders)
    .filter(([, { isExpired }]) => isExpired)
    .sort(([, a], [, b]) => b.heartbeat - a.heartbeat);
  for (const [id] of newestFirst.slice(MAX_EXPIRED_RECORDS)) delete holders[id];
  return holders;
}

/** Returns the holders whose heartbeat is old by the wall clock. Only observation shows whether they are dead. */
export const findOverdueHolders = ({ holders = {} }: Balance): [string, HolderRecord][] =>
  Object.entries(holders).filter(
    ([, { isExpired, heartbeat }]) => !isExpired && Date.now() - heartbeat > LEASE_TIMEOUT_MS,
  );
