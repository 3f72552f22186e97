import { assertConfig, formatList, validateNumber, validateOptionTypes } from '@keelson/core/extend';
import type { ObservedToolCall, ParsedCase, Scorer } from '../types/case.ts';
import { createScorer, type Expectation, parseList, quoteValue, type ScorerOptions, toScore } from './create-scorer.ts';
import { findPartialDifference } from './json.ts';

const STATUSES = ['succeeded', 'failed', 'not-run', 'waiting', 'unknown'] satisfies ObservedToolCall['status'][];
const MAX_LISTED_CALLS = 10;

export interface ToolCallOptions extends ScorerOptions {
  /** Counts only the calls that have these arguments, among others. */
  readonly arguments?: Readonly<Record<string, unknown>> | ((evaluationCase: ParsedCase) => object | undefined);
  /** Counts only the calls with this status. By default, every call that a model requested counts. */
  readonly status?: ObservedToolCall['status'];
}

export interface ToolCalledOptions extends ToolCallOptions {
  /** The exact number of calls. The default is at least one. */
  readonly times?: number;
}

const describeCalls = (descriptions: readonly string[]) =>
  descriptions.length === 0 ? 'No tool was called.' : `The calls were ${formatList(descriptions, MAX_LISTED_CALLS)}.`;

function createCallCountScorer(
  type: string,
  toolName: Expectation<string> | undefined,
  options: ToolCallOptions,
  times: number | undefined,
  otherOptionNames: readonly string[] = [],
): Scorer {
  const { arguments: selectArguments, status } = options ?? {};
  validateOptionTypes(`${type}()`, { 'The tool name': toolName }, 'string', 'function');
  validateOptionTypes(`${type}()`, { arguments: selectArguments }, 'object', 'function');
  assertConfig(!status || STATUSES.includes(status), `status of ${type}() must be one of ${STATUSES.join(', ')}.`);
  return createScorer({
    type,
    defaultName: typeof toolName === 'string' ? `${type}(${toolName})` : type,
    options,
    optionNames: ['arguments', 'status', ...otherOptionNames],
    expected: toolName,
    score(name, input) {
      const { toolCalls } = input.result;
      const expectedArguments = typeof selectArguments === 'function' ? selectArguments(input) : selectArguments;
      const callCount = toolCalls.filter(
        (call) =>
          call.name === name &&
          (!status || call.status === status) &&
          !(expectedArguments && findPartialDifference(expectedArguments, call.arguments)),
      ).length;
      if (times === undefined ? callCount > 0 : callCount === times) return 1;
      const descriptions = toolCalls.map((call) =>
        call.name === name ? `${name}(${quoteValue(call.arguments)}): ${call.status}` : call.name,
      );
      return toScore(
        `Matching calls of ${name}: ${callCount}, expected ${times ?? 'at least 1'}. ${describeCalls(descriptions)}`,
      );
    },
  });
}

/**
 * Passes if a model called the tool, in any turn or sub-agent. The default tool is the `expected` of each case.
 *
 * @example toolCalled('refund', { arguments: { orderId: '1001' }, status: 'succeeded' })
 */
export function toolCalled(toolName?: Expectation<string>, options: ToolCalledOptions = {}): Scorer {
  validateNumber('times of toolCalled()', options?.times, { min: 0 });
  return createCallCountScorer('toolCalled', toolName, options, options?.times, ['times']);
}

/** Passes if no model called the tool. */
export const toolNotCalled = (toolName?: Expectation<string>, options: ToolCallOptions = {}): Scorer =>
  createCallCountScorer('toolNotCalled', toolName, options, 0);

export interface ToolOrderOptions extends ScorerOptions {
  /** Allows no other calls. */
  readonly exact?: boolean;
}

/**
 * Passes if the tools were called in this order, with any other calls between them. An empty list expects no call.
 *
 * @example toolOrder(['get_order', 'refund'])
 */
export function toolOrder(toolNames?: Expectation<readonly string[] | string>, options: ToolOrderOptions = {}): Scorer {
  validateOptionTypes('toolOrder()', { 'The tool names': toolNames }, 'list of strings', 'string', 'function');
  validateOptionTypes('toolOrder()', { exact: options?.exact }, 'boolean');
  return createScorer({
    type: 'toolOrder',
    options,
    optionNames: ['exact'],
    expected: toolNames,
    score(specified, { result }) {
      const expected = parseList(specified);
      const actual = result.toolCalls.map(({ name }) => name);
      const matchedCount = actual.reduce((count, name) => (name === expected[count] ? count + 1 : count), 0);
      const hasExtraCalls = (options.exact || expected.length === 0) && actual.length > expected.length;
      return toScore(
        (matchedCount < expected.length || hasExtraCalls) &&
          `Expected ${expected.join(', ') || 'no call'}. ${describeCalls(actual)}`,
      );
    },
  });
}
