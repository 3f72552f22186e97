import { KeelsonError } from '@keelson/core';

/** What a server's 401, or its 403 for a missing scope, asks for. */
export interface Challenge {
  readonly resourceMetadataUrl?: URL;
  readonly scope?: string;
}

/** The server rejected a request before executing it, and only the user can obtain a sufficient token. */
export class SignInRequiredError extends KeelsonError {
  readonly #challenge: Challenge;

  constructor(server: string, message: string, challenge: Challenge) {
    super('mcp_sign_in_required', message, { details: { server } });
    this.#challenge = challenge;
  }

  get challenge(): Challenge {
    return this.#challenge;
  }
}

/** It has no `cause`, because the errors of the SDK quote responses that can contain tokens. */
export const createOAuthError = (server: string, reason: string, oauthError?: string): KeelsonError =>
  new KeelsonError('mcp_oauth', `OAuth for the MCP server "${server}" failed. ${reason}`, {
    details: { server, ...(oauthError && { oauthError }) },
  });

/** Returns the `error` code of the authorization server's response, if that caused `error`. */
export const getOAuthErrorCode = (error: unknown): string | undefined =>
  KeelsonError.hasCode(error, 'mcp_oauth') ? (error.details?.oauthError as string | undefined) : undefined;

export const isAuthorizationError = (error: unknown): error is KeelsonError =>
  KeelsonError.is(error) && ['mcp_oauth', 'mcp_sign_in_required'].includes(error.code);
