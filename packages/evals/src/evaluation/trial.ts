import { type Awaitable, KeelsonError, NO_USAGE } from '@keelson/core';
import { getErrorMessage, isObject, RunGroup, withTimeout } from '@keelson/core/extend';
import { toText } from '../cases/text.ts';
import type { Scorer, ScorerInput, TrialResult } from '../types/case.ts';
import type { Trial, TrialError } from '../types/report.ts';
import type { Evaluation } from './options.ts';
import type { PlannedCase } from './plan.ts';
import type { Target, TurnResult } from './target.ts';
import { TrialStore } from './trial-store.ts';

/** The time that an aborted operation has to settle, in which its runs report the usage of their interrupted calls. */
const ABORT_GRACE_MS = 500;

/** `interruption` is set if an abort or the budget of the evaluation ended the trial, whose scores are then void. */
export type TrialOutcome = { readonly trial: Trial; readonly interruption?: KeelsonError };

function toTrialError(thrown: unknown, scorer?: string): TrialError {
  const code = KeelsonError.is(thrown) ? thrown.code : 'unexpected';
  return { code, message: getErrorMessage(thrown), ...(scorer !== undefined && { scorer }) };
}

const createZeroScores = (scorers: readonly Scorer[]) => Object.fromEntries(scorers.map(({ name }) => [name, 0]));

/** Returns the record of a trial that `error` prevented from starting. */
export const createUnstartedTrial = ({ scorers }: PlannedCase, error: KeelsonError): Trial => ({
  output: '',
  toolCalls: [],
  scores: createZeroScores(scorers),
  errors: [toTrialError(error)],
  usage: NO_USAGE,
  durationMs: 0,
});

function parseScore(returned: unknown): { readonly score: number; readonly reason?: string } {
  const { score, reason } = isObject(returned) ? returned : { score: returned, reason: undefined };
  if (typeof score === 'boolean' || (typeof score === 'number' && score >= 0 && score <= 1))
    return { score: Number(score) + 0, reason: reason === undefined ? undefined : toText(reason) };
  const actual = typeof score === 'number' ? score : `a value of type ${score === null ? 'null' : typeof score}`;
  throw new KeelsonError('invalid_score', `A score must be a boolean or a number from 0 to 1, not ${actual}.`);
}

/** Runs and scores the trials of one evaluation. */
export class TrialRunner {
  readonly #target: Target;
  readonly #group: RunGroup;
  readonly #options: Pick<Evaluation, 'timeoutMs' | 'includeMessages'>;
  /** One function for each operation in progress. */
  readonly #abortCallbacks = new Set<(reason: KeelsonError) => void>();
  #abortReason: KeelsonError | undefined;

  constructor(target: Target, group: RunGroup, options: Pick<Evaluation, 'timeoutMs' | 'includeMessages'>) {
    this.#target = target;
    this.#group = group;
    this.#options = options;
  }

