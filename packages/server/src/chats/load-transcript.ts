import type { Approval, Memory, Message, Session } from '@keelson/core';
import { findToolResult, getNextAction, getSubagentSessionId, isJsonEqual } from '@keelson/core/extend';
import type { ResultMessage } from '../ui-stream/tool-parts.ts';
import { NO_SUSPENSIONS, Transcript } from '../ui-stream/ui-messages.ts';

/** Reads the suspensions of `log`. One is stored after its call and resolved before its result, so the log is read first. */
export async function loadTranscript(memory: Memory, session: Session, log: readonly Message[]): Promise<Transcript> {
  const responses = log.filter((message) => message.role === 'assistant');
  if (!responses.some(({ toolCalls }) => toolCalls)) return new Transcript(log, NO_SUSPENSIONS);
  const mayHaveInputs = log.some(indicatesInputRequest) || getNextAction(log).type === 'suspend';
  const [approvals, inputRequests] = await Promise.all([
    session.approvals({ all: true }),
    mayHaveInputs ? session.inputRequests({ all: true }) : [],
  ]);
  const nestedResults = new Map<string, ResultMessage>();
  const nested = approvals.filter(
    ({ parentCall, status, position }) => parentCall && status === 'approved' && log[position],
  );
  for (const [id, group] of Map.groupBy(nested, (approval) => getSubagentSessionId(session.id, log, approval))) {
    const logs = await loadSubagentLogs(memory, id);
    for (const approval of group) {
      const hasSuccessor = [...approvals, ...inputRequests].some((other) => isSuccessor(other, approval));
      const result = approval.result ?? findNestedResult(logs, approval, hasSuccessor);
      if (result) nestedResults.set(approval.id, result);
    }
  }
  return new Transcript(log, { approvals, inputRequests, nestedResults });
}

const indicatesInputRequest = (message: Message) =>
  message.role === 'assistant'
    ? message.needsInput || message.subagents
    : message.inputRequestId || message.outcome === 'waiting';

/** Whether `other` is pending under the same root call, and was requested after `approval` was decided. */
const isSuccessor = (
  other: Pick<Approval, 'position' | 'index' | 'requestedAt'> & { status: string },
  approval: Approval,
) =>
  other.status === 'pending' &&
  other.position === approval.position &&
  other.index === approval.index &&
  other.requestedAt >= (approval.decision?.at ?? 0);

/** Loads the log of a sub-agent, and those of its descendants. */
async function loadSubagentLogs(memory: Memory, sessionId: string): Promise<(readonly Message[])[]> {
  const log = await memory.messages(sessionId);
  const logs = [log];
  for (const [position, message] of log.entries()) {
    for (const index of (message.role === 'assistant' && message.subagents) || [])
      logs.push(...(await loadSubagentLogs(memory, getSubagentSessionId(sessionId, log, { position, index }))));
  }
  return logs;
}

/**
 * A result lacks `approvalId` if `onApproval` decided the call, or if the approved call was suspended again. In the
 * second case, a placeholder represents the call until it has a result.
 */
function findNestedResult(
  logs: readonly (readonly Message[])[],
  { id, call }: Approval,
  hasSuccessor: boolean,
): ResultMessage | undefined {
  const marked = logs.flat().find((message) => message.role !== 'assistant' && message.approvalId === id);
  if (marked) return marked as ResultMessage;
  const isSameCall = (message: Message) =>
    message.role === 'assistant' && message.toolCalls?.some((other) => isJsonEqual(other, call));
  const log = logs.findLast((candidate) => candidate.some(isSameCall));
  const result = log && findToolResult(call, log, log.findLastIndex(isSameCall));
  return result ?? (hasSuccessor ? { role: 'user', content: '', outcome: 'waiting' } : undefined);
}
