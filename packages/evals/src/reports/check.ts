import { assertConfig, formatSuggestion, isObject, validateNumber, validateOptionNames } from '@keelson/core/extend';
import { getOwnValue } from '../cases/records.ts';
import type { Comparison, Report, Thresholds } from '../types/report.ts';
import { compareReports, SCORE_TOLERANCE } from './compare.ts';
import { formatBounds, formatCount, formatDifference, formatScore } from './numbers.ts';
import { parseReport } from './parse-report.ts';

export interface CheckOptions {
  /** Replaces the thresholds in the report. With neither thresholds nor a baseline, every score must be 1. */
  readonly thresholds?: Thresholds;
  /** A significant regression from this report is a failure. */
  readonly baseline?: Report;
}

export interface CheckFailure {
  readonly type: 'incomplete' | 'scorer_error' | 'threshold' | 'regression' | 'unpaired';
  readonly scorer?: string;
  readonly message: string;
}

export interface CheckResult {
  readonly passed: boolean;
  readonly failures: readonly CheckFailure[];
  /** The minimum means that were applied, by scorer name. */
  readonly thresholds: Readonly<Record<string, number>>;
  /** Present with a baseline, if the report is complete. */
  readonly comparison?: Comparison;
}

export const OTHER_SCORERS = '*';

export function validateThresholds(thresholds: Thresholds | undefined, scorerNames: readonly string[]): void {
  const range = { min: 0, max: 1, integer: false };
  if (!isObject(thresholds)) {
    validateNumber('thresholds', thresholds, range);
    return;
  }
  for (const [name, threshold] of Object.entries(thresholds)) {
    if (name !== OTHER_SCORERS && !scorerNames.includes(name))
      assertConfig(
        false,
        `thresholds has the unknown scorer "${name}". ${formatSuggestion(name, scorerNames, 'scorers')}`,
      );
    validateNumber(`The threshold of "${name}"`, threshold ?? null, range);
  }
}

function* findScoreFailures(report: Report, thresholds: CheckResult['thresholds']): Generator<CheckFailure> {
  for (const [scorer, { mean, caseCount, errorCount }] of Object.entries(report.scores)) {
    if (errorCount > 0)
      yield { type: 'scorer_error', scorer, message: `${scorer} failed to score ${formatCount(errorCount, 'trial')}.` };
    const threshold = getOwnValue(thresholds, scorer) ?? 0;
    if (caseCount === 0 || mean >= threshold - SCORE_TOLERANCE) continue;
    // A mean such as 0.9996 would be printed as its threshold.
    const meanText = Number(formatScore(mean)) < threshold ? formatScore(mean) : mean;
    yield { type: 'threshold', scorer, message: `${scorer} is ${meanText}, below its threshold of ${threshold}.` };
  }
}

function* findComparisonFailures({ scores }: Comparison): Generator<CheckFailure> {
  if (Object.keys(scores).length === 0)
    yield { type: 'unpaired', message: 'The report and the baseline have no case with a score in common.' };
  for (const [scorer, difference] of Object.entries(scores)) {
    if (difference.verdict !== 'regressed') continue;
    const bounds = formatBounds(difference, formatDifference);
    const message = `${scorer} regressed by ${formatScore(-difference.mean)} (95% interval of the change: ${bounds}).`;
    yield { type: 'regression', scorer, message };
  }
}

/** Applies thresholds and a baseline to a report. A report that is incomplete, or has a scorer's error, never passes. */
export function checkReport(report: Report, options: CheckOptions = {}): CheckResult {
  validateOptionNames('checkReport()', options, ['thresholds', 'baseline']);
  const scorerNames = Object.keys(parseReport(report, 'The first argument').scores);
  const { baseline, thresholds: specified = report.thresholds ?? (baseline ? {} : 1) } = options;
  validateThresholds(specified, scorerNames);
  const byName = typeof specified === 'number' ? { [OTHER_SCORERS]: specified } : specified;
  const thresholds = Object.fromEntries(
    scorerNames.flatMap((name) => {
      const threshold = getOwnValue(byName, name) ?? byName[OTHER_SCORERS];
      return threshold === undefined ? [] : [[name, threshold]];
    }),
  );
  if (report.status !== 'done') {
    const message = `The evaluation is incomplete: its status is ${report.status}.`;
    return { passed: false, failures: [{ type: 'incomplete', message }], thresholds };
  }
  const comparison = baseline && compareReports(baseline, report);
  const failures = [
    ...findScoreFailures(report, thresholds),
    ...(comparison ? findComparisonFailures(comparison) : []),
  ];
  return { passed: failures.length === 0, failures, thresholds, ...(comparison && { comparison }) };
}
