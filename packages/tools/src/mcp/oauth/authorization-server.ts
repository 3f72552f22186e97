import { createPrivateKey, type KeyObject, randomUUID } from 'node:crypto';
import { isObject, parseJson } from '@keelson/core/extend';
import {
  type AddClientAuthentication,
  createPrivateKeyJwtAuth,
  discoverOAuthServerInfo,
  exchangeAuthorization,
  type FetchLike,
  fetchToken,
  type OAuthClientInformationFull,
  type OAuthClientProvider,
  OAuthError,
  type OAuthTokens,
  refreshAuthorization,
  registerClient,
  resolveClientMetadata,
  selectClientAuthMethod,
  selectResourceURL,
} from '@modelcontextprotocol/client';
import type { Challenge } from './errors.ts';
import type { Authority, ClientBinding, Tokens } from './records.ts';
import { isLoopbackUrl, isSecureUrl, type OAuthSettings } from './settings.ts';
import type { TokenRedactor } from './token-redactor.ts';

export const REQUEST_TIMEOUT_MS = 20_000;
const RENEWAL_MARGIN_MS = 60_000;
const ALGORITHM_BY_CURVE: Record<string, string> = { prime256v1: 'ES256', secp384r1: 'ES384', secp521r1: 'ES512' };

export interface CodeExchange {
  readonly authorizationCode: string;
  readonly codeVerifier: string;
  readonly redirectUri: string;
  readonly iss: string | undefined;
}

export const isSameIssuer = (a: string, b: string): boolean => a.replace(/\/$/, '') === b.replace(/\/$/, '');

/**
 * The requests to one MCP server's authorization server. It composes the steps of the SDK's `auth()`, which as a whole
 * cannot be serialized across processes, logs response bodies, and starts a new sign-in after any network error.
 */
export class AuthorizationServer {
  readonly #serverUrl: URL;
  readonly #settings: OAuthSettings;
  readonly #redactor: TokenRedactor;

  constructor(serverUrl: URL, settings: OAuthSettings, redactor: TokenRedactor) {
    this.#serverUrl = serverUrl;
    this.#settings = settings;
    this.#redactor = redactor;
  }

