import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { KeelsonError } from '@keelson/core';
import { assertConfig, getErrorMessage, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import type { Case, Untyped } from '../types/case.ts';
import { type CaseRecord, createFieldResolver, type FieldResolver, toCase } from './case-record.ts';
import { CASE_FIELDS, withLocation } from './parse-case.ts';

export interface LoadCasesOptions {
  /** The keys or columns that the file uses for fields of a case, as in `{ input: 'question' }`. */
  readonly fields?: Readonly<Partial<Record<Exclude<keyof Case, 'scorers'>, string>>>;
}

interface Format {
  readonly maxMegabytes: number;
  loadReader(): Promise<(text: string, resolveField: FieldResolver) => CaseRecord[]>;
}

const CSV: Format = { maxMegabytes: 256, loadReader: async () => (await import('./read-csv.ts')).readCsvRecords };
const JSONL: Format = {
  maxMegabytes: 256,
  loadReader: async () => (await import('./read-json.ts')).readJsonLinesRecords,
};
const YAML: Format = { maxMegabytes: 16, loadReader: async () => (await import('./read-yaml.ts')).readYamlRecords };
const FORMATS = new Map([
  ['.csv', CSV],
  ['.tsv', CSV],
  ['.jsonl', JSONL],
  ['.ndjson', JSONL],
  ['.json', { maxMegabytes: 256, loadReader: async () => (await import('./read-json.ts')).readJsonRecords }],
  ['.yaml', YAML],
  ['.yml', YAML],
]);

async function readText(path: string, maxMegabytes: number): Promise<string> {
  const { size } = await stat(path);
  assertConfig(size <= maxMegabytes * 2 ** 20, `The file exceeds the limit of ${maxMegabytes} MB for its format.`);
  const bytes = await readFile(path);
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  const text = legacyHookDecode(bytes);
  assertConfig(
    !text.includes('\0') && (!text.includes('\ufffd') || isUtf8(bytes)),
    'The file is not UTF-8 text. Save it as UTF-8: in Excel, as "CSV UTF-8".',
  );
  assertConfig(!text.trimStart().startsWith('```'), 'The file is a Markdown code block. Remove the lines with ```.');
  return text.replace(/\r\n?/g, '\n');
}

/**
 * Reads the cases of a CSV, TSV, JSONL, JSON or YAML file. Other keys and columns become each case's `metadata`.
 *
 * @example await loadCases('faq.csv', { fields: { input: 'Question', expected: 'Answer' } })
 */
export async function loadCases<Expected = Untyped, Context = Untyped>(
  file: string | URL,
  options: LoadCasesOptions = {},
): Promise<Case<Expected, Context>[]> {
  assertConfig(typeof file === 'string' || file instanceof URL, 'loadCases() needs the path or the URL of a file.');
  validateOptionNames('loadCases()', options, ['fields']);
  const { fields = {} } = options;
  validateOptionNames('fields of loadCases()', fields, CASE_FIELDS);
  validateOptionTypes('fields', fields, 'string');
  const path = typeof file === 'string' ? file : fileURLToPath(file);
  try {
    const format = FORMATS.get(extname(path).toLowerCase());
    assertConfig(format, `The extension must be one of ${[...FORMATS.keys()].join(', ')}. Save a spreadsheet as CSV.`);
    const [text, readRecords] = await Promise.all([readText(path, format.maxMegabytes), format.loadReader()]);
    const resolveField = createFieldResolver(fields);
    const records = text.trim() ? readRecords(text, resolveField) : [];
    assertConfig(records.length > 0, 'The file has no cases.');
    const cases = records.map(({ location, value }) => withLocation(location, () => toCase(value, resolveField)));
    for (const [field, key] of Object.entries(fields))
      assertConfig(
        !key || cases.some((loaded) => field in loaded),
        `No case has "${key}", which fields.${field} names.`,
      );
    return cases as Case<Expected, Context>[];
  } catch (cause) {
    const problem =
      (cause as NodeJS.ErrnoException).code === 'ENOENT' ? 'There is no such file.' : getErrorMessage(cause);
    throw new KeelsonError('invalid_config', `${path}: ${problem}`, { cause });
  }
}
