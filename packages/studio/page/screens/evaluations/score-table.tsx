import type { ScoreSummary } from '@keelson/evals';
import type { ReactNode } from 'react';
import type { ReportSummary } from '../../../src/protocol/evaluations.ts';
import { formatCount } from '../../ui/format.ts';
import { Table } from '../../ui/table.tsx';
import { formatBounds, formatScore, getScore, IntervalBar } from './scores.tsx';

type ScoreRow = ScoreSummary & { name: string; threshold?: number };

/** The mean of each scorer with its interval and its threshold. */
export function ScoreTable({ scores, check }: ReportSummary) {
  const failedScorers = new Set(check.failures.map(({ scorer }) => scorer));
  const rows = Object.entries(scores).map(([name, score]) => ({
    ...score,
    name,
    threshold: getScore(check.thresholds, name),
  }));
  const renderIfScored = (render: (row: ScoreRow) => ReactNode) => (row: ScoreRow) =>
    row.caseCount > 0 ? render(row) : '–';
  const renderBar = (row: ScoreRow) => (
    <IntervalBar interval={row} marker={row.threshold} tone={failedScorers.has(row.name) ? 'danger' : 'success'} />
  );
  return (
    <Table<ScoreRow>
      label="Scores"
      rows={rows}
      getKey={({ name }) => name}
      columns={[
        { header: 'Scorer', render: ({ name }) => <strong>{name}</strong> },
        { header: 'From 0 to 1', render: renderIfScored(renderBar) },
        { header: 'Mean', isNumeric: true, render: renderIfScored(({ mean }) => formatScore(mean)) },
        { header: '95% interval', isNumeric: true, render: renderIfScored((row) => formatBounds(row)) },
        {
          header: 'Threshold',
          isNumeric: true,
          render: ({ threshold }) => (threshold === undefined ? '–' : formatScore(threshold)),
        },
        { header: 'Cases', isNumeric: true, render: ({ caseCount }) => formatCount(caseCount) },
      ]}
    />
  );
}
