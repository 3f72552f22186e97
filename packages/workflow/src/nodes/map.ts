import { KeelsonError } from '@keelson/core';
import { computeRevision } from '../checkpoints/fingerprint.ts';
import { getOutputFormat, type NodeDefinition } from '../config/node-definition.ts';
import { MAX_ITEMS } from '../config/schema.ts';
import { Expression } from '../expressions/expression.ts';
import type { PlannedAgent } from '../plan/plan.ts';
import { parseOutput, toOutputJson } from '../reporting/outputs.ts';
import { conduct, type SchedulerHost } from '../scheduler/driver.ts';
import type { AgentReport, AttemptStatus, ItemRange, NodeAttempt } from '../scheduler/types.ts';
import type { AttemptScope } from './attempt-scope.ts';
import type { NodeResources } from './node-resources.ts';

export const getItemFormat = ({ kind, settings }: NodeDefinition) => getOutputFormat(kind, settings);

export function expandMap({ node, variables, attempt, options }: AttemptScope): AttemptStatus {
  const { forEach = [] } = node;
  const items = forEach instanceof Expression ? forEach.evaluateList(variables, 'for_each') : forEach;
  const enclosingCount = attempt.workflow?.itemCount ?? 1;
  if (items.length * enclosingCount > MAX_ITEMS) {
    const nesting = enclosingCount > 1 ? `, for each of ${enclosingCount} items of an enclosing map` : '';
    const message = `for_each has ${items.length} items${nesting}, and the limit is ${MAX_ITEMS}.`;
    throw new KeelsonError('limit_exceeded', message, { details: { limit: MAX_ITEMS } });
  }
  // Either every range has one item, or every range has several.
  const { maxRanges = items.length } = options;
  const rangeCount = items.length <= maxRanges ? items.length : Math.min(maxRanges, Math.floor(items.length / 2));
  const ranges = Array.from({ length: rangeCount }, (_, i): ItemRange => {
    const [index, end] = [i, i + 1].map((n) => Math.floor((n * items.length) / rangeCount)) as [number, number];
    const text = JSON.stringify(items.slice(index, end));
    return { index, count: end - index, items: text, itemCount: items.length, rangeCount };
  });
  return { status: 'expanded', ranges, expandedAt: Date.now() };
}

/** The output of a map is the list of its results. That of a skipped item is `null`. */
export function collectItems({
  node,
  attempt,
}: Pick<AttemptScope, 'node' | 'attempt'>): AttemptStatus & { status: 'done' } {
  const { results = [], hasBatches, revisions = [] } = attempt;
  const format = getItemFormat(node);
  const elements = results.map((result) =>
    result === null ? 'null' : hasBatches ? result.slice(1, -1) : toOutputJson(result, format),
  );
  return { status: 'done', output: `[${elements.join(',')}]`, revision: computeRevision(revisions, undefined) };
}

/**
 * Runs a range of several items within one attempt, on a scheduler of its own. Each item has the name, key and
 * checkpoint that it would have as a range of one.
 */
export async function runBatch(
  scope: AttemptScope,
  root: NodeResources,
  startAttempt: SchedulerHost['start'],
): Promise<AttemptStatus> {
  const { agent, key, path = [], range, decision, spent: _spent, usedMs: _usedMs, ...context } = scope.attempt;
  const { index, items, itemCount, rangeCount } = range as ItemRange;
  const plan = root.plan();
  let [parentPlan, planned] = [plan, plan.agents[0] as PlannedAgent];
  for (const id of path) {
    planned = parentPlan.agents.find((node) => node.id === id) as PlannedAgent;
    parentPlan = plan.workflows?.[planned.workflow ?? -1] ?? plan;
  }
  const { restart, maxRetries, idempotent, needsApproval, workflow, concurrency = 1 } = planned;
  const map = { id: '', depends: [], restart, maxRetries, idempotent, needsApproval, workflow };
  const removeRange = (text: string) => text.slice(0, text.lastIndexOf('['));
  const [namePrefix, keyPrefix] = [removeRange(agent), removeRange(key ?? agent)];
  let revision: string | undefined;

  const toOuterAttempt = (inner: NodeAttempt): NodeAttempt => ({
    ...(inner.path?.length === 1 ? { ...inner, ...context } : inner),
    agent: namePrefix + inner.agent,
    key: keyPrefix + inner.key,
    path: [...path, ...(inner.path ?? []).slice(1)],
    revisions: inner.revisions ?? context.revisions,
    freshStarts: context.freshStarts + inner.freshStarts,
    delayMs: inner.delayMs,
  });

  /** The two attempts of the inner plan's only node, which stands for the batch. */
  function runMapAttempt(inner: NodeAttempt): AttemptStatus {
    if (!inner.results) {
      const toRange = (item: unknown, i: number) => ({ index: index + i, count: 1, items: JSON.stringify([item]) });
      const ranges = (parseOutput(items, 'json') as unknown[]).map(toRange);
      return { status: 'expanded', ranges: ranges.map((itemRange) => ({ ...itemRange, itemCount, rangeCount })) };
    }
    const done = collectItems({ node: scope.node, attempt: inner });
    revision = done.revision;
    return done;
  }

  const { reports, cancel } = conduct(
    {
      ...plan,
      // The outer scheduler counts a batch as one attempt, and runs up to `concurrency` batches.
      concurrency: plan.concurrency && 1,
      agents: [{ ...map, concurrency: Math.max(1, Math.floor(concurrency / rangeCount)) }],
    },
    {
      start(inner) {
        if (inner.agent === '')
          return { outcome: Promise.resolve({ ...runMapAttempt(inner), spent: inner.spent }), stop() {} };
        const running = startAttempt(toOuterAttempt({ ...inner, key: inner.key ?? inner.agent }));
        running.outcome.then(({ effect }) => {
          scope.effect ??= effect;
        });
        return running;
      },
      ask: async (_, { id }) => (id === decision?.approvalId ? decision : undefined),
      emit() {},
    },
  );
  if (scope.signal.aborted) cancel();
  scope.signal.addEventListener('abort', cancel);
  const { status, output = '', reused, usage, error, approvals = [] } = (await reports)[0] as AgentReport;
  scope.usage = usage;
  if (status === 'done') return { status, output, reused, revision };
  scope.throwIfAborted();
  if (error) return { status: 'failed', error: { ...error, message: namePrefix + error.message } };
  const namedApprovals = approvals.map((approval) => ({ ...approval, agent: namePrefix + Object(approval).agent }));
  return { status: 'needs_approval', approvals: namedApprovals, usedMs: 0 };
}
