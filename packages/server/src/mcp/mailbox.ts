import type { Json, Memory } from '@keelson/core';
import { notifyChannel, Wakeups } from '@keelson/core/extend';
import { computeDigest } from './call-sessions.ts';

const SCOPE = 'mcp-mailbox';
const MESSAGE_TTL_MS = 60_000;
/** Most calls end sooner, and so never read the store. */
const FIRST_READ_DELAY_MS = 100;

type Envelope = { readonly expiresAt: number; readonly message: Json };

/** Passes a client's message to the process that serves its open request. An address is any JSON value. */
export class Mailbox {
  readonly #memory: Memory;
  #nextExpiryAt = 0;

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  /** A second message to the same address is dropped. */
  async send(address: Json, message: Json): Promise<void> {
    const key = await computeDigest(address);
    await this.#memory.swap(SCOPE, key, undefined, { expiresAt: Date.now() + MESSAGE_TTL_MS, message });
    await notifyChannel(this.#memory, `${SCOPE}:${key}`);
    await this.#deleteExpired();
  }

  /** Waits for a message, and removes it. Rejects once `signal` is aborted. */
  async receive(address: Json, signal: AbortSignal): Promise<Json> {
    await new Promise((resolve) => setTimeout(resolve, FIRST_READ_DELAY_MS));
    signal.throwIfAborted();
    const memory = this.#memory;
    const key = await computeDigest(address);
    const wakeups = new Wakeups(memory, `${SCOPE}:${key}`);
    const onAbort = () => wakeups.notify();
    signal.addEventListener('abort', onAbort);
    try {
      for (;;) {
        signal.throwIfAborted();
        // A store that is down may be back at the next poll.
        const envelope = (await memory.get(SCOPE, key).catch(() => undefined)) as Envelope | undefined;
        if (envelope) {
          void memory.swap(SCOPE, key, envelope, undefined).catch(() => {});
          return envelope.message;
        }
        await wakeups.wait();
      }
    } finally {
      signal.removeEventListener('abort', onAbort);
      wakeups.close();
    }
  }

  async #deleteExpired(): Promise<void> {
    const now = Date.now();
    if (now < this.#nextExpiryAt) return;
    this.#nextExpiryAt = now + MESSAGE_TTL_MS;
    for (const { key, value } of await this.#memory.list(SCOPE))
      if ((value as Envelope).expiresAt < now) await this.#memory.swap(SCOPE, key, value, undefined);
  }
}
