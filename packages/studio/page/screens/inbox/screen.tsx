import './inbox.css';
import { Inbox } from 'lucide-react';
import { useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { InboxItem } from '../../../src/protocol/api.ts';
import {
  getSourceLink,
  getSuspension,
  type Resolution,
  useInbox,
  useRecentResolutions,
} from '../../decisions/inbox.ts';
import { PendingItemList } from '../../decisions/pending-item.tsx';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { formatCount } from '../../ui/format.ts';
import { Card, Screen, Tabs } from '../../ui/layout.tsx';
import { EmptyState, QueryView } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';

const PAGE_SIZE = 25;
const FILTERS = [
  { label: 'All', type: null },
  { label: 'Approvals', type: 'approval' },
  { label: 'Questions', type: 'input' },
];

function describeResolution(resolution: Resolution): string {
  if ('answer' in resolution) return 'Answer';
  if ('declineReason' in resolution) return 'Decline';
  if (!resolution.decision.approved) return 'Reject';
  return resolution.decision.arguments ? 'Approve with edits' : 'Approve';
}

/** An item leaves the list when it is decided, which is before the run that it resumed has ended or failed. */
function RecentResolutions() {
  const resolutions = useRecentResolutions().toReversed();
  if (resolutions.length === 0) return null;
  return (
    <Card title="Your recent decisions" isFlush>
      <Table
        label="Your recent decisions"
        rows={resolutions}
        getKey={({ mutationId }) => mutationId}
        columns={[
          { header: 'Call', render: ({ item }) => <code>{getSuspension(item).call.name}</code> },
          { header: 'Decision', render: ({ resolution }) => describeResolution(resolution) },
          {
            header: 'Source',
            render: ({ item }) => <Link to={getSourceLink(item.source).to}>{getSourceLink(item.source).label}</Link>,
          },
          {
            header: 'Outcome',
            render: ({ status, error }) =>
              error ? (
                <span className="field-error plain-text" role="alert">
                  {error.message}
                </span>
              ) : (
                <Badge tone={status === 'success' ? 'success' : 'accent'}>
                  {status === 'success' ? 'Done' : 'Running'}
                </Badge>
              ),
          },
        ]}
      />
    </Card>
  );
}

function InboxItems({ items }: { items: readonly InboxItem[] }) {
  const selectedType = useSearchParams()[0].get('type');
  const [visibleCount, setVisibleCount] = useState(PAGE_SIZE);
  const filterItems = (type: string | null) => items.filter((item) => !type || item.type === type);
  const selectedItems = filterItems(selectedType);
  const tabs = FILTERS.map(({ label, type }) => ({
    label: `${label} (${formatCount(filterItems(type).length)})`,
    to: type ? `/inbox?type=${type}` : '/inbox',
    isCurrent: type === selectedType,
  }));
  return (
    <div className="inbox stack">
      <Tabs label="Item type" tabs={tabs} />
      <PendingItemList items={selectedItems.slice(0, visibleCount)} showsSource />
      {selectedItems.length === 0 && (
        <EmptyState icon={Inbox} title="Nothing is waiting">
          Approvals and questions from every session and crew appear here.
        </EmptyState>
      )}
      {selectedItems.length > visibleCount && (
        <Button onClick={() => setVisibleCount(visibleCount + PAGE_SIZE)}>
          Show more ({formatCount(selectedItems.length - visibleCount)})
        </Button>
      )}
      <RecentResolutions />
    </div>
  );
}

export default function InboxScreen() {
  return (
    <Screen title="Inbox" description="Approvals and questions that wait for a person, oldest first">
      <QueryView query={useInbox()}>{({ items }) => <InboxItems items={items} />}</QueryView>
    </Screen>
  );
}
