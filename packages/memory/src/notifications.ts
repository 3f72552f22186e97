import { hash, randomUUID } from 'node:crypto';
import { KeelsonError, type Notifications } from '@keelson/core';
import { notifyListeners, withTimeout } from '@keelson/core/extend';
import type { Broadcast, BroadcastReceiver } from './backend.ts';
import { escapeName } from './key-encoding.ts';
import type { LazyConnection } from './lazy-connection.ts';

/** PostgreSQL limits a payload to 8,000 bytes. */
const MAX_DIGESTS_PER_PAYLOAD = 300;
const PROBE_TIMEOUT_MS = 2000;
/** How long `subscribe` repeats a failure without connecting again. */
const FAILURE_CACHE_MS = 10_000;
const IDLE_TIMEOUT_MS = 10_000;
const MAX_RECONNECT_DELAY_MS = 2000;

const NOTIFICATION_EVENT = { type: 'notification' };

const toDigest = (channel: string) => hash('sha256', escapeName(channel), 'base64url').slice(0, 22);

/**
 * Multiplexes channels over one server channel, whose payloads are space-separated digests of channel names. Only the
 * first subscription therefore costs a round trip, and concurrent publications share one.
 */
export class BroadcastNotifications implements Notifications {
  readonly #runOperation: LazyConnection<Broadcast>['runOperation'];
  readonly #listenersByDigest = new Map<string, Set<() => void>>();
  readonly #queuedDigests = new Set<string>();
  #queuedBatch: Promise<void> | undefined;
  #lastBatch: Promise<unknown> = Promise.resolve();
  /** Pending, open, or recently failed. */
  #receiver: Promise<BroadcastReceiver> | undefined;
  /** Discards `#receiver` once it is idle, or once its failure has expired. */
  #expiryTimer: NodeJS.Timeout | undefined;
  #reconnectTimer: NodeJS.Timeout | undefined;
  /** The listeners that may have missed a notification since the connection was lost. */
  readonly #staleListeners = new Set<() => void>();
  #reconnectCount = 0;

  constructor(runOperation: LazyConnection<Broadcast>['runOperation']) {
    this.#runOperation = runOperation;
  }

  async publish(channel: string): Promise<void> {
    this.#queuedDigests.add(toDigest(channel));
    if (!this.#queuedBatch) {
      this.#queuedBatch = this.#lastBatch.then(() => this.#sendBatch());
      this.#lastBatch = this.#queuedBatch.catch(() => {});
    }
    return this.#queuedBatch;
  }

  async subscribe(channel: string, listener: () => void): Promise<() => void> {
    const digest = toDigest(channel);
    // A wrapper, so that two subscriptions of one function are independent.
    const subscription = () => listener();
    const receiver = this.#getReceiver();
    await receiver;
    if (receiver !== this.#receiver) throw new KeelsonError('storage', 'The notification connection was closed.');
    clearTimeout(this.#expiryTimer);
    const listeners = this.#listenersByDigest.getOrInsertComputed(digest, () => new Set());
    listeners.add(subscription);
    return () => {
      this.#staleListeners.delete(subscription);
      if (!listeners.delete(subscription) || listeners.size > 0) return;
      this.#listenersByDigest.delete(digest);
      if (this.#listenersByDigest.size === 0) this.#scheduleExpiry(IDLE_TIMEOUT_MS);
    };
  }

  /** Waits for pending publications, and ends every subscription. */
  async close(): Promise<void> {
    for (const listeners of this.#listenersByDigest.values()) listeners.clear();
    this.#listenersByDigest.clear();
    this.#staleListeners.clear();
    clearTimeout(this.#reconnectTimer);
    await Promise.all([this.#discardReceiver(), this.#lastBatch]);
  }

  async #sendBatch(): Promise<void> {
    const digests = [...this.#queuedDigests];
    this.#queuedDigests.clear();
    this.#queuedBatch = undefined;
    for (let start = 0; start < digests.length; start += MAX_DIGESTS_PER_PAYLOAD) {
      const payload = digests.slice(start, start + MAX_DIGESTS_PER_PAYLOAD).join(' ');
      await this.#runOperation((backend) => backend.broadcast(payload));
    }
  }

  #getReceiver(): Promise<BroadcastReceiver> {
    if (this.#receiver) return this.#receiver;
    const ifCurrent = (action: () => void) => () => {
      if (this.#receiver === receiver) action();
    };
    const onDisconnect = ifCurrent(() => {
      void this.#discardReceiver();
      for (const listeners of this.#listenersByDigest.values())
        for (const listener of listeners) this.#staleListeners.add(listener);
      this.#scheduleReconnect();
    });
    const receiver = this.#runOperation((backend) => this.#openReceiver(backend, onDisconnect));
    this.#receiver = receiver;
    receiver.then(
      ifCurrent(() => {
        this.#reconnectCount = 0;
        if (this.#listenersByDigest.size === 0) this.#scheduleExpiry(IDLE_TIMEOUT_MS);
        notifyListeners([...this.#staleListeners], NOTIFICATION_EVENT);
        this.#staleListeners.clear();
      }),
      ifCurrent(() =>
        this.#staleListeners.size > 0 ? this.#scheduleReconnect() : this.#scheduleExpiry(FAILURE_CACHE_MS),
      ),
    );
    return receiver;
  }

  /** Sends a probe from another connection, because a transaction-mode pooler accepts `LISTEN` and delivers nothing. */
  async #openReceiver(backend: Broadcast, onDisconnect: () => void): Promise<BroadcastReceiver> {
    const probe = randomUUID();
    const delivery = Promise.withResolvers<boolean>();
    let state: 'opening' | 'open' | 'lost' = 'opening';
    const receiver = backend.createReceiver({
      onPayload: (payload) => {
        if (payload === probe) delivery.resolve(true);
        for (const digest of payload.split(' ')) {
          const listeners = this.#listenersByDigest.get(digest);
          if (listeners) notifyListeners([...listeners], NOTIFICATION_EVENT);
        }
      },
      onDisconnect() {
        if (state === 'open') onDisconnect();
        state = 'lost';
      },
    });
    try {
      await receiver.listen();
      await backend.broadcast(probe);
      if ((await withTimeout(delivery.promise, PROBE_TIMEOUT_MS, () => false)) && state === 'opening') {
        state = 'open';
        return receiver;
      }
      const hint = 'A connection pooler in transaction mode does not deliver them.';
      throw new KeelsonError('storage', `A test notification did not arrive within ${PROBE_TIMEOUT_MS} ms. ${hint}`);
    } catch (error) {
      receiver.close();
      throw error;
    }
  }

  #scheduleReconnect(): void {
    clearTimeout(this.#reconnectTimer);
    if (this.#staleListeners.size === 0) return;
    const delayMs = Math.min(50 * 2 ** this.#reconnectCount++, MAX_RECONNECT_DELAY_MS);
    const failedReceiver = this.#receiver;
    this.#reconnectTimer = setTimeout(() => {
      if (this.#receiver === failedReceiver) void this.#discardReceiver();
      if (this.#staleListeners.size > 0) void this.#getReceiver();
    }, delayMs).unref();
  }

  #scheduleExpiry(delayMs: number): void {
    clearTimeout(this.#expiryTimer);
    this.#expiryTimer = setTimeout(() => this.#discardReceiver(), delayMs).unref();
  }

  async #discardReceiver(): Promise<void> {
    const receiver = this.#receiver;
    this.#receiver = undefined;
    clearTimeout(this.#expiryTimer);
    (await receiver?.catch(() => undefined))?.close();
  }
}