  abort(reason: KeelsonError): void {
    this.#abortReason = reason;
    for (const abortOperation of this.#abortCallbacks) abortOperation(reason);
  }

  /** A failure of the target or of a scorer is recorded in the trial, and not thrown. */
  async run({ parsed, scorers }: PlannedCase): Promise<TrialOutcome> {
    using store = new TrialStore();
    const parent = new RunGroup({ parent: this.#group, isIsolated: true });
    const [targetGroup, scorerGroup] = [new RunGroup({ parent }), new RunGroup({ parent })];
    const turnResults: TurnResult[] = [];
    const errors: TrialError[] = [];
    let trialCase = parsed;
    const startedAt = performance.now();
    await this.#runOperation(targetGroup, async (signal) => {
      if (typeof parsed.context === 'function') trialCase = { ...parsed, context: await parsed.context(parsed) };
      const runTurn = this.#target.startTrial(trialCase, store.memory, signal);
      for (const turn of parsed.turns) {
        signal.throwIfAborted();
        turnResults.push(await runTurn(turn));
      }
    }).catch((thrown) => {
      errors.push(toTrialError(thrown));
      turnResults.push({
        status: 'failed',
        finalResponse: (KeelsonError.is(thrown) && thrown.result?.finalResponse) || '',
      });
    });
    const { status, finalResponse, output, agentName, messages } = turnResults.at(-1) as TurnResult;
    const activity = await store.summarize(messages);
    const result: TrialResult = {
      ...activity,
      status,
      finalResponse,
      output,
      agentName,
      messages: messages ?? activity.messages,
      responses: turnResults.map((turnResult) => turnResult.finalResponse),
      usage: targetGroup.usage,
      durationMs: Math.round(performance.now() - startedAt),
    };

    const hasTargetFailed = errors.length > 0;
    const applicableScorers = hasTargetFailed || targetGroup.budgetError ? [] : scorers;
    const {
      scores,
      reasons,
      errors: scorerErrors,
    } = await this.#runScorers(applicableScorers, scorerGroup, { ...trialCase, result });
    errors.push(...scorerErrors);
    if (result.toolCalls.length > 0) await this.#target.releaseTools?.(store.memory);

    const interruption = this.#findInterruption([targetGroup, scorerGroup], errors);
    const trial: Trial = {
      output: finalResponse,
      toolCalls: result.toolCalls.map(({ result: _result, ...call }) => call),
      scores: hasTargetFailed || interruption ? createZeroScores(scorers) : Object.fromEntries(scores),
      ...(reasons.length > 0 && !interruption && { reasons: Object.fromEntries(reasons) }),
      ...(interruption ? { errors: [toTrialError(interruption)] } : errors.length > 0 && { errors }),
      usage: targetGroup.usage,
      ...(scorerGroup.usage.totalTokens > 0 && { scorerUsage: scorerGroup.usage }),
      durationMs: result.durationMs,
      ...(this.#options.includeMessages && { messages: result.messages }),
    };
    return { trial, interruption };
  }

  async #runScorers(scorers: readonly Scorer[], group: RunGroup, input: Omit<ScorerInput, 'signal'>) {
    const scores: [string, number][] = [];
    const reasons: [string, string][] = [];
    const errors: TrialError[] = [];
    for (const scorer of scorers) {
      try {
        const returned = await this.#runOperation(group, (signal) => scorer.score({ ...input, signal }));
        const { score, reason } = parseScore(returned);
        scores.push([scorer.name, score]);
        if (reason) reasons.push([scorer.name, reason]);
      } catch (thrown) {
        errors.push(toTrialError(thrown, scorer.name));
      }
    }
    return { scores, reasons, errors };
  }

  /** A tool or a function may catch a budget error, so the groups are checked even if the trial has no error. */
  #findInterruption(groups: readonly RunGroup[], errors: readonly TrialError[]): KeelsonError | undefined {
    if (this.#abortReason && errors.length > 0) return this.#abortReason;
    const isTruncated = errors.some(({ code }) => code === 'max_tokens');
    const limited = groups.find(
      ({ budgetError, hasLoweredMaxTokens }) => budgetError || (isTruncated && hasLoweredMaxTokens),
    );
    return (
      limited &&
      new KeelsonError('budget_exceeded', "The evaluation's budget does not cover this trial.", {
        details: limited.budgetError?.details,
      })
    );
  }

  /** Calls `operation` in `group`. Rejects after an abort or a timeout, even if `operation` ignores its signal. */
  async #runOperation<T>(group: RunGroup, operation: (signal: AbortSignal) => Awaitable<T>): Promise<T> {
    if (this.#abortReason) throw this.#abortReason;
    const { timeoutMs } = this.#options;
    const controller = new AbortController();
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const abortOperation = (reason: KeelsonError) => {
      reject(reason);
      controller.abort(reason);
    };
    const createTimeoutError = () => new KeelsonError('timeout', `The time exceeded timeoutMs (${timeoutMs}).`);
    const timer = timeoutMs && setTimeout(() => abortOperation(createTimeoutError()), timeoutMs);
    this.#abortCallbacks.add(abortOperation);
    const settled = Promise.try(() => group.run(() => operation(controller.signal))).then(resolve, reject);
    try {
      return await promise;
    } finally {
      clearTimeout(timer);
      this.#abortCallbacks.delete(abortOperation);
      if (controller.signal.aborted) await withTimeout(settled, ABORT_GRACE_MS, () => {});
    }
  }
}
