import { getErrorMessage, KeelsonError } from '../common/errors.ts';
import { isObject, stringifySorted } from '../common/json.ts';
import { seal } from '../common/seal.ts';
import { formatList } from '../common/text.ts';
import type { Awaitable, JsonObject } from '../types/json.ts';
import type { ResponseFormat } from '../types/provider.ts';
import { linkSchema } from './link-schema.ts';
import { toRegExp } from './pattern.ts';
import type { Schema, StandardSchema, ValidationResult } from './schema.ts';
import { upgradeSchema } from './upgrade-schema.ts';
import { validateSchema } from './validate-schema.ts';

/** A schema of any supported kind: its JSON Schema for the model, and a validation function. */
export interface Validator {
  readonly format: ResponseFormat;
  validate(value: unknown): Awaitable<ValidationResult>;
}

/** Enough for about 1,000 tools. An entry counts as its text length plus `ENTRY_OVERHEAD_CHARS`. */
const MAX_CACHED_CHARS = 1_000_000;
const ENTRY_OVERHEAD_CHARS = 500;
let cachedChars = 0;
// Keyed by text, because a JSON Schema object may be mutated, or recreated for each call.
const validatorsByText = new Map<string, Validator>();
const validatorsBySchema = new WeakMap<object, Validator>();

/** `subject` names the schema in an error. */
export function getValidator(schema: Schema, subject: string): Validator {
  try {
    if ((schema as Partial<StandardSchema> | undefined)?.['~standard'])
      return getStandardValidator(schema as StandardSchema);
    if (!isObject(schema)) throw new Error('it must be a TypeBox type, a JSON Schema object or a Standard Schema');
    return getJsonSchemaValidator(schema as JsonObject);
  } catch (cause) {
    throw new KeelsonError('invalid_schema', `${subject} is invalid: ${getErrorMessage(cause)}.`, { cause });
  }
}

/** A long array can have thousands of errors. */
export const MAX_LISTED_ERRORS = 10;

export const formatValidationErrors = (errors: readonly string[]): string =>
  formatList(errors, MAX_LISTED_ERRORS, '; ');

/** False in workerd, and under a strict Content Security Policy. */
function canGenerateCode(): boolean {
  try {
    return Boolean(new Function(''));
  } catch {
    return false;
  }
}

function getJsonSchemaValidator(schema: JsonObject): Validator {
  const graph = validateSchema(schema);
  const text = JSON.stringify(schema);
  let validator = validatorsByText.get(text);
  if (validator) return validator;
  const format = seal({ name: 'response', schema: upgradeSchema(schema, graph) });
  let compiled: ((value: unknown) => ValidationResult) | undefined;
  let compiling: Promise<(value: unknown) => ValidationResult> | undefined;
  const compileAndValidate = async (value: unknown) => {
    const { compile } = await (canGenerateCode() ? import('./ajv.ts') : import('./interpreter.ts'));
    try {
      compiling ??= compile(linkSchema(format.schema), { toRegExp, stringifySorted });
      compiled = await compiling;
    } catch (cause) {
      throw new KeelsonError('invalid_schema', `The schema does not compile: ${getErrorMessage(cause)}.`, { cause });
    }
    return compiled(value);
  };
  validator = { format, validate: (value) => (compiled ?? compileAndValidate)(value) };
  addToCache(text, validator);
  return validator;
}

/** Long enough for a request to be sent, and shorter than a model takes to respond. */
const PRELOAD_DELAY_MS = 50;
let isPreloadScheduled = false;

/** Loads the JSON Schema compiler while the process waits for its first response, instead of after that response. */
export function scheduleCompilerPreload(): void {
  if (isPreloadScheduled || validatorsByText.size === 0) return;
  isPreloadScheduled = true;
  // A schema that does not compile fails again when it is used.
  const preload = () => Promise.try(() => validatorsByText.values().next().value?.validate({})).catch(() => {});
  setTimeout(preload, PRELOAD_DELAY_MS).unref?.();
}

function addToCache(text: string, validator: Validator): void {
  cachedChars += text.length + ENTRY_OVERHEAD_CHARS;
  for (const oldest of validatorsByText.keys()) {
    if (cachedChars <= MAX_CACHED_CHARS) break;
    validatorsByText.delete(oldest);
    cachedChars -= oldest.length + ENTRY_OVERHEAD_CHARS;
  }
  validatorsByText.set(text, validator);
}

function getStandardValidator(schema: StandardSchema): Validator {
  let validator = validatorsBySchema.get(schema);
  if (validator) return validator;
  const standard = schema['~standard'];
  if (!standard.jsonSchema) {
    throw new Error(
      `this ${standard.vendor} schema gives no JSON Schema for the model. Use zod 4.2 or later (not zod/mini), ` +
        'arktype 2.1.28 or later, or wrap a valibot schema in toStandardJsonSchema()',
    );
  }
  const { $schema: _dialect, ...json } = standard.jsonSchema.input({ target: 'draft-2020-12' });
  validator = {
    format: seal({ name: 'response', schema: json as JsonObject }),
    async validate(value) {
      let result: Awaited<ReturnType<typeof standard.validate>>;
      try {
        result = await standard.validate(value);
      } catch (error) {
        // A refinement or a transform can throw on a value that an earlier check has already rejected.
        return { errors: [`the value failed a check: ${getErrorMessage(error)}`] };
      }
      if (!result.issues) return { value: result.value };
      const errors = Array.from(result.issues, ({ path = [], message }) => {
        const pointer = Array.from(path, (step) => `/${String(typeof step === 'object' ? step.key : step)}`).join('');
        return `${pointer || 'the value'}: ${message}`;
      });
      return { errors };
    },
  };
  validatorsBySchema.set(schema, validator);
  return validator;
}
