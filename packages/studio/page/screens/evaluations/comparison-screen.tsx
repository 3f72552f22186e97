import type { ScoreSummary } from '@keelson/evals';
import { Equal, TrendingDown, TrendingUp } from 'lucide-react';
import { Link, useNavigate } from 'react-router';
import type { CaseChange, ComparisonView, EvaluationView, ScoreChange } from '../../../src/protocol/evaluations.ts';
import { useApiQuery } from '../../api/queries.ts';
import { Badge } from '../../ui/badge.tsx';
import { SelectField } from '../../ui/fields.tsx';
import { formatDateTime, formatPlural } from '../../ui/format.ts';
import { Card, Screen } from '../../ui/layout.tsx';
import { Pager, useAddressQuery } from '../../ui/pager.tsx';
import { Notice, QueryView } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { formatUsage } from '../../ui/usage.ts';
import { isComplete } from './evaluation-screen.tsx';
import {
  formatBounds,
  formatChange,
  formatScore,
  getEvaluationPath,
  getReportPath,
  IntervalBar,
  ScoreBadge,
} from './scores.tsx';

const VERDICTS = {
  improved: { label: 'Improved', tone: 'success', icon: TrendingUp },
  regressed: { label: 'Regressed', tone: 'danger', icon: TrendingDown },
  no_significant_change: { label: 'No significant change', tone: 'neutral', icon: Equal },
} as const;

const SIDES = [
  { side: 'baseline', label: 'Baseline' },
  { side: 'candidate', label: 'Candidate' },
] as const;

function OverallVerdict({ scores }: ComparisonView) {
  if (scores.length === 0) return <Notice tone="warning">These reports have no case with a score in common.</Notice>;
  const listScorers = (verdict: ScoreChange['verdict']) =>
    scores.flatMap((score) => (score.verdict === verdict ? score.name : [])).join(', ');
  const [regressed, improved] = [listScorers('regressed'), listScorers('improved')];
  if (!regressed && !improved) {
    return (
      <Notice>
        <strong>No significant change.</strong> The 95% interval of every change includes 0, so chance can explain the
        differences.
      </Notice>
    );
  }
  return (
    <Notice tone={regressed ? 'danger' : 'success'}>
      {regressed && (
        <>
          <strong>Regressed:</strong> {regressed}.{' '}
        </>
      )}
      {improved && (
        <>
          <strong>Improved:</strong> {improved}.
        </>
      )}
    </Notice>
  );
}

function describeUnpaired({ addedCount, removedCount, editedCount, unpairedScores }: ComparisonView): string {
  return [
    addedCount > 0 && `Not compared: ${formatPlural(addedCount, 'case')} that only the candidate has.`,
    removedCount > 0 && `Not compared: ${formatPlural(removedCount, 'case')} that only the baseline has.`,
    unpairedScores.length > 0 && `Not compared: the scores ${unpairedScores.join(', ')}.`,
    editedCount > 0 && `Compared, but edited between the reports: ${formatPlural(editedCount, 'case')}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

const MeanWithBounds = ({ mean, bounds }: { mean: string; bounds: string }) => (
  <>
    <strong>{mean}</strong>
    <div className="muted small">{bounds}</div>
  </>
);

function ComparisonDetails({ file, view }: { file: string; view: ComparisonView }) {
  const unpaired = describeUnpaired(view);
  const renderSummary = (summary: ScoreSummary) => (
    <MeanWithBounds mean={formatScore(summary.mean)} bounds={formatBounds(summary)} />
  );
  const renderVerdict = ({ verdict }: ScoreChange) => <Badge {...VERDICTS[verdict]}>{VERDICTS[verdict].label}</Badge>;
  const caseColumns = SIDES.map(({ side, label }) => ({
    header: label,
    isNumeric: true,
    render: ({ [side]: { index, score }, name }: CaseChange) => (
      <Link to={getReportPath(file, view[side].id, { case: index })} title={`Read ${name} in the ${side}`}>
        <ScoreBadge score={score} />
      </Link>
    ),
  }));
  return (
    <>
      <OverallVerdict {...view} />
      {unpaired && <Notice tone="warning">{unpaired}</Notice>}
      <Card title="Means and their 95% intervals" isFlush>
        <Table<ScoreChange>
          label="Changes of the scores"
          rows={view.scores}
          getKey={({ name }) => name}
          columns={[
            { header: 'Scorer', render: ({ name }) => <strong>{name}</strong> },
            ...SIDES.map(({ side, label }) => ({
              header: label,
              isNumeric: true,
              render: (row: ScoreChange) => renderSummary(row[side]),
            })),
            {
              header: 'Paired change',
              isNumeric: true,
              render: (row) => (
                <MeanWithBounds mean={formatChange(row.mean)} bounds={formatBounds(row, formatChange)} />
              ),
            },
            {
              header: 'From −1 to +1',
              render: (row) => <IntervalBar interval={row} minimum={-1} marker={0} tone={VERDICTS[row.verdict].tone} />,
            },
            { header: 'Verdict', render: renderVerdict },
          ]}
        />
      </Card>
      <Card title="Cases whose score changed" isFlush>
        {view.changes.total === 0 ? (
          <p className="card-body muted">Every compared case has the same scores in both reports.</p>
        ) : (
          <Table<CaseChange>
            label="Cases whose score changed"
            rows={view.changes.rows}
            getKey={({ name, scorer }) => JSON.stringify([name, scorer])}
            columns={[
              {
                header: 'Case',
                render: ({ name, candidate }) => (
                  <Link className="case-name" to={getReportPath(file, view.candidate.id, { case: candidate.index })}>
                    {name}
                  </Link>
                ),
              },
              { header: 'Scorer', render: ({ scorer }) => scorer },
              ...caseColumns,
              {
                header: 'Change',
                isNumeric: true,
                render: ({ baseline, candidate }) => formatChange(candidate.score - baseline.score),
              },
            ]}
          />
        )}
        <Pager page={view.changes} />
      </Card>
    </>
  );
}

export function ComparisonScreen({ file }: { file: string }) {
  const navigate = useNavigate();
  const [{ baseline, candidate, offset }, linkTo] = useAddressQuery();
  const evaluation = useApiQuery<EvaluationView>('evaluation', { file }).data;
  const query = useApiQuery<ComparisonView>(
    'evaluation/comparison',
    { file, baseline, candidate, offset },
    { placeholderData: (previous) => previous },
  );
  // A selected report may be older than the first page.
  const reports = [
    ...(evaluation?.reports.rows.filter(isComplete) ?? []),
    ...(query.data ? [query.data.baseline, query.data.candidate] : []),
  ];
  const options = [...new Map(reports.map((report) => [report.id, report])).values()];
  return (
    <Screen title="Comparison" parent={{ label: evaluation?.name ?? 'Evaluation', to: getEvaluationPath(file) }}>
      <div className="grid">
        {SIDES.map(({ side, label }) => (
          <SelectField
            key={side}
            label={label}
            value={{ baseline, candidate }[side]}
            hint={
              query.data &&
              `${formatPlural(query.data[side].caseCount, 'case')} · ${formatUsage(query.data[side].usage)}`
            }
            onChange={({ target }) => navigate(linkTo({ [side]: target.value, offset: undefined }))}
          >
            {options.map(({ id, startedAt, check }) => (
              <option key={id} value={id}>
                {formatDateTime(startedAt)} ({check.passed ? 'passed' : 'failed'})
              </option>
            ))}
          </SelectField>
        ))}
      </div>
      <QueryView query={query}>{(view) => <ComparisonDetails {...{ file, view }} />}</QueryView>
    </Screen>
  );
}
