import type { Approval, Decision } from '@keelson/core';
import type { Plan } from '../plan/plan.ts';
import { Group, listRevisions, NO_RESOURCE_USAGE, type Task } from './task.ts';
import type { AgentReport, AttemptResult, Command, Failure, NodeAttempt, ScheduleEvent } from './types.ts';

type ResultOf<Status> = AttemptResult & { readonly status: Status };

/**
 * Decides which tasks start, repeat, restart and are skipped. It has no I/O, clock or randomness: each method takes an
 * event and returns the resulting commands, so the same history always produces the same commands. Outputs are opaque
 * to it. Attempts evaluate every expression, and their results tell it what to skip, expand or repeat.
 */
export class Scheduler {
  readonly #plan: Plan;
  readonly #root: Group;
  /** By name. */
  readonly #running = new Map<string, Task>();
  readonly #suspended = new Map<string, Task>();
  /** Used as a FIFO queue: a set keeps insertion order, and its iterator visits later additions. */
  readonly #ready = new Set<Task>();
  readonly #queue = this.#ready.values();
  /** Failures that will restart the whole crew once nothing is running. */
  readonly #restarting = new Map<Task, Failure>();
  #commands: Command[] = [];
  #concurrencyLimit: number;
  #startCount = 0;
  #sideEffect: { readonly agent: string; readonly tool: string } | undefined;
  #isCanceled = false;

  constructor(plan: Plan) {
    this.#plan = plan;
    this.#concurrencyLimit = plan.concurrency ?? Number.POSITIVE_INFINITY;
    this.#root = new Group().addNodes(plan);
  }

  get finished(): boolean {
    return this.#running.size === 0 && this.#suspended.size === 0;
  }

  /** One for each node, in the plan's order, once the run has finished. */
  reports(): AgentReport[] {
    return this.#root.tasks.map((task) => task.createReport());
  }

  begin(): Command[] {
    this.#activateRoots(this.#root);
    return this.#collectCommands();
  }

  ended(name: string, outcome: AttemptResult): Command[] {
    const task = this.#running.get(name) as Task;
    this.#running.delete(name);
    const hasDoneWork = outcome.status === 'done' && !task.results;
    task.recordAttempt(outcome.spent, hasDoneWork ? outcome.reused === true : undefined);
    if (outcome.effect) this.#sideEffect ??= { agent: name, tool: outcome.effect };

    if (outcome.status === 'done') this.#handleOutput(task, outcome);
    else if (outcome.status === 'skipped') this.#endTask(task, 'skipped');
    else if (outcome.status === 'expanded') this.#expandTask(task, outcome);
    else if (outcome.status === 'failed') this.#handleFailure(task, outcome);
    else if (outcome.status === 'needs_approval' && outcome.approvals[0]) {
      task.reportFields = { approvals: outcome.approvals };
      task.nextAttemptState = { usedMs: outcome.usedMs };
      this.#requestApproval(task, outcome.approvals[0]);
    } else {
      // The attempt was canceled, or its approvals have just expired.
      this.#enqueue(task);
    }
    return this.#collectCommands();
  }

  /** Without a decision, the approval stays open. If all of a task's stay open, it ends as `needs_approval`. */
  decided(name: string, approvalId: string, decision: Decision | undefined): Command[] {
    const task = this.#suspended.get(name);
    if (!task || task.pendingApproval?.id !== approvalId) return [];
    this.#suspended.delete(name);
    const approvals = task.reportFields?.approvals ?? [];
    const next = approvals[approvals.findIndex((approval) => approval.id === approvalId) + 1];
    if (decision !== undefined && decision !== null) {
      task.nextAttemptState = { ...task.nextAttemptState, decision: attachApprovalId(decision, approvalId) };
      this.#enqueue(task);
    } else if (next) this.#requestApproval(task, next);
    else this.#endTask(task, 'needs_approval', task.reportFields);
    return this.#collectCommands();
  }

  cancel(): Command[] {
    this.#isCanceled = true;
    for (const agent of this.#running.keys()) this.#commands.push({ type: 'stop', agent });
    return this.#collectCommands();
  }

  #handleOutput(task: Task, { output, revision, shouldRepeat }: ResultOf<'done'>): void {
    task.revision = revision;
    if (shouldRepeat) this.#repeatLoop(task, output);
    else this.#endTask(task, 'done', { output });
  }

