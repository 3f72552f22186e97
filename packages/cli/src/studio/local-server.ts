import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { KeelsonError } from '@keelson/core';
import { getErrorMessage } from '@keelson/core/extend';

const HOST = '127.0.0.1';
const DEFAULT_PORT = 4848;
/** Any port, so that a forwarded one works. Another name may have been rebound to this machine by a website. */
const LOCAL_HOST_HEADER = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export interface LocalServer extends AsyncDisposable {
  /** The address to open, with its token. */
  readonly url: string;
  /** Resolves once the requests that can be running an agent have been answered. */
  waitForRuns(): Promise<unknown>;
}

const refuseRequest = (status: number, code: string, error: string) => Response.json({ error, code }, { status });

/**
 * Serves `handler` under a path that is a random token. A cookie would also be sent to every other port of this host.
 * Without `port`, it takes the default one, or a free one if that is in use.
 */
export async function startLocalServer(
  handler: (request: Request) => Promise<Response>,
  port?: number,
): Promise<LocalServer> {
  const token = randomBytes(24).toString('hex');
  const isToken = (text: string | null | undefined) => {
    const bytes = Buffer.from(text ?? '');
    return bytes.length === token.length && timingSafeEqual(bytes, Buffer.from(token));
  };
  const pendingPosts = new Set<Promise<unknown>>();

  function handleRequest(request: Request): Response | Promise<Response> {
    if (!LOCAL_HOST_HEADER.test(request.headers.get('host') ?? ''))
      return refuseRequest(403, 'invalid_host', `The studio is served only at ${HOST} and localhost.`);
    const { pathname, searchParams } = new URL(request.url);
    if (pathname === '/' && isToken(searchParams.get('token')))
      return new Response(null, { status: 303, headers: { location: `/${token}/`, 'cache-control': 'no-store' } });
    if (!isToken(pathname.split('/')[1]))
      return refuseRequest(401, 'unauthenticated', 'Open the address that keelson studio printed when it started.');
    const response = handler(request);
    if (request.method !== 'POST') return response;
    pendingPosts.add(response);
    return response.finally(() => pendingPosts.delete(response));
  }

  // The project's code runs in this process, and must keep Node's own `Request` and `Response`.
  const server = createServer(getRequestListener(handleRequest, { overrideGlobalObjects: false }));
  const listen = (number: number) => once(server.listen(number, HOST), 'listening');
  await listen(port ?? DEFAULT_PORT).catch((cause) => {
    if (port === undefined) return listen(0);
    const message = `Cannot listen on port ${port}: ${getErrorMessage(cause)}. Pass another --port, or 0 for a free one.`;
    throw new KeelsonError('invalid_config', message, { cause });
  });
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/?token=${token}`,
    waitForRuns: () => Promise.allSettled(pendingPosts),
    [Symbol.asyncDispose]: async () => server.close().closeAllConnections(),
  };
}
