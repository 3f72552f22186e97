import type { StoredCheckpoint } from '../checkpoints/checkpoint.ts';
import type { RunRecord } from '../checkpoints/launches.ts';
import type { NodeSummary } from './node-summaries.ts';
import { parseOutput } from './outputs.ts';
import type { Progress, TaskProgress } from './progress.ts';

/** `unfinished`: it started, and has neither ended nor a process that is known to run it. */
export type TaskStatus = TaskProgress['status'] | 'unfinished';

/** One execution of a node, an item, or a node of an included file. */
export interface TaskState {
  /** As in `writer#2` or `review[3]/critic`. */
  readonly key: string;
  readonly status: TaskStatus;
  readonly sessionId?: string;
  readonly output?: unknown;
  readonly error?: string;
}

/** `status`, `key`, `error` and `itemCount` are those of its latest iteration. */
export interface NodeState extends NodeSummary, Omit<TaskProgress, 'status'> {
  readonly status: TaskStatus;
  /** Those that have started, in no particular order. */
  readonly tasks: readonly TaskState[];
}

export interface NodeStateSources {
  /** Absent if neither the progress nor the crew's file is available. */
  readonly graph: readonly NodeSummary[] | undefined;
  readonly run: Pick<RunRecord, 'status'> & { readonly isRunning?: true };
  readonly checkpoints: ReadonlyMap<string, StoredCheckpoint>;
  /** The keys of the checkpoints that have an open approval. */
  readonly suspendedKeys: ReadonlySet<string>;
  /** Absent for a run on Temporal. */
  readonly progress: Progress | undefined;
}

const getNodeId = (key: string) => key.split(/[#[/]/, 1)[0] as string;

export function getCheckpointStatus(checkpoint: StoredCheckpoint, isSuspended: boolean) {
  if (isSuspended) return 'needs_approval';
  if (checkpoint.output !== undefined) return 'done';
  return 'hasFailed' in checkpoint ? 'failed' : 'unfinished';
}

/** Combines the checkpoints of a run with its progress. */
export function buildNodeStates({ graph, run, checkpoints, suspendedKeys, progress }: NodeStateSources): NodeState[] {
  const resolveStatus = ({ status }: TaskProgress) => (status === 'running' && !run.isRunning ? 'unfinished' : status);
  const progressByNode = new Map(progress?.nodes);
  const tasks = new Map<string, TaskState>();
  for (const [key, checkpoint] of checkpoints) {
    let status: TaskStatus = getCheckpointStatus(checkpoint, suspendedKeys.has(key));
    // The task may have started since the progress was written.
    if (status === 'unfinished' && run.isRunning && progressByNode.get(getNodeId(key))?.status === 'running')
      status = 'running';
    const sessionId = 'sessionId' in checkpoint ? checkpoint.sessionId : undefined;
    const output =
      checkpoint.output === undefined ? undefined : parseOutput(checkpoint.output, checkpoint.outputFormat);
    tasks.set(key, { key, status, sessionId, output });
  }
  // A map and an included file have no checkpoint of their own.
  const leafNodes = progress?.nodes.filter(([, { key }]) => key !== undefined && checkpoints.has(key)) ?? [];
  for (const [, entry] of [...leafNodes, ...(progress?.innerTasks ?? [])]) {
    const { key, status, error } = entry;
    if (key === undefined) continue;
    const task = tasks.get(key);
    // A checkpoint is newer than the progress, but does not record a failure by `fail_if`.
    if (status === 'failed' || !task || task.status === 'unfinished')
      tasks.set(key, { ...task, key, status: resolveStatus(entry), error });
  }

  const tasksByNode = Map.groupBy(tasks.values(), ({ key }) => getNodeId(key));
  const inferSummary = ([id, [task]]: [string, TaskState[]]): NodeSummary => ({
    id,
    kind: task?.sessionId ? 'agent' : 'function',
    depends: [],
  });
  return (graph ?? Array.from(tasksByNode, inferSummary)).map((summary): NodeState => {
    const { id } = summary;
    const nodeTasks = tasksByNode.get(id) ?? [];
    if (!progress) return { ...summary, status: inferStatus(nodeTasks, run.status === 'done'), tasks: nodeTasks };
    const entry = progressByNode.get(id) ?? { status: 'pending' };
    return {
      ...summary,
      ...entry,
      status: tasks.get(entry.key ?? '')?.status ?? resolveStatus(entry),
      tasks: nodeTasks,
    };
  });
}

function inferStatus(tasks: readonly TaskState[], isRunDone: boolean): TaskStatus {
  if (tasks.length === 0) return isRunDone ? 'skipped' : 'pending';
  const statuses = new Set(tasks.map(({ status }) => status));
  return (['failed', 'needs_approval', 'unfinished'] as const).find((status) => statuses.has(status)) ?? 'done';
}
