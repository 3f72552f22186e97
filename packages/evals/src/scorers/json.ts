import { isObject, isRawNumber, parseJsonExact, validateOptionTypes } from '@keelson/core/extend';
import { getOwnValue } from '../cases/records.ts';
import { toText } from '../cases/text.ts';
import { type Difference, findDifference } from '../differences/difference.ts';
import type { Scorer, TrialResult } from '../types/case.ts';
import { createExpectationError, createScorer, type ExpectationOptions, quoteValue, toScore } from './create-scorer.ts';

export interface JsonMatchOptions extends ExpectationOptions<string | number | boolean | object | null> {
  /** Ignores the fields that the expected objects lack. */
  readonly partial?: boolean;
}

const CODE_BLOCK = /^```(?:json)?\n(.*)\n```$/is;

/** Returns `actual` without the fields that the corresponding objects of `expected` lack. */
function selectFields(actual: unknown, expected: unknown): unknown {
  if (Array.isArray(actual) && Array.isArray(expected))
    return actual.map((item, index) => selectFields(item, expected[index]));
  if (!isObject(actual) || !isObject(expected) || isRawNumber(actual)) return actual;
  const keys = Object.keys(expected).filter((key) => expected[key] !== undefined);
  return Object.fromEntries(keys.map((key) => [key, selectFields(getOwnValue(actual, key), expected[key])]));
}

export const findPartialDifference = (expected: unknown, actual: unknown): Difference | undefined =>
  findDifference(expected, selectFields(actual, expected));

/** Converts values such as dates to the JSON that represents them. */
const normalizeJson = (value: unknown) => (typeof value === 'string' ? value : parseJsonExact(toText(value)));

function getActualValue({ output, finalResponse }: TrialResult): unknown {
  if (output !== undefined && typeof output !== 'string') return normalizeJson(output);
  const text = finalResponse.trim();
  const parsed = parseJsonExact(CODE_BLOCK.exec(text)?.[1] ?? text);
  return parsed === undefined ? output : parsed;
}

/**
 * Passes if the output, or the final response as JSON, equals the expected value. Expected text is parsed as JSON.
 *
 * @example jsonMatch({ expected: { intent: 'refund' }, partial: true })
 */
export function jsonMatch(options: JsonMatchOptions = {}): Scorer {
  validateOptionTypes('jsonMatch()', { partial: options?.partial }, 'boolean');
  return createScorer<unknown>({
    type: 'jsonMatch',
    options,
    optionNames: ['expected', 'partial'],
    expected: options?.expected,
    score(specified, { result }) {
      const parsed = parseJsonExact(toText(specified));
      if (parsed === undefined && /^\s*[[{]/.test(String(specified))) throw createExpectationError('JSON', specified);
      const expected = parsed === undefined ? specified : parsed;
      const actual = getActualValue(result);
      if (actual === undefined) return toScore('The response is not JSON.');
      const difference = options.partial ? findPartialDifference(expected, actual) : findDifference(expected, actual);
      return toScore(
        difference &&
          `${difference.path || 'The value'}: expected ${quoteValue(difference.expected)}, received ${quoteValue(difference.actual)}.`,
      );
    },
  });
}
