import { KeelsonError } from '@keelson/core';
import { isObject, parseJson } from '@keelson/core/extend';
import { InsufficientScopeError, ProtocolError, ProtocolErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { STREAM_ENDED_DATA } from './http-transport.ts';

/** `list` is the tool list, `call` a tool call, and `read` any request for resources or prompts. */
export type RequestPhase = 'handshake' | 'list' | 'call' | 'read';

/** A legacy server has rejected a request until the user has visited some URLs. */
export class UrlVisitRequiredError extends KeelsonError {
  readonly #elicitations: readonly unknown[];

  constructor(message: string, elicitations: readonly unknown[]) {
    super('mcp_server', message);
    this.#elicitations = elicitations;
  }

  get elicitations(): readonly unknown[] {
    return this.#elicitations;
  }
}

/** Returns the unvalidated elicitations of an error that asks the user to visit URLs, or an empty list. */
export function getRequiredVisits(error: unknown): unknown[] {
  const isVisitError = error instanceof ProtocolError && error.code === ProtocolErrorCode.UrlElicitationRequired;
  return isVisitError && isObject(error.data) && Array.isArray(error.data.elicitations) ? error.data.elicitations : [];
}

/** Errors that occur before a connection exists, so that no request was sent. */
const CONNECT_ERROR_CODES: unknown[] = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];

/** The whole messages with which the SDKs and their example servers reject a session id, before dispatching a request. */
const SESSION_REJECTION =
  /^(bad request: |not found: )?((no valid|invalid|unknown|invalid or (missing|expired)) (mcp-)?session[ -]id( provided)?|session not found|server not initialized)\.?$/i;

export const getRootCause = (error: unknown): unknown =>
  error instanceof Error && error.cause ? getRootCause(error.cause) : error;

/** Whether a tool call failed without a definite response from the server, so that it may have been executed. */
export function isOutcomeUnknown(error: unknown, phase: RequestPhase): boolean {
  if (phase !== 'call' || error instanceof InsufficientScopeError) return false;
  if (error instanceof ProtocolError) return error.data === STREAM_ENDED_DATA;
  if (error instanceof SdkHttpError) return error.status >= 500;
  const cause = getRootCause(error);
  return !(isObject(cause) && CONNECT_ERROR_CODES.includes(cause.code));
}

export const isMethodNotFound = (error: unknown): boolean =>
  error instanceof ProtocolError
    ? error.code === ProtocolErrorCode.MethodNotFound
    : error instanceof SdkHttpError &&
      (parseJson(String(error.data.text)) as { error?: { code?: unknown } } | undefined)?.error?.code ===
        ProtocolErrorCode.MethodNotFound;

/** The specification requires 404 for an unknown session. Servers based on its examples return 400. */
export const hasSessionErrorStatus = (error: unknown): error is SdkHttpError =>
  error instanceof SdkHttpError && (error.status === 404 || error.status === 400);

/** Whether the response itself shows that the server rejected the session id, and did not execute the request. */
export function isSessionRejection({ status, data }: SdkHttpError): boolean {
  const text = String(data.text ?? '');
  const body = parseJson(text);
  const { id, error = text } = isObject(body) ? body : ({} as Record<string, unknown>);
  // A response with the request's numeric id may come from the tool's handler.
  if (status === 404 && typeof id !== 'number') return true;
  return SESSION_REJECTION.test(String(isObject(error) ? error.message : error).trim());
}
