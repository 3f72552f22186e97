import { addUsage, createUsage } from '@keelson/core/extend';
import type { CacheMiss, RunTrace, SessionQuery } from '../../../src/protocol/api.ts';
import { useApiQuery } from '../../api/queries.ts';
import type { LoadedSession } from '../../conversation/use-live-session.ts';

const NO_RUNS: readonly RunTrace[] = [];

/** The runs that started at a position in `[from, to)`. A trace is stored after its turn, so this polls when idle too. */
export const useTraces = (session: SessionQuery, from: number, to: number, isRunning = false) =>
  useApiQuery<{ runs: readonly RunTrace[] }>(
    'session/traces',
    { ...session, from, to },
    {
      refetchInterval: isRunning ? 1000 : 4000,
      placeholderData: (previous, query) =>
        (query?.queryKey[1] as SessionQuery | undefined)?.id === session.id ? previous : undefined,
    },
  );

export function useLoadedTraces({ query, entries, end, isRunning }: LoadedSession) {
  const { data, error, isPending } = useTraces(query, entries[0]?.position ?? 0, end, isRunning);
  return { runs: data?.runs ?? NO_RUNS, error, isPending };
}

/** A run that has no duration yet lasts until the end of its last span. */
export const getRunDuration = ({ startedAt, durationMs, spans }: RunTrace): number =>
  spans.reduce(
    (longest, span) => Math.max(longest, span.startedAt + (span.durationMs ?? 0) - startedAt),
    durationMs ?? 0,
  );

export function sumRuns(runs: readonly RunTrace[]) {
  const usages = runs.map(({ usage }) => usage).filter(({ totalTokens }) => totalTokens > 0);
  return {
    durationMs: runs.reduce((total, run) => total + getRunDuration(run), 0),
    usage: usages.length > 0 ? usages.reduce(addUsage) : createUsage(0, 0),
  };
}

export function describeCacheMiss({ cause, messageIndex }: CacheMiss): string {
  const subjects = {
    model: 'The model',
    tools: 'The list of tools',
    system: 'The system prompt',
    settings: 'A setting',
    messages: `Message ${messageIndex} of the request`,
  };
  return `${subjects[cause]} differs from the previous request, so the provider's prompt cache cannot be read from there on.`;
}
