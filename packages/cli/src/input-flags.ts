import { readFile, stat } from 'node:fs/promises';
import { createInputError, getErrorMessage, parseJsonExact } from '@keelson/core/extend';
import { parseDataFile, type Settings, validateInputNames } from '@keelson/workflow';
import { readAllStdin } from './terminal/stdin.ts';

const MAX_FILE_BYTES = 64 * 2 ** 20;
const BOOLEAN_WORDS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

type Schema = NonNullable<Settings['inputs']>[string];

/** Parses each `--set name=value`, `name=@file` and `name=@-` as the type that the input's schema declares. */
export async function parseInputFlags(
  assignments: readonly string[],
  schemas: Settings['inputs'] = {},
): Promise<Record<string, unknown>> {
  const values = new Map<string, unknown>();
  for (const assignment of assignments) {
    const [, name, text] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (name === undefined || text === undefined)
      throw createInputError(`--set needs name=value or name=@file, and got "${assignment.slice(0, 100)}".`);
    if (values.has(name)) throw createInputError(`--set has the input "${name}" twice. Remove one.`);
    validateInputNames(schemas, { [name]: null });
    const schema = schemas[name] as Schema;
    const file = /^@(?!@)(.+)$/s.exec(text)?.[1];
    if (file === undefined) values.set(name, parseInlineValue(text.replace(/^@@/, '@'), name, schema));
    else
      values.set(name, parseFile(file === '-' ? await readAllStdin() : await readInputFile(file, name), file, schema));
  }
  return Object.fromEntries(values);
}

async function readInputFile(file: string, name: string): Promise<string> {
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  let bytes: Buffer;
  try {
    if ((await stat(file)).size > MAX_FILE_BYTES) throw new Error(`it exceeds ${MAX_FILE_BYTES / 2 ** 20} MB`);
    bytes = await readFile(file);
  } catch (error) {
    const hint = `For a value that starts with "@", write ${name}=@@${file}.`;
    throw createInputError(`--set ${name} cannot read ${file}: ${getErrorMessage(error)}. ${hint}`);
  }
  // UTF-16 after a byte order mark, otherwise UTF-8 with U+FFFD for invalid bytes.
  const text = legacyHookDecode(bytes);
  if (text.includes('\0') || (text.includes('\ufffd') && !bytes.includes('\ufffd')))
    throw createInputError(`--set ${name}: ${file} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

/** The types that `schema` allows, or else that of its `enum` values or default. */
function listTypes({ type, enum: choices, default: defaultValue, anyOf, oneOf }: Schema): unknown[] {
  if (type !== undefined) return [type].flat();
  const alternatives = anyOf ?? oneOf;
  if (Array.isArray(alternatives)) return alternatives.flatMap((alternative) => listTypes(Object(alternative)));
  const samples = Array.isArray(choices) ? choices : [defaultValue ?? ''];
  return samples.map((sample) => (Array.isArray(sample) ? 'array' : typeof sample));
}

function parseInlineValue(text: string, name: string, schema: Schema): unknown {
  const value = parseText(text, schema);
  const types = listTypes(schema);
  if (typeof value !== 'string' || types.includes('string')) return value;
  const example = types.includes('array') ? '["a", "b"]' : types.includes('object') && '{"a": 1}';
  if (!example) return value;
  throw createInputError(`--set ${name} needs JSON, as in ${name}='${example}', or a file, as in ${name}=@FILE.`);
}

/** Text that is not of the declared type is returned as it is, and fails validation. */
function parseText(text: string, schema: Schema): unknown {
  const types = listTypes(schema);
  const choices: unknown[] = Array.isArray(schema.enum) ? schema.enum : [];
  const choice = choices.includes(text) ? text : choices.find((candidate) => JSON.stringify(candidate) === text);
  if (choice !== undefined) return choice;
  if (types.includes('string')) return text;
  const boolean = types.includes('boolean') ? BOOLEAN_WORDS.get(text.trim().toLowerCase()) : undefined;
  const value = boolean ?? parseJsonExact(text);
  return value === undefined ? text : value;
}

/** A list or an object is read from JSON or YAML. A list is also read from a text file, with an item on each line. */
function parseFile(rawText: string, file: string, schema: Schema): unknown {
  const text = rawText.replace(/\r\n?/g, '\n');
  const types = listTypes(schema);
  if (types.includes('string') || !(types.includes('array') || types.includes('object')))
    return parseText(text, schema);
  const value = /\.(jsonl|ndjson)$/i.test(file) ? undefined : parseJsonExact(text);
  if (typeof value === 'object') return value;
  if (/\.(jsonc?|ya?ml)$/i.test(file) || !types.includes('array')) return parseDataFile(text, file);
  if (/\.[ct]sv$/i.test(file))
    throw createInputError(`${file} is a table. Convert it to JSON, or to a .txt file with an item on each line.`);
  if (/^\s*\[\s*(\n|["{])/.test(text) && !/\.(jsonl|ndjson)$/i.test(file))
    return parseDataFile(text, `${file} as .json`);
  const lines = text.split('\n').map((line) => line.trim());
  const itemSchema = /\.(jsonl|ndjson)$/i.test(file) ? { type: 'object' } : Object(schema.items);
  return lines.filter(Boolean).map((line) => parseText(line, itemSchema));
}
