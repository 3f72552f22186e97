import { logWarning } from '../common/logging.ts';

type Cleanup = () => unknown;

const cleanupsByLogId = new Map<string, Set<Cleanup>>();

export const hasLogCleanups = (): boolean => cleanupsByLogId.size > 0;

/** Registers `cleanup` to run once, when the first of `logIds` ends. Returns a function that unregisters it. */
export function addLogCleanup(logIds: readonly string[], cleanup: Cleanup): () => void {
  const runOnce = () => {
    unregister();
    return cleanup();
  };
  function unregister(): void {
    for (const id of logIds) {
      const cleanups = cleanupsByLogId.get(id);
      if (cleanups?.delete(runOnce) && cleanups.size === 0) cleanupsByLogId.delete(id);
    }
  }
  for (const id of logIds) cleanupsByLogId.set(id, (cleanupsByLogId.get(id) ?? new Set<Cleanup>()).add(runOnce));
  return unregister;
}

/** Never rejects: a failure is logged. */
export async function runLogCleanups(logId: string): Promise<void> {
  const logFailure = (error: unknown) => logWarning("the cleanup of a tool's resources failed", error);
  await Promise.all([...(cleanupsByLogId.get(logId) ?? [])].map((cleanup) => Promise.try(cleanup).catch(logFailure)));
}
