// Types only. `crew` is a crew's name, and `id` a run's id.
//
//   GET  api/crews                                          { crews: CrewInfo[] }
//   GET  api/crews/runs?crew&offset                         Page<StoredRun>, newest first
//   POST api/crews/runs?crew                                StartCrewBody -> { runId }, once the run has started
//   GET  api/crews/run?crew&id&node&status&offset&task      CrewRunView
//   POST api/crews/run/resume?crew&id                       {} -> { runId }
//   POST api/crews/run/stop?crew&id                         {} -> { stopped: boolean }
import type { JsonObject, Usage } from '@keelson/core';
import type { NodeState, NodeSummary, StoredRunState, TaskState, TaskStatus } from '@keelson/workflow';
import type { InboxItem } from './api.ts';
import type { Page } from './page.ts';

export interface CrewInfo {
  readonly name: string;
  readonly store: string;
  /** Absent if the crew is known only from its stored runs. It then cannot be started or resumed. */
  readonly definition?: {
    readonly nodes: readonly NodeSummary[];
    /** The JSON Schema of `StartCrewBody`, without `requestId`. */
    readonly formSchema: JsonObject;
  };
}

export interface StartCrewBody {
  /** A repeated id starts nothing, and gives the same run. */
  readonly requestId: string;
  readonly input?: string;
  readonly inputs?: JsonObject;
}

export type TaskCounts = Partial<Record<TaskStatus, number>>;

export interface NodeView extends Omit<NodeState, 'tasks'> {
  /** Of a map: the number of items of its latest iteration that are done. */
  readonly doneItemCount?: number;
  /** The number of times that a loop has executed it. */
  readonly executionCount: number;
}

export interface TaskRow extends Omit<TaskState, 'output'> {
  /** The start of its output. */
  readonly preview?: string;
}

export interface CrewRunView extends Omit<StoredRunState, 'nodes' | 'approvals'> {
  readonly nodes: readonly NodeView[];
  readonly usage: Usage;
  /** The first of those that are undecided. */
  readonly approvals: readonly InboxItem[];
  readonly approvalCount: number;
  /** The number of decisions that take effect when the running nodes have ended. */
  readonly queuedDecisionCount: number;
  /** The requested node, or else the one that most needs attention. */
  readonly selection?: {
    readonly nodeId: string;
    readonly counts: TaskCounts;
    readonly tasks: Page<TaskRow>;
    /** The requested task, or the latest one of a node that has no items. */
    readonly task?: TaskState;
  };
}
