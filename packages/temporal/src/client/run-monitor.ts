import { setTimeout as sleep } from 'node:timers/promises';
import { type Approval, KeelsonError } from '@keelson/core';
import { notifyListeners } from '@keelson/core/extend';
import {
  buildResult,
  requestDecision,
  throwIfUnfinished,
  WorkflowError,
  type WorkflowResult,
  type WorkflowRunOptions,
} from '@keelson/workflow';
import { createRunStartEvent } from '@keelson/workflow/scheduler';
import type { WorkflowHandle } from '@temporalio/client';
import { hasWorkers, type TemporalConnection } from '../connection/connection.ts';
import { PayloadStore } from '../payloads/payload-store.ts';
import {
  type AttemptProgress,
  type CrewWorkflowResult,
  DECISION_SIGNAL,
  type LaunchFailure,
  PROGRESS_QUERY,
  type Progress,
  type ProgressEntry,
} from '../protocol/protocol.ts';

export interface MonitorOptions extends Pick<WorkflowRunOptions, 'signal' | 'onApproval' | 'onEvent'> {
  /** Called when no worker responds and the run waits for one. The default emits a process warning. */
  readonly onWaiting?: (message: string) => void;
}

const INITIAL_POLL_INTERVAL_MS = 50;
const POLL_INTERVAL_MS = 400;
/** Longer than the failover of a run from a crashed worker to another worker. */
const WORKER_QUERY_TIMEOUT_MS = 8000;
const SERVER_TIMEOUT_MS = 20_000;
const FINAL_QUERY_TIMEOUT_MS = 3000;
const EDITED_ARGUMENTS_INLINE_BYTES = 1000;
const HISTORY_FULL_MESSAGE =
  "The run was canceled because its history approached Temporal's size limit. Resume the run, or split the crew.";

export function warnNoWorkers(taskQueue: string, { onWaiting }: MonitorOptions): void {
  const message = `No worker is responding on task queue "${taskQueue}". The run is waiting: start keelson worker --temporal.`;
  if (onWaiting) onWaiting(message);
  else process.emitWarning(message, 'KeelsonWarning');
}

/**
 * Monitors a run from a client: emits its progress as the events of a local run, sends decisions, and returns its
 * result.
 */
export class RunMonitor {
  readonly #connection: TemporalConnection;
  readonly #handle: WorkflowHandle;
  readonly #runId: string;
  readonly #options: MonitorOptions;
  readonly #payloads: PayloadStore;
  /** Aborted when monitoring ends. Its reason is the error that ended it, or `null`. */
  readonly #controller = new AbortController();
  readonly #seenRequestKeys = new Set<string>();
  readonly #endedAgentIds = new Set<string>();
  readonly #emittedCountByActivity = new Map<string, number>();
  #entryIndex = 0;
  #isWorkerUnavailable = false;
  #isCanceled = false;

  constructor(connection: TemporalConnection, handle: WorkflowHandle, options: MonitorOptions) {
    this.#connection = connection;
    this.#handle = handle;
    this.#runId = handle.workflowId;
    this.#options = options;
    this.#payloads = new PayloadStore(connection, handle.workflowId);
  }

  /** Waits until a worker accepts or rejects the run. If no worker responds, it warns and returns. */
  async waitUntilAccepted(): Promise<void> {
    const workflowResult = await this.#pollUntilClosed(() => this.#entryIndex > 0 || this.#isWorkerUnavailable);
    if (workflowResult && 'refused' in workflowResult) throw toLaunchError(workflowResult);
  }

