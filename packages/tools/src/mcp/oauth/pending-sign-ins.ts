import { randomBytes } from 'node:crypto';
import { type ClientBinding, StoredRecord } from './records.ts';
import type { McpOAuthOptions } from './settings.ts';

const LIFETIME_MS = 24 * 3_600_000;
const MAX_PENDING_COUNT = 8;

/** A sign-in whose link has been issued. The PKCE verifier is stored only here. */
export interface PendingSignIn extends ClientBinding {
  readonly state: string;
  readonly url: string;
  readonly codeVerifier: string;
  readonly redirectUri: string;
  readonly scope: string | undefined;
  readonly createdAt: number;
}

const selectUnexpired = (signIns: readonly PendingSignIn[] = [], lifetimeMs = LIFETIME_MS) =>
  signIns.filter(({ createdAt }) => createdAt + lifetimeMs > Date.now());

const getRecord = (store: McpOAuthOptions['store'], state: string) =>
  new StoredRecord<readonly PendingSignIn[]>(store, 'sign-ins', getAccountId(state));

/** A state names its account, so that each account has one bounded record and abandoned sign-ins cannot accumulate. */
export const createState = (accountId: string): string => `${accountId}.${randomBytes(24).toString('base64url')}`;
export const getAccountId = (state: string): string => state.slice(0, state.indexOf('.'));

/** Stores `signIn` and returns it, or returns a recent equivalent one, so that parallel calls share a link. */
export async function addPendingSignIn(store: McpOAuthOptions['store'], signIn: PendingSignIn): Promise<PendingSignIn> {
  const findEquivalent = (signIns: readonly PendingSignIn[] | undefined) =>
    selectUnexpired(signIns, LIFETIME_MS / 24).find(
      ({ authority, client, redirectUri, scope }) =>
        authority.issuer === signIn.authority.issuer &&
        client.client_id === signIn.client.client_id &&
        redirectUri === signIn.redirectUri &&
        scope === signIn.scope,
    );
  const signIns = await getRecord(store, signIn.state).update((current) =>
    findEquivalent(current) ? current : [...selectUnexpired(current), signIn].slice(-MAX_PENDING_COUNT),
  );
  return findEquivalent(signIns) ?? signIn;
}

/** Removes and returns the sign-in that has `state`. Of several concurrent callers, one receives it. */
export async function takePendingSignIn(
  store: McpOAuthOptions['store'],
  state: string,
): Promise<PendingSignIn | undefined> {
  let signIn: PendingSignIn | undefined;
  await getRecord(store, state).update((current) => {
    const signIns = selectUnexpired(current);
    signIn = signIns.find((candidate) => candidate.state === state);
    const remaining = signIns.filter((candidate) => candidate !== signIn);
    return remaining.length > 0 ? remaining : undefined;
  });
  return signIn;
}
