import { validateId } from './chat-request.ts';
import { createBadRequestError, HttpError } from './errors.ts';

/**
 * `path` matches the end of the URL path, so that the handler can be mounted under any prefix. A result that is not a
 * `Response` is sent as JSON.
 */
export type Route<Input> = readonly [method: string, path: RegExp, handleRoute: (input: Input) => Promise<object>];

export function findRoute<Input>(routes: readonly Route<Input>[], method: string, pathname: string): Route<Input> {
  const route = routes.find(([routeMethod, path]) => routeMethod === method && path.test(pathname));
  if (route) return route;
  const allow = routes.flatMap(([routeMethod, path]) => (path.test(pathname) ? routeMethod : [])).join(', ');
  if (allow) throw new HttpError(405, 'method_not_allowed', `This path takes ${allow}.`, { allow });
  const paths = 'chat, chat/ID, chat/ID/(messages|stream|updates|stop), approvals, approvals/ID or ag-ui';
  throw new HttpError(404, 'not_found', `The path must end in ${paths}.`);
}

/** Returns the id segment of `pathname`, or an empty string if `path` has none. */
export function parsePathId(path: RegExp, pathname: string): string {
  const segment = path.exec(pathname)?.[1];
  if (!segment) return '';
  let id: string;
  try {
    id = decodeURIComponent(segment);
  } catch {
    throw createBadRequestError('The id in the path must be encoded with encodeURIComponent.');
  }
  return validateId(id, 'The id in the path');
}
