import { Lock } from 'lucide-react';
import type { ProjectInfo } from '../../src/protocol/api.ts';
import { useInbox } from '../decisions/inbox.ts';
import { Badge } from '../ui/badge.tsx';

/** The count is on every screen, and reading it lists every item. */
const COUNT_INTERVAL_MS = 10_000;

export function InboxCount() {
  const count = useInbox(COUNT_INTERVAL_MS).data?.items.length;
  if (!count) return null;
  return (
    <span className="inbox-count badge" data-tone="warning">
      {count > 99 ? '99+' : count}
      <span className="visually-hidden"> waiting</span>
    </span>
  );
}

export function ProjectLabel({ project: { name, isReadOnly } }: { project: ProjectInfo }) {
  return (
    <div className="project-label sidebar-label">
      <span className="section-label">Project</span>
      <span className="truncate" title={name}>
        {name}
      </span>
      {isReadOnly && <Badge icon={Lock}>Read-only</Badge>}
    </div>
  );
}
