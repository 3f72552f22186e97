import type { ChatCompatibility } from '../codec/codec.ts';

export type Api = 'chat' | 'responses' | 'messages' | 'generateContent';

export interface Vendor {
  readonly baseURL?: string;
  /** Matches the vendor's hosts. The default is the host of `baseURL`. */
  readonly hosts?: RegExp;
  /** The path to add to a base URL that has none. */
  readonly basePath?: string;
  readonly keyVariables: readonly string[];
  readonly urlVariables: readonly string[];
  readonly keyHeader?: string;
  /** A self-hosted server, which requires no key and has no price. */
  readonly isLocal?: boolean;
  /** The default is `'chat'`. */
  readonly api?: Api;
  /** The vendor's id in the price catalog, if it differs from the provider name. */
  readonly catalogId?: string;
  /** The upper bound on the input tokens that the server adds for tools and schemas. */
  readonly hiddenInputTokens?: number;
  readonly compatibility?: ChatCompatibility;
}

const createVariableNames = (prefix: string) => ({
  keyVariables: [`${prefix}_API_KEY`],
  urlVariables: [`${prefix}_BASE_URL`],
});

const createLocalVendor = (prefix: string, port: number): Vendor => ({
  ...createVariableNames(prefix),
  baseURL: `http://localhost:${port}/v1`,
  basePath: '/v1',
  isLocal: true,
  compatibility: { jsonMode: 'grammar', omitsDisabledTools: true },
});

const VENDOR_TABLE = {
  openai: {
    ...createVariableNames('OPENAI'),
    baseURL: 'https://api.openai.com/v1',
    hosts: /^(\w+\.)?api\.openai\.com$/,
    basePath: '/v1',
    api: 'responses',
    compatibility: { maxTokensField: 'max_completion_tokens' },
  },
  anthropic: {
    ...createVariableNames('ANTHROPIC'),
    baseURL: 'https://api.anthropic.com/v1',
    api: 'messages',
    hiddenInputTokens: 1000,
  },
  gemini: {
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    urlVariables: ['GEMINI_BASE_URL', 'GOOGLE_GEMINI_BASE_URL'],
    baseURL: 'https://generativelanguage.googleapis.com/v1beta',
    api: 'generateContent',
    catalogId: 'google',
    compatibility: { requiresCallSignature: true, omitsDisabledTools: true },
  },
  azure: {
    keyVariables: ['AZURE_OPENAI_API_KEY'],
    urlVariables: ['AZURE_OPENAI_BASE_URL', 'AZURE_OPENAI_ENDPOINT'],
    hosts: /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/,
    basePath: '/openai/v1',
    keyHeader: 'api-key',
    compatibility: { maxTokensField: 'max_completion_tokens' },
  },
  groq: {
    ...createVariableNames('GROQ'),
    baseURL: 'https://api.groq.com/openai/v1',
    hiddenInputTokens: 300,
    compatibility: { jsonMode: 'object', omitsDisabledTools: true, acceptsProviderTools: true },
  },
  mistral: {
    ...createVariableNames('MISTRAL'),
    baseURL: 'https://api.mistral.ai/v1',
    compatibility: {
      callIdPattern: /^[a-zA-Z0-9]{9}$/,
      rejectsStreamOptions: true,
      requiresAlternatingRoles: true,
      replaysThinkingParts: true,
    },
  },
  deepseek: {
    ...createVariableNames('DEEPSEEK'),
    baseURL: 'https://api.deepseek.com',
    hiddenInputTokens: 300,
    compatibility: {
      jsonMode: 'object',
      replaysReasoning: true,
      rejectsForcedToolChoice: 'while-thinking',
      getEffortFields: (effort) =>
        effort === 'none'
          ? { thinking: { type: 'disabled' } }
          : { reasoning_effort: effort === 'minimal' ? 'low' : effort },
    },
  },
  xai: { ...createVariableNames('XAI'), baseURL: 'https://api.x.ai/v1', catalogId: 'x-ai', hiddenInputTokens: 1000 },
  openrouter: {
    ...createVariableNames('OPENROUTER'),
    baseURL: 'https://openrouter.ai/api/v1',
    hiddenInputTokens: 1000,
    compatibility: { acceptsProviderTools: true, getEffortFields: (effort) => ({ reasoning: { effort } }) },
  },
  ollama: createLocalVendor('OLLAMA', 11434),
  vllm: createLocalVendor('VLLM', 8000),
  llamacpp: createLocalVendor('LLAMACPP', 8080),
} satisfies Record<string, Vendor>;

export type ProviderName = keyof typeof VENDOR_TABLE;
export const VENDORS: Readonly<Record<ProviderName, Vendor>> = VENDOR_TABLE;
export const PROVIDER_NAMES = Object.keys(VENDOR_TABLE) as readonly ProviderName[];

/** Returns the vendor that owns the host of the URL. */
export function findVendorByUrl({ protocol, host }: URL): ProviderName | undefined {
  if (protocol !== 'https:') return undefined;
  return PROVIDER_NAMES.find((name) => {
    const { hosts, baseURL } = VENDORS[name];
    return hosts ? hosts.test(host) : `${baseURL}/`.startsWith(`https://${host}/`);
  });
}

/** These models are hosted only by their vendors, so an unknown server that offers one is a gateway. */
export function getGatewayCompatibility(model: string): ChatCompatibility {
  if (/^(gpt-[5-9]|o\d)/.test(model)) return { maxTokensField: 'max_completion_tokens' };
  return { requiresCallSignature: /\bgemini-/.test(model) };
}

export interface KnownProvider {
  readonly name: ProviderName;
  /** The environment variables for the API key, in order of precedence. */
  readonly keyVariables: readonly string[];
  readonly baseURLVariables: readonly string[];
  /** Whether the vendor's host requires a key. Another `baseURL` never does. */
  readonly keyRequired: boolean;
}

/** Returns the providers that `provider()` accepts. */
export function knownProviders(): KnownProvider[] {
  return PROVIDER_NAMES.map((name) => {
    const { keyVariables, urlVariables, isLocal } = VENDORS[name];
    return { name, keyVariables: [...keyVariables], baseURLVariables: [...urlVariables], keyRequired: !isLocal };
  });
}
