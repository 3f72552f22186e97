import { type Approval, type ErrorCode, type JsonObject, KeelsonError, NO_USAGE, type Usage } from '@keelson/core';
import { addUsage } from '@keelson/core/extend';
import type { Outputs } from '../config/typed-config.ts';
import type { Plan } from '../plan/plan.ts';
import { getRunOutcome } from '../scheduler/driver.ts';
import type { AgentReport } from '../scheduler/types.ts';
import { formatFinalOutput, formatOutput, parseOutput, selectOutputNodes } from './outputs.ts';

export interface WorkflowApproval extends Approval {
  /** The task that requested the approval: the id of a node, or a name such as `publish[3]`. */
  readonly agent: string;
}

export interface WorkflowResult {
  readonly runId: string;
  /** `failed` and `aborted` appear only in an error's `result`. */
  readonly status: 'done' | 'needs_approval' | 'failed' | 'aborted';
  /** The output of the file's `output`, or those of the nodes that have no dependents, each under a heading. */
  readonly output: string;
  /** The typed value of every node that finished, by id. */
  readonly outputs: Outputs;
  /** The same as text. */
  readonly agentOutputs: Readonly<Record<string, string>>;
  /** By id, for every node. */
  readonly agents: Readonly<Record<string, Omit<AgentReport, 'output' | 'approvals'> & { readonly isStep?: true }>>;
  /** Set if nothing ran: the resumed run had already finished, and these are its stored outputs. */
  readonly reused?: true;
  readonly approvals: readonly WorkflowApproval[];
  /** The totals exclude the usage of previous launches. */
  readonly totalInputTokens: number;
  readonly totalOutputTokens: number;
  /** Absent, never 0, if a price is unknown. */
  readonly costUsd?: number;
  readonly usage: Usage;
  readonly durationMs: number;
}

const CodedError: new (
  code: ErrorCode,
  message: string,
  options: { details?: JsonObject },
) => Omit<KeelsonError, 'result'> = KeelsonError;

/** A `KeelsonError` for a failed or aborted run. `code` and `details` are those of the first agent that failed. */
export class WorkflowError extends CodedError {
  override name = 'WorkflowError';
  /** The partial result. Not enumerable, so it is not printed. */
  declare readonly result: WorkflowResult;

  constructor(code: ErrorCode, message: string, result: WorkflowResult, details?: JsonObject) {
    super(code, message, { details });
    Object.defineProperty(this, 'result', { value: result });
  }

  static is(error: unknown): error is WorkflowError {
    return KeelsonError.is(error) && error.name === 'WorkflowError';
  }
}

/** `reports` are in the plan's order. */
export function buildResult(
  plan: Plan,
  reports: readonly AgentReport[],
  { runId, durationMs, aborted }: { readonly runId: string; readonly durationMs: number; readonly aborted: boolean },
): WorkflowResult {
  const agentOutputs: [string, string][] = [];
  const outputs: [string, unknown][] = [];
  const agents: [string, WorkflowResult['agents'][string]][] = [];
  const approvals: WorkflowApproval[] = [];
  let usage = NO_USAGE;
  for (const [i, { id, outputFormat, isStep }] of plan.agents.entries()) {
    const { output, approvals: openApprovals, ...report } = reports[i] as AgentReport;
    agents.push([id, isStep ? { ...report, isStep } : report]);
    usage = addUsage(usage, report.usage);
    for (const approval of openApprovals ?? []) approvals.push({ agent: id, ...approval });
    if (output === undefined) continue;
    agentOutputs.push([id, formatOutput(output, outputFormat)]);
    outputs.push([id, parseOutput(output, outputFormat)]);
  }
  const { status } = getRunOutcome(reports, aborted);
  const isReused =
    status === 'done' && outputs.length > 0 && reports.every((report) => report.reused || report.status !== 'done');
  return {
    runId,
    status,
    output: formatCrewOutput(plan, reports, status === 'done'),
    outputs: Object.fromEntries(outputs),
    agentOutputs: Object.fromEntries(agentOutputs),
    agents: Object.fromEntries(agents),
    approvals,
    ...(isReused && { reused: true }),
    totalInputTokens: usage.inputTokens,
    totalOutputTokens: usage.outputTokens,
    costUsd: usage.costUsd,
    usage,
    durationMs,
  };
}

function formatCrewOutput(plan: Plan, reports: readonly AgentReport[], isDone: boolean): string {
  const selected = new Set(selectOutputNodes(plan.agents, plan.output));
  const sections = plan.agents.flatMap((node, i) => {
    const output = selected.has(node) ? reports[i]?.output : undefined;
    return output === undefined ? [] : { id: node.id, text: formatFinalOutput(output, node.outputFormat) };
  });
  // Of several branches, only one may have run.
  if (selected.size === 1 || (isDone && sections.length === 1)) return sections[0]?.text ?? '';
  return sections.map(({ id, text }) => `## ${id}\n\n${text}`).join('\n\n');
}

const MAX_LISTED_FAILURES = 5;

/** Returns `result` if its status is `done` or `needs_approval`, and otherwise throws a `WorkflowError`. */
export function throwIfUnfinished(result: WorkflowResult): WorkflowResult {
  if (result.status === 'aborted') throw new WorkflowError('aborted', 'The run was aborted.', result);
  const failures = Object.entries(result.agents).flatMap(([id, { error, isStep }]) =>
    error ? { id, isStep, ...error } : [],
  );
  if (!failures[0]) return result;
  const lines = failures
    .slice(0, MAX_LISTED_FAILURES)
    .map(({ id, isStep, message }) => `${isStep ? 'Step' : 'Agent'} "${id}" failed: ${message}`);
  if (failures.length > MAX_LISTED_FAILURES) lines.push(`${failures.length - MAX_LISTED_FAILURES} more agents failed.`);
  throw new WorkflowError(failures[0].code, lines.join('\n'), result, failures[0].details);
}
