import type { AttemptEvent, RunStartEvent, ScheduleEvent } from '../scheduler/types.ts';
import type { WorkflowResult } from './result.ts';

/** Every event is plain JSON. */
export type WorkflowEvent = { readonly runId: string } & (
  | RunStartEvent
  | ScheduleEvent
  | AttemptEvent
  /** The last event, for every outcome of the run. */
  | { readonly type: 'finish'; readonly result: WorkflowResult }
);

export type WorkflowEventOf<Type extends WorkflowEvent['type']> = Extract<WorkflowEvent, { type: Type }>;

export const EVENT_TYPES = Object.keys({
  'run-start': true,
  'agent-start': true,
  'agent-expand': true,
  'agent-repeat': true,
  'agent-restart': true,
  'lease-wait': true,
  'agent-end': true,
  'approval-required': true,
  'text-delta': true,
  step: true,
  'tool-call': true,
  'tool-result': true,
  retry: true,
  finish: true,
} satisfies Record<WorkflowEvent['type'], true>);
