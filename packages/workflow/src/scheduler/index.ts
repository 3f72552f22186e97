// This directory imports only types from outside itself, so that it can run in a deterministic sandbox.
export type * from '../plan/plan.ts';
export { conduct, createRunStartEvent, getRunOutcome, type PlanExecution, type SchedulerHost } from './driver.ts';
export { Scheduler } from './scheduler.ts';
export type * from './types.ts';
