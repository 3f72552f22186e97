import './spending.css';
import { ChartColumn, Table2 } from 'lucide-react';
import { lazy, Suspense } from 'react';
import { useNavigate } from 'react-router';
import type { NamedTotals, SpendingReport } from '../../../src/protocol/spending.ts';
import { useApiQuery } from '../../api/queries.ts';
import { LinkButton } from '../../ui/button.tsx';
import { SelectField } from '../../ui/fields.tsx';
import { formatCount, formatPlural } from '../../ui/format.ts';
import { Card, Screen, Stats, Tabs } from '../../ui/layout.tsx';
import { Meter } from '../../ui/meter.tsx';
import { useAddressQuery } from '../../ui/pager.tsx';
import { EmptyState, LoadingState, Notice, QueryView } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { AccountsCard, CapsCard } from './accounts.tsx';
import { METRICS, type Metric } from './metrics.ts';

const DayChart = lazy(() => import('./day-chart.tsx'));

const DAY_COUNTS = ['7', '30', '90', '365'];
const POLL_MS = 5000;

const createColumn = ({ label, formatTotals }: Metric): Column<NamedTotals> => ({
  header: label,
  isNumeric: true,
  render: formatTotals,
});
const CALLS_COLUMN: Column<NamedTotals> = {
  header: 'Calls',
  isNumeric: true,
  render: ({ calls }) => formatCount(calls),
};

/** A bar chart and its table in one. */
function BreakdownCard({ header, rows, metric }: { header: string; rows: readonly NamedTotals[]; metric: Metric }) {
  const getValue = (row: NamedTotals) => metric.getValue(row) ?? 0;
  const maximum = metric.isRatio ? 1 : rows.reduce((max, row) => Math.max(max, getValue(row)), 0);
  const title = `By ${header.toLowerCase()}`;
  const renderBar = (row: NamedTotals) => (
    <span className="bar-cell">
      <Meter ratio={maximum > 0 ? getValue(row) / maximum : 0} />
      <span>{metric.formatTotals(row)}</span>
    </span>
  );
  return (
    <Card title={title} isFlush>
      <Table<NamedTotals>
        label={title}
        rows={rows.toSorted((a, b) => getValue(b) - getValue(a))}
        getKey={({ name }) => name}
        columns={[
          { header, render: ({ name }) => <span className="name-cell">{name}</span> },
          { header: metric.label, render: renderBar },
          ...Object.values(METRICS)
            .filter((other) => other !== metric)
            .map(createColumn),
        ]}
      />
    </Card>
  );
}

function PeriodSummary({ report: { total, days, models, agents } }: { report: SpendingReport }) {
  const [query, linkTo] = useAddressQuery();
  const defaultMetric = total.nanoUsd > 0 ? METRICS.cost : METRICS.tokens;
  const metric: Metric = Object.entries(METRICS).find(([name]) => name === query.metric)?.[1] ?? defaultMetric;
  const isTable = query.view === 'table';
  const unpricedModels = models.filter(({ unpricedTokens }) => unpricedTokens > 0).map(({ name }) => name);
  const tabs = Object.entries(METRICS).map(([name, other]) => ({
    label: other.label,
    to: linkTo({ metric: name }),
    isCurrent: other === metric,
  }));
  const viewButton = (
    <LinkButton
      size="small"
      icon={isTable ? ChartColumn : Table2}
      to={linkTo({ view: isTable ? undefined : 'table' })}
      replace
    >
      {isTable ? 'Show as a chart' : 'Show as a table'}
    </LinkButton>
  );
  return (
    <>
      <Stats
        items={[
          { label: 'Cost', value: METRICS.cost.formatTotals(total), detail: formatPlural(total.calls, 'model call') },
          {
            label: 'Input tokens',
            value: formatCount(total.inputTokens),
            detail: `${formatCount(total.cachedInputTokens)} from the cache`,
          },
          { label: 'Output tokens', value: formatCount(total.outputTokens), detail: 'Reasoning included' },
          { label: 'Cache hit rate', value: METRICS.cache.formatTotals(total), detail: 'Of input tokens' },
        ]}
      />
      {total.unpricedTokens > 0 && (
        <Notice tone="warning">
          Costs leave out {formatPlural(total.unpricedTokens, 'token')} of {unpricedModels.join(', ')}, whose price is
          unknown. Set the provider's <code>price</code> option to count later calls.
        </Notice>
      )}
      <Tabs label="Measure" tabs={tabs} />
      <Card title="By day" actions={viewButton} isFlush={isTable}>
        {isTable ? (
          <Table<NamedTotals>
            label="By day"
            rows={days.filter(({ calls }) => calls > 0).toReversed()}
            getKey={({ name }) => name}
            columns={[
              { header: 'Day (UTC)', render: ({ name }) => name },
              CALLS_COLUMN,
              ...Object.values(METRICS).map(createColumn),
            ]}
          />
        ) : (
          <Suspense
            fallback={
              <div className="day-chart">
                <LoadingState />
              </div>
            }
          >
            <DayChart {...{ days, models, metric }} />
          </Suspense>
        )}
      </Card>
      <div className="breakdowns">
        <BreakdownCard header="Model" rows={models} metric={metric} />
        <BreakdownCard header="Agent" rows={agents} metric={metric} />
      </div>
    </>
  );
}

export default function SpendingScreen() {
  const navigate = useNavigate();
  const [{ days = '30', search, offset }, linkTo] = useAddressQuery();
  const query = useApiQuery<SpendingReport>(
    'spending',
    { days, search, offset },
    { refetchInterval: POLL_MS, placeholderData: (previous) => previous },
  );
  const periodField = (
    <SelectField
      label="Period"
      isLabelHidden
      value={days}
      onChange={({ target }) => navigate(linkTo({ days: target.value }))}
    >
      {[...new Set([...DAY_COUNTS, days])].map((count) => (
        <option key={count} value={count}>
          Last {count} days
        </option>
      ))}
    </SelectField>
  );
  return (
    <Screen title="Spending" description="Traced model calls by UTC day, and budget accounts" actions={periodField}>
      <QueryView query={query}>
        {(report) => (
          <>
            {report.total.calls > 0 ? (
              <PeriodSummary report={report} />
            ) : (
              <Card>
                <EmptyState icon={ChartColumn} title="No model calls in this period">
                  Calls made in the studio are counted here. To count those of your application, add the middleware{' '}
                  <code>recordTraces()</code> to its agents.
                </EmptyState>
              </Card>
            )}
            <AccountsCard accounts={report.accounts} />
            {report.caps.length > 0 && <CapsCard caps={report.caps} />}
          </>
        )}
      </QueryView>
    </Screen>
  );
}
