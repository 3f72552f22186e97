import { NO_USAGE, type Usage } from '@keelson/core';
import { addUsage } from '@keelson/core/extend';
import { getOwnValue } from '../cases/records.ts';
import { computeInterval, computeMean } from '../statistics/interval.ts';
import type { CaseReport, Report, ScoreSummary, Trial } from '../types/report.ts';
import type { PlannedCase } from './plan.ts';

export const getTotalUsage = ({ usage, scorerUsage = NO_USAGE }: Trial): Usage => addUsage(usage, scorerUsage);

export function buildCaseReport({ description, scorers }: PlannedCase, trials: readonly Trial[]): CaseReport {
  const means = scorers.flatMap(({ name }) => {
    const scores = trials.flatMap((trial) => getOwnValue(trial.scores, name) ?? []);
    return scores.length > 0 ? [[name, computeMean(scores)] as const] : [];
  });
  const error = trials.find(({ errors }) => errors)?.errors?.[0];
  return {
    ...description,
    scores: Object.fromEntries(means),
    ...(error && { error }),
    trials,
  };
}

/** The unit of an interval is the case, because the trials of one case are not independent. */
export function summarizeCases(
  cases: readonly CaseReport[],
  scorerNames: readonly string[],
): Pick<Report, 'scores' | 'usage' | 'scorerUsage'> {
  const samples = new Map(scorerNames.map((name) => [name, { values: [] as number[], errorCount: 0 }]));
  let [usage, scorerUsage] = [NO_USAGE, NO_USAGE];
  for (const { scores, trials } of cases) {
    for (const [name, score] of Object.entries(scores)) samples.get(name)?.values.push(score);
    for (const trial of trials) {
      usage = addUsage(usage, getTotalUsage(trial));
      scorerUsage = addUsage(scorerUsage, trial.scorerUsage ?? NO_USAGE);
      for (const { scorer } of trial.errors ?? []) {
        const sample = scorer === undefined ? undefined : samples.get(scorer);
        if (sample) sample.errorCount++;
      }
    }
  }
  const summaries = Array.from(samples, ([name, { values, errorCount }]): [string, ScoreSummary] => [
    name,
    { ...computeInterval(values), caseCount: values.length, errorCount },
  ]);
  return { scores: Object.fromEntries(summaries), usage, scorerUsage };
}
