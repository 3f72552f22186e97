import { isUtf8 } from 'node:buffer';
import type { ToolResult } from '@keelson/core';
import { yieldToEventLoop } from '../yield.ts';
import { readAttachment } from './attachment.ts';
import { NEWLINE, readChunks } from './text-file.ts';
import type { Workspace } from './workspace.ts';

export const MAX_READ_BYTES = 64_000;
const MAX_CONTINUATION_BYTES = 3;

interface ReadInput {
  readonly path: string;
  readonly start_line?: number;
  readonly end_line?: number;
  /** Counted from the start of `start_line`, in the file's text as UTF-8. */
  readonly byte_offset?: number;
}

/** A byte of a file: its line number, and its offset in that line. */
interface Position {
  readonly line: number;
  readonly offset: number;
}

export async function readFile(
  workspace: Workspace,
  input: ReadInput,
  signal: AbortSignal,
): Promise<string | ToolResult> {
  const { realPath } = workspace.resolvePath(input.path, 'read');
  return readAttachment(realPath, input.path) ?? readLines(realPath, input, signal);
}

async function readLines(realPath: string, input: ReadInput, signal: AbortSignal): Promise<string> {
  const { path, start_line: startLine = 1, end_line: endLine = Infinity, byte_offset: byteOffset = 0 } = input;
  if (endLine < startLine) throw new Error('end_line comes before start_line.');
  const lineBuffers: Buffer[] = [];
  let start: Position | undefined;
  let size = 0;
  let skippedBytes = 0;
  let lineNumber = 1;
  let lineOffset = 0;
  for (const chunk of readChunks(realPath, path)) {
    for (let from = 0; from < chunk.length && lineNumber <= endLine; ) {
      const end = chunk.indexOf(NEWLINE, from) + 1;
      const to = end || chunk.length;
      if (lineNumber >= startLine) {
        let first = from;
        if (!start) {
          first = Math.min(to, from + byteOffset - skippedBytes);
          skippedBytes += first - from;
          if (byteOffset > 0 && first < to) first = findCharacterStart(chunk, first, 1);
          if (first < to) start = { line: lineNumber, offset: lineOffset + first - from };
        }
        if (start) {
          lineBuffers.push(chunk.subarray(first, to));
          size += to - first;
          if (size > MAX_READ_BYTES) return formatTruncatedText(Buffer.concat(lineBuffers), start, lineNumber);
        }
      }
      lineOffset = end ? 0 : lineOffset + to - from;
      if (end) lineNumber++;
      from = to;
    }
    if (lineNumber > endLine) break;
    await yieldToEventLoop(signal);
  }
  if (size > 0) return decodeText(Buffer.concat(lineBuffers));
  if (skippedBytes > 0)
    throw new Error(`byte_offset ${byteOffset} is past the end: these lines of ${path} have ${skippedBytes} bytes.`);
  const lineCount = lineOffset > 0 ? lineNumber : lineNumber - 1;
  if (lineCount === 0) return '(empty file)';
  throw new Error(`${path} ends at line ${lineCount}, before start_line.`);
}

/** Moves `index` in `direction` until it is not inside a UTF-8 character. */
function findCharacterStart(bytes: Buffer, index: number, direction: 1 | -1): number {
  for (let distance = 0; distance <= MAX_CONTINUATION_BYTES; distance++) {
    const candidate = index + direction * distance;
    if (((bytes[candidate] ?? 0) & 0xc0) !== 0x80) return candidate;
  }
  return index;
}

const decodeText = (bytes: Buffer) =>
  isUtf8(bytes)
    ? bytes.toString()
    : `${bytes}\n[This file is not valid UTF-8. \uFFFD marks bytes that could not be read.]`;

/** `bytes` begin at `start`, and exceed `MAX_READ_BYTES` in the line `truncatedLine`. */
function formatTruncatedText(bytes: Buffer, { line, offset }: Position, truncatedLine: number): string {
  if (truncatedLine === line) {
    const length = findCharacterStart(bytes, MAX_READ_BYTES, -1);
    const note = `line ${line} is longer than ${MAX_READ_BYTES} bytes. Use start_line ${line} and byte_offset ${offset + length} to go on, or search_files to look inside it`;
    return `${decodeText(bytes.subarray(0, length))}\n[truncated: ${note}]`;
  }
  const note = `the file is too large to show at once. These are lines ${line}-${truncatedLine - 1}. Use start_line ${truncatedLine} to go on`;
  return `${decodeText(bytes.subarray(0, bytes.lastIndexOf(NEWLINE, MAX_READ_BYTES - 1) + 1))}[truncated: ${note}]`;
}
