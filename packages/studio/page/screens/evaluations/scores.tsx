import type { Interval } from '@keelson/evals';
import { Check, Square, X } from 'lucide-react';
import type { ReportSummary } from '../../../src/protocol/evaluations.ts';
import { encodePath, formatQuery, type QueryParameters } from '../../api/client.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';

export const getEvaluationPath = (file: string) => encodePath`/evaluations/${file}`;
export const getReportPath = (file: string, id: string, query?: QueryParameters) =>
  encodePath`/evaluations/${file}/reports/${id}` + formatQuery(query);
export const getComparisonPath = (file: string, baseline: string, candidate: string) =>
  encodePath`/evaluations/${file}/compare` + formatQuery({ baseline, candidate });

/** Rounds no score to 0 or 1 that is neither. */
export function formatScore(score: number): string {
  const text = score.toFixed(2);
  if (Number.isInteger(Number(text)) && Math.abs(score - Number(text)) > 1e-9) return score.toFixed(4);
  return text.replace('-0.00', '0.00');
}

export const formatChange = (change: number) => `${change > 1e-9 ? '+' : ''}${formatScore(change).replace('-', '−')}`;
export const formatBounds = ({ low, high }: Interval, format = (bound: number) => bound.toFixed(2)) =>
  `${format(low)} to ${format(high)}`;

export const getScore = (scores: Readonly<Record<string, number>>, name: string): number | undefined =>
  Object.hasOwn(scores, name) ? scores[name] : undefined;

export const ScoreBadge = ({ score }: { score: number | undefined }) =>
  score === undefined ? (
    '–'
  ) : (
    <Badge tone={score >= 1 ? 'success' : score > 0 ? 'warning' : 'danger'}>{formatScore(score)}</Badge>
  );

export function ReportBadge({ status, check }: ReportSummary) {
  if (status !== 'done') return <Badge icon={Square}>{status === 'aborted' ? 'Stopped' : 'Budget reached'}</Badge>;
  return (
    <Badge tone={check.passed ? 'success' : 'danger'} icon={check.passed ? Check : X}>
      {check.passed ? 'Passed' : 'Failed'}
    </Badge>
  );
}

interface IntervalBarProps {
  interval: Interval;
  /** The left end of the axis. The right end is 1. */
  minimum?: number;
  /** Draws a line, such as at a threshold. */
  marker?: number;
  tone?: Tone;
}

/** A mean inside its interval. It is decoration: the same values must be shown as text. */
export function IntervalBar({ interval: { mean, low, high }, minimum = 0, marker, tone = 'accent' }: IntervalBarProps) {
  const toPercent = (length: number) => `${(100 * length) / (1 - minimum)}%`;
  return (
    <span className="interval" data-tone={tone} aria-hidden>
      <span className="interval-range" style={{ left: toPercent(low - minimum), width: toPercent(high - low) }} />
      {marker !== undefined && <span className="interval-marker" style={{ left: toPercent(marker - minimum) }} />}
      <span className="interval-mean" style={{ left: toPercent(mean - minimum) }} />
    </span>
  );
}
