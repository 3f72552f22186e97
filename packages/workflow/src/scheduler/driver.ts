import type { Approval, Decision } from '@keelson/core';
import type { Plan } from '../plan/plan.ts';
import { Scheduler } from './scheduler.ts';
import type { AgentReport, AttemptResult, Command, NodeAttempt, RunStartEvent, ScheduleEvent } from './types.ts';

/** Executes the scheduler's commands, in this process or on other machines. No method may throw or reject. */
export interface SchedulerHost {
  start(attempt: NodeAttempt): { readonly outcome: Promise<AttemptResult>; stop(): void };
  /** Resolves to `undefined` to leave the approval open. An invalid decision rejects the call. */
  ask(agent: string, approval: Approval): Promise<Decision | undefined>;
  emit(event: ScheduleEvent): void;
}

export interface PlanExecution {
  /** One for each node, in the plan's order. */
  readonly reports: Promise<AgentReport[]>;
  /** Cancels the running attempts and starts no more. `reports` resolves once they have ended. */
  cancel(): void;
}

/** Runs `plan` to completion on `host`. */
export function conduct(plan: Plan, host: SchedulerHost): PlanExecution {
  const scheduler = new Scheduler(plan);
  const running = new Map<string, { stop(): void }>();
  const { promise: reports, resolve, reject } = Promise.withResolvers<AgentReport[]>();

  function executeCommands(commands: readonly Command[]): void {
    for (const command of commands) {
      if (command.type === 'emit') host.emit(command.event);
      else if (command.type === 'stop') running.get(command.agent)?.stop();
      else if (command.type === 'ask') requestDecision(command.agent, command.approval).catch(reject);
      else runAttempt(command.attempt);
    }
    if (scheduler.finished) resolve(scheduler.reports());
  }

  /** Not `async`: a suspended function retains about 600 bytes, for each of thousands of attempts. */
  function runAttempt(attempt: NodeAttempt): void {
    const runningAttempt = host.start(attempt);
    running.set(attempt.agent, runningAttempt);
    runningAttempt.outcome.then(endAttempt.bind(undefined, attempt.agent), reject);
  }

  function endAttempt(agent: string, outcome: AttemptResult): void {
    running.delete(agent);
    try {
      executeCommands(scheduler.ended(agent, outcome));
    } catch (error) {
      reject(error);
    }
  }

  async function requestDecision(agent: string, approval: Approval): Promise<void> {
    const decision = await host.ask(agent, approval);
    executeCommands(scheduler.decided(agent, approval.id, decision));
  }

  executeCommands(scheduler.begin());
  // Deferred, because a listener may cancel while `executeCommands` is iterating.
  return { reports, cancel: () => void Promise.resolve().then(() => executeCommands(scheduler.cancel())) };
}

export function createRunStartEvent({ name, agents }: Plan, resumed: boolean): RunStartEvent {
  const steps = agents.filter(({ isStep }) => isStep).map(({ id }) => id);
  return { type: 'run-start', name, agents: agents.map(({ id }) => id), ...(steps.length > 0 && { steps }), resumed };
}

/** `error` is the message of the first failure. */
export function getRunOutcome(
  reports: readonly AgentReport[],
  isAborted: boolean,
): { readonly status: 'done' | 'needs_approval' | 'failed' | 'aborted'; readonly error?: string } {
  if (reports.every(({ status }) => status === 'done' || status === 'skipped')) return { status: 'done' };
  const error = reports.find(({ status }) => status === 'failed')?.error?.message;
  return { status: isAborted ? 'aborted' : error === undefined ? 'needs_approval' : 'failed', error };
}
