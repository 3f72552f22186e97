import { truncateMiddle } from '../common/text.ts';
import { createNotRunResult, createToolMessage } from '../messages/tool-messages.ts';
import type { MiddlewareChain } from '../middleware/compose.ts';
import type { CallLocation, ToolCall, ToolMessage } from '../types/message.ts';
import type { ToolResultData } from '../types/tool-result.ts';
import { type InvokeContext, invokeTool, isInterruption } from './invoke-tool.ts';
import { getPromptRequest, guardPrompt, PROMPT_REQUEST } from './needs-input.ts';
import type { PreparedCall } from './prepare-call.ts';
import { DEFAULT_MAX_RESULT_CHARS, getHandoffTarget } from './tool.ts';
import { invokeWrappedTool } from './wrapped-invocation.ts';

export interface ExecuteContext extends InvokeContext {
  readonly config: InvokeContext['config'] & { readonly middleware: MiddlewareChain };
}

/** Returns the result of a prepared call, safe to store and emit. A failure of the tool becomes an error result. */
export function executeCall(
  context: ExecuteContext,
  prepared: PreparedCall,
  location: CallLocation,
): Promise<ToolMessage> {
  const { wrapGuardedToolCall } = context.config.middleware;
  if (!wrapGuardedToolCall) return executeGuardedCall(context, prepared, location);
  let execution: Promise<ToolMessage> | undefined;
  const input = { call: prepared.call, run: context.view };
  return wrapGuardedToolCall(input, () => (execution ??= executeGuardedCall(context, prepared, location)));
}

async function executeGuardedCall(
  context: ExecuteContext,
  prepared: PreparedCall,
  location: CallLocation,
): Promise<ToolMessage> {
  const { call } = prepared;
  if (prepared.blockReason !== undefined) return createToolMessage(call, createNotRunResult(prepared.blockReason));
  const { guards, middleware } = context.config;
  let result = await (middleware.wrapToolCall && !context.cancellation.reason
    ? invokeWrappedTool(context, prepared, location, middleware.wrapToolCall)
    : invokeTool(context, prepared, location));
  if (isInterruption(result)) return createInterruptionMessage(context, call, result);
  // Guards run before truncation, which could split the text that they match.
  if (guards.applyToResult) result = await guards.applyToResult(context, call, result);
  const content = truncateMiddle(result.content, prepared.tool.maxResultChars ?? DEFAULT_MAX_RESULT_CHARS);
  const message = createToolMessage(call, content === result.content ? result : { ...result, content });
  const handoff = message.isError ? undefined : getHandoffTarget(prepared.tool);
  return handoff === undefined ? message : { ...message, handoff };
}

/** The message keeps the prompt of `needsInput()`, for the caller to suspend the call. */
async function createInterruptionMessage(
  context: ExecuteContext,
  call: ToolCall,
  interruption: ToolResultData,
): Promise<ToolMessage> {
  const { applyToResult } = context.config.guards;
  const unguarded = getPromptRequest(interruption);
  const result =
    unguarded && applyToResult
      ? await guardPrompt(unguarded, (text) => applyToResult(context, call, text))
      : interruption;
  const request = getPromptRequest(result);
  return { ...createToolMessage(call, result), ...(request && { [PROMPT_REQUEST]: request }) };
}
