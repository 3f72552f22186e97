import { existsSync } from 'node:fs';
import { assertConfig } from '@keelson/core/extend';
import { attachCrew, runCrew, submitCrew } from '@keelson/temporal';
import type { Config } from '@keelson/workflow';
import { EXIT } from '../exit-codes.ts';
import { DEFAULT_FILE, loadEnvFiles, loadProject } from '../project.ts';
import { findUsedFlag, formatRunCommand, getServerOptions, loadOutputOptions, type RunFlags } from '../run-flags.ts';
import { type OutputOptions, runWithProgress } from '../run-reporter.ts';
import { formatEscapedJson, printStderr, printStdout } from '../terminal/output.ts';

export async function runOnTemporal(file: string | undefined, flags: RunFlags): Promise<number> {
  validateFlags(flags);
  if (flags.attach !== undefined) return attachToRun(flags.attach, file, flags);
  const { config, extensions } = await loadProject(file, { ...flags, remote: true });
  const outputOptions = await loadRemoteOutputOptions(file, flags, config);
  const remoteOptions = { ...getServerOptions(flags), tools: extensions.tools };
  if (!flags.detach) {
    const resumeOnly = Boolean(flags.approve || flags.reject);
    return runWithProgress(
      { run: (options, onWaiting) => runCrew(config, { ...options, ...remoteOptions, resumeOnly, onWaiting }) },
      outputOptions,
    );
  }

  const { input, inputs, resume } = outputOptions;
  const runId = await submitCrew(config, { input, inputs, resume, ...remoteOptions, onWaiting: printStderr });
  printStdout(`${flags.json ? formatEscapedJson({ runId }) : runId}\n`);
  printStderr(`To follow it: ${formatRunCommand(file, flags, { attach: runId })}`);
  return EXIT.ok;
}

/** Needs no configuration file, but uses its `log_level` if one exists. */
async function attachToRun(runId: string, file: string | undefined, flags: RunFlags): Promise<number> {
  await loadEnvFiles(file ?? DEFAULT_FILE);
  const hasFile = file !== undefined || existsSync(DEFAULT_FILE);
  const project = hasFile ? await loadProject(file, { ...flags, remote: true }) : undefined;
  return runWithProgress(
    {
      run: ({ signal, onApproval, onEvent }, onWaiting) =>
        attachCrew(runId, { signal, onApproval, onEvent, onWaiting, ...getServerOptions(flags) }),
    },
    await loadRemoteOutputOptions(file, flags, project?.config),
  );
}

async function loadRemoteOutputOptions(
  file: string | undefined,
  flags: RunFlags,
  config?: Config,
): Promise<OutputOptions> {
  const outputOptions = {
    ...(await loadOutputOptions(file, flags, config)),
    logLevel: config?.settings.runtime?.log_level,
  };
  if (!config || config.settings.runtime?.store) return outputOptions;
  // Without a store there are no checkpoints, so the suggested command starts a new run.
  const { input, set } = flags;
  return {
    ...outputOptions,
    formatResumeCommand: () => formatRunCommand(file, flags, { input, set }),
  };
}

function validateFlags(flags: RunFlags): void {
  assertConfig(
    flags.baseUrl === undefined,
    '--base-url cannot be used with run --temporal. Pass it to keelson worker.',
  );
  const startFlag = flags.attach !== undefined && findUsedFlag(flags, ['detach', 'input', 'set', 'resume', 'run']);
  assertConfig(!startFlag, `--attach monitors an existing run, and cannot be used with ${startFlag}.`);
  assertConfig(!(flags.detach && flags.output), '--output must wait for the run, and cannot be used with --detach.');
  const decisionFlag = flags.detach && findUsedFlag(flags, ['approve', 'reject']);
  assertConfig(!decisionFlag, `${decisionFlag} must wait for the approval request, and cannot be used with --detach.`);
}
