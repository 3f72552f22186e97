import { v4 as uuid } from 'uuid';
import { listTurnEndings, type TurnEndingRecord } from '../run/turn-ending.ts';
import { readMetadata } from '../session/metadata.ts';
import { SessionManager } from '../session/session-manager.ts';
import { addWaitingInput } from '../session/waiting-inputs.ts';
import { type Memory, sessionScope, updateValue } from '../storage/memory.ts';
import {
  APPROVAL_KIND,
  applyExpiry,
  compareLocations,
  getKind,
  getOpenPrefix,
  INPUT_KIND,
  isPending,
  listOpen,
  listOpenAndClosed,
} from '../suspension/records.ts';
import type { Approval } from '../types/approval.ts';
import type { JsonObject } from '../types/json.ts';
import type { Message, UserMessage } from '../types/message.ts';
import type { InputRequest, Suspension } from '../types/suspension.ts';

// Access to one stored session, without a lease and without its sub-agents' sessions.

export interface SessionState {
  readonly metadata: JsonObject;
  readonly messages: readonly Message[];
  readonly approvals: readonly Approval[];
  readonly inputRequests: readonly InputRequest[];
  readonly turnEndings: readonly TurnEndingRecord[];
}

/** Omits the records of messages that a running turn appends after the log has been read. */
export async function readSessionState(store: Memory, sessionId: string): Promise<SessionState> {
  const { memory } = SessionManager.get(store);
  const messages = await memory.messages(sessionId);
  const listKind = async <T extends Suspension>(kind: string) =>
    ((await listOpenAndClosed(memory, sessionId, [kind])) as T[])
      .filter(({ position }) => position < messages.length)
      .map(applyExpiry)
      .sort((a, b) => compareLocations(a, b) || a.requestedAt - b.requestedAt);
  const [metadata, approvals, inputRequests, endings] = await Promise.all([
    readMetadata(memory, sessionId),
    listKind<Approval>(APPROVAL_KIND),
    listKind<InputRequest>(INPUT_KIND),
    listTurnEndings(memory, sessionId, messages.length),
  ]);
  return { metadata, messages, approvals, inputRequests, turnEndings: endings };
}

/** Lists the pending approvals and input requests that the session itself stores. */
export const listOwnSuspensions = async (memory: Memory, sessionId: string): Promise<Suspension[]> =>
  (await listOpen(memory, sessionId, [APPROVAL_KIND, INPUT_KIND])).filter(isPending);

/** Lets a pending suspension expire now. The session's next run stores that outcome. */
export async function expireSuspension(memory: Memory, sessionId: string, record: Suspension): Promise<void> {
  const key = getOpenPrefix(getKind(record)) + record.id;
  await updateValue<Suspension | undefined>(
    memory,
    sessionScope(sessionId),
    key,
    (stored) => stored && { ...stored, expiresAt: 0 },
  );
}

/** Stores an input that the running turn guards and appends after its current step. `order` sorts several of them. */
export async function queueSteeringInput(
  memory: Memory,
  sessionId: string,
  content: UserMessage['content'],
  order: number,
): Promise<void> {
  const message = { role: 'user', content, id: uuid() } as const;
  // No agent has an empty name, so the turn applies the input guards of the active one.
  await addWaitingInput(memory, sessionId, { message, agentName: '', steers: true, holderId: '', order: [0, order] });
}
