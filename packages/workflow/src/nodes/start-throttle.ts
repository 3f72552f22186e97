import { setImmediate } from 'node:timers/promises';

const STARTS_PER_ITERATION = 32;

let currentBatch = Promise.resolve();
let startCount = 0;

/**
 * Admits `STARTS_PER_ITERATION` attempts, of all crews in the process, in each event loop iteration. Otherwise all agents
 * of a wide crew would be set up before any request is sent, any signal is handled or any heartbeat is sent.
 */
export function waitForStartSlot(): Promise<void> {
  if (++startCount % STARTS_PER_ITERATION === 0) currentBatch = currentBatch.then(() => setImmediate());
  return currentBatch;
}
