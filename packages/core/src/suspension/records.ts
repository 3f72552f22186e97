import { forEachConcurrently } from '../common/concurrency.ts';
import { LIST_CONCURRENCY, type Memory, sessionScope, updateValue } from '../storage/memory.ts';
import type { CallLocation } from '../types/message.ts';
import type { Suspension } from '../types/suspension.ts';

// Each kind has its own keys, so that a process that does not know a kind never reads its records.

export const APPROVAL_KIND = 'approval';
export const INPUT_KIND = 'input';
/** A call whose sub-agent has suspensions, or a log to delete. Its id is that of the sub-agent's session, which stores them. */
export const SUBAGENT_KIND = 'subagent';
export const ALL_KINDS = [APPROVAL_KIND, INPUT_KIND, SUBAGENT_KIND];

/** A suspension is open until its result is in the log, which may be after it is resolved. A turn reads only these. */
export const getOpenPrefix = (kind: string): string => `${kind}:open:`;
export const getClosedPrefix = (kind: string): string => `${kind}:closed:`;
/** The scope that maps the id of each open approval or input request to an `IndexEntry`. */
export const getIndexScope = (kind: string): string => `${kind}s`;

export type IndexEntry = {
  /** The root session. */
  readonly sessionId: string;
  readonly expiresAt: number;
  /** For a sub-agent's record: the sessions from the root's child down to the one that stores the record. */
  readonly subagentIds?: readonly string[];
};

type RecordReader = Pick<Memory, 'get' | 'list'>;

const INDEX_RETENTION_MS = 7 * 24 * 60 * 60 * 1000;

export const getKind = ({ kind = APPROVAL_KIND }: Suspension): string => kind;

/** Sets the status of a record that is past `expiresAt`, whether or not a turn has stored that yet. */
export function applyExpiry<T extends Suspension>(record: T): T {
  return record.status === 'pending' && record.expiresAt <= Date.now() ? { ...record, status: 'expired' } : record;
}

export const isPending = (record: Suspension): boolean => applyExpiry(record).status === 'pending';

export const isSameLocation = (a: CallLocation, b: CallLocation): boolean =>
  a.position === b.position && a.index === b.index;

/** Whether two records of one kind suspend the same call for the same reason. */
export const isDuplicate = (a: Suspension, b: Suspension): boolean =>
  isSameLocation(a, b) && a.promptIndex === b.promptIndex;

export const compareLocations = (a: CallLocation, b: CallLocation): number =>
  a.position - b.position || a.index - b.index;

/** Returns a sub-agent's record as its parent's session shows it. */
export const liftRecord = <T extends Suspension>(
  record: T,
  { position, index, call }: Pick<Suspension, 'position' | 'index' | 'call'>,
): T => ({ ...record, position, index, parentCall: call });

export async function listRecords(memory: RecordReader, sessionId: string, prefix: string): Promise<Suspension[]> {
  const entries = await memory.list(sessionScope(sessionId), prefix);
  return entries.map(({ value }) => value as unknown as Suspension).sort(compareLocations);
}

/** Lists the open records that the session itself stores. */
export async function listOpen(
  memory: RecordReader,
  sessionId: string,
  kinds: readonly string[],
): Promise<Suspension[]> {
  const records: Suspension[] = [];
  for (const kind of kinds) records.push(...(await listRecords(memory, sessionId, getOpenPrefix(kind))));
  return records;
}

export async function listOpenAndClosed(
  memory: RecordReader,
  sessionId: string,
  kinds: readonly string[],
): Promise<Suspension[]> {
  // In this order, a record that closes between the two reads is read twice instead of missed.
  const records = await listOpen(memory, sessionId, kinds);
  for (const kind of kinds) records.push(...(await listRecords(memory, sessionId, getClosedPrefix(kind))));
  return [...new Map(records.map((record) => [record.id, record])).values()];
}

/** Lists the pending records of a session and its sub-agents or, with `all`, also the resolved and expired ones. */
export async function listSuspensions<T extends Suspension>(
  memory: RecordReader,
  sessionId: string,
  kinds: readonly string[],
  all = false,
): Promise<T[]> {
  const records: Suspension[] = [];
  for (const record of await (all ? listOpenAndClosed : listOpen)(memory, sessionId, [...kinds, SUBAGENT_KIND])) {
    if (record.kind === SUBAGENT_KIND) {
      for (const nested of await listSuspensions(memory, record.id, kinds, all))
        records.push(liftRecord(nested, record));
    } else if (all || isPending(record)) records.push(applyExpiry(record));
  }
  // A record that has moved to its parent's session is in both until the sub-agent's is deleted.
  return [...new Map(records.map((record) => [record.id, record])).values()].sort(compareLocations) as T[];
}

type WithSessionId<T> = T & { readonly sessionId: string };

/** Loads the record that an index entry refers to, if it is pending. */
async function loadIndexed<T extends Suspension>(
  memory: Memory,
  kind: string,
  id: string,
  entry: IndexEntry,
): Promise<WithSessionId<T> | undefined> {
  const { sessionId, expiresAt, subagentIds: [childId, ...descendantIds] = [] } = entry;
  // The delay keeps a process with a fast clock from removing an entry that is pending for the others.
  if (expiresAt + INDEX_RETENTION_MS <= Date.now()) await memory.swap(getIndexScope(kind), id, entry, undefined);
  if (expiresAt <= Date.now()) return undefined;
  const readOpen = async (ownerId: string, key: string) =>
    (await memory.get(sessionScope(ownerId), key)) as unknown as T | undefined;
  const record = await readOpen(descendantIds.at(-1) ?? childId ?? sessionId, getOpenPrefix(kind) + id);
  if (!record || !isPending(record)) return undefined;
  if (childId === undefined) return { ...record, sessionId };
  const parent = await readOpen(sessionId, getOpenPrefix(SUBAGENT_KIND) + childId);
  return parent && { ...liftRecord(record, parent), sessionId };
}

export async function findPending<T extends Suspension>(
  memory: Memory,
  kind: string,
  id: string,
): Promise<WithSessionId<T> | undefined> {
  const entry = await memory.get(getIndexScope(kind), id);
  return entry === undefined ? undefined : loadIndexed<T>(memory, kind, id, entry as IndexEntry);
}

/** Lists the pending suspensions of all sessions, oldest first. */
export async function listPending<T extends Suspension>(memory: Memory, kind: string): Promise<WithSessionId<T>[]> {
  const records: WithSessionId<T>[] = [];
  await forEachConcurrently(await memory.list(getIndexScope(kind)), LIST_CONCURRENCY, async ({ key, value }) => {
    const record = await loadIndexed<T>(memory, kind, key, value as IndexEntry);
    if (record) records.push(record);
  });
  return records.sort((a, b) => a.requestedAt - b.requestedAt || compareLocations(a, b));
}

export async function removeFromIndex(memory: Pick<Memory, 'get' | 'swap'>, record: Suspension): Promise<void> {
  if (record.kind !== SUBAGENT_KIND)
    await updateValue(memory, getIndexScope(getKind(record)), record.id, () => undefined);
}
