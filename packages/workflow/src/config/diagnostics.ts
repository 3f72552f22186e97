import { KeelsonError } from '@keelson/core';
import { formatSuggestion } from '@keelson/core/extend';

export type Path = readonly (string | number)[];

export interface Problem {
  /** The path in the settings, as in `agents[0].role`. */
  readonly path: string;
  readonly message: string;
  /** Absent if the settings came from an object. `line` and `column` start at 1. */
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
}

/** A validation error that has no file position yet. `Problem` is its public form. */
export interface Diagnostic {
  readonly path: Path;
  readonly message: string;
  /** Whether the error is in the key rather than in its value. */
  readonly isKeyError?: boolean;
  readonly isUnknownKey?: boolean;
  /** The part of a long value that is at fault. */
  readonly excerpt?: string;
}

export const formatPath = (path: Path): string =>
  path.map((segment, i) => (typeof segment === 'number' ? `[${segment}]` : i > 0 ? `.${segment}` : segment)).join('');

export function formatProblem({ file, line, column, path, message }: Problem, label = ''): string {
  const location = file === undefined ? path : line === undefined ? file : `${file}:${line}:${column}`;
  return `${location && `${location}: `}${label}${message}`;
}

const MAX_LISTED_NAMES = 15;
/** Comparing each of thousands of unknown ids with every id would take minutes. */
export const MAX_SUGGESTIONS = 50;

export const suggestName = (name: string, known: readonly string[], plural: string): string =>
  formatSuggestion(name, known, plural, MAX_LISTED_NAMES);

/** Invalid settings. The message has one line for each problem. */
export class ConfigError extends KeelsonError {
  override name = 'ConfigError';
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    super('invalid_config', problems.map((problem) => formatProblem(problem)).join('\n'));
    this.problems = problems;
  }
}
