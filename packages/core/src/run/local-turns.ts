import type { CancellationSource } from '../common/cancellation.ts';
import { logWarning } from '../common/logging.ts';
import { SessionManager } from '../session/session-manager.ts';
import { getSignalScope, listSignals, removeSignal, type TurnSignal } from '../session/turn-signals.ts';
import { notifyChannel, POLL_INTERVAL_MS, Wakeups } from '../session/wakeups.ts';
import type { Memory } from '../storage/memory.ts';
import { sessionScope } from '../storage/memory.ts';
import type { EventBuffer } from './event-buffer.ts';
import { createStoppedError } from './turn-ending.ts';
import type { TurnHooks } from './turn-hooks.ts';

/** Turns that end in quick succession share one read of the signals. */
const FINAL_READ_INTERVAL_MS = 5;

/** A run of this process that holds the lease of a session, or waits for it. */
export interface LocalTurn {
  readonly sessionId: string;
  readonly events: EventBuffer;
  readonly cancellation: CancellationSource;
  readonly hooks: TurnHooks | undefined;
  readonly messageId: string | undefined;
  /** The id of its input, once that is stored as waiting. */
  waitingInputId?: string;
  /** The `turn` of its lease, once it holds one. */
  leaseNumber?: number;
  isAnnounced?: boolean;
  /** By the id of a watcher in another process: ends the relay of events to it. */
  relays?: Map<string, AbortController>;
}

export async function stopLocalTurn({ hooks, cancellation }: LocalTurn): Promise<void> {
  await hooks?.beforeStop?.();
  cancellation.cancel(createStoppedError());
}

const registries = new WeakMap<SessionManager, LocalTurns>();

/** The turns of this process on one store. While there are any, it receives the signals that other processes send them. */
export class LocalTurns {
  readonly #sessions: SessionManager;
  /** Each in order of arrival. */
  readonly #turnsBySessionId = new Map<string, LocalTurn[]>();
  #isListening = false;
  #listenTimer: ReturnType<typeof setTimeout> | undefined;
  #readAt = Number.NEGATIVE_INFINITY;

  private constructor(sessions: SessionManager) {
    this.#sessions = sessions;
  }

  static get(sessions: SessionManager): LocalTurns {
    return registries.getOrInsertComputed(sessions, () => new LocalTurns(sessions));
  }

  static release(memory: Memory): void {
    const sessions = SessionManager.get(memory);
    const turns = LocalTurns.get(sessions);
    if (turns.#turnsBySessionId.size > 0) return;
    clearTimeout(turns.#listenTimer);
    registries.delete(sessions);
    SessionManager.release(memory);
  }

  list(sessionId: string): readonly LocalTurn[] {
    return this.#turnsBySessionId.get(sessionId) ?? [];
  }

  add(turn: LocalTurn): void {
    const turns = this.#turnsBySessionId.get(turn.sessionId);
    if (turns) turns.push(turn);
    else this.#turnsBySessionId.set(turn.sessionId, [turn]);
    if (this.#isListening) return;
    this.#isListening = true;
    // Short turns end before this fires, and open no subscription.
    this.#listenTimer = setTimeout(() => this.#listen(), POLL_INTERVAL_MS);
    this.#listenTimer.unref?.();
  }

  /** First serves the watchers that arrived since the last poll, which would otherwise miss the whole turn. */
  remove(turn: LocalTurn): Promise<unknown> | undefined {
    const turns = this.#turnsBySessionId.get(turn.sessionId) as LocalTurn[];
    if (turns.length === 1) this.#turnsBySessionId.delete(turn.sessionId);
    else turns.splice(turns.indexOf(turn), 1);
    const isReadDue = turn.leaseNumber !== undefined && performance.now() - this.#readAt > FINAL_READ_INTERVAL_MS;
    return isReadDue ? Promise.all([this.#receiveSignals(turn), this.#announceTurn(turn)]) : undefined;
  }

  async #listen(): Promise<void> {
    const { memory, holderId } = this.#sessions;
    if (this.#turnsBySessionId.size > 0) {
      const wakeups = new Wakeups(memory, getSignalScope(holderId));
      const announcer = memory.notifications && setInterval(() => this.#announceTurns(), POLL_INTERVAL_MS);
      announcer?.unref?.();
      while (this.#turnsBySessionId.size > 0) {
        await this.#receiveSignals();
        await wakeups.wait(true);
      }
      clearInterval(announcer);
      wakeups.close();
    }
    this.#isListening = false;
  }

  #announceTurns(): void {
    for (const [turn] of this.#turnsBySessionId.values()) if (turn?.leaseNumber !== undefined) this.#announceTurn(turn);
  }

  /** Wakes the callers of `waitForTurn`, once. */
  #announceTurn(turn: LocalTurn): Promise<void> | undefined {
    if (turn.isAnnounced) return undefined;
    turn.isAnnounced = true;
    return notifyChannel(this.#sessions.memory, sessionScope(turn.sessionId));
  }

  /** Ignores failures of the store: the sender of a signal waits until the next read takes it. */
  async #receiveSignals(endingTurn?: LocalTurn): Promise<void> {
    const { memory, holderId } = this.#sessions;
    this.#readAt = performance.now();
    try {
      const signals = await listSignals(memory, holderId);
      const deliveries = signals.map(async (signal) => {
        const turn = [endingTurn, ...this.list(signal.sessionId)].find(
          (candidate) => candidate?.leaseNumber === signal.turn,
        );
        if (turn && (await removeSignal(memory, holderId, signal))) this.#deliverSignal(turn, signal);
      });
      if (deliveries.length > 0) await Promise.all(deliveries);
    } catch {}
  }

  #deliverSignal(turn: LocalTurn, { type, id }: TurnSignal): void {
    if (type === 'stop') stopLocalTurn(turn).catch((error) => logWarning('stopping a turn failed', error));
    else {
      turn.relays ??= new Map();
      const relay = turn.relays.getOrInsertComputed(id, () => new AbortController());
      if (type === 'unwatch') relay.abort();
      else
        import('./event-relay.ts')
          .then(({ relayEvents }) => relayEvents(this.#sessions.memory, turn.sessionId, id, turn.events, relay.signal))
          .catch((error) => logWarning('sending events to a watcher failed', error));
    }
  }
}

/**
 * Drops the caches and the timer of a temporary store after its last use, unless a turn is running. V8 would otherwise
 * retain the store until a full collection.
 */
export const releaseMemory = (memory: Memory): void => LocalTurns.release(memory);