  /** The MCP server chooses these URLs, so a remote one must not direct requests to this machine. */
  assertAllowedUrl(text: string | URL): void {
    const url = URL.parse(text);
    if (!isSecureUrl(url)) throw new Error(`The URL ${text} does not use https.`);
    if (
      isLoopbackUrl(url) &&
      !isLoopbackUrl(this.#serverUrl) &&
      URL.parse(this.#settings.issuer ?? '')?.host !== url.host
    )
      throw new Error(`The server is remote, but refers to ${url.origin}. If that is intended, set oauth.issuer.`);
  }

  readonly #fetch: FetchLike = (url, init) => {
    this.assertAllowedUrl(url);
    return fetch(url, { ...init, redirect: 'manual', signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
  };

  /** Also returns the scopes that the MCP server supports. */
  async discover({ resourceMetadataUrl }: Challenge): Promise<{ authority: Authority; supportedScope?: string }> {
    const info = await discoverOAuthServerInfo(this.#serverUrl, {
      resourceMetadataUrl,
      fetchFn: this.#fetch,
      skipIssuerMetadataValidation: true,
    });
    const { authorizationServerUrl, authorizationServerMetadata: metadata, resourceMetadata } = info;
    const issuer = metadata?.issuer ?? authorizationServerUrl;
    // Under the 2025-03-26 protocol, the server names no issuer, and its metadata may have one with a path.
    const isIssuerValid = resourceMetadata?.authorization_servers?.length
      ? isSameIssuer(issuer, authorizationServerUrl)
      : URL.parse(issuer)?.origin === this.#serverUrl.origin;
    if (!isIssuerValid) throw new Error(`The metadata of ${authorizationServerUrl} names another issuer, ${issuer}.`);
    if (!isSameIssuer(issuer, this.#settings.issuer ?? issuer))
      throw new Error(`The server uses the issuer ${issuer}, but oauth.issuer is ${this.#settings.issuer}.`);
    // Throws if the metadata describes another server.
    await selectResourceURL(this.#serverUrl, {} as OAuthClientProvider, resourceMetadata);
    return {
      authority: { issuer, metadata, resource: resourceMetadata?.resource },
      supportedScope: resourceMetadata?.scopes_supported?.join(' ') || undefined,
    };
  }

  async register(
    { issuer, metadata }: Authority,
    { clientName, redirectUrl, scope }: { clientName: string; redirectUrl: string; scope: string | undefined },
  ): Promise<OAuthClientInformationFull> {
    if (metadata && !metadata.registration_endpoint)
      throw new Error(`${issuer} does not register clients dynamically. Register one there, and set oauth.clientId.`);
    const methods = metadata?.token_endpoint_auth_methods_supported ?? ['none'];
    const clientMetadata = resolveClientMetadata({
      redirectUrl,
      clientMetadata: {
        client_name: clientName,
        redirect_uris: [redirectUrl],
        response_types: ['code'],
        token_endpoint_auth_method: ['none', 'client_secret_basic', 'client_secret_post'].find((method) =>
          methods.includes(method),
        ),
      },
    });
    return registerClient(issuer, { metadata, clientMetadata, scope, fetchFn: this.#fetch });
  }

  exchangeCode(binding: ClientBinding, exchange: CodeExchange, scope: string | undefined): Promise<Tokens> {
    this.#redactor.add(exchange.authorizationCode, exchange.codeVerifier);
    const options = { ...this.#createRequestOptions(binding), ...exchange };
    return this.#toTokens(binding, scope, exchangeAuthorization(binding.authority.issuer, options));
  }

  refresh(tokens: Tokens, refreshToken: string): Promise<Tokens> {
    this.#redactor.add(refreshToken);
    // The status says whether a refresh can ever succeed, but the SDK reads only the body, which may have any form.
    const fetchFn: FetchLike = async (url, init) => {
      const response = await this.#fetch(url, init);
      if (response.status < 400) return response;
      const body = parseJson(await response.text());
      if (![400, 401].includes(response.status))
        throw new Error(`The token endpoint failed with HTTP ${response.status}.`);
      const hasErrorCode = isObject(body) && typeof body.error === 'string';
      return Response.json(hasErrorCode ? body : { error: 'invalid_grant' }, { status: response.status });
    };
    const options = { ...this.#createRequestOptions(tokens), refreshToken, fetchFn };
    return this.#toTokens(tokens, tokens.scope, refreshAuthorization(tokens.authority.issuer, options));
  }

  /** Uses the `jwt_bearer` grant if there is an `assertion`, and otherwise `client_credentials`. */
  requestToken(binding: ClientBinding, scope: string | undefined, assertion: string | undefined): Promise<Tokens> {
    this.#redactor.add(assertion);
    const options = this.#createRequestOptions(binding);
    const parameters = new URLSearchParams({
      grant_type: assertion ? 'urn:ietf:params:oauth:grant-type:jwt-bearer' : 'client_credentials',
      ...(assertion && { assertion }),
      ...(scope && { scope }),
    });
    const provider = {
      clientMetadata: {},
      clientInformation: () => options.clientInformation,
      prepareTokenRequest: () => parameters,
      addClientAuthentication: options.addClientAuthentication,
    } as unknown as OAuthClientProvider;
    return this.#toTokens(binding, scope, fetchToken(provider, binding.authority.issuer, options));
  }

  /** Revokes the refresh token, or else the access token, if the server has an endpoint for that (RFC 7009). */
  async revoke(tokens: Tokens): Promise<void> {
    const { metadata, clientInformation, addClientAuthentication } = this.#createRequestOptions(tokens);
    const endpoint = (metadata as { revocation_endpoint?: string } | undefined)?.revocation_endpoint;
    if (!endpoint) return;
    const { client_id: clientId, client_secret: secret } = clientInformation;
    const headers = new Headers();
    const body = new URLSearchParams({ token: tokens.refreshToken ?? tokens.accessToken, client_id: clientId });
    const method = selectClientAuthMethod(clientInformation, metadata?.token_endpoint_auth_methods_supported ?? []);
    if (addClientAuthentication) await addClientAuthentication(headers, body, endpoint, metadata);
    else if (method === 'client_secret_basic') headers.set('authorization', `Basic ${btoa(`${clientId}:${secret}`)}`);
    else if (method === 'client_secret_post' && secret) body.set('client_secret', secret);
    const response = await this.#fetch(endpoint, { method: 'POST', headers, body });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`The revocation endpoint responded with HTTP ${response.status}.`);
  }

  #createRequestOptions({ authority: { metadata, resource }, client }: ClientBinding) {
    const { clientSecret = client.client_secret, privateKey } = this.#settings;
    if (clientSecret)
      this.#redactor.add(clientSecret, Buffer.from(`${client.client_id}:${clientSecret}`).toString('base64'));
    return {
      metadata,
      resource,
      clientInformation: { ...client, client_secret: clientSecret },
      addClientAuthentication: privateKey ? this.#createJwtAuthentication(client.client_id, privateKey) : undefined,
      fetchFn: this.#fetch,
    };
  }

  #createJwtAuthentication(clientId: string, pem: string): AddClientAuthentication {
    const { key, alg } = parsePrivateKey(pem);
    const privateKey = key.export({ type: 'pkcs8', format: 'pem' }) as string;
    const addAssertion = createPrivateKeyJwtAuth({ issuer: clientId, subject: clientId, privateKey, alg });
    return async (headers, parameters, url, metadata) => {
      await addAssertion(headers, parameters, url, metadata);
      this.#redactor.add(parameters.get('client_assertion') ?? undefined);
    };
  }

  async #toTokens(binding: ClientBinding, scope: string | undefined, request: Promise<OAuthTokens>): Promise<Tokens> {
    const response = await request.catch((error) => {
      // These errors quote a malformed response, which may contain a token that the redactor does not know.
      const isMalformed =
        error instanceof SyntaxError ||
        error?.name === 'ZodError' ||
        (error instanceof OAuthError && error.code === 'server_error');
      throw isMalformed ? new Error('The token endpoint failed, or sent a response that is not a token.') : error;
    });
    // `Headers` would quote such a token in its error.
    if (!/^[\x21-\x7e]+$/.test(response.access_token) || !/^bearer$/i.test(response.token_type))
      throw new Error('The token endpoint sent a token that is not a valid bearer token.');
    const lifetimeMs = (response.expires_in ?? 0) * 1000;
    const expiresAt = Date.now() + lifetimeMs;
    return {
      id: randomUUID(),
      authority: binding.authority,
      client: binding.client,
      accessToken: response.access_token,
      refreshToken: response.refresh_token,
      scope: response.scope ?? scope,
      ...(lifetimeMs > 0 && { expiresAt, renewAt: expiresAt - Math.min(RENEWAL_MARGIN_MS, lifetimeMs / 4) }),
    };
  }
}

function parsePrivateKey(pem: string): { key: KeyObject; alg: string } {
  try {
    const key = createPrivateKey(pem);
    const alg =
      key.asymmetricKeyType === 'rsa' ? 'RS256' : ALGORITHM_BY_CURVE[key.asymmetricKeyDetails?.namedCurve ?? ''];
    if (alg) return { key, alg };
  } catch {
    // OpenSSL's message does not name the setting.
  }
  throw new Error('oauth.privateKey must be an unencrypted RSA, P-256, P-384 or P-521 key in PEM form.');
}
