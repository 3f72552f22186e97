import { v4 as uuid } from 'uuid';
import { KeelsonError } from '../common/errors.ts';
import { seal } from '../common/seal.ts';
import { SerialQueue } from '../common/serial-queue.ts';
import { inMemory } from '../storage/in-memory.ts';
import { type Memory, sessionScope, updateValue } from '../storage/memory.ts';
import type { Json } from '../types/json.ts';
import type { Message } from '../types/message.ts';
import type { SessionValues } from '../types/run-state.ts';
import type { Lease } from './lease.ts';
import type { CachedLog } from './log-cache.ts';

/** The log that a run reads and appends to: a stored session under a lease, or the private log of a one-off run. */
export interface SessionLog {
  /** A UUID with the lifetime of the log. */
  readonly id: string;
  readonly messages: readonly Message[];
  readonly values: SessionValues;
  readonly tokenLimitByModel: Record<string, number>;
  /** Resolves once the message is stored. Appends are applied in call order. */
  append(message: Message): Promise<void>;
}

/** `revert` restores the previous value, unless the key has been written again. */
export type StaleWriteHandler = (revert: () => Promise<unknown>) => Promise<unknown>;

export const revertWrite: StaleWriteHandler = (revert) => revert();

export function createSessionValues(memory: Pick<Memory, 'get' | 'swap'>, scope: string): SessionValues {
  return {
    get: async <T>(key: string) => (await memory.get(scope, `value:${key}`)) as T | undefined,
    update: (key, change) => updateValue(memory, scope, `value:${key}`, change),
  };
}

export class InMemorySessionLog implements SessionLog {
  readonly messages: Message[];
  readonly tokenLimitByModel = {};
  #id: string | undefined;
  #values: SessionValues | undefined;

  constructor(messages: Message[], values?: SessionValues) {
    this.messages = messages;
    this.#values = values;
  }

  get id(): string {
    this.#id ??= uuid();
    return this.#id;
  }

  get values(): SessionValues {
    this.#values ??= createSessionValues(inMemory(), '');
    return this.#values;
  }

  async append(message: Message): Promise<void> {
    this.messages.push(seal(message));
  }
}

export class StoredSessionLog implements SessionLog {
  readonly cachedLog: CachedLog;
  readonly lease: Lease;
  /** For the log of a sub-agent: the log of the root session, whose lease also fences every write. */
  readonly root: StoredSessionLog | undefined;
  /** Set once the store has rejected a write, after which `cachedLog` may differ from the stored log. */
  isLeaseLost = false;
  hasGrown = false;
  readonly #memory: Memory;
  readonly sessionId: string;
  readonly #appendQueue = new SerialQueue();

  constructor(memory: Memory, sessionId: string, cachedLog: CachedLog, lease: Lease, root?: StoredSessionLog) {
    this.#memory = memory;
    this.sessionId = sessionId;
    this.cachedLog = cachedLog;
    this.lease = lease;
    this.root = root;
  }

  get id(): string {
    return this.cachedLog.id;
  }

  get messages(): readonly Message[] {
    return this.cachedLog.messages;
  }

  get tokenLimitByModel(): Record<string, number> {
    this.cachedLog.tokenLimitByModel ??= {};
    return this.cachedLog.tokenLimitByModel;
  }

  get values(): SessionValues {
    const swap: Memory['swap'] = (...args) => this.swap(...args, revertWrite);
    return createSessionValues({ get: this.#memory.get, swap }, sessionScope(this.sessionId));
  }

  append(message: Message): Promise<void> {
    return this.appendAll([message]);
  }

  /** Appends all of `messages` or none. */
  appendAll(messages: readonly Message[]): Promise<void> {
    return this.#appendQueue.run(async () => {
      const sealed = messages.map(seal);
      if (this.root) await this.root.assertLease();
      const options = { at: this.messages.length, holding: this.lease.holding };
      if (!(await this.#memory.append(this.sessionId, sealed, options))) this.#throwLeaseLost();
      for (const message of sealed) this.cachedLog.add(message);
      this.hasGrown = true;
    });
  }

  get(scope: string, key: string): ReturnType<Memory['get']> {
    return this.#memory.get(scope, key);
  }

  list(scope: string, prefix?: string): ReturnType<Memory['list']> {
    return this.#memory.list(scope, prefix);
  }

  /**
   * `Memory.swap`, fenced by the lease. The lease is checked again after the write, because a process that stalls
   * between the first check and the write can write after a takeover. `onStaleWrite` is then awaited before it throws.
   */
  async swap(
    scope: string,
    key: string,
    expected: Json | undefined,
    next: Json | undefined,
    onStaleWrite?: StaleWriteHandler,
  ): Promise<boolean> {
    await this.assertLease();
    const isWritten = await this.#memory.swap(scope, key, expected, next);
    if (await this.#holdsLease()) return isWritten;
    if (isWritten) await onStaleWrite?.(() => this.#memory.swap(scope, key, next, expected));
    this.#throwLeaseLost();
  }

  readMessages(sessionId: string): Promise<readonly Message[]> {
    return this.#memory.messages(sessionId);
  }

  /** Deletes the session of a finished sub-agent. */
  async deleteSession(sessionId: string): Promise<void> {
    await this.assertLease();
    await this.#memory.delete(sessionId);
  }

  async assertLease(): Promise<void> {
    if (!(await this.#holdsLease())) this.#throwLeaseLost();
  }

  async #holdsLease(): Promise<boolean> {
    if (this.root && !(await this.root.#holdsLease())) return false;
    const { key, value } = this.lease.holding;
    return JSON.stringify(await this.#memory.get(sessionScope(this.sessionId), key)) === JSON.stringify(value);
  }

  #throwLeaseLost(): never {
    this.isLeaseLost = true;
    throw new KeelsonError(
      'turn_lost',
      `This run lost its lease on the session "${this.sessionId}": the lease expired and another process acquired ` +
        'it, or the session was modified or deleted directly in the store. Read the session before you retry.',
    );
  }
}
