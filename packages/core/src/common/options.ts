import { createDetailedError, KeelsonError } from './errors.ts';
import { isObject } from './json.ts';
import { formatList } from './text.ts';

function getEditDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const replace = (row[j] as number) + (a[i] === b[j] ? 0 : 1);
      next.push(Math.min(replace, (row[j + 1] as number) + 1, (next[j] as number) + 1));
    }
    row = next;
  }
  return row[b.length] as number;
}

/** Returns the name in `known` with the smallest edit distance to `name`, if it is a plausible misspelling. */
export function findClosestName(name: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let limit = Math.min(name.length - 1, Math.max(2, Math.floor(name.length / 3)));
  for (const candidate of known) {
    if (Math.abs(candidate.length - name.length) > limit) continue;
    const distance = getEditDistance(name.toLowerCase(), candidate.toLowerCase());
    if (distance <= limit) [best, limit] = [candidate, distance - 1];
  }
  return best;
}

/** Suggests a replacement for an unknown `name`: the closest name, or else up to `maxCount` of `known`. */
export function formatSuggestion(
  name: string,
  known: readonly string[],
  plural: string,
  maxCount = known.length,
): string {
  const suggestion = name.length <= 200 ? findClosestName(name, known) : undefined;
  if (suggestion) return `Did you mean "${suggestion}"?`;
  return known.length === 0 ? `There are no ${plural}.` : `The ${plural} are ${formatList(known, maxCount)}.`;
}

/** Throws `invalid_config` unless `condition` is truthy. `message` states what to change. */
export function assertConfig(condition: unknown, message: string): asserts condition {
  if (!condition) throw new KeelsonError('invalid_config', message);
}

/** Creates an `invalid_config` error about one option. `reason` continues the sentence, and names no option. */
export const createOptionError = (option: string, reason: string): KeelsonError =>
  createDetailedError('invalid_config', `${option} ${reason}`, { option, reason });

/**
 * For a wrapper that exposes options under other names: restates an option error with the name that `names` maps its
 * option to. Returns any other error unchanged.
 */
export function renameOption(error: unknown, names: Readonly<Record<string, string>>): unknown {
  if (!KeelsonError.is(error)) return error;
  const { option, reason } = error.details ?? {};
  if (typeof option !== 'string' || !Object.hasOwn(names, option)) return error;
  const details = { option: names[option], reason };
  return new KeelsonError(error.code, `${details.option} ${reason}`, { details, cause: error });
}

/** Throws if `options` has a key that is not in `known`. `subject` names the call, as in `openai()`. */
export function validateOptionNames(subject: string, options: unknown, known: readonly string[]): void {
  if (options === undefined) return;
  if (!isObject(options)) {
    throw new KeelsonError('invalid_config', `${subject} takes an object of options: ${known.join(', ')}.`);
  }
  for (const name in options) {
    if (known.includes(name)) continue;
    throw new KeelsonError(
      'invalid_config',
      `${subject} has no option "${name}". ${formatSuggestion(name, known, 'options')}`,
    );
  }
}

/** Node's timers fire immediately for a longer delay. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Throws if `value` is defined and is not a number in range: by default, an integer of at least 1. */
export function validateNumber(
  name: string,
  value: unknown,
  { min = 1, max = Number.POSITIVE_INFINITY, integer = true } = {},
): void {
  if (value === undefined) return;
  if (typeof value === 'number' && value >= min && value <= max && (!integer || Math.floor(value) === value)) return;
  const range = Number.isFinite(max) ? `from ${min} to ${max}` : `of at least ${min}`;
  const actual = typeof value === 'number' ? value : `a value of type ${typeof value}`;
  throw createOptionError(name, `must be ${integer ? 'an integer' : 'a number'} ${range}, not ${actual}.`);
}

const TYPES = {
  boolean: ['true or false', (value) => typeof value === 'boolean'],
  function: ['a function', (value) => typeof value === 'function'],
  string: ['a string', (value) => typeof value === 'string'],
  object: ['an object', isObject],
  'list of strings': [
    'a list of strings',
    (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
  ],
} satisfies Record<string, [description: string, isMatch: (value: unknown) => boolean]>;

/** Throws if a value in `options` is defined and has none of `types`. */
export function validateOptionTypes(
  subject: string,
  options: Record<string, unknown>,
  ...types: (keyof typeof TYPES)[]
): void {
  for (const name in options) {
    const value = options[name];
    if (value === undefined || types.some((type) => TYPES[type][1](value))) continue;
    throw createOptionError(name, `of ${subject} must be ${types.map((type) => TYPES[type][0]).join(', or ')}.`);
  }
}

/** Returns `value`, or throws if it lacks one of `methods`. */
export function validateMethods<T>(subject: string, value: T, methods: readonly string[]): T {
  const missing = methods.filter(
    (method) => typeof (value as Record<string, unknown> | undefined)?.[method] !== 'function',
  );
  assertConfig(missing.length === 0, `${subject} needs an object that has ${missing.join('(), ')}().`);
  return value;
}

export function validateSignal(signal: AbortSignal | undefined): void {
  assertConfig(
    !signal || typeof signal.addEventListener === 'function',
    'options.signal must be an AbortSignal, such as controller.signal.',
  );
}
