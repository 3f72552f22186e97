import { useMutation } from '@tanstack/react-query';
import { FlaskConical, GitCompareArrows, Play, Square } from 'lucide-react';
import { Link } from 'react-router';
import type { EvaluationRun, EvaluationView, ReportSummary } from '../../../src/protocol/evaluations.ts';
import { requestJson } from '../../api/client.ts';
import { useProject } from '../../api/project.ts';
import { useApiQuery } from '../../api/queries.ts';
import { Button, LinkButton, Spinner } from '../../ui/button.tsx';
import { formatCount, formatDateTime, formatDuration, formatPlural } from '../../ui/format.ts';
import { Card, ListLink, Screen, SplitView } from '../../ui/layout.tsx';
import { Meter } from '../../ui/meter.tsx';
import { Pager, useAddressQuery } from '../../ui/pager.tsx';
import { EmptyState, ErrorNotice, Notice, QueryView } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { formatUsage, formatUsageCost } from '../../ui/usage.ts';
import { ScoreTable } from './score-table.tsx';
import { getComparisonPath, getEvaluationPath, getReportPath, ReportBadge } from './scores.tsx';

const ACTIVE_POLL_MS = 400;
/** `keelson eval` may save a report at any time. */
const IDLE_POLL_MS = 5000;

type ReportRow = EvaluationView['reports']['rows'][number];

export const isComplete = (row: ReportRow): row is ReportSummary => 'status' in row && row.status === 'done';

function RunProgress({ completedCount, totalCount, failingCount, usage, latestCase }: EvaluationRun) {
  return (
    <Card>
      <div className="row">
        <Spinner />
        <strong role="status">
          {totalCount
            ? `${formatCount(completedCount)} of ${formatPlural(totalCount, 'trial')}`
            : 'Running the first trials'}
        </strong>
        <span className="muted small push-right">
          {formatCount(failingCount)} failing{usage.totalTokens > 0 && ` · ${formatUsage(usage)}`}
        </span>
      </div>
      <div className="row">
        <Meter ratio={totalCount ? completedCount / totalCount : 0} />
      </div>
      {latestCase && <p className="muted small truncate">Last completed: {latestCase}</p>}
    </Card>
  );
}

function ReportTable({ file, reports }: { file: string; reports: EvaluationView['reports'] }) {
  const renderIfRead = (render: (summary: ReportSummary) => string) => (row: ReportRow) =>
    'error' in row ? '–' : render(row);
  function renderComparisonLink(row: ReportRow) {
    const previous = reports.rows.slice(reports.rows.indexOf(row) + 1).find(isComplete);
    if (!previous || !isComplete(row)) return null;
    return (
      <Link className="cell-link" to={getComparisonPath(file, previous.id, row.id)}>
        With the previous
      </Link>
    );
  }
  const formatPassing = ({ caseCount, failingCount }: ReportSummary) =>
    `${formatCount(caseCount - failingCount)} of ${formatCount(caseCount)}`;
  return (
    <Card title="Reports" isFlush>
      <Table<ReportRow>
        label="Reports"
        rows={reports.rows}
        getKey={({ id }) => id}
        getLink={({ id }) => getReportPath(file, id)}
        columns={[
          { header: 'Started', render: (row) => ('error' in row ? row.id : formatDateTime(row.startedAt)) },
          { header: 'Result', render: (row) => ('error' in row ? 'Unreadable' : <ReportBadge {...row} />) },
          { header: 'Cases at 1.00', isNumeric: true, render: renderIfRead(formatPassing) },
          { header: 'Time', isNumeric: true, render: renderIfRead(({ durationMs }) => formatDuration(durationMs)) },
          { header: 'Cost', isNumeric: true, render: renderIfRead(({ usage }) => formatUsageCost(usage)) },
          { header: 'Compare', isNumeric: true, render: renderComparisonLink },
        ]}
      />
      <Pager page={reports} />
    </Card>
  );
}

function EvaluationDetails({ file, view: { reports, run, runError } }: { file: string; view: EvaluationView }) {
  const [latest, previous] = reports.offset === 0 ? reports.rows.filter(isComplete) : [];
  const latestActions = latest && (
    <>
      <ReportBadge {...latest} />
      {previous && (
        <LinkButton size="small" icon={GitCompareArrows} to={getComparisonPath(file, previous.id, latest.id)}>
          Compare
        </LinkButton>
      )}
      <LinkButton size="small" to={getReportPath(file, latest.id)}>
        Read the cases
      </LinkButton>
    </>
  );
  return (
    <>
      {runError && <Notice tone="danger">{runError}</Notice>}
      {run && <RunProgress {...run} />}
      {latest && (
        <Card title="Latest complete report" actions={latestActions} isFlush>
          <ScoreTable {...latest} />
        </Card>
      )}
      {reports.total > 0 && <ReportTable {...{ file, reports }} />}
      {reports.total === 0 && !run && (
        <EmptyState icon={FlaskConical} title="No reports yet">
          Run the evaluation here, or with <code>keelson eval</code>. It calls the models and tools of its agent.
        </EmptyState>
      )}
    </>
  );
}

export function EvaluationScreen({ file, files }: { file: string; files: readonly string[] }) {
  const { isReadOnly } = useProject();
  const [{ offset }] = useAddressQuery();
  const query = useApiQuery<EvaluationView>(
    'evaluation',
    { file, offset },
    {
      placeholderData: (previous) => previous,
      refetchInterval: ({ state }) => (state.data?.run ? ACTIVE_POLL_MS : IDLE_POLL_MS),
    },
  );
  const control = useMutation({
    mutationFn: (action: 'run' | 'stop') => requestJson(`evaluation/${action}`, { query: { file }, body: {} }),
  });
  const isRunning = query.data?.run !== undefined;
  const action = query.data && !isReadOnly && (
    <Button
      variant={isRunning ? 'danger' : 'primary'}
      icon={isRunning ? Square : Play}
      isPending={control.isPending}
      // The second click of a double click could reach the opposite action.
      onClick={({ detail }) => detail <= 1 && control.mutate(isRunning ? 'stop' : 'run')}
    >
      {isRunning ? 'Stop' : 'Run'}
    </Button>
  );
  const details = (
    <>
      <ErrorNotice error={control.error ?? (query.data && query.error)} />
      <QueryView query={query}>{(view) => <EvaluationDetails {...{ file, view }} />}</QueryView>
    </>
  );
  const links = files.map((other) => {
    const start = other.lastIndexOf('/') + 1;
    return (
      <ListLink
        key={other}
        to={getEvaluationPath(other)}
        isCurrent={other === file}
        title={other.slice(start)}
        detail={other.slice(0, start)}
      />
    );
  });
  const hasList = files.length > 1;
  return (
    <Screen
      title={query.data?.name ?? 'Evaluation'}
      description={file}
      actions={action}
      layout={hasList ? 'fill' : 'scroll'}
    >
      {hasList ? (
        <SplitView label="Evaluations" list={links}>
          {details}
        </SplitView>
      ) : (
        details
      )}
    </Screen>
  );
}
