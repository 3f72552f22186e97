import type { AnyTool, Approval, Guard, Message, ToolCall, ToolMessage } from '@keelson/core';
import { findToolResult, isJsonEqual } from '@keelson/core/extend';
import type { SideEffect } from '../checkpoints/checkpoint.ts';
import { isBuiltInToolName } from '../config/tool-options.ts';

/** The part of a session, or of a run's result, that shows which calls have started. */
export interface SessionState {
  readonly messages: readonly Message[];
  readonly approvals?: readonly Approval[];
}

interface ExecutedCall {
  readonly call: ToolCall;
  /** Absent if the agent no longer has the tool. */
  readonly tool?: AnyTool;
  readonly result?: ToolMessage;
}

const findTool = (tools: readonly AnyTool[], call: ToolCall) => tools.find(({ name }) => name === call.name);

/** Yields each call that was or may have been executed. */
function* iterateExecutedCalls(
  { messages, approvals = [] }: SessionState,
  tools: readonly AnyTool[],
): Generator<ExecutedCall> {
  for (const [position, message] of messages.entries()) {
    if (message.role !== 'assistant' || !message.toolCalls) continue;
    let followsSuspendedCall = false;
    for (const call of message.toolCalls) {
      const result = findToolResult(call, messages, position);
      if (call.unreadable || result?.outcome === 'not-run') continue;
      const tool = findTool(tools, call);
      if (tool && !tool.execute) continue;
      // An approval from inside a sub-agent has the inner call. The sub-agent itself has started.
      const isSuspended =
        !result && approvals.some((approval) => approval.call.id === call.id && approval.call.name === call.name);
      const isDeferred = !result && followsSuspendedCall && tool?.workspaceAccess === 'write';
      followsSuspendedCall ||= isSuspended;
      if (!isSuspended && !isDeferred) yield { call, tool, result };
    }
  }
}

/** Returns the name of a non-idempotent tool that the session has called, which a reset must not execute again. */
export const findSideEffect = (session: SessionState, tools: readonly AnyTool[]): string | undefined =>
  iterateExecutedCalls(session, tools).find(({ tool }) => !tool?.idempotent)?.call.name;

/** An idempotent tool may still write, unless it is built in or declares that it reads. */
const isReadOnly = ({ name, idempotent, workspaceAccess }: AnyTool) =>
  idempotent && (workspaceAccess === 'read' || isBuiltInToolName(name));

/** Whether the session may have changed state that another agent can observe. */
export const hasMutation = (session: SessionState, tools: readonly AnyTool[]): boolean =>
  iterateExecutedCalls(session, tools).some(({ tool }) => !tool || !isReadOnly(tool));

/**
 * Requires approval to repeat a call whose outcome is unknown, because a model may ignore the warning in its result.
 * With `priorEffect`, requires it for every non-idempotent call, because other arguments can have the same effect.
 */
export const createRepeatGuard = (tools: readonly AnyTool[], priorEffect?: SideEffect): Guard<'tool-call'> => ({
  name: 'no-repeat',
  on: ['tool-call'],
  check({ call }, { messages }) {
    if (findTool(tools, call)?.idempotent) return { type: 'allow' };
    const isOutcomeUnknown = iterateExecutedCalls({ messages }, tools).some(
      ({ call: { name, arguments: input }, result }) =>
        result?.outcome === 'unknown' && name === call.name && isJsonEqual(input, call.arguments),
    );
    if (isOutcomeUnknown)
      return { type: 'ask', reason: 'The same call was cut off earlier, and may have taken effect.' };
    if (!priorEffect) return { type: 'allow' };
    const { agent, tool } = priorEffect;
    return {
      type: 'ask',
      reason: `"${agent}" already called ${tool} in this run, before the crew or its inputs changed. This call may repeat that side effect.`,
    };
  },
});
