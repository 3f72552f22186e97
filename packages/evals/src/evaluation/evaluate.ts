import { setImmediate } from 'node:timers/promises';
import { type JsonObject, KeelsonError, NO_USAGE, type Usage } from '@keelson/core';
import { addUsage, forEachConcurrently, notifyListeners, RunGroup } from '@keelson/core/extend';
import { REPORT_VERSION } from '../reports/parse-report.ts';
import type { EvaluationBudget, Untyped } from '../types/case.ts';
import type { Report, Trial } from '../types/report.ts';
import { buildCaseReport, getTotalUsage, summarizeCases } from './build-report.ts';
import { Checkpoint } from './checkpoint.ts';
import { type EvaluateOptions, validateEvaluateOptions } from './options.ts';
import { createPlan, type PlannedCase } from './plan.ts';
import { createTarget } from './target.ts';
import { createUnstartedTrial, TrialRunner } from './trial.ts';

const DEFAULT_CONCURRENCY = 4;

/** A `KeelsonError` for an evaluation that an abort or its budget ended. */
export class EvaluationError extends KeelsonError {
  override name = 'EvaluationError';
  /** Has every case. A trial that did not complete scores 0. Not enumerable, so it is not printed. */
  declare readonly report: Report;

  constructor(message: string, report: Report, details?: JsonObject) {
    super(report.status, message, { details });
    Object.defineProperty(this, 'report', { value: report });
  }

  static override is(error: unknown): error is EvaluationError {
    return KeelsonError.is(error) && error.name === 'EvaluationError';
  }
}

interface CaseState {
  readonly plannedCase: PlannedCase;
  /** By repeat index. */
  readonly trials: (Trial | undefined)[];
}

const subtractUsage = ({ usd, tokens }: EvaluationBudget, { costUsd = 0, totalTokens }: Usage) => ({
  usd: usd === undefined ? undefined : Math.max(0, usd - costUsd),
  tokens: tokens === undefined ? undefined : Math.max(0, tokens - totalTokens),
});

/**
 * Runs each case on its own temporary store, scores it, and resolves to a report. A case that throws scores 0. An abort
 * or an exhausted budget throws an `EvaluationError`.
 *
 * @example
 * const report = await evaluate({ agent, cases: [{ input: 'Refund order 1001', expected: '$48' }], scorers: [contains()] });
 */
export async function evaluate<Expected = Untyped, Context = Untyped>(
  options: EvaluateOptions<Expected, Context>,
): Promise<Report> {
  validateEvaluateOptions(options);
  const { repeats = 1, concurrency = DEFAULT_CONCURRENCY, budget, signal, onProgress } = options;
  const startedAt = new Date().toISOString();
  const startTime = performance.now();
  const target = createTarget(options);
  const plan = await createPlan(options, target);
  await target.check?.();
  for (const scorer of new Set(plan.cases.flatMap(({ scorers }) => scorers))) await scorer.check?.(budget);
  using checkpoint =
    options.checkpoint === undefined
      ? undefined
      : new Checkpoint(options.checkpoint, [target.describe(), options.revision, options.timeoutMs]);

  const states: CaseState[] = plan.cases.map((plannedCase) => ({
    plannedCase,
    trials: Array.from({ length: repeats }, (_, repeatIndex) => checkpoint?.getTrial(plannedCase, repeatIndex)),
  }));
  const reusedTrials = states.flatMap(({ trials }) => trials.filter((trial) => trial !== undefined));
  const reusedUsage = reusedTrials.map(getTotalUsage).reduce(addUsage, NO_USAGE);
  const group = new RunGroup({ budget: budget && { ...subtractUsage(budget, reusedUsage), account: 'evaluation' } });
  const runner = new TrialRunner(target, group, options);
  const totalCount = states.length * repeats;
  let completedCount = reusedTrials.length;
  let stopReason: KeelsonError | undefined;

  /** Trials are numbered by repeat, then by case, so that an interrupted evaluation covers as many cases as possible. */
  async function runTrial(trialIndex: number): Promise<void> {
    const { plannedCase, trials } = states[trialIndex % states.length] as CaseState;
    const repeatIndex = Math.floor(trialIndex / states.length);
    if (stopReason || trials[repeatIndex]) return;
    const { trial, interruption } = await runner.run(plannedCase);
    trials[repeatIndex] = trial;
    stopReason ??= interruption;
    if (interruption) return;
    // A trial whose target failed is a result. One whose scorer failed has none yet, so it runs again.
    if (!trial.errors?.[0]?.scorer) checkpoint?.addTrial(plannedCase, repeatIndex, trial);
    completedCount++;
    const usage = addUsage(reusedUsage, group.usage);
    const caseName = plannedCase.parsed.name;
    notifyListeners([onProgress], { type: 'progress', completedCount, totalCount, caseName, trial, usage } as const);
    // A target without I/O would otherwise block timers and signals until the last trial.
    await setImmediate();
  }

  const abort = () => {
    stopReason = new KeelsonError('aborted', 'The evaluation was aborted.', { cause: signal?.reason });
    runner.abort(stopReason);
  };
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  try {
    await forEachConcurrently([...Array(totalCount).keys()], concurrency, runTrial);
  } catch (error) {
    // The checkpoint cannot be written, so no further trial may spend.
    abort();
    throw error;
  } finally {
    signal?.removeEventListener('abort', abort);
  }

  const interruption = completedCount < totalCount ? stopReason : undefined;
  const cases = states.map(({ plannedCase, trials }) =>
    buildCaseReport(
      plannedCase,
      trials.map((trial) => trial ?? createUnstartedTrial(plannedCase, interruption as KeelsonError)),
    ),
  );
  const report: Report = {
    version: REPORT_VERSION,
    name: options.name ?? target.name,
    status: (interruption?.code ?? 'done') as Report['status'],
    startedAt,
    durationMs: Math.round(performance.now() - startTime),
    repeats,
    reusedTrialCount: reusedTrials.length,
    ...(plan.thresholds !== undefined && { thresholds: plan.thresholds }),
    ...summarizeCases(cases, plan.scorerNames),
    cases,
  };
  if (interruption) throw createEvaluationError(report, interruption, `${completedCount} of ${totalCount} trials`);
  checkpoint?.delete();
  return report;
}

function createEvaluationError(report: Report, { details }: KeelsonError, progress: string): EvaluationError {
  const message =
    report.status === 'aborted'
      ? `The evaluation was aborted after ${progress}.`
      : `The evaluation reached its budget after ${progress}. Increase the budget, or lower maxTokens.`;
  return new EvaluationError(message, report, details);
}
