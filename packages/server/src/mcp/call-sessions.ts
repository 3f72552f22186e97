import type { Agent } from '@keelson/core';
import { stringifySorted } from '@keelson/core/extend';

const SESSION_PREFIX = 'mcp:';
/** The time within which every question of a call must be answered. */
export const CALL_TTL_MS = 24 * 60 * 60 * 1000;
/** Each suspension deletes up to this many expired calls, so deletion outpaces creation. */
const EXPIRY_BATCH_SIZE = 10;
const REQUEST_STATE = /^(\d{13})\.[\da-f-]{36}$/;

export async function computeDigest(value: unknown): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(stringifySorted(value)));
  return new Uint8Array(digest).toHex();
}

/** The token that a client returns with its answers. It starts with the time, so the oldest sessions sort first. */
export const createRequestState = (): string => `${Date.now()}.${crypto.randomUUID()}`;

export const isCurrentRequestState = (requestState: string): boolean =>
  Number(REQUEST_STATE.exec(requestState)?.[1]) > Date.now() - CALL_TTL_MS;

/** A digest of `owner` is part of the id, so a token cannot reach the call of another user, tool or arguments. */
export const getSessionId = async (requestState: string, owner: unknown): Promise<string> =>
  `${SESSION_PREFIX}${requestState}:${await computeDigest(owner)}`;

export async function deleteExpiredSessions(agent: Agent): Promise<void> {
  const { ids } = await agent.memory.sessions({ prefix: SESSION_PREFIX, limit: EXPIRY_BATCH_SIZE });
  for (const id of ids) {
    const requestState = /^mcp:(.{50}):[\da-f]{64}$/.exec(id)?.[1] ?? '';
    if (REQUEST_STATE.test(requestState) && !isCurrentRequestState(requestState)) await agent.session(id).delete();
  }
}
