import { computeKey } from './records.ts';
import type { McpOAuthOptions, OAuthSettings } from './settings.ts';

/** One user of one server. */
export interface AccountSettings {
  readonly name: string;
  readonly url: URL;
  readonly oauth: OAuthSettings;
  /** The server's secrets, to redact from errors. */
  readonly secrets: readonly string[];
  /** Absent for client credentials, which identify the application. */
  readonly user: string | undefined;
  readonly store: McpOAuthOptions['store'];
  readonly options: Omit<McpOAuthOptions, 'store' | 'user'> | undefined;
}

/** Omits the server's name, so that tokens follow its URL and never reach another server of the same name. */
export const computeAccountId = ({ user, url, oauth }: AccountSettings): string =>
  computeKey(user, url, oauth.grant, oauth.clientId, oauth.issuer);
