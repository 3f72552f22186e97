import { stripControlCharacters } from '@keelson/workflow';

/** Writes to stdout: unchanged to a pipe or a file, and without control sequences to a terminal. */
export function printStdout(text: string): void {
  process.stdout.write(process.stdout.isTTY ? stripControlCharacters(text) : text);
}

/** Writes a line to stderr. */
export function printStderr(line: string): void {
  process.stderr.write(`${stripControlCharacters(line)}\n`);
}

/** Replaces invisible and control characters, other than tab and newline, with JSON escapes. */
export function escapeInvisibleCharacters(text: string): string {
  const escapeCharacter = (character: string) =>
    character.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return text.replace(/(?![\t\n])[\p{Cc}\p{Cf}]/gu, escapeCharacter);
}

/** Formats JSON with invisible and control characters escaped. It parses to the same value. */
export const formatEscapedJson = (value: unknown): string => escapeInvisibleCharacters(JSON.stringify(value, null, 2));
