import { KeelsonError } from '@keelson/core';
import { assertConfig, getErrorMessage, isObject } from '@keelson/core/extend';
import type { Account } from './oauth/account.ts';
import { createCallbackPage, formatSuccessText } from './oauth/callback-page.ts';
import { type Challenge, getOAuthErrorCode, SignInRequiredError } from './oauth/errors.ts';
import { signInOnLoopback } from './oauth/loopback.ts';
import { getAccountId, type PendingSignIn, takePendingSignIn } from './oauth/pending-sign-ins.ts';
import type { Server } from './server.ts';
import type { ServerPool } from './server-pool.ts';
import type { McpCallbackOptions, McpLocalSignInOptions, McpSignIn } from './source.ts';

/** Only the response to a request without a token says where the metadata is, and which scopes are needed. */
async function requestChallenge(pool: ServerPool, server: Server): Promise<Challenge | undefined> {
  const group = pool.createAnonymousGroup(server);
  try {
    const error = await (group.servers[0] as Server).probeSignIn();
    return error?.challenge ?? (await server.account?.readChallenge());
  } catch (error) {
    if (error instanceof SignInRequiredError) return error.challenge;
    throw error;
  } finally {
    await group.close();
  }
}

function getInteractiveAccount({ account, settings }: Server): Account {
  assertConfig(
    account?.isInteractive,
    account
      ? `The MCP server "${settings.name}" uses the grant ${account.settings.oauth.grant}, which needs no sign-in.`
      : `The MCP server "${settings.name}" does not use OAuth. That needs an https url, no Authorization header, and the oauth option of mcp().`,
  );
  return account;
}

export async function createSignInUrl(pool: ServerPool, server: Server): Promise<string> {
  const account = getInteractiveAccount(server);
  const redirectUrl = account.settings.options?.redirectUrl;
  assertConfig(redirectUrl, 'createSignInUrl() needs oauth.redirectUrl of mcp(). In a terminal, use signInLocally().');
  return account.startSignIn(await requestChallenge(pool, server), redirectUrl);
}

export async function signInLocally(pool: ServerPool, server: Server, options: McpLocalSignInOptions): Promise<void> {
  const account = getInteractiveAccount(server);
  const challenge = await requestChallenge(pool, server);
  await signInOnLoopback({
    server: server.settings.name,
    redirectUri: account.settings.oauth.redirectUri,
    signal: options.signal,
    open: options.open,
    start: (redirectUrl) => account.startSignIn(challenge, redirectUrl),
    complete: (redirect) => completeSignIn(pool, redirect, pool.parseUser(options.user)),
  });
}

/** Checks `state`, which works once, and only for the user whose run asked. */
async function takeSignIn(pool: ServerPool, redirect: URL, user: string): Promise<[Account, PendingSignIn]> {
  const state = redirect.searchParams.get('state') ?? '';
  const accounts = pool.listUserServers(user).map(({ account }) => account as Account);
  // The link is spent even for another user, whose code could otherwise be replayed into the first user's account.
  const signIn = accounts[0] && (await takePendingSignIn(accounts[0].settings.store, state));
  const account = accounts.find(({ id }) => id === getAccountId(state));
  if (signIn && account) return [account, signIn];
  const [reason, message] = signIn
    ? ['other_user', 'This sign-in link was made for another user. Ask for your own.']
    : ['unknown_state', 'This sign-in link has expired, or has already been used. Ask for a new one.'];
  throw new KeelsonError('mcp_sign_in_invalid', message, { details: { reason } });
}

export async function completeSignIn(pool: ServerPool, redirect: URL, user: string): Promise<McpSignIn> {
  const [account, signIn] = await takeSignIn(pool, redirect, user);
  await account.completeSignIn(signIn, redirect.searchParams);
  return { server: account.settings.name, user, url: signIn.url };
}

/** The page shows no text of an error, which may describe the application's configuration. */
export async function handleCallback<Context>(
  pool: ServerPool,
  request: Request,
  { authenticate, onSignIn }: McpCallbackOptions<Context>,
  onWarning: (message: string) => void,
): Promise<Response> {
  if (request.method !== 'GET') return new Response(null, { status: 405, headers: { allow: 'GET' } });
  const identity = await authenticate(request);
  if (!identity)
    return createCallbackPage(401, 'Log in to this application in this browser, and then reload this page.');
  const context = isObject(identity) ? (identity.context as Context) : undefined;
  const id = typeof identity === 'string' ? identity : identity.id;
  const user = context === undefined ? pool.parseUser(id ?? '') : pool.getUser({ context });
  const redirect = new URL(request.url);
  let account: Account;
  let signIn: PendingSignIn | undefined;
  try {
    [account, signIn] = await takeSignIn(pool, redirect, user);
    await account.completeSignIn(signIn, redirect.searchParams);
  } catch (error) {
    if (KeelsonError.hasCode(error, 'mcp_sign_in_invalid'))
      return createCallbackPage(error.details?.reason === 'other_user' ? 403 : 400, error.message);
    const message = signIn && { url: signIn.url, isSignedIn: false };
    if (getOAuthErrorCode(error) === 'access_denied')
      return createCallbackPage(403, 'Access was not granted.', message);
    onWarning(getErrorMessage(error));
    return createCallbackPage(502, 'The sign-in failed. Ask for a new link, and try again.', message);
  }
  const { name: server } = account.settings;
  const response = await onSignIn?.({ server, user, url: signIn.url, context: context as Context });
  if (response instanceof Response) return response;
  return createCallbackPage(200, formatSuccessText(server), { url: signIn.url, isSignedIn: true });
}
