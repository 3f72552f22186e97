// Runs in Temporal's deterministic sandbox: it may import the scheduler and the protocol, and nothing that needs Node.
// The names of the exported functions are stored workflow types.
import type { Approval, Decision } from '@keelson/core';
import {
  type AttemptResult,
  conduct,
  createRunStartEvent,
  type Failure,
  getRunOutcome,
  type NodeAttempt,
  type ScheduleEvent,
  type SchedulerHost,
} from '@keelson/workflow/scheduler';
import {
  ActivityCancellationType,
  type ActivityOptions,
  ApplicationFailure,
  CancellationScope,
  condition,
  defineQuery,
  defineSignal,
  isCancellation,
  proxyActivities,
  setHandler,
  sleep,
  workflowInfo,
} from '@temporalio/workflow';
import {
  type Activities,
  type CrewWorkflowResult,
  DECISION_SIGNAL,
  type DecisionSignal,
  FAILURE_TYPE,
  type LaunchContext,
  type LaunchFailure,
  PROGRESS_QUERY,
  type Progress,
  type ProgressEntry,
  type Submission,
} from '../protocol/protocol.ts';

/** Temporal allows 2,000 pending activities, and terminates a workflow at 51,200 events or 50 MB. */
const MAX_PENDING_ACTIVITIES = 1000;
const MAX_HISTORY = { events: 40_000, bytes: 40e6 };
const PROGRESS_PAGE_CHARS = 250_000;
const EXPIRED_DECISION: Decision = { approved: false, reason: 'Nobody decided in time.' };
const INVALID_SIGNAL_DECISION: Decision = {
  approved: false,
  reason: 'the decision is invalid. Its signal has a field other than approvalId and decision.',
};

// An agent's failure is an activity result, which the scheduler handles. Temporal retries only if a worker is lost or
// misconfigured.
const ACTIVITY_OPTIONS: ActivityOptions = {
  startToCloseTimeout: '365 days',
  heartbeatTimeout: '7s',
  retry: { initialInterval: '100ms', maximumInterval: '1s', maximumAttempts: 20 },
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
};
const { launch, latestRun } = proxyActivities<Activities>(ACTIVITY_OPTIONS);
const { recordOutcome } = proxyActivities<Activities>({ startToCloseTimeout: '7s', retry: { maximumAttempts: 3 } });
const { isRunning } = proxyActivities<Activities>({ startToCloseTimeout: '1m' });

export async function keelsonCrew(submission: Submission): Promise<CrewWorkflowResult | LaunchFailure> {
  const host = new TemporalHost();
  setHandler(defineQuery<Progress, [number]>(PROGRESS_QUERY), (startIndex) => host.getProgress(startIndex));
  setHandler(defineSignal<[DecisionSignal]>(DECISION_SIGNAL), (signal) => host.receiveDecision(signal));
  try {
    const { job: launchContext, plan } = await launch(submission);
    return await host.runPlan(launchContext, plan);
  } catch (error) {
    if (isCancellation(error)) throw error;
    return { refused: toFailure('launch', error) };
  }
}

/** Resolves `resume: true` to a run id for a client, which has no access to the store. */
export const keelsonLatestRun = (): Promise<{ runId?: string } | LaunchFailure> =>
  latestRun().then(
    (runId) => ({ runId }),
    (error) => ({ refused: toFailure('latestRun', error) }),
  );

/**
 * Stores a payload chunk, `_text`, in its history. It stays open until its run closes, so that retention never deletes
 * it first.
 */
export async function keelsonParcel(_text: string, runId: string): Promise<void> {
  while (await isRunning(runId)) await sleep('6 hours');
}

/** Executes the scheduler's commands as activities, and records progress entries for clients. */
class TemporalHost {
  readonly #entries: ProgressEntry[] = [];
  readonly #pendingByAgent = new Map<
    string,
    { approval: Approval; requestNumber: number; resolve(decision?: Decision): void }
  >();
  #attemptCount = 0;
  #requestCount = 0;

  async runPlan(launchContext: LaunchContext, plan: CrewWorkflowResult['plan']): Promise<CrewWorkflowResult> {
    const { resumed } = launchContext;
    const startedAt = Date.now();
    const rootScope = CancellationScope.current();
    let isHistoryFull = false;
    this.#entries.push(createRunStartEvent(plan, resumed));
    const host: SchedulerHost = {
      start: (attempt) => {
        const { historyLength, historySize } = workflowInfo();
        if (!isHistoryFull && (historyLength > MAX_HISTORY.events || historySize > MAX_HISTORY.bytes)) {
          isHistoryFull = true;
          rootScope.cancel();
        }
        return this.#startAttempt(launchContext, attempt);
      },
      ask: (agent, approval) => this.#waitForDecision(agent, approval),
      emit: (event) => this.#appendEvent(event),
    };
    // Cancellation is forwarded to the scheduler, which cancels each attempt and waits for its resource usage.
    const reports = await CancellationScope.nonCancellable(() => {
      const execution = conduct(
        { ...plan, concurrency: Math.min(plan.concurrency ?? MAX_PENDING_ACTIVITIES, MAX_PENDING_ACTIVITIES) },
        host,
      );
      rootScope.cancelRequested.catch(execution.cancel);
      return execution.reports;
    });
    const aborted = rootScope.consideredCancelled;
    if (launchContext.recordsOutcome) {
      // The checkpoints are stored, so a store that fails now must not cost the client the result.
      await CancellationScope.nonCancellable(() =>
        recordOutcome(launchContext.runId, getRunOutcome(reports, aborted)).catch(() => {}),
      );
    }
    return {
      plan,
      reports,
      resumed,
      durationMs: Date.now() - startedAt,
      aborted,
      historyFull: isHistoryFull,
    };
  }

