import { type Command, InvalidArgumentError } from 'commander';

export interface EvalFlags {
  readonly json?: boolean;
  readonly junit?: string;
  readonly output?: string;
  readonly baseline?: string;
  /** By scorer name, or `*` for a flag without one. */
  readonly threshold?: Readonly<Record<string, number>>;
  readonly case?: string;
  readonly repeats?: number;
  readonly concurrency?: number;
  readonly budget?: number;
  readonly resume?: boolean;
}

function parseNumber(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number, such as 2 or 0.9.');
}

function addThreshold(text: string, thresholds: EvalFlags['threshold']): EvalFlags['threshold'] {
  const separatorIndex = text.lastIndexOf('=');
  const name = separatorIndex === -1 ? '*' : text.slice(0, separatorIndex);
  return { ...thresholds, [name]: parseNumber(text.slice(separatorIndex + 1)) };
}

/** Declares `keelson eval`, without its action. */
export const addEvalCommand = (
  program: Command,
  rejectRepeatedValue: (value: string, previous?: string) => string,
): Command =>
  program
    .command('eval')
    .description('run evaluations, and check their scores')
    .argument('[paths...]', 'evaluation files, or directories with *.eval.ts files (default: .)')
    .option('--threshold <[scorer=]min>', 'the minimum mean of all scorers, or of one (repeatable)', addThreshold)
    .option(
      '--baseline <file>',
      'fail on a significant regression from this report, or from "latest"',
      rejectRepeatedValue,
    )
    .option('-o, --output <file>', 'also write the report to this file, for use as a baseline', rejectRepeatedValue)
    .option('--json', 'print the reports as JSON')
    .option('--junit <file>', 'write JUnit XML to this file', rejectRepeatedValue)
    .option('--case <text>', 'run only the cases whose name contains this text', rejectRepeatedValue)
    .option('--repeats <n>', 'the number of trials of each case', parseNumber)
    .option('--concurrency <n>', 'the number of trials in progress', parseNumber)
    .option('--budget <usd>', 'the ceiling on the cost of each evaluation', parseNumber)
    .option('--resume', 'reuse the completed trials of an interrupted evaluation');
