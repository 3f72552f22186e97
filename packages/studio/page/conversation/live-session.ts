import type { MessagePage, SessionDetails, SessionEvent, SessionQuery } from '../../src/protocol/api.ts';
import { requestJson, streamEvents } from '../api/client.ts';
import { queryClient } from '../api/queries.ts';
import { addEntries, applyEvent, EMPTY_DRAFT, type SessionState } from './session-state.ts';

const PAGE_SIZE = 50;
/** Events are rendered in batches, however fast they arrive. */
const RENDER_INTERVAL_MS = 40;
const RECONNECT_DELAY_MS = 1000;

/** The state of one session, as an external store for React. */
export class LiveSession {
  readonly query: SessionQuery;
  readonly #at: number | undefined;
  readonly #listeners = new Set<() => void>();
  #state: SessionState | undefined;
  #snapshot: { readonly state?: SessionState; readonly error: Error | null } = { error: null };
  #renderTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(query: SessionQuery, at: number | undefined) {
    this.query = query;
    this.#at = at;
  }

  readonly getSnapshot = () => this.#snapshot;

  readonly subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Extends the loaded range by one page. */
  readonly loadPage = async (direction: 'earlier' | 'later'): Promise<void> => {
    const { entries, end } = this.#state as SessionState;
    const page = await this.#requestPage(direction === 'earlier' ? (entries[0]?.position ?? end) : end + PAGE_SIZE);
    this.#state = addEntries(this.#state as SessionState, page.entries);
    this.#publish();
  };

  /** Applies the session's events until `signal` aborts. A stream that ends or fails is opened again. */
  async follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        if (!this.#state) {
          this.#state = await this.#loadState(signal);
          this.#publish();
        }
        const query = { ...this.query, from: this.#state.messageCount };
        for await (const event of streamEvents<SessionEvent>('session/events', { query, signal })) this.#apply(event);
      } catch (error) {
        if (!signal.aborted) this.#publish(error as Error);
      }
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_DELAY_MS));
    }
  }

  #requestPage(before: number | undefined, signal?: AbortSignal): Promise<MessagePage> {
    return requestJson('session/messages', { query: { ...this.query, before, limit: PAGE_SIZE }, signal });
  }

  async #loadState(signal: AbortSignal): Promise<SessionState> {
    const at = this.#at;
    const [details, { entries: pageEntries, messageCount }] = await Promise.all([
      requestJson<SessionDetails>('session', { query: { ...this.query }, signal }),
      this.#requestPage(at === undefined ? undefined : at + PAGE_SIZE, signal),
    ]);
    const entries = pageEntries.filter(({ position }) => position >= (at ?? 0));
    const end = (entries.at(-1)?.position ?? messageCount - 1) + 1;
    return { details, entries, end, messageCount, isRunning: details.isRunning, draft: EMPTY_DRAFT };
  }

  #apply(event: SessionEvent): void {
    const previous = this.#state as SessionState;
    this.#state = applyEvent(previous, event);
    this.#renderTimer ??= setTimeout(() => this.#publish(), RENDER_INTERVAL_MS);
    // The lists, the inbox and the traces change with the session.
    if (event.type === 'session' && JSON.stringify(event.session) !== JSON.stringify(previous.details))
      void queryClient.invalidateQueries();
  }

  #publish(error: Error | null = null): void {
    clearTimeout(this.#renderTimer);
    this.#renderTimer = undefined;
    this.#snapshot = { state: this.#state, error };
    for (const listener of this.#listeners) listener();
  }
}
