import { KeelsonError } from '@keelson/core';
import {
  assertConfig,
  getErrorMessage,
  isObject,
  parseDecision,
  validateOptionNames,
  validateOptionTypes,
} from '@keelson/core/extend';
import type { Case, Resolutions, Turn } from '../types/case.ts';

export const CASE_FIELDS = ['name', 'input', 'turns', 'expected', 'context', 'approvals', 'answers', 'metadata'];

/** Calls `operation`, and adds `location` to the message of what it throws. */
export function withLocation<T>(location: string, operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    throw new KeelsonError('invalid_config', `${location}: ${getErrorMessage(cause)}`, { cause });
  }
}

function validateResolutions({ approvals, answers }: Resolutions): void {
  validateOptionTypes('a case', { approvals }, 'boolean', 'object', 'function');
  validateOptionTypes('a case', { answers }, 'object', 'function');
  if (typeof approvals !== 'object') return;
  for (const decision of Object.values(approvals)) if (decision !== undefined) parseDecision(decision);
}

function parseTurn(turn: string | Turn, defaults: Resolutions): Turn {
  const fields = isObject(turn) ? turn : { input: turn };
  validateOptionNames('A turn', fields, ['input', 'approvals', 'answers']);
  const { input, approvals = defaults.approvals, answers = defaults.answers } = fields as Turn;
  assertConfig(input !== undefined, 'A case needs an input, or turns that each have one.');
  validateResolutions({ approvals, answers });
  return { input, approvals, answers };
}

/** Validates a case, and returns its turns, each with the resolutions that apply to it. */
export function parseTurns(evaluationCase: Case): Turn[] {
  validateOptionNames('A case', evaluationCase ?? null, [...CASE_FIELDS, 'scorers']);
  const { name, input, turns, metadata } = evaluationCase;
  validateOptionTypes('a case', { name }, 'string');
  validateOptionTypes('a case', { metadata }, 'object');
  if (turns === undefined) return [parseTurn({ input }, evaluationCase)];
  assertConfig(input === undefined, 'A case has either input or turns, not both.');
  assertConfig(Array.isArray(turns) && turns.length > 0, 'turns of a case must be a non-empty list.');
  return turns.map((turn) => parseTurn(turn, evaluationCase));
}
