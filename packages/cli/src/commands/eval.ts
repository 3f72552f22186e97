import { statSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { assertConfig, createInputError } from '@keelson/core/extend';
import {
  type CheckResult,
  checkReport,
  type EvaluateOptions,
  type Evaluation,
  EvaluationError,
  type EvaluationProgress,
  evaluate,
  findEvaluationFiles,
  formatJUnit,
  formatReport,
  listReports,
  loadEvaluation,
  prepareCheckpointPath,
  type Report,
  readReport,
  saveReport,
  type Thresholds,
  writeReport,
} from '@keelson/evals';
import { formatUsage, toSingleLine } from '@keelson/workflow';
import type { EvalFlags } from '../eval-command.ts';
import { EXIT } from '../exit-codes.ts';
import { loadEnvFiles } from '../project.ts';
import { SourceDigest } from '../source-digest.ts';
import { StopSignal } from '../stop-signal.ts';
import { formatEscapedJson, printStderr, printStdout } from '../terminal/output.ts';

const TERMINAL_PROGRESS_INTERVAL_MS = 100;
const LOG_PROGRESS_INTERVAL_MS = 10_000;
const CLEAR_LINE = '\r\x1b[K';

interface Job {
  readonly evaluation: Evaluation & { readonly name: string };
  readonly baseline: Report | undefined;
}

interface JobResult {
  readonly report: Report;
  readonly check: CheckResult;
}

async function findFiles(paths: readonly string[]): Promise<string[]> {
  const files = new Set<string>();
  for (const path of paths.length > 0 ? paths : ['.']) {
    const stats = statSync(path, { throwIfNoEntry: false });
    assertConfig(stats, `${path} does not exist.`);
    const found = stats.isDirectory() ? await findEvaluationFiles(path) : [path];
    assertConfig(found.length > 0, `${resolve(path)} has no evaluation file, such as support.eval.ts.`);
    for (const file of found) files.add(relative('.', file));
  }
  return [...files];
}

async function readLatestCompleteReport(name: string): Promise<Report> {
  for (const path of await listReports(name)) {
    const report = await readReport(path);
    if (report.status === 'done') return report;
  }
  throw createInputError(`The evaluation "${name}" has no saved report. Run it once without --baseline.`);
}

async function readBaseline(path: string, name: string, isOnlyEvaluation: boolean): Promise<Report> {
  if (path === 'latest') return readLatestCompleteReport(name);
  const baseline = await readReport(path, name);
  assertConfig(isOnlyEvaluation || baseline.name === name, `${path} has no report named "${name}".`);
  assertConfig(baseline.status === 'done', `The report in ${path} is incomplete, so it cannot be a baseline.`);
  return baseline;
}

/** Loads every file and baseline before the first model call. */
async function loadJobs(paths: readonly string[], flags: EvalFlags): Promise<Job[]> {
  const files = await findFiles(paths);
  assertConfig(
    flags.output === undefined || files.length === 1,
    `--output takes the report of one evaluation, and ${files.length} were found. Name one file, or use --json.`,
  );
  const jobs: Job[] = [];
  // A checkpoint cannot see the code that an agent's functions call. Evaluation files are excluded, so that a budget may change.
  using sourceDigest = new SourceDigest(files);
  for (const file of files) {
    await loadEnvFiles(file);
    const loaded = await loadEvaluation(file);
    const evaluation = { ...loaded, revision: sourceDigest.compute() + (loaded.revision ?? '') };
    const { name } = evaluation;
    assertConfig(!jobs.some((job) => job.evaluation.name === name), `Two evaluations are named "${name}".`);
    const baseline =
      flags.baseline === undefined ? undefined : await readBaseline(flags.baseline, name, files.length === 1);
    jobs.push({ evaluation, baseline });
  }
  return jobs;
}

/** A flag without a scorer's name replaces all thresholds of the file. */
function mergeThresholds(fromFile: Thresholds | undefined, fromFlags: EvalFlags['threshold']): Thresholds | undefined {
  if (!fromFlags || '*' in fromFlags) return fromFlags ?? fromFile;
  return { ...(typeof fromFile === 'number' ? { '*': fromFile } : fromFile), ...fromFlags };
}

function applyFlags(evaluation: Evaluation, flags: EvalFlags): EvaluateOptions {
  const { repeats = evaluation.repeats, concurrency = evaluation.concurrency, budget: usd } = flags;
  const nameText = flags.case?.toLowerCase();
  return {
    ...evaluation,
    repeats,
    concurrency,
    budget: usd === undefined ? evaluation.budget : { ...evaluation.budget, usd },
    thresholds: mergeThresholds(evaluation.thresholds, flags.threshold),
    filter: nameText === undefined ? undefined : ({ name }) => name.toLowerCase().includes(nameText),
  };
}

/** Rewrites one line on a terminal, and otherwise prints a line at intervals. */
function createProgressPrinter(name: string) {
  const { isTTY, columns } = process.stderr;
  let printedAt = performance.now();
  return {
    print({ completedCount, totalCount, usage }: EvaluationProgress) {
      if (performance.now() - printedAt < (isTTY ? TERMINAL_PROGRESS_INTERVAL_MS : LOG_PROGRESS_INTERVAL_MS)) return;
      printedAt = performance.now();
      const counts = `${completedCount}/${totalCount} trials, ${formatUsage(usage)}`;
      if (isTTY) process.stderr.write(CLEAR_LINE + counts.slice(0, columns - 1 || undefined));
      else printStderr(`${toSingleLine(name)}: ${counts}`);
    },
    [Symbol.dispose]() {
      if (isTTY) process.stderr.write(CLEAR_LINE);
    },
  };
}

async function runEvaluation(evaluation: Job['evaluation'], flags: EvalFlags, signal: AbortSignal): Promise<Report> {
  // A run of selected cases must not replace the checkpoint of the whole evaluation.
  const checkpoint = flags.case === undefined ? await prepareCheckpointPath(evaluation.name) : undefined;
  if (checkpoint && !flags.resume) await rm(checkpoint, { force: true });
  try {
    using progress = createProgressPrinter(evaluation.name);
    return await evaluate({ ...applyFlags(evaluation, flags), checkpoint, signal, onProgress: progress.print });
  } catch (error) {
    if (!EvaluationError.is(error)) throw error;
    printStderr(error.message + (checkpoint ? ' To continue, run the command with --resume.' : ''));
    return error.report;
  }
}

async function runJob({ evaluation, baseline }: Job, flags: EvalFlags, signal: AbortSignal): Promise<JobResult> {
  const report = await runEvaluation(evaluation, flags, signal);
  const check = checkReport(report, { baseline });
  if (!flags.json) printStdout(`${formatReport(report, check)}\n\n`);
  if (report.status === 'done' && flags.case === undefined) printStderr(`Saved ${await saveReport(report)}`);
  if (report.status === 'done' && flags.output !== undefined) await writeReport(report, flags.output);
  return { report, check };
}

export async function runEvalCommand(paths: string[], flags: EvalFlags): Promise<number> {
  // Reserve stdout for reports: redirect what an evaluation logs to stderr.
  globalThis.console = new console.Console(process.stderr);
  const jobs = await loadJobs(paths, flags);
  const results: JobResult[] = [];
  using stopSignal = new StopSignal();
  for (const job of jobs) if (!stopSignal.signal.aborted) results.push(await runJob(job, flags, stopSignal.signal));

  const hasPassed = results.length === jobs.length && results.every(({ check }) => check.passed);
  if (flags.junit !== undefined) {
    await mkdir(dirname(flags.junit), { recursive: true });
    await writeFile(flags.junit, formatJUnit(results));
  }
  if (flags.json) {
    const reports = results.map(({ report, check }) => ({ check, ...report }));
    printStdout(`${formatEscapedJson({ status: hasPassed ? 'passed' : 'failed', reports })}\n`);
  } else if (jobs.length > 1) {
    printStdout(`${results.filter(({ check }) => check.passed).length} of ${jobs.length} evaluations passed.\n`);
  }
  return stopSignal.exitCode ?? (hasPassed ? EXIT.ok : EXIT.failed);
}
