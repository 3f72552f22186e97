import { isObject } from '../common/json.ts';
import { assertConfig, validateMethods, validateOptionNames } from '../common/options.ts';
import type { Action, Guard } from '../guards/guard.ts';
import type { ReasoningEffort, ToolChoice } from '../types/provider.ts';

const ACTION_TYPES: readonly Action['type'][] = ['input', 'tool-call', 'tool-result', 'output'];
const REASONING_EFFORTS: readonly ReasoningEffort[] = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh'];

export const MAX_TOKENS_RANGE = { max: Number.MAX_SAFE_INTEGER };
export const TEMPERATURE_RANGE = { min: 0, max: 2, integer: false };

/** Returns `undefined` for `auto`. */
export function parseToolChoice(choice: ToolChoice | 'auto'): ToolChoice | undefined {
  if (choice === 'auto') return undefined;
  if (choice === 'none' || choice === 'required') return choice;
  assertConfig(
    isObject(choice) && typeof choice.name === 'string',
    `toolChoice must be 'auto', 'none', 'required' or { name }, not ${JSON.stringify(choice)}.`,
  );
  validateOptionNames('toolChoice', choice, ['name']);
  return { name: choice.name };
}

export function validateWorkingDirectory(path: string): string {
  assertConfig(typeof path === 'string' && path, 'workingDirectory() needs a path.');
  return path;
}

export function validateCallback<T>(subject: string, value: T): T {
  assertConfig(typeof value === 'function', `${subject} needs a function.`);
  return value;
}

/** Returns `undefined` for a blank prompt. */
export function normalizeSystemPrompt(system: string): string | undefined {
  assertConfig(typeof system === 'string', 'The system prompt must be a string.');
  return system.trim() ? system : undefined;
}

export function validateGuard(guard: Guard): Guard {
  const { name, on } = validateMethods('guard()', guard, ['check']);
  assertConfig(
    Array.isArray(on) && on.length > 0 && on.every((type) => ACTION_TYPES.includes(type)),
    `The guard "${name}" needs on: a list of one or more of ${ACTION_TYPES.join(', ')}.`,
  );
  return guard;
}

export function validateReasoningEffort(effort: ReasoningEffort): ReasoningEffort {
  assertConfig(REASONING_EFFORTS.includes(effort), `reasoning() needs one of ${REASONING_EFFORTS.join(', ')}.`);
  return effort;
}
