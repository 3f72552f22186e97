import { Link, useNavigate } from 'react-router';
import type { RunTrace } from '../../../src/protocol/api.ts';
import { getComparisonPath, getSessionPath } from '../../api/sessions.ts';
import type { LoadedSession } from '../../conversation/use-live-session.ts';
import { Button } from '../../ui/button.tsx';
import { JsonView } from '../../ui/code.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { TextField } from '../../ui/fields.tsx';
import { formatCount, formatDateTime, formatDuration, formatPercent } from '../../ui/format.ts';
import { Properties } from '../../ui/layout.tsx';
import { ErrorNotice } from '../../ui/states.tsx';
import { formatUsageCost } from '../../ui/usage.ts';
import { sumRuns, type useLoadedTraces } from './traces.ts';

export function formatTotals(runs: readonly RunTrace[]) {
  const { durationMs, usage } = sumRuns(runs);
  return {
    Time: formatDuration(durationMs),
    Tokens: formatCount(usage.totalTokens),
    'Cache hit rate': formatPercent(usage.inputTokens ? usage.cachedInputTokens / usage.inputTokens : undefined),
    Cost: formatUsageCost(usage),
  };
}

export function SessionSummary({
  session,
  traces,
}: {
  session: LoadedSession;
  traces: ReturnType<typeof useLoadedTraces>;
}) {
  const { query, details, entries, messageCount } = session;
  const { forkedFrom, parentId, context, metadata } = details;
  const navigate = useNavigate();
  const isFullyLoaded = entries.length === messageCount;
  const origin = forkedFrom && { id: forkedFrom.id, store: query.store };
  return (
    <>
      <h2>Session</h2>
      <Properties
        items={{
          Id: <code>{query.id}</code>,
          Agent: details.agent,
          Messages: formatCount(messageCount),
          Updated: details.updatedAt ? formatDateTime(details.updatedAt) : undefined,
          'Sub-agent of': parentId && <Link to={getSessionPath({ id: parentId, store: query.store })}>{parentId}</Link>,
          'Forked from': origin && (
            <>
              <Link to={getSessionPath(origin)}>{origin.id}</Link> at message {forkedFrom.at} (
              <Link to={getComparisonPath(origin, query.id, Math.max(0, forkedFrom.at - 1))}>compare</Link>)
            </>
          ),
        }}
      />
      {!isFullyLoaded && (
        <form className="jump-form" action={(form) => navigate(getSessionPath(query, { at: Number(form.get('at')) }))}>
          <TextField
            label="Go to message"
            name="at"
            type="number"
            required
            min={0}
            max={messageCount - 1}
            placeholder="0"
          />
          <Button type="submit">Go</Button>
        </form>
      )}
      <h2>{isFullyLoaded ? 'Traced turns' : 'Traced turns among the loaded messages'}</h2>
      <ErrorNotice error={traces.error} />
      {traces.runs.length > 0 && <Properties items={formatTotals(traces.runs)} />}
      {!traces.isPending && (
        <p className="muted small">
          {traces.runs.length > 0
            ? 'Select a call in a timeline to see its request, and how it differs from the previous one.'
            : 'None. Timings, costs and requests are recorded for turns that the studio runs, and for applications that add its tracing middleware.'}
        </p>
      )}
      {context != null && (
        <Disclosure summary="Context" isInitiallyOpen>
          <JsonView value={context} />
        </Disclosure>
      )}
      {Object.keys(metadata).length > 0 && (
        <Disclosure summary="Metadata">
          <JsonView value={metadata} />
        </Disclosure>
      )}
    </>
  );
}
