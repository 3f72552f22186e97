import { v4 as uuid } from 'uuid';
import { forEachConcurrently } from '../common/concurrency.ts';
import type { KeelsonError } from '../common/errors.ts';
import { type ApprovalContext, requestApproval } from '../suspension/approval.ts';
import { dispatchCall } from '../suspension/dispatch-call.ts';
import { findDuplicateResult } from '../suspension/resume.ts';
import { unwrapCall } from '../tools/dispatcher.ts';
import {
  blockCall,
  type ExecutableCall,
  normalizeToolCalls,
  omitArguments,
  type PreparedCall,
  prepareCall,
  requiresApproval,
} from '../tools/prepare-call.ts';
import { getHandoffTarget, isSubagentTool } from '../tools/tool.ts';
import type { AssistantMessage, CallLocation, ToolCall, ToolMessage } from '../types/message.ts';
import { CallOrder } from './call-order.ts';

export interface ToolCallsContext extends ApprovalContext {
  readonly config: ApprovalContext['config'] & { readonly maxToolCalls: number; readonly toolConcurrency: number };
}

export interface LocatedCall {
  readonly prepared: PreparedCall;
  readonly location: CallLocation;
}

const TRUNCATED_REASON = 'Not run: your reply was cut off by the token limit. Send shorter arguments, or fewer calls.';
const SECOND_TRANSFER_REASON = 'Not run: this step already transfers the conversation to another agent.';

interface CallLimits {
  readonly isTruncated: boolean;
  /** Set if the step may call only some of the agent's tools. */
  readonly callableNames: readonly string[] | undefined;
}

/** Prepares the calls of a response sequentially, so that a stateful guard checks them in order. */
export async function prepareCalls(
  context: ToolCallsContext,
  calls: readonly ToolCall[],
  { isTruncated, callableNames }: CallLimits,
): Promise<LocatedCall[]> {
  const { registry } = context;
  const { maxToolCalls } = context.config;
  const position = context.log.messages.length;
  const located: LocatedCall[] = [];
  let hasTransfer = false;
  for (const normalized of normalizeToolCalls(calls, position)) {
    const call = unwrapCall(registry, normalized);
    let prepared: PreparedCall;
    const name = callableNames && registry.findName(call.name);
    if (context.toolCallCount >= maxToolCalls) {
      prepared = blockCall(context, call, `Not run: the run has reached its max tool calls (${maxToolCalls}).`);
    } else {
      // Without its arguments, a call cannot run after a crash either.
      if (isTruncated) prepared = { call: omitArguments(call), blockReason: TRUNCATED_REASON };
      else if (name && !callableNames.includes(registry.get(name)?.via ?? name))
        prepared = {
          call: omitArguments(call),
          blockReason: `Not run: the tool "${name}" is not available in this step.`,
        };
      else prepared = await prepareCall(context, call, 'new');
      context.toolCallCount++;
    }
    if (prepared.blockReason === undefined && getHandoffTarget(prepared.tool) !== undefined) {
      if (hasTransfer) prepared = { call: omitArguments(call), blockReason: SECOND_TRANSFER_REASON };
      hasTransfer = true;
    }
    located.push({ prepared, location: { position, index: located.length } });
  }
  return located;
}

/** Returns the stored form of `calls`. After a crash, its lists of indexes identify the calls that are safe to start. */
export function toMessageFields(
  { suspensions }: ToolCallsContext,
  calls: readonly LocatedCall[] | undefined,
): Pick<AssistantMessage, 'toolCalls' | 'needsApproval' | 'needsInput' | 'subagents' | 'idempotencyId'> {
  const findIndexes = (isMatch: (executable: ExecutableCall) => boolean) => {
    const matches = calls?.filter(({ prepared }) => prepared.blockReason === undefined && isMatch(prepared));
    return matches?.length ? matches.map(({ location }) => location.index) : undefined;
  };
  return {
    toolCalls: calls?.map(({ prepared }) => prepared.call),
    needsApproval: findIndexes(requiresApproval),
    needsInput: suspensions && findIndexes(({ tool }) => !tool.execute),
    subagents: suspensions && findIndexes(({ tool }) => isSubagentTool(tool)),
    // A store that is restored from a backup reuses log positions. A one-off run has a new log id each time.
    idempotencyId: calls && suspensions && uuid(),
  };
}

/**
 * Executes calls concurrently, except those that `CallOrder` orders. Settles only when each has a stored result, is
 * suspended or deferred, or failed to be stored.
 */
export async function executeCalls(context: ToolCallsContext, calls: readonly LocatedCall[]): Promise<void> {
  for (const { prepared } of calls) context.events.push({ type: 'tool-call', call: prepared.call });
  let firstError: KeelsonError | undefined;

  /** Returns whether the call is left waiting. */
  async function startCall({ prepared, location }: LocatedCall, isBlocked: boolean): Promise<boolean> {
    try {
      if (isBlocked) await context.suspensions?.deferredCalls.add(location);
      let result = findDuplicateResult(context, prepared, location);
      if (requiresApproval(prepared)) result ??= await requestApproval(context, prepared, location);
      else if (!isBlocked) result ??= await dispatchCall(context, prepared, location);
      if (result) await recordResult(context, prepared.call, location, result);
      return isBlocked || !result;
    } catch (error) {
      firstError ??= error as KeelsonError;
      context.cancellation.cancel(firstError);
      return false;
    }
  }

  const isOrdered = calls.some(({ prepared }) => prepared.blockReason === undefined && prepared.tool.workspaceAccess);
  const order = isOrdered ? new CallOrder() : undefined;
  await forEachConcurrently(
    calls,
    context.config.toolConcurrency,
    (call) => order?.schedule(call.prepared, (isBlocked) => startCall(call, isBlocked)) ?? startCall(call, false),
  );
  if (firstError) throw firstError;
}

export async function recordResult(
  { log, events, suspensions }: ToolCallsContext,
  call: ToolCall,
  location: CallLocation,
  result: ToolMessage,
): Promise<void> {
  await log.append(result);
  events.push({ type: 'tool-result', call, result });
  const subagent = suspensions?.findSubagentRecord(location);
  if (subagent) await suspensions?.close(subagent);
}
