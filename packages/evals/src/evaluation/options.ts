import type { Agent, Awaitable, Decision, Memory, Schema, Usage } from '@keelson/core';
import {
  assertConfig,
  MAX_TIMER_MS,
  validateNumber,
  validateOptionNames,
  validateOptionTypes,
  validateSignal,
} from '@keelson/core/extend';
import type { Case, ContextSource, EvaluationBudget, ParsedCase, Scorer, Untyped } from '../types/case.ts';
import type { Thresholds, Trial } from '../types/report.ts';

/** The part of a `Runtime` from `keelson/workflow` that an evaluation uses. */
export interface CrewTarget {
  readonly config: { readonly name: string; readonly settings: unknown };
  derive(options: { readonly memory: Memory }): {
    run(options: {
      readonly input?: string;
      readonly inputs?: Untyped;
      readonly signal: AbortSignal;
      readonly onApproval: (approval: Untyped) => Awaitable<boolean | Decision | undefined>;
    }): Promise<{ readonly status: string; readonly output: string; readonly outputs: unknown }>;
  };
}

export interface FunctionTargetOptions<Context = unknown> {
  readonly context: Context;
  readonly metadata: Readonly<Record<string, Untyped>>;
  /** The temporary store of this trial. Scorers see the tool calls of the sessions in it. */
  readonly memory: Memory;
  /** The earlier turns of this trial. */
  readonly history: readonly { readonly input: Untyped; readonly output: Untyped }[];
  readonly signal: AbortSignal;
}

/** Called once for each turn. Returns text, an `AgentResult` or any other value. */
export type FunctionTarget<Context = unknown> = (input: Untyped, options: FunctionTargetOptions<Context>) => unknown;

export interface EvaluationProgress {
  readonly type: 'progress';
  /** The numbers of trials. `completedCount` includes those from a checkpoint. */
  readonly completedCount: number;
  readonly totalCount: number;
  /** The case whose trial has just completed. */
  readonly caseName: string;
  readonly trial: Trial;
  /** The total so far. */
  readonly usage: Usage;
}

/** What an evaluation file exports. */
export interface Evaluation<Expected = Untyped, Context = Untyped> {
  readonly name?: string;
  /** The target: an agent, a crew's `Runtime`, or a function. */
  readonly agent: Agent<Context> | CrewTarget | FunctionTarget<Context>;
  /** Cases, or the path of a CSV, TSV, JSONL, JSON or YAML file. */
  readonly cases:
    | Iterable<Case<Expected, NoInfer<Context>>>
    | AsyncIterable<Case<Expected, NoInfer<Context>>>
    | string
    | URL;
  readonly scorers?: readonly Scorer<NoInfer<Expected>, NoInfer<Context>>[];
  /** For the cases that have none. */
  readonly context?: ContextSource<Context>;
  /** The output schema of an agent's last turn. */
  readonly schema?: Schema;
  /** The number of trials of each case. The default is 1. */
  readonly repeats?: number;
  /** The number of trials in progress. The default is 4. */
  readonly concurrency?: number;
  /** A ceiling on all model and embedding calls, including those of scorers. */
  readonly budget?: EvaluationBudget;
  /** The limit on one trial's target, and on each of its scorers. */
  readonly timeoutMs?: number;
  /** Stored in the report, for `checkReport` and `assertReport`. */
  readonly thresholds?: Thresholds;
  /** Stores the messages of each trial in the report. */
  readonly includeMessages?: boolean;
  /** Identifies the version of the target, such as a commit. A checkpoint of another revision is not reused. */
  readonly revision?: string;
}

export interface EvaluateOptions<Expected = Untyped, Context = Untyped> extends Evaluation<Expected, Context> {
  /** The path of a file that stores completed trials until the evaluation is done. An existing one is resumed. */
  readonly checkpoint?: string;
  /** Selects the cases to run. Scorers that apply to none of them are omitted, with their thresholds. */
  readonly filter?: (evaluationCase: ParsedCase<Expected>) => boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: EvaluationProgress) => unknown;
}

const EVALUATION_OPTIONS = [
  'name',
  'agent',
  'cases',
  'scorers',
  'context',
  'schema',
  'repeats',
  'concurrency',
  'budget',
  'timeoutMs',
  'thresholds',
  'includeMessages',
  'revision',
] satisfies (keyof Evaluation)[];

export function validateEvaluation(subject: string, evaluation: Evaluation, otherOptions: string[] = []): void {
  validateOptionNames(subject, evaluation ?? null, [...EVALUATION_OPTIONS, ...otherOptions]);
  const { name, revision, includeMessages, budget } = evaluation;
  validateOptionTypes(subject, { name, revision }, 'string');
  validateOptionTypes(subject, { includeMessages }, 'boolean');
  assertConfig(name !== '', `name of ${subject} must not be empty.`);
  validateNumber('repeats', evaluation.repeats, { max: 10_000 });
  validateNumber('concurrency', evaluation.concurrency);
  validateNumber('timeoutMs', evaluation.timeoutMs, { max: MAX_TIMER_MS });
  validateOptionNames(`budget of ${subject}`, budget, ['usd', 'tokens']);
  assertConfig(
    !budget || (budget.usd ?? budget.tokens) !== undefined,
    `budget of ${subject} needs usd, tokens or both.`,
  );
  validateNumber('budget usd', budget?.usd, { min: 0, integer: false });
  validateNumber('budget tokens', budget?.tokens, { min: 0 });
}

export function validateEvaluateOptions(options: EvaluateOptions): void {
  validateEvaluation('evaluate()', options, ['checkpoint', 'filter', 'signal', 'onProgress']);
  validateOptionTypes('evaluate()', { checkpoint: options.checkpoint }, 'string');
  validateOptionTypes('evaluate()', { filter: options.filter, onProgress: options.onProgress }, 'function');
  validateSignal(options.signal);
}

/**
 * Types and validates the default export of an evaluation file.
 *
 * @example export default defineEvaluation({ agent, cases: './cases.csv', scorers: [contains()], thresholds: 0.9 });
 */
export function defineEvaluation<Expected = Untyped, Context = Untyped>(
  evaluation: Evaluation<Expected, Context>,
): Evaluation<Expected, Context> {
  validateEvaluation('defineEvaluation()', evaluation);
  return evaluation;
}
