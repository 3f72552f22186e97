import type { ToolContext, ToolResult } from '@keelson/core';
import { getResourceOwner } from '@keelson/core/extend';
import type { Job } from './job.ts';
import { JobScope } from './job-scope.ts';
import type { ShellInput, ShellSettings } from './options.ts';
import { readNewOutput, readPage } from './read-job.ts';
import { runCommand } from './run-command.ts';

/** Throws for a combination of fields in which one would have no effect. */
function validateInput({ command, background, wait_for, job_id, offset, stop }: ShellInput): void {
  if ((command === undefined) === (job_id === undefined)) throw new Error('Pass either command or job_id.');
  if (command !== undefined && (stop || offset)) throw new Error('stop and offset need job_id instead of command.');
  if (command !== undefined && !background && wait_for) throw new Error('wait_for needs background: true, or job_id.');
  if (job_id !== undefined && background) throw new Error('background needs command instead of job_id.');
}

async function waitForJob(job: Job, input: ShellInput, settings: ShellSettings, signal: AbortSignal): Promise<void> {
  const timeoutMs = input.timeout_ms ?? (input.wait_for === undefined ? 0 : settings.timeoutMs);
  if (timeoutMs > 0) await job.wait(input.wait_for, timeoutMs, signal);
  signal.throwIfAborted();
}

async function executeInScope(scope: JobScope, input: ShellInput, context: ToolContext): Promise<ToolResult> {
  const { command, background, job_id = '', offset, stop } = input;
  const { settings } = scope;
  const { signal } = context;
  if (command !== undefined && !background)
    return runCommand(scope, command, input.timeout_ms ?? settings.timeoutMs, context);
  if (command !== undefined) {
    const job = await scope.startJob(command, true, settings.jobTimeoutMs, signal);
    await waitForJob(job, input, settings, signal).catch(async (error) => {
      // The model will not learn the id of this job.
      await job.stop();
      throw error;
    });
    return readNewOutput(job, settings.maxOutputChars);
  }
  const job = scope.getJob(job_id);
  await waitForJob(job, input, settings, signal);
  if (stop) await job.stop();
  return offset === undefined
    ? readNewOutput(job, settings.maxOutputChars)
    : readPage(job, offset, settings.maxOutputChars);
}

/** Executes one call of the shell tool. `usedScopes` is the set that the tool's `close()` closes. */
export async function executeInput(
  input: ShellInput,
  context: ToolContext,
  settings: ShellSettings,
  cwd: string,
  usedScopes: Set<JobScope>,
): Promise<ToolResult> {
  validateInput(input);
  // After an abort, the owner may have run its cleanups already.
  context.signal.throwIfAborted();
  const owner = getResourceOwner(context);
  if (!owner && input.background) throw new Error('A background job needs a run of an agent, which owns it.');
  const scope = JobScope.get(owner, settings, cwd);
  if (!usedScopes.has(scope)) void scope.closing.then(() => usedScopes.delete(scope));
  usedScopes.add(scope);
  try {
    return await executeInScope(scope, input, context);
  } finally {
    if (!owner) await scope.close();
  }
}
