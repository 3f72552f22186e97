import type { CodeKeywordDefinition, SchemaValidateFunction } from 'ajv';
import { _, Ajv2020, type ErrorObject } from 'ajv/dist/2020.js';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { type CoreFunctions, findDuplicateError, getErrorDepth } from './keyword-checks.ts';
import type { LinkedNode, LinkedSchema, Subschema } from './link-schema.ts';
import { isMultipleOf } from './multiple-of.ts';
import { loadMatchers, type Matcher, PatternLimitError } from './pattern-matchers.ts';
import type { ValidationResult } from './schema.ts';
import { createUnevaluatedChecks } from './unevaluated.ts';

/** Returns the errors of `value`, or `undefined` if validation follows more than `steps` references. */
type Search = (value: unknown, steps: number) => readonly ErrorObject[] | undefined;

const MAX_STEPS_FOR_ALL_ERRORS = 2000;
const MAX_STEPS_FOR_FIRST_ERROR = 1_000_000;
const EXTRA_STEPS_PER_CHAR = 100;
const STEP_LIMIT_EXCEEDED = Symbol();
const COMPLEXITY_LIMIT_MESSAGE = 'the value nests too many alternatives to be checked; nest it less deeply';

/**
 * With `allErrors`, ajv evaluates each union branch completely, which takes exponential time on a recursive schema.
 * Above `MAX_STEPS_FOR_ALL_ERRORS`, a validator that exits each branch at its first error is used instead.
 */
export async function compile(
  schema: LinkedSchema,
  core: CoreFunctions,
): Promise<(value: unknown) => ValidationResult> {
  const matchers = await loadMatchers(schema.patterns, core.toRegExp);
  const findAllErrors = compileSearch(schema, matchers, core, true);
  let search: Search | undefined;
  function findFirstErrors(value: unknown) {
    search ??= compileSearch(schema, matchers, core, false);
    const errors = search(value, MAX_STEPS_FOR_FIRST_ERROR + EXTRA_STEPS_PER_CHAR * JSON.stringify(value).length);
    // The deepest error most likely belongs to the intended branch.
    return errors?.toSorted((a, b) => getErrorDepth(b) - getErrorDepth(a));
  }
  return (value) => {
    try {
      const errors = findAllErrors(value, MAX_STEPS_FOR_ALL_ERRORS) ?? findFirstErrors(value);
      return errors?.length === 0 ? { value } : { errors: errors?.map(formatError) ?? [COMPLEXITY_LIMIT_MESSAGE] };
    } catch (error) {
      if (error instanceof PatternLimitError) return { errors: [error.message] };
      throw error;
    }
  };
}

function compileSearch(
  schema: LinkedSchema,
  matchers: ReadonlyMap<string, Matcher>,
  core: CoreFunctions,
  allErrors: boolean,
): Search {
  const getMatcher = (pattern: string) => matchers.get(pattern) as Matcher;
  // An instance retains every schema that it compiles, so each schema gets its own.
  const ajv = new Ajv2020({
    meta: false,
    validateSchema: false,
    strict: false,
    strictNumbers: true,
    allErrors,
    ownProperties: true,
    logger: false,
    formats: fullFormats,
    code: { regExp: Object.assign(getMatcher, { code: 'getMatcher' }), optimize: false },
  });
  ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    schemaType: 'boolean',
    validate: createUniqueItemsValidator(core.stringifySorted),
  });
  ajv.removeKeyword('multipleOf').addKeyword({
    keyword: 'multipleOf',
    type: 'number',
    errors: false,
    error: { message: ({ schema: divisor }) => `must be multiple of ${divisor}` },
    validate: (divisor: number, value: number) => isMultipleOf(value, divisor),
  });
  let remainingSteps = 0;
  const countStep = () => {
    if (--remainingSteps < 0) throw STEP_LIMIT_EXCEEDED;
  };
  instrumentReferences(ajv, countStep);
  replaceUnevaluatedKeywords(ajv, schema, getMatcher, countStep);
  for (const [key, definition] of schema.definitions) ajv.addSchema(definition, key);
  const validate = ajv.compile(schema.root);
  return (value, steps) => {
    remainingSteps = steps;
    try {
      return validate(value) ? [] : (validate.errors as ErrorObject[]);
    } catch (thrown) {
      if (thrown === STEP_LIMIT_EXCEEDED) return undefined;
      throw thrown;
    }
  };
}

function instrumentReferences(ajv: Ajv2020, countStep: () => void): void {
  const definition = ajv.getKeyword('$ref') as CodeKeywordDefinition;
  const { code } = definition;
  definition.code = (context) => {
    context.gen.code(_`${context.gen.scopeValue('func', { ref: countStep })}()`);
    code(context);
  };
}

/** Those of ajv accept invalid values when they are combined with `contains`, `if` or `anyOf`. */
function replaceUnevaluatedKeywords(
  ajv: Ajv2020,
  { definitions }: LinkedSchema,
  getMatcher: (pattern: string) => Matcher,
  countStep: () => void,
): void {
  // Without this cache, each level of a recursive value would double the time.
  const resultsByValue = new WeakMap<object, Map<Subschema, boolean>>();
  function isValid(schema: Subschema, value: unknown): boolean {
    countStep();
    const validate = () => ajv.validate(schema, value);
    if (typeof value !== 'object' || value === null) return validate();
    return resultsByValue.getOrInsert(value, new Map()).getOrInsertComputed(schema, validate);
  }

  ajv.opts.unevaluated = false;
  for (const { keyword, type, findError } of createUnevaluatedChecks({ definitions, getMatcher, isValid })) {
    const validate: SchemaValidateFunction = (_schema, value: object, node) => {
      const message = findError(node as LinkedNode, value);
      if (message) validate.errors = [{ message, params: {} }];
      return !message;
    };
    ajv.removeKeyword(keyword).addKeyword({ keyword, type, validate });
  }
}

/** The `uniqueItems` of ajv compares every pair of objects. */
function createUniqueItemsValidator(getKey: (item: unknown) => string): SchemaValidateFunction {
  const check: SchemaValidateFunction = (isRequired: boolean, items: unknown[]) => {
    const message = isRequired && findDuplicateError(items, getKey);
    if (message) check.errors = [{ message, params: {} }];
    return !message;
  };
  return check;
}

function formatError({ instancePath, message, params }: ErrorObject): string {
  const detail = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
  return `${instancePath || 'the value'} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`;
}
