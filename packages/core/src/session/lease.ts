import { v4 as uuid } from 'uuid';
import type { CancellationSource } from '../common/cancellation.ts';
import { KeelsonError } from '../common/errors.ts';
import { ExpiryDetector, HEARTBEAT_INTERVAL_MS } from '../common/heartbeat.ts';
import { seal } from '../common/seal.ts';
import { type Memory, sessionScope, updateValue } from '../storage/memory.ts';
import { QueueTicket } from './lease-queue.ts';
import {
  getHeartbeatKey,
  getUpdateTime,
  isHeartbeatRecent,
  LEASE_KEY,
  type LeaseRecord,
  readHeartbeat,
  readLease,
  type StoredLease,
} from './lease-record.ts';

const QUEUE_CHECK_INTERVAL_MS = 5;

/** What this process knows from its previous turn on a session. */
export interface LeaseHint {
  /** These two predict the stored value, which saves a read if it is correct. */
  readonly id: string;
  readonly updatedAt: number | undefined;
  queueCheckedAt: number;
}

export interface Lease {
  readonly logId: string;
  readonly holding: { readonly key: string; readonly value: LeaseRecord };
  /** The time at which the log last grew, before this turn. */
  readonly updatedAt: number | undefined;
  /** Whether the lease or the queue had an entry of a process that has died. */
  readonly followsCrash: boolean;
  /** Never rejects: a lease that could not be released expires. With `keepLogId` false, the record is deleted. */
  release(keepLogId: boolean, updatedAt?: number): Promise<void>;
}

export interface AcquireOptions {
  /** Ends the lease of another process at once. */
  readonly preempts?: boolean;
  /** Fails with `session_busy` instead of waiting for a running turn. */
  readonly rejectsWhenBusy?: boolean;
  /** Called before each wait, which then includes the returned promise. */
  onWait?(): Promise<void>;
}

type Acquisition = Pick<Lease, 'updatedAt' | 'followsCrash'> & { readonly record: LeaseRecord };

const createBusyError = () =>
  new KeelsonError(
    'session_busy',
    `A turn is running on this session, and whenBusy is 'reject'. Retry later, or stop() the turn.`,
  );

/** Serializes the turns of a session: by a local queue within this process, and by a stored lease and queue across processes. */
export class LeaseManager {
  readonly #memory: Memory;
  readonly #queueTails = new Map<string, Promise<unknown>>();
  #holderId: string | undefined;
  #turnCount = 0;

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  /** Identifies this process in leases and queues. */
  get holderId(): string {
    this.#holderId ??= uuid();
    return this.#holderId;
  }

