import { stripVTControlCharacters } from 'node:util';
import { KeelsonError, type Usage } from '@keelson/core';
import { formatList } from '@keelson/core/extend';
import { getOwnValue } from '../cases/records.ts';
import { toSingleLine } from '../cases/text.ts';
import type { CaseReport, Comparison, Report } from '../types/report.ts';
import { type CheckOptions, type CheckResult, checkReport } from './check.ts';
import { formatBounds, formatCount, formatDifference, formatScore } from './numbers.ts';

const MAX_LISTED_CASES = 10;
const MAX_LINE_CHARS = 300;
/** With fewer cases, even a change in all of them has a probability above 2.5% by chance. */
const MIN_CASES_FOR_SIGNIFICANCE = 6;

/** Returns text as one line that cannot control a terminal. */
const sanitizeLine = (text: string) =>
  toSingleLine(stripVTControlCharacters(text).replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' '), MAX_LINE_CHARS);

function formatTable(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0]?.map((_, column) => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths?.[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

const formatUsage = ({ totalTokens, costUsd }: Usage) =>
  formatCount(totalTokens, 'token') + (costUsd === undefined ? '' : `, $${costUsd.toFixed(4)}`);

function formatHeading({ name, cases, repeats, reusedTrialCount, durationMs, usage, scorerUsage }: Report): string {
  const parts = [
    formatCount(cases.length, 'case') + (repeats > 1 ? ` × ${repeats} repeats` : ''),
    reusedTrialCount > 0 && `${formatCount(reusedTrialCount, 'trial')} reused`,
    `${(durationMs / 1000).toFixed(1)}s`,
    formatUsage(usage) + (scorerUsage.totalTokens > 0 ? ` (scorers: ${formatUsage(scorerUsage)})` : ''),
  ];
  return `${sanitizeLine(name)}: ${parts.filter(Boolean).join(', ')}`;
}

function formatScoreTable(report: Report, { thresholds }: CheckResult): string[] {
  const rows = Object.entries(report.scores).map(([name, summary]) => [
    sanitizeLine(name),
    ...(summary.caseCount > 0 ? [formatScore(summary.mean), formatBounds(summary)] : ['-', '-']),
    String(summary.caseCount),
    String(getOwnValue(thresholds, name) ?? '-'),
  ]);
  return formatTable([['Scorer', 'Mean', '95% interval', 'Cases', 'Threshold'], ...rows]);
}

function formatComparison(comparison: Comparison): string[] {
  const rows = Object.entries(comparison.scores).map(([name, difference]) => [
    sanitizeLine(name),
    formatScore(difference.baselineMean),
    formatDifference(difference.mean),
    formatBounds(difference, formatDifference),
    String(difference.improvedCases.length),
    String(difference.regressedCases.length),
    difference.caseCount < MIN_CASES_FOR_SIGNIFICANCE
      ? 'no significant change (too few cases to detect one)'
      : difference.verdict.replaceAll('_', ' '),
  ]);
  const notes = Object.entries({
    'New cases, not compared': comparison.addedCases,
    'Removed cases, not compared': comparison.removedCases,
    'Edited cases, compared': comparison.editedCases,
    'Scores not compared': comparison.unpairedScores,
  }).flatMap(([label, names]) => (names.length > 0 ? sanitizeLine(`${label}: ${formatList(names, 3)}`) : []));
  const header = ['Scorer', 'Baseline', 'Change', '95% interval', 'Better', 'Worse', 'Verdict'];
  return [...formatTable([header, ...rows]), ...notes];
}

/** Returns one line for each distinct error of a case, and for each of its scores below 1. */
export function describeCaseProblems({ scores, trials }: CaseReport): string[] {
  const errorLines = trials
    .flatMap(({ errors = [] }) => errors)
    .map(({ scorer, code, message }) => `${scorer === undefined ? '' : `${scorer} `}error (${code}): ${message}`);
  const scoredTrials = trials.filter(({ errors }) => !errors || errors[0]?.scorer !== undefined);
  const scoreLines = Object.entries(scores).flatMap(([name, mean]) => {
    const trial = scoredTrials.find((candidate) => (getOwnValue(candidate.scores, name) ?? 1) < 1);
    const reason = getOwnValue(trial?.reasons ?? {}, name);
    return trial ? `${name} ${formatScore(mean)}${reason ? `: ${reason}` : ''}` : [];
  });
  return [...new Set(errorLines), ...scoreLines];
}

/** Lists the cases that got worse first, because those explain a regression. */
function formatProblemCases({ cases }: Report, { comparison }: CheckResult): string[] {
  const worseNames = new Set(Object.values(comparison?.scores ?? {}).flatMap(({ regressedCases }) => regressedCases));
  const problemCases = cases
    .filter(({ scores, error }) => error || Object.values(scores).some((score) => score < 1))
    .sort((a, b) => Number(worseNames.has(b.name)) - Number(worseNames.has(a.name)));
  const lines = problemCases.slice(0, MAX_LISTED_CASES).flatMap((caseReport) => {
    const { name, trials } = caseReport;
    const output = trials.find(({ scores }) => Object.values(scores).some((score) => score < 1))?.output;
    const details = [...describeCaseProblems(caseReport), ...(output ? [`output: ${output}`] : [])];
    const title = sanitizeLine(name) + (worseNames.has(name) ? ' (worse than the baseline)' : '');
    return [title, ...details.map((detail) => `  ${sanitizeLine(detail)}`)];
  });
  const omittedCount = problemCases.length - MAX_LISTED_CASES;
  return omittedCount > 0 ? [...lines, `… and ${formatCount(omittedCount, 'more case')}`] : lines;
}

/** Returns the text that `keelson eval` prints. `check` is the result of `checkReport`. */
export function formatReport(report: Report, check: CheckResult = checkReport(report)): string {
  const outcome = check.passed ? ['Passed.'] : check.failures.map(({ message }) => `Failed: ${sanitizeLine(message)}`);
  // The scores of an incomplete report include the zeros of trials that did not run.
  const details =
    report.status === 'done'
      ? [
          formatProblemCases(report, check),
          formatScoreTable(report, check),
          check.comparison ? formatComparison(check.comparison) : [],
        ]
      : [];
  return [[formatHeading(report)], ...details, outcome]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/**
 * Throws `evaluation_failed`, with the formatted report as its message, unless `checkReport` passes.
 *
 * @example test('support', async () => assertReport(await evaluate(evaluation), { thresholds: 0.9 }));
 */
export function assertReport(report: Report, options?: CheckOptions): void {
  const check = checkReport(report, options);
  if (check.passed) return;
  const failures = check.failures.map((failure) => ({ ...failure }));
  throw new KeelsonError('evaluation_failed', formatReport(report, check), { details: { failures } });
}
