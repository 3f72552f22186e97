import type { Approval, Usage } from '@keelson/core';
import type { Plan, PlannedAgent } from '../plan/plan.ts';
import type { AgentReport, Feedback, ItemRange, NodeAttempt, NodeContext, ResourceUsage } from './types.ts';

export const NO_RESOURCE_USAGE: ResourceUsage = {
  usage: { inputTokens: 0, outputTokens: 0, totalTokens: 0, cachedInputTokens: 0 },
  durationMs: 0,
};

/** The limit on approvals in the report of a map or a workflow. The host is asked for all of them. */
const MAX_REPORTED_APPROVALS = 500;
const NO_TASKS: readonly Task[] = [];

/** The tasks of one plan, or the items of one map. */
export class Group {
  /** Nodes by id, in the plan's order. Empty for a map. */
  readonly nodes = new Map<string, Task>();
  /** Every task that has been created. A map creates each when a slot is free. */
  readonly tasks: Task[] = [];
  /** The number of tasks that have been activated and have not ended. */
  activeCount = 0;
  expandedAt: number | undefined;
  /** Absent for the root plan. */
  readonly parent: Task | undefined;
  readonly ranges: readonly ItemRange[] | undefined;
  /** What its tasks add to the context of their attempts. */
  readonly context: Partial<NodeContext> | undefined;

  constructor(parent?: Task, context?: Partial<NodeContext>, ranges?: readonly ItemRange[]) {
    this.parent = parent;
    this.context = context;
    this.ranges = ranges;
  }

  addNodes({ agents }: Plan): this {
    for (const node of agents) {
      const task = new Task(node, this, this.parent ? `${this.parent.name}/${node.id}` : node.id);
      this.nodes.set(node.id, task);
      this.tasks.push(task);
    }
    for (const task of this.tasks) {
      for (const id of task.node.depends) this.getNode(id).addDependent(task);
      for (const id of task.node.awaitedLoops ?? []) this.getNode(id).addDependent(task);
    }
    return this;
  }

  /** Creates the task of the next range, if there is one. */
  addNextItem(): Task | undefined {
    const range = this.ranges?.[this.tasks.length];
    if (!range || !this.parent) return undefined;
    const { index, count } = range;
    const { name, node, context } = this.parent;
    const path = context?.path ?? [node.id];
    const suffix = count === 1 ? `[${index}]` : `[${index}..${index + count - 1}]`;
    const task = new Task(node, this, name + suffix);
    task.context = { ...(context as NodeContext), agent: task.name, key: this.parent.key + suffix, path, range };
    this.tasks.push(task);
    return task;
  }

  getNode(id: string): Task {
    return this.nodes.get(id) as Task;
  }

  /** The report fields of the parent, if a task has failed or awaits approval. */
  summarizeUnfinished(): Pick<AgentReport, 'status' | 'error' | 'approvals'> | undefined {
    const [failed, ...otherFailures] = this.tasks.filter(({ state }) => state === 'failed');
    const error = failed?.reportFields?.error;
    const approvals = this.tasks
      .values()
      .flatMap(({ name, reportFields }) => reportFields?.approvals?.map((entry) => ({ agent: name, ...entry })) ?? [])
      .take(MAX_REPORTED_APPROVALS)
      .toArray();
    if (!failed || !error) return approvals.length > 0 ? { status: 'needs_approval', approvals } : undefined;
    // The message of a task that has children already names one of them.
    const prefix =
      failed.hasFailedChild || (this.ranges?.[this.tasks.indexOf(failed)]?.count ?? 1) > 1 ? '' : `${failed.name}: `;
    const suffix = otherFailures.length > 0 ? ` (${otherFailures.length} more failed in ${this.parent?.name})` : '';
    const message = prefix + error.message + suffix;
    return { status: 'failed', error: { ...error, message }, ...(approvals.length > 0 && { approvals }) };
  }
}

/** The state of a node in a group, or of one range of a map's items. */
export class Task {
  readonly node: PlannedAgent;
  readonly group: Group;
  /** Unique among the tasks that are in progress: `writer`, `researcher[3]` or `review/critic`. */
  readonly name: string;
  /** Those that wait for it: its dependents, and nodes that await its loop. */
  dependents = NO_TASKS;
  state: AgentReport['status'] | 'ready' | 'running' | 'expanded' | 'suspended' | 'restarting' = 'pending';
  pendingDependencyCount = 0;
  restarts = 0;
  freshStarts: number;
  spent = NO_RESOURCE_USAGE;
  /** Whether its work so far, including that of its children, has all come from checkpoints. */
  isReused: boolean | undefined;
  hasFailedChild = false;
  revision: string | undefined;
  reportFields: Pick<AgentReport, 'output' | 'error' | 'approvals'> | undefined;
  /** Set while it has children, and for an item. */
  context: NodeContext | undefined;
  /** The fields that its next attempt inherits from the previous one. */
  nextAttemptState: Pick<NodeAttempt, 'usedMs' | 'delayMs' | 'decision'> | undefined;
  /** Set once its children have finished. */
  results: Pick<NodeAttempt, 'results' | 'hasBatches' | 'expandedAt' | 'revisions'> | undefined;
  /** The approval for which it awaits a decision. */
  pendingApproval: Approval | undefined;
  /** The number of its attempt in the run, if no other attempt was running when it started. */
  exclusiveStartNumber: number | undefined;
  /** Counts every time that a loop has returned to it, starting at 1. */
  executionNumber = 1;
  /** On the last node of a loop: the current iteration, starting at 1. */
  iteration = 1;
  /** On the first node of a loop. */
  feedback: Feedback | undefined;

