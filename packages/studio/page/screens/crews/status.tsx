import type { StoredRun, TaskStatus } from '@keelson/workflow';
import {
  Bot,
  Check,
  CircleDashed,
  CircleHelp,
  CircleSlash,
  LoaderCircle,
  type LucideIcon,
  Pause,
  ShieldCheck,
  Square,
  SquareFunction,
  Terminal,
  Workflow,
  X,
} from 'lucide-react';
import { Badge, type Tone } from '../../ui/badge.tsx';

export const NODE_KINDS = {
  agent: { label: 'Agent', icon: Bot },
  run: { label: 'Command', icon: Terminal },
  approval: { label: 'Gate', icon: ShieldCheck },
  function: { label: 'Function', icon: SquareFunction },
  workflow: { label: 'Crew', icon: Workflow },
};

export const STATUS_STYLES: Record<TaskStatus, { label: string; tone: Tone; icon: LucideIcon }> = {
  running: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  needs_approval: { label: 'Needs approval', tone: 'warning', icon: Pause },
  failed: { label: 'Failed', tone: 'danger', icon: X },
  aborted: { label: 'Stopped', tone: 'neutral', icon: Square },
  unfinished: { label: 'Unfinished', tone: 'neutral', icon: CircleHelp },
  done: { label: 'Done', tone: 'success', icon: Check },
  skipped: { label: 'Skipped', tone: 'neutral', icon: CircleSlash },
  pending: { label: 'Not started', tone: 'neutral', icon: CircleDashed },
};

export const getRunStatus = ({ isRunning, status }: StoredRun): TaskStatus =>
  isRunning ? 'running' : (status ?? 'unfinished');

export function StatusBadge({ status }: { status: TaskStatus }) {
  const { label, ...appearance } = STATUS_STYLES[status];
  return (
    <span className="crew-status" data-status={status}>
      <Badge {...appearance}>{label}</Badge>
    </span>
  );
}
