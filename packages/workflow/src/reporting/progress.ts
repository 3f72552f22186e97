import { type Memory, NO_USAGE, type Usage } from '@keelson/core';
import { addUsage, SerialQueue, updateValue } from '@keelson/core/extend';
import type { Launch } from '../checkpoints/launches.ts';
import type { AgentReport, NodeAttempt, ScheduleEvent } from '../scheduler/types.ts';
import type { NodeSummary } from './node-summaries.ts';

/** By run id. */
export const PROGRESS_SCOPE = 'workflow-progress';
/** By `<run id>/<launch id>`. A launch removes its own when it ends. */
export const HEARTBEATS_SCOPE = 'workflow-heartbeats';

const WRITE_INTERVAL_MS = 500;
const HEARTBEAT_TIMEOUT_MS = 10_000;
const MAX_FAILED_TASKS = 1000;
const MAX_ERROR_CHARS = 2000;

export interface Heartbeat {
  readonly time: number;
  readonly isStopRequested?: true;
}

export interface TaskProgress {
  /** That of its latest attempt's checkpoint. */
  readonly key?: string;
  readonly status: AgentReport['status'] | 'running';
  readonly error?: string;
  readonly itemCount?: number;
  /** Of a node, summed over its iterations and the run's launches. */
  readonly durationMs?: number;
  readonly usage?: Usage;
}

/** What the checkpoints of a run do not record. Entries, because an id may be `__proto__`. */
export interface Progress {
  readonly version: 1;
  /** The crew as its latest launch ran it. */
  readonly graph: readonly NodeSummary[];
  /** By id, the nodes that a launch has reached. */
  readonly nodes: readonly (readonly [string, TaskProgress])[];
  /** By name, the items and the nodes of included files that are running or have failed. */
  readonly innerTasks: readonly (readonly [string, TaskProgress])[];
}

export async function loadProgress(memory: Memory, runId: string): Promise<Progress | undefined> {
  const progress = (await memory.get(PROGRESS_SCOPE, runId)) as Progress | undefined;
  return progress?.version === 1 ? progress : undefined;
}

/** Lists the launches that have a recent heartbeat, of the runs whose id starts with `prefix`. */
export async function listLiveLaunches(memory: Memory, prefix = ''): Promise<{ key: string; runId: string }[]> {
  return (await memory.list(HEARTBEATS_SCOPE, prefix))
    .filter(({ value }) => Date.now() - (value as unknown as Heartbeat).time < HEARTBEAT_TIMEOUT_MS)
    .map(({ key }) => ({ key, runId: key.slice(0, key.lastIndexOf('/')) }));
}

/**
 * Stores the progress and the heartbeat of one launch at an interval, so that another process can show and stop it.
 * A failed write does not affect the run, and the next one repeats it.
 */
