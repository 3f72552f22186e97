import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type DatabaseSyncOptions } from 'node:sqlite';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { isObject } from '@keelson/core/extend';

export const IN_MEMORY = ':memory:';

const SQLITE_BUSY = 5;
// The low byte of an extended result code is its primary code.
const isBusyError = (error: unknown) => isObject(error) && (Number(error.errcode) & 0xff) === SQLITE_BUSY;

interface PendingWrite {
  run(): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/**
 * A connection to a file shared between processes. It polls for locks, because SQLite's busy timeout blocks the event
 * loop.
 */
export class SqliteConnection {
  readonly db: DatabaseSync;
  readonly #path: string;
  readonly #timeoutMs: number;
  readonly #inode: number | undefined;
  /** Set if the file was opened as immutable: its version at that time. */
  readonly #immutableVersion: string | undefined;
  #pendingWrites: PendingWrite[] = [];

  constructor(path: string, timeoutMs: number, options?: DatabaseSyncOptions) {
    this.#path = path;
    this.#timeoutMs = timeoutMs;
    if (path !== IN_MEMORY && !options?.readOnly) mkdirSync(dirname(path), { recursive: true });
    const stats = this.#statFile();
    if (!stats && options?.readOnly) throw new Error('the file does not exist');
    if (stats?.isDirectory()) throw new Error('the path is a directory, not a file');
    // SQLite treats a one-byte file as empty, and would overwrite it.
    if (stats?.size === 1) throw new Error('file is not a database');
    // To read a database that no process has open, SQLite would create its `-wal` and `-shm` files, and leave them.
    this.#immutableVersion = options?.readOnly ? this.#readClosedVersion() : undefined;
    const location = this.#immutableVersion ? `${pathToFileURL(path)}?immutable=1` : path;
    this.db = new DatabaseSync(location, { ...options, timeout: 0 });
    this.#inode = this.#statFile()?.ino;
  }

  /** Whether the file was opened as immutable, and a writer has opened or changed it since. If so, this connection closes. */
  closeIfStale(): boolean {
    if (!this.#immutableVersion || this.#immutableVersion === this.#readClosedVersion()) return false;
    // Operations that already have this connection run first.
    void setImmediate().then(() => this.db.close());
    return true;
  }

  /** Retries `operation` while it throws `SQLITE_BUSY`, for up to `timeoutMs`. */
  async retryWhileBusy<T>(operation: () => T): Promise<T> {
    // Sum the delays instead of reading the clock, so that a process that was suspended still gets its retries.
    for (let waitedMs = 0; ; ) {
      try {
        return operation();
      } catch (error) {
        if (!isBusyError(error)) throw error;
        if (waitedMs >= this.#timeoutMs)
          throw new Error(`another connection held the lock for ${this.#timeoutMs} ms (timeoutMs)`);
      }
      const delayMs = 1 + Math.random() * Math.min(waitedMs, 20);
      await sleep(delayMs);
      waitedMs += delayMs;
    }
  }

  /**
   * Calls `run` in a transaction. Writes queued in one event loop iteration share the transaction and its disk flush.
   */
  write<T>(run: () => T): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#pendingWrites.push({ run, resolve, reject }) === 1) void this.#flushWrites();
    });
  }

  async #flushWrites(): Promise<void> {
    await setImmediate();
    const writes = this.#pendingWrites;
    try {
      const results = await this.retryWhileBusy(() => this.#commitWrites(writes));
      for (const [index, write] of writes.entries()) write.resolve(results[index]);
    } catch (error) {
      if (this.#pendingWrites === writes) this.#pendingWrites = [];
      for (const write of writes) write.reject(error);
    }
  }

  #commitWrites(writes: readonly PendingWrite[]): unknown[] {
    // SQLite would continue to write to a file that is no longer at `path`.
    if (this.#statFile()?.ino !== this.#inode)
      throw new Error('the file was moved, replaced or deleted while it was open');
    this.db.exec('BEGIN IMMEDIATE');
    try {
      const results = writes.map((write) => write.run());
      this.db.exec('COMMIT');
      this.#pendingWrites = [];
      return results;
    } finally {
      if (this.db.isTransaction) this.db.exec('ROLLBACK');
    }
  }

  /** Returns `undefined` if the database has a WAL, as it does while a process has it open. */
  #readClosedVersion(): string | undefined {
    const stats = this.#statFile();
    return stats && !existsSync(`${realpathSync(this.#path)}-wal`)
      ? `${stats.ino} ${stats.size} ${stats.mtimeMs}`
      : undefined;
  }

  #statFile() {
    return this.#path === IN_MEMORY ? undefined : statSync(this.#path, { throwIfNoEntry: false });
  }
}
