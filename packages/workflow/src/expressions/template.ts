import { KeelsonError } from '@keelson/core';
import type { Variables } from './environment.ts';
import type { Expression } from './expression.ts';

/** Literal text and expressions, in order. */
export type Template = readonly (string | Expression)[];

const OPENING = '${{';
const TOKEN_PATTERN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[{}]/gs;

export const hasTemplateSyntax = (text: string): boolean => text.includes(OPENING);

/** Returns the index of the `}}` that ends the expression at `start`. It skips strings and map literals. */
function findClosing(text: string, start: number): number {
  let depth = 0;
  TOKEN_PATTERN.lastIndex = start;
  for (let match = TOKEN_PATTERN.exec(text); match; match = TOKEN_PATTERN.exec(text)) {
    if (match[0] === '{') depth++;
    else if (match[0] === '}' && depth > 0) depth--;
    else if (text.startsWith('}}', match.index)) return match.index;
  }
  throw new KeelsonError(
    'invalid_config',
    `"${OPENING}" has no closing "}}". For the literal text, write $${OPENING}.`,
  );
}

/** Splits `text` at each `${{ }}`. `compile` receives its content. `$${{` is a literal `${{`. */
export function parseTemplate(text: string, compile: (source: string) => Expression | string): Template {
  const parts: (string | Expression)[] = [];
  let position = 0;
  for (let start = text.indexOf(OPENING); start >= 0; start = text.indexOf(OPENING, position)) {
    const isEscaped = text[start - 1] === '$';
    parts.push(text.slice(position, isEscaped ? start - 1 : start));
    position = start + OPENING.length;
    if (isEscaped) parts.push(OPENING);
    else {
      const end = findClosing(text, position);
      parts.push(compile(text.slice(position, end)));
      position = end + 2;
    }
  }
  return [...parts, text.slice(position)].filter((part) => part !== '');
}

/** A string is itself, `null` is empty, and any other value is JSON. */
export const formatValue = (value: unknown): string =>
  typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value);

/** Substituted values are never parsed. */
export const renderText = (template: Template, variables: Variables): string =>
  template.map((part) => (typeof part === 'string' ? part : formatValue(part.evaluate(variables)))).join('');

/** Like `renderText`, but a template that is one expression keeps the type of its value. */
export function renderValue(template: Template, variables: Variables): unknown {
  const [first] = template;
  return template.length === 1 && typeof first === 'object'
    ? first.evaluate(variables)
    : renderText(template, variables);
}
