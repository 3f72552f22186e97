import { useMutation } from '@tanstack/react-query';
import { Play, Square } from 'lucide-react';
import { Link } from 'react-router';
import type { CrewInfo, CrewRunView } from '../../../src/protocol/crews.ts';
import { encodePath, requestJson } from '../../api/client.ts';
import { useProject } from '../../api/project.ts';
import { useApiQuery } from '../../api/queries.ts';
import { PendingItemList } from '../../decisions/pending-item.tsx';
import { Button } from '../../ui/button.tsx';
import { CodeBlock, JsonView } from '../../ui/code.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { formatCount, formatDateTime, formatPlural } from '../../ui/format.ts';
import { Screen } from '../../ui/layout.tsx';
import { useAddressQuery } from '../../ui/pager.tsx';
import { ErrorNotice, Notice, QueryView } from '../../ui/states.tsx';
import { formatUsage } from '../../ui/usage.ts';
import { GraphCard } from './graph-card.tsx';
import { NodeDetails } from './node-details.tsx';
import { getRunStatus, StatusBadge } from './status.tsx';

const ACTIVE_POLL_MS = 700;
/** Another process may resume a run that has ended. */
const IDLE_POLL_MS = 4000;

function describeRun({ startedAt, usage, nodes }: CrewRunView): string {
  const endedCount = nodes.filter(({ status }) => status === 'done' || status === 'skipped').length;
  return [
    startedAt === undefined ? [] : `Started ${formatDateTime(startedAt)}`,
    `${formatCount(endedCount)} of ${formatPlural(nodes.length, 'node')} complete`,
    usage.totalTokens > 0 ? formatUsage(usage) : [],
  ]
    .flat()
    .join(' · ');
}

function RunNotices({ run, canAct }: { run: CrewRunView; canAct: boolean }) {
  const { error, isRunning, approvals, approvalCount, queuedDecisionCount } = run;
  return (
    <>
      {error && !isRunning && <Notice tone="danger">{error}</Notice>}
      {getRunStatus(run) === 'unfinished' && (
        <Notice tone="warning">
          No process reports progress for this run. Its process has crashed, or it is running on Temporal.
        </Notice>
      )}
      {queuedDecisionCount > 0 && (
        <Notice tone="accent">
          {formatPlural(queuedDecisionCount, 'decision')} will take effect when the running nodes have ended.
        </Notice>
      )}
      {canAct && approvals[0]?.canResolve === false && (
        <Notice>Another process is running this crew. Decide there, or stop the run and decide here.</Notice>
      )}
      {approvalCount > approvals.length && (
        <Notice>
          {formatCount(approvalCount)} approvals are waiting. The <Link to="/inbox">Inbox</Link> has the rest.
        </Notice>
      )}
    </>
  );
}

function RunInputs({ run: { input, inputs } }: { run: CrewRunView }) {
  const hasInputs = Object.keys(inputs ?? {}).length > 0;
  if (!input && !hasInputs) return null;
  return (
    <Disclosure summary="Task and inputs">
      {input && <CodeBlock text={input} />}
      {hasInputs && <JsonView value={inputs} />}
    </Disclosure>
  );
}

export function RunScreen({ crew, runId }: { crew: CrewInfo; runId: string }) {
  const { isReadOnly } = useProject();
  const [{ node, status, offset, task }] = useAddressQuery();
  const target = { crew: crew.name, id: runId };
  const query = useApiQuery<CrewRunView>(
    'crews/run',
    { ...target, node, status, offset, task },
    {
      placeholderData: (previous) => previous,
      refetchInterval: ({ state }) => (state.data?.isRunning ? ACTIVE_POLL_MS : IDLE_POLL_MS),
    },
  );
  const control = useMutation({
    mutationFn: (action: 'stop' | 'resume') => requestJson(`crews/run/${action}`, { query: target, body: {} }),
  });
  const run = query.data;
  const canRun = !isReadOnly && crew.definition !== undefined;
  const action = run?.isRunning ? !isReadOnly && 'stop' : canRun && run?.status !== 'done' && 'resume';
  const actions = run && (
    <>
      <span role="status">
        <StatusBadge status={getRunStatus(run)} />
      </span>
      {action && (
        <Button
          variant={action === 'stop' ? 'danger' : run.approvalCount > 0 ? 'secondary' : 'primary'}
          icon={action === 'stop' ? Square : Play}
          isPending={control.isPending}
          // The second click of a double click could reach the opposite action.
          onClick={({ detail }) => detail <= 1 && control.mutate(action)}
        >
          {action === 'stop' ? 'Stop' : 'Resume'}
        </Button>
      )}
    </>
  );
  return (
    <Screen
      title={`Run ${runId.slice(0, 8)}`}
      parent={{ label: crew.name, to: encodePath`/crews/${crew.name}` }}
      description={run && describeRun(run)}
      actions={actions}
    >
      <QueryView query={query}>
        {(view) => (
          <>
            <ErrorNotice error={control.error ?? query.error} />
            <RunNotices run={view} canAct={canRun} />
            <GraphCard
              nodes={view.nodes}
              selectedId={view.selection?.nodeId}
              getLink={(id) => ({ search: encodePath`?node=${id}` })}
            />
            {view.approvals.length > 0 && <PendingItemList items={view.approvals} showsSource />}
            <NodeDetails run={view} store={crew.store} />
            <RunInputs run={view} />
          </>
        )}
      </QueryView>
    </Screen>
  );
}
