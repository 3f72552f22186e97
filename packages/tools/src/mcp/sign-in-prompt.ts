import type { InputPrompt } from '@keelson/core';
import type { SignInRequiredError } from './oauth/errors.ts';
import type { Server } from './server.ts';

/** Starts the sign-in that `error` calls for. Rethrows `error` if the application cannot receive a redirect. */
export async function createSignInPrompt(
  { account, settings }: Server,
  error: SignInRequiredError,
): Promise<InputPrompt> {
  const redirectUrl = account?.settings.options?.redirectUrl;
  if (!account || !redirectUrl) throw error;
  const url = await account.startSignIn(error.challenge, redirectUrl);
  return { type: 'url', message: `Sign in to ${settings.name} to continue.`, url };
}
