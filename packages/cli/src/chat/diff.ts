import type { FileChange } from '@keelson/tools/extend';
import { structuredPatch } from 'diff';
import { escapeInvisibleCharacters } from '../terminal/output.ts';
import type { Notice } from '../terminal/screen.ts';

const CONTEXT_LINES = 2;
/** A diff takes time that is quadratic in the number of changed lines. */
const MAX_CHANGED_LINES = 2000;
const MAX_DIFF_LINES = 20_000;
const LINE_COLORS: Record<string, Notice['color']> = { '+': 'green', '-': 'red', '@': 'cyan', '\\': 'dim' };

export interface Diff {
  /** The path, with the counts of added and removed lines. */
  readonly summary: string;
  readonly lines: readonly Notice[];
}

const prefixLines = (prefix: string, text: string) =>
  text
    ? text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => prefix + line)
    : [];

function listDiffLines(oldText: string, newText: string): string[] {
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_CHANGED_LINES };
  const patch = oldText ? structuredPatch('', '', oldText, newText, '', '', options) : undefined;
  if (!patch) return [...prefixLines('-', oldText), ...prefixLines('+', newText)];
  return patch.hunks.flatMap(({ oldStart, lines }) => [`@@ line ${oldStart}`, ...lines]);
}

/** Escapes invisible characters, so that none is approved unseen. Returns `undefined` for more than `MAX_DIFF_LINES`. */
export function createDiff({ path, oldText, newText }: FileChange, redact: (text: string) => string): Diff | undefined {
  const lines = listDiffLines(redact(oldText ?? ''), redact(newText));
  if (lines.length > MAX_DIFF_LINES) return undefined;
  const countLines = (prefix: string) => lines.filter((line) => line.startsWith(prefix)).length;
  const isCrlf = oldText?.includes('\r\n');
  const counts = oldText === undefined ? `new, +${countLines('+')}` : `+${countLines('+')} -${countLines('-')}`;
  return {
    summary: `${escapeInvisibleCharacters(path).replaceAll('\n', '\\n')} (${counts})`,
    lines: lines.map((line) => ({
      text: `  ${escapeInvisibleCharacters(isCrlf ? line.replace(/\r$/, '') : line)}`,
      color: LINE_COLORS[line.charAt(0)],
    })),
  };
}
