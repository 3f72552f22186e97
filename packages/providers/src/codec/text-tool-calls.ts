import type { ToolDefinition } from '@keelson/core';
import { isObject, parseJson } from '@keelson/core/extend';

// Detects a tool call that a model wrote as text, because the server did not parse the model's call syntax.

/** The tokens with which chat templates begin a call. */
const CALL_MARKERS = [
  '<tool_call>',
  '<tool_calls>',
  '<tool_use>',
  '<toolcall>',
  '<function=',
  '<function_call>',
  '<function_calls>',
  '<invoke name=',
  '<minimax:tool_call>',
  '<seed:tool_call>',
  '<|tool_call',
  '<|python_tag|>',
  '<|channel|>commentary to=',
  '<｜tool▁call',
  '<｜DSML｜',
  '[TOOL_CALLS]',
];
const CALL_MARKER = new RegExp(CALL_MARKERS.map((marker) => marker.replace(/[|[\]]/g, '\\$&')).join('|'), 'gi');
/** Matches what follows a marker in a call, and not in a sentence about the marker. */
const CALL_SYNTAX = /[{<(]/;
const CALL_END = /[>}\]]$/;
/** The distance from a marker within which the tool name must appear. */
const MAX_NAME_OFFSET = 200;
const JSON_CALL_KEYS = new Set(['id', 'type', 'name', 'arguments', 'parameters']);

const removeWhitespace = (text: string) => text.replace(/\s+/g, '');
const countMatches = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** Whether the text that follows `prefix` is in a Markdown code block or code span. */
export const endsInCode = (prefix: string): boolean =>
  countMatches(prefix, /^ {0,3}(```|~~~)/gm) % 2 === 1 ||
  countMatches(prefix.slice(prefix.lastIndexOf('\n') + 1), /`+/g) % 2 === 1;

/** A call begins or ends the text. One with prose on both sides, or in code, is a quotation. */
function hasMarkedCall(text: string, names: readonly string[]): boolean {
  // `matchAll` copies the pattern on each call, and few responses have a marker.
  if (text.search(CALL_MARKER) < 0) return false;
  const markers = [...text.matchAll(CALL_MARKER)];
  const first = markers[0] as RegExpExecArray;
  const last = markers.at(-1) as RegExpExecArray;
  const getHeader = ({ index, 0: marker }: RegExpExecArray) =>
    text.slice(index + marker.length, index + MAX_NAME_OFFSET);
  const namesTool = (header: string) =>
    CALL_SYNTAX.test(header) && header.split(/[^\w-]+/).some((word) => names.includes(word));
  if (first.index === 0 && (namesTool(getHeader(first)) || /^\s*[{[<]/.test(getHeader(first)))) return true;
  return CALL_END.test(text) && namesTool(getHeader(last)) && !endsInCode(text.slice(0, last.index));
}

function isJsonCall(text: string, names: readonly string[]): boolean {
  const json = text.startsWith('```') && text.endsWith('```') ? text.slice(3, -3).replace(/^json/, '') : text;
  if (!/^\s*[[{]/.test(json)) return false;
  const [call] = [parseJson(json)].flat();
  return (
    isObject(call) &&
    names.includes(call.name as string) &&
    ('arguments' in call || 'parameters' in call) &&
    Object.keys(call).every((key) => JSON_CALL_KEYS.has(key))
  );
}

const isPythonCall = (text: string, names: readonly string[]) =>
  text.endsWith(')]') && names.some((name) => text.startsWith(`[${name}(`));

/** Whether `content` is, or ends in, a call to one of `tools`. With `expectsJson`, plain JSON is never a call. */
export function hasTextToolCall(content: string, tools: readonly ToolDefinition[], expectsJson: boolean): boolean {
  const text = content.trim();
  const names = tools.map(({ name }) => name);
  return hasMarkedCall(text, names) || (!expectsJson && (isJsonCall(text, names) || isPythonCall(text, names)));
}

/**
 * Decides from the first deltas of a response whether it may be blank or a call written as text. Such text is not
 * emitted until the response ends, so that the attempt can be retried.
 */
export class TextCallDetector {
  /** The text so far, in lower case and without whitespace. */
  #prefix = '';
  #isCallPrefix = false;
  #callPrefixes?: string[];
  readonly #tools: readonly ToolDefinition[] | undefined;

  constructor(tools: readonly ToolDefinition[] | undefined) {
    this.#tools = tools;
  }

  /** Returns true if the text up to and including `delta` must still be buffered. */
  shouldBuffer(delta: string): boolean {
    if (this.#isCallPrefix) return true;
    if (!this.#prefix) {
      const firstCharacter = delta.trimStart().charAt(0);
      if (!firstCharacter) return true;
      if (!this.#tools || !'<[{`'.includes(firstCharacter)) return false;
    }
    this.#prefix += removeWhitespace(delta).toLowerCase();
    this.#callPrefixes ??= listCallPrefixes(this.#tools ?? []);
    this.#isCallPrefix = this.#callPrefixes.some((prefix) => this.#prefix.startsWith(prefix));
    return this.#isCallPrefix || this.#callPrefixes.some((prefix) => prefix.startsWith(this.#prefix));
  }
}

function listCallPrefixes(tools: readonly ToolDefinition[]): string[] {
  const namedPrefixes = tools.flatMap(({ name }) => [
    `[${name}(`,
    ...['', '[', '```', '```json'].map((start) => `${start}{"name":"${name}"`),
  ]);
  return [...CALL_MARKERS.map(removeWhitespace), '{"type":"function"', ...namedPrefixes].map((prefix) =>
    prefix.toLowerCase(),
  );
}
