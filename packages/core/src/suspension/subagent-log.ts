import { findToolResult } from '../messages/history.ts';
import type { StoredSessionLog } from '../session/session-log.ts';
import { listSubagentSessionIds } from '../session/subagent-sessions.ts';
import { sessionScope } from '../storage/memory.ts';
import type { Json } from '../types/json.ts';
import type { Suspension } from '../types/suspension.ts';
import { APPROVAL_KIND, getClosedPrefix, getKind, INPUT_KIND, liftRecord, listOpenAndClosed } from './records.ts';

/**
 * Deletes the sessions of a finished sub-agent, at every depth. Their approvals and input requests move to the session
 * of `log`, each with its result but without the text of that result.
 */
export async function deleteSubagentLog(log: StoredSessionLog, subagent: Suspension): Promise<void> {
  const reader = { messages: (id: string) => log.readMessages(id) };
  for (const sessionId of [...(await listSubagentSessionIds(reader, subagent.id)), subagent.id]) {
    const messages = await log.readMessages(sessionId);
    for (const record of await listOpenAndClosed(log, sessionId, [APPROVAL_KIND, INPUT_KIND])) {
      // A record that has moved before refers to the call of its sub-agent, and has its result already.
      const result = record.parentCall ? record.result : findToolResult(record.call, messages, record.position);
      const { role, toolCallId, name, isError, outcome } = result ?? {};
      const moved = {
        ...liftRecord(record, subagent),
        result: result && { role, toolCallId, name, content: '', isError, outcome },
      };
      await log.swap(
        sessionScope(log.sessionId),
        getClosedPrefix(getKind(record)) + record.id,
        undefined,
        moved as unknown as Json,
      );
    }
    await log.deleteSession(sessionId);
  }
}
