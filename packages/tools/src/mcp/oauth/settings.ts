import { KeelsonError, type Memory } from '@keelson/core';
import { assertConfig, isObject, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';

const GRANT_TYPES = ['authorization_code', 'client_credentials', 'jwt_bearer'] as const;
export type McpGrantType = (typeof GRANT_TYPES)[number];

/** How the client identifies itself to one server's authorization server. Every key is optional for a sign-in. */
export interface McpServerOAuth {
  /** The default is `authorization_code`, in which the user signs in. */
  readonly grant?: McpGrantType;
  /** The id of a pre-registered client. Without it, the client uses `clientMetadataUrl` or registers itself. */
  readonly clientId?: string;
  readonly clientSecret?: string;
  /** An RSA or EC key in PEM form, for `private_key_jwt` in place of `clientSecret`. */
  readonly privateKey?: string;
  /** The only authorization server to use. By default, a `clientId` is bound to the first one that it is used with. */
  readonly issuer?: string;
  /** The scopes to request at first, in place of those that the server suggests. */
  readonly scopes?: string | readonly string[];
  /** The loopback URL on which `signInLocally()` listens, if the client is registered with a fixed one. */
  readonly redirectUri?: string;
}

export interface OAuthSettings extends Omit<McpServerOAuth, 'scopes'> {
  readonly grant: McpGrantType;
  readonly scope: string | undefined;
  /** Whether the server's entry has an `oauth` key. */
  readonly isExplicit: boolean;
}

/** What an identity provider needs in order to issue an assertion for the `jwt_bearer` grant. */
export interface McpAssertionRequest {
  readonly server: string;
  readonly user: string;
  readonly issuer: string;
  readonly resource: string | undefined;
  readonly scope: string | undefined;
}

export interface McpOAuthOptions<Context = unknown> {
  /** Holds tokens, client registrations and pending sign-ins. Give every process the same one. */
  readonly store: Pick<Memory, 'get' | 'swap'>;
  /** Whose tokens a run uses. A string is for a program that has one user. */
  readonly user: string | ((run: { readonly context: Context }) => string);
  /** Where the application receives the redirect. Without it, a missing sign-in is an error instead of a suspension. */
  readonly redirectUrl?: string;
  /** The name on the consent page, for a client that registers itself. The default is `Keelson`. */
  readonly clientName?: string;
  /** The HTTPS URL of the application's client ID metadata document, for authorization servers that accept one. */
  readonly clientMetadataUrl?: string;
  /** Returns a sentence for the error `mcp_sign_in_required`, which says how to sign in to `server`. */
  readonly formatSignInHint?: (server: string) => string;
  /** Returns a JWT for the `jwt_bearer` grant. */
  readonly getAssertion?: (request: McpAssertionRequest) => string | Promise<string>;
}

const STRING_KEYS = ['grant', 'clientId', 'clientSecret', 'privateKey', 'issuer', 'redirectUri'] as const;

export const isLoopbackUrl = ({ hostname }: URL): boolean =>
  ['localhost', '127.0.0.1', '[::1]'].includes(hostname) || hostname.endsWith('.localhost');

export const isSecureUrl = (url: URL | null): url is URL =>
  url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopbackUrl(url));

interface ServerFields {
  readonly subject: string;
  readonly url: URL;
  readonly headers: Record<string, string>;
  expandValue(key: string, value: unknown): string;
}