  /** Every node of the body has ended, because `last` depends on them all. Nodes outside it still wait for `last`. */
  #repeatLoop(last: Task, output: string): void {
    const { group, node } = last;
    const { from, body = [] } = node.repeat ?? {};
    const first = group.getNode(from as string);
    this.#setFinalState(last, 'done', { output });
    const previousOutput = first.reportFields?.output ?? null;
    const iteration = last.iteration + 1;
    const members = new Set(body);
    // Feedback from an enclosing loop stays valid.
    const keptOutputs = first.feedback?.outputs.filter(({ id }) => !members.has(id)) ?? [];
    for (const id of body) {
      const task = group.getNode(id);
      if (task !== last) for (const dependent of task.dependents) dependent.pendingDependencyCount++;
      this.#resetTask(task);
      task.executionNumber++;
    }
    last.iteration = iteration;
    first.feedback = { previousOutput, outputs: [...keptOutputs, { id: node.id, output }] };
    this.#emit(last, { type: 'agent-repeat', agent: last.name, iteration, body });
    // `first` takes the place of `last` among the active tasks of the group.
    this.#enqueue(first);
  }

  #expandTask(task: Task, { ranges, workflow, expandedAt }: ResultOf<'expanded'>): void {
    task.context ??= task.createContext();
    task.state = 'expanded';
    const { path = [task.node.id], revisions } = task.context;
    const group = new Group(task, workflow && { path, workflow, revisions }, ranges);
    group.expandedAt = expandedAt;
    if (ranges) {
      const itemCount = ranges.reduce((sum, { count }) => sum + count, 0);
      this.#emit(task, { type: 'agent-expand', agent: task.name, itemCount });
    } else this.#activateRoots(group.addNodes(this.#plan.workflows?.[task.node.workflow as number] as Plan));
    this.#advanceGroup(group);
  }

  /** Fills the free slots of a map. Once no task of `group` is active, passes their outcome to its parent. */
  #advanceGroup(group: Group): void {
    const { parent, ranges, tasks } = group;
    if (!parent) return;
    while (ranges && !this.#isCanceled && group.activeCount < (parent.node.concurrency as number)) {
      const item = group.addNextItem();
      if (!item) break;
      this.#activate(item);
    }
    if (group.activeCount > 0) return;
    const { status, ...reportFields } = group.summarizeUnfinished() ?? { status: undefined };
    parent.hasFailedChild = status === 'failed';
    if (status) this.#endTask(parent, status, reportFields);
    else if (this.#isCanceled) this.#endTask(parent, 'aborted');
    else {
      const results = tasks.map((task) => task.reportFields?.output ?? null);
      const hasBatches = ranges?.some(({ count }) => count > 1);
      parent.results = {
        results,
        hasBatches,
        expandedAt: group.expandedAt,
        revisions: listRevisions(tasks, parent.context?.revisions),
      };
      this.#enqueue(parent);
    }
  }

  #handleFailure(task: Task, { error, remedy, delayMs, effect }: ResultOf<'failed'>): void {
    const { restart, maxRetries } = task.node;
    // A restart of the crew discards children, so the root node keeps their count.
    const { restarts } = restart === 'one_for_all' ? task.root : task;
    task.nextAttemptState = { delayMs };
    if (remedy === 'room' && task.exclusiveStartNumber !== this.#startCount) {
      // A format 1 history replays only if this lowers the concurrency and requeues the task, as it did then.
      this.#concurrencyLimit = Math.max(1, this.#running.size);
      this.#enqueue(task);
    } else if (remedy !== 'restart' || restart === 'never' || restarts >= maxRetries || this.#isCanceled) {
      this.#endTask(task, 'failed', { error });
    } else if (restart === 'one_for_all') {
      task.state = 'restarting';
      this.#restarting.set(task, error);
      if (this.#sideEffect || this.#restarting.size > 1) return;
      // Tasks that are not idempotent may be in a side effect, so they run to completion.
      for (const [agent, { node }] of this.#running) if (node.idempotent) this.#commands.push({ type: 'stop', agent });
    } else if (restart === 'rest_for_one' && effect) {
      this.#endTask(task, 'failed', { error: createResetFailure(error, task.name, effect) });
    } else {
      // Its dependents have not started, so they need no reset.
      if (restart === 'rest_for_one') task.freshStarts++;
      this.#recordRestart(task, error);
      this.#enqueue(task);
    }
  }

  #requestApproval(task: Task, approval: Approval): void {
    const agent = task.name;
    task.state = 'suspended';
    task.pendingApproval = approval;
    this.#suspended.set(agent, task);
    if (this.#isCanceled) return;
    this.#emit(task, { type: 'approval-required', agent, approval });
    this.#commands.push({ type: 'ask', agent, approval });
  }

  /** Ends an active task, and applies its outcome to the tasks that wait for it and to its group. */
  #endTask(task: Task, state: AgentReport['status'], reportFields?: Task['reportFields']): void {
    this.#setFinalState(task, state, reportFields);
    if (state === 'failed') this.#skipDependents(task);
    else if (state === 'done' || state === 'skipped') this.#releaseDependents(task);
    task.group.activeCount--;
    this.#advanceGroup(task.group);
  }

  /** Activates each dependent that waits for nothing else, or skips it if none of its dependencies ran. */
  #releaseDependents(ended: Task): void {
    const endedTasks = [ended];
    for (const { dependents, group } of endedTasks) {
      for (const task of dependents) {
        if (--task.pendingDependencyCount > 0) continue;
        if (task.node.depends.some((id) => group.getNode(id).state === 'done')) this.#activate(task);
        else {
          this.#setFinalState(task, 'skipped');
          endedTasks.push(task);
        }
      }
    }
  }

  #skipDependents(failed: Task): void {
    const affectedTasks = [failed];
    for (const { dependents } of affectedTasks) {
      for (const task of dependents) {
        if (task.state === 'skipped') continue;
        this.#setFinalState(task, 'skipped');
        affectedTasks.push(task);
      }
    }
  }

  #collectCommands(): Command[] {
    if (this.#isCanceled) this.#cancelWaitingTasks();
    else if (this.#restarting.size > 0) this.#restartCrew();
    while (this.#restarting.size === 0 && this.#ready.size > 0 && this.#running.size < this.#concurrencyLimit) {
      this.#startAttempt(this.#queue.next().value as Task);
    }
    return this.#commands.splice(0);
  }

  #startAttempt(task: Task): void {
    const { name, freshStarts, nextAttemptState, results } = task;
    this.#ready.delete(task);
    this.#startCount++;
    task.exclusiveStartNumber = this.#running.size === 0 ? this.#startCount : undefined;
    this.#running.set(name, task);
    task.state = 'running';
    task.reportFields = task.nextAttemptState = undefined;
    const spent = task.group.parent ? NO_RESOURCE_USAGE : task.spent;
    const attempt = { ...(task.context ?? task.createContext()), freshStarts, spent, ...nextAttemptState, ...results };
    if (!results) this.#emit(task, { type: 'agent-start', agent: name });
    this.#commands.push({ type: 'start', attempt });
  }

  #restartCrew(): void {
    const effect = this.#sideEffect;
    if (!effect && this.#running.size > 0) return;
    for (const [task, error] of this.#restarting) {
      if (effect) this.#endTask(task, 'failed', { error: createResetFailure(error, effect.agent, effect.tool) });
      else this.#recordRestart(task, error);
    }
    this.#restarting.clear();
    if (effect) return;
    this.#suspended.clear();
    this.#ready.clear();
    this.#root.activeCount = 0;
    for (const task of this.#root.tasks) {
      const { depends, awaitedLoops = [] } = task.node;
      this.#resetTask(task);
      task.pendingDependencyCount = depends.length + awaitedLoops.length;
      task.executionNumber = 1;
      task.nextAttemptState = { delayMs: task.nextAttemptState?.delayMs };
      task.freshStarts++;
    }
    this.#activateRoots(this.#root);
  }

  #cancelWaitingTasks(): void {
    for (const [task, error] of this.#restarting) this.#endTask(task, 'failed', { error });
    for (const task of this.#suspended.values()) this.#endTask(task, 'needs_approval', task.reportFields);
    for (const task of this.#ready) this.#endTask(task, task.spent === NO_RESOURCE_USAGE ? 'pending' : 'aborted');
    for (const collection of [this.#restarting, this.#suspended, this.#ready]) collection.clear();
  }

  #activateRoots({ tasks }: Group): void {
    for (const task of tasks) if (task.pendingDependencyCount === 0) this.#activate(task);
  }

  #activate(task: Task): void {
    task.group.activeCount++;
    this.#enqueue(task);
  }

  #enqueue(task: Task): void {
    task.state = 'ready';
    this.#ready.add(task);
  }

  #resetTask(task: Task): void {
    task.state = 'pending';
    task.iteration = 1;
    task.reportFields = task.revision = task.context = task.results = task.feedback = undefined;
  }

  #recordRestart(task: Task, error: Failure): void {
    (task.node.restart === 'one_for_all' ? task.root : task).restarts++;
    this.#emit(task, { type: 'agent-restart', agent: task.name, policy: task.node.restart, error });
  }

  #setFinalState(task: Task, state: AgentReport['status'], reportFields?: Task['reportFields']): void {
    task.state = state;
    task.reportFields = reportFields;
    task.context = task.results = undefined;
    if (state !== 'pending') this.#emit(task, { type: 'agent-end', agent: task.name, report: task.createReport() });
  }

  #emit({ group, root }: Task, event: ScheduleEvent): void {
    this.#commands.push({ type: 'emit', event: group.parent ? { ...event, parent: root.name } : event });
  }
}

/**
 * The sandbox cannot import `parseDecision`, so `RunningAttempt` parses the result. Unknown fields and invalid values
 * are therefore preserved: dropping one could turn an invalid decision into an approval of the original call.
 */
function attachApprovalId(decision: Decision, approvalId: string): NodeAttempt['decision'] {
  if (typeof decision !== 'object') return { approved: decision, approvalId };
  if ('approvalId' in decision && decision.approvalId !== approvalId) return { approved: false, approvalId };
  // A spread omits inherited properties, such as the getters of a class.
  return { ...decision, ...('arguments' in decision && { arguments: decision.arguments }), approvalId };
}

export function createResetFailure(cause: Failure | undefined, agent: string, tool: string): Failure {
  const message =
    `The agent was not reset: "${agent}" has already called ${tool}, which is not idempotent and would run again. ` +
    'Resume the run, or use restart: one_for_one.';
  return {
    code: 'restart_refused',
    message: cause ? `${cause.message} ${message}` : message,
    details: { agent, tool },
  };
}
