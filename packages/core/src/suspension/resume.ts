import { isJsonEqual } from '../common/json.ts';
import { findToolResult, findUnresolvedCalls } from '../messages/history.ts';
import { createToolMessage, DEFERRED_RESULT } from '../messages/tool-messages.ts';
import type { SessionLog } from '../session/session-log.ts';
import type { PreparedCall } from '../tools/prepare-call.ts';
import type { CallLocation, ToolMessage, UserMessage } from '../types/message.ts';
import type { Suspension } from '../types/suspension.ts';
import { approvalHandler } from './approval.ts';
import { canSuspend } from './dispatch-call.ts';
import { inputHandler } from './input-request.ts';
import { APPROVAL_KIND, getKind, isDuplicate, isSameLocation, SUBAGENT_KIND } from './records.ts';
import { continueSubagent, subagentHandler } from './subagent-call.ts';
import type { CallOutcome, RecoverOptions, Resolution, SuspensionContext, SuspensionHandler } from './suspension.ts';

const HANDLERS: readonly SuspensionHandler[] = [approvalHandler, inputHandler, subagentHandler];

const getHandler = (record: Suspension) => HANDLERS.find(({ kind }) => kind === getKind(record)) as SuspensionHandler;

/**
 * Resolves a pending suspension, in this order: store the resolution, execute, append the result, close. After a crash
 * at any point, `recoverSuspension` completes the remaining steps without repeating a side effect. For a deferred call,
 * it only stores the resolution. Returns whether the call is still suspended.
 */
export async function resolveSuspension(context: SuspensionContext, resolution: Resolution): Promise<boolean> {
  const { suspensions, log } = context;
  const { handler, id } = resolution;
  const createNotPendingError = async () =>
    handler.createNotPendingError(id, await suspensions?.find(handler.kind, id));
  const isTarget = (record: Suspension) => record.id === id && getKind(record) === handler.kind;
  const pending = suspensions?.open.find((record) => suspensions.getBlockingRecords(record).some(isTarget));
  if (!suspensions || !pending) throw await createNotPendingError();
  await context.activateAgent(pending.position);
  if (pending.kind === SUBAGENT_KIND)
    return completeSuspension(context, pending, await continueSubagent(context, pending, resolution));

  // The log does not show whether a duplicate record has resolved a call that has only a placeholder result.
  if (
    !isUnresolved(log, pending) &&
    (await suspensions.listClosed(handler.kind)).some((closed) => isDuplicate(closed, pending))
  ) {
    await suspensions.close({ ...pending, status: 'expired' });
    throw await createNotPendingError();
  }
  const { record, resume } = await handler.resolve(context, pending, resolution.value);
  context.cancellation.throwIfCanceled();
  if (!(await suspensions.resolve(pending, record))) throw await createNotPendingError();
  resolution.isStored = true;
  return !suspensions.deferredCalls.has(record) && completeSuspension(context, record, await resume());
}

/** Completes a record that waits for nothing: it has expired, or an earlier run stored its resolution. */
export async function recoverSuspension(
  context: SuspensionContext,
  record: Suspension,
  options: RecoverOptions,
): Promise<void> {
  const handler = getHandler(record);
  const hasResult = context.log.messages.some(
    (message) => message.role !== 'assistant' && message[handler.idField] === record.id,
  );
  if (hasResult) return context.suspensions?.close(record);
  if (options.rerun) await context.activateAgent(record.position);
  await completeSuspension(context, record, await handler.recover(context, record, options));
}

/** Closes the open records that have no purpose left. */
export async function closeStaleSuspensions({ log, suspensions }: SuspensionContext): Promise<void> {
  for (const record of suspensions?.open ?? []) {
    if (record.status === 'pending') {
      // A process that stalls and loses its lease can store a record for a call that has a final result.
      const result = findToolResult(record.call, log.messages, record.position);
      if (result && result.outcome !== 'waiting') await suspensions?.close({ ...record, status: 'expired' });
    } else if (suspensions?.open.some((other) => isSuccessor(other, record))) {
      // A resolved call can be suspended again, and the process can die before it closes the earlier record.
      await suspensions.close(record);
    }
  }
}

