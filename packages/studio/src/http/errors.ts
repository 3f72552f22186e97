import { KeelsonError } from '@keelson/core';
import { getErrorMessage } from '@keelson/core/extend';
import { HttpError } from '@keelson/server/extend';
import type { ErrorInfo } from '../protocol/api.ts';

export const toErrorInfo = (error: unknown): ErrorInfo => ({
  code: KeelsonError.is(error) ? error.code : 'unexpected',
  message: getErrorMessage(error),
});

/** The studio's user is the application's developer, so the message of any error is sent. */
export function toHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  const { code, message } = toErrorInfo(error);
  return new HttpError(code === 'invalid_input' ? 400 : code.endsWith('not_found') ? 404 : 500, code, message);
}
