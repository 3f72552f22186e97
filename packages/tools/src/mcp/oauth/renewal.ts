import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { computeScopeUnion } from '@modelcontextprotocol/client';
import { REQUEST_TIMEOUT_MS } from './authorization-server.ts';
import type { Grant, StoredRecord, Tokens } from './records.ts';

/** Outlasts a token request, so that a live process is never overtaken with a refresh token that it has spent. */
const LEASE_MS = REQUEST_TIMEOUT_MS + 10_000;
const POLL_INTERVAL_MS = 50;

export const isLeased = (grant: Grant | undefined): boolean => (grant?.lease?.expiresAt ?? 0) > Date.now();

/**
 * Replaces the tokens of `stale` with the result of `requestTokens`, which one process calls while the others wait.
 * Its result `undefined` removes the tokens. Returns the current grant, which a sign-in or sign-out may have changed.
 */
export async function renewTokens(
  record: StoredRecord<Grant>,
  stale: Grant,
  requestTokens: () => Promise<Tokens | undefined>,
): Promise<Grant | undefined> {
  const isStale = (grant: Grant | undefined): grant is Grant =>
    grant?.id === stale.id && grant.tokens?.id === stale.tokens?.id;
  const leaseId = randomUUID();
  for (;;) {
    let grant = await record.read();
    if (isStale(grant) && !isLeased(grant)) {
      grant = await record.update((current) =>
        isStale(current) && !isLeased(current)
          ? { ...current, lease: { id: leaseId, expiresAt: Date.now() + LEASE_MS } }
          : current,
      );
    }
    if (grant?.lease?.id === leaseId) break;
    if (!isStale(grant)) return grant;
    await setTimeout(POLL_INTERVAL_MS);
  }

  const tokens = await requestTokens().catch(async (error) => {
    await record.update((current) => (current?.lease?.id === leaseId ? { ...current, lease: undefined } : current));
    throw error;
  });
  return record.update((current) => {
    // If this process stalled past its lease, another may have removed the tokens, whose refresh token was spent.
    if (current?.id !== stale.id || (current.tokens && current.tokens.id !== stale.tokens?.id)) return current;
    return { id: current.id, tokens, nextScope: computeScopeUnion(current.nextScope, stale.tokens?.scope) };
  });
}
