import { assertConfig, isObject, parseJsonExact } from '@keelson/core/extend';
import { type Options, parse } from 'csv-parse/sync';
import type { CaseRecord, FieldResolver } from './case-record.ts';
import { withLocation } from './parse-case.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** The number of rows in which the header is searched. */
const MAX_HEADER_ROWS = 50;
const TURN_COLUMN = /^turn[ _.]?(\d+)$/i;
/** The formula with which an export preserves leading zeros. */
const TEXT_FORMULA = /^="([^"]*)"$/;
const JSON_FIELDS = ['turns', 'context', 'answers', 'metadata'];
const BOOLEANS = new Map([
  ['true', true],
  ['yes', true],
  ['false', false],
  ['no', false],
]);

interface Row {
  readonly cells: readonly string[];
  /** The line on which it starts. */
  readonly line: number;
}

interface Column {
  /** Its key in a record. */
  readonly key: string;
  /** Absent for metadata. */
  readonly field?: string;
  /** The `userId` of `context.userId`. */
  readonly subkey?: string;
  readonly turnNumber?: number;
}

function readRows(text: string, delimiter: string, options?: Pick<Options, 'to' | 'skip_records_with_error'>): Row[] {
  const rows: Row[] = [];
  let line = 1;
  parse(text, {
    ...options,
    delimiter,
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    on_record(record, { lines }) {
      const cells = record.map((cell) => cell.trim().replace(TEXT_FORMULA, '$1'));
      if (cells.some(Boolean)) rows.push({ cells, line });
      line = lines + 1;
      return record;
    },
  });
  return rows;
}

function parseColumn(title: string, resolveField: FieldResolver): Column {
  const field = resolveField(title);
  if (field) return { key: title, field };
  const turnNumber = TURN_COLUMN.exec(title)?.[1];
  if (turnNumber) return { key: 'turns', field: 'turns', turnNumber: Number(turnNumber) };
  const [, key = '', subkey] = /^([^.]+)\.(.+)$/.exec(title) ?? [];
  const parentField = resolveField(key);
  return parentField ? { key, field: parentField, subkey } : { key: title };
}

/** Returns the delimiter and the row that name the most fields, of those that name an input. */
function findHeader(text: string, resolveField: FieldResolver): { delimiter: string; header: Row } {
  const sample = text.slice(0, 2 ** 18);
  const candidates = DELIMITERS.flatMap((delimiter) => {
    const rows = readRows(sample, delimiter, { to: MAX_HEADER_ROWS, skip_records_with_error: true });
    return rows.flatMap((header) => {
      const fields = header.cells.flatMap((title) => parseColumn(title, resolveField).field ?? []);
      if (!fields.includes('input') && !fields.includes('turns')) return [];
      // A header of one column shows no delimiter, so the other rows decide.
      const longRowCount = rows.filter(({ cells }) => cells.length > header.cells.length).length;
      return { delimiter, header, fieldCount: fields.length, longRowCount };
    });
  });
  candidates.sort((a, b) => b.fieldCount - a.fieldCount || a.longRowCount - b.longRowCount);
  assertConfig(
    candidates[0],
    `No header has a column "input". Add one, or pass its name, as in loadCases(path, { fields: { input: 'question' } }).`,
  );
  return candidates[0];
}

/** A cell is text, unless its field cannot be. */
function parseCell(cell: string, { key, field = '', subkey, turnNumber }: Column): unknown {
  const isDecision = field === 'approvals';
  if (!isDecision && (subkey || turnNumber !== undefined || !JSON_FIELDS.includes(field))) return cell;
  const value = (isDecision ? BOOLEANS.get(cell.toLowerCase()) : undefined) ?? parseJsonExact(cell);
  const expectedForm = isDecision ? 'true, false, yes, no or JSON' : 'JSON';
  assertConfig(value !== undefined, `${key} must be ${expectedForm}, not ${JSON.stringify(cell.slice(0, 80))}.`);
  return value;
}

function toRecord(cells: readonly string[], columns: readonly Column[]): object {
  const values = new Map<string, unknown>();
  const turns: { turnNumber: number; cell: string }[] = [];
  for (const [index, cell] of cells.entries()) {
    if (cell === '') continue;
    const column = columns[index];
    assertConfig(
      column,
      `The row has ${cells.length} cells, and the header has ${columns.length}. Quote a cell that contains the delimiter.`,
    );
    const { key, subkey, turnNumber } = column;
    // A column without a title is an index that a data frame wrote.
    if (key === '' && index === 0) continue;
    assertConfig(key, `Column ${index + 1} has a value, and no title in the header.`);
    const value = parseCell(cell, column);
    const previous = values.get(key);
    assertConfig(previous === undefined || (subkey && isObject(previous)), `Two columns have a value for ${key}.`);
    if (turnNumber !== undefined) turns.push({ turnNumber, cell });
    else values.set(key, subkey ? { ...(previous as object), [subkey]: value } : value);
  }
  if (turns.length > 0) {
    assertConfig(!values.has('turns'), 'Two columns have a value for turns.');
    values.set(
      'turns',
      turns.sort((a, b) => a.turnNumber - b.turnNumber).map(({ cell }) => cell),
    );
  }
  return Object.fromEntries(values);
}

/** Skips the rows above the header, empty rows, and repetitions of the header. */
export function readCsvRecords(text: string, resolveField: FieldResolver): CaseRecord[] {
  const { delimiter, header } = findHeader(text, resolveField);
  const columns = header.cells.map((title) => parseColumn(title, resolveField));
  const titles = new Set<string>();
  for (const title of header.cells.filter(Boolean).map((cell) => cell.toLowerCase())) {
    assertConfig(!titles.has(title), `The header on line ${header.line} has two columns "${title}".`);
    titles.add(title);
  }
  return readRows(text, delimiter)
    .filter(({ cells, line }) => line > header.line && header.cells.some((title, index) => title !== cells[index]))
    .map(({ cells, line }) => {
      const location = `line ${line}`;
      return { location, value: withLocation(location, () => toRecord(cells, columns)) };
    });
}
