import { randomUUID } from 'node:crypto';
import { type AgentEvent, KeelsonError, NO_USAGE, type Run, type Session, type Usage } from '@keelson/core';
import { addUsage } from '@keelson/core/extend';

interface StartedRun {
  readonly events: AsyncIterable<AgentEvent>;
  /** Set for a steering message. */
  readonly messageId?: string;
}

/** One run, and the runs of the messages that steer it. They are read in the order in which they hold the session. */
export class Turn {
  readonly #session: Session;
  readonly #signal: AbortSignal;
  readonly #runs: StartedRun[];
  usage: Usage = NO_USAGE;

  constructor(session: Session, run: Run, signal: AbortSignal) {
    this.#session = session;
    this.#signal = signal;
    this.#runs = [{ events: run.events() }];
  }

  /** Sends a message to the running turn. Returns `false` if that has ended or is being stopped. */
  steer(text: string): boolean {
    if (this.#runs.length === 0 || this.#signal.aborted) return false;
    const messageId = randomUUID();
    const events = this.#session.stream(text, { whenBusy: 'steer', messageId, signal: this.#signal });
    this.#runs.push({ events, messageId });
    return true;
  }

  /** Resolves to whether the last run succeeded. */
  async readEvents(onEvent: (event: AgentEvent) => void, onError: (error: unknown) => void): Promise<boolean> {
    const receivedIds = new Set<string | undefined>();
    let isSuccessful = true;
    for (let run = this.#runs[0]; run; this.#runs.shift(), run = this.#runs[0]) {
      // A run whose message was answered by an earlier one only repeats that answer.
      const isRepeat: boolean = isSuccessful && run.messageId !== undefined && receivedIds.has(run.messageId);
      try {
        for await (const event of run.events) {
          if (event.type === 'user-message') receivedIds.add(event.message.id);
          if (event.type === 'finish') this.usage = addUsage(this.usage, event.result.usage);
          if (!isRepeat) onEvent(event);
        }
        isSuccessful = true;
      } catch (error) {
        if (KeelsonError.is(error) && error.result) this.usage = addUsage(this.usage, error.result.usage);
        if (!this.#signal.aborted) onError(error);
        isSuccessful = false;
      }
    }
    return isSuccessful;
  }
}
