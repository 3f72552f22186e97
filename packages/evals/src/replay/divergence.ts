import { KeelsonError } from '@keelson/core';
import { getErrorMessage } from '@keelson/core/extend';
import { type Difference, formatDifference } from '../differences/difference.ts';

export interface Divergence extends Difference {
  /** One sentence, without its period. */
  readonly reason: string;
  /** The index of the recorded message in its log. */
  readonly position: number;
  /** The failure of the run that should have stored that message. */
  readonly cause?: unknown;
}

/** `subagentPath` has the names of the tools that lead from the session to the log. */
export function createDivergenceError(divergence: Divergence, subagentPath: readonly string[]): KeelsonError {
  const { reason, position, path, expected, actual, cause } = divergence;
  const owner = subagentPath.length > 0 ? ` of the sub-agent ${subagentPath.join(' > ')}` : '';
  const lines = [
    `The replay diverged at ${path}${owner}: ${reason}.`,
    formatDifference(divergence, ['recorded', 'replayed']),
    ...(cause ? [`The run failed: ${getErrorMessage(cause)}`] : []),
  ];
  const details = { reason, subagentPath, position, path, expected, actual };
  return new KeelsonError('replay_diverged', lines.join('\n'), { details, ...(cause !== undefined && { cause }) });
}
