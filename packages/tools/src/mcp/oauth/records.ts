import { hash } from 'node:crypto';
import type { Json } from '@keelson/core';
import { updateValue } from '@keelson/core/extend';
import type { AuthorizationServerMetadata, OAuthClientInformationMixed } from '@modelcontextprotocol/client';
import type { McpOAuthOptions } from './settings.ts';

const SCOPE = 'mcp-oauth';
const FORMAT_VERSION = 1;

/** An authorization server as it was discovered. Its codes and tokens are sent to these endpoints only. */
export interface Authority {
  readonly issuer: string;
  /** Absent for a server that publishes none, whose endpoints have default paths. */
  readonly metadata?: AuthorizationServerMetadata;
  /** The resource indicator of the MCP server. */
  readonly resource?: string;
}

/** A client at an authorization server. The credentials of a pre-registered client are never stored. */
export interface ClientBinding {
  readonly authority: Authority;
  readonly client: OAuthClientInformationMixed;
}

export interface Tokens extends ClientBinding {
  /** Changes at each renewal, even if the authorization server issues the same access token again. */
  readonly id: string;
  readonly accessToken: string;
  readonly refreshToken?: string;
  readonly scope?: string;
  /** Both are absent if the lifetime is unknown. */
  readonly renewAt?: number;
  readonly expiresAt?: number;
}

/** One user's authorization for one server. */
export interface Grant {
  /** Changes at each sign-in, but not at a renewal. */
  readonly id: string;
  /** Absent once the authorization server has rejected the refresh token. */
  readonly tokens?: Tokens;
  /** The scopes for the next authorization: those granted, and those that the server has demanded since. */
  readonly nextScope?: string;
  /** The challenge of a call that could not suspend. A server may send none before a call. */
  readonly challenge?: { readonly resourceMetadataUrl?: string; readonly scope?: string };
  /** Held by the process that is renewing `tokens`. */
  readonly lease?: { readonly id: string; readonly expiresAt: number };
}

export const computeKey = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts), 'base64url');

/** One versioned value in the token store. */
export class StoredRecord<T> {
  readonly #store: McpOAuthOptions['store'];
  readonly #key: string;

  constructor(store: McpOAuthOptions['store'], kind: 'grant' | 'client' | 'sign-ins', id: string) {
    this.#store = store;
    this.#key = `${kind}:${id}`;
  }

  async read(): Promise<T | undefined> {
    return unwrapValue(await this.#store.get(SCOPE, this.#key));
  }

  /** Atomically stores and returns the result of `change`, which runs again after a conflict. */
  async update<Next extends T | undefined>(change: (current: T | undefined) => Next): Promise<Next> {
    const stored = await updateValue<Json | undefined>(this.#store, SCOPE, this.#key, (current) => {
      const value = change(unwrapValue(current));
      return value && ({ version: FORMAT_VERSION, value } as Json);
    });
    return unwrapValue(stored) as Next;
  }
}

function unwrapValue<T>(stored: Json | undefined): T | undefined {
  if (stored === undefined) return undefined;
  const { version, value } = stored as { version: number; value: T };
  if (version === FORMAT_VERSION) return value;
  throw new Error(`The token store has format ${version}, and this release reads ${FORMAT_VERSION}. Upgrade Keelson.`);
}
