import { CancellationSource } from '../common/cancellation.ts';
import { KeelsonError } from '../common/errors.ts';
import type { AgentEvent } from '../middleware/events.ts';
import type { EventBuffer } from '../run/event-buffer.ts';

const DONE = { done: true, value: undefined } as const;

/**
 * Iterates the events that `openEvents` finds, which is called at once. It ends after the last event, when `signal`
 * aborts, or when its consumer exits, and never affects the turn.
 */
export function createTurnWatcher(
  openEvents: (cancellation: CancellationSource) => Promise<EventBuffer | undefined>,
  signal: AbortSignal | undefined,
): AsyncIterableIterator<AgentEvent> {
  const cancellation = new CancellationSource();
  const unlink = signal && cancellation.linkTo(signal);
  const opening = openEvents(cancellation).then((events) => events?.readEvents(async () => {}));
  // A failure is reported by `next`.
  opening.catch(() => {});
  function close(): typeof DONE {
    unlink?.();
    cancellation.cancel(new KeelsonError('aborted', 'The watcher was closed.'));
    return DONE;
  }
  return {
    async next() {
      if (cancellation.reason) return close();
      try {
        const next = await cancellation.race(opening.then((reader) => reader?.next() ?? DONE));
        if (next.done || next.value.type === 'error') close();
        return next;
      } catch (error) {
        const isClosed = error === cancellation.reason;
        close();
        if (isClosed) return DONE;
        throw error;
      }
    },
    return: async () => close(),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
