import type { TaskState, TaskStatus } from '@keelson/workflow';
import { ListTree } from 'lucide-react';
import { Link } from 'react-router';
import type { CrewRunView, NodeView, TaskRow } from '../../../src/protocol/crews.ts';
import { getSessionPath } from '../../api/sessions.ts';
import { LinkButton } from '../../ui/button.tsx';
import { CodeBlock, JsonView } from '../../ui/code.tsx';
import { formatCount, formatDuration } from '../../ui/format.ts';
import { Card, Properties, Tabs } from '../../ui/layout.tsx';
import { Pager, useAddressQuery } from '../../ui/pager.tsx';
import { Notice } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { formatUsage } from '../../ui/usage.ts';
import { NODE_KINDS, STATUS_STYLES, StatusBadge } from './status.tsx';

type Selection = NonNullable<CrewRunView['selection']>;

function TaskList({ node, selection, store }: { node: NodeView; selection: Selection; store: string }) {
  const [query, linkTo] = useAddressQuery();
  const counts = Object.keys(STATUS_STYLES).flatMap((key) => {
    const count = selection.counts[key as TaskStatus] ?? 0;
    return count > 0 || key === query.status ? { status: key as TaskStatus, count } : [];
  });
  const createTab = (label: string, count: number, status?: string) => ({
    label: `${label} (${formatCount(count)})`,
    to: linkTo({ node: node.id, status, offset: undefined, task: undefined }),
    isCurrent: query.status === status,
  });
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  const tabs = counts.map(({ status, count }) => createTab(STATUS_STYLES[status].label, count, status));
  const title = node.forEach !== undefined ? 'Items' : node.kind === 'workflow' ? 'Nodes' : 'Iterations';
  const sessionColumn: Column<TaskRow> = {
    header: 'Session',
    render: ({ key, sessionId: id }) =>
      id && (
        <Link className="cell-link" to={getSessionPath({ id, store })} aria-label={`Open the session of ${key}`}>
          Open
        </Link>
      ),
  };
  return (
    <Card title={title} isFlush>
      {(counts.length > 1 || query.status) && (
        <Tabs label="Filter by status" tabs={[createTab('All', total), ...tabs]} />
      )}
      <Table<TaskRow>
        label={title}
        rows={selection.tasks.rows}
        getKey={({ key }) => key}
        getLink={({ key }) => linkTo({ node: node.id, task: key })}
        columns={[
          {
            header: 'Name',
            render: ({ key }) => (
              <span className="task-key" data-selected={key === selection.task?.key || undefined}>
                {key}
              </span>
            ),
          },
          { header: 'Status', render: ({ status }) => <StatusBadge status={status} /> },
          {
            header: 'Result',
            render: ({ preview, error }) => <span className="cell-preview muted">{error ?? preview}</span>,
          },
          ...(selection.tasks.rows.some(({ sessionId }) => sessionId) ? [sessionColumn] : []),
        ]}
      />
      <Pager page={selection.tasks} />
    </Card>
  );
}

function TaskCard({ task: { key, status, output, error, sessionId }, store }: { task: TaskState; store: string }) {
  const actions = sessionId && (
    <LinkButton size="small" icon={ListTree} to={getSessionPath({ id: sessionId, store })}>
      Open session
    </LinkButton>
  );
  return (
    <Card title={`Output of ${key}`} actions={actions}>
      {error && <Notice tone="danger">{error}</Notice>}
      {typeof output === 'string' ? <CodeBlock text={output} /> : output !== undefined && <JsonView value={output} />}
      {output === undefined && !error && (
        <p className="muted">No output: {STATUS_STYLES[status].label.toLowerCase()}.</p>
      )}
    </Card>
  );
}

function NodeCard({ node, isErrorShown }: { node: NodeView; isErrorShown: boolean }) {
  const { id, status, error, forEach, when, repeat, usage, itemCount, doneItemCount } = node;
  const renderExpression = (source?: string) => source && <code>{source}</code>;
  return (
    <Card title={id} actions={<StatusBadge status={status} />}>
      {error && !isErrorShown && <Notice tone="danger">{error}</Notice>}
      <Properties
        items={{
          Kind: NODE_KINDS[node.kind].label,
          [node.kind === 'agent' ? 'Role' : 'Runs']: node.label,
          'Depends on': node.depends.join(', ') || undefined,
          When: renderExpression(when),
          'For each': typeof forEach === 'string' ? renderExpression(forEach) : undefined,
          Items:
            itemCount === undefined ? undefined : `${formatCount(doneItemCount)} of ${formatCount(itemCount)} done`,
          Repeats: repeat && `From ${repeat.from}, up to ${formatCount(repeat.maxIterations)} times`,
          Until: renderExpression(repeat?.until),
          // The time of a map or an included file is known only once it is done.
          Time:
            node.durationMs && (status === 'done' || (forEach === undefined && node.kind !== 'workflow'))
              ? formatDuration(node.durationMs)
              : undefined,
          Usage: usage?.totalTokens ? formatUsage(usage) : undefined,
        }}
      />
    </Card>
  );
}

/** The selected node of a run: its properties, its items or iterations, and the output of one of them. */
export function NodeDetails({ run: { nodes, selection, error }, store }: { run: CrewRunView; store: string }) {
  const node = nodes.find(({ id }) => id === selection?.nodeId);
  if (!selection || !node) return null;
  const { task, counts } = selection;
  const taskCount = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const hasList = taskCount > (task?.key === node.id ? 1 : 0);
  const nodeCard = <NodeCard node={node} isErrorShown={task?.error !== undefined || node.error === error} />;
  const taskCard = task && <TaskCard {...{ task, store }} />;
  return (
    <div className="list-with-details">
      {hasList ? <TaskList {...{ node, selection, store }} /> : taskCard}
      <div className="stack">
        {hasList && taskCard}
        {nodeCard}
      </div>
    </div>
  );
}
