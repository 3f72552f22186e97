import { Sparkles, Wrench } from 'lucide-react';
import { Link } from 'react-router';
import type { RunTrace, Span } from '../../../src/protocol/api.ts';
import { Badge } from '../../ui/badge.tsx';
import { formatCount, formatDateTime, formatDuration } from '../../ui/format.ts';
import { formatUsageCost } from '../../ui/usage.ts';
import { getRunDuration, sumRuns } from './traces.ts';

interface TimelineProps {
  /** The runs of one turn. */
  runs: readonly RunTrace[];
  getSpanPath: (run: RunTrace, spanIndex: number) => string;
  selection?: { readonly runId: string; readonly spanIndex: number };
}

const hasFailed = (span: Span) => Boolean(span.type === 'model' ? span.error : span.isError);

/** The calls of a turn on one time axis. The time between runs, spent waiting for a person, is omitted. */
export function Timeline({ runs, getSpanPath, selection }: TimelineProps) {
  const [firstRun] = runs;
  if (!firstRun) return null;
  const { durationMs, usage } = sumRuns(runs);
  const errorCode = runs.at(-1)?.errorCode;
  const toPercent = (ms: number) => `${(100 * ms) / Math.max(durationMs, 1)}%`;
  let elapsedMs = 0;
  const rows = runs.flatMap((run) => {
    const origin = run.startedAt - elapsedMs;
    elapsedMs += getRunDuration(run);
    return run.spans.map((span, spanIndex) => ({ run, span, spanIndex, offsetMs: span.startedAt - origin }));
  });
  return (
    <div className="timeline">
      <table aria-label={`Timeline of the turn at message ${firstRun.position}`}>
        <thead>
          <tr>
            <th scope="col" colSpan={2}>
              {formatDateTime(firstRun.startedAt)}
            </th>
            <th scope="col">Time</th>
            <th scope="col">Tokens</th>
            <th scope="col">Cost</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ run, span, spanIndex, offsetMs }) => (
            <tr
              key={`${run.runId}:${spanIndex}`}
              data-tone={hasFailed(span) ? 'danger' : span.type === 'model' ? 'accent' : 'info'}
            >
              <td>
                <Link
                  className="row-link timeline-name"
                  to={getSpanPath(run, spanIndex)}
                  aria-current={(selection?.runId === run.runId && selection.spanIndex === spanIndex) || undefined}
                >
                  {span.type === 'model' ? <Sparkles /> : <Wrench />}
                  <span className="truncate">{span.type === 'model' ? span.model : span.name}</span>
                  {hasFailed(span) && <Badge tone="danger">Failed</Badge>}
                  {span.type === 'model' && span.cacheMiss && <Badge tone="warning">Cache miss</Badge>}
                </Link>
              </td>
              <td>
                <div
                  className="timeline-bar"
                  style={{ marginLeft: toPercent(offsetMs), width: toPercent(span.durationMs ?? 0) }}
                />
              </td>
              <td>{formatDuration(span.durationMs)}</td>
              <td>{span.type === 'model' && formatCount(span.usage?.totalTokens)}</td>
              <td>{span.type === 'model' && span.usage && formatUsageCost(span.usage)}</td>
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row" colSpan={2}>
              Turn total {errorCode && <Badge tone="danger">{errorCode}</Badge>}
            </th>
            <td>{formatDuration(durationMs)}</td>
            <td>{formatCount(usage.totalTokens)}</td>
            <td>{formatUsageCost(usage)}</td>
          </tr>
        </tfoot>
      </table>
    </div>
  );
}
