import { type CaseReport, checkReport, compareReports, type Report, type ScoreSummary } from '@keelson/evals';
import { selectPage } from '../http/paging.ts';
import type { CaseChange, ComparisonView, ReportSummary, ReportView } from '../protocol/evaluations.ts';

export interface SavedReport {
  readonly id: string;
  readonly report: Report;
}

export const isFailing = ({ scores, error }: Pick<CaseReport, 'scores' | 'error'>): boolean =>
  error !== undefined || Object.values(scores).some((score) => score < 1);

export function summarizeReport({ id, report }: SavedReport): ReportSummary {
  const { cases, ...summary } = report;
  const failingCount = cases.filter(isFailing).length;
  return { ...summary, id, caseCount: cases.length, failingCount, check: checkReport(report) };
}

export function buildReportView(saved: SavedReport, url: URL): ReportView {
  const { cases } = saved.report;
  const showsAll = url.searchParams.get('filter') !== 'failing';
  const rows = cases.flatMap(({ name, scores, error }, index) =>
    showsAll || isFailing({ scores, error }) ? { index, name, scores, error: error?.message } : [],
  );
  const requested = url.searchParams.get('case');
  const page = selectPage(
    rows,
    url,
    rows.findIndex((row) => String(row.index) === requested),
  );
  const index = Number(requested ?? page.rows[0]?.index);
  return { summary: summarizeReport(saved), cases: page, selected: cases[index] && { ...cases[index], index } };
}

function createScoreLookup({ cases }: Report) {
  const indexes = new Map(cases.map(({ name }, index) => [name, index]));
  return (name: string, scorer: string) => {
    const index = indexes.get(name) as number;
    return { index, score: cases[index]?.scores[scorer] as number };
  };
}

export function buildComparisonView(baseline: SavedReport, candidate: SavedReport, url: URL): ComparisonView {
  const comparison = compareReports(baseline.report, candidate.report);
  const [findBaseline, findCandidate] = [createScoreLookup(baseline.report), createScoreLookup(candidate.report)];
  const changes: CaseChange[] = [];
  const scores = Object.entries(comparison.scores).map(([scorer, { improvedCases, regressedCases, ...change }]) => {
    for (const name of [...regressedCases, ...improvedCases])
      changes.push({ name, scorer, baseline: findBaseline(name, scorer), candidate: findCandidate(name, scorer) });
    const getSummary = ({ report }: SavedReport) => report.scores[scorer] as ScoreSummary;
    return { ...change, name: scorer, baseline: getSummary(baseline), candidate: getSummary(candidate) };
  });
  const getDifference = (change: CaseChange) => change.candidate.score - change.baseline.score;
  changes.sort((a, b) => getDifference(a) - getDifference(b));
  return {
    baseline: summarizeReport(baseline),
    candidate: summarizeReport(candidate),
    scores,
    changes: selectPage(changes, url),
    addedCount: comparison.addedCases.length,
    removedCount: comparison.removedCases.length,
    editedCount: comparison.editedCases.length,
    unpairedScores: comparison.unpairedScores,
  };
}
