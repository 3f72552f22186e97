import type { ErrorCode, YAMLError } from 'yaml';

const MAX_REPORTED_ERRORS = 20;

export const LEADING_NEGATION_HINT = 'a value that starts with "!" is read as a tag. Put quotes around the value.';
const NO_BREAK_SPACE_HINT =
  'this line has a no-break space, which is common in text copied from a web page. Use plain spaces.';

/** Errors that are hard to see, and that the parser reports at another position. */
const COMMON_SYNTAX_ERRORS: readonly [RegExp, string][] = [
  [/^\t/m, 'this line is indented with a tab. Use spaces.'],
  [/^[ -]*(\w+:)?\u00a0/m, NO_BREAK_SPACE_HINT],
  [/(?<=\b(?:when|until|fail_if|run): )!(?!!str )/, LEADING_NEGATION_HINT],
  [
    /^ - \w+:.*\n \w+:/m,
    'the file has lost its indentation: a list item and its next key both have one space. Indent each key under its section or list item.',
  ],
  [
    /^[^#\n"'|>]*[{[,] *\w+: [^\n"',{]*\$\{\{/m,
    'inside { } or [ ], text that contains an expression needs quotes. Put quotes around it.',
  ],
  [/^```/m, 'this is a Markdown fence. Remove it.'],
];

const ERROR_HINTS: Partial<Record<ErrorCode, string>> = {
  MULTIPLE_DOCS: 'a second document begins here. A file defines one crew.',
  UNEXPECTED_TOKEN:
    'unexpected text. Check the indentation, and put quotes around a whole value that starts with a quote, { or [.',
  RESOURCE_EXHAUSTION: 'values are nested too deep.',
  BLOCK_AS_IMPLICIT_KEY:
    'a key begins inside a value. Check the indentation, and put quotes around text that contains ": ".',
};

/** Returns an offset and a message for each YAML syntax error. */
export function describeSyntaxErrors(
  errors: readonly YAMLError[],
  text: string,
): { offset: number; message: string }[] {
  const commonErrors = COMMON_SYNTAX_ERRORS.map(([pattern, hint]) => ({ offset: text.search(pattern), hint }));
  // After a colon, the message quotes the file, which may contain an API key.
  const parserErrors = errors.slice(0, MAX_REPORTED_ERRORS).map(({ code, message, pos }) => ({
    offset: pos[0],
    hint: ERROR_HINTS[code] ?? `${message.replace(/(?<=\w): .*/s, '')}.`,
  }));
  const matchedErrors = commonErrors.filter(({ offset }) => offset >= 0);
  return (matchedErrors.length > 0 ? matchedErrors : parserErrors).map(({ offset, hint }) => ({
    offset,
    message: `Invalid YAML: ${hint}`,
  }));
}

/** A key at the start of the line after a section or a list item that it belongs to. */
const UNINDENTED_KEY =
  /^(?:(?:runtime|task|inputs): *(?:#.*)?|- \w+:.*)\n+(?!(?:runtime|task|inputs|tools|agents|steps|output|plugins|mcp_file):)(?=\w+:)/m;

/** Detects a file whose leading whitespace was stripped, as happens when it is copied from a chat or a web page. */
export function findLostIndentation(text: string): { offset: number; message: string } | undefined {
  // YAML reads a no-break space as part of a top-level key, so the parser may report no error.
  const offset = text.search(/^\u00a0[ \u00a0-]*\w+:/m);
  if (offset >= 0) return { offset, message: `Invalid YAML: ${NO_BREAK_SPACE_HINT}` };
  const match = /^[ \t\u00a0]+[^\s#]/m.test(text) ? null : UNINDENTED_KEY.exec(text);
  if (!match) return undefined;
  return {
    offset: match.index + match[0].length,
    message: 'The file has lost its indentation: no line is indented. Indent each key under its section or list item.',
  };
}
