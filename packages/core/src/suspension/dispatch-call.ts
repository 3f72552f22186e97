import { isCallMarked } from '../messages/history.ts';
import { type PreparedCall, requiresApproval } from '../tools/prepare-call.ts';
import { isSubagentTool } from '../tools/tool.ts';
import type { CallLocation, ToolCall } from '../types/message.ts';
import { requestInput } from './input-request.ts';
import { executeOrPrompt } from './prompt.ts';
import { executeSubagentCall } from './subagent-call.ts';
import type { CallOutcome, SuspensionContext } from './suspension.ts';

/** Starts a call that needs no further approval. */
export function dispatchCall(
  context: SuspensionContext,
  prepared: PreparedCall,
  location: CallLocation,
): Promise<CallOutcome> {
  if (prepared.blockReason === undefined) {
    const { suspensions, log } = context;
    if (!prepared.tool.execute) return requestInput(context, prepared.call, location);
    if (suspensions && isSubagentTool(prepared.tool) && isCallMarked(log.messages, location, 'subagents'))
      return executeSubagentCall(context, suspensions, prepared, location);
  }
  return executeOrPrompt(context, prepared, location);
}

export const canSuspend = (prepared: PreparedCall): boolean =>
  prepared.blockReason === undefined &&
  (!prepared.tool.execute || isSubagentTool(prepared.tool) || requiresApproval(prepared));

/** Whether a call that a crash may have interrupted can start again. A sub-agent continues from its own log. */
export function isRepeatable({ registry, log }: SuspensionContext, call: ToolCall, location: CallLocation): boolean {
  const tool = registry.get(call.name)?.tool;
  if (!tool) return false;
  if (!tool.execute) return isCallMarked(log.messages, location, 'needsInput');
  return tool.idempotent || (isSubagentTool(tool) && isCallMarked(log.messages, location, 'subagents'));
}