  getProgress(startIndex: number): Progress {
    let [endIndex, charCount] = [startIndex, 0];
    while (endIndex < this.#entries.length && charCount < PROGRESS_PAGE_CHARS)
      charCount += JSON.stringify(this.#entries[endIndex++]).length;
    const pendingApprovals = Array.from(this.#pendingByAgent, ([agent, { approval, requestNumber }]) => ({
      agent,
      approval,
      requestNumber,
    }));
    return {
      entries: this.#entries.slice(startIndex, endIndex),
      hasMore: endIndex < this.#entries.length,
      asking: pendingApprovals,
    };
  }

  /** `signal` is unvalidated input. Throwing here would fail the workflow task, and block the run. */
  receiveDecision(signal: DecisionSignal | null | undefined): void {
    for (const { approval, resolve } of this.#pendingByAgent.values()) {
      if (approval.id === signal?.approvalId) resolve(getSignalDecision(signal));
    }
  }

  #appendEvent(event: ScheduleEvent): void {
    // Any event of an agent, or a restart of all agents, withdraws its pending approval request.
    if (event.type === 'agent-restart' && event.policy === 'one_for_all') this.#pendingByAgent.clear();
    this.#pendingByAgent.delete(event.agent);
    this.#entries.push(event);
  }

  #startAttempt(launchContext: LaunchContext, attempt: NodeAttempt): ReturnType<SchedulerHost['start']> {
    const activityId = `attempt-${++this.#attemptCount}`;
    const activities = proxyActivities<Activities>({ ...ACTIVITY_OPTIONS, activityId });
    const scope = new CancellationScope({ cancellable: true, parent: new CancellationScope({ cancellable: false }) });
    const outcome = scope
      .run(() => activities.attempt(launchContext, attempt))
      .then(
        ({ outcome, journal }) => {
          this.#entries.push({ type: 'journal', activityId, journal });
          return outcome;
        },
        (error): AttemptResult =>
          scope.consideredCancelled
            ? { status: 'stopped', spent: attempt.spent }
            : { status: 'failed', error: toFailure('attempt', error), spent: attempt.spent },
      );
    return { outcome, stop: () => scope.cancel() };
  }

  async #waitForDecision(agent: string, approval: Approval): Promise<Decision | undefined> {
    const decisions: (Decision | undefined)[] = [];
    const pending = {
      approval,
      requestNumber: ++this.#requestCount,
      resolve: (decision?: Decision) => decisions.push(decision),
    };
    this.#pendingByAgent.set(agent, pending);
    const remainingMs = Math.max(1, approval.expiresAt - Date.now());
    const isDecided = await CancellationScope.nonCancellable(() => condition(() => decisions.length > 0, remainingMs));
    if (this.#pendingByAgent.get(agent) === pending) this.#pendingByAgent.delete(agent);
    return isDecided ? decisions[0] : EXPIRED_DECISION;
  }
}

/** Returns the signal's decision as an object, which the scheduler requires. The next attempt validates its fields. */
function getSignalDecision({
  approvalId: _approvalId,
  decision,
  ...unknownFields
}: DecisionSignal): Decision | undefined {
  if (decision === undefined || decision === null) return undefined;
  // Ignoring `arguments` outside `decision` would approve the original call.
  if (Object.keys(unknownFields).length > 0) return INVALID_SIGNAL_DECISION;
  return typeof decision === 'object' && !Array.isArray(decision) ? decision : { approved: decision === true };
}

/** Converts the error of an activity that Temporal no longer retries. */
function toFailure(activityName: keyof Activities, error: unknown): Failure {
  const cause = error instanceof Error ? error.cause : undefined;
  if (cause instanceof ApplicationFailure && cause.type === FAILURE_TYPE) return cause.details?.[0] as Failure;
  const reason = cause instanceof Error ? cause.message : String(error);
  return {
    code: 'worker_lost',
    message: `Activity "${activityName}" failed after ${ACTIVITY_OPTIONS.retry?.maximumAttempts} attempts (maximumAttempts): ${reason}. Check the worker logs.`,
  };
}
