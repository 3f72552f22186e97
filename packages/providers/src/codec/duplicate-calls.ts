import { toolCall } from '@keelson/core';
import { stringifySorted } from '@keelson/core/extend';

export interface RawCall {
  readonly id?: string | null;
  readonly name?: string | null;
  readonly rawArguments: unknown;
}

/**
 * Returns the calls that repeat another call of the response: those with its id and name, and with equal arguments or
 * none. Calls with different ids, or without ids, are distinct. Returns `undefined` if no id is repeated.
 */
export function findDuplicateCalls(calls: readonly RawCall[]): Set<object> | undefined {
  if (calls.length < 2 || new Set(calls.map(({ id }, index) => id || index)).size === calls.length) return undefined;
  const duplicates = new Set<object>();
  const callsWithId = calls.filter(({ id }) => id);
  for (const group of Map.groupBy(callsWithId, ({ id, name }) => `${id} ${name}`).values()) {
    const hasArguments = group.some(({ rawArguments }) => rawArguments);
    const seenArguments = new Set<string>();
    for (const call of group) {
      const key = stringifySorted(toolCall('', '', call.rawArguments));
      if (seenArguments.has(key) || (hasArguments && !call.rawArguments)) duplicates.add(call);
      else seenArguments.add(key);
    }
  }
  return duplicates;
}
