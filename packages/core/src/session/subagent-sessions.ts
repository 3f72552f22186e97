import type { Memory } from '../storage/memory.ts';
import type { AssistantMessage, CallLocation, Message } from '../types/message.ts';

export const SUBAGENT_SESSION_PREFIX = 'subagent:';

/** Returns the id of the session that stores the log of the sub-agent that the call at `location` runs. */
export function getSubagentSessionId(
  parentSessionId: string,
  parentLog: readonly Message[],
  { position, index }: CallLocation,
): string {
  const { idempotencyId } = parentLog[position] as AssistantMessage;
  return `${SUBAGENT_SESSION_PREFIX}${idempotencyId}-${index}:${parentSessionId}`;
}

/** Returns the ids of the sub-agent sessions of a session at every depth, each before its parent. */
export async function listSubagentSessionIds(memory: Pick<Memory, 'messages'>, sessionId: string): Promise<string[]> {
  const log = await memory.messages(sessionId);
  const ids: string[] = [];
  for (const [position, message] of log.entries()) {
    for (const index of (message.role === 'assistant' && message.subagents) || []) {
      const id = getSubagentSessionId(sessionId, log, { position, index });
      ids.push(...(await listSubagentSessionIds(memory, id)), id);
    }
  }
  return ids;
}