  async waitForResult(): Promise<WorkflowResult> {
    const { signal } = this.#options;
    const onAbort = () => void this.#cancelRun().catch((error) => this.#controller.abort(error));
    if (signal?.aborted) onAbort();
    signal?.addEventListener('abort', onAbort);
    const workflowResult = await this.#pollUntilClosed(() => this.#isCanceled && this.#isWorkerUnavailable).finally(
      () => signal?.removeEventListener('abort', onAbort),
    );
    if (!workflowResult) return throwIfUnfinished(createAbortedResult(this.#runId));
    if ('refused' in workflowResult) throw toLaunchError(workflowResult);
    await this.#emitRemainingEvents(workflowResult);
    const reports = await Promise.all(workflowResult.reports.map((report) => this.#payloads.unpackReport(report)));
    const result = buildResult(workflowResult.plan, reports, { ...workflowResult, runId: this.#runId });
    notifyListeners([this.#options.onEvent], { type: 'finish', runId: this.#runId, result });
    if (workflowResult.historyFull && result.status !== 'done')
      throw new WorkflowError('history_full', HISTORY_FULL_MESSAGE, result);
    return throwIfUnfinished(result);
  }

  /** Returns `undefined` if `shouldDetach` ended the polling, or if the run was canceled before its launch. */
  async #pollUntilClosed(shouldDetach: () => boolean): Promise<CrewWorkflowResult | LaunchFailure | undefined> {
    const { client } = this.#connection;
    const { signal } = this.#controller;
    let workflowResult: CrewWorkflowResult | LaunchFailure | undefined;
    client
      .withAbortSignal(signal, () => this.#readWorkflowResult())
      .then(
        (value) => {
          workflowResult = value;
          this.#controller.abort(null);
        },
        (error) => this.#controller.abort(error),
      );
    try {
      let hasWorkerResponded = await hasWorkers(this.#connection, (await this.#describeRun()).taskQueue);
      while (!signal.aborted) {
        if (!hasWorkerResponded) await this.#handleMissingWorker();
        else this.#isWorkerUnavailable = false;
        if (shouldDetach()) break;
        const hasStarted = this.#entryIndex > 0;
        await sleep(hasStarted || !hasWorkerResponded ? POLL_INTERVAL_MS : INITIAL_POLL_INTERVAL_MS, undefined, {
          signal,
        });
        hasWorkerResponded = await this.#pollProgress();
      }
    } catch (error) {
      // The end of the run aborts the pending call or timer.
      if (!signal.aborted) throw error;
    } finally {
      this.#controller.abort(null);
    }
    if (signal.reason) throw signal.reason;
    return workflowResult;
  }

  async #readWorkflowResult(): Promise<CrewWorkflowResult | LaunchFailure | undefined> {
    const { WorkflowFailedError, CancelledFailure } = this.#connection.sdk;
    try {
      return await this.#handle.result();
    } catch (error) {
      if (!(error instanceof WorkflowFailedError)) throw error;
      if (error.cause instanceof CancelledFailure) return undefined;
      throw new KeelsonError('run_terminated', `Temporal terminated run ${this.#runId}: ${error.cause?.message}`);
    }
  }

  async #cancelRun(): Promise<void> {
    await this.#callWithTimeout(SERVER_TIMEOUT_MS, undefined, () => this.#handle.cancel());
    this.#isCanceled = true;
    // Temporal stores the cancellation request for the next worker.
    if (this.#isWorkerUnavailable) this.#controller.abort(null);
  }

  /** Throws if the server is unreachable. Otherwise the workers are unavailable, and it warns once per outage. */
  async #handleMissingWorker(): Promise<void> {
    const { taskQueue, status } = await this.#describeRun();
    if (status.name !== 'RUNNING' || this.#isWorkerUnavailable) return;
    this.#isWorkerUnavailable = true;
    warnNoWorkers(taskQueue, this.#options);
  }

  #describeRun(): ReturnType<WorkflowHandle['describe']> {
    return this.#callWithTimeout(SERVER_TIMEOUT_MS, this.#controller.signal, () => this.#handle.describe());
  }

  #callWithTimeout<T>(timeoutMs: number, signal: AbortSignal | undefined, call: () => Promise<T>): Promise<T> {
    const { client } = this.#connection;
    // The SDK never removes its abort listener, so each call gets its own signal.
    return client.withAbortSignal(AbortSignal.any(signal ? [signal] : []), () =>
      client.withDeadline(Date.now() + timeoutMs, call),
    );
  }

  /** Returns whether a worker responded. */
  async #pollProgress(): Promise<boolean> {
    const { sdk } = this.#connection;
    // Read the heartbeats before the query, so that each attempt's start is emitted before its other events.
    const description = this.#options.onEvent && this.#entryIndex > 0 ? await this.#describeRun() : undefined;
    const progress = await this.#readProgress(WORKER_QUERY_TIMEOUT_MS, this.#controller.signal);
    if (!progress) return false;
    for (const { activityId, heartbeatDetails } of description?.raw.pendingActivities ?? []) {
      const payload = heartbeatDetails?.payloads?.[0];
      if (payload) this.#emitAttemptEvents(activityId as string, sdk.defaultPayloadConverter.fromPayload(payload));
    }
    for (const { agent, approval, requestNumber } of progress.asking) {
      const requestKey = `${approval.id}/${requestNumber}`;
      if (this.#seenRequestKeys.has(requestKey)) continue;
      this.#seenRequestKeys.add(requestKey);
      this.#sendDecision(agent, approval).catch((error) => this.#controller.abort(error));
    }
    return true;
  }

  /** Emits all new entries. Only a worker can serve the query: returns `undefined` if none does within `timeoutMs`. */
  async #readProgress(timeoutMs: number, signal?: AbortSignal): Promise<Progress | undefined> {
    const queryProgress = () => this.#handle.query<Progress, [number]>(PROGRESS_QUERY, this.#entryIndex);
    for (;;) {
      const progress = await this.#callWithTimeout(timeoutMs, signal, queryProgress).catch(() => undefined);
      for (const entry of progress?.entries ?? []) await this.#emitEntry(entry);
      if (!progress?.hasMore) return progress;
    }
  }

  /** If no worker serves the last query, derives the missing `agent-end` events from the workflow result. */
  async #emitRemainingEvents({ plan, reports, resumed }: CrewWorkflowResult): Promise<void> {
    if (!this.#options.onEvent || (await this.#readProgress(FINAL_QUERY_TIMEOUT_MS))) return;
    const agents = plan.agents.map(({ id }) => id);
    if (this.#entryIndex === 0) await this.#emitEntry(createRunStartEvent(plan, resumed));
    for (const [i, report] of reports.entries()) {
      const agent = agents[i] as string;
      if (!this.#endedAgentIds.has(agent) && report.status !== 'pending')
        await this.#emitEntry({ type: 'agent-end', agent, report });
    }
  }

  async #emitEntry(entry: ProgressEntry): Promise<void> {
    const { onEvent } = this.#options;
    this.#entryIndex++;
    if (!onEvent) return;
    if (entry.type === 'journal') return this.#emitAttemptEvents(entry.activityId, entry.journal);
    let event: Exclude<ProgressEntry, { type: 'journal' }> = entry;
    if (entry.type === 'agent-end') {
      this.#endedAgentIds.add(entry.agent);
      event = { ...entry, report: await this.#payloads.unpackReport(entry.report) };
    } else if (entry.type === 'approval-required') {
      event = { ...entry, approval: await this.#payloads.unpackApproval(entry.approval) };
    }
    notifyListeners([onEvent], { ...event, runId: this.#runId });
  }

  #emitAttemptEvents(activityId: string, { events, count }: AttemptProgress): void {
    const newEventCount = count - (this.#emittedCountByActivity.get(activityId) ?? 0);
    if (newEventCount <= 0) return;
    this.#emittedCountByActivity.set(activityId, count);
    for (const event of events.slice(-newEventCount))
      notifyListeners([this.#options.onEvent], { ...event, runId: this.#runId });
  }

  async #sendDecision(agent: string, approval: Approval): Promise<void> {
    const unpackedApproval = await this.#payloads.unpackApproval(approval);
    const decision = await requestDecision(this.#options.onApproval, { agent, ...unpackedApproval });
    if (this.#controller.signal.aborted || this.#options.signal?.aborted) return;
    const packedArguments =
      decision?.arguments && (await this.#payloads.packArguments(decision.arguments, EDITED_ARGUMENTS_INLINE_BYTES));
    const decisionSignal = {
      approvalId: approval.id,
      decision: decision && { ...decision, arguments: packedArguments },
    };
    await this.#handle.signal(DECISION_SIGNAL, decisionSignal).catch((error) => {
      // The run has already closed, for example after another client's decision.
      if (!(error instanceof this.#connection.sdk.WorkflowNotFoundError)) throw error;
    });
  }
}

export const toLaunchError = ({ refused }: LaunchFailure): KeelsonError =>
  new KeelsonError(refused.code, refused.message, { details: refused.details });

/** The result of a run that was canceled before any worker reported on it. */
export const createAbortedResult = (runId: string): WorkflowResult => ({
  ...buildResult({ name: '', agents: [] }, [], { runId, durationMs: 0, aborted: true }),
  status: 'aborted',
});
