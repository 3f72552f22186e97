import type { Route } from '@keelson/server/extend';
import type { ProjectState } from '../project/project.ts';

export interface RouteInput extends ProjectState {
  readonly request: Request;
  readonly url: URL;
  /** The decoded first group of the route's path, or an empty string if it has none. */
  readonly id: string;
  /** The name that `authenticate` returned, which decisions record as `by`. */
  readonly user: string;
  /** Whether `project` has been replaced since the request arrived. */
  isReloaded(): Promise<boolean>;
  /** Reads the body as a JSON object, within the size limit. */
  readBody(): Promise<Record<string, unknown>>;
}

/**
 * `[method, path, handleRoute]`. `path` matches the end of the URL path, as in `/\/api\/crews$/`. A result that is not a
 * `Response` is sent as JSON, with keys redacted. An `HttpError` sets the status. A read-only studio serves only GET.
 */
export type StudioRoute = Route<RouteInput>;
