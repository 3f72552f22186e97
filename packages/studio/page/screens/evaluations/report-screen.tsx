import type { CaseRow, ReportSummary, ReportView } from '../../../src/protocol/evaluations.ts';
import { useApiQuery } from '../../api/queries.ts';
import { Badge } from '../../ui/badge.tsx';
import { formatCount, formatDateTime, formatDuration, formatPlural } from '../../ui/format.ts';
import { Card, Screen, Tabs } from '../../ui/layout.tsx';
import { Pager, useAddressQuery } from '../../ui/pager.tsx';
import { Notice, QueryView } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { formatUsage } from '../../ui/usage.ts';
import { CaseDetails } from './case-details.tsx';
import { ScoreTable } from './score-table.tsx';
import { getEvaluationPath, getScore, ReportBadge, ScoreBadge } from './scores.tsx';

const describeReport = ({ caseCount, repeats, durationMs, usage }: ReportSummary) =>
  [
    formatPlural(caseCount, 'case') + (repeats > 1 ? `, ${formatPlural(repeats, 'trial')} each` : ''),
    formatDuration(durationMs),
    usage.totalTokens > 0 ? formatUsage(usage) : [],
  ]
    .flat()
    .join(' · ');

function CaseTable({ summary, cases, selected }: ReportView) {
  const [{ filter }, linkTo] = useAddressQuery();
  const createTab = (label: string, count: number, tabFilter?: string) => ({
    label: `${label} (${formatCount(count)})`,
    to: linkTo({ filter: tabFilter, offset: undefined, case: undefined }),
    isCurrent: filter === tabFilter,
  });
  const renderName = ({ name, index, error }: CaseRow) => (
    <span className="case-name" data-selected={index === selected?.index || undefined}>
      {name} {error && <Badge tone="danger">Error</Badge>}
    </span>
  );
  const scoreColumns = Object.keys(summary.scores).map((header) => ({
    header,
    isNumeric: true,
    render: ({ scores }: CaseRow) => <ScoreBadge score={getScore(scores, header)} />,
  }));
  return (
    <Card title="Cases" isFlush>
      <Tabs
        label="Filter the cases"
        tabs={[createTab('All', summary.caseCount), createTab('Below 1.00', summary.failingCount, 'failing')]}
      />
      {cases.total === 0 ? (
        <p className="card-body muted">Every case has the full score.</p>
      ) : (
        <Table<CaseRow>
          label="Cases"
          rows={cases.rows}
          getKey={({ index }) => index}
          getLink={({ index }) => linkTo({ case: index })}
          columns={[{ header: 'Case', render: renderName }, ...scoreColumns]}
        />
      )}
      <Pager page={cases} />
    </Card>
  );
}

function ReportDetails(view: ReportView) {
  const { summary, selected } = view;
  const { status, check } = summary;
  return (
    <>
      {status === 'done' ? (
        <>
          {!check.passed && <Notice tone="danger">{check.failures.map(({ message }) => message).join('\n')}</Notice>}
          <Card isFlush>
            <ScoreTable {...summary} />
          </Card>
        </>
      ) : (
        <Notice tone="warning">
          This evaluation {status === 'aborted' ? 'was stopped' : 'reached its budget'}. The trials that did not
          complete score 0, so it has no means and cannot be compared.
        </Notice>
      )}
      <div className="list-with-details">
        <CaseTable {...view} />
        {selected && <CaseDetails key={selected.index} {...selected} />}
      </div>
    </>
  );
}

export function ReportScreen({ file, id }: { file: string; id: string }) {
  const [{ filter, offset, case: caseIndex }] = useAddressQuery();
  const query = useApiQuery<ReportView>(
    'evaluation/report',
    { file, id, filter, offset, case: caseIndex },
    { placeholderData: (previous) => previous },
  );
  const summary = query.data?.summary;
  return (
    <Screen
      title={summary ? formatDateTime(summary.startedAt) : 'Report'}
      parent={{ label: summary?.name ?? 'Evaluation', to: getEvaluationPath(file) }}
      description={summary && describeReport(summary)}
      actions={summary && <ReportBadge {...summary} />}
    >
      <QueryView query={query}>{(view) => <ReportDetails {...view} />}</QueryView>
    </Screen>
  );
}
