import { isUtf8 } from 'node:buffer';
import { yieldToEventLoop } from '../yield.ts';
import { type Block, countNewlines, LineMatcher, type PatternInput } from './line-matcher.ts';
import { runWithRegexTimeout } from './regex-timeout.ts';
import { BinaryFileError, NEWLINE, readChunks, readSmallFile } from './text-file.ts';
import { formatReport, type WalkOptions, walkDirectory } from './walk.ts';
import type { Workspace } from './workspace.ts';

const MAX_MATCHES = 200;
const BATCH_BYTES = 2 ** 20;
const MAX_LINE_BYTES = 256 * 2 ** 20;

/** Yields the text of a file in blocks of complete lines. */
function* readLineBlocks(realPath: string, path: string): Generator<Buffer> {
  let partialLineChunks: Buffer[] = [];
  let size = 0;
  for (const chunk of readChunks(realPath, path)) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const lines = chunk.subarray(0, end);
      yield size > 0 ? Buffer.concat([...partialLineChunks, lines]) : lines;
      [partialLineChunks, size] = [[], 0];
    }
    if (end < chunk.length) partialLineChunks.push(chunk.subarray(end));
    size += chunk.length - end;
    if (size > MAX_LINE_BYTES) throw new Error(`${path} has a line of more than ${MAX_LINE_BYTES / 2 ** 20} MB.`);
  }
  if (size > 0) yield Buffer.concat(partialLineChunks);
}

export async function searchFiles(
  workspace: Workspace,
  input: PatternInput & WalkOptions,
  signal: AbortSignal,
): Promise<string> {
  const matcher = new LineMatcher(input);
  const start = workspace.resolvePath(input.path ?? '.', 'read').path;
  const matches: string[] = [];
  const unreadablePaths = new Set<string>();
  const hasNonAsciiPattern = /\P{ASCII}/u.test(input.pattern);

  function onUnreadable(path: string, error?: unknown): void {
    if (path === start) throw error;
    if (!(error instanceof BinaryFileError)) unreadablePaths.add(path);
  }

  /** Yields the blocks that may match, once for about `BATCH_BYTES` that are read. */
  async function* readBatches(): AsyncGenerator<Block[]> {
    let [batch, size]: [Block[], number] = [[], 0];
    for await (const entries of walkDirectory(workspace, input, signal, onUnreadable)) {
      for (const { path, isFile } of entries) {
        if (!isFile) continue;
        const realPath = `${workspace.root}/${path}`;
        let block: Block | undefined;
        try {
          // Only a directory entry is known to be a regular file.
          const content = path === start ? undefined : readSmallFile(realPath, path);
          for (const bytes of content ? [content] : readLineBlocks(realPath, path)) {
            // Such a pattern cannot match the bytes of a legacy encoding.
            if (hasNonAsciiPattern && !isUtf8(bytes)) unreadablePaths.add(path);
            block = matcher.createBlock(path, block ? block.firstLine + countNewlines(block.text) : 1, bytes);
            if (matcher.canMatch(block)) batch.push(block);
            size += bytes.length;
            if (size < BATCH_BYTES) continue;
            yield batch;
            [batch, size] = [[], 0];
          }
        } catch (error) {
          onUnreadable(path, error);
        }
      }
    }
    yield batch;
  }

  for await (const batch of readBatches()) {
    if (batch.length > 0) {
      runWithRegexTimeout(() => {
        for (const block of batch) matcher.collectMatches(block, matches, MAX_MATCHES + 1);
      });
    }
    if (matches.length > MAX_MATCHES) {
      matches[MAX_MATCHES] =
        `[truncated: more than ${MAX_MATCHES} lines match. Narrow the search with pattern, path or glob]`;
      break;
    }
    await yieldToEventLoop(signal);
  }
  return formatReport(matches, 'No matches.', input, [...unreadablePaths]);
}
