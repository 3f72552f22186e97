import type { Memory } from '@keelson/core';
import { assertConfig } from '@keelson/core/extend';
import { type Config, ConfigError, Crew, findLatestRunId, Runtime } from '@keelson/workflow';
import { loadProject, openDefaultStore } from '../project.ts';
import { findUsedFlag, loadOutputOptions, type RunFlags } from '../run-flags.ts';
import { runWithProgress } from '../run-reporter.ts';

export async function runCrewCommand(file: string | undefined, flags: RunFlags): Promise<number> {
  if (flags.temporal !== undefined) return (await import('./run-temporal.ts')).runOnTemporal(file, flags);
  const temporalFlag = findUsedFlag(flags, ['detach', 'attach', 'namespace', 'taskQueue']);
  assertConfig(!temporalFlag, `${temporalFlag} needs --temporal.`);
  const { config, extensions } = await loadProject(file, flags);
  const outputOptions = {
    ...(await loadOutputOptions(file, flags, config)),
    logLevel: config.settings.runtime?.log_level,
  };
  const memory = await openDefaultStore(config);
  try {
    if ((flags.approve || flags.reject) && flags.run === undefined) await assertRunExists(config, memory);
    return await runWithProgress(Runtime.fromConfig(config, { ...extensions, memory, quiet: true }), outputOptions);
  } finally {
    await memory?.close?.();
  }
}

/** Resuming starts a new run if none exists, which `--approve` and `--reject` must not do. */
async function assertRunExists(config: Config, memory: Memory | undefined): Promise<void> {
  if (config.unsetVariables.length > 0) throw new ConfigError(config.unsetVariables);
  const crew = new Crew(config, { memory });
  try {
    const latestRunId = await findLatestRunId(await crew.memory(), config);
    assertConfig(
      latestRunId,
      'This crew has no run yet, so no approval is pending. Check the file and the working directory.',
    );
  } finally {
    await crew.close();
  }
}
