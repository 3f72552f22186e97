import type { Tool } from '@keelson/core';
import { MAX_TIMER_MS, validateNumber, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import { parseSandboxOption, type SandboxOptions, type SandboxPolicy } from '../sandbox/options.ts';

/** Has either `command` or `job_id`. */
export interface ShellInput {
  readonly command?: string;
  readonly timeout_ms?: number;
  readonly background?: boolean;
  readonly wait_for?: string;
  readonly job_id?: string;
  readonly offset?: number;
  readonly stop?: boolean;
}

export interface ShellToolOptions {
  /** Confines each command: `true`, or an object that lists further paths and hosts. The default is false. */
  readonly sandbox?: boolean | SandboxOptions;
  /** Applies to commands, not to reading or stopping a job. The default is true without a sandbox, and false with one. */
  readonly needsApproval?: Tool<ShellInput & { command: string }>['needsApproval'];
  /** Applies if the model sets no `timeout_ms`. The default is two minutes, or `maxTimeoutMs` if that is less. */
  readonly timeoutMs?: number;
  /** The limit on `timeout_ms`. The default is `timeoutMs` if that is set, otherwise ten minutes. */
  readonly maxTimeoutMs?: number;
  /** The limit on the running background jobs of a session. The default is 8, and 0 disables them. */
  readonly maxJobs?: number;
  /** The time after which a background job is stopped. The default is one hour. */
  readonly jobTimeoutMs?: number;
  /** Longer output is truncated in the middle. The default is 30,000. */
  readonly maxOutputChars?: number;
  /** Added to a minimal environment. The parent's other variables are not inherited. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** The initial directory of commands, relative to the agent's working directory, which is the default. */
  readonly baseDir?: string;
  /** The default is `/bin/bash` if it exists, otherwise the system shell. */
  readonly shell?: string;
}

export interface ShellSettings extends Required<Omit<ShellToolOptions, 'sandbox' | 'needsApproval' | 'shell'>> {
  readonly sandbox: SandboxPolicy | undefined;
  readonly shell: string | undefined;
}

const OPTION_NAMES = [
  ...['sandbox', 'needsApproval', 'timeoutMs', 'maxTimeoutMs', 'maxJobs', 'jobTimeoutMs', 'maxOutputChars'],
  ...['env', 'baseDir', 'shell'],
];

/** Validates `options`, and applies the defaults. */
export function parseShellOptions(options: ShellToolOptions): ShellSettings {
  validateOptionNames('shellTool()', options, OPTION_NAMES);
  const { maxJobs = 8, jobTimeoutMs = 3_600_000, maxOutputChars = 30_000, env = {}, baseDir = '.', shell } = options;
  validateNumber('timeoutMs of shellTool()', options.timeoutMs, { max: MAX_TIMER_MS });
  validateNumber('maxTimeoutMs of shellTool()', options.maxTimeoutMs, {
    min: options.timeoutMs ?? 1,
    max: MAX_TIMER_MS,
  });
  const { maxTimeoutMs = options.timeoutMs ?? 600_000, timeoutMs = Math.min(120_000, maxTimeoutMs) } = options;
  validateNumber('maxJobs of shellTool()', maxJobs, { min: 0 });
  validateNumber('jobTimeoutMs of shellTool()', jobTimeoutMs, { max: MAX_TIMER_MS });
  validateNumber('maxOutputChars of shellTool()', maxOutputChars, { min: 2, max: 100_000_000 });
  validateOptionTypes('shellTool()', { needsApproval: options.needsApproval }, 'boolean', 'function');
  validateOptionTypes('shellTool()', { env }, 'object');
  validateOptionTypes('shellTool()', { baseDir, shell }, 'string');
  const sandbox = parseSandboxOption('shellTool()', options.sandbox);
  return { sandbox, timeoutMs, maxTimeoutMs, maxJobs, jobTimeoutMs, maxOutputChars, env, baseDir, shell };
}
