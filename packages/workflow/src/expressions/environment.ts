import { createRequire } from 'node:module';
import { KeelsonError } from '@keelson/core';
import { parseJsonExact } from '@keelson/core/extend';
import type { Environment } from '@marcbachmann/cel-js';

/** The limit on the work of one evaluation. A unit is one value, or `CHARS_PER_UNIT` characters. */
export const MAX_COST = 5_000_000;
const CHARS_PER_UNIT = 16;
const MATCH_TIMEOUT_MS = 500;
const MATCH_COST_PER_MS = 5000;

export const VARIABLE_NAMES = ['inputs', 'outputs', 'item', 'index', 'task', 'feedback', 'iteration'] as const;
export type VariableName = (typeof VARIABLE_NAMES)[number];
export type Variables = { readonly [Name in VariableName]?: unknown };

// Evaluation is synchronous, so one counter serves all expressions.
let remainingCost = 0;
let limitError: KeelsonError | undefined;

function chargeCost(cost: number): void {
  remainingCost -= cost;
  if (remainingCost >= 0) return;
  limitError ??= new KeelsonError(
    'limit_exceeded',
    `it exceeds the cost limit of ${MAX_COST} operations. Compute the value in a function step`,
  );
  throw limitError;
}

/** Charges for every part of `value`, once for each path to it. */
function chargeValue<T>(value: T): T {
  const pending: unknown[] = [value];
  while (pending.length > 0) {
    const part = pending.pop();
    if (typeof part === 'string' || part instanceof Uint8Array) chargeCost(1 + part.length / CHARS_PER_UNIT);
    else if (typeof part === 'object' && part !== null) {
      const children = Array.isArray(part) ? part : Object.values(part);
      chargeCost(1 + children.length);
      for (const child of children) if (typeof child === 'object' || typeof child === 'string') pending.push(child);
    }
  }
  return value;
}

/** Runs `evaluate` within `MAX_COST`. */
export function runWithCostLimit(evaluate: () => unknown): unknown {
  [remainingCost, limitError] = [MAX_COST, undefined];
  try {
    // `||`, `&&` and `exists` discard errors, but the counter stays negative, so this throws again.
    return chargeValue(evaluate() ?? null);
  } finally {
    chargeCost(0);
  }
}

let matchScript: { run(pattern: RegExp, text: string): boolean } | undefined;

/** A backtracking pattern can take exponential time, and only `node:vm` can interrupt it. */
function matchWithTimeout(text: string, pattern: string): boolean {
  if (!matchScript) {
    const { Script, createContext } = process.getBuiltinModule('node:vm');
    const [script, context] = [new Script('pattern.test(text)'), createContext()];
    const options = { timeout: MATCH_TIMEOUT_MS };
    matchScript = { run: (pattern, text) => script.runInContext(Object.assign(context, { pattern, text }), options) };
  }
  chargeCost(1);
  // CEL's patterns are RE2's, in which a leading `(?i)` sets a flag.
  const [flagGroup = '', flags] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const startedAt = performance.now();
  try {
    return matchScript.run(new RegExp(pattern.slice(flagGroup.length), flags), text);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') {
      const message = `matches() exceeds the limit of ${MATCH_TIMEOUT_MS} ms. Simplify the pattern`;
      limitError ??= new KeelsonError('limit_exceeded', message);
      chargeCost(Number.POSITIVE_INFINITY);
    }
    throw error;
  } finally {
    // Many quick matches are cheap, and many slow ones are not.
    chargeCost(Math.floor(performance.now() - startedAt) * MATCH_COST_PER_MS);
  }
}

function chargeRange(range: unknown, costPerItem: number): unknown {
  chargeCost(costPerItem * (Array.isArray(range) ? range.length : Object.keys(Object(range)).length));
  return range;
}

function checkFinite(value: number): number {
  if (Number.isFinite(value)) return value;
  throw new Error('division by zero');
}

function parseJsonText(text: string): unknown {
  const value = parseJsonExact(text);
  if (value === undefined) throw new Error('the argument of fromJson() is not JSON');
  return value;
}

/**
 * Loads the library on first use, and synchronously, as a `Config` loads. The build bundles a literal `require` and defers
 * its evaluation. The source runs as an ES module, which has none.
 */
const loadLibrary = (): typeof import('@marcbachmann/cel-js') =>
  typeof require === 'function'
    ? require('@marcbachmann/cel-js')
    : createRequire(import.meta.url)('@marcbachmann/cel-js');

let environment: Environment | undefined;

/** The functions that start with `_` are inserted by `translateExpression`. */
export function getEnvironment(): Environment {
  if (environment) return environment;
  const library = loadLibrary();
  environment = new library.Environment({
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
    limits: { maxDepth: 1000 },
  })
    .registerOperator('double % double', (a: number, b: number) => a % b)
    .registerFunction('fromJson(string): dyn', parseJsonText)
    .registerFunction('toJson(dyn): string', (value: unknown) => JSON.stringify(value))
    .registerFunction('_number(dyn): double', (value: bigint) => Number(value))
    .registerFunction('_finite(double): double', checkFinite)
    .registerFunction('_charge(dyn): dyn', chargeValue)
    .registerFunction('_chargeList(dyn): dyn', (value: unknown) => (Array.isArray(value) ? chargeValue(value) : value))
    .registerFunction('_chargeSize(dyn): dyn', (value: unknown) => (Array.isArray(value) ? value : chargeValue(value)))
    .registerFunction('_range(dyn, double): dyn', chargeRange)
    .registerFunction('_matches(string, string): bool', matchWithTimeout);
  for (const name of VARIABLE_NAMES) environment.registerVariable(name, 'dyn');
  return environment;
}
