/** The demo user is a query parameter, so that one browser can be a customer and a manager in two tabs. */
export const user = new URLSearchParams(location.search).get('as') ?? '';

const READ_TIMEOUT_MS = 15_000;
const UNREACHABLE_TEXT = 'The server cannot be reached.';

/** A failed request, with a message that is written for the user. */
export class RequestError extends Error {}

/** The message of any other error comes from the browser, for example when a response is truncated. */
export const getErrorText = (error: unknown) => (error instanceof RequestError ? error.message : UNREACHABLE_TEXT);

/** Calls `fetch` as the demo user. Rejects with a `RequestError` unless the response is successful. */
export async function fetchApi(url: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const headers = { 'x-demo-user': user, 'content-type': 'application/json' };
  const response = await fetch(url, { ...init, headers }).catch(() => undefined);
  if (response?.ok) return response;
  // The handler's errors are JSON. The error page of a proxy is not.
  const body = await response?.json().catch(() => undefined);
  throw new RequestError(typeof body?.error === 'string' ? body.error : UNREACHABLE_TEXT);
}

export async function getJson<T>(path: string, signal?: AbortSignal): Promise<T> {
  const timeout = AbortSignal.timeout(READ_TIMEOUT_MS);
  const response = await fetchApi(`/api${path}`, { signal: signal ? AbortSignal.any([signal, timeout]) : timeout });
  return response.json();
}

export const sendJson = (method: string, path: string, body: object = {}) =>
  fetchApi(`/api${path}`, { method, body: JSON.stringify(body) });

export const getChatPath = (chatId: string) => `/chat/${encodeURIComponent(chatId)}`;

export const formatUsd = (amount = 0, digits = 2): string => `$${Number(amount).toFixed(digits)}`;
