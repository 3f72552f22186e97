// These types are plain JSON, and Temporal stores them in histories: do not rename their fields.
import type { Approval, Decision, JsonObject, ToolCall, ToolMessage, Usage } from '@keelson/core';
import type { RestartPolicy } from '../plan/plan.ts';

export interface Failure {
  readonly code: string;
  readonly message: string;
  /** The `details` of the original error, redacted like `message`. */
  readonly details?: JsonObject;
}

/** The usage and duration of an agent, summed over its attempts so far. */
export interface ResourceUsage {
  readonly usage: Usage;
  readonly durationMs: number;
}

/** Consecutive items of a map. A range has one item, unless its host limits the number of attempts. */
export interface ItemRange {
  readonly index: number;
  readonly count: number;
  /** A JSON array. */
  readonly items: string;
  /** Of the whole map. */
  readonly itemCount: number;
  readonly rangeCount: number;
}

/** What the first node of a loop receives from earlier iterations. */
export interface Feedback {
  /** Its own latest output, or `null` if it was skipped. */
  readonly previousOutput: string | null;
  /** The output of the last node of each loop that has returned to it, outermost first. */
  readonly outputs: readonly { readonly id: string; readonly output: string }[];
}

/** One call of an included file. */
export interface WorkflowCall {
  /** A JSON object. */
  readonly inputs: string;
  /** When the `timeout` of an enclosing `workflow` step ends, in milliseconds since the Unix epoch. */
  readonly deadline?: number;
  /** The products over the enclosing maps. */
  readonly itemCount: number;
  readonly rangeCount: number;
}

/** What the scheduler knows about a task when it starts. */
export interface NodeContext {
  /** The name of the task: `writer`, `researcher[3]` for an item, or `review/critic` in an included file. */
  readonly agent: string;
  /** The key of its checkpoint. The default is `agent`. */
  readonly key?: string;
  /** The ids of the enclosing `workflow` steps, then that of the node. The default is `[agent]`. */
  readonly path?: readonly string[];
  /** The outputs of the node's `depends` and then `ancestors` in the plan. That of a skipped node is `null`. */
  readonly inputs: readonly (string | null)[];
  /** The distinct revisions of its dependencies. Absent if none has one. */
  readonly revisions?: readonly string[];
  readonly range?: ItemRange;
  /** Of the innermost loop that contains the node, starting at 1. */
  readonly iteration?: number;
  readonly feedback?: Feedback;
  readonly workflow?: WorkflowCall;
}

/** One execution of one task. It is safe to execute twice: the second execution continues the first. */
export interface NodeAttempt extends NodeContext {
  /** Set in the attempt that ends an expanded task: the outputs of its children, or `null` for a skipped one. */
  readonly results?: readonly (string | null)[];
  /** Whether each of `results` is a JSON array, from a range of several items. */
  readonly hasBatches?: boolean;
  /** With `results`: when its children started, in milliseconds since the Unix epoch. */
  readonly expandedAt?: number;
  /** The number of times the scheduler has reset the agent. */
  readonly freshStarts: number;
  readonly spent: ResourceUsage;
  /** The part of `timeout` that it had used before it was suspended for an approval. */
  readonly usedMs?: number;
  /** The delay before the attempt, from the `retryAfterMs` of a provider error. */
  readonly delayMs?: number;
  readonly decision?: Decision & { readonly approvalId: string };
}

export type AttemptStatus =
  | {
      readonly status: 'done';
      readonly output: string;
      readonly reused?: boolean;
      /** Identifies the sessions, of the agent and its transitive dependencies, that may have changed external state. */
      readonly revision?: string;
      /** The node ends a loop whose `until` is false. */
      readonly shouldRepeat?: boolean;
    }
  /** Its `when` is false. */
  | { readonly status: 'skipped' }
  /** The task continues as children: the `ranges` of a map, or the nodes of an included file. */
  | {
      readonly status: 'expanded';
      readonly expandedAt?: number;
      readonly ranges?: readonly ItemRange[];
      readonly workflow?: WorkflowCall;
    }
  | { readonly status: 'needs_approval'; readonly approvals: readonly Approval[]; readonly usedMs: number }
  | { readonly status: 'stopped' }
  | {
      readonly status: 'failed';
      readonly error: Failure;
      /**
       * `restart`: the error is transient. `room` occurs only in format 1 histories, where a reserved budget failed a
       * call.
       */
      readonly remedy?: 'restart' | 'room';
      readonly delayMs?: number;
    };

export type AttemptResult = AttemptStatus & {
  readonly spent: ResourceUsage;
  /** The name of a non-idempotent tool that is called in the agent's log. */
  readonly effect?: string;
};

export interface AgentReport extends ResourceUsage {
  /** `skipped`: its `when` is false, no dependency ran, or one failed. `pending`: the run ended before the agent started. */
  readonly status: 'done' | 'failed' | 'skipped' | 'needs_approval' | 'aborted' | 'pending';
  readonly restarts: number;
  readonly output?: string;
  /** Whether `output` comes from a checkpoint of the resumed run. */
  readonly reused?: boolean;
  readonly error?: Failure;
  readonly approvals?: readonly Approval[];
}

export interface RunStartEvent {
  readonly type: 'run-start';
  readonly name: string;
  /** The ids of all nodes. */
  readonly agents: readonly string[];
  /** Those of them that are steps. Absent if there are none. */
  readonly steps?: readonly string[];
  readonly resumed: boolean;
}

/** An event that the scheduler emits for a task. `parent` is the id of the root node that contains an inner task. */
export type ScheduleEvent = { readonly agent: string; readonly parent?: string } & (
  | { readonly type: 'agent-start' }
  | { readonly type: 'agent-expand'; readonly itemCount: number }
  /** The nodes in `body` return to `pending`, for iteration number `iteration`. */
  | { readonly type: 'agent-repeat'; readonly iteration: number; readonly body: readonly string[] }
  /** With `one_for_all`, every agent returns to `pending`. */
  | { readonly type: 'agent-restart'; readonly policy: RestartPolicy; readonly error: Failure }
  | { readonly type: 'approval-required'; readonly approval: Approval }
  | { readonly type: 'agent-end'; readonly report: AgentReport }
);

/** An event that an attempt emits while it runs. */
export type AttemptEvent = { readonly agent: string } & (
  | { readonly type: 'text-delta'; readonly text: string }
  /** One model response, with the usage of that call. */
  | { readonly type: 'step'; readonly usage: Usage }
  | { readonly type: 'tool-call'; readonly call: ToolCall }
  | { readonly type: 'tool-result'; readonly call: ToolCall; readonly result: ToolMessage }
  | { readonly type: 'retry'; readonly delayMs: number; readonly error: Failure }
  /** Another process, which may have crashed, holds the lease of the agent's session. */
  | { readonly type: 'lease-wait' }
);

export type Command =
  | { readonly type: 'start'; readonly attempt: NodeAttempt }
  /** Cancels the agent's attempt. Its result must still be reported. */
  | { readonly type: 'stop'; readonly agent: string }
  | { readonly type: 'ask'; readonly agent: string; readonly approval: Approval }
  | { readonly type: 'emit'; readonly event: ScheduleEvent };
