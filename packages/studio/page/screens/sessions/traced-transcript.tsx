import { type ComponentProps, useCallback } from 'react';
import type { RunTrace } from '../../../src/protocol/api.ts';
import { getSessionPath } from '../../api/sessions.ts';
import { Transcript } from '../../conversation/transcript.tsx';
import type { Turn } from '../../conversation/turns.ts';
import { Timeline } from './timeline.tsx';

interface TracedTranscriptProps extends ComponentProps<typeof Transcript> {
  runs: readonly RunTrace[];
  /** The position at which the transcript was opened, if it was not opened at its end. */
  at?: number;
  selectedRunId?: string;
  selectedSpanIndex?: number;
}

/** A transcript with a timeline after each traced turn. Each span links to the session's inspector. */
export function TracedTranscript({ runs, at, selectedRunId, selectedSpanIndex = 0, ...props }: TracedTranscriptProps) {
  const { query } = props.session;
  const renderFooter = useCallback(
    ({ start, end }: Turn) => (
      <Timeline
        runs={runs.filter(({ position }) => position >= start && position < end)}
        getSpanPath={({ runId, position }, span) => getSessionPath(query, { at, position, run: runId, span })}
        selection={selectedRunId ? { runId: selectedRunId, spanIndex: selectedSpanIndex } : undefined}
      />
    ),
    [runs, query, at, selectedRunId, selectedSpanIndex],
  );
  return <Transcript {...props} startsAtTop={at !== undefined} renderFooter={renderFooter} />;
}
