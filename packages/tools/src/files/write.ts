import { randomUUID } from 'node:crypto';
import { constants, type Stats, statSync } from 'node:fs';
import { access, mkdir, open, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SerialQueue } from '@keelson/core/extend';
import type { FileChange } from './change-preview.ts';
import { decodeLosslessly, type Encoding, encodeText, getEncoding } from './encoding.ts';
import { restoreLineEndings } from './line-endings.ts';
import { escapeName } from './path-spelling.ts';
import { validateNoPlaceholders } from './placeholders.ts';
import { MAX_EDIT_BYTES, replaceText } from './replace.ts';
import { validateRegularFile, validateTextContent } from './text-file.ts';
import type { Workspace } from './workspace.ts';

const MAX_PREVIEW_BYTES = 4 * 2 ** 20;

/** The write queue of each file, shared by all agents in this process. */
const queues = new Map<string, SerialQueue>();

function withFileLock<T>(realPath: string, task: () => Promise<T>): Promise<T> {
  const key = realPath.normalize().toLowerCase();
  const queue = queues.getOrInsertComputed(key, () => new SerialQueue());
  const result = queue.run(task);
  return result.finally(() => queue.isLast(result) && queues.delete(key));
}

interface WriteInput {
  readonly path: string;
  readonly content: string;
}

interface EditInput {
  readonly path: string;
  readonly old_text: string;
  readonly new_text: string;
  readonly replace_all?: boolean;
}

interface ExistingFile {
  readonly bytes: Buffer;
  readonly encoding: Encoding;
  /** Undefined if `bytes` are invalid in `encoding`, as in a file with a legacy encoding. */
  readonly text: string | undefined;
}

async function readExistingFile(
  realPath: string,
  name: string,
  stats: Stats,
  signal: AbortSignal,
): Promise<ExistingFile> {
  validateRegularFile(name, stats);
  if (stats.size > MAX_EDIT_BYTES)
    throw new Error(`${name} is too large to change: the limit is ${MAX_EDIT_BYTES / 2 ** 20} MB.`);
  const bytes = await readFile(realPath, { signal });
  validateTextContent(name, bytes, bytes.length);
  const encoding = getEncoding(bytes);
  return { bytes, encoding, text: decodeLosslessly(bytes, encoding) };
}

const createEncodingError = (path: string, { name }: Encoding) =>
  new Error(
    `Nothing was written: ${path} is not valid ${name.toUpperCase()}, and this change would corrupt its non-ASCII ` +
      'characters, which read_file shows as U+FFFD. Convert the file first, with iconv for example.',
  );

/** Replaces a file atomically: a reader, or the disk after a crash, has either the old or the new content. */
async function replaceFile(
  realPath: string,
  oldStats: Stats | undefined,
  content: Buffer,
  signal: AbortSignal,
): Promise<void> {
  if (oldStats) {
    // `rename` would succeed even if the file is read-only.
    await access(realPath, constants.W_OK);
  } else await mkdir(dirname(realPath), { recursive: true });
  const temporaryPath = join(dirname(realPath), `.keelson-${randomUUID()}.tmp`);
  const file = await open(temporaryPath, 'wx', oldStats ? 0o600 : 0o666);
  try {
    await file.writeFile(content, { signal });
    if (oldStats) {
      // Only root may change the owner.
      await file.chown(oldStats.uid, oldStats.gid).catch(() => {});
      await file.chmod(oldStats.mode);
    }
    await file.sync();
    await file.close();
    signal.throwIfAborted();
    await rename(temporaryPath, realPath);
  } catch (error) {
    await file.close().finally(() => rm(temporaryPath, { force: true }));
    throw error;
  }
}

/** Encodes `content` with the encoding, byte order mark and line endings of the file that it replaces. */
function encodeReplacement(path: string, content: string, { bytes, encoding, text }: ExistingFile): Buffer {
  // ASCII is the only text whose bytes are certain in an unknown encoding.
  if (text === undefined && /\P{ASCII}/u.test(content)) throw createEncodingError(path, encoding);
  const oldText = text ?? new TextDecoder(encoding.name).decode(bytes);
  validateNoPlaceholders(oldText, content, 'content');
  return encodeText(restoreLineEndings(oldText, content), encoding);
}

export function writeText(workspace: Workspace, { path, content }: WriteInput, signal: AbortSignal): Promise<string> {
  const { realPath, similarName } = workspace.resolvePath(path, 'write');
  if (similarName) {
    throw new Error(
      `Nothing was written: ${path} resembles the existing ${escapeName(similarName)}. Use that exact name or edit_file to change it, or choose another name.`,
    );
  }
  if (path.endsWith('/')) throw new Error(`${path} names a folder. Write a file in it, and the folder is created too.`);
  return withFileLock(realPath, async () => {
    const stats = statSync(realPath, { throwIfNoEntry: false });
    const bytes = stats
      ? encodeReplacement(path, content, await readExistingFile(realPath, path, stats, signal))
      : encodeText(content);
    await replaceFile(realPath, stats, bytes, signal);
    return `Wrote ${bytes.length} bytes to ${path}.`;
  });
}

export function editText(
  workspace: Workspace,
  { path, old_text, new_text, replace_all = false }: EditInput,
  signal: AbortSignal,
): Promise<string> {
  const { realPath } = workspace.resolvePath(path, 'write');
  return withFileLock(realPath, async () => {
    const stats = await stat(realPath);
    const { encoding, text: oldText } = await readExistingFile(realPath, path, stats, signal);
    if (oldText === undefined) throw createEncodingError(path, encoding);
    const { text, line, matchCount } = replaceText(oldText, old_text, new_text, replace_all);
    validateNoPlaceholders(old_text, new_text, 'new_text');
    await replaceFile(realPath, stats, encodeText(text, encoding), signal);
    return matchCount === 1
      ? `Edited ${path} at line ${line}.`
      : `Edited ${path}: replaced ${matchCount} matches, the first at line ${line}.`;
  });
}

async function previewText(
  workspace: Workspace,
  inputPath: string,
  signal: AbortSignal,
  getNewText: (oldText: string) => string,
): Promise<FileChange> {
  const { realPath, path } = workspace.resolvePath(inputPath, 'write');
  const stats = statSync(realPath, { throwIfNoEntry: false });
  if (!stats) return { path, newText: getNewText('') };
  if (stats.size > MAX_PREVIEW_BYTES) throw new Error(`${path} has more than ${MAX_PREVIEW_BYTES} bytes.`);
  const { bytes, encoding } = await readExistingFile(realPath, path, stats, signal);
  const oldText = new TextDecoder(encoding.name).decode(bytes);
  return { path, oldText, newText: getNewText(oldText) };
}

export const previewWrite = (workspace: Workspace, { path, content }: WriteInput, signal: AbortSignal) =>
  previewText(workspace, path, signal, (oldText) => restoreLineEndings(oldText, content));

export const previewEdit = (
  workspace: Workspace,
  { path, old_text, new_text, replace_all = false }: EditInput,
  signal: AbortSignal,
) => previewText(workspace, path, signal, (oldText) => replaceText(oldText, old_text, new_text, replace_all).text);
