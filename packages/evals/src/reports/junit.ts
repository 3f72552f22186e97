import { getOwnValue } from '../cases/records.ts';
import type { CaseReport, Report } from '../types/report.ts';
import { type CheckResult, checkReport } from './check.ts';
import { SCORE_TOLERANCE } from './compare.ts';
import { describeCaseProblems } from './format.ts';

/** The characters that XML 1.0 cannot represent, even as references. */
const INVALID_XML_CHARACTERS = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

interface TestCase {
  readonly name: string;
  readonly durationMs: number;
  readonly outcome: 'passed' | 'failure' | 'error';
  readonly problems: readonly string[];
  readonly output?: string;
}

/** Whitespace is escaped too, because a parser normalizes it in attributes. */
const escapeXml = (text: string) =>
  text
    .replace(INVALID_XML_CHARACTERS, '\ufffd')
    .replace(/[&<>"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);

function formatElement(tag: string, attributes: Record<string, string | number>, content = ''): string {
  const pairs = Object.entries(attributes).map(([name, value]) => ` ${name}="${escapeXml(String(value))}"`);
  return `<${tag}${pairs.join('')}>${content}</${tag}>`;
}

const toLines = (elements: readonly string[]) => `\n${elements.join('\n')}\n`;
const toSeconds = (durationMs: number) => (durationMs / 1000).toFixed(3);

/** Returns a test of whether a case contributes to a failure of `check`. */
function createFailurePredicate({
  failures,
  thresholds,
  comparison,
}: CheckResult): (caseReport: CaseReport) => boolean {
  const predicates = failures.map(({ type, scorer }): ((caseReport: CaseReport) => boolean) => {
    if (type === 'threshold') {
      const minimum = (getOwnValue(thresholds, scorer) ?? 0) - SCORE_TOLERANCE;
      return ({ scores }) => (getOwnValue(scores, scorer) ?? 1) < minimum;
    }
    if (type === 'regression') {
      const names = new Set(getOwnValue(comparison?.scores ?? {}, scorer)?.regressedCases);
      return ({ name }) => names.has(name);
    }
    return ({ trials }) => trials.some(({ errors = [] }) => errors.some((error) => error.scorer === scorer));
  });
  return (caseReport) => predicates.some((predicate) => predicate(caseReport));
}

function listTestCases(report: Report, check: CheckResult): TestCase[] {
  const isFailure = createFailurePredicate(check);
  const testCases = report.cases.map((caseReport): TestCase => {
    const { name, trials, error } = caseReport;
    return {
      name,
      durationMs: trials.reduce((sum, { durationMs }) => sum + durationMs, 0),
      outcome: isFailure(caseReport) ? (error ? 'error' : 'failure') : 'passed',
      problems: describeCaseProblems(caseReport),
      output: [...new Set(trials.map(({ output }) => output))].join('\n\n'),
    };
  });
  const problems = check.failures.map(({ message }) => message);
  const outcome = check.passed ? 'passed' : 'failure';
  return [...testCases, { name: 'Thresholds and baseline', durationMs: 0, outcome, problems }];
}

function formatTestCase({ name, durationMs, outcome, problems, output }: TestCase, classname: string): string {
  const details = escapeXml(problems.join('\n'));
  const children = [
    outcome !== 'passed' && formatElement(outcome, { message: problems[0] ?? '' }, details),
    output && formatElement('system-out', {}, escapeXml(output)),
    outcome === 'passed' && details && formatElement('system-err', {}, details),
  ];
  return formatElement('testcase', { name, classname, time: toSeconds(durationMs) }, children.filter(Boolean).join(''));
}

const countOutcomes = (testCases: readonly TestCase[]) => ({
  tests: testCases.length,
  failures: testCases.filter(({ outcome }) => outcome === 'failure').length,
  errors: testCases.filter(({ outcome }) => outcome === 'error').length,
});

/**
 * Returns JUnit XML with one suite for each report. A case fails only if it contributes to a failed check, so the XML has
 * failures exactly when `checkReport` does.
 */
export function formatJUnit(results: readonly { readonly report: Report; readonly check?: CheckResult }[]): string {
  const suites = results.map(({ report, check = checkReport(report) }) => {
    const { name, durationMs, startedAt } = report;
    const testCases = listTestCases(report, check);
    const attributes = {
      name,
      ...countOutcomes(testCases),
      time: toSeconds(durationMs),
      timestamp: startedAt.slice(0, 19),
    };
    const xml = formatElement(
      'testsuite',
      attributes,
      toLines(testCases.map((testCase) => formatTestCase(testCase, name))),
    );
    return { testCases, xml };
  });
  const totals = countOutcomes(suites.flatMap(({ testCases }) => testCases));
  const root = formatElement('testsuites', totals, toLines(suites.map(({ xml }) => xml)));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
}
