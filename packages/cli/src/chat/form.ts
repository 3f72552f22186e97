import type { JsonObject } from '@keelson/core';
import { formatValidationErrors, getValidator, isObject, parseJson } from '@keelson/core/extend';
import { toSingleLine } from '@keelson/workflow';
import type { Dialog } from '../terminal/interactive-screen.ts';
import type { Notice } from '../terminal/screen.ts';

export interface Choice {
  readonly value: unknown;
  readonly label: string;
}

interface Field {
  readonly name: string;
  readonly schema: JsonObject;
  readonly isRequired: boolean;
}

const BOOLEANS = new Map([
  ...['y', 'yes', 'true'].map((word) => [word, true] as const),
  ...['n', 'no', 'false'].map((word) => [word, false] as const),
]);

export const parseBoolean = (answer: string): boolean | undefined => BOOLEANS.get(answer.toLowerCase());

export const formatChoices = (choices: readonly Choice[]): Notice[] =>
  choices.map(({ label }, index) => ({ text: `  ${index + 1}. ${toSingleLine(label)}` }));

/** An answer is a label, a value, or else a number in the list. Any other answer is returned as it is. */
export function parseChoice(answer: string, choices: readonly Choice[]): unknown {
  const isMatch = (text: unknown) => String(text).toLowerCase() === answer.toLowerCase();
  const choice =
    choices.find(({ label }) => isMatch(label)) ??
    (/^\d+$/.test(answer) ? choices[Number(answer) - 1] : undefined) ??
    choices.find(({ value }) => isMatch(value));
  return choice ? choice.value : answer;
}

/** Reads `enum`, with optional `enumNames`, or a union of `const` values with optional titles. */
function listChoices(schema: unknown): Choice[] {
  if (!isObject(schema)) return [];
  const { enum: values, enumNames, oneOf, anyOf = oneOf, items } = schema;
  if (Array.isArray(values))
    return values.map((value, index) => ({
      value,
      label: String((Array.isArray(enumNames) && enumNames[index]) || value),
    }));
  if (Array.isArray(anyOf) && anyOf.every((branch) => isObject(branch) && 'const' in branch))
    return anyOf.map((branch) => ({ value: branch.const, label: String(branch.title ?? branch.const) }));
  return listChoices(items);
}

/** Converts an answer to the type of `schema`. One that cannot be converted stays text, which validation then refuses. */
function parseValue(answer: string, schema: JsonObject, choices: readonly Choice[]): unknown {
  const types = [schema.type].flat();
  if (types.includes('array') && !answer.startsWith('[')) {
    const itemSchema = isObject(schema.items) ? (schema.items as JsonObject) : {};
    return answer.split(',').map((item) => parseValue(item.trim(), itemSchema, choices));
  }
  if (choices.length > 0 && !types.includes('array')) return parseChoice(answer, choices);
  if (types.includes('string')) return answer;
  return (types.includes('boolean') ? parseBoolean(answer) : parseJson(answer)) ?? answer;
}

function formatFieldPrompt({ name, schema, isRequired }: Field, defaultValue: unknown): string {
  const typeHint = { boolean: 'y/n', array: 'separated by commas', number: 'number', integer: 'integer' }[
    String(schema.type)
  ];
  const hints = [typeHint ?? schema.format, !isRequired && defaultValue === undefined && 'optional'].filter(Boolean);
  const hintText = hints.length > 0 ? ` (${hints.join(', ')})` : '';
  const defaultText = defaultValue === undefined ? '' : ` [${JSON.stringify(defaultValue)}]`;
  return toSingleLine(`${schema.title ?? name}${hintText}${defaultText}: `);
}

/** Asks until the answer is valid. Resolves to `undefined` for an optional field that is left empty. */
async function askForField(dialog: Dialog, form: JsonObject, field: Field, defaultValue: unknown): Promise<unknown> {
  const { name, schema, isRequired } = field;
  const choices = listChoices(schema);
  const validator = getValidator({ ...form, required: [] }, 'The schema of the form');
  if (typeof schema.description === 'string') dialog.print({ text: toSingleLine(schema.description), color: 'dim' });
  dialog.print(...formatChoices(choices));
  for (;;) {
    const answer = await dialog.ask(formatFieldPrompt(field, defaultValue));
    const value = answer ? parseValue(answer, schema, choices) : defaultValue;
    if (value === undefined && !isRequired) return undefined;
    const { errors } =
      value === undefined ? { errors: [`${name} is required`] } : await validator.validate({ [name]: value });
    if (!errors) return value;
    dialog.print({ text: formatValidationErrors(errors).replace(/^\//, ''), color: 'red' });
  }
}

/** Asks for each property of a flat JSON Schema, then for a confirmation. Resolves to `undefined` if that is refused. */
export async function fillForm(
  dialog: Dialog,
  { properties, required, $schema, $defs, definitions }: JsonObject,
): Promise<object | undefined> {
  // Keywords that relate several fields are left to the validation of the whole form.
  const form = { type: 'object', properties, $schema, $defs, definitions } as JsonObject;
  const fields = Object.entries(isObject(properties) ? properties : {}).map(
    ([name, schema]): Field => ({
      name,
      schema: isObject(schema) ? (schema as JsonObject) : {},
      isRequired: Array.isArray(required) && required.includes(name),
    }),
  );
  const values = new Map(fields.map(({ name, schema }): [string, unknown] => [name, schema.default]));
  for (;;) {
    for (const field of fields) values.set(field.name, await askForField(dialog, form, field, values.get(field.name)));
    let answer: string;
    do
      answer =
        (await dialog.ask(fields.length > 0 ? 'Send it? [Y/n/edit] ' : 'Accept? [y/n] ')) ||
        (fields.length > 0 ? 'y' : '');
    while (parseBoolean(answer) === undefined && !/^e(dit)?$/i.test(answer));
    if (parseBoolean(answer) === false) return undefined;
    if (parseBoolean(answer)) return Object.fromEntries(values.entries().filter(([, value]) => value !== undefined));
  }
}
