import { assertConfig, createInputError, isObject, parseJsonExact } from '@keelson/core/extend';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import type { CaseRecord } from './case-record.ts';

/** The errors of `JSON.parse` do not all have a position, so another parser locates it. */
function createSyntaxError(text: string, firstLine: number): Error {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const { error, offset = 0 } = errors[0] ?? {};
  const [before, after] = [text.slice(0, offset), text.slice(offset, offset + 20)];
  const words =
    error &&
    printParseErrorCode(error)
      .replace(/\B(?=[A-Z])/g, ' ')
      .toLowerCase();
  const problem = before.trimEnd().endsWith(',') && /^[\]}]/.test(after) ? 'a trailing comma' : words;
  const line = firstLine + before.split('\n').length - 1;
  return createInputError(`line ${line}: Invalid JSON (${problem}) at ${after ? JSON.stringify(after) : 'its end'}.`);
}

/** `firstLine` is the line of the file on which `text` starts. */
function parseOrThrow(text: string, firstLine: number): unknown {
  const value = parseJsonExact(text);
  if (value === undefined) throw createSyntaxError(text, firstLine);
  return value;
}

/** Reads a list, or an object whose only field, `cases`, is a list. */
export function readJsonRecords(text: string): CaseRecord[] {
  const root = parseOrThrow(text, 1);
  const list = isObject(root) && Object.keys(root).length === 1 ? root.cases : root;
  assertConfig(Array.isArray(list), 'The file must have a list of cases, or an object whose only field is "cases".');
  return list.map((value, index) => ({ location: `case ${index + 1}`, value }));
}

/** Also reads a JSON list, because a line of cases never starts with a bracket. */
export function readJsonLinesRecords(text: string): CaseRecord[] {
  if (text.trimStart().startsWith('[')) return readJsonRecords(text);
  return text
    .split('\n')
    .flatMap((line, index) =>
      line.trim() ? { location: `line ${index + 1}`, value: parseOrThrow(line, index + 1) } : [],
    );
}
