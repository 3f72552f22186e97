import { findUnresolvedCalls, isCallMarked, type LoggedCall } from '../messages/history.ts';
import { createToolMessage, INTERRUPTED_RESULT, NOT_STARTED_RESULT } from '../messages/tool-messages.ts';
import type { StoredSessionLog } from '../session/session-log.ts';
import { mustFollow } from '../step/call-order.ts';
import { executeCalls, type LocatedCall, recordResult, type ToolCallsContext } from '../step/tool-calls.ts';
import { sessionScope } from '../storage/memory.ts';
import { isRepeatable } from '../suspension/dispatch-call.ts';
import { APPROVAL_KIND, applyExpiry, isSameLocation } from '../suspension/records.ts';
import { closeStaleSuspensions, recoverSuspension } from '../suspension/resume.ts';
import { prepareCall } from '../tools/prepare-call.ts';
import type { CallLocation, ToolCall, ToolMessage } from '../types/message.ts';
import type { Suspension } from '../types/suspension.ts';
import { appendForkedLateResults } from './late-results.ts';

export const FORKED_RESULTS_KEY = 'forked-results';

/** The results for the calls at the end of a fork, which belong to the session that it was copied from. */
export interface ForkedResults {
  readonly position: number;
  readonly results: readonly ToolMessage[];
}

async function appendForkedResults(log: StoredSessionLog): Promise<void> {
  const forked = (await log.get(sessionScope(log.sessionId), FORKED_RESULTS_KEY)) as ForkedResults | undefined;
  if (forked && forked.position === findUnresolvedCalls(log.messages)[0]?.position) await log.appendAll(forked.results);
}

/**
 * Resolves tool calls that have no result, and closes resolved or expired suspensions. With `rerun`, executes
 * repeatable calls again. Afterwards, only suspended and deferred calls have no result.
 */
export async function recoverInterruptedCalls(context: ToolCallsContext, { rerun }: { rerun: boolean }): Promise<void> {
  const { log, suspensions } = context;
  await closeStaleSuspensions(context);
  if (suspensions && findUnresolvedCalls(log.messages).length > 0) await appendForkedResults(suspensions.log);
  if (suspensions?.log.cachedLog.hasWaitingResult) await appendForkedLateResults(suspensions.log);
  const unresolvedCalls = findUnresolvedCalls(log.messages);
  if (unresolvedCalls.length > 0) await suspensions?.deferredCalls.load();
  const isDeferred = (location: CallLocation) => suspensions?.deferredCalls.has(location) ?? false;
  const openRecords = suspensions?.open ?? [];
  const callsToExecute: LocatedCall[] = [];
  for (const { call, ...location } of unresolvedCalls) {
    const isAtLocation = (record: Suspension) => isSameLocation(record, location);
    if (openRecords.some(isAtLocation) || isDeferred(location)) continue;
    // A call that needs approval or input cannot have run if it has no record.
    const isNotStarted =
      suspensions &&
      (isCallMarked(log.messages, location, 'needsInput') ||
        (isCallMarked(log.messages, location, 'needsApproval') &&
          !(await suspensions.listClosed(APPROVAL_KIND)).some(isAtLocation)));
    if (rerun) await context.activateAgent(location.position);
    const recorded =
      rerun &&
      (isNotStarted || isRepeatable(context, call, location)) &&
      (await prepareRecordedCall(context, call, location));
    // "Not run" would be wrong for a call that may have started, and that a guard now denies.
    if (recorded && (isNotStarted || call.unreadable || recorded.prepared.blockReason === undefined))
      callsToExecute.push(recorded);
    else
      await recordResult(
        context,
        call,
        location,
        createToolMessage(call, isNotStarted ? NOT_STARTED_RESULT : INTERRUPTED_RESULT),
      );
  }
  await executeCalls(context, callsToExecute);

  // Newest first, because only calls at the end of the log can still receive a tool message.
  for (const record of openRecords.toReversed().map(applyExpiry)) {
    if (suspensions?.getBlockingRecords(record).length || (rerun && isDeferred(record))) continue;
    await recoverSuspension(context, record, { rerun, isDeferred: isDeferred(record) });
  }
  if (rerun) await executeDeferredCalls(context);
}

/** Executes, in call order, each deferred call that no longer has to wait. */
export async function executeDeferredCalls(context: ToolCallsContext): Promise<void> {
  const { log, suspensions } = context;
  if (!suspensions) return;
  const getAccess = ({ call }: LoggedCall) => context.registry.get(call.name)?.tool.workspaceAccess;
  for (const unresolved of findUnresolvedCalls(log.messages)) {
    const { call, ...location } = unresolved;
    if (!suspensions.deferredCalls.has(location)) continue;
    await context.activateAgent(location.position);
    const isBlocked = findUnresolvedCalls(log.messages).some(
      (earlier) => earlier.index < location.index && mustFollow(getAccess(unresolved), getAccess(earlier)),
    );
    const record = suspensions.open.map(applyExpiry).find((open) => isSameLocation(open, location));
    if (isBlocked || record?.status === 'pending') continue;
    context.cancellation.throwIfCanceled();
    await suspensions.deferredCalls.remove(location);
    if (record) await recoverSuspension(context, record, { rerun: true, isDeferred: true });
    else await executeCalls(context, [await prepareRecordedCall(context, call, location)]);
  }
}

async function prepareRecordedCall(
  context: ToolCallsContext,
  call: ToolCall,
  location: CallLocation,
): Promise<LocatedCall> {
  const origin = isCallMarked(context.log.messages, location, 'needsApproval') ? 'awaiting-approval' : 'recorded';
  const prepared = await prepareCall(context, call, origin);
  context.toolCallCount++;
  return { prepared, location };
}
