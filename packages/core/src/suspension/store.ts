import { findUnresolvedCalls } from '../messages/history.ts';
import { revertWrite, type StaleWriteHandler, type StoredSessionLog } from '../session/session-log.ts';
import { sessionScope, updateValue } from '../storage/memory.ts';
import type { Json } from '../types/json.ts';
import type { CallLocation } from '../types/message.ts';
import type { Suspension } from '../types/suspension.ts';
import { DeferredCalls } from './deferred-calls.ts';
import {
  ALL_KINDS,
  APPROVAL_KIND,
  compareLocations,
  getClosedPrefix,
  getIndexScope,
  getKind,
  getOpenPrefix,
  INPUT_KIND,
  type IndexEntry,
  isDuplicate,
  isPending,
  isSameLocation,
  liftRecord,
  listOpen,
  listRecords,
  listSuspensions,
  removeFromIndex,
  SUBAGENT_KIND,
} from './records.ts';
import { deleteSubagentLog } from './subagent-log.ts';

export interface SubagentRecord extends Suspension {
  /** The log of the sub-agent has not passed this session's result guards, so it is deleted when the record is closed. */
  readonly isTransient?: boolean;
}

/** What the store of a sub-agent needs of the call that runs it. */
export interface ParentCall {
  /** The sessions from the root's child down to the sub-agent's own. */
  readonly subagentIds: readonly string[];
  /** Stores the record of the call in the parent's session, through which the root session reaches the sub-agent. */
  storeRecord(): Promise<void>;
  readonly beforeSuspend: SuspensionStore['beforeSuspend'];
}

/** The suspensions of one session, for the run that holds its lease. */
export class SuspensionStore {
  /** The session's own records, in log order. */
  open: readonly Suspension[] = [];
  readonly deferredCalls: DeferredCalls;
  readonly log: StoredSessionLog;
  readonly parentCall: ParentCall | undefined;
  readonly beforeSuspend: ((record: Suspension) => Promise<void>) | undefined;
  /** By the id of an open sub-agent record: the pending records at any depth below it. */
  #nestedById: Map<string, readonly Suspension[]> | undefined;

  constructor(log: StoredSessionLog, parentCall: ParentCall | undefined, beforeSuspend = parentCall?.beforeSuspend) {
    this.beforeSuspend = beforeSuspend;
    this.log = log;
    this.parentCall = parentCall;
    this.deferredCalls = new DeferredCalls(log, log.sessionId);
  }

  /** Reads only the kinds that the log can have. Any call without a result can have a prompt. */
  async load(): Promise<void> {
    const { log } = this;
    const { hasInputsOrSubagents, hasWaitingResult } = log.cachedLog;
    const hasAnyKind = hasInputsOrSubagents || hasWaitingResult || findUnresolvedCalls(log.messages).length > 0;
    const records = await listOpen(log, log.sessionId, hasAnyKind ? ALL_KINDS : [APPROVAL_KIND]);
    this.open = records.sort(compareLocations);
    for (const record of records) if (record.kind === SUBAGENT_KIND) await this.loadNested(record);
  }

  async loadNested(subagent: Suspension): Promise<void> {
    const records = await listSuspensions(this.log, subagent.id, [APPROVAL_KIND, INPUT_KIND]);
    this.#nestedById ??= new Map();
    this.#nestedById.set(
      subagent.id,
      records.map((record) => liftRecord(record, subagent)),
    );
  }

  /** Returns the pending records that the call of an open record waits for: itself, or those of its sub-agent. */
  getBlockingRecords(record: Suspension): Suspension[] {
    return (record.kind === SUBAGENT_KIND ? (this.#nestedById?.get(record.id) ?? []) : [record]).filter(isPending);
  }

  /** Returns the pending records of the session and its sub-agents. */
  getPending<T extends Suspension>(kind: string): T[] {
    return this.open
      .flatMap((record) => this.getBlockingRecords(record))
      .filter((record) => getKind(record) === kind) as T[];
  }

  async add(record: Suspension): Promise<void> {
    const { log, parentCall } = this;
    const kind = getKind(record);
    await parentCall?.storeRecord();
    if (kind !== SUBAGENT_KIND) {
      await this.beforeSuspend?.(record);
      const { sessionId } = log.root ?? log;
      const entry: IndexEntry = { sessionId, expiresAt: record.expiresAt, subagentIds: parentCall?.subagentIds };
      await log.swap(getIndexScope(kind), record.id, undefined, entry);
    }
    // After a takeover, the new holder may have adopted this record, or have suspended the call itself.
    await this.#swapOpen(undefined, record, async (revert) => {
      const others = [...(await listOpen(log, log.sessionId, [kind])), ...(await this.listClosed(kind))];
      if (others.some((other) => other.id !== record.id && isDuplicate(other, record))) await revert();
    });
  }

  /** Stores a resolution by compare-and-set. Returns false if `pending` is no longer the stored record. */
  resolve(pending: Suspension, resolved: Suspension): Promise<boolean> {
    return this.#swapOpen(pending, resolved, revertWrite);
  }

  async #swapOpen(
    expected: Suspension | undefined,
    record: Suspension,
    onStaleWrite: StaleWriteHandler,
  ): Promise<boolean> {
    const key = getOpenPrefix(getKind(record)) + record.id;
    const [before, after] = [expected, record] as unknown as [Json | undefined, Json];
    if (!(await this.log.swap(sessionScope(this.log.sessionId), key, before, after, onStaleWrite))) return false;
    this.open = [...this.open.filter(({ id }) => id !== record.id), record].sort(compareLocations);
    return true;
  }

  /** An existing closed record is kept. */
  async close(record: Suspension): Promise<void> {
    const { log } = this;
    const kind = getKind(record);
    const scope = sessionScope(log.sessionId);
    if ((record as SubagentRecord).isTransient) await deleteSubagentLog(log, record);
    await log.swap(scope, getClosedPrefix(kind) + record.id, undefined, record as unknown as Json);
    if (!this.open.some(({ id }) => id === record.id)) return;
    await removeFromIndex(log, record);
    await updateValue(log, scope, getOpenPrefix(kind) + record.id, () => undefined);
    this.open = this.open.filter(({ id }) => id !== record.id);
  }

  /** Returns the open record of the sub-agent that the call at `location` runs. */
  findSubagentRecord(location: CallLocation): Suspension | undefined {
    return this.open.find((record) => record.kind === SUBAGENT_KIND && isSameLocation(record, location));
  }

  /** Reads the stored record, open or closed, at any depth. */
  async find<T extends Suspension>(kind: string, id: string): Promise<T | undefined> {
    return (await listSuspensions<T>(this.log, this.log.sessionId, [kind], true)).find((record) => record.id === id);
  }

  listClosed(kind: string): Promise<Suspension[]> {
    return listRecords(this.log, this.log.sessionId, getClosedPrefix(kind));
  }
}
