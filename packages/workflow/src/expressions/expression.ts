import { KeelsonError } from '@keelson/core';
import { getErrorMessage, isRawNumber } from '@keelson/core/extend';
import { getEnvironment, runWithCostLimit, VARIABLE_NAMES, type Variables } from './environment.ts';
import { type Reference, translateExpression } from './translate.ts';

const MAX_SOURCE_CHARS = 4000;
const MAX_QUOTED_CHARS = 100;
/** The logical and equality operators of Python, SQL and JavaScript that CEL does not have. */
const FOREIGN_OPERATOR = /(?:^|\s)(?:and|or|not|=|[=!]==)\s/i;

/** The library's message has more lines, which quote the translated source. */
const getReason = (error: unknown) =>
  (getErrorMessage(error).split('\n')[0] as string).slice(0, 300).replace(/dyn<(\w+)>/g, '$1');

/** A compiled CEL expression. */
export class Expression {
  readonly source: string;
  readonly references: readonly Reference[];
  readonly #program: (variables: Variables) => unknown;

  /** Throws if `source` is invalid. The names in `references` are left for the caller to check. */
  constructor(source: string) {
    this.source = source.trim();
    try {
      if (source.length > MAX_SOURCE_CHARS) throw new Error(`it exceeds the limit of ${MAX_SOURCE_CHARS} characters`);
      const environment = getEnvironment();
      const translation = translateExpression(environment.parse(this.source).ast);
      const program = environment.parse(translation.source);
      const { error } = program.check();
      const hasUnknownVariable = translation.references.some(({ variable }) => !isVariableName(variable));
      if (error && !hasUnknownVariable) throw error;
      this.references = translation.references;
      this.#program = program;
    } catch (error) {
      const hasForeignOperator = FOREIGN_OPERATOR.test(source.slice(0, MAX_SOURCE_CHARS));
      const hint = hasForeignOperator ? ' The operators in CEL are &&, ||, ! and ==.' : '';
      const message = `The expression ${this.#quotedSource} is invalid: ${getReason(error)}.${hint}`;
      throw new KeelsonError('invalid_config', message);
    }
  }

  readsVariable(name: string): boolean {
    return this.references.some(({ variable }) => variable === name);
  }

  /** Returns a JSON value. Throws `expression_failed` or `limit_exceeded`. */
  evaluate(variables: Variables): unknown {
    try {
      return toJsonValue(runWithCostLimit(() => this.#program(variables)));
    } catch (error) {
      const code = KeelsonError.hasCode(error, 'limit_exceeded') ? 'limit_exceeded' : 'expression_failed';
      const skippedId = this.references.find(
        ({ variable, fields: [id = ''] }) => variable === 'outputs' && !Object.hasOwn(Object(variables.outputs), id),
      )?.fields[0];
      const hint = skippedId ? ` "${skippedId}" was skipped: test it with has().` : '';
      throw new KeelsonError(code, `The expression ${this.#quotedSource} failed: ${getReason(error)}.${hint}`);
    }
  }

  /** `key` names the setting in an error. */
  evaluateCondition(variables: Variables, key: string): boolean {
    const value = this.evaluate(variables);
    if (typeof value === 'boolean') return value;
    throw this.#createTypeError(key, 'true or false', value);
  }

  evaluateList(variables: Variables, key: string): readonly unknown[] {
    const value = this.evaluate(variables);
    if (Array.isArray(value)) return value;
    throw this.#createTypeError(key, 'a list', value);
  }

  #createTypeError(key: string, expected: string, value: unknown): KeelsonError {
    const type = Array.isArray(value) ? 'a list' : typeof value === 'object' ? 'a map' : `a ${typeof value}`;
    const message = `${key} must be ${expected}, but ${this.#quotedSource} is ${value === null ? 'null' : type}.`;
    return new KeelsonError('expression_failed', message);
  }

  get #quotedSource(): string {
    return `\`${this.source.length > MAX_QUOTED_CHARS ? `${this.source.slice(0, MAX_QUOTED_CHARS)}…` : this.source}\``;
  }
}

export const isVariableName = (name: string): boolean => (VARIABLE_NAMES as readonly string[]).includes(name);

function toJsonValue(value: unknown): unknown {
  if (typeof value === 'number' && !Number.isFinite(value)) throw new Error(`${value} is not a JSON number`);
  if (typeof value !== 'object' || value === null || isRawNumber(value)) return value;
  if (Array.isArray(value)) return value.map(toJsonValue);
  if (value instanceof Date) return value.toISOString();
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== Object.prototype && prototype !== null) throw new Error('its result is not a JSON value');
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, toJsonValue(field)]));
}
