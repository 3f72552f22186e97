import { lazy, Suspense, useState } from 'react';
import { SearchField } from '../../ui/fields.tsx';
import { formatCount } from '../../ui/format.ts';
import { Card } from '../../ui/layout.tsx';
import { LoadingState } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import type { CrewGraphProps, GraphNode } from './crew-graph.tsx';
import { StatusBadge } from './status.tsx';

const CrewGraph = lazy(() => import('./crew-graph.tsx'));

/** Of nodes and edges together. A larger graph is unreadable, and its layout would block the page. */
const MAX_GRAPH_SIZE = 600;
const MAX_LISTED_NODES = 20;

function NodeTable({ nodes, getLink }: CrewGraphProps) {
  const [search, setSearch] = useState('');
  const matches = nodes.filter(({ id, status }) => `${id} ${status}`.toLowerCase().includes(search.toLowerCase()));
  const searchField = <SearchField label="Search by id or status" onChange={({ target }) => setSearch(target.value)} />;
  return (
    <Card title={`${formatCount(nodes.length)} nodes`} actions={searchField} isFlush>
      <Table<GraphNode>
        label="Nodes"
        rows={matches.slice(0, MAX_LISTED_NODES)}
        getKey={({ id }) => id}
        getLink={getLink && (({ id }) => getLink(id))}
        columns={[
          { header: 'Node', render: ({ id }) => id },
          { header: 'Dependencies', render: ({ depends }) => formatCount(depends.length) },
          { header: 'Status', render: ({ status }) => (status ? <StatusBadge status={status} /> : '–') },
        ]}
      />
      <p className="pager muted small">
        This crew is too large to draw. Showing {Math.min(matches.length, MAX_LISTED_NODES)} of{' '}
        {formatCount(matches.length)} matching nodes.
      </p>
    </Card>
  );
}

export function GraphCard(props: CrewGraphProps) {
  const size = props.nodes.reduce((sum, { depends }) => sum + 1 + depends.length, 0);
  if (size === 0) return null;
  if (size > MAX_GRAPH_SIZE) return <NodeTable {...props} />;
  return (
    <Card isFlush>
      <Suspense fallback={<LoadingState />}>
        <CrewGraph {...props} />
      </Suspense>
    </Card>
  );
}
