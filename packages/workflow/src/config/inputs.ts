import { type JsonObject, KeelsonError } from '@keelson/core';
import { formatValidationErrors, getValidator, isObject } from '@keelson/core/extend';
import { suggestName } from './diagnostics.ts';
import type { Settings } from './schema.ts';

const MAX_INPUT_CHARS = 64 * 2 ** 20;

/** Throws `invalid_input` if `given` is not an object, or has a name that the crew does not declare. */
export function validateInputNames(schemas: Settings['inputs'] = {}, given: unknown): asserts given is JsonObject {
  if (!isObject(given)) throw new KeelsonError('invalid_input', 'inputs must be an object of values by name.');
  const unknownName = Object.keys(given).find((name) => !Object.hasOwn(schemas, name));
  if (unknownName === undefined) return;
  const suggestion = suggestName(unknownName, Object.keys(schemas), 'inputs');
  throw new KeelsonError('invalid_input', `Unknown input "${unknownName}". ${suggestion}`);
}

/** Detects an integer whose last digits parsing may have changed. `1e18`, and any number from `1e21`, is a float. */
function hasRoundedInteger(value: unknown): boolean {
  const pending = [value];
  while (pending.length > 0) {
    const part = pending.pop();
    if (typeof part === 'object' && part !== null) for (const child of Object.values(part)) pending.push(child);
    else if (typeof part === 'number' && Math.abs(part) > Number.MAX_SAFE_INTEGER && Math.abs(part) < 1e21) {
      if (Number(part.toPrecision(10)) !== part) return true;
    }
  }
  return false;
}

/** Returns the JSON of every declared input, with defaults applied. Throws `invalid_input`, which lists each problem. */
export async function resolveInputs(schemas: Settings['inputs'] = {}, given: JsonObject): Promise<string> {
  const values: [string, unknown][] = [];
  const problems: string[] = [];
  for (const [name, schema] of Object.entries(schemas)) {
    const value = Object.hasOwn(given, name) && given[name] !== undefined ? given[name] : schema.default;
    values.push([name, value]);
    if (value === undefined) {
      problems.push(`The input "${name}" has no value and no default. Pass it with --set ${name}=VALUE, or in inputs.`);
      continue;
    }
    if (hasRoundedInteger(value)) {
      problems.push(`The input "${name}" has an integer beyond 2^53, which would lose digits. Write it as a string.`);
      continue;
    }
    const { errors } = await getValidator(schema, `The schema of the input "${name}"`).validate(value);
    if (errors) problems.push(`The input "${name}" is invalid: ${formatValidationErrors(errors)}.`);
  }
  const text = problems.length > 0 ? '' : JSON.stringify(Object.fromEntries(values));
  if (text.length > MAX_INPUT_CHARS) problems.push(`The inputs exceed the limit of ${MAX_INPUT_CHARS / 2 ** 20} MB.`);
  if (problems.length > 0) throw new KeelsonError('invalid_input', problems.join('\n'));
  return text;
}
