import { GENERIC_ERROR } from '../http/errors.ts';

/** The client is told only this much about why a reply is incomplete. The codes are a stored format. */
const FAILURE_TEXTS = {
  stopped: 'The reply was stopped.',
  interrupted: 'The reply was interrupted. Please try again.',
  budget_exceeded: 'The spending limit has been reached.',
  guard_denied: 'That is not allowed here.',
  max_tokens: 'The reply was too long, and was cut off.',
  session_busy: 'The previous reply is not finished. Wait for it, or stop it.',
  failed: GENERIC_ERROR,
};

export type FailureCode = keyof typeof FAILURE_TEXTS;

export interface FailureMetadata {
  readonly keelson: { readonly failure: { readonly code: FailureCode; readonly text: string } };
}

export function toFailureCode(error: unknown): FailureCode {
  const code = (error as { code?: string } | undefined)?.code ?? '';
  if (code === 'aborted') return 'stopped';
  return Object.hasOwn(FAILURE_TEXTS, code) ? (code as FailureCode) : 'failed';
}

export const createFailureMetadata = (code: FailureCode): FailureMetadata => ({
  keelson: { failure: { code, text: FAILURE_TEXTS[code] } },
});
