import { hash } from 'node:crypto';
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { getErrorMessage, stringifySorted } from '@keelson/core/extend';
import { BinaryFileError } from '@keelson/tools/extend';
import { listFiles } from '../documents/list-files.ts';
import { selectParser } from '../documents/parse-file.ts';
import type { ChunkedDocument, Collection } from '../search/collection.ts';
import type { SyncOptions, SyncResult } from './sync-types.ts';
import { formatFileVersion, getContentHash, SyncedDocuments } from './synced-documents.ts';

const MAX_FILE_BYTES = 100_000_000;
const SNIFFED_BYTES = 8000;

async function readFile(path: string) {
  await using file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  const { size } = await file.stat();
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(SNIFFED_BYTES), 0, SNIFFED_BYTES, 0);
  const start = buffer.subarray(0, bytesRead);
  const parse = selectParser(path, start, size);
  if (size > MAX_FILE_BYTES) throw new Error(`The file has ${size} bytes, and the limit is ${MAX_FILE_BYTES}.`);
  return { parse, bytes: size === bytesRead ? start : await file.readFile() };
}

/**
 * Makes the collection match a directory. A file's chunks and version are written in one transaction, so the index is
 * the only state, and a sync that was killed continues from its last batch.
 */
export async function syncDirectory(
  collection: Collection,
  directory: string,
  chunkChars: number,
  { signal = new AbortController().signal, ...options }: SyncOptions,
): Promise<SyncResult> {
  const root = resolve(directory);
  const source = options.source ?? root;
  // Opens the index first, so that `listFiles` recognizes its file as an open database.
  await collection.index.getEmbedder(collection.name);
  const { files, specialFiles, unreadableDirectories } = await listFiles(root, { ...options, signal });
  const paths = new Set(files);
  const stored = await SyncedDocuments.load(collection, source, options.source !== undefined, paths);
  const removed = [...stored.byPath]
    .filter(([path]) => !paths.has(path) && !unreadableDirectories.some((prefix) => path.startsWith(prefix)))
    .map(([, document]) => document);
  const removedIdsByContent = new Map(removed.map(({ id, version }) => [getContentHash(version), id]));
  const result: SyncResult = {
    added: 0,
    updated: 0,
    unchanged: 0,
    deleted: 0,
    skipped: specialFiles.map((path) => ({ path, reason: 'Not a regular file. Symbolic links are not followed.' })),
    failed: unreadableDirectories.map((path) => ({ path, reason: 'The directory could not be listed.' })),
  };

  /** Returns `undefined` if the stored document is current. */
  async function loadChangedFile(path: string): Promise<ChunkedDocument | undefined> {
    const { bytes, parse } = await readFile(join(root, path));
    const metadata = { ...options.metadata, source, path };
    const contentHash = hash('sha256', bytes);
    const version = formatFileVersion(contentHash, hash('sha256', stringifySorted([metadata, chunkChars])));
    const previous = stored.byPath.get(path);
    if (previous?.version === version) return undefined;
    const chunks = (await parse(bytes, { chunkChars, signal })).map((chunk) => ({ ...chunk, context: path }));
    const id = stored.assignId(path);
    return { id, metadata, version, chunks, previousId: removedIdsByContent.get(contentHash) };
  }

  async function* loadChangedFiles(): AsyncGenerator<ChunkedDocument> {
    for (const [index, path] of files.entries()) {
      signal.throwIfAborted();
      let document: ChunkedDocument | undefined;
      try {
        document = await loadChangedFile(path);
        result[document ? (stored.byPath.has(path) ? 'updated' : 'added') : 'unchanged']++;
      } catch (error) {
        signal.throwIfAborted();
        const isUnsupported = error instanceof BinaryFileError && !stored.byPath.has(path);
        const reason = error instanceof BinaryFileError ? 'A binary file, not PDF or DOCX.' : getErrorMessage(error);
        result[isUnsupported ? 'skipped' : 'failed'].push({ path, reason });
      }
      if (document) yield document;
      options.onProgress?.({ path, completed: index + 1, total: files.length });
    }
  }

  await collection.upsert(loadChangedFiles(), { signal, run: options.parent });
  // Last, so that a renamed file can reuse its vectors.
  if (removed.length > 0) await collection.delete({ ids: removed.map(({ id }) => id) });
  await collection.embedPending({ filter: { source }, signal, run: options.parent });
  return { ...result, deleted: removed.length };
}
