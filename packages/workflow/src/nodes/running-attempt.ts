import { setTimeout as sleep } from 'node:timers/promises';
import { KeelsonError } from '@keelson/core';
import { addUsage, DEFAULT_MAX_TOOL_CALLS } from '@keelson/core/extend';
import type { Launch } from '../checkpoints/launches.ts';
import { isItemExpression } from '../config/node-definition.ts';
import type { Expression } from '../expressions/expression.ts';
import { parseOutput } from '../reporting/outputs.ts';
import type { AttemptEvent, AttemptResult, AttemptStatus, NodeAttempt } from '../scheduler/types.ts';
import { runAgent } from './agent-attempt.ts';
import { type AttemptOptions, AttemptScope } from './attempt-scope.ts';
import { classifyFailure, redactFailure } from './classify-failure.ts';
import { runGate } from './gate.ts';
import { collectItems, expandMap, getItemFormat, runBatch } from './map.ts';
import type { NodeResources } from './node-resources.ts';
import { waitForStartSlot } from './start-throttle.ts';
import { runStep } from './step-attempt.ts';
import { collectWorkflow, expandWorkflow } from './workflow-step.ts';

/** One attempt of one task. It starts on construction, and continues from the task's checkpoint. */
export class RunningAttempt {
  /** Never rejects. */
  readonly outcome: Promise<AttemptResult>;
  #scope: AttemptScope | undefined;
  #isStopped = false;

  constructor(resources: NodeResources, launch: Launch, attempt: NodeAttempt, options: AttemptOptions = {}) {
    this.outcome = this.#execute(resources, launch, attempt, options);
  }

  stop(): void {
    this.#isStopped = true;
    this.#scope?.abort();
  }

  async #execute(
    resources: NodeResources,
    launch: Launch,
    attempt: NodeAttempt,
    options: AttemptOptions,
  ): Promise<AttemptResult> {
    const { spent, delayMs } = attempt;
    await waitForStartSlot();
    let scope: AttemptScope | undefined;
    let status: AttemptStatus;
    try {
      scope = this.#scope = new AttemptScope(resources, launch, attempt, options);
      if (this.#isStopped) scope.abort();
      if (delayMs) await sleep(delayMs, undefined, { signal: scope.signal });
      if (attempt.range && attempt.range.count > 1 && !attempt.results) {
        const onEvent = (event: AttemptEvent) => options.onEvent?.({ ...event, agent: attempt.agent });
        const batchOptions = { onEvent };
        status = await runBatch(scope, resources, (item) => new RunningAttempt(resources, launch, item, batchOptions));
      } else {
        status = await runNode(scope);
        if (status.status === 'done') status = applyConditions(scope, status);
      }
    } catch (error) {
      const reason = scope?.abortReason;
      if (reason && !KeelsonError.is(reason)) status = { status: 'stopped' };
      else {
        const agent = scope?.node.kind === 'agent' ? scope.node.settings : undefined;
        const maxTokensKey = agent?.max_tokens ? 'max_tokens' : undefined;
        const failed = classifyFailure(reason ?? error, agent?.max_tool_calls ?? DEFAULT_MAX_TOOL_CALLS, maxTokensKey);
        status = { ...failed, error: redactFailure(failed.error, resources.redact) };
      }
    } finally {
      scope?.clearTimeout();
    }
    const usage = scope?.usage ? addUsage(spent.usage, scope.usage) : spent.usage;
    const { expandedAt } = attempt;
    const durationMs = spent.durationMs + (expandedAt ? Math.max(0, Date.now() - expandedAt) : (scope?.elapsedMs ?? 0));
    return { ...status, effect: scope?.effect, spent: { usage, durationMs } };
  }
}

function runNode(scope: AttemptScope): AttemptStatus | Promise<AttemptStatus> {
  const { node, attempt } = scope;
  const isWholeMap = node.forEach && !attempt.range;
  if (attempt.results) return isWholeMap ? collectItems(scope) : collectWorkflow(scope);
  if (appliesTo(node.when, attempt) && !node.when.evaluateCondition(scope.variables, 'when'))
    return { status: 'skipped' };
  if (isWholeMap) return expandMap(scope);
  if (node.kind === 'agent') return runAgent(scope, node.settings);
  if (node.kind === 'workflow') return expandWorkflow(scope, node.settings);
  return node.kind === 'approval' ? runGate(scope, node.settings) : runStep(scope, node.settings);
}

const appliesTo = (condition: Expression | undefined, { range }: NodeAttempt): condition is Expression =>
  condition !== undefined && isItemExpression(condition) === (range !== undefined);

/** Applies `fail_if`, `repeat` and the rejection of a gate to an output. */
function applyConditions(scope: AttemptScope, done: AttemptStatus & { status: 'done' }): AttemptStatus {
  const { node, attempt } = scope;
  const { id, kind, settings, failIf, until } = node;
  const repeat = attempt.range ? undefined : settings.repeat;
  if (!failIf && !repeat && kind !== 'approval') return done;
  const value = parseOutput(done.output, attempt.range ? getItemFormat(node) : node.outputFormat);
  const evaluateCondition = (condition: Expression, key: string) =>
    condition.evaluateCondition({ ...scope.variables, outputs: { ...scope.variables.outputs, [id]: value } }, key);

  const { approved, reason } = kind === 'approval' ? Object(value) : { approved: true, reason: '' };
  const isRejected = approved === false && kind === 'approval' && !settings.allow_failure;
  const reasonText = approved === false && reason ? ` Reason: ${reason}` : '';
  if (isRejected && !repeat) throw new KeelsonError('approval_rejected', `The gate was rejected.${reasonText}`);
  if (appliesTo(failIf, attempt) && evaluateCondition(failIf, 'fail_if'))
    throw new KeelsonError('condition_failed', `fail_if is true: ${failIf.source}`);
  if (!repeat || (!isRejected && (until ? evaluateCondition(until, 'repeat.until') : approved))) return done;
  const limit = repeat.max_iterations;
  if ((attempt.iteration ?? 1) < limit) return { ...done, shouldRepeat: true };
  const cause = isRejected || !until ? 'the gate was rejected' : `until is false: ${until.source}`;
  throw new KeelsonError('max_iterations', `The loop reached max_iterations (${limit}), and ${cause}.${reasonText}`, {
    details: { limit, isLoop: true },
  });
}
