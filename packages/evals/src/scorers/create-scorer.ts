import { KeelsonError } from '@keelson/core';
import { isObject, parseJsonExact, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import { toSingleLine, toText } from '../cases/text.ts';
import type { ParsedCase, Scorer, ScorerInput } from '../types/case.ts';

export interface ScorerOptions {
  /** The key of the score in a report. */
  readonly name?: string;
}

/** A value, or a function that selects it from a case. A case for which it is `undefined` is not scored. */
export type Expectation<T> = T | ((evaluationCase: ParsedCase) => T | undefined);

export interface ExpectationOptions<T> extends ScorerOptions {
  /** The default is the `expected` of each case. */
  readonly expected?: Expectation<T>;
}

interface ScorerDefinition<T> {
  /** The name of the function that creates the scorer. */
  readonly type: string;
  readonly defaultName?: string;
  readonly options: ScorerOptions;
  /** The options other than `name`. */
  readonly optionNames?: readonly string[];
  readonly expected: Expectation<T> | undefined;
  score(expected: T, input: ScorerInput): ReturnType<Scorer['score']>;
}

/** Creates a scorer that applies to the cases for which its expectation has a value. */
export function createScorer<T>(definition: ScorerDefinition<T>): Scorer {
  const { type, defaultName = type, options, optionNames = [], expected, score } = definition;
  validateOptionNames(`${type}()`, options, ['name', ...optionNames]);
  validateOptionTypes(`${type}()`, { name: options.name }, 'string');
  function getExpected(evaluationCase: ParsedCase): T | undefined {
    if (typeof expected === 'function') return (expected as (selected: ParsedCase) => T | undefined)(evaluationCase);
    return expected === undefined ? evaluationCase.expected : expected;
  }
  return {
    name: options.name ?? defaultName,
    settings: [type, options, expected],
    appliesTo: (evaluationCase) => getExpected(evaluationCase) !== undefined,
    score: (input) => score(getExpected(input) as T, input),
  };
}

/** Returns a passing score, or a failing one with `reason`. */
export const toScore = (reason: string | undefined | false) => (reason ? { score: 0, reason } : 1);

export const quoteValue = (value: unknown): string =>
  toSingleLine(value instanceof RegExp || value === undefined ? String(value) : JSON.stringify(value), 200);

export const createExpectationError = (expectedForm: string, value: unknown): KeelsonError =>
  new KeelsonError('invalid_input', `The expected value must be ${expectedForm}, not ${quoteValue(value)}.`);

/** Accepts a list, or the text of a spreadsheet's cell: a JSON array, or items between commas, semicolons or lines. */
export function parseList(value: unknown): string[] {
  const parsed = typeof value === 'string' && value.startsWith('[') ? parseJsonExact(value) : value;
  if (Array.isArray(parsed)) return parsed.map(toText);
  if (isObject(value)) throw createExpectationError('a list', value);
  return toText(value)
    .split(/[,;\n]/)
    .map((item) => item.trim())
    .filter(Boolean);
}
