import { closeSync, constants, openSync, readSync, type Stats, statSync } from 'node:fs';
import { getEncoding } from './encoding.ts';

const CHUNK_BYTES = 2 ** 20;
const SNIFFED_BYTES = 8000;
const SMALL_FILE_BYTES = 2 ** 16;
const READ_FLAGS = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;

export const NEWLINE = 10;

let smallFileBuffer: Buffer | undefined;

export class BinaryFileError extends Error {}

/** Throws for a directory, and for a pipe or device, which could block indefinitely. */
export function validateRegularFile(name: string, stats: Stats): void {
  if (stats.isDirectory()) throw new Error(`${name} is a folder. Use list_files to see what it holds.`);
  if (!stats.isFile()) throw new Error(`${name} is not a regular file.`);
}

/** Uses Git's heuristic: a text file has no NUL in its first `SNIFFED_BYTES`, once it is decoded. */
export function validateTextContent(name: string, start: Buffer, size: number): void {
  const sample = start.subarray(0, SNIFFED_BYTES);
  if (!sample.includes(0)) return;
  const encoding = getEncoding(sample).name;
  // Only ASCII matters below, and decoding binary data as UTF-8 is slow.
  const text = encoding === 'utf-8' ? sample.toString('latin1') : new TextDecoder(encoding).decode(sample);
  if (!text.includes('\0')) return;
  // Not a BinaryFileError, so that a search reports the file as skipped.
  if (/^\0{0,3}([\t\n\r -~]\0{1,3}){4}/.test(text)) {
    throw new Error(`${name} seems to be UTF-32, or UTF-16 with no byte order mark. Convert it to UTF-8 first.`);
  }
  throw new BinaryFileError(`${name} is a binary file of ${size} bytes. These tools work on text.`);
}

/** A regular file, open for reading. */
export class RegularFile implements Disposable {
  readonly descriptor: number;
  readonly size: number;

  constructor(realPath: string, name: string) {
    const stats = statSync(realPath);
    validateRegularFile(name, stats);
    this.size = stats.size;
    this.descriptor = openSync(realPath, READ_FLAGS);
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }
}

/** Returns a function that converts the consecutive chunks of a file to UTF-8, and removes the byte order mark. */
function createTranscoder(firstChunk: Buffer): (chunk: Buffer) => Buffer {
  const { name, byteOrderMark } = getEncoding(firstChunk);
  if (name === 'utf-8') return (chunk) => (chunk === firstChunk ? chunk.subarray(byteOrderMark.length) : chunk);
  const decoder = new TextDecoder(name);
  return (chunk) => Buffer.from(decoder.decode(chunk, { stream: true }));
}

/**
 * Reads a text file as UTF-8 in chunks of about 1 MB. Reads are synchronous, which is several times faster over many
 * small files, so callers must yield to the event loop between chunks.
 */
export function* readChunks(realPath: string, name: string): Generator<Buffer> {
  using file = new RegularFile(realPath, name);
  let transcodeChunk: ((chunk: Buffer) => Buffer) | undefined;
  for (let position = 0; position < file.size; ) {
    const buffer = Buffer.allocUnsafe(Math.min(file.size - position, CHUNK_BYTES));
    const chunk = buffer.subarray(0, readSync(file.descriptor, buffer));
    if (chunk.length === 0) return;
    if (position === 0) validateTextContent(name, chunk, file.size);
    transcodeChunk ??= createTranscoder(chunk);
    yield transcodeChunk(chunk);
    position += chunk.length;
  }
}

/**
 * Reads a whole text file as UTF-8, with no `stat` and no allocation, or returns `undefined` if it is not small. The result
 * is valid until the next call. The caller must know that `realPath` is a regular file.
 */
export function readSmallFile(realPath: string, name: string): Buffer | undefined {
  smallFileBuffer ??= Buffer.allocUnsafeSlow(SMALL_FILE_BYTES);
  const descriptor = openSync(realPath, READ_FLAGS);
  let size = 0;
  try {
    for (let count = -1; count !== 0 && size < SMALL_FILE_BYTES; size += count)
      count = readSync(descriptor, smallFileBuffer, size, SMALL_FILE_BYTES - size, null);
  } finally {
    closeSync(descriptor);
  }
  const bytes = smallFileBuffer.subarray(0, size);
  validateTextContent(name, bytes, size);
  return size < SMALL_FILE_BYTES ? createTranscoder(bytes)(bytes) : undefined;
}
