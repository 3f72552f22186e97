import { basename, join, relative, sep } from 'node:path';
import { NO_USAGE } from '@keelson/core';
import { getErrorMessage } from '@keelson/core/extend';
import {
  type Evaluation,
  EvaluationError,
  type EvaluationProgress,
  evaluate,
  findEvaluationFiles,
  listReports,
  loadEvaluation,
  type Report,
  readReport,
  saveReport,
} from '@keelson/evals';
import { HttpError } from '@keelson/server/extend';
import { selectPage } from '../http/paging.ts';
import type { Project } from '../project/project.ts';
import type { EvaluationRun, EvaluationView, ReportSummary } from '../protocol/evaluations.ts';
import { isFailing, type SavedReport, summarizeReport } from './report-views.ts';

export interface EvaluationFile {
  readonly file: string;
  readonly directory: string;
  readonly evaluation: Evaluation & { readonly name: string };
}

interface ActiveRun {
  readonly controller: AbortController;
  progress: EvaluationRun;
  /** Never rejects. */
  completion?: Promise<void>;
}

/** Those of one comparison. */
const MAX_OPEN_REPORTS = 2;

const getReportId = (path: string) => basename(path, '.json');

/** Finds and runs a project's evaluations. Reports are saved where `keelson eval` saves them. */
export class EvaluationService {
  /** Both by file. */
  readonly #activeRuns = new Map<string, ActiveRun>();
  readonly #runErrors = new Map<string, string>();
  /** By path. A saved report does not change. */
  readonly #summaries = new Map<string, ReportSummary>();
  /** By path, the least recently used first. */
  readonly #openReports = new Map<string, Report>();
  #files: readonly string[] = [];

  async findFiles({ directory }: Project): Promise<readonly string[] | null> {
    if (directory === undefined) return null;
    this.#files = (await findEvaluationFiles(directory)).map((path) => relative(directory, path).replaceAll(sep, '/'));
    return this.#files;
  }

  /** Imports only a file that the search has found. */
  async load(project: Project, file: string): Promise<EvaluationFile> {
    const { directory } = project;
    if (!this.#files.includes(file)) await this.findFiles(project);
    if (directory === undefined || !this.#files.includes(file))
      throw new HttpError(404, 'not_found', `The project has no evaluation file ${JSON.stringify(file)}.`);
    return { file, directory, evaluation: await loadEvaluation(join(directory, file), directory) };
  }

  async getView({ file, directory, evaluation: { name } }: EvaluationFile, url: URL): Promise<EvaluationView> {
    // Read first, so that a view without a run has that run's report.
    const [run, runError] = [this.#activeRuns.get(file)?.progress, this.#runErrors.get(file)];
    const page = selectPage(await listReports(name, directory), url);
    const rows: EvaluationView['reports']['rows'][number][] = [];
    for (const path of page.rows) {
      const id = getReportId(path);
      try {
        const summary = this.#summaries.get(path) ?? summarizeReport({ id, report: await readReport(path) });
        this.#summaries.set(path, summary);
        rows.push(summary);
      } catch (error) {
        rows.push({ id, error: getErrorMessage(error) });
      }
    }
    return { name, reports: { ...page, rows }, run, runError };
  }

  async readReport({ directory, evaluation }: EvaluationFile, id: string | null): Promise<SavedReport> {
    const path = (await listReports(evaluation.name, directory)).find((candidate) => getReportId(candidate) === id);
    if (!path) throw new HttpError(404, 'not_found', `This evaluation has no report ${JSON.stringify(id)}.`);
    const report = this.#openReports.get(path) ?? (await readReport(path));
    this.#openReports.delete(path);
    this.#openReports.set(path, report);
    for (const oldPath of [...this.#openReports.keys()].slice(0, -MAX_OPEN_REPORTS)) this.#openReports.delete(oldPath);
    return { id: getReportId(path), report };
  }

  /** Does nothing if the evaluation is running. */
  start(source: EvaluationFile): void {
    const { file } = source;
    if (this.#activeRuns.has(file)) return;
    const progress = { completedCount: 0, failingCount: 0, usage: NO_USAGE };
    const run: ActiveRun = { controller: new AbortController(), progress };
    this.#activeRuns.set(file, run);
    this.#runErrors.delete(file);
    run.completion = executeRun(source, run)
      .catch((error) => void this.#runErrors.set(file, getErrorMessage(error)))
      .finally(() => this.#activeRuns.delete(file));
  }

  async stop(file: string): Promise<void> {
    const run = this.#activeRuns.get(file);
    run?.controller.abort();
    await run?.completion;
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#activeRuns.keys(), (file) => this.stop(file)));
  }
}

/** An evaluation that is stopped, or reaches its budget, saves its partial report. */
async function executeRun({ evaluation, directory }: EvaluationFile, run: ActiveRun): Promise<void> {
  function onProgress({ completedCount, totalCount, caseName, trial, usage }: EvaluationProgress): void {
    const failingCount = run.progress.failingCount + Number(isFailing({ ...trial, error: trial.errors?.[0] }));
    run.progress = { completedCount, totalCount, failingCount, usage, latestCase: caseName };
  }
  const report = await evaluate({
    includeMessages: true,
    ...evaluation,
    signal: run.controller.signal,
    onProgress,
  }).catch((error) => {
    if (EvaluationError.is(error)) return error.report;
    throw error;
  });
  await saveReport(report, directory);
}
