import { isJsonEqual, isObject } from '@keelson/core/extend';
import { describeField, type FieldModel, getOptions, isCheckbox } from './field-model.ts';

/**
 * What the user has entered. Text for a scalar, where that of a select is the option's index and `''` is no value.
 * Entries for the properties of an object or the items of a list. `undefined` for an absent object or list.
 */
export type Draft = string | readonly DraftEntry[] | undefined;

export interface DraftEntry {
  /** Stable while the entry exists. */
  readonly key: number;
  readonly draft: Draft;
}

/** Messages by the JSON Pointer of their value. */
export type FieldErrors = Map<string, string>;

export const REQUIRED_MESSAGE = 'This field is required.';

let nextKey = 0;
export const createEntry = (draft: Draft): DraftEntry => ({ key: nextKey++, draft });

export const appendPointer = (pointer: string, name: string | number): string =>
  `${pointer}/${String(name).replaceAll('~', '~0').replaceAll('/', '~1')}`;

/** Without a value, a field has its default. With `isExact`, it stays empty instead. */
export function createDraft(field: FieldModel, given?: unknown, isExact = false): Draft {
  const value = given === undefined && !isExact ? field.defaultValue : given;
  if (field.kind === 'object') {
    if (!isObject(value) && (!field.isRequired || field.isNullable)) return undefined;
    return field.properties.map(({ name, schema, isRequired }) => {
      const property = isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
      return createEntry(createDraft(describeField(schema, isRequired, field), property, isExact));
    });
  }
  if (field.kind === 'array') {
    if (!Array.isArray(value)) return field.isRequired && !field.isNullable ? [] : undefined;
    const itemField = describeField(field.itemSchema, true, field);
    return value.map((item) => createEntry(createDraft(itemField, item, isExact)));
  }
  if (field.kind === 'enum' || field.kind === 'boolean') {
    const options = getOptions(field);
    const index = options.findIndex((option) => value !== undefined && isJsonEqual(option, value));
    if (index >= 0) return String(index);
    if (isCheckbox(field) && field.isRequired) return String(options.indexOf(false));
    return field.isRequired && options.length === 1 ? '0' : '';
  }
  if (field.kind === 'json') return JSON.stringify(value, null, 2) ?? '';
  return typeof value === field.kind ? String(value) : '';
}

/** Throws a `SyntaxError` for invalid JSON, and for a number that parsing would change. */
export const parseJsonInput = (text: string): unknown =>
  JSON.parse(text, (_key, value, context?: { source?: string }) => {
    const isRounded = /^-?\d+$/.test(context?.source ?? '') && !Number.isSafeInteger(value);
    if (!isRounded && value !== Number.POSITIVE_INFINITY && value !== Number.NEGATIVE_INFINITY) return value;
    throw new SyntaxError(`${context?.source} is too large to be sent as an exact number`);
  });

function readText({ kind }: FieldModel, text: string, pointer: string, errors: FieldErrors): unknown {
  if (kind === 'string') return text;
  if (kind === 'number') {
    const value = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(text) ? Number(text) : Number.NaN;
    if (!Number.isFinite(value)) errors.set(pointer, 'Enter a number, such as 12 or 0.5.');
    else if (/^\s*[-+]?\d+\s*$/.test(text) && !Number.isSafeInteger(value))
      errors.set(pointer, 'This integer is too large to be sent exactly.');
    return value;
  }
  try {
    return parseJsonInput(text);
  } catch (error) {
    errors.set(pointer, `Invalid JSON: ${(error as Error).message}`);
    return undefined;
  }
}

/** Returns the value of a draft, or `undefined` if it is absent. Adds what cannot be read to `errors`. */
export function readDraft(field: FieldModel, draft: Draft, errors: FieldErrors, pointer = ''): unknown {
  if (draft === undefined || draft === '') {
    if (!field.isRequired) return undefined;
    if (field.isNullable) return null;
    errors.set(pointer, REQUIRED_MESSAGE);
    return undefined;
  }
  if (typeof draft === 'string') {
    const isSelect = field.kind === 'enum' || field.kind === 'boolean';
    return isSelect ? getOptions(field)[Number(draft)] : readText(field, draft, pointer, errors);
  }
  if (field.kind === 'array') {
    const itemField = describeField(field.itemSchema, true, field);
    return draft.map((entry, index) => readDraft(itemField, entry.draft, errors, appendPointer(pointer, index)));
  }
  const entries = (field.kind === 'object' ? field.properties : []).map(({ name, schema, isRequired }, index) => [
    name,
    readDraft(describeField(schema, isRequired, field), draft[index]?.draft, errors, appendPointer(pointer, name)),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Whether `actual` has all of `expected`. It may have further properties. */
function containsValue(actual: unknown, expected: unknown): boolean {
  if (typeof expected !== 'object' || expected === null || typeof actual !== 'object' || actual === null)
    return actual === expected;
  return Object.entries(expected).every(([key, value]) => containsValue(Reflect.get(actual, key), value));
}

/** Returns `undefined` if the form would lose a part of `value`, such as a property that the schema does not list. */
export function createLosslessDraft(field: FieldModel, value: unknown): { draft: Draft } | undefined {
  const draft = createDraft(field, value, true);
  const readValue = readDraft(field, draft, new Map());
  return Array.isArray(readValue) === Array.isArray(value) && containsValue(readValue, value) ? { draft } : undefined;
}
