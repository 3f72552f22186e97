/** Calls `operation` for each item, in order, with at most `concurrency` calls in progress. */
export async function forEachConcurrently<T>(
  items: readonly T[],
  concurrency: number,
  operation: (item: T) => Promise<unknown>,
): Promise<void> {
  const queue = items.values();
  const drainQueue = async () => {
    for (const item of queue) await operation(item);
  };
  await Promise.all(items.slice(0, concurrency).map(drainQueue));
}