  constructor(node: PlannedAgent, group: Group, name: string) {
    this.node = node;
    this.group = group;
    this.name = name;
    this.freshStarts = group.parent?.freshStarts ?? 0;
  }

  /** Identifies its checkpoint: `name`, with `#n` after each node that a loop has returned to. */
  get key(): string {
    if (this.context) return this.context.key ?? this.name;
    const id = this.executionNumber > 1 ? `${this.node.id}#${this.executionNumber}` : this.node.id;
    return this.group.parent ? `${this.group.parent.key}/${id}` : id;
  }

  /** The node of the root plan that is, or contains, this task. */
  get root(): Task {
    return this.group.parent?.root ?? this;
  }

  addDependent(task: Task): void {
    if (this.dependents === NO_TASKS) this.dependents = [task];
    else (this.dependents as Task[]).push(task);
    task.pendingDependencyCount++;
  }

  /** Collects what its attempts need from the other nodes. Fields that have their default value are absent. */
  createContext(): NodeContext {
    const { node, group, name, key, feedback } = this;
    const sources = (node.ancestors ? [...node.depends, ...node.ancestors] : node.depends).map((id) =>
      group.getNode(id),
    );
    const inputs = sources.map(({ reportFields }) => reportFields?.output ?? null);
    const revisions = listRevisions(sources, group.context?.revisions);
    const context: { -readonly [K in keyof NodeContext]: NodeContext[K] } = { ...group.context, agent: name, inputs };
    if (revisions) context.revisions = revisions;
    if (key !== name) context.key = key;
    if (group.context?.path) context.path = [...group.context.path, node.id];
    if (node.loops?.[0] !== undefined) context.iteration = group.getNode(node.loops[0]).iteration;
    if (feedback) context.feedback = feedback;
    return context;
  }

  /** Records the result of an attempt in this task and in those that contain it. */
  recordAttempt(spent: ResourceUsage, isReused: boolean | undefined): void {
    // The attempt of a root node receives its total and returns the new one. Any other attempt starts from zero.
    this.spent = this.group.parent ? addResourceUsage(this.spent, spent) : spent;
    // Children overlap, so their durations are not summed. The attempt that ends their parent adds the elapsed time.
    const usageOnly = { usage: spent.usage, durationMs: 0 };
    for (let task: Task | undefined = this; task; task = task.group.parent) {
      if (task !== this) task.spent = addResourceUsage(task.spent, usageOnly);
      if (isReused !== undefined && task.isReused !== false) task.isReused = isReused;
    }
  }

  createReport(): AgentReport {
    const { state, restarts, spent, reportFields, isReused } = this;
    const status = state as AgentReport['status'];
    return { status, restarts, ...spent, ...reportFields, ...(isReused && status === 'done' && { reused: true }) };
  }
}

/** Returns the distinct revisions of `tasks`, or `undefined` if there are none. */
export function listRevisions(tasks: readonly Task[], inherited?: readonly string[]): string[] | undefined {
  let revisions = inherited && new Set(inherited);
  for (const { revision } of tasks) if (revision) revisions = (revisions ?? new Set()).add(revision);
  return revisions && [...revisions];
}

/** The sandbox cannot import `addUsage` of core. As there, the sum has a cost only if both parts have one. */
function addResourceUsage(a: ResourceUsage, b: ResourceUsage): ResourceUsage {
  const durationMs = a.durationMs + b.durationMs;
  const [first, second] = [a.usage, b.usage].filter(({ totalTokens, costUsd }) => totalTokens > 0 || costUsd);
  if (!first || !second) return { usage: first ?? a.usage, durationMs };
  const sum: Record<string, number | boolean> = { ...first, ...second };
  for (const [field, value] of Object.entries(sum)) {
    const getCount = (usage: Usage) => Number(usage[field as keyof Usage] ?? 0);
    if (typeof value === 'number') sum[field] = getCount(first) + getCount(second);
  }
  if (first.costUsd === undefined || second.costUsd === undefined) delete sum.costUsd;
  return { usage: sum as unknown as Usage, durationMs };
}
