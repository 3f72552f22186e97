import { randomUUID } from 'node:crypto';
import { getErrorMessage, redactSecrets, truncateMiddle } from '@keelson/core/extend';
import {
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
  isStrictScopeSuperset,
  OAuthError,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
import { getRootCause } from '../failure.ts';
import { type AccountSettings, computeAccountId } from './account-settings.ts';
import { AuthorizationServer } from './authorization-server.ts';
import { ClientRegistration } from './client-registration.ts';
import { type Challenge, createOAuthError, isAuthorizationError, SignInRequiredError } from './errors.ts';
import { addPendingSignIn, createState, type PendingSignIn } from './pending-sign-ins.ts';
import { type Grant, StoredRecord, type Tokens } from './records.ts';
import { isLeased, renewTokens } from './renewal.ts';
import { TokenRedactor } from './token-redactor.ts';

const MAX_DETAIL_CHARS = 500;
const REJECTED_CLIENT_CODES = ['invalid_client', 'unauthorized_client'];

/** Servers name a dead refresh token in many ways, so every other code ends the sign-in. */
const TRANSIENT_CODES = ['temporarily_unavailable', 'too_many_requests', 'slow_down'];

const hasErrorCode = (error: unknown, codes: readonly string[]) =>
  error instanceof OAuthError && codes.includes(error.code);

/** One user's authorization at one server. Its state is in the store, so any process can continue any step. */
export class Account {
  readonly id: string;
  readonly settings: AccountSettings;
  readonly redactor = new TokenRedactor();
  readonly #record: StoredRecord<Grant>;
  readonly #authorizationServer: AuthorizationServer;
  readonly #registration: ClientRegistration;
  /** By the id of the tokens that they replace. */
  readonly #renewals = new Map<string | undefined, Promise<Grant | undefined>>();

  constructor(settings: AccountSettings) {
    this.id = computeAccountId(settings);
    this.settings = settings;
    this.#record = new StoredRecord(settings.store, 'grant', this.id);
    this.#authorizationServer = new AuthorizationServer(settings.url, settings.oauth, this.redactor);
    this.#registration = new ClientRegistration(settings, this.#authorizationServer);
  }

  /** Whether obtaining a token requires the user. */
  get isInteractive(): boolean {
    return this.settings.oauth.grant === 'authorization_code';
  }

  /** Returns a value that changes at each sign-in and sign-out, in any process. */
  async readSignInId(): Promise<string | undefined> {
    const grant = this.isInteractive ? await this.#readGrant() : undefined;
    return grant?.tokens && grant.id;
  }

  /** Sends a request to the MCP server with a current token. Throws `SignInRequiredError` if there is no such token. */
  readonly fetch: FetchLike = async (url, init) => {
    let grant = await this.#readCurrentGrant();
    for (let renewalCount = 0; ; renewalCount++) {
      const headers = new Headers(init?.headers);
      const tokens = grant?.tokens;
      this.redactor.add(tokens?.accessToken, tokens?.refreshToken);
      if (tokens) headers.set('authorization', `Bearer ${tokens.accessToken}`);
      const response = await fetch(url, { ...init, headers });
      if (response.status !== 401 && response.status !== 403) return response;

      const { error, ...challenge } = extractWWWAuthenticateParams(response);
      // Authorizing again cannot help if the token has every scope that the server names.
      const needsScope = error === 'insufficient_scope' && isStrictScopeSuperset(challenge.scope, tokens?.scope);
      if (response.status === 403 && !needsScope) return response;
      if (needsScope) await this.#addNextScope(challenge.scope);
      const canRenew = this.isInteractive
        ? renewalCount === 0 && !needsScope && tokens
        : renewalCount < (needsScope ? 2 : 1);
      if (canRenew) grant = await this.#renew(grant, challenge);
      else if (!this.isInteractive) return response;
      if (!canRenew || !grant?.tokens || grant.tokens.id === tokens?.id)
        throw await this.#createSignInError(response, challenge, needsScope);
      await response.body?.cancel();
    }
  };

  #readGrant(): Promise<Grant | undefined> {
    return this.#runStep(() => this.#record.read());
  }

  /** Renews a token shortly before it expires. Until it does, a failure or another process's renewal delays nothing. */
  async #readCurrentGrant(): Promise<Grant | undefined> {
    const grant = await this.#readGrant();
    const { renewAt = Number.POSITIVE_INFINITY, expiresAt = 0 } = grant?.tokens ?? {};
    if (Date.now() < renewAt) return grant;
    if (Date.now() >= expiresAt) return this.#renew(grant);
    return isLeased(grant) ? grant : this.#renew(grant).catch(() => grant);
  }

  /** `keelson mcp login` runs in another process, and learns the missing scopes from the store. */
  async #addNextScope(scope: string | undefined): Promise<void> {
    await this.#runStep(() =>
      this.#record.update((grant) => grant && { ...grant, nextScope: computeScopeUnion(grant.nextScope, scope) }),
    );
  }

  /** Keeps `challenge` for a sign-in that starts outside the run. */
  async storeChallenge({ resourceMetadataUrl, scope }: Challenge): Promise<void> {
    if (!resourceMetadataUrl && !scope) return;
    const challenge = { resourceMetadataUrl: resourceMetadataUrl?.href, scope };
    await this.#runStep(() => this.#record.update((grant) => ({ id: randomUUID(), ...grant, challenge })));
  }

  async readChallenge(): Promise<Challenge | undefined> {
    const { challenge } = (await this.#readGrant()) ?? {};
    return (
      challenge && { ...challenge, resourceMetadataUrl: URL.parse(challenge.resourceMetadataUrl ?? '') ?? undefined }
    );
  }

  /** It takes no abort signal: abandoning a refresh would lose the rotated refresh token. */
  #renew(grant: Grant | undefined, challenge: Challenge = {}): Promise<Grant | undefined> {
    const { id, refreshToken } = grant?.tokens ?? {};
    if (this.isInteractive && !refreshToken) return this.#readGrant();
    const renew = async () => {
      const stale = grant ?? { id: (await this.#record.update((current) => current ?? { id: randomUUID() })).id };
      return renewTokens(this.#record, stale, () =>
        this.isInteractive ? this.#refreshTokens(stale.tokens as Tokens) : this.#requestTokens(challenge),
      );
    };
    return this.#renewals.getOrInsertComputed(id, () => this.#runStep(renew).finally(() => this.#renewals.delete(id)));
  }

  /** Returns `undefined` if the refresh token can never work again. Any other failure keeps it. */
  async #refreshTokens(tokens: Tokens): Promise<Tokens | undefined> {
    try {
      return await this.#authorizationServer.refresh(tokens, tokens.refreshToken as string);
    } catch (error) {
      // A pre-registered client's secret can be corrected, after which its refresh tokens work again.
      if (hasErrorCode(error, REJECTED_CLIENT_CODES) && !this.settings.oauth.clientId)
        await this.#registration.discard(tokens.client);
      else if (!(error instanceof OAuthError) || hasErrorCode(error, [...REJECTED_CLIENT_CODES, ...TRANSIENT_CODES]))
        throw error;
      return undefined;
    }
  }

  async #requestTokens(challenge: Challenge): Promise<Tokens> {
    const { name, user, oauth, options } = this.settings;
    const knownAuthority = (await this.#record.read())?.tokens?.authority;
    const { authority, scope } = await this.#discover(
      challenge,
      challenge.resourceMetadataUrl ? undefined : knownAuthority,
    );
    const client = await this.#registration.getPreregisteredClient(authority);
    if (oauth.grant === 'client_credentials')
      return this.#authorizationServer.requestToken({ authority, client }, scope, undefined);
    const { issuer, resource } = authority;
    const assertion = await options?.getAssertion?.({ server: name, user: user as string, issuer, resource, scope });
    if (typeof assertion !== 'string' || !assertion) throw new Error('oauth.getAssertion must return a JWT.');
    return this.#authorizationServer.requestToken({ authority, client }, scope, assertion);
  }

  /** The scope includes what was granted or demanded before, so that a step-up loses no permission. */
  async #discover(challenge: Challenge, knownAuthority?: Tokens['authority']) {
    const { authority, supportedScope } = knownAuthority
      ? { authority: knownAuthority, supportedScope: undefined }
      : await this.#authorizationServer.discover(challenge);
    const grant = await this.#record.read();
    const previousScope = computeScopeUnion(grant?.tokens?.scope, grant?.nextScope);
    const scope = computeScopeUnion(previousScope, this.settings.oauth.scope ?? challenge.scope) ?? supportedScope;
    return { authority, scope };
  }

  async #createSignInError(response: Response, challenge: Challenge, needsScope: boolean): Promise<Error> {
    const { name, options } = this.settings;
    const body = (await response.text().catch(() => '')).trim();
    // Without a challenge, the cause may be a wrong key in `headers`, which only the body explains.
    const detail = needsScope
      ? ` for the scope ${challenge.scope}`
      : !response.headers.has('www-authenticate') && body && ` (HTTP 401: ${body})`;
    const hint = options?.formatSignInHint?.(name);
    const message = `The MCP server "${name}" requires a sign-in${this.#redact(detail || '')}.${hint ? ` ${hint}` : ''}`;
    return new SignInRequiredError(name, message, challenge);
  }

  /** Returns the URL for the user's browser. Without a `challenge`, the server must publish OAuth metadata. */
  startSignIn(challenge: Challenge | undefined, redirectUrl: string): Promise<string> {
    return this.#runStep(async () => {
      const { authority, scope: resourceScope } = await this.#discover(challenge ?? {});
      const { issuer, metadata, resource } = authority;
      if (!challenge && !metadata)
        throw new Error('It requires no sign-in to list its tools, and names no authorization server.');
      const needsOfflineAccess = resourceScope && metadata?.scopes_supported?.includes('offline_access');
      const scope = needsOfflineAccess ? computeScopeUnion(resourceScope, 'offline_access') : resourceScope;
      this.#authorizationServer.assertAllowedUrl(metadata?.authorization_endpoint ?? issuer);
      const client = await this.#registration.getClient(authority, redirectUrl, scope);
      const state = createState(this.id);
      const request = { metadata, clientInformation: client, redirectUrl, scope, state, resource };
      const { authorizationUrl, codeVerifier } = await startAuthorization(issuer, request);
      const signIn = { authority, client, state, codeVerifier, scope, redirectUri: redirectUrl, createdAt: Date.now() };
      return (await addPendingSignIn(this.settings.store, { ...signIn, url: authorizationUrl.href })).url;
    });
  }

  /** Exchanges the code in the redirect's `parameters`, and stores the tokens. */
  completeSignIn(signIn: PendingSignIn, parameters: URLSearchParams): Promise<void> {
    return this.#runStep(async () => {
      const { authority, client, codeVerifier, redirectUri, scope } = signIn;
      const { code, iss, error, error_description: description = '' } = Object.fromEntries(parameters);
      // The text of an error is used only once it is known to come from this issuer (RFC 9207).
      validateAuthorizationResponseIssuer({
        iss,
        expectedIssuer: authority.metadata?.issuer,
        issParameterSupported: authority.metadata?.authorization_response_iss_parameter_supported === true,
      });
      try {
        if (error || !code) throw error ? new OAuthError(error, description) : new Error('The redirect has no code.');
        const exchange = { authorizationCode: code, codeVerifier, redirectUri, iss };
        const tokens = await this.#authorizationServer.exchangeCode(signIn, exchange, scope);
        await this.#record.update(() => ({ id: randomUUID(), tokens }));
      } catch (failure) {
        if (hasErrorCode(failure, REJECTED_CLIENT_CODES)) await this.#registration.discard(client);
        // A scope that cannot be granted must not fail every later sign-in.
        if (hasErrorCode(failure, ['invalid_scope', 'access_denied']))
          await this.#record.update((grant) => grant && { ...grant, nextScope: undefined });
        throw failure;
      }
    });
  }

  /** Deletes the tokens, and then revokes them. Returns whether there were any. */
  async signOut(onWarning: (message: string) => void): Promise<boolean> {
    let tokens: Tokens | undefined;
    await this.#runStep(() =>
      this.#record.update((grant) => {
        tokens = grant?.tokens;
        return undefined;
      }),
    );
    if (!tokens) return false;
    await this.#runStep(() => this.#authorizationServer.revoke(tokens as Tokens)).catch(({ message }) =>
      onWarning(`The tokens were deleted, but not revoked. ${message}`),
    );
    return true;
  }

  /** Resolves once no renewal is in progress, so that the store can be closed. */
  async waitForRenewals(): Promise<void> {
    await Promise.allSettled(this.#renewals.values());
  }

  #redact(text: string): string {
    return truncateMiddle(redactSecrets(this.redactor.redact(text), this.settings.secrets), MAX_DETAIL_CHARS);
  }

  /** Converts any failure of `step` to a redacted `mcp_oauth` error. */
  async #runStep<T>(step: () => Promise<T>): Promise<T> {
    try {
      return await step();
    } catch (error) {
      if (isAuthorizationError(error)) throw error;
      const code = error instanceof OAuthError ? this.#redact(error.code) : undefined;
      const parts = new Set([code, getErrorMessage(error), getErrorMessage(getRootCause(error))]);
      throw createOAuthError(this.settings.name, this.#redact([...parts].filter(Boolean).join(': ')), code);
    }
  }
}
