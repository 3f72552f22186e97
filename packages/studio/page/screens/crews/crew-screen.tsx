import type { Json } from '@keelson/core';
import type { StoredRun } from '@keelson/workflow';
import { History, Play } from 'lucide-react';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import type { CrewInfo } from '../../../src/protocol/crews.ts';
import type { Page } from '../../../src/protocol/page.ts';
import { encodePath, requestJson } from '../../api/client.ts';
import { useProject } from '../../api/project.ts';
import { useApiQuery } from '../../api/queries.ts';
import { createRequestId } from '../../api/request-id.ts';
import { SchemaForm } from '../../schema-form/schema-form.tsx';
import { LinkButton } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { formatPlural } from '../../ui/format.ts';
import { Card, Screen, Tabs } from '../../ui/layout.tsx';
import { Pager, useAddressQuery } from '../../ui/pager.tsx';
import { RelativeTime } from '../../ui/relative-time.tsx';
import { EmptyState, QueryView } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { GraphCard } from './graph-card.tsx';
import { getRunStatus, StatusBadge } from './status.tsx';

const POLL_MS = 2000;

function StartDialog({ name, schema, onClose }: { name: string; schema: object; onClose: () => void }) {
  const navigate = useNavigate();
  const [requestId] = useState(createRequestId);
  async function startRun(values: Json) {
    const body = { ...(values as object), requestId };
    const { runId } = await requestJson<{ runId: string }>('crews/runs', { query: { crew: name }, body });
    // Replaces the dialog's address, so that going back does not open it again.
    await navigate(encodePath`/crews/${name}/runs/${runId}`, { replace: true });
  }
  return (
    <Dialog title={`Start ${name}`} onClose={onClose}>
      <SchemaForm
        key={JSON.stringify(schema)}
        schema={schema}
        submitLabel="Start"
        submitIcon={Play}
        onSubmit={startRun}
      />
    </Dialog>
  );
}

function RunTable({ name, page }: { name: string; page: Page<StoredRun> }) {
  if (page.total === 0) {
    return (
      <EmptyState icon={History} title="No runs yet">
        Runs appear here whether they start in the studio, with <code>keelson run</code> or in your application.
      </EmptyState>
    );
  }
  const renderTime = (time?: number) => (time === undefined ? '–' : <RelativeTime time={time} />);
  return (
    <>
      <Table<StoredRun>
        label="Runs"
        rows={page.rows}
        getKey={({ runId }) => runId}
        getLink={({ runId }) => encodePath`/crews/${name}/runs/${runId}`}
        columns={[
          { header: 'Run', render: ({ runId }) => <span className="mono">{runId.slice(0, 8)}</span> },
          { header: 'Status', render: (run) => <StatusBadge status={getRunStatus(run)} /> },
          {
            header: 'Task or error',
            render: ({ input, error }) => <span className="cell-preview muted">{error ?? input}</span>,
          },
          { header: 'Started', isNumeric: true, render: ({ startedAt }) => renderTime(startedAt) },
          { header: 'Updated', isNumeric: true, render: ({ updatedAt }) => renderTime(updatedAt) },
        ]}
      />
      <Pager page={page} />
    </>
  );
}

export function CrewScreen({ crew: { name, definition }, crews }: { crew: CrewInfo; crews: readonly CrewInfo[] }) {
  const { isReadOnly } = useProject();
  const navigate = useNavigate();
  const [{ offset, start }, linkTo] = useAddressQuery();
  const query = useApiQuery<Page<StoredRun>>(
    'crews/runs',
    { crew: name, offset },
    { refetchInterval: POLL_MS, placeholderData: (previous) => previous },
  );
  const schema = isReadOnly ? undefined : definition?.formSchema;
  const tabs = crews.map((other) => ({
    label: other.name,
    to: encodePath`/crews/${other.name}`,
    isCurrent: other.name === name,
  }));
  return (
    <Screen
      title={name}
      description={
        definition ? `A crew of ${formatPlural(definition.nodes.length, 'node')}` : 'Known from its stored runs only'
      }
      actions={
        schema && (
          <LinkButton variant="primary" icon={Play} to={linkTo({ start: true })}>
            Start a run
          </LinkButton>
        )
      }
    >
      {crews.length > 1 && <Tabs label="Crews" tabs={tabs} />}
      {definition && <GraphCard nodes={definition.nodes} />}
      <Card title="Runs" isFlush>
        <QueryView query={query}>{(page) => <RunTable {...{ name, page }} />}</QueryView>
      </Card>
      {schema && start && (
        <StartDialog {...{ name, schema }} onClose={() => navigate(linkTo({ start: undefined }), { replace: true })} />
      )}
    </Screen>
  );
}
