import type { Awaitable } from '@keelson/core';
import { findRoute, HttpError, parsePathId, readJsonObject } from '@keelson/server/extend';
import { toHttpError } from './http/errors.ts';
import { findPageFile, servePageFile } from './http/page-files.ts';
import { addSecurityHeaders, assertSameOrigin } from './http/security.ts';
import type { ProjectState } from './project/project.ts';
import { createRoutes } from './routes.ts';
import { stringifyRedacted } from './secrets/redaction.ts';

/** Resolves to the user's name, which decisions record. Any value other than a non-empty string refuses the request. */
export type Authenticate = (request: Request) => Awaitable<string | null | undefined | false>;

export interface StudioHandler {
  (request: Request): Promise<Response>;
  /** Aborts the runs that the studio started, and ends its event streams. It closes no store that it was given. */
  close(): Promise<void>;
}

/** Files are sent as base64, so this allows 48 MB of them in one message. */
const MAX_BODY_BYTES = 64 * 2 ** 20;

const isNavigation = ({ method, headers }: Request) => method === 'GET' && headers.get('accept')?.includes('text/html');

function createRedactedResponse({ project }: ProjectState, body: object, init?: ResponseInit): Response {
  const headers = { ...init?.headers, 'content-type': 'application/json', 'cache-control': 'no-store' };
  return new Response(stringifyRedacted(body, project.redact), { ...init, headers });
}

/** `getState` is called for each request, so that it can return a reloaded project. Closing disposes of `resources`. */
export function createRequestHandler(
  getState: () => Awaitable<ProjectState>,
  authenticate: Authenticate,
  resources = new AsyncDisposableStack(),
): StudioHandler {
  const routes = createRoutes(resources);

  async function serveRoute(request: Request, url: URL, user: string, state: ProjectState): Promise<Response> {
    const [, path, handleRoute] = findRoute(routes, request.method, url.pathname);
    assertSameOrigin(request, url);
    if (state.project.isReadOnly && request.method !== 'GET')
      throw new HttpError(403, 'read_only', 'This studio is read-only.');
    const readBody = () => readJsonObject(request, MAX_BODY_BYTES);
    const isReloaded = async () => (await getState()).project !== state.project;
    const id = parsePathId(path, url.pathname);
    const result = await handleRoute({ ...state, request, url, user, id, readBody, isReloaded });
    return result instanceof Response ? result : createRedactedResponse(state, result);
  }

  async function serveRequest(request: Request, user: string, state: ProjectState): Promise<Response> {
    const url = new URL(request.url);
    const { pathname } = url;
    if (routes.some(([, path]) => path.test(pathname))) return serveRoute(request, url, user, state);
    // A link from another site may open the page, and has no Origin.
    if (request.headers.has('origin')) assertSameOrigin(request, url);
    const pageFile = request.method === 'GET' && findPageFile(pathname);
    if (pageFile) return servePageFile(request, pageFile);
    if (!isNavigation(request)) throw new HttpError(404, 'not_found', 'The studio has no route with this path.');
    // The page's URLs are relative, so its own must end in a slash.
    return new Response(null, { status: 307, headers: { location: `./${pathname.split('/').at(-1)}/${url.search}` } });
  }

  async function handleRequest(request: Request): Promise<Response> {
    // An error of `authenticate` propagates to the application, because its message must not reach this client.
    const user = await authenticate(request);
    if (typeof user !== 'string' || user === '')
      return new HttpError(401, 'unauthenticated', 'This request is not authenticated.').toResponse();
    const state = await getState();
    return serveRequest(request, user, state).catch((error) => {
      const { message, code, status, headers } = toHttpError(error);
      return createRedactedResponse(state, { error: message, code }, { status, headers });
    });
  }

  return Object.assign((request: Request) => handleRequest(request).then(addSecurityHeaders), {
    close: () => resources.disposeAsync(),
  });
}
