import { findUnresolvedCalls } from '../messages/history.ts';
import type { StoredSessionLog } from '../session/session-log.ts';
import { sessionScope } from '../storage/memory.ts';
import type { Message, UserMessage } from '../types/message.ts';

/** The late results of approvals that a fork cut off from their calls. Its first run appends them. */
export const FORKED_LATE_RESULTS_KEY = 'forked-late-results';

export const findLateResult = (messages: readonly Message[], approvalId: string | undefined): Message | undefined =>
  messages.find((message) => message.role === 'user' && message.approvalId === approvalId);

export async function appendForkedLateResults(log: StoredSessionLog): Promise<void> {
  if (findUnresolvedCalls(log.messages).length > 0) return;
  const stored = (await log.get(sessionScope(log.sessionId), FORKED_LATE_RESULTS_KEY)) as UserMessage[] | undefined;
  const missing = stored?.filter(({ approvalId }) => !findLateResult(log.messages, approvalId));
  if (missing?.length) await log.appendAll(missing);
}
