import { KeelsonError } from '@keelson/core';
import { getErrorMessage } from '@keelson/core/extend';
import { ConfigError } from '@keelson/workflow';
import { CommanderError } from 'commander';
import { EXIT } from './exit-codes.ts';
import { formatEscapedJson, printStderr, printStdout } from './terminal/output.ts';

const SETUP_ERROR_CODES = [
  'invalid_config',
  'invalid_input',
  'authentication',
  'missing_dependency',
  'nothing_to_resume',
  'crew_mismatch',
  'embedder_mismatch',
  'run_not_found',
  'temporal_unreachable',
];

/** Returns the `error` field of the `--json` output. */
export function toErrorJson(error: unknown): object {
  const message = getErrorMessage(error);
  if (error instanceof CommanderError) return { code: 'invalid_input', message, details: {} };
  if (!KeelsonError.is(error)) return { code: 'unexpected', message, details: {} };
  const problems = error instanceof ConfigError ? error.problems : undefined;
  return { code: error.code, message, details: { problems, ...error.details } };
}

/** Prints the error that ended a command, and returns the exit code. */
export function reportError(error: unknown, { json }: { readonly json: boolean }): number {
  if (json) printStdout(`${formatEscapedJson({ status: 'failed', error: toErrorJson(error) })}\n`);
  // Commander has printed its own message.
  if (error instanceof CommanderError) return EXIT.invalid;
  if (!KeelsonError.is(error)) {
    printStderr((error instanceof Error && error.stack) || String(error));
    return EXIT.failed;
  }
  printStderr(error.message);
  return SETUP_ERROR_CODES.includes(error.code) ? EXIT.invalid : EXIT.failed;
}
