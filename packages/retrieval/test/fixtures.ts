import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Creates a directory that is removed when the test finishes. */
export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'keelson-retrieval-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Closes `index` when the test finishes. */
export function closeAfterTest(index) {
  onTestFinished(() => index.close());
  return index;
}

/** A seeded generator of numbers from -0.5 to 0.5. */
export function createRandom(seed = 1) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647 - 0.5;
  };
}
