import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getErrorMessage } from '@keelson/core/extend';
import { rejectOnAbort } from '../../abort.ts';
import { createCallbackPage, formatSuccessText } from './callback-page.ts';
import { createOAuthError } from './errors.ts';

interface LoopbackSignIn {
  readonly server: string;
  /** By default, the operating system assigns the port. */
  readonly redirectUri: string | undefined;
  readonly signal: AbortSignal | undefined;
  start(redirectUrl: string): Promise<string>;
  open(url: string): unknown;
  complete(redirect: URL): Promise<unknown>;
}

/** Receives the redirect of one sign-in on this machine (RFC 8252). Requests with any other `state` are ignored. */
export async function signInOnLoopback(signIn: LoopbackSignIn): Promise<void> {
  const { server, redirectUri, signal } = signIn;
  const redirectUrl = new URL(redirectUri ?? 'http://127.0.0.1:0/callback');
  const { promise: completed, resolve } = Promise.withResolvers<unknown>();
  // The redirect may fail while `open` is still pending.
  completed.catch(() => {});
  let expectedState: string | null | undefined;
  const listener = createServer(async (request, response) => {
    const url = URL.parse(request.url ?? '', redirectUrl.href);
    let page = createCallbackPage(404, 'This is not the sign-in that is in progress.');
    if (url && expectedState && url.searchParams.get('state') === expectedState) {
      expectedState = undefined;
      const completion = signIn.complete(url);
      response.once('close', () => resolve(completion));
      page = await completion.then(
        () => createCallbackPage(200, formatSuccessText(server)),
        (error) => createCallbackPage(400, getErrorMessage(error)),
      );
    }
    response.writeHead(page.status, Object.fromEntries(page.headers)).end(await page.text());
  });
  listener.listen(Number(redirectUrl.port || 80), redirectUrl.hostname === '[::1]' ? '::1' : '127.0.0.1');
  await once(listener, 'listening').catch((error) => {
    throw createOAuthError(server, `Could not listen on ${redirectUrl.host}: ${getErrorMessage(error)}`);
  });
  try {
    redirectUrl.port = String((listener.address() as AddressInfo).port);
    const url = await signIn.start(redirectUri ?? redirectUrl.href);
    expectedState = new URL(url).searchParams.get('state');
    signal?.throwIfAborted();
    await Promise.race([
      completed,
      Promise.try(signIn.open, url).then(() => completed),
      ...(signal ? [rejectOnAbort(signal)] : []),
    ]);
  } finally {
    listener.close().closeAllConnections();
  }
}
