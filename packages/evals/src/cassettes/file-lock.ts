import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** A holder does only synchronous file operations, so a lock that stays unchanged this long has lost its process. */
const STALE_LOCK_MS = 10_000;

const getLockPath = (path: string) => `${path}.lock`;

export const isLocked = (path: string): boolean => existsSync(getLockPath(path));

/** Calls `operation` while no other process or thread does so for `path`. */
export async function withFileLock<T>(path: string, operation: () => T): Promise<T> {
  const lockPath = getLockPath(path);
  mkdirSync(dirname(path), { recursive: true });
  // The wait is summed from the delays, because a test may have replaced the clock.
  let observed = { modifiedAt: Number.NaN, waitedMs: 0 };
  for (;;) {
    try {
      mkdirSync(lockPath);
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const modifiedAt = statSync(lockPath, { throwIfNoEntry: false })?.mtimeMs ?? Number.NaN;
    if (modifiedAt !== observed.modifiedAt) observed = { modifiedAt, waitedMs: 0 };
    if (observed.waitedMs > STALE_LOCK_MS) rmSync(lockPath, { recursive: true, force: true });
    const delayMs = 1 + Math.random() * Math.min(observed.waitedMs + 4, 100);
    observed.waitedMs += delayMs;
    await sleep(delayMs);
  }
  try {
    return operation();
  } finally {
    rmSync(lockPath, { recursive: true, force: true });
  }
}
