import { v4 as uuid } from 'uuid';
import { KeelsonError } from '../common/errors.ts';
import { assertConfig } from '../common/options.ts';
import { seal } from '../common/seal.ts';
import { findMessageIndex } from '../messages/history.ts';
import type { AcquireOptions } from '../session/lease.ts';
import type { StoredSessionLog } from '../session/session-log.ts';
import { createSessionValues, InMemorySessionLog } from '../session/session-log.ts';
import { SessionManager } from '../session/session-manager.ts';
import { addWaitingInput, removeWaitingInput, type WaitingInput } from '../session/waiting-inputs.ts';
import { sessionScope } from '../storage/memory.ts';
import type { UserMessage } from '../types/message.ts';
import { LocalTurns } from './local-turns.ts';
import type { InputOptions } from './run.ts';
import type { RunContext } from './run-context.ts';

const BUSY_POLICIES = ['queue', 'steer', 'reject'];
const MAX_MESSAGE_ID_CHARS = 256;

let arrivalCount = 0;

/** The user's message of one run, from its arrival until it is in the log. */
export class TurnInput implements AcquireOptions {
  id: string | undefined;
  readonly rejectsWhenBusy: boolean;
  readonly #run: RunContext;
  readonly #steers: boolean;
  #message: UserMessage;
  /** The agent whose input guards `#message` has passed. */
  #guardedBy: string | undefined;
  #storing: Promise<void> | undefined;
  #stored: WaitingInput | undefined;

  constructor(run: RunContext, message: UserMessage, { messageId, whenBusy = 'queue' }: InputOptions = {}) {
    assertConfig(
      messageId === undefined ||
        (typeof messageId === 'string' && messageId && messageId.length <= MAX_MESSAGE_ID_CHARS),
      'messageId must be a string of 1 to 256 characters.',
    );
    assertConfig(BUSY_POLICIES.includes(whenBusy), `whenBusy must be 'queue', 'steer' or 'reject'.`);
    this.id = messageId;
    this.rejectsWhenBusy = whenBusy === 'reject';
    this.#run = run;
    this.#steers = whenBusy === 'steer';
    this.#message = message;
  }

  /** The message as it is stored. Call `applyGuards` first. */
  get message(): UserMessage {
    return this.id === undefined ? this.#message : seal({ ...this.#message, id: this.id });
  }

  /** Whether another run held the lease when this input arrived. */
  get hasWaited(): boolean {
    return this.#storing !== undefined;
  }

  /** Opens the session's log. A repeated `messageId` is not rejected as busy: it waits for the result of its turn. */
  openLog(sessions: SessionManager, sessionId: string): Promise<StoredSessionLog> {
    const { cancellation, turn } = this.#run;
    const opening = sessions.open(sessionId, cancellation, undefined, this);
    if (!this.rejectsWhenBusy || this.id === undefined) return opening;
    const localTurns = LocalTurns.get(sessions).list(sessionId);
    const isLocalRepeat = localTurns.some(
      (other, index) => other !== turn && other.messageId === this.id && (index === 0 || other.waitingInputId),
    );
    return opening.catch(async (error) => {
      if (!KeelsonError.hasCode(error, 'session_busy')) throw error;
      if (!isLocalRepeat && findMessageIndex(await sessions.memory.messages(sessionId), this.id) === -1) throw error;
      return sessions.open(sessionId, cancellation, undefined, { onWait: () => this.onWait() });
    });
  }

  /** Applies the input guards of the active agent, unless the message has passed them. */
  applyGuards(): Promise<void> | undefined {
    const { name, guards } = this.#run.config;
    if (!guards.applyToInput || this.#guardedBy === name) return undefined;
    return guards.applyToInput(this.#run, this.#message).then((guarded) => {
      [this.#message, this.#guardedBy] = [guarded, name];
    });
  }

  /** Stores the input while it waits for the lease, so that a crash does not lose it and the running turn can take it. */
  onWait(): Promise<void> {
    this.#storing ??= this.#storeAsWaiting();
    return this.#storing;
  }

  /** Removes the waiting input. If that fails, the next `resume()` answers it, or finds it in the log. */
  removeStored(): Promise<unknown> | undefined {
    const { config, view } = this.#run;
    const remove = () => {
      const stored = this.#stored;
      this.#stored = undefined;
      return stored && removeWaitingInput(SessionManager.get(config.memory).memory, view.sessionId as string, stored);
    };
    return this.#storing?.then(remove).catch(() => {});
  }

  async #storeAsWaiting(): Promise<void> {
    const run = this.#run;
    const order = [Date.now(), arrivalCount++] as const;
    const sessionId = run.view.sessionId as string;
    const { memory, holderId } = SessionManager.get(run.config.memory);
    if (run.config.guards.applyToInput || run.config.handoffs.length > 0) {
      // What a guard denies or redacts must not be stored, so the guards run now, on the log as it is.
      const messages = (await memory.messages(sessionId)).map(seal);
      run.log = new InMemorySessionLog(messages, createSessionValues(memory, sessionScope(sessionId)));
      run.selectAgent(messages);
      if (findMessageIndex(messages, this.id) !== -1) return;
      await this.applyGuards();
    }
    this.id ??= uuid();
    const message = this.message as WaitingInput['message'];
    const input = { message, agentName: run.config.name, steers: this.#steers, holderId, order };
    if (run.turn) run.turn.waitingInputId = this.id;
    if (await addWaitingInput(memory, sessionId, input)) this.#stored = input;
  }
}
