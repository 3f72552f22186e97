import { AsyncContext } from '../common/async-context.ts';

/** The ids of the holders of one call's reservations. It is emptied when the call settles. */
type HolderIds = readonly string[];

const enclosingCalls = new AsyncContext<readonly HolderIds[]>();

const getEnclosingCalls = () => enclosingCalls.get()?.filter(({ length }) => length > 0) ?? [];

/** Returns the holders of the unsettled model calls whose provider started the current code. */
export const getEnclosingHolderIds = (): string[] => getEnclosingCalls().flat();

export function runInModelCall<T>(holderIds: HolderIds, callback: () => T): T {
  return holderIds.length === 0 ? callback() : enclosingCalls.run([...getEnclosingCalls(), holderIds], callback);
}
