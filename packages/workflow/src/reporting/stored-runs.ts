import { basename } from 'node:path';
import { type Json, KeelsonError, type Memory } from '@keelson/core';
import { updateValue } from '@keelson/core/extend';
import { getRunScope, loadCheckpoints, type StoredCheckpoint } from '../checkpoints/checkpoint.ts';
import { INPUTS_SCOPE, LATEST_RUNS_SCOPE, RUNS_SCOPE, type RunRecord } from '../checkpoints/launches.ts';
import { openStoredSession } from '../checkpoints/stored-session.ts';
import { Config } from '../config/config.ts';
import { buildNodeStates, getCheckpointStatus, type NodeState } from './node-states.ts';
import { summarizeNodes } from './node-summaries.ts';
import { parseOutput } from './outputs.ts';
import { HEARTBEATS_SCOPE, type Heartbeat, listLiveLaunches, loadProgress, PROGRESS_SCOPE } from './progress.ts';
import type { WorkflowApproval } from './result.ts';

/** Core stores the total of each budget account in this scope. */
const SPENDING_SCOPE = 'spending';
const MIN_PREFIX_CHARS = 4;

let collator: Intl.Collator | undefined;

/** Orders the keys of checkpoints by node, and then by iteration and item number. */
export function compareKeys(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}

export type CrewIdentity = Pick<Config, 'name' | 'file'>;

export interface StoredRun extends RunRecord {
  readonly runId: string;
  /** Set while a `Runtime` runs it, in any process. */
  readonly isRunning?: true;
}

export interface StoredRunDetails extends StoredRun {
  /** The inputs that it was given. */
  readonly inputs: Json;
  /** One for each node, item and iteration that has started, by key. */
  readonly checkpoints: Readonly<
    Record<string, { readonly status: 'done' | 'failed' | 'needs_approval' | 'unfinished'; readonly output?: unknown }>
  >;
  readonly approvals: readonly WorkflowApproval[];
}

export interface StoredRunState extends Omit<StoredRunDetails, 'checkpoints'> {
  /** One for each node of the crew, in the file's order. */
  readonly nodes: readonly NodeState[];
}

/** The runs of one crew in a store. Those from release 0.1.0 record no crew, so they belong to every one. */
export class StoredRuns {
  readonly #memory: Memory;
  readonly #config: Config | CrewIdentity;

  /** Lists the crews that have runs in a store, which needs none of their files. */
  static async listCrews(memory: Memory): Promise<CrewIdentity[]> {
    return (await memory.list(LATEST_RUNS_SCOPE)).map(({ key }) => {
      const [name, file] = JSON.parse(key);
      return { name, file };
    });
  }

  constructor(memory: Memory, config: Config | CrewIdentity) {
    this.#memory = memory;
    this.#config = config;
  }

