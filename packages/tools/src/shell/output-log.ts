import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const MAX_MEMORY_BYTES = 256 * 1024;
const MAX_FILE_BYTES = 32 * 2 ** 20;
/** With more files in this process, the one that was written to least recently is discarded. */
const MAX_FILES = 64;
const LINE_FEED = 10;
const WORD_DELIMITERS = Buffer.from(' \t,;');

const logsWithFile = new Set<OutputLog>();

/**
 * The output of a command, addressed by byte offset. The newest part is in memory, and up to `MAX_FILE_BYTES` before it
 * are in a circular file. That file has no name, so commands cannot open it, and it does not outlive the process.
 */
export class OutputLog {
  /** The offset of the oldest byte that is retained. */
  start = 0;
  end = 0;
  #chunks: Buffer[] = [];
  /** The offset of the first of `#chunks`. */
  #memoryStart = 0;
  #fd: number | undefined;

  append(text: string): void {
    if (text === '') return;
    const chunk = Buffer.from(text);
    this.#chunks.push(chunk);
    this.end += chunk.length;
    if (this.end - this.#memoryStart > MAX_MEMORY_BYTES) this.#writeChunks();
  }

  /** Requires `start <= from <= to <= end`. */
  read(from: number, to: number): Buffer {
    const fileBytes = Buffer.allocUnsafe(Math.max(0, Math.min(to, this.#memoryStart) - from));
    this.#transferBytes(readSync, fileBytes, from);
    if (to <= this.#memoryStart) return fileBytes;
    const memoryBytes = Buffer.concat(this.#chunks, to - this.#memoryStart);
    return Buffer.concat([fileBytes, memoryBytes.subarray(Math.max(0, from - this.#memoryStart))]);
  }

  /**
   * Returns the last start of a line within `maxDistance` bytes before `offset`, else of a word, else of a character. A
   * result guard would not recognize a secret that is split between two pages.
   */
  findBoundary(offset: number, maxDistance: number): number {
    if (offset <= this.start) return this.start;
    if (offset >= this.end) return this.end;
    const from = Math.max(this.start, offset - maxDistance);
    const window = this.read(from, offset + 1);
    const before = window.subarray(0, -1);
    if (before.includes(LINE_FEED)) return from + before.lastIndexOf(LINE_FEED) + 1;
    if (from === this.start) return from;
    const delimiterIndex = before.findLastIndex((byte) => WORD_DELIMITERS.includes(byte));
    return from + (delimiterIndex + 1 || window.findLastIndex((byte) => (byte & 0xc0) !== 0x80));
  }

  /** Frees the file. What is in memory remains readable. */
  discardFile(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
    this.start = this.#memoryStart;
    logsWithFile.delete(this);
  }

  #writeChunks(): void {
    const [bytes, offset] = [Buffer.concat(this.#chunks), this.#memoryStart];
    [this.#chunks, this.#memoryStart] = [[], this.end];
    try {
      if (this.#fd === undefined) {
        const path = join(tmpdir(), `keelson-output-${randomUUID()}`);
        this.#fd = openSync(path, 'wx+', 0o600);
        unlinkSync(path);
      }
      this.#transferBytes(writeSync, bytes, offset);
    } catch {
      // The command continues without a temporary directory or on a full disk. A reader is told what was discarded.
      this.discardFile();
      return;
    }
    this.start = Math.max(this.start, this.end - MAX_FILE_BYTES);
    logsWithFile.delete(this);
    logsWithFile.add(this);
    if (logsWithFile.size > MAX_FILES) logsWithFile.values().next().value?.discardFile();
  }

  #transferBytes(
    transfer: (fd: number, buffer: Buffer, index: number, length: number, position: number) => number,
    bytes: Buffer,
    offset: number,
  ): void {
    for (let index = 0; index < bytes.length; ) {
      const position = (offset + index) % MAX_FILE_BYTES;
      index += transfer(
        this.#fd as number,
        bytes,
        index,
        Math.min(bytes.length - index, MAX_FILE_BYTES - position),
        position,
      );
    }
  }
}
