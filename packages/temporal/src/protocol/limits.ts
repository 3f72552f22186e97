import { KeelsonError } from '@keelson/core';
import { getStoreKind, type Settings } from '@keelson/workflow';
import type { NodeAttempt, Plan, PlannedAgent } from '@keelson/workflow/scheduler';

// An agent adds about six events to a history, whose limit is 51,200. A payload is limited to 2 MB, and a gRPC message
// to 4 MB.
const MAX_AGENTS = 2000;
const MAX_DEPENDENCIES = 20_000;
const MAX_PLAN_BYTES = 600_000;
const TOTAL_INLINE_BYTES = 600_000;
const MAX_INLINE_BYTES = 64_000;

/** The attempts that the maps of a run may take in all, and that one of them may take. */
const MAP_ATTEMPT_BUDGET = 3000;
const MAX_RANGES = 500;
/** For the inputs of all the attempts of one map. */
const MAP_INLINE_BYTES = 2_500_000;
/** Besides its dependencies' outputs, an attempt has a task, inputs, items and feedback. */
const OTHER_TEXT_COUNT = 5;

const SHARED_STORE_KINDS = ['postgres', 'redis'];
const SHARED_STORE_HINT =
  'Set runtime.store to a postgres:// or redis:// URL that every worker can reach, or to env:NAME.';

export const getJsonByteLength = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** An unresolved `env:` reference counts as shared: each worker validates the resolved value. */
export function hasSharedStore({ runtime }: Settings): boolean {
  const store = runtime?.store ?? '';
  return /^\s*env:/.test(store) || SHARED_STORE_KINDS.includes(getStoreKind(store));
}

export const createResumeError = (): KeelsonError =>
  new KeelsonError('nothing_to_resume', `Only a run with a shared store can be resumed. ${SHARED_STORE_HINT}`);

const listNodes = ({ agents, workflows = [] }: Plan) => [...agents, ...workflows.flatMap((plan) => plan.agents)];
const countInputs = ({ depends, ancestors = [] }: PlannedAgent) => depends.length + ancestors.length;
const countDependencies = (plan: Plan) => listNodes(plan).reduce((sum, node) => sum + countInputs(node), 0);
const isComposite = ({ concurrency, workflow }: PlannedAgent) => concurrency !== undefined || workflow !== undefined;

/**
 * The size limit of an inline text. If every output and each copy of it has this size, they still fit in one payload.
 */
export function getInlineByteLimit(plan: Plan): number {
  const nodes = listNodes(plan);
  const limits = [MAX_INLINE_BYTES, TOTAL_INLINE_BYTES / (nodes.length + countDependencies(plan))];
  // Each item and iteration copies its inputs into the history again.
  for (const node of nodes.filter((other) => isComposite(other) || other.loops))
    limits.push(MAP_INLINE_BYTES / MAX_RANGES / (countInputs(node) + OTHER_TEXT_COUNT));
  return Math.floor(Math.min(...limits));
}

/**
 * The number of attempts into which the map of `attempt` may be divided. The maps of a run, with their enclosing maps
 * and loops, share `MAP_ATTEMPT_BUDGET`, so the history is bounded whatever the number of items.
 */
export function getRangeLimit(root: Plan, { agent, path = [agent], workflow }: NodeAttempt): number {
  const getIncludedPlan = (node: PlannedAgent | undefined) => root.workflows?.[node?.workflow ?? -1];
  const attemptCounts = new Map<Plan, number>();
  const countIterations = ({ agents }: Plan, node: PlannedAgent | undefined) =>
    (node?.loops ?? []).reduce(
      (product, loop) => product * (agents.find(({ id }) => id === loop)?.repeat?.maxIterations ?? 1),
      1,
    );
  /** For one item. An inner map counts as one range, and the two attempts that begin and end it. */
  function countAttempts(node: PlannedAgent | undefined): number {
    const plan = getIncludedPlan(node);
    if (!plan) return 1;
    const countInner = (inner: PlannedAgent) =>
      countIterations(plan, inner) * (inner.concurrency ? 3 : countAttempts(inner));
    return attemptCounts.getOrInsertComputed(plan, () =>
      plan.agents.reduce((sum, inner) => sum + countInner(inner), 2),
    );
  }

  let budget = MAP_ATTEMPT_BUDGET / (workflow?.rangeCount ?? 1);
  let plan = root;
  let node: PlannedAgent | undefined;
  for (const id of path) {
    node = plan.agents.find((other) => other.id === id);
    budget /= Math.max(1, plan.agents.filter(isComposite).length) * countIterations(plan, node);
    plan = getIncludedPlan(node) ?? root;
  }
  return Math.max(1, Math.min(MAX_RANGES, Math.floor(budget / countAttempts(node))));
}

/** Throws `invalid_config` if the crew exceeds Temporal's limits, or needs a shared store and has none. */
export function validateCrewLimits(settings: Settings, plan: Plan): void {
  const sizes = [
    ['agents', listNodes(plan).length, MAX_AGENTS],
    ['dependencies', countDependencies(plan), MAX_DEPENDENCIES],
    ['bytes of ids and dependencies', getJsonByteLength(plan), MAX_PLAN_BYTES],
  ] as const;
  for (const [unit, size, limit] of sizes) {
    if (size <= limit) continue;
    const problem = `The crew has ${size} ${unit}, but a run on Temporal allows at most ${limit}.`;
    throw new KeelsonError('invalid_config', `${problem} Split the crew, or run it in one process.`);
  }
  const reason = hasSharedStore(settings) ? undefined : findSharedStoreReason(settings, plan);
  if (reason)
    throw new KeelsonError(
      'invalid_config',
      `This crew needs a shared store on Temporal: ${reason}. ${SHARED_STORE_HINT}`,
    );
}

function findSharedStoreReason({ runtime }: Settings, { agents }: Plan): string | undefined {
  if (runtime?.budget) return 'its budget must be enforced across workers';
  const approvalAgent = agents.find(({ needsApproval }) => needsApproval);
  if (approvalAgent?.isStep) return `"${approvalAgent.id}" needs approval, and any worker may receive the decision`;
  if (approvalAgent)
    return `"${approvalAgent.id}" has a tool that needs approval, and any worker may receive the decision`;
  const sideEffectAgent = agents.find(({ idempotent }) => !idempotent);
  if (sideEffectAgent?.isStep)
    return `"${sideEffectAgent.id}" is not idempotent, and would run again if its worker crashed`;
  return (
    sideEffectAgent &&
    `"${sideEffectAgent.id}" has a tool that is not idempotent, which would run again if its worker crashed`
  );
}
