import { useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import type { SessionQuery } from '../../src/protocol/api.ts';
import { useProject } from '../api/project.ts';
import { LiveSession } from './live-session.ts';

function subscribeToVisibility(listener: () => void) {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/**
 * Loads one page of a session's log, from the position `at` or else the last page, and follows the session. The result
 * has the fields that `QueryView` takes.
 */
export function useLiveSession({ id, store }: SessionQuery, at?: number) {
  const session = useMemo(() => new LiveSession({ id, store }, at), [id, store, at]);
  const { state, error } = useSyncExternalStore(session.subscribe, session.getSnapshot);
  const [attempt, setAttempt] = useState(0);
  const { revision } = useProject();
  // A browser opens only six connections to an origin, so a hidden tab releases its stream.
  const isHidden = useSyncExternalStore(subscribeToVisibility, () => document.hidden);
  // A retry and a reloaded project each open a new stream.
  useEffect(() => {
    if (isHidden) return;
    const controller = new AbortController();
    void session.follow(controller.signal);
    return () => controller.abort();
  }, [session, isHidden, attempt, revision]);
  const data = useMemo(
    () => state && { ...state, query: session.query, loadPage: session.loadPage, streamError: error },
    [state, session, error],
  );
  return { data, error, refetch: () => setAttempt(attempt + 1) };
}

export type LoadedSession = NonNullable<ReturnType<typeof useLiveSession>['data']>;
