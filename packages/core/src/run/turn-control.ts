import { EventEmitter } from 'eventemitter3';
import { v4 as uuid } from 'uuid';
import { CancellationSource } from '../common/cancellation.ts';
import { ExpiryDetector, HEARTBEAT_INTERVAL_MS } from '../common/heartbeat.ts';
import { hasRecentHolder, type LeaseRecord, readHeartbeat, readLease } from '../session/lease-record.ts';
import type { SessionManager } from '../session/session-manager.ts';
import { removeSignal, sendSignal, type TurnSignal } from '../session/turn-signals.ts';
import { Wakeups } from '../session/wakeups.ts';
import { type Memory, sessionScope } from '../storage/memory.ts';
import { EventBuffer } from './event-buffer.ts';
import { type Batch, decodeItems, getBatchPrefix, isLastItem, RELAY_TIMEOUT_MS, removeBatches } from './event-relay.ts';
import { type LocalTurn, stopLocalTurn } from './local-turns.ts';
import { loadPartialParser } from './partial-values.ts';

// Stops and watches the running turn of a session, in whichever process it runs.

const MAX_STOP_POLL_INTERVAL_MS = 50;
/** Idle pages far outnumber running turns. */
const IDLE_POLL_INTERVAL_MS = 400;

/** A turn in another process. */
class RemoteTurn {
  readonly #memory: Memory;
  readonly #sessionId: string;
  readonly #lease: LeaseRecord;
  readonly #detector = new ExpiryDetector();
  readonly signalId = uuid();

  constructor(memory: Memory, sessionId: string, lease: LeaseRecord) {
    this.#memory = memory;
    this.#sessionId = sessionId;
    this.#lease = lease;
  }

