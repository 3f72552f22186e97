import { useMutation, useMutationState } from '@tanstack/react-query';
import { useMemo } from 'react';
import { useLocation, useSearchParams } from 'react-router';
import type { RunBody, RunOutcome, SendMessageBody, SessionQuery } from '../../src/protocol/api.ts';
import { ApiError, encodePath, formatQuery, type QueryParameters, requestJson } from './client.ts';

export const getSessionPath = ({ id, store }: SessionQuery, query?: QueryParameters) =>
  encodePath`/sessions/${id}` + formatQuery({ store, ...query });

export const getChatPath = ({ id, store }: SessionQuery, query?: QueryParameters) =>
  encodePath`/chat/${id}` + formatQuery({ store, ...query });

export const getComparisonPath = ({ id, store }: SessionQuery, otherId?: string, at?: number) =>
  encodePath`/sessions/${id}/compare` + formatQuery({ store, with: otherId, at });

/** The session that the address names. `useParams` would decode an id that contains `%2F` twice. */
export function useRoutedSession(): SessionQuery {
  const id = decodeURIComponent(useLocation().pathname.split('/')[2] ?? '');
  const store = useSearchParams()[0].get('store') ?? undefined;
  return useMemo(() => ({ id, store }), [id, store]);
}

/** Posts a request that starts a run, and resolves when the run ends. Throws if the run fails. */
export async function requestRun(path: string, body: unknown, query?: QueryParameters): Promise<RunOutcome> {
  const outcome = await requestJson<RunOutcome>(path, { body, query });
  if (outcome.error) throw new ApiError(200, outcome.error.message, outcome.error.code);
  return outcome;
}

/** A body without `input` resumes the session. */
interface RunRequest {
  readonly session: SessionQuery;
  readonly body: RunBody | SendMessageBody;
  /** The length of the log when the request was sent. */
  readonly messageCount: number;
}

export const useStartRun = () =>
  useMutation({
    mutationKey: ['run'],
    mutationFn: ({ session, body }: RunRequest) =>
      requestRun('input' in body ? 'session/messages' : 'session/resume', body, { ...session }),
  });

/** The runs that this page started in a session, oldest first. They outlive the view that started them. */
export const useStartedRuns = ({ id }: SessionQuery) =>
  useMutationState({
    filters: { mutationKey: ['run'] },
    select: ({ state }) => ({ ...(state.variables as RunRequest), status: state.status, error: state.error }),
  }).filter(({ session }) => session.id === id);

export const forkSession = async (session: SessionQuery, at: number): Promise<SessionQuery> => ({
  store: session.store,
  ...(await requestJson<{ id: string }>('session/fork', { query: { ...session }, body: { at } })),
});

export const useStopRun = (session: SessionQuery) =>
  useMutation({ mutationFn: () => requestJson('session/stop', { query: { ...session }, body: {} }) });

/** The log of one agent in a crew's run. */
export const isCrewSession = ({ id }: SessionQuery) => id.startsWith('workflow:');
