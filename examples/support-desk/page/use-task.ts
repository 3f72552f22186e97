import { type DependencyList, useEffect, useState } from 'react';
import { getErrorText } from './api.ts';

const INTERVAL_MS = 1000;

/**
 * Runs `task` whenever `dependencies` change, and aborts the previous run. It is repeated every second until it
 * succeeds, or indefinitely with `isPolling`. Returns the error text of the last attempt, if that failed.
 */
export function useTask(
  task: (signal: AbortSignal) => Promise<void>,
  dependencies: DependencyList,
  { isPolling = false } = {},
): string | undefined {
  const [errorText, setErrorText] = useState<string>();
  useEffect(() => {
    const controller = new AbortController();
    async function runTask() {
      if (controller.signal.aborted) return;
      const failure = await task(controller.signal).then(() => undefined, getErrorText);
      if (controller.signal.aborted) return;
      setErrorText(failure);
      if (failure || isPolling) setTimeout(runTask, INTERVAL_MS);
    }
    void runTask();
    return () => controller.abort();
    // biome-ignore lint/correctness/useExhaustiveDependencies: the caller lists the dependencies of `task`
  }, dependencies);
  return errorText;
}
