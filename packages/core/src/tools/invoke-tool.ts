import { createCallScope, runInCallScope } from '../common/call-scope.ts';
import { CancellationSource } from '../common/cancellation.ts';
import { getErrorMessage, KeelsonError } from '../common/errors.ts';
import {
  createErrorResult,
  createUnknownResult,
  NOT_STARTED_RESULT,
  SUBAGENT_WAITING_RESULT,
} from '../messages/tool-messages.ts';
import type { RunScope } from '../middleware/contexts.ts';
import type { EventSink } from '../middleware/events.ts';
import type { Memory } from '../storage/memory.ts';
import type { CallLocation } from '../types/message.ts';
import type { ToolResultData } from '../types/tool-result.ts';
import { drainGenerator, isGenerator } from './generator.ts';
import { getPromptRequest } from './needs-input.ts';
import type { ExecutableCall, ToolGuardHooks } from './prepare-call.ts';
import type { Tool } from './tool.ts';
import { CallContext, PARENT_RUN, type ToolContextSource } from './tool-context.ts';
import { toToolResult } from './tool-result.ts';

export interface InvokeContext extends RunScope, ToolContextSource {
  readonly config: { readonly workingDirectory?: string; readonly guards: ToolGuardHooks; readonly memory: Memory };
  readonly events: EventSink;
}

/** Results that report a cancellation, a timeout or a suspension. They contain no tool output, so result guards are skipped. */
const interruptions = new WeakSet<ToolResultData>([NOT_STARTED_RESULT, SUBAGENT_WAITING_RESULT]);

export const isInterruption = (result: ToolResultData): boolean =>
  interruptions.has(result) || getPromptRequest(result) !== undefined;

/** Calls `execute` under the tool's timeout. Never rejects: a failure becomes an error result. */
export async function invokeTool(
  context: InvokeContext,
  executable: ExecutableCall,
  location: CallLocation,
): Promise<ToolResultData> {
  if (context.cancellation.reason) return NOT_STARTED_RESULT;
  const { call, input } = executable;
  const tool = executable.tool as Tool;
  const cancellation = new CancellationSource();
  // Progress is emitted before guards can check the complete result, so it is suppressed if there are result guards.
  let emitsProgress = !context.config.guards.applyToResult;
  const toolContext = new CallContext(context, executable, location, cancellation, (progress) => {
    if (emitsProgress && !cancellation.reason) context.events.push({ type: 'tool-progress', call, progress });
  });
  const unlink = cancellation.linkTo(context.cancellation);
  const { timeoutMs } = tool;
  const onTimeout = () => cancellation.cancel(new KeelsonError('timeout', `the tool timed out after ${timeoutMs} ms`));
  const timer = timeoutMs === undefined ? undefined : setTimeout(onTimeout, timeoutMs);
  const { sessionId } = context.view;
  const scope = sessionId === undefined ? undefined : createCallScope(context.config.memory, sessionId);
  const execute = () => {
    const returned = tool.execute(input, toolContext);
    return isGenerator(returned) ? drainGenerator(returned, toolContext, cancellation) : returned;
  };
  try {
    let output = await cancellation.race(scope ? runInCallScope(scope, execute) : execute());
    // An async `execute` may resolve to a generator.
    if (isGenerator(output)) output = await cancellation.race(drainGenerator(output, toolContext, cancellation));
    if (output === SUBAGENT_WAITING_RESULT || getPromptRequest(output)) return output as ToolResultData;
    const result = toToolResult(output);
    const { sources } = toolContext[PARENT_RUN];
    return sources ? { ...result, sources: result.sources ?? sources } : result;
  } catch (error) {
    const { reason } = cancellation;
    if (!reason) return createErrorResult(`Error: ${getErrorMessage(error)}`);
    const result = createUnknownResult(reason === context.cancellation.reason ? 'the run was stopped' : reason.message);
    interruptions.add(result);
    return result;
  } finally {
    emitsProgress = false;
    if (scope) scope.isFinished = true;
    clearTimeout(timer);
    unlink();
  }
}