  send(type: TurnSignal['type']): Promise<void> {
    return sendSignal(this.#memory, this.#lease, this.#createSignal(type));
  }

  /** Returns false if the turn has taken the signal. */
  withdraw(type: TurnSignal['type']): Promise<boolean> {
    return removeSignal(this.#memory, this.#lease.holder, this.#createSignal(type));
  }

  async readState(): Promise<'running' | 'ended' | 'dead'> {
    const scope = sessionScope(this.#sessionId);
    const current = await readLease(this.#memory, scope);
    if (current?.holder !== this.#lease.holder || current.turn !== this.#lease.turn) return 'ended';
    return this.#detector.isExpired(await readHeartbeat(this.#memory, scope, current)) ? 'dead' : 'running';
  }

  #createSignal(type: TurnSignal['type']): TurnSignal {
    return { type, sessionId: this.#sessionId, turn: this.#lease.turn, id: this.signalId };
  }
}

/** `firstTurn` is the first turn of this process on the session. It is about to run, unless another process has the lease. */
async function findTurn(
  sessions: SessionManager,
  sessionId: string,
  firstTurn: LocalTurn | undefined,
): Promise<LocalTurn | RemoteTurn | undefined> {
  if (firstTurn?.leaseNumber !== undefined) return firstTurn;
  const { memory, holderId } = sessions;
  const lease = await readLease(memory, sessionScope(sessionId));
  return lease?.holder !== undefined && lease.holder !== holderId
    ? new RemoteTurn(memory, sessionId, lease)
    : firstTurn;
}

/** Resolves once the turn has ended, to whether there was one. */
export async function stopTurn(
  sessions: SessionManager,
  sessionId: string,
  firstTurn: LocalTurn | undefined,
): Promise<boolean> {
  const turn = await findTurn(sessions, sessionId, firstTurn);
  if (!turn) return false;
  if (!(turn instanceof RemoteTurn)) {
    await stopLocalTurn(turn);
    await turn.events.waitForEnd();
    return true;
  }
  await turn.send('stop');
  for (let pollCount = 2; ; pollCount++) {
    await new CancellationSource().sleep(Math.min(2 ** pollCount, MAX_STOP_POLL_INTERVAL_MS));
    const state = await turn.readState();
    if (state === 'running') continue;
    await turn.withdraw('stop');
    return state === 'ended';
  }
}

/** Returns the events of the running turn, or `undefined` if it has none. Those of another process arrive until `cancellation`. */
export async function watchTurn(
  sessions: SessionManager,
  sessionId: string,
  firstTurn: LocalTurn | undefined,
  cancellation: CancellationSource,
): Promise<EventBuffer | undefined> {
  const turn = await findTurn(sessions, sessionId, firstTurn);
  if (!(turn instanceof RemoteTurn)) return turn?.events;
  const { promise, resolve, reject } = Promise.withResolvers<EventBuffer | undefined>();
  let events: EventBuffer | undefined;
  const wakeups = new Wakeups(sessions.memory, getBatchPrefix(turn.signalId));
  // The batches are taken as they arrive, however slow the consumer is.
  receiveBatches(sessions.memory, sessionId, turn, { cancellation, wakeups }, async (batch) => {
    events ??= new EventBuffer(new EventEmitter(), sessionId, batch.hasSchema, undefined, batch.runId);
    resolve(events);
    const items = await decodeItems(batch, () => sessions.memory.messages(sessionId));
    for (const item of items) events.push(item);
    return items.some(isLastItem);
  })
    .finally(() => wakeups.close())
    .then(
      () => (events ? events.end({}) : resolve(undefined)),
      (error) => (events ? events.end({ error }) : reject(error)),
    );
  return promise;
}

/** `onBatch` is called in order, and returns whether the batch is the last. */
async function receiveBatches(
  memory: Memory,
  sessionId: string,
  turn: RemoteTurn,
  { cancellation, wakeups }: { cancellation: CancellationSource; wakeups: Wakeups },
  onBatch: (batch: Batch) => Promise<boolean>,
): Promise<void> {
  const [scope, prefix] = [sessionScope(sessionId), getBatchPrefix(turn.signalId)];
  await Promise.all([turn.send('watch'), loadPartialParser()]);
  let nextIndex = 0;
  let activeAt = performance.now();
  let isEnded = false;
  while (!cancellation.reason) {
    const batches = (await memory.list(scope, prefix)).map(({ value }) => value as Batch);
    for (const batch of batches.sort((a, b) => a.index - b.index)) {
      if (batch.index !== nextIndex) break;
      nextIndex++;
      activeAt = performance.now();
      // A batch is removed first, so that nothing is left when the consumer sees the end.
      await memory.swap(scope, prefix + batch.index, batch, undefined);
      if (await onBatch(batch)) return;
    }
    const idleMs = performance.now() - activeAt;
    if (isEnded && idleMs > RELAY_TIMEOUT_MS) return;
    if (!isEnded && (nextIndex === 0 || idleMs > HEARTBEAT_INTERVAL_MS)) {
      const state = await turn.readState();
      if (state === 'dead') break;
      // A turn that has taken the signal sends its last batch after it has released the lease.
      if (state === 'ended' && (await turn.withdraw('watch'))) return;
      isEnded = state === 'ended';
      if (nextIndex > 0 || isEnded) activeAt = performance.now();
    }
    await Promise.resolve(cancellation.race(wakeups.wait())).catch(() => {});
  }
  if (!(await turn.withdraw('watch')) && cancellation.reason) {
    await turn.send('unwatch');
    // A turn that has ended never takes the signal.
    setTimeout(() => turn.withdraw('unwatch').catch(() => {}), RELAY_TIMEOUT_MS).unref?.();
  }
  await removeBatches(memory, sessionId, turn.signalId);
}

/** Resolves once a turn is running, or the log has more than `messageCount` messages. */
export async function waitForTurn(
  { memory }: SessionManager,
  sessionId: string,
  messageCount: number,
  cancellation: CancellationSource,
): Promise<void> {
  const wakeups = new Wakeups(memory, sessionScope(sessionId), IDLE_POLL_INTERVAL_MS);
  try {
    for (;;) {
      cancellation.throwIfCanceled();
      if (await hasRecentHolder(memory, sessionId)) return;
      if ((await memory.messages(sessionId, { from: messageCount })).length > 0) return;
      await cancellation.race(wakeups.wait());
    }
  } finally {
    wakeups.close();
  }
}
