import { assertConfig, findClosestName, isObject } from '@keelson/core/extend';
import type { Case } from '../types/case.ts';
import { CASE_FIELDS, parseTurns } from './parse-case.ts';
import { toText } from './text.ts';

/** One case as a file has it. */
export interface CaseRecord {
  /** As in `line 3`. */
  readonly location: string;
  readonly value: unknown;
}

/** Returns the field of a case that a key or a column names, or `undefined` for metadata. */
export type FieldResolver = (key: string) => string | undefined;

/** A shorter name is too close to ordinary words, as `name` is to `date`. */
const SPELL_CHECKED_FIELDS = ['expected', 'approvals'];

const normalizeKey = (key: string) => key.trim().toLowerCase();

/** `fields` maps fields of a case to the keys that the file uses for them. */
export function createFieldResolver(fields: Readonly<Record<string, string | undefined>>): FieldResolver {
  const fieldByKey = new Map(CASE_FIELDS.filter((field) => !fields[field]).map((field) => [field, field]));
  for (const [field, key] of Object.entries(fields)) if (key) fieldByKey.set(normalizeKey(key), field);
  return (key) => fieldByKey.get(normalizeKey(key));
}

/** Converts a record to a valid case. Unknown keys become metadata, and `null` means that a field is absent. */
export function toCase(record: unknown, resolveField: FieldResolver): Case {
  assertConfig(isObject(record), 'A case must be an object, as in { "input": "Hello", "expected": "Hi" }.');
  const fields: Record<string, unknown> = {};
  const otherEntries: [string, unknown][] = [];
  for (const [key, value] of Object.entries(record)) {
    const field = resolveField(key);
    if (field === undefined) otherEntries.push([key, value]);
    else if (value !== null) fields[field] = field === 'name' ? toText(value) : value;
  }
  for (const [key] of otherEntries) {
    assertConfig(key !== 'scorers', 'A file cannot have scorers. Set them in the evaluation.');
    const intended = findClosestName(key, SPELL_CHECKED_FIELDS);
    assertConfig(!intended || intended in fields, `A case has no field "${key}". Did you mean "${intended}"?`);
  }
  assertConfig(
    'input' in fields || 'turns' in fields,
    `The case has no input. If another field has it, pass its name, as in loadCases(path, { fields: { input: 'question' } }).`,
  );
  parseTurns(fields);
  if (otherEntries.length > 0)
    fields.metadata = { ...Object.fromEntries(otherEntries), ...(fields.metadata as object) };
  return fields;
}