export class ProgressWriter {
  readonly #memory: Memory;
  readonly #launch: Launch;
  readonly #graph: readonly NodeSummary[];
  readonly #onStop: () => void;
  readonly #nodes = new Map<string, TaskProgress>();
  readonly #innerTasks = new Map<string, TaskProgress>();
  readonly #queue = new SerialQueue();
  #earlierNodes: ReadonlyMap<string, TaskProgress> | undefined;
  #failedCount = 0;
  #isChanged = false;
  #isClosed = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(memory: Memory, launch: Launch, graph: readonly NodeSummary[], onStop: () => void) {
    this.#memory = memory;
    this.#launch = launch;
    this.#graph = graph;
    this.#onStop = onStop;
    void this.#writePeriodically();
  }

  recordAttempt({ agent, key = agent }: NodeAttempt): void {
    const tasks = this.#nodes.has(agent) ? this.#nodes : this.#innerTasks;
    tasks.set(agent, { ...tasks.get(agent), key, status: 'running' });
  }

  recordEvent(event: ScheduleEvent): void {
    const { agent, parent } = event;
    const tasks = parent === undefined ? this.#nodes : this.#innerTasks;
    const update = (name: string, changes: TaskProgress) => tasks.set(name, { ...tasks.get(name), ...changes });
    this.#isChanged = true;
    // `recordAttempt` follows, and takes a name that is not a node's for an inner task.
    if (event.type === 'agent-start' && parent === undefined) update(agent, { status: 'running', error: undefined });
    else if (event.type === 'agent-expand') update(agent, { status: 'running', itemCount: event.itemCount });
    else if (event.type === 'agent-repeat' && parent === undefined)
      for (const id of event.body) update(id, { status: 'pending', key: undefined, itemCount: undefined });
    else if (event.type === 'agent-end') {
      const { status, durationMs, usage } = event.report;
      const error = event.report.error?.message.slice(0, MAX_ERROR_CHARS).toWellFormed();
      if (parent !== undefined && agent.startsWith(`${parent}[`) && !agent.includes('/'))
        this.#addItemUsage(parent, usage);
      if (parent === undefined) update(agent, { status, error, durationMs, usage });
      else if (status === 'failed' && this.#failedCount++ < MAX_FAILED_TASKS) update(agent, { status, error });
      else tasks.delete(agent);
    }
  }

  /** Writes the final progress, and then removes the heartbeat. Never rejects. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await this.#queue.run(() => this.#writeProgress()).catch(() => {});
    await this.#updateHeartbeat(() => undefined).catch(() => {});
  }

  /** Keeps the usage of a long map current. The map's own report replaces the sum. */
  #addItemUsage(id: string, usage: Usage): void {
    const node = this.#nodes.get(id) as TaskProgress;
    if (usage.totalTokens > 0) this.#nodes.set(id, { ...node, usage: addUsage(node.usage ?? NO_USAGE, usage) });
  }

  async #writePeriodically(): Promise<void> {
    const write = async () => {
      const heartbeat = await this.#updateHeartbeat((stored) => ({ ...stored, time: Date.now() }));
      if (this.#isClosed) return;
      if (heartbeat?.isStopRequested) this.#onStop();
      await this.#writeProgress();
    };
    await this.#queue.run(write).catch(() => {});
    if (!this.#isClosed) this.#timer = setTimeout(() => this.#writePeriodically(), WRITE_INTERVAL_MS).unref();
  }

  #updateHeartbeat(change: (stored: Heartbeat | undefined) => Heartbeat | undefined): Promise<Heartbeat | undefined> {
    const { runId, launchId } = this.#launch;
    return updateValue<Heartbeat | undefined>(this.#memory, HEARTBEATS_SCOPE, `${runId}/${launchId}`, change);
  }

  async #writeProgress(): Promise<void> {
    if (!this.#isChanged) return;
    const { runId, resumed } = this.#launch;
    this.#earlierNodes ??= new Map(resumed ? (await loadProgress(this.#memory, runId))?.nodes : []);
    const nodes = new Map<string, TaskProgress>();
    for (const [id, { durationMs, usage }] of this.#earlierNodes)
      nodes.set(id, { status: 'pending', durationMs, usage });
    for (const [id, node] of this.#nodes) nodes.set(id, addEarlierTotals(node, nodes.get(id)));
    const progress: Progress = { version: 1, graph: this.#graph, nodes: [...nodes], innerTasks: [...this.#innerTasks] };
    this.#isChanged = false;
    await updateValue(this.#memory, PROGRESS_SCOPE, runId, () => progress).catch((error) => {
      this.#isChanged = true;
      throw error;
    });
  }
}

function addEarlierTotals(node: TaskProgress, earlier: TaskProgress | undefined): TaskProgress {
  if (!earlier?.usage) return node;
  const durationMs = (earlier.durationMs ?? 0) + (node.durationMs ?? 0);
  return { ...node, durationMs, usage: addUsage(earlier.usage, node.usage ?? NO_USAGE) };
}
