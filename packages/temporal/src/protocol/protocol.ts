// The names and payloads in Temporal histories. Every string and field name here is a stored name, and must not change.
// The sandbox loads this file, so it imports only types.
import type { Approval, Decision } from '@keelson/core';
import type { Launch, RunOutcome } from '@keelson/workflow';
import type {
  AgentReport,
  AttemptEvent,
  AttemptResult,
  Failure,
  NodeAttempt,
  Plan,
  RunStartEvent,
  ScheduleEvent,
} from '@keelson/workflow/scheduler';

export const CREW_WORKFLOW = 'keelsonCrew';
export const LATEST_RUN_WORKFLOW = 'keelsonLatestRun';
export const CHUNK_WORKFLOW = 'keelsonParcel';
export const PROGRESS_QUERY = 'progress';
export const DECISION_SIGNAL = 'answer';

/** The type of an `ApplicationFailure` whose first detail is a `Failure`. */
export const FAILURE_TYPE = 'KeelsonFault';

/** A bounded-size reference to a text: see `PayloadStore`. Used for all outputs, tasks and approval arguments. */
export type PayloadReference = string;

export interface Submission {
  readonly runId: string;
  readonly resume: boolean;
  readonly input?: PayloadReference;
  /** The JSON of the inputs that the submitter gave. */
  readonly inputs?: PayloadReference;
  /** The submitter's `task.input`, unless it is an `env:` reference or has an expression. */
  readonly task?: PayloadReference;
  /** The submitter's `ConfigDigest`, as JSON. */
  readonly outline: PayloadReference;
}

/** Passed to every attempt of one launch. Its `input` and `inputs` are each a `PayloadReference`. */
export interface LaunchContext extends Launch {
  /** The hash of the launching worker's configuration, with variables resolved. */
  readonly digest: string;
  /** Whether the run ends with the activity `recordOutcome`. Absent without a shared store, and in format 1. */
  readonly recordsOutcome?: boolean;
}

/** The most recent events of an attempt, and its resource usage across all workers that have run it. */
export interface AttemptProgress {
  readonly events: readonly AttemptEvent[];
  /** Includes dropped events, so that a reader can determine which events are new. */
  readonly count: number;
  readonly spent?: AttemptResult['spent'];
}

export interface Activities {
  launch(submission: Submission): Promise<{ readonly job: LaunchContext; readonly plan: Plan }>;
  attempt(
    launch: LaunchContext,
    attempt: NodeAttempt,
  ): Promise<{ readonly outcome: AttemptResult; readonly journal: AttemptProgress }>;
  recordOutcome(runId: string, outcome: RunOutcome): Promise<void>;
  latestRun(): Promise<string | undefined>;
  isRunning(runId: string): Promise<boolean>;
}

export type ProgressEntry =
  | RunStartEvent
  | ScheduleEvent
  | { readonly type: 'journal'; readonly activityId: string; readonly journal: AttemptProgress };

export interface Progress {
  /** The entries from the requested index. */
  readonly entries: readonly ProgressEntry[];
  readonly hasMore: boolean;
  /** The pending approvals. One that was left open may be requested again, with another `requestNumber`. */
  readonly asking: readonly { readonly agent: string; readonly approval: Approval; readonly requestNumber: number }[];
}

/** Without `decision`, the approval stays pending and the run ends without that agent's output. */
export interface DecisionSignal {
  readonly approvalId: string;
  readonly decision?: Decision | boolean | null;
}

export interface LaunchFailure {
  readonly refused: Failure;
}

export interface CrewWorkflowResult {
  readonly plan: Plan;
  readonly reports: readonly AgentReport[];
  readonly resumed: boolean;
  readonly durationMs: number;
  readonly aborted: boolean;
  /** The workflow canceled itself before reaching Temporal's history limit. */
  readonly historyFull: boolean;
}
