import { isObject, isRawNumber, validateOptionTypes } from '@keelson/core/extend';
import { toText } from '../cases/text.ts';
import type { Scorer } from '../types/case.ts';
import { createExpectationError, createScorer, type ExpectationOptions, quoteValue, toScore } from './create-scorer.ts';

type Text = string | number | boolean;

export interface TextScorerOptions<T> extends ExpectationOptions<T> {
  readonly ignoreCase?: boolean;
}

/** Returns a function that makes equivalent texts equal. */
function createNormalizer(type: string, options: TextScorerOptions<unknown>): (value: unknown) => string {
  validateOptionTypes(`${type}()`, { ignoreCase: options?.ignoreCase }, 'boolean');
  return (value) => {
    if ((isObject(value) && !isRawNumber(value)) || Array.isArray(value)) throw createExpectationError('text', value);
    const text = toText(value).replaceAll('\r\n', '\n').normalize().trim();
    return options.ignoreCase ? text.toLowerCase() : text;
  };
}

const OPTION_NAMES = ['expected', 'ignoreCase'];

/** Passes if the final response equals the expected text, apart from surrounding whitespace. */
export function exact(options: TextScorerOptions<Text> = {}): Scorer {
  const normalizeText = createNormalizer('exact', options);
  return createScorer({
    type: 'exact',
    options,
    optionNames: OPTION_NAMES,
    expected: options?.expected,
    score: (expected, { result: { finalResponse } }) =>
      toScore(
        normalizeText(finalResponse) !== normalizeText(expected) &&
          `Expected ${quoteValue(expected)}, received ${quoteValue(finalResponse)}.`,
      ),
  });
}

/**
 * Passes if the final response contains the expected text, matches the expected pattern, or does so for each of a list.
 *
 * @example contains({ expected: ['$48', /\brefund/i] })
 */
export function contains(options: TextScorerOptions<Text | RegExp | readonly (Text | RegExp)[]> = {}): Scorer {
  const normalizeText = createNormalizer('contains', options);
  return createScorer({
    type: 'contains',
    options,
    optionNames: OPTION_NAMES,
    expected: options?.expected,
    score(expected, { result: { finalResponse } }) {
      const items = [expected].flat();
      // Every response contains the empty text.
      if (items.length === 0 || items.some((item) => !(item instanceof RegExp) && normalizeText(item) === ''))
        throw createExpectationError('non-empty text', expected);
      const response = normalizeText(finalResponse);
      const missingItems = items.filter((item) =>
        item instanceof RegExp ? finalResponse.search(item) === -1 : !response.includes(normalizeText(item)),
      );
      return toScore(missingItems.length > 0 && `The response lacks ${missingItems.map(quoteValue).join(', ')}.`);
    },
  });
}
