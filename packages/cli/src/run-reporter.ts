import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { formatList, getErrorMessage, SerialQueue } from '@keelson/core/extend';
import {
  type LogLevel,
  type WorkflowApproval,
  WorkflowError,
  type WorkflowEvent,
  type WorkflowResult,
  type WorkflowRunOptions,
} from '@keelson/workflow';
import { EXIT } from './exit-codes.ts';
import { FlagDecisions } from './flag-decisions.ts';
import { toErrorJson } from './report-error.ts';
import { ResumeSummary } from './resume-summary.ts';
import { StopSignal } from './stop-signal.ts';
import {
  formatApproval,
  formatApprovalCommands,
  isInteractive,
  promptForApproval,
  promptForReason,
} from './terminal/approval.ts';
import { formatEscapedJson, printStderr, printStdout } from './terminal/output.ts';
import { PlainProgress } from './terminal/plain-progress.ts';
import type { Progress } from './terminal/progress.ts';

export interface OutputOptions extends Pick<WorkflowRunOptions, 'input' | 'inputs' | 'resume'> {
  readonly outputFile?: string;
  /** For the rejections in `reject`. */
  readonly reason?: string;
  readonly logLevel?: LogLevel;
  readonly json?: boolean;
  /** The ids of approvals that were decided on the command line. */
  readonly approve?: readonly string[];
  readonly reject?: readonly string[];
  /** Formats the command that resumes `runId`. */
  formatResumeCommand(runId: string): string;
}

/** A runner whose own messages go through `printNotice`, so that they do not corrupt the progress display. */
export interface CliRunner {
  run(options: WorkflowRunOptions, printNotice: (line: string) => void): Promise<WorkflowResult>;
}

const MAX_LISTED_AGENTS = 10;

/** Runs a crew with progress on stderr, approval prompts and output on stdout. Returns the exit code. */
export async function runWithProgress(runner: CliRunner, options: OutputOptions): Promise<number> {
  const { input, inputs, resume, logLevel = 'info' } = options;
  const progress = await openProgress(logLevel);
  const interruption = new StopSignal();
  const completion = new AbortController();

  // The terminal shows one prompt at a time.
  const promptQueue = new SerialQueue();
  const requestApproval = async (approval: WorkflowApproval) => {
    if (interruption.signal.aborted || completion.signal.aborted) return undefined;
    return progress.runPaused(async () => {
      printStderr(formatApproval(approval.agent, approval));
      const onInterrupt = () => interruption.handleSignal('SIGINT');
      const approved = await promptForApproval(completion.signal, onInterrupt);
      if (approved !== false || approval.kind !== 'gate') return approved;
      const reason = await promptForReason(completion.signal, onInterrupt);
      return reason === undefined ? undefined : { approved, reason };
    });
  };
  const flagDecisions = new FlagDecisions(options.approve, options.reject, options.reason);
  const resumeSummary = new ResumeSummary();
  const onApproval = (approval: WorkflowApproval) =>
    flagDecisions.takeDecision(approval) ??
    (isInteractive() ? promptQueue.run(() => requestApproval(approval)) : undefined);
  const onEvent = (event: WorkflowEvent) => {
    flagDecisions.recordEvent(event);
    resumeSummary.recordEvent(event);
    progress.showEvent(event);
  };

  let result: WorkflowResult;
  let failure: WorkflowError | undefined;
  try {
    result = await runner.run(
      { input, inputs, resume, signal: interruption.signal, onApproval, onEvent },
      progress.showNotice.bind(progress),
    );
  } catch (error) {
    if (!WorkflowError.is(error)) throw error;
    [result, failure] = [error.result, error];
  } finally {
    interruption[Symbol.dispose]();
    completion.abort();
    progress.close();
  }

  const decisionError = flagDecisions.createError();
  const cause = failure ?? decisionError;
  const error = cause && toErrorJson(cause);
  const output = options.json ? `${formatEscapedJson({ ...result, error })}\n` : result.output;
  const lacksFinalNewline = /[^\n]/.test(output.slice(-1));
  // A partial text must not replace the output of an earlier run.
  const outputFile = options.json || result.status === 'done' ? options.outputFile : undefined;
  const isWritten = outputFile !== undefined && (await writeOutputFile(outputFile, output));
  if (!isWritten) printStdout(process.stdout.isTTY && lacksFinalNewline ? `${output}\n` : output);
  const notices = resume ? resumeSummary.formatLines(result, logLevel) : [];
  if (result.status === 'done' && result.output === '') notices.push(...describeEmptyOutput(result));
  const isMidLine =
    !isWritten && output !== '' && (result.status !== 'done' || (lacksFinalNewline && !process.stdout.isTTY));
  if (isMidLine && (notices.length > 0 || result.status !== 'done')) printStderr('');
  for (const notice of notices) printStderr(notice);
  if (result.status !== 'done') {
    printUnfinishedSummary(result, failure, options.formatResumeCommand(result.runId));
  }
  if (decisionError) printStderr(decisionError.message);

  if (result.status === 'aborted' && interruption.exitCode) return interruption.exitCode;
  if (cause || (outputFile !== undefined && !isWritten)) return EXIT.failed;
  return result.status === 'done' ? EXIT.ok : EXIT.needsApproval;
}

/** Returns false after printing the error, so that the caller can print the output instead. */
async function writeOutputFile(file: string, output: string): Promise<boolean> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, output);
    return true;
  } catch (error) {
    printStderr(`Cannot write ${file}, so the output is printed instead: ${getErrorMessage(error)}`);
    return false;
  }
}

function describeEmptyOutput({ agents }: WorkflowResult): string[] {
  const skippedIds = Object.keys(agents).filter((id) => agents[id]?.status === 'skipped');
  return skippedIds.length > 0 ? [`The output is empty. Skipped: ${formatList(skippedIds, MAX_LISTED_AGENTS)}.`] : [];
}

/** Returns a live status table on a terminal, and plain log lines otherwise. */
async function openProgress(level: LogLevel): Promise<Progress> {
  const isLive = process.stderr.isTTY && process.env.TERM !== 'dumb' && (level === 'info' || level === 'debug');
  return isLive ? new (await import('./terminal/live-progress.ts')).LiveProgress(level) : new PlainProgress(level);
}

/** Prints why the run is unfinished, which outputs are stored, and the commands that resume it. */
function printUnfinishedSummary(
  { agentOutputs, approvals }: WorkflowResult,
  failure: WorkflowError | undefined,
  resumeCommand: string,
): void {
  if (failure) printStderr(failure.message);
  const finishedAgentIds = Object.keys(agentOutputs);
  if (finishedAgentIds.length > 0)
    printStderr(`Finished and kept: ${formatList(finishedAgentIds, MAX_LISTED_AGENTS)}. --json prints their outputs.`);
  for (const approval of approvals) printStderr(formatApprovalCommands(approval, resumeCommand));
  if (failure?.code === 'approval_rejected')
    printStderr('The rejection is stored: a resumed run asks again only if the message or a dependency has changed.');
  printStderr(`${approvals.length > 0 ? 'To be asked at a terminal' : 'To go on'}: ${resumeCommand}`);
}
