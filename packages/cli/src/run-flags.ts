import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { assertConfig } from '@keelson/core/extend';
import { type Config, formatProblem } from '@keelson/workflow';
import { parseInputFlags } from './input-flags.ts';
import type { ProjectFlags } from './project.ts';
import type { OutputOptions } from './run-reporter.ts';
import { printStderr } from './terminal/output.ts';
import { readAllStdin, readPipedStdin } from './terminal/stdin.ts';

export interface TemporalFlags {
  /** `true` if the flag has no value. */
  readonly temporal?: string | true;
  readonly namespace?: string;
  readonly taskQueue?: string;
}

export interface RunFlags extends ProjectFlags, TemporalFlags {
  readonly input?: string;
  readonly set?: readonly string[];
  readonly output?: string;
  readonly reason?: string;
  readonly json?: boolean;
  readonly resume?: boolean;
  readonly run?: string;
  readonly approve?: readonly string[];
  readonly reject?: readonly string[];
  readonly detach?: boolean;
  readonly attach?: string;
}

export const getServerOptions = ({ temporal, namespace, taskQueue }: TemporalFlags) => ({
  address: temporal === true ? undefined : temporal,
  namespace,
  taskQueue,
});

/** Piped text follows `--input`. Without `--input`, it is the task of a new run that needs one and has none. */
async function readTask({ input, set }: RunFlags, config: Config | undefined, isResuming: boolean) {
  const stdinReaderCount = (set ?? []).filter((value) => /^[^=]+=@-$/.test(value)).length + Number(input === '-');
  assertConfig(stdinReaderCount < 2, 'Only one of --input and --set can read stdin.');
  if (input === '-') return readAllStdin();
  const lacksTask = config?.needsTask && config.settings.task?.input === undefined && !isResuming;
  if (stdinReaderCount > 0 || (input === undefined && !lacksTask)) return input;
  const pipedText = await readPipedStdin();
  if (!pipedText.trim()) return input;
  return input === undefined ? pipedText : `${input}\n\n${pipedText}`;
}

/** Also prints the warnings of `config`, which is absent when attaching to a run without its file. */
export async function loadOutputOptions(
  file: string | undefined,
  flags: RunFlags,
  config: Config | undefined,
): Promise<OutputOptions> {
  const { json, approve, reject, reason, output, set } = flags;
  const resume = flags.run ?? Boolean(flags.resume || approve || reject);
  assertConfig(reason === undefined || reject, '--reason needs --reject.');
  assertConfig(
    output === undefined || (output !== '' && !statSync(output, { throwIfNoEntry: false })?.isDirectory()),
    `--output needs the path of a file, and "${output}" is not one.`,
  );
  assertConfig(
    output === undefined || !config?.sourceFiles.includes(resolve(output)),
    `--output would overwrite ${output}, which defines the crew. Pass another path.`,
  );
  for (const notice of config?.notices ?? []) printStderr(formatProblem(notice, 'warning: '));
  const conflictingId = approve?.find((id) => reject?.includes(id));
  assertConfig(conflictingId === undefined, `The id ${conflictingId} was passed to both --approve and --reject.`);
  return {
    inputs: set && (await parseInputFlags(set, config?.settings.inputs)),
    input: await readTask(flags, config, Boolean(resume)),
    resume,
    outputFile: output,
    reason,
    json,
    approve,
    reject,
    // Includes the run id, because a later run may exist when the command is used.
    formatResumeCommand: (run) => formatRunCommand(file, flags, { resume: true, run, output }),
  };
}

/** Formats a command line with the same file, model and server, plus `extraFlags`. */
export function formatRunCommand(
  file: string | undefined,
  { plugin, model, baseUrl, temporal, namespace, taskQueue }: RunFlags,
  extraFlags: Record<string, string | true | readonly string[] | undefined>,
): string {
  const options = { ...extraFlags, plugin, model, 'base-url': baseUrl, temporal, namespace, 'task-queue': taskQueue };
  const args = Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : value === true ? [`--${name}`] : [value].flat().flatMap((item) => [`--${name}`, item]),
  );
  return ['keelson', 'run', ...(file === undefined ? [] : [file]), ...args].map(quoteShellArgument).join(' ');
}

/** Returns the first of `names` that is set, in its command-line form, such as `--task-queue`. */
export const findUsedFlag = (flags: RunFlags, names: readonly (keyof RunFlags)[]): string | undefined =>
  names
    .find((name) => flags[name] !== undefined)
    ?.replace(/^|[A-Z]/g, (letter) => (letter ? `-${letter.toLowerCase()}` : '--'));

const quoteShellArgument = (argument: string) =>
  /^[\w./:@=-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