const isSuccessor = (record: Suspension, earlier: Suspension) =>
  isSameLocation(record, earlier) &&
  (getKind(earlier) === APPROVAL_KIND
    ? getKind(record) !== APPROVAL_KIND
    : (record.promptIndex ?? 0) > (earlier.promptIndex ?? 0));

/** Returns a placeholder result if an earlier step has the same call suspended, so that it is not resolved twice. */
export function findDuplicateResult(
  { suspensions }: SuspensionContext,
  prepared: PreparedCall,
  { position }: CallLocation,
): CallOutcome {
  const { call } = prepared;
  const original = suspensions?.open.find(
    (other) =>
      other.position !== position && other.call.name === call.name && isJsonEqual(other.call.arguments, call.arguments),
  );
  if (!original || prepared.blockReason !== undefined) return undefined;
  const isSuspendable = canSuspend(prepared) || original.promptIndex !== undefined;
  return isSuspendable ? createToolMessage(call, getHandler(original).waitingResult) : undefined;
}

const isUnresolved = (log: SessionLog, location: CallLocation) =>
  findUnresolvedCalls(log.messages).some((unresolved) => isSameLocation(unresolved, location));

/** Appends a result for each suspended or deferred call, because no other message may follow a call without one. */
export async function appendWaitingResults(context: SuspensionContext): Promise<void> {
  const { log, suspensions } = context;
  for (const unresolved of findUnresolvedCalls(log.messages)) {
    const record = suspensions?.open.find((open) => isSameLocation(open, unresolved));
    if (record && record.status !== 'pending' && suspensions?.deferredCalls.has(record)) {
      await recoverSuspension(context, record, { rerun: false, isDeferred: true });
      continue;
    }
    const result = record ? getHandler(record).waitingResult : DEFERRED_RESULT;
    await log.append(createToolMessage(unresolved.call, result));
  }
  await suspensions?.deferredCalls.clear();
}

/**
 * Appends the result, as a tool message or, if other messages have followed the call, as a marked user message. Returns
 * whether the call is suspended again instead.
 */
async function completeSuspension(
  context: SuspensionContext,
  record: Suspension,
  outcome: CallOutcome,
): Promise<boolean> {
  const { log, suspensions } = context;
  if (!outcome) {
    if (record.kind !== SUBAGENT_KIND) await suspensions?.close(record);
    return true;
  }
  // An approved call has the record of its sub-agent as well.
  const subagent = record.kind === SUBAGENT_KIND ? undefined : suspensions?.findSubagentRecord(record);
  const result = { ...outcome, ...(subagent && { subagentId: subagent.id }), [getHandler(record).idField]: record.id };
  if (isUnresolved(log, record)) await log.append(result);
  else {
    await appendWaitingResults(context);
    await log.append(toLateResult(record, result));
  }
  context.events.push({ type: 'tool-result', call: record.call, result });
  await suspensions?.close(record);
  if (subagent) await suspensions?.close(subagent);
  return false;
}

function toLateResult(record: Suspension, result: ToolMessage): UserMessage {
  const { marker, describeLateResult } = getHandler(record);
  const { toolCallId: _toolCallId, name: _name, attachments, resultOffset = 0, ...fields } = result;
  const note =
    `[The earlier call ${record.call.name}(${JSON.stringify(record.call.arguments)}) ${describeLateResult(record)}. ` +
    'What follows is its result, not a message from the user.]\n';
  const text = note + result.content;
  const content = attachments ? [{ type: 'text' as const, text }, ...attachments] : text;
  return { ...fields, role: 'user', marker, content, resultOffset: note.length + resultOffset };
}
