// Types only. `file` is the path of an evaluation file in the project, and `id`, `baseline` and `candidate` name reports.
//
//   GET  api/evaluations                                              { files: string[] | null }, null without a directory
//   GET  api/evaluation?file&offset                                   EvaluationView
//   POST api/evaluation/run?file                                      {} -> {}; it starts nothing while one is running
//   POST api/evaluation/stop?file                                     {} -> {}, once the partial report is saved
//   GET  api/evaluation/report?file&id&filter&offset&case             ReportView; `filter` may be `failing`
//   GET  api/evaluation/comparison?file&baseline&candidate&offset     ComparisonView
import type { Usage } from '@keelson/core';
import type { CaseReport, CheckResult, Comparison, Report, ScoreComparison, ScoreSummary } from '@keelson/evals';
import type { Page } from './page.ts';

export interface ReportSummary extends Omit<Report, 'cases'> {
  readonly id: string;
  readonly caseCount: number;
  /** The cases that have an error or a score below 1. */
  readonly failingCount: number;
  readonly check: CheckResult;
}

export interface EvaluationRun {
  /** Numbers of trials. `totalCount` is absent until the first has completed. */
  readonly completedCount: number;
  readonly totalCount?: number;
  readonly failingCount: number;
  readonly usage: Usage;
  readonly latestCase?: string;
}

export interface EvaluationView {
  readonly name: string;
  /** Newest first, including those of `keelson eval`. */
  readonly reports: Page<ReportSummary | { readonly id: string; readonly error: string }>;
  /** Set while this studio runs it. */
  readonly run?: EvaluationRun;
  /** Why the latest run gave no report. */
  readonly runError?: string;
}

export interface CaseRow extends Pick<CaseReport, 'name' | 'scores'> {
  readonly index: number;
  readonly error?: string;
}

export interface ReportView {
  readonly summary: ReportSummary;
  readonly cases: Page<CaseRow>;
  /** The requested case, or else the first of the page. */
  readonly selected?: CaseReport & { readonly index: number };
}

export interface ScoreChange extends Omit<ScoreComparison, 'improvedCases' | 'regressedCases'> {
  readonly name: string;
  /** Of each report by itself, over all its cases. */
  readonly baseline: ScoreSummary;
  readonly candidate: ScoreSummary;
}

export interface CaseChange {
  readonly name: string;
  readonly scorer: string;
  readonly baseline: { readonly index: number; readonly score: number };
  readonly candidate: { readonly index: number; readonly score: number };
}

export interface ComparisonView extends Pick<Comparison, 'unpairedScores'> {
  readonly baseline: ReportSummary;
  readonly candidate: ReportSummary;
  readonly scores: readonly ScoreChange[];
  /** The largest regression is first. */
  readonly changes: Page<CaseChange>;
  readonly addedCount: number;
  readonly removedCount: number;
  readonly editedCount: number;
}
