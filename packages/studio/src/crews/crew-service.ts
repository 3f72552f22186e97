import type { Decision } from '@keelson/core';
import { getErrorMessage, SerialQueue } from '@keelson/core/extend';
import { createBadRequestError, HttpError } from '@keelson/server/extend';
import {
  type LaunchOptions,
  type Runtime,
  type StoredRunState,
  type WorkflowApproval,
  WorkflowError,
} from '@keelson/workflow';
import type { Project } from '../project/project.ts';
import type { InboxItem } from '../protocol/api.ts';
import { type CrewSource, findCrew, listCrews } from './find-crews.ts';

/** A run that this process is executing. */
interface ActiveRun {
  readonly controller: AbortController;
  /** By approval id. */
  readonly decisions: Map<string, Decision>;
  /** The ids of the decisions that the current launch has not asked for. Another launch applies them. */
  readonly queuedIds: Set<string>;
  /** Never rejects. */
  readonly completion: Promise<void>;
}

function requireRuntime({ name, loaded }: CrewSource): Runtime {
  if (loaded) return loaded.runtime;
  throw new HttpError(
    409,
    'crew_not_loaded',
    `The project does not define the crew "${name}". Open its file to run it.`,
  );
}

const createBusyError = (message: string) => new HttpError(409, 'run_busy', message);

/** Starts, resumes, stops and decides runs of crews. They continue in the background, and across reloads. */
export class CrewService {
  readonly #activeRuns = new Map<string, ActiveRun>();
  /** Orders resumptions and decisions, so that a run has one launch at a time. */
  readonly #queue = new SerialQueue();
  /** By run id: the `updatedAt` at which an ended run had no approval, so that it is not read again. */
  readonly #checkedAt = new Map<string, number | undefined>();
  readonly #closing = new AbortController();

  /** Resolves to the run's id once it has started. */
  start(crew: CrewSource, options: Pick<LaunchOptions, 'input' | 'inputs'>): Promise<string> {
    return this.#launch(requireRuntime(crew), options, new Map());
  }

  resume(crew: CrewSource, id: string): Promise<string> {
    return this.#queue.run(async () => {
      const { runId, isRunning } = await crew.runs.getState(id);
      if (isRunning || this.#activeRuns.has(runId)) throw createBusyError('This run is already in progress.');
      return this.#launch(requireRuntime(crew), { resume: runId }, new Map());
    });
  }

  /** Resolves to whether the run was in progress. One of this process has then ended, and any other ends shortly. */
  async stop(crew: CrewSource, runId: string): Promise<boolean> {
    const active = this.#activeRuns.get(runId);
    if (!active) return crew.runs.stop(runId);
    active.controller.abort();
    await active.completion;
    return true;
  }

  /** Resumes the run with `decision`, or queues it if this process is still executing other nodes of the run. */
  decide(project: Project, crewName: string, runId: string, approvalId: string, decision: Decision): Promise<void> {
    return this.#queue.run(async () => {
      const crew = await findCrew(project, crewName);
      const runtime = requireRuntime(crew);
      // The active run may end during the read, after which the result is stale.
      const earlier = this.#activeRuns.get(runId);
      const run = await crew.runs.getState(runId);
      const approval = run.approvals.find(({ id }) => id === approvalId);
      if (!approval || run.runId !== runId || earlier?.decisions.has(approvalId))
        throw new HttpError(409, 'not_pending', 'This approval has already been decided, or has expired.');
      if ((approval.kind === 'gate' || approval.kind === 'step') && decision.arguments)
        throw createBadRequestError('The decision on a step cannot have arguments. Approve or reject it.');
      if (run.isRunning && !earlier)
        throw createBusyError('Another process is running this crew. Decide there, or stop the run first.');
      const active = this.#activeRuns.get(runId);
      if (!active) return void (await this.#launch(runtime, { resume: runId }, new Map([[approvalId, decision]])));
      active.decisions.set(approvalId, decision);
      active.queuedIds.add(approvalId);
    });
  }

  /** Adds what this process knows about `run` to what the store does. */
  getControlState({ isReadOnly }: Project, crew: CrewSource, { runId, isRunning, approvals }: StoredRunState) {
    const active = this.#activeRuns.get(runId);
    const canResolve = !isReadOnly && crew.loaded !== undefined && (active !== undefined || !isRunning);
    const toInboxItem = ({ agent: node, ...approval }: WorkflowApproval): InboxItem => {
      const source = { type: 'crew' as const, crew: crew.name, runId, node };
      return { id: approval.id, type: 'approval', source, approval, canResolve };
    };
    return {
      isRunning: isRunning ?? (active && (true as const)),
      approvals: approvals.filter(({ id }) => !active?.decisions.has(id)).map(toInboxItem),
      queuedDecisionCount: active?.queuedIds.size ?? 0,
    };
  }

  /** Lists the undecided gates and approvals of every crew. */
  async listInboxItems(project: Project): Promise<InboxItem[]> {
    const items: InboxItem[] = [];
    for (const crew of await listCrews(project)) {
      for (const { runId, status, updatedAt } of await crew.runs.list()) {
        if (status === 'done' || (this.#checkedAt.has(runId) && this.#checkedAt.get(runId) === updatedAt)) continue;
        const run = await crew.runs.getState(runId);
        if (run.approvals.length === 0 && status !== 'unfinished') this.#checkedAt.set(runId, updatedAt);
        for (const item of this.getControlState(project, crew, run).approvals) items.push(item);
      }
    }
    return items;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(Array.from(this.#activeRuns.values(), ({ completion }) => completion));
  }

  /** Rejects if the run cannot start. A later failure is stored with the run. */
  #launch(runtime: Runtime, initialOptions: LaunchOptions, decisions: Map<string, Decision>): Promise<string> {
    const started = Promise.withResolvers<string>();
    const controller = new AbortController();
    const signal = AbortSignal.any([controller.signal, this.#closing.signal]);
    const queuedIds = new Set<string>();
    let runId: string | undefined;

    const execute = async () => {
      let options = initialOptions;
      do {
        queuedIds.clear();
        const launch = runtime.run({
          ...options,
          signal,
          onApproval({ id }) {
            queuedIds.delete(id);
            return decisions.get(id);
          },
          onEvent: (event) => {
            if (event.type !== 'run-start') return;
            runId = event.runId;
            this.#activeRuns.set(runId, { controller, decisions, queuedIds, completion });
            started.resolve(runId);
          },
        });
        await launch.catch((error) => {
          if (runId === undefined) started.reject(error);
          else if (!WorkflowError.is(error)) process.emitWarning(`The run ${runId} failed: ${getErrorMessage(error)}`);
        });
        options = { resume: runId };
      } while (queuedIds.size > 0 && !signal.aborted);
      if (runId !== undefined) this.#activeRuns.delete(runId);
    };
    const completion = execute();
    return started.promise;
  }
}
