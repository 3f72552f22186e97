import { KeelsonError } from '../common/errors.ts';
import { seal } from '../common/seal.ts';
import { createToolMessage, createUnknownResult, SUBAGENT_WAITING_RESULT } from '../messages/tool-messages.ts';
import type { StoredSessionLog } from '../session/session-log.ts';
import { getSubagentSessionId } from '../session/subagent-sessions.ts';
import { executeCall } from '../tools/execute-call.ts';
import { type ExecutableCall, prepareCall } from '../tools/prepare-call.ts';
import { isSubagentTool } from '../tools/tool.ts';
import type { CallLocation, ToolCall } from '../types/message.ts';
import type { AgentResult } from '../types/result.ts';
import type { Suspension } from '../types/suspension.ts';
import { SUBAGENT_KIND } from './records.ts';
import type { ParentCall, SubagentRecord, SuspensionStore } from './store.ts';
import {
  addEditNote,
  type CallOutcome,
  type Resolution,
  type SuspensionContext,
  type SuspensionHandler,
} from './suspension.ts';

export const ABANDONED_RESULT = createUnknownResult('the agent was interrupted, or what it waited for has expired');

export const subagentHandler: SuspensionHandler = {
  kind: SUBAGENT_KIND,
  idField: 'subagentId',
  marker: 'subagent',
  waitingResult: SUBAGENT_WAITING_RESULT,
  recover: async (context, record, { rerun }) =>
    rerun ? continueSubagent(context, record) : createToolMessage(record.call, ABANDONED_RESULT),
  describeLateResult: () => 'was waiting, and has now ended',
};

/** Connects one execution of a call with the run of its sub-agent, which starts or continues a stored log. */
export class SubagentCall implements ParentCall {
  readonly sessionId: string;
  readonly subagentIds: readonly string[];
  /** Whether an earlier run stored the record of this call. */
  readonly isContinuation: boolean;
  readonly resolution: Resolution | undefined;
  /** The result or the error of the sub-agent's latest run. */
  outcome: Promise<AgentResult | KeelsonError> | undefined;
  readonly #store: SuspensionStore;
  readonly #record: SubagentRecord;
  #storing: Promise<void> | undefined;

  constructor(
    store: SuspensionStore,
    call: ToolCall,
    { position, index }: CallLocation,
    { resolution, isTransient }: { resolution?: Resolution; isTransient: boolean },
  ) {
    const id = getSubagentSessionId(store.log.sessionId, store.log.messages, { position, index });
    this.sessionId = id;
    this.subagentIds = [...(store.parentCall?.subagentIds ?? []), id];
    this.resolution = resolution;
    this.#store = store;
    // The records of the sub-agent expire, so this one need not.
    const times = { requestedAt: Date.now(), expiresAt: Number.MAX_SAFE_INTEGER };
    this.#record = {
      id,
      kind: SUBAGENT_KIND,
      call,
      status: 'pending',
      ...times,
      position,
      index,
      ...(isTransient && { isTransient }),
    };
    this.isContinuation = store.open.some((record) => record.id === id);
  }

  get rootLog(): StoredSessionLog {
    return this.#store.log.root ?? this.#store.log;
  }

  get beforeSuspend(): SuspensionStore['beforeSuspend'] {
    return this.#store.beforeSuspend;
  }

  storeRecord(): Promise<void> {
    this.#storing ??= this.isContinuation ? Promise.resolve() : this.#store.add(seal(this.#record));
    return this.#storing;
  }
}

/**
 * Runs a sub-agent from the end of its log. The call stays suspended while the sub-agent has a pending record, even if
 * its run failed or was aborted. Throws, which leaves the call unresolved, if the store failed or `resolution` was refused.
 */
export async function executeSubagentCall(
  context: SuspensionContext,
  store: SuspensionStore,
  executable: ExecutableCall,
  location: CallLocation,
  resolution?: Resolution,
): Promise<CallOutcome> {
  const isTransient = context.config.guards.applyToResult !== undefined;
  const subagentCall = new SubagentCall(store, executable.call, location, { resolution, isTransient });
  // With a record, recovery deletes the log too.
  if (isTransient) await subagentCall.storeRecord();
  const result = await executeCall(context, { ...executable, subagentCall }, location);
  // After an abort or a timeout, the sub-agent may still be storing its results.
  const outcome = await subagentCall.outcome;
  const error = KeelsonError.is(outcome) ? outcome : undefined;
  if (error?.code === 'storage' || error?.code === 'turn_lost') throw error;
  if (subagentCall.isContinuation && !outcome) context.cancellation.throwIfCanceled();
  if (resolution && !resolution.isStored) throw error ?? createContinuationError(executable.call, result.content);

  const record = store.open.find(({ id }) => id === subagentCall.sessionId);
  if (!record) return result;
  await store.loadNested(record);
  const isSuspended = outcome && !KeelsonError.is(outcome) && outcome.status !== 'done';
  return isSuspended || store.getBlockingRecords(record).length > 0 ? undefined : result;
}

/** Continues a suspended sub-agent, and passes it `resolution`. The call is checked as an approved one is. */
export async function continueSubagent(
  context: SuspensionContext,
  record: Suspension,
  resolution?: Resolution,
): Promise<CallOutcome> {
  const { call } = record;
  const prepared = await prepareCall(context, call, 'approved');
  if (prepared.blockReason !== undefined || !isSubagentTool(prepared.tool)) {
    if (resolution) throw createContinuationError(call, prepared.blockReason ?? 'Its tool is no longer an agent.');
    return createToolMessage(call, ABANDONED_RESULT);
  }
  const result = await executeSubagentCall(
    context,
    context.suspensions as SuspensionStore,
    prepared,
    record,
    resolution,
  );
  return result && addEditNote(context, call, record, result);
}

const createContinuationError = ({ name }: ToolCall, reason: string) =>
  new KeelsonError('invalid_config', `The sub-agent "${name}" cannot continue in this run, and still waits. ${reason}`);
