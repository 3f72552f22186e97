import {
  computeScopeUnion,
  isStrictScopeSuperset,
  type OAuthClientInformationFull,
  type OAuthClientInformationMixed,
} from '@modelcontextprotocol/client';
import type { AccountSettings } from './account-settings.ts';
import { type AuthorizationServer, isSameIssuer } from './authorization-server.ts';
import { type Authority, computeKey, StoredRecord } from './records.ts';

/** An authorization server that has deleted a client reports that only to the browser, so reuse is limited in time. */
const MAX_REUSE_MS = 24 * 3_600_000;

interface Registration {
  readonly issuer: string;
  readonly redirectUrl: string;
  readonly scope: string | undefined;
  readonly client: OAuthClientInformationFull;
  readonly reusableUntil: number;
}

/** The application's identity at one server's authorization server, which all users share. */
export class ClientRegistration {
  readonly #settings: AccountSettings;
  readonly #authorizationServer: AuthorizationServer;

  constructor(settings: AccountSettings, authorizationServer: AuthorizationServer) {
    this.#settings = settings;
    this.#authorizationServer = authorizationServer;
  }

  #getRecord<T>(): StoredRecord<T> {
    const { store, url, oauth } = this.#settings;
    return new StoredRecord(store, 'client', computeKey(url, oauth.clientId));
  }

  /** Throws if the client has been used with another issuer, to which the MCP server could redirect its secret. */
  async getPreregisteredClient({ issuer }: Authority): Promise<OAuthClientInformationMixed> {
    const { oauth } = this.#settings;
    const bound = await this.#getRecord<{ issuer: string }>().update((current) =>
      oauth.issuer ? { issuer } : (current ?? { issuer }),
    );
    if (isSameIssuer(bound.issuer, issuer)) return { client_id: oauth.clientId as string };
    throw new Error(
      `oauth.clientId belongs to ${bound.issuer}, but the server now uses ${issuer}. To accept that, set oauth.issuer.`,
    );
  }

  /** Prefers a pre-registered client, then a client ID metadata document, then dynamic registration. */
  async getClient(authority: Authority, redirectUrl: string, scope?: string): Promise<OAuthClientInformationMixed> {
    const { oauth, options: { clientMetadataUrl, clientName = 'Keelson' } = {} } = this.#settings;
    if (oauth.clientId) return this.getPreregisteredClient(authority);
    if (clientMetadataUrl && authority.metadata?.client_id_metadata_document_supported)
      return { client_id: clientMetadataUrl };

    const { issuer } = authority;
    const record = this.#getRecord<Registration>();
    const isReusable = (stored: Registration | undefined): stored is Registration =>
      stored?.issuer === issuer &&
      stored.redirectUrl === redirectUrl &&
      stored.reusableUntil > Date.now() &&
      !isStrictScopeSuperset(scope, stored.scope);
    const previous = await record.read();
    const previousScope = previous?.issuer === issuer ? previous.scope : undefined;
    if (isReusable(previous)) return previous.client;
    const request = { redirectUrl, scope: computeScopeUnion(previousScope, scope) };
    const client = await this.#authorizationServer.register(authority, { ...request, clientName });
    const secretLifetimeMs = (client.client_secret_expires_at || Number.POSITIVE_INFINITY) * 1000 - Date.now();
    const reusableUntil = Date.now() + Math.min(MAX_REUSE_MS, secretLifetimeMs / 2);
    const registration: Registration = { ...request, issuer, client, reusableUntil };
    return (await record.update((current) => (isReusable(current) ? current : registration))).client;
  }

  /** Forgets a dynamic registration that the authorization server has rejected. */
  async discard({ client_id: clientId }: OAuthClientInformationMixed): Promise<void> {
    if (this.#settings.oauth.clientId) return;
    await this.#getRecord<Registration>().update((current) =>
      current?.client.client_id === clientId ? undefined : current,
    );
  }
}
