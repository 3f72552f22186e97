import { inspect } from 'node:util';
import type { AgentEvent } from '@keelson/core';
import { logWarning, readUpdateTime, SerialQueue, Wakeups } from '@keelson/core/extend';
import { EventStream } from '@keelson/server/extend';
import { toErrorInfo } from '../http/errors.ts';
import type { RouteInput } from '../http/route.ts';
import type { SessionEvent, TurnEvent } from '../protocol/api.ts';
import { stringifyRedacted } from '../secrets/redaction.ts';
import { type RunService, toRunOutcome } from './run-service.ts';
import { readSessionDetails } from './session-details.ts';
import type { SessionView } from './session-view.ts';

const POLL_INTERVAL_MS = 250;
/** Metadata and expiries change no message, and are noticed within this time. */
const DETAILS_INTERVAL_MS = 3000;
/** The client then reconnects, and is authenticated again. */
const MAX_DURATION_MS = 300_000;
/** Each `tool-input-delta` has all the arguments so far, so sending every one would take quadratic time. */
const TOOL_INPUT_INTERVAL_MS = 100;
const ENTRIES_PER_EVENT = 500;
const EVENTS_AFTER_WRITE = new Set(['step', 'tool-result', 'user-message', 'finish', 'error']);

/** Progress is any value, such as a BigInt or a cycle. */
function toJsonProgress(progress: unknown): unknown {
  try {
    JSON.stringify(progress);
    return progress;
  } catch {
    return inspect(progress);
  }
}

/** Sends the changes of one session to one client, whichever process makes them. */
class SessionStream {
  readonly sink = new EventStream();
  readonly #view: SessionView;
  readonly #signal: AbortSignal;
  readonly #entryQueue = new SerialQueue();
  #messageCount: number;
  /** Once a turn has sent an event, only its events cause entries to be sent, which keeps the two in order. */
  #turnState: 'none' | 'watching' | 'streaming' = 'none';
  #sentDetails: string | undefined;
  #toolInputSentAt = Number.NEGATIVE_INFINITY;

  constructor(view: SessionView, from: number, closing: AbortSignal) {
    this.#view = view;
    this.#messageCount = from;
    this.#signal = AbortSignal.any([this.sink.signal, closing]);
  }

  async sendChanges(wakeups: Wakeups, isReloaded: RouteInput['isReloaded']): Promise<void> {
    const view = this.#view;
    const { memory, paging, operator } = view.store.reader;
    const canWatch = !view.project.isReadOnly && view.parentId === undefined;
    const deadline = performance.now() + MAX_DURATION_MS;
    let [version, detailsReadAt] = ['', 0];
    for (; !this.#signal.aborted; await wakeups.wait()) {
      if (this.#turnState === 'watching') await this.#sendEntries();
      if (this.#turnState !== 'none') continue;
      // The operator shares the process's list of turns, so it also sees one that still waits for its lease.
      const isRunning = await operator.session(view.id).isRunning();
      const [updatedAt, messageCount] = await Promise.all([
        readUpdateTime(memory, view.id),
        paging.countMessages(view.id),
      ]);
      const latestVersion = `${isRunning} ${updatedAt} ${messageCount}`;
      if (latestVersion !== version || performance.now() - detailsReadAt > DETAILS_INTERVAL_MS) {
        [version, detailsReadAt] = [latestVersion, performance.now()];
        this.#messageCount = Math.min(this.#messageCount, messageCount);
        await this.#sendDetails(isRunning);
        await this.#sendEntries();
      }
      if (performance.now() > deadline || (await isReloaded())) return;
      if (!isRunning || !canWatch) continue;
      this.#turnState = 'watching';
      void this.#sendTurn().then((hadEvents) => {
        this.#turnState = 'none';
        if (hadEvents) wakeups.notify();
      });
    }
  }

  /** Never rejects. After a failure, polling still delivers the turn's messages. */
  async #sendTurn(): Promise<boolean> {
    const { store, id } = this.#view;
    try {
      for await (const event of store.reader.operator.session(id).watch({ signal: this.#signal })) {
        const isFirst = this.#turnState === 'watching';
        this.#turnState = 'streaming';
        if (isFirst || EVENTS_AFTER_WRITE.has(event.type)) await this.#sendEntries();
        const turnEvent = this.#toTurnEvent(event);
        if (turnEvent) this.#push(turnEvent);
      }
      return this.#turnState === 'streaming';
    } catch {
      return false;
    }
  }

  #toTurnEvent(event: AgentEvent): TurnEvent | undefined {
    switch (event.type) {
      case 'output-partial':
        return undefined;
      case 'tool-input-delta':
        if (performance.now() - this.#toolInputSentAt < TOOL_INPUT_INTERVAL_MS) return undefined;
        this.#toolInputSentAt = performance.now();
        return event;
      case 'tool-progress':
        return { ...event, progress: toJsonProgress(event.progress) };
      case 'finish':
        return { ...event, result: toRunOutcome(event.result) };
      case 'error':
      case 'retry':
        return { ...event, error: toErrorInfo(event.error) };
      case 'subagent-event': {
        const inner = this.#toTurnEvent(event.event);
        return inner && { ...event, event: inner };
      }
      default:
        return event;
    }
  }

  #sendEntries(): Promise<void> {
    return this.#entryQueue.run(async () => {
      while (!this.#signal.aborted) {
        const entries = await this.#view.readEntries(this.#messageCount, ENTRIES_PER_EVENT);
        this.#messageCount += entries.length;
        if (entries.length > 0) this.#push({ type: 'entries', entries });
        if (entries.length < ENTRIES_PER_EVENT) return;
      }
    });
  }

  async #sendDetails(isRunning: boolean): Promise<void> {
    const session = { ...(await readSessionDetails(this.#view)), isRunning };
    const text = JSON.stringify(session);
    if (text !== this.#sentDetails) this.#push({ type: 'session', session });
    this.#sentDetails = text;
  }

  #push(event: SessionEvent): void {
    this.sink.push(JSON.parse(stringifyRedacted(event, this.#view.project.redact)));
  }
}

/** The stream ends between turns once the project is reloaded, and at once if the store fails. */
export function streamSession(
  view: SessionView,
  from: number,
  runs: RunService,
  isReloaded: RouteInput['isReloaded'],
): Response {
  const stream = new SessionStream(view, from, runs.signal);
  // The viewer's store has no notifications, whose subscription would write to the server.
  const wakeups = new Wakeups(view.store.reader.viewer.memory, view.id, POLL_INTERVAL_MS);
  const wake = () => wakeups.notify();
  runs.starts.addEventListener(view.id, wake);
  void stream
    .sendChanges(wakeups, isReloaded)
    .catch((error) => logWarning('the event stream of a session failed', error))
    .finally(() => {
      runs.starts.removeEventListener(view.id, wake);
      stream.sink.end();
    });
  return stream.sink.toResponse();
}
