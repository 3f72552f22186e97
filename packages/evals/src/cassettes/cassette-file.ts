import { isUtf8 } from 'node:buffer';
import {
  appendFileSync,
  closeSync,
  fstatSync,
  openSync,
  readSync,
  renameSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { KeelsonError } from '@keelson/core';
import { getErrorMessage } from '@keelson/core/extend';
import { Cassette } from './cassette.ts';
import { type CassetteLine, HEADER_LINE, parseLine } from './cassette-lines.ts';
import { isLocked, withFileLock } from './file-lock.ts';

/** A file up to this size is sorted after each write. A larger one is sorted when its writes pause. */
const MAX_EAGERLY_SORTED_BYTES = 256 * 1024;
/** Sorting takes about a tenth of the pause that this rate gives. */
const SORT_DELAY_BYTES_PER_MS = 10_000;
/** The end of what has been read, which distinguishes an append from a rewrite. */
const TAIL_BYTES = 256;
const LINE_FEED = 0x0a;

interface ReadState {
  readonly stats: Stats;
  readonly size: number;
  readonly lineCount: number;
  readonly tail: Buffer;
}

const filesByPath = new Map<string, CassetteFile>();

const isSameFile = (a: Stats, b: Stats) => a.ino === b.ino && a.birthtimeMs === b.birthtimeMs;

function readRange(descriptor: number, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(end - start);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, start));
}

/** A cassette on disk that several processes read and append to. Its I/O is synchronous, so a lock is held briefly. */
export class CassetteFile {
  /** As of the last `refresh` or `append`. */
  cassette = new Cassette();
  readonly path: string;
  #state: ReadState | undefined;
  #sortTimer: NodeJS.Timeout | undefined;

  private constructor(path: string) {
    this.path = path;
  }

  /** `path` must be absolute. All providers of one process share what has been read. */
  static get(path: string): CassetteFile {
    return filesByPath.getOrInsertComputed(path, () => new CassetteFile(path));
  }

  get exists(): boolean {
    return this.#state !== undefined;
  }

  /** Reads what has changed on disk. Throws `invalid_cassette` if the file is malformed. */
  refresh(): Cassette {
    try {
      this.#read(false);
    } catch (error) {
      throw this.#toKeelsonError(error, 'read');
    }
    return this.cassette;
  }

  /** Appends the lines that `selectLines` returns for the current content. No other process writes in between. */
  async append(selectLines: (cassette: Cassette) => readonly CassetteLine[]): Promise<void> {
    await withFileLock(this.path, () => {
      this.#read(true);
      const texts = selectLines(this.cassette).map((line) => JSON.stringify(line));
      if (texts.length === 0) return;
      const { lineCount = 0, tail } = this.#state ?? {};
      const start = lineCount === 0 ? [HEADER_LINE] : tail?.at(-1) === LINE_FEED ? [] : [''];
      appendFileSync(this.path, `${[...start, ...texts].join('\n')}\n`);
      this.#read(true);
      this.#scheduleSort();
    }).catch((error) => {
      throw this.#toKeelsonError(error, 'written');
    });
  }

  #scheduleSort(): void {
    const size = this.#state?.size ?? 0;
    clearTimeout(this.#sortTimer);
    if (size <= MAX_EAGERLY_SORTED_BYTES) this.#sort();
    else {
      // An unsorted file is complete and valid, and the next read or write reports a problem with it.
      const sortLater = () => this.#sortIfExists().catch(() => {});
      this.#sortTimer = setTimeout(sortLater, size / SORT_DELAY_BYTES_PER_MS);
    }
  }

  async #sortIfExists(): Promise<void> {
    this.#read(false);
    if (!this.exists) return;
    await withFileLock(this.path, () => {
      this.#read(true);
      if (this.exists) this.#sort();
    });
  }

  /** Replaces the file atomically, so that a reader needs no lock. */
  #sort(): void {
    const text = this.cassette.format();
    const bytes = Buffer.from(text);
    const temporaryPath = `${this.path}.tmp`;
    writeFileSync(temporaryPath, bytes);
    renameSync(temporaryPath, this.path);
    const tail = Buffer.from(bytes.subarray(-TAIL_BYTES));
    this.#state = { stats: statSync(this.path), size: bytes.length, lineCount: text.split('\n').length - 1, tail };
  }

  #read(holdsLock: boolean): void {
    const previous = this.#state;
    const current = statSync(this.path, { throwIfNoEntry: false });
    const isUnchanged = previous?.size === current?.size && previous?.stats.mtimeMs === current?.mtimeMs;
    if (isUnchanged && (!previous || isSameFile(previous.stats, current as Stats))) return;
    this.#state = undefined;
    if (!current) {
      this.cassette = new Cassette();
      return;
    }
    const descriptor = openSync(this.path, 'r');
    try {
      const stats = fstatSync(descriptor);
      const isAppended =
        previous?.tail.at(-1) === LINE_FEED &&
        isSameFile(previous.stats, stats) &&
        stats.size > previous.size &&
        readRange(descriptor, previous.size - previous.tail.length, previous.size).equals(previous.tail);
      const { size: start, lineCount } = isAppended ? previous : { size: 0, lineCount: 0 };
      let bytes = readRange(descriptor, start, stats.size);
      const isBeingWritten = () => isLocked(this.path) || fstatSync(descriptor).size !== stats.size;
      if (!holdsLock && bytes.at(-1) !== LINE_FEED && isBeingWritten())
        bytes = bytes.subarray(0, bytes.lastIndexOf(LINE_FEED) + 1);
      if (!isAppended) this.cassette = new Cassette();
      const size = start + bytes.length;
      const tail = readRange(descriptor, Math.max(0, size - TAIL_BYTES), size);
      this.#state = { stats, size, lineCount: this.#addLines(bytes, lineCount), tail };
    } catch (error) {
      this.cassette = new Cassette();
      throw error;
    } finally {
      closeSync(descriptor);
    }
  }

  /** Returns the number of the last line that is not blank, counted from 1. */
  #addLines(bytes: Buffer, previousLineCount: number): number {
    const { path } = this;
    // A cut line can end inside a character, and is reported with its number.
    if (!isUtf8(bytes.subarray(0, bytes.lastIndexOf(LINE_FEED) + 1)))
      throw new KeelsonError('invalid_cassette', `The cassette ${path} is not UTF-8 text. Save it as UTF-8.`, {
        details: { path },
      });
    let lineCount = previousLineCount;
    for (const [index, untrimmed] of bytes.toString().split('\n').entries()) {
      // This also removes a byte order mark and a carriage return.
      const text = untrimmed.trim();
      if (!text) continue;
      const line = parseLine(text, lineCount === 0);
      lineCount = previousLineCount + index + 1;
      if (typeof line === 'string')
        throw new KeelsonError('invalid_cassette', `Line ${lineCount} of the cassette ${path} ${line}.`, {
          details: { path, line: lineCount },
        });
      if (line) this.cassette.add(line, text);
    }
    return lineCount;
  }

  #toKeelsonError(cause: unknown, action: string): KeelsonError {
    if (KeelsonError.is(cause)) return cause;
    const message = `The cassette ${this.path} cannot be ${action}: ${getErrorMessage(cause)}`;
    return new KeelsonError('invalid_cassette', message, { cause, details: { path: this.path } });
  }
}
