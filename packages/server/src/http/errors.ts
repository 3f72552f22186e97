import { createJsonResponse } from './responses.ts';

export const GENERIC_ERROR = 'Something went wrong. Please try again.';

/** An error whose `message` is sent to the client. The text of any other error stays on the server. */
export class HttpError extends Error {
  readonly status: number;
  readonly code: string;
  readonly headers: Record<string, string> | undefined;

  constructor(status: number, code: string, message: string, headers?: Record<string, string>) {
    super(message);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }

  toResponse(): Response {
    return createJsonResponse({ error: this.message, code: this.code }, this.status, this.headers);
  }
}

export const createBadRequestError = (message: string) => new HttpError(400, 'bad_request', message);