  /** `getCachedLog` is called once this waiter is first in the process. */
  async acquire(
    sessionId: string,
    cancellation: CancellationSource,
    getCachedLog: () => LeaseHint | undefined,
    options: AcquireOptions = {},
  ): Promise<Lease> {
    const previousWaiter = this.#queueTails.get(sessionId);
    if (previousWaiter && options.rejectsWhenBusy) throw createBusyError();
    const { promise: dequeued, resolve: dequeue } = Promise.withResolvers<void>();
    // Chain on `previousWaiter`, so that a canceled waiter does not unblock later waiters while the lease is held.
    const tail = previousWaiter ? previousWaiter.then(() => dequeued) : dequeued;
    this.#queueTails.set(sessionId, tail);
    void tail.then(() => this.#queueTails.get(sessionId) === tail && this.#queueTails.delete(sessionId));
    try {
      if (previousWaiter) await cancellation.race(Promise.all([options.onWait?.(), previousWaiter]));
      const scope = sessionScope(sessionId);
      return this.#createLease(scope, await this.#writeRecord(scope, cancellation, getCachedLog(), options), dequeue);
    } catch (error) {
      dequeue();
      throw error;
    }
  }

  /** Polls until the stored lease is released or expired and this process is first in the queue, and replaces it. */
  async #writeRecord(
    scope: string,
    cancellation: CancellationSource,
    cachedLog: LeaseHint | undefined,
    options: AcquireOptions,
  ): Promise<Acquisition> {
    const { holderId } = this;
    let current = (cachedLog && { log: cachedLog.id, updatedAt: cachedLog.updatedAt }) as StoredLease | undefined;
    // A new session has no queue. Turns in quick succession share one check, which keeps them at two writes each.
    let shouldCheckQueue =
      cachedLog !== undefined && performance.now() - cachedLog.queueCheckedAt > QUEUE_CHECK_INTERVAL_MS;
    let ticket: QueueTicket | undefined;
    const detector = new ExpiryDetector();
    let firstHeartbeat: number | undefined;
    try {
      for (let pollCount = 0; ; shouldCheckQueue = true) {
        cancellation.throwIfCanceled();
        // This call is first in the local queue, so a record with this holder id is one whose release failed.
        const activeLease = current?.holder !== undefined && current.holder !== holderId ? current : undefined;
        let mayAcquire = true;
        if (activeLease && !options.preempts) {
          const heartbeat = await readHeartbeat(this.#memory, scope, activeLease);
          firstHeartbeat ??= heartbeat;
          if (options.rejectsWhenBusy && (isHeartbeatRecent(heartbeat) || heartbeat !== firstHeartbeat))
            throw createBusyError();
          mayAcquire = detector.isExpired(heartbeat);
        }
        if (shouldCheckQueue) {
          ticket ??= new QueueTicket(this.#memory, scope, holderId);
          mayAcquire = await ticket.poll(mayAcquire);
          if (cachedLog) cachedLog.queueCheckedAt = performance.now();
        }
        if (mayAcquire) {
          const log = current?.log ?? uuid();
          const record = seal({ log, holder: holderId, turn: ++this.#turnCount, since: Date.now() });
          if (await this.#memory.swap(scope, LEASE_KEY, current, record)) {
            if (current?.holder !== undefined) await this.#writeHeartbeat(scope, current, undefined);
            const followsCrash = current?.holder !== undefined || (ticket?.hasRemovedWaiter ?? false);
            return { record, updatedAt: getUpdateTime(current), followsCrash };
          }
        } else {
          // A waiter joins the queue first, so that its position does not depend on how long `onWait` takes.
          if (ticket) await cancellation.race(options.onWait?.());
          await cancellation.sleep(Math.min(2 ** pollCount++, 100) * (0.5 + Math.random()));
        }
        current = await readLease(this.#memory, scope);
      }
    } finally {
      if (ticket) await ticket.leave();
    }
  }

  #createLease(scope: string, { record, updatedAt, followsCrash }: Acquisition, dequeue: () => void): Lease {
    let pendingHeartbeat: Promise<unknown> | undefined;
    let lastTimestamp: number | undefined;
    const timer = setInterval(() => {
      // Queued heartbeats would add load to a store that is already slow.
      if (pendingHeartbeat) return;
      const timestamp = Date.now();
      pendingHeartbeat = this.#writeHeartbeat(scope, record, timestamp, lastTimestamp).then(
        () => (pendingHeartbeat = undefined),
      );
      lastTimestamp = timestamp;
    }, HEARTBEAT_INTERVAL_MS);
    timer.unref?.();
    return {
      logId: record.log,
      holding: { key: LEASE_KEY, value: record },
      updatedAt,
      followsCrash,
      release: async (keepLogId, time = updatedAt) => {
        clearInterval(timer);
        await this.#memory
          .swap(scope, LEASE_KEY, record, keepLogId ? { log: record.log, updatedAt: time } : undefined)
          .catch(() => {});
        if (pendingHeartbeat) await pendingHeartbeat;
        if (lastTimestamp !== undefined) await this.#writeHeartbeat(scope, record, undefined, lastTimestamp);
        dequeue();
      },
    };
  }

  /** Ignores failures: if the lease expires as a result, the next append reports it. */
  #writeHeartbeat(
    scope: string,
    record: LeaseRecord,
    timestamp: number | undefined,
    expected?: number,
  ): Promise<unknown> {
    return updateValue(this.#memory, scope, getHeartbeatKey(record), () => timestamp, expected).catch(() => {});
  }
}
