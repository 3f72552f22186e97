import { findEnclosingCall } from '../common/call-scope.ts';
import { CancellationSource } from '../common/cancellation.ts';
import { KeelsonError } from '../common/errors.ts';
import { seal } from '../common/seal.ts';
import type { Memory } from '../storage/memory.ts';
import { withStorageErrors } from '../storage/storage-errors.ts';
import { type AcquireOptions, type Lease, LeaseManager } from './lease.ts';
import { CachedLog, LogCache } from './log-cache.ts';
import { runLogCleanups } from './log-cleanups.ts';
import { StoredSessionLog } from './session-log.ts';

const SELF_WAIT_TIMEOUT_MS = 1000;

const managers = new WeakMap<Memory, SessionManager>();

/** Opens and closes the sessions of one `Memory`. All agents that share the memory share one manager. */
export class SessionManager {
  readonly memory: Memory;
  readonly #unwrappedMemory: Memory;
  readonly #leases: LeaseManager;
  readonly #cache = new LogCache();

  private constructor(memory: Memory) {
    this.memory = withStorageErrors(memory);
    this.#unwrappedMemory = memory;
    this.#leases = new LeaseManager(this.memory);
  }

  static get(memory: Memory): SessionManager {
    return managers.getOrInsertComputed(memory, () => new SessionManager(memory));
  }

  static release(memory: Memory): void {
    managers.delete(memory);
  }

  get holderId(): string {
    return this.#leases.holderId;
  }

  /**
   * Acquires the lease, and reads the messages that are not cached. The log of a sub-agent belongs to the holder of the
   * `root` lease, so it does not wait for the lease of a process that has died.
   */
  async open(
    sessionId: string,
    cancellation: CancellationSource,
    root?: StoredSessionLog,
    options?: AcquireOptions,
  ): Promise<StoredSessionLog> {
    if (root) await root.assertLease();
    const lease = await (root
      ? this.#leases.acquire(sessionId, cancellation, () => undefined, { preempts: true })
      : this.#acquireLease(sessionId, cancellation, options));
    const cached = this.#cache.take(sessionId);
    const log = cached?.id === lease.logId ? cached : new CachedLog(lease.logId);
    try {
      for (const message of await this.memory.messages(sessionId, { from: log.messages.length }))
        log.add(seal(message));
    } catch (error) {
      await lease.release(true);
      throw error;
    }
    return new StoredSessionLog(this.memory, sessionId, log, lease, root);
  }

  close({ sessionId, cachedLog, lease, isLeaseLost, hasGrown, root }: StoredSessionLog): Promise<void> {
    const hasMessages = cachedLog.messages.length > 0;
    cachedLog.updatedAt = hasGrown ? Date.now() : lease.updatedAt;
    if (hasMessages && !isLeaseLost && !root) this.#cache.put(sessionId, cachedLog);
    // A failed first append may still have been applied, but nothing has used the log's id yet.
    return lease.release(hasMessages, cachedLog.updatedAt);
  }

  /** Calls `operation`, which deletes the session, between turns, and evicts the cached log. */
  async deleteExclusively(sessionId: string, operation: () => Promise<void>): Promise<void> {
    // A full store rejects the lease but accepts deletions. A turn that starts meanwhile loses its lease.
    const lease = await this.#acquireLease(sessionId, new CancellationSource()).catch((error) => {
      if (!KeelsonError.hasCode(error, 'storage')) throw error;
    });
    const logId = lease?.logId ?? this.#cache.peek(sessionId)?.id;
    this.#cache.take(sessionId);
    try {
      await operation();
      if (logId) await runLogCleanups(logId);
    } finally {
      await lease?.release(true);
    }
  }

  #acquireLease(sessionId: string, cancellation: CancellationSource, options?: AcquireOptions): Promise<Lease> {
    const acquisition = this.#leases.acquire(sessionId, cancellation, () => this.#cache.peek(sessionId), options);
    const enclosingCall = findEnclosingCall(this.#unwrappedMemory, sessionId);
    if (!enclosingCall) return acquisition;
    // A call may queue a turn and return. One that keeps running is assumed to await that turn, which is a deadlock.
    const timer = setTimeout(
      () => enclosingCall.isFinished || cancellation.cancel(createSelfWaitError(sessionId)),
      SELF_WAIT_TIMEOUT_MS,
    );
    return acquisition.finally(() => clearTimeout(timer));
  }
}

const createSelfWaitError = (sessionId: string): KeelsonError =>
  new KeelsonError(
    'session_busy',
    `A tool is waiting for the session "${sessionId}", whose current turn is waiting for that tool. Use execute() or another session.`,
  );