/** Parses the `oauth` key of an HTTP server. Returns `undefined` if the server cannot use OAuth. */
export function parseOAuthSettings(value: unknown, server: ServerFields): OAuthSettings | undefined {
  const { subject, url, headers, expandValue } = server;
  const hasAuthorizationHeader = Object.keys(headers).some((name) => name.toLowerCase() === 'authorization');
  const isExplicit = value !== undefined;
  if (value === false || (!isExplicit && (hasAuthorizationHeader || !isSecureUrl(url)))) return undefined;
  const assertSetting = (condition: unknown, reason: string) => assertConfig(condition, `${subject} ${reason}`);
  const fields = value === true ? {} : (value ?? {});
  if (!isObject(fields)) throw new KeelsonError('invalid_config', `${subject} needs an object or false for oauth.`);
  validateOptionNames(`oauth of ${subject.replace(/^T/, 't')}`, fields, [...STRING_KEYS, 'scopes']);
  assertSetting(!hasAuthorizationHeader, 'has both oauth and an Authorization header. Remove one.');
  assertSetting(isSecureUrl(url), 'has oauth, so its url must use https, or be on localhost.');

  // An unset key is an error in `expandValue`: ignoring it would select another kind of client.
  const strings: McpServerOAuth = Object.fromEntries(
    STRING_KEYS.filter((key) => key in fields).map((key) => [
      key,
      expandValue(`oauth.${key}`, fields[key]).trim() || undefined,
    ]),
  );
  const { grant = 'authorization_code', clientId, clientSecret, privateKey, issuer, redirectUri } = strings;
  const hasCredential = Boolean(clientSecret ?? privateKey);
  assertSetting(GRANT_TYPES.includes(grant), `needs one of ${GRANT_TYPES.join(', ')} for oauth.grant.`);
  assertSetting(!(clientSecret && privateKey), 'has both oauth.clientSecret and oauth.privateKey. Remove one.');
  assertSetting(clientId || !hasCredential, 'needs oauth.clientId with a clientSecret or a privateKey.');
  assertSetting(
    grant === 'authorization_code' || hasCredential,
    `needs oauth.clientId, and a clientSecret or a privateKey, for the grant ${grant}.`,
  );
  assertSetting(!issuer || isSecureUrl(URL.parse(issuer)), 'needs an https URL for oauth.issuer.');
  if (redirectUri) {
    const parsedUri = URL.parse(redirectUri);
    assertSetting(grant === 'authorization_code', `has oauth.redirectUri, which the grant ${grant} does not use.`);
    assertSetting(
      parsedUri?.protocol === 'http:' && isLoopbackUrl(parsedUri),
      'needs a URL such as http://localhost:8123/callback for oauth.redirectUri.',
    );
  }
  const scopes = [fields.scopes ?? []].flat().map((scope) => expandValue('oauth.scopes', scope));
  return { ...strings, grant, scope: scopes.join(' ').trim() || undefined, isExplicit };
}

export function validateOAuthOptions(options: McpOAuthOptions<never>): void {
  const subject = 'oauth of mcp()';
  validateOptionNames(subject, options, [
    'store',
    'user',
    'redirectUrl',
    'clientName',
    'clientMetadataUrl',
    'formatSignInHint',
    'getAssertion',
  ]);
  const { store, user, redirectUrl, clientName, clientMetadataUrl, formatSignInHint, getAssertion } = options;
  validateOptionTypes(subject, { redirectUrl, clientName, clientMetadataUrl }, 'string');
  validateOptionTypes(subject, { formatSignInHint, getAssertion }, 'function');
  assertConfig(
    typeof store?.get === 'function' && typeof store.swap === 'function',
    `${subject} needs a store for tokens, such as sqlite('data/tokens.db').`,
  );
  assertConfig(
    typeof user === 'function' || (typeof user === 'string' && user),
    `${subject} needs a user: a function such as ({ context }) => context.userId, or a string if there is one user.`,
  );
  assertConfig(
    redirectUrl === undefined || isSecureUrl(URL.parse(redirectUrl)),
    `redirectUrl in ${subject} must be an absolute URL that uses https, or is on localhost.`,
  );
  assertConfig(
    clientMetadataUrl === undefined || /^https:\/\/[^/]+\/./.test(clientMetadataUrl),
    `clientMetadataUrl in ${subject} must be an https URL with a path.`,
  );
}
