import { ProviderError } from '@keelson/core';
import { createOptionError } from '@keelson/core/extend';
import { addBetaHeader } from './anthropic/betas.ts';
import { ANTHROPIC_MESSAGES_API } from './anthropic/encoder.ts';
import { type Api, findVendorByUrl, type ProviderName, VENDORS, type Vendor } from './catalog/vendors.ts';
import type { ApiDefinition } from './codec/codec.ts';
import { memoizeLast } from './common/memoize.ts';
import { GEMINI_API } from './gemini/encoder.ts';
import {
  createEncodingClient,
  type EncodingClient,
  type HttpOptions,
  parseBaseURL,
  validateApiKey,
} from './http/client.ts';
import { OPENAI_CHAT_API } from './openai-chat/encoder.ts';
import { OPENAI_RESPONSES_API } from './openai-responses/encoder.ts';

export const API_DEFINITIONS: Record<Api, ApiDefinition> = {
  chat: OPENAI_CHAT_API,
  responses: OPENAI_RESPONSES_API,
  messages: ANTHROPIC_MESSAGES_API,
  generateContent: GEMINI_API,
};
const REQUEST_PATH = /\/(chat\/completions|responses|messages|models\/[^/]+:\w+)$/;
const KEY_HEADER = /^(authorization|(x-(goog-)?)?api-key)$/i;

/** The resolved address, API and HTTP client of a provider. */
export interface Endpoint {
  readonly name: ProviderName;
  /** Empty for an unknown OpenAI-compatible server. */
  readonly vendor: Partial<Vendor>;
  readonly api: Api;
  /** Whether a model that needs Responses may use it instead of `api`. */
  readonly allowsResponses: boolean;
  readonly hostname: string;
  readonly origin: string;
  /** The vendor's id in the price catalog. Set only if the host belongs to the vendor. */
  readonly catalogId?: string;
  /** Throws if the vendor requires an API key and there is none. */
  assertHasKey(): void;
  readonly http: EncodingClient;
  /** Returns a client like `http` that also sends `betas`, a comma-separated list, in `anthropic-beta`. */
  getBetaClient(betas: string): EncodingClient;
}

/** Returns the first of `variables` that is set. */
function findEnvironmentValue(variables: readonly string[]): { variable: string; value: string } | undefined {
  for (const variable of variables) {
    const value = globalThis.process?.env?.[variable]?.trim();
    if (value) return { variable, value };
  }
  return undefined;
}

const getBasePath = (url: URL) => url.pathname.replace(/\/+$/, '');
const stripVersion = (url: URL) => url.origin + getBasePath(url).replace(/\/v\d+\w*$/, '');

function resolveBaseURL(name: ProviderName, { client, baseURL }: HttpOptions): URL {
  const vendor = VENDORS[name];
  const baseURLOption = client?.baseURL ?? baseURL;
  const setting =
    baseURLOption === undefined
      ? findEnvironmentValue(vendor.urlVariables)
      : { variable: 'baseURL', value: baseURLOption };
  if (!setting && !vendor.baseURL) {
    throw createOptionError(
      'baseURL',
      `is required for ${name}. Set it, or the environment variable ${vendor.urlVariables.join(' or ')}.`,
    );
  }
  const url = parseBaseURL(setting?.value ?? vendor.baseURL, setting?.variable);
  const requestPath = REQUEST_PATH.exec(getBasePath(url))?.[0];
  if (requestPath)
    throw createOptionError(
      setting?.variable ?? 'baseURL',
      `must not end in "${requestPath}", which is appended to each request.`,
    );
  return url;
}

/** A key from the environment is sent only to the vendor's default URL, or to the URL in the vendor's variable. */
function findEnvironmentKey(requested: Vendor, base: URL, hostVendor: ProviderName | undefined): string | undefined {
  const trustedURLs = [requested.baseURL, findEnvironmentValue(requested.urlVariables)?.value];
  const isTrusted = trustedURLs
    .map((text) => URL.parse(text ?? ''))
    .some((url) => url && stripVersion(url) === stripVersion(base));
  const variables = [
    ...(isTrusted ? requested.keyVariables : []),
    ...(hostVendor ? VENDORS[hostVendor].keyVariables : []),
  ];
  const key = findEnvironmentValue(variables);
  if (key) validateApiKey(key.value, key.variable);
  return key?.value;
}

function createMissingKeyError(name: ProviderName, apiKey: string | undefined): ProviderError {
  const variables = VENDORS[name].keyVariables.join(' or ');
  const state = apiKey === undefined ? 'missing' : 'empty';
  const reason = `is ${state}, and ${name} requires an API key. Set it, or the environment variable ${variables}.`;
  return new ProviderError('authentication', `apiKey ${reason}`, { details: { option: 'apiKey', reason } });
}

export function resolveEndpoint(
  requested: ProviderName,
  requestedApi: Api | undefined,
  options: HttpOptions,
): Endpoint {
  const base = resolveBaseURL(requested, options);
  // `openai()` with another vendor's host uses that vendor's compatibility settings, key and prices.
  const hostVendor = findVendorByUrl(base);
  const name = hostVendor ?? requested;
  const vendor: Partial<Vendor> = name === 'openai' && !hostVendor ? {} : VENDORS[name];
  const api =
    requestedApi ?? (requested === 'openai' && hostVendor !== 'openai' ? 'chat' : (VENDORS[requested].api ?? 'chat'));
  const definition = API_DEFINITIONS[api];

  const apiKey = options.client
    ? undefined
    : (options.apiKey ?? findEnvironmentKey(VENDORS[requested], base, hostVendor));
  const hasKeyHeader = Object.entries(options.headers ?? {}).some(
    ([header, value]) => value && KEY_HEADER.test(header),
  );
  const hasKey = apiKey?.trim() || hasKeyHeader || options.client;

  const path = getBasePath(base) || (vendor.basePath ?? '');
  base.pathname = definition.version && !/\/v\d+\w*(\/|$)/.test(path) ? `${path}/${definition.version}` : path;
  const clientOptions = {
    ...options,
    ...(!options.client && { baseURL: base.href, apiKey }),
    headers: { ...definition.headers, ...options.headers },
    notFoundHint: !hostVendor && base.pathname === '/' ? `baseURL has no path. Try ${base.origin}/v1.` : undefined,
    keyHeader: vendor.keyHeader ?? definition.keyHeader,
  };
  return {
    name,
    vendor,
    api,
    // Azure's deployment URLs have no Responses route.
    allowsResponses: api === 'chat' && !requestedApi && !path.includes('/deployments/'),
    hostname: base.hostname,
    origin: base.origin,
    catalogId: hostVendor && (vendor.catalogId ?? hostVendor),
    assertHasKey() {
      if (hostVendor && !hasKey) throw createMissingKeyError(name, options.apiKey);
    },
    http: createEncodingClient(clientOptions),
    getBetaClient: memoizeLast((betas: string) =>
      createEncodingClient({ ...clientOptions, headers: addBetaHeader(clientOptions.headers, betas.split(',')) }),
    ),
  };
}
