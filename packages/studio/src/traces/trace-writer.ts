import { type Json, type Memory, sessionScope } from '@keelson/core';
import {
  forEachConcurrently,
  LIST_CONCURRENCY,
  logWarning,
  readLogId,
  SerialQueue,
  SUBAGENT_SESSION_PREFIX,
  updateValue,
} from '@keelson/core/extend';
import { SpendingRecorder } from '../spending/spending-recorder.ts';
import { ExpiryIndex } from './retention.ts';
import { type BlobId, getTraceKey, type StoredTrace } from './stored-trace.ts';

const BATCH_INTERVAL_MS = 250;
/** Most runs end sooner, and are then written once. */
const RUNNING_WRITE_INTERVAL_MS = 5000;
/** While the store does not respond, further traces are dropped. */
const MAX_PENDING_TRACES = 10_000;
const MAX_TRACKED_SESSIONS = 2000;

/** What this process has stored for the traces of one log that expire together. */
export interface TracedLog {
  readonly blobIds: Set<BlobId>;
  isIndexed: boolean;
}

/** The trace of a run, which changes until the run ends. */
export interface PendingTrace {
  readonly sessionId: string;
  readonly logId: string;
  readonly expiresAt: number;
  readonly log: TracedLog;
  readonly isEnded: boolean;
  /** The run's start, or the time of its last write. */
  writtenAt: number;
  written?: StoredTrace;
  takeSnapshot(): StoredTrace;
}

const writers = new WeakMap<Memory, TraceWriter>();

/** Writes the traces and the spending of one store in batches, so that no run waits for them. */
export class TraceWriter {
  readonly #spending: SpendingRecorder;
  readonly #memory: Memory;
  readonly #expiryIndex: ExpiryIndex;
  readonly #queue = new SerialQueue();
  readonly #pending = new Set<PendingTrace>();
  /** By log and expiry, least recently used first. */
  readonly #logs = new Map<string, TracedLog>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isFailing = false;

  private constructor(memory: Memory) {
    this.#memory = memory;
    this.#expiryIndex = new ExpiryIndex(memory);
    this.#spending = new SpendingRecorder(memory);
  }

  static get(memory: Memory): TraceWriter {
    return writers.getOrInsertComputed(memory, () => new TraceWriter(memory));
  }

  getTracedLog(logId: string, expiresAt: number): TracedLog {
    const key = `${logId}:${expiresAt}`;
    const log = this.#logs.get(key) ?? { blobIds: new Set(), isIndexed: false };
    this.#logs.delete(key);
    if (this.#logs.size === MAX_TRACKED_SESSIONS) this.#logs.delete(this.#logs.keys().next().value as string);
    this.#logs.set(key, log);
    return log;
  }

  addTrace(trace: PendingTrace): void {
    if (this.#pending.size < MAX_PENDING_TRACES) this.#pending.add(trace);
    else if (!this.#pending.has(trace)) trace.log.blobIds.clear();
    this.#scheduleBatch();
  }

  addSpending(call: Parameters<SpendingRecorder['add']>[0]): void {
    this.#spending.add(call);
    this.#scheduleBatch();
  }

  /** The timer keeps the process alive, so that a script's last trace is written. */
  #scheduleBatch(): void {
    this.#timer ??= setTimeout(() => {
      void this.#queue.run(async () => {
        this.#timer = undefined;
        await this.#writeBatch(Date.now() - RUNNING_WRITE_INTERVAL_MS);
        if (this.#pending.size > 0) this.#scheduleBatch();
      });
    }, BATCH_INTERVAL_MS);
  }

  /** Writes all that is pending, including the traces of running turns. Never rejects. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#queue.run(() => this.#writeBatch(Number.POSITIVE_INFINITY));
  }

  /** The trace of a running turn is included if it was last written before `writtenBefore`. */
  async #writeBatch(writtenBefore: number): Promise<void> {
    const traces = [...this.#pending].filter(({ isEnded, writtenAt }) => isEnded || writtenAt < writtenBefore);
    for (const trace of traces) this.#pending.delete(trace);
    const spendingWrite = this.#spending.flush();
    try {
      if (traces.length === 0) return;
      // Concurrent, so that they share one transaction or round trip with the spending.
      const results = await Promise.allSettled([
        this.#indexSessions(traces),
        forEachConcurrently(traces, LIST_CONCURRENCY, (trace) => this.#writeTrace(trace)),
      ]);
      for (const result of results) if (result.status === 'rejected') throw result.reason;
      await this.#expiryIndex.sweep();
      this.#isFailing = false;
    } catch (error) {
      for (const trace of traces) trace.log.blobIds.clear();
      if (!this.#isFailing) logWarning('traces are dropped until the store accepts them', error);
      this.#isFailing = true;
    } finally {
      await spendingWrite;
    }
  }

  async #indexSessions(traces: readonly PendingTrace[]): Promise<void> {
    for (const { log, expiresAt, sessionId } of traces) {
      if (!log.isIndexed) this.#expiryIndex.addSession(expiresAt, sessionId);
      log.isIndexed = true;
    }
    await this.#expiryIndex.flush();
  }

  async #writeTrace(trace: PendingTrace): Promise<void> {
    const memory = this.#memory;
    const { sessionId, logId, written } = trace;
    const isDeleted = async () => (await readLogId(memory, sessionId)) !== logId;
    // The log of a sub-agent is deleted when its parent's guards have checked its result.
    if (sessionId.startsWith(SUBAGENT_SESSION_PREFIX) && (await isDeleted())) return;
    const snapshot = trace.takeSnapshot();
    const [scope, key] = [sessionScope(sessionId), getTraceKey(snapshot)];
    [trace.written, trace.writtenAt] = [snapshot, Date.now()];
    if (!(await memory.swap(scope, key, written as unknown as Json, snapshot as unknown as Json)))
      await updateValue(memory, scope, key, () => snapshot);
    // No lease fences this write, so it may have followed the deletion of the session.
    if (await isDeleted()) await updateValue(memory, scope, key, () => undefined);
  }
}
