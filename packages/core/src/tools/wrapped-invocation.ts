import { getErrorMessage } from '../common/errors.ts';
import { assertConfig, validateOptionNames } from '../common/options.ts';
import { createNotRunResult, createWithheldResult, NOT_STARTED_RESULT } from '../messages/tool-messages.ts';
import { awaitWrapper, type Wrapper } from '../middleware/compose.ts';
import type { ToolCallInput } from '../middleware/middleware.ts';
import type { CallLocation } from '../types/message.ts';
import type { ToolResultData } from '../types/tool-result.ts';
import { type InvokeContext, invokeTool, isInterruption } from './invoke-tool.ts';
import { getPromptRequest } from './needs-input.ts';
import type { ExecutableCall } from './prepare-call.ts';
import { toolResult, toToolResult } from './tool-result.ts';

/** Invokes a tool through `wrapToolCall` middleware. Never rejects: a failure becomes an error result. */
export async function invokeWrappedTool(
  context: InvokeContext,
  executable: ExecutableCall,
  location: CallLocation,
  wrapToolCall: Wrapper<ToolCallInput, ToolResultData>,
): Promise<ToolResultData> {
  const { call, tool, isApproved } = executable;
  const invocations: Promise<ToolResultData>[] = [];
  let isFinished = false;

  // A further `next()` returns the previous result, unless repeating the call is safe.
  async function invokeAfter(previousInvocation: Promise<ToolResultData> | undefined): Promise<ToolResultData> {
    const previous = previousInvocation && (await previousInvocation);
    if (isFinished) return previous ?? NOT_STARTED_RESULT;
    const hasFailed = previous?.isError && previous.outcome !== 'unknown';
    if (previous && !tool.idempotent && (isApproved || !hasFailed)) return previous;
    const result = await invokeTool(context, executable, location);
    if (result.outcome === 'not-run') return previous ?? result;
    return Object.freeze(isInterruption(result) ? result : { ...result, isError: result.isError ?? false });
  }

  let returned: ToolResultData | undefined;
  let failure: unknown;
  try {
    const wrapped = wrapToolCall({ call, run: context.view }, () => {
      const invocation = invokeAfter(invocations.at(-1));
      invocations.push(invocation);
      return invocation;
    });
    returned = await awaitWrapper(wrapped, context.cancellation, invocations);
    if (!isInterruption(returned)) returned = normalizeResult(returned);
  } catch (error) {
    returned = undefined;
    failure = error;
  }
  isFinished = true;
  // An invocation that the middleware did not await still has an outcome to record.
  const actual = await invocations.at(-1);
  if (actual && getPromptRequest(actual)) return actual;
  if (returned)
    return returned.isError && actual?.outcome && !returned.outcome
      ? { ...returned, outcome: actual.outcome }
      : returned;
  if (actual && isInterruption(actual)) return actual;
  const isCanceled = failure === context.cancellation.reason;
  if (actual) return createWithheldResult(isCanceled ? 'The run was stopped.' : getErrorMessage(failure), actual);
  return isCanceled ? NOT_STARTED_RESULT : createNotRunResult(`Not run: ${getErrorMessage(failure)}`);
}

/** A malformed result must not reach the log, where it would fail every later request. */
function normalizeResult(result: ToolResultData): ToolResultData {
  const { content, isError, attachments, outcome, sources } = result;
  validateOptionNames('The result of wrapToolCall', result, [
    'content',
    'isError',
    'attachments',
    'outcome',
    'isText',
    'sources',
  ]);
  assertConfig(typeof content === 'string', 'content in the result of wrapToolCall must be a string.');
  const isFailure = Boolean(isError);
  const normalized = {
    ...toToolResult(toolResult({ content, attachments, sources, isError: isFailure })),
    isText: result.isText,
  };
  return isFailure && (outcome === 'unknown' || outcome === 'not-run') ? { ...normalized, outcome } : normalized;
}