  /** Newest first. */
  async list(): Promise<StoredRun[]> {
    const { name, file = '' } = this.#config;
    return (await this.#listByPrefix(''))
      .filter((run) => run.name === undefined || (run.name === name && run.file === basename(file)))
      .sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0));
  }

  /** `id` may be a unique prefix. Throws `run_not_found`. */
  async get(id: string): Promise<StoredRunDetails> {
    const { run, checkpoints, suspendedKeys } = await this.#loadRun(id);
    const entries = [...checkpoints]
      .sort(([a], [b]) => compareKeys(a, b))
      .map(([key, checkpoint]) => {
        const status = getCheckpointStatus(checkpoint, suspendedKeys.has(key));
        const { output = '', outputFormat } = checkpoint;
        return [key, status === 'done' ? { status, output: parseOutput(output, outputFormat) } : { status }];
      });
    return { ...run, checkpoints: Object.fromEntries(entries) };
  }

  /** Like `get`, with the status of every node and of its items and iterations, also while another process runs them. */
  async getState(id: string): Promise<StoredRunState> {
    const stored = await this.#loadRun(id);
    const progress = await loadProgress(this.#memory, stored.run.runId);
    const graph = progress?.graph ?? (this.#config instanceof Config ? summarizeNodes(this.#config) : undefined);
    return { ...stored.run, nodes: buildNodeStates({ ...stored, graph, progress }) };
  }

  /** Asks the process that runs it to abort it. Resolves at once, to whether there is such a process. */
  async stop(id: string): Promise<boolean> {
    const launches = await listLiveLaunches(this.#memory, `${(await this.#findRun(id)).runId}/`);
    const requestStop = (heartbeat?: Heartbeat) => heartbeat && { ...heartbeat, isStopRequested: true as const };
    for (const { key } of launches)
      await updateValue<Heartbeat | undefined>(this.#memory, HEARTBEATS_SCOPE, key, requestStop);
    return launches.length > 0;
  }

  /** The open approvals of all its runs. */
  async listApprovals(): Promise<(WorkflowApproval & { readonly runId: string })[]> {
    const approvals = [];
    for (const { runId, status } of await this.list()) {
      if (status === 'done') continue;
      for (const [key, checkpoint] of await loadCheckpoints(this.#memory, runId))
        for (const approval of await this.#loadApprovals(key, checkpoint)) approvals.push({ ...approval, runId });
    }
    return approvals;
  }

  /** Deletes the run's sessions, checkpoints and spending, and returns its id. If it is interrupted, call it again. */
  async delete(id: string): Promise<string> {
    const memory = this.#memory;
    const { runId } = await this.#findRun(id);
    const scope = getRunScope(runId);
    const removeValue = (valueScope: string, key: string) => updateValue(memory, valueScope, key, () => undefined);
    const checkpoints = await loadCheckpoints(memory, runId);
    const sessionIds = new Set(
      checkpoints.values().flatMap((entry) => ('sessionId' in entry ? [entry.sessionId] : [])),
    );
    // No checkpoint refers to the session of an agent that was reset or changed.
    let cursor: string | undefined;
    do {
      const page = await memory.sessions({ cursor, limit: 1000 });
      for (const sessionId of page.ids) if (sessionId.startsWith(`${scope}:`)) sessionIds.add(sessionId);
      cursor = page.cursor;
    } while (cursor !== undefined);
    for (const sessionId of sessionIds) await openStoredSession(memory, sessionId).delete();
    for (const key of checkpoints.keys()) await removeValue(scope, key);
    for (const { key, value } of await memory.list(LATEST_RUNS_SCOPE))
      if (value === runId) await memory.swap(LATEST_RUNS_SCOPE, key, runId, undefined);
    await removeValue(SPENDING_SCOPE, scope);
    for (const { key } of await memory.list(HEARTBEATS_SCOPE, `${runId}/`)) await removeValue(HEARTBEATS_SCOPE, key);
    await removeValue(PROGRESS_SCOPE, runId);
    await removeValue(INPUTS_SCOPE, runId);
    await removeValue(RUNS_SCOPE, runId);
    return runId;
  }

  async #loadRun(id: string) {
    const run = await this.#findRun(id);
    const checkpoints = await loadCheckpoints(this.#memory, run.runId);
    const approvalsByKey = new Map<string, WorkflowApproval[]>();
    for (const [key, checkpoint] of checkpoints) {
      const open = await this.#loadApprovals(key, checkpoint);
      if (open.length > 0) approvalsByKey.set(key, open);
    }
    const approvals = [...approvalsByKey].sort(([a], [b]) => compareKeys(a, b)).flatMap(([, open]) => open);
    const inputs = (await this.#memory.get(INPUTS_SCOPE, run.runId)) ?? {};
    return { run: { ...run, inputs, approvals }, checkpoints, suspendedKeys: new Set(approvalsByKey.keys()) };
  }

  async #listByPrefix(prefix: string): Promise<StoredRun[]> {
    // Read first: a launch removes its heartbeat last, so all that is read after its absence is final.
    const runningIds = new Set((await listLiveLaunches(this.#memory, prefix)).map(({ runId }) => runId));
    return (await this.#memory.list(RUNS_SCOPE, prefix)).map(({ key, value }) => ({
      runId: key,
      ...(value as RunRecord),
      ...(runningIds.has(key) && { isRunning: true as const }),
    }));
  }

  async #findRun(id: string): Promise<StoredRun> {
    const [run, otherRun] = id.length >= MIN_PREFIX_CHARS ? await this.#listByPrefix(id) : [];
    if (run && !otherRun) return run;
    const problem = run ? `Several runs start with "${id}". Give more of the id.` : `The store has no run "${id}".`;
    throw new KeelsonError('run_not_found', problem);
  }

  async #loadApprovals(key: string, checkpoint: StoredCheckpoint): Promise<WorkflowApproval[]> {
    if ('sessionId' in checkpoint) {
      if (checkpoint.output !== undefined) return [];
      const approvals = await openStoredSession(this.#memory, checkpoint.sessionId).approvals();
      return approvals.map((approval) => ({ ...approval, agent: checkpoint.path ? key.replace(/#\d+/g, '') : key }));
    }
    const { request } = checkpoint;
    return request && request.approval.expiresAt > Date.now() ? [{ ...request.approval, agent: request.agent }] : [];
  }
}
