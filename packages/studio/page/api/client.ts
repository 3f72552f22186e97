import { EventSourceParserStream } from 'eventsource-parser/stream';

export type QueryParameters = Record<string, string | number | boolean | undefined>;

export interface RequestOptions {
  /** The default is POST if there is a `body`, and otherwise GET. */
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  query?: QueryParameters;
  body?: unknown;
  signal?: AbortSignal;
}

export class ApiError extends Error {
  /** The HTTP status, or 0 if the server did not respond. */
  readonly status: number;
  readonly code: string | undefined;

  constructor(status: number, message: string, code?: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** A template tag that percent-encodes each substitution as one path segment. */
export const encodePath = (strings: TemplateStringsArray, ...segments: (string | number)[]) =>
  String.raw(strings, ...segments.map(encodeURIComponent));

/** Returns `?name=value&…` for the parameters that are defined, or an empty string. */
export function formatQuery(query: QueryParameters = {}): string {
  const entries = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  return entries.length > 0 ? `?${new URLSearchParams(entries)}` : '';
}

async function sendRequest(path: string, { method, query, body, signal }: RequestOptions): Promise<Response> {
  const response = await fetch(`api/${path}${formatQuery(query)}`, {
    method: method ?? (body === undefined ? 'GET' : 'POST'),
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
    signal,
  }).catch(() => {
    signal?.throwIfAborted();
    throw new ApiError(0, 'The studio server is not responding. Check that it is still running.');
  });
  if (response.ok) return response;
  if (response.status === 401)
    throw new ApiError(
      401,
      'This page is no longer authenticated. Open the address that the terminal shows, or sign in again.',
    );
  const { error, code } = await response.json().catch(() => ({}));
  const message = typeof error === 'string' ? error : `The server responded with status ${response.status}.`;
  throw new ApiError(response.status, message, code);
}

/** `path` is relative to the API's root, such as `sessions`. Throws an `ApiError` unless the status is 2xx. */
export async function requestJson<Result>(path: string, options: RequestOptions = {}): Promise<Result> {
  const response = await sendRequest(path, options);
  return response.status === 204 ? (undefined as Result) : response.json();
}

/** Yields the JSON data of each server-sent event, until the response ends or `signal` aborts. */
export async function* streamEvents<Event>(path: string, options: RequestOptions = {}): AsyncGenerator<Event> {
  const { body } = await sendRequest(path, options);
  if (!body) return;
  for await (const { data } of body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream())) {
    yield JSON.parse(data);
  }
}
