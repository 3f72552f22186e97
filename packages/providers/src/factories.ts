import { KeelsonError, type Provider } from '@keelson/core';
import { assertConfig, findClosestName, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import { MODEL_OPTIONS, type ModelOptions, validateModelOptions } from './catalog/model-metadata.ts';
import { PROVIDER_NAMES, type ProviderName, VENDORS } from './catalog/vendors.ts';
import { resolveEndpoint } from './endpoint.ts';
import { HTTP_OPTIONS, type HttpOptions, validateHttpOptions } from './http/client.ts';
import { createHttpProvider } from './http-provider.ts';

export interface OpenAIOptions extends HttpOptions, ModelOptions {
  /** The default is `'responses'` for OpenAI's host, and `'chat'` for any other `baseURL`. */
  api?: 'chat' | 'responses';
}

export interface GeminiOptions extends Omit<HttpOptions, 'client'>, ModelOptions {}

export interface AnthropicOptions extends GeminiOptions {
  /** The default is true. */
  promptCache?: boolean;
}

export interface ProviderOptions extends OpenAIOptions, AnthropicOptions {}

function getOptionNames(name: ProviderName): string[] {
  const common = [...HTTP_OPTIONS.filter((option) => option !== 'client'), ...MODEL_OPTIONS];
  const { api } = VENDORS[name];
  if (api === 'messages') return [...common, 'promptCache'];
  return api === 'generateContent' ? common : [...common, 'api', 'client'];
}

function parseModelId(subject: string, id: unknown): string {
  assertConfig(typeof id === 'string' && id.trim(), `${subject} requires a model id as its first argument.`);
  return id.trim();
}

function createProvider(subject: string, name: ProviderName, model: string, options: ProviderOptions = {}): Provider {
  const initialId = parseModelId(subject, model);
  validateOptionNames(subject, options, getOptionNames(name));
  const { api, promptCache, price, contextWindow, maxOutputTokens, supportsStructured, ...httpOptions } = options;
  assertConfig(api === undefined || api === 'chat' || api === 'responses', `api must be 'chat' or 'responses'.`);
  validateOptionTypes(subject, { promptCache }, 'boolean');
  validateModelOptions(subject, options);
  validateHttpOptions(subject, httpOptions);
  const endpoint = resolveEndpoint(name, api, httpOptions);

  const createModelProvider = (id: string): Provider => {
    const metadata = id === initialId ? { price, contextWindow, maxOutputTokens } : {};
    const withModel = (nextId: string) => createModelProvider(parseModelId('withModel()', nextId));
    return Object.assign(createHttpProvider(endpoint, id, { ...metadata, supportsStructured, promptCache }), {
      withModel,
    });
  };
  return createModelProvider(initialId);
}

/** Creates a provider for OpenAI, or for any OpenAI-compatible server. */
export const openai = (model: string, options?: OpenAIOptions): Provider =>
  createProvider('openai()', 'openai', model, options);

export const anthropic = (model: string, options?: AnthropicOptions): Provider =>
  createProvider('anthropic()', 'anthropic', model, options);

export const gemini = (model: string, options?: GeminiOptions): Provider =>
  createProvider('gemini()', 'gemini', model, options);

/** Creates a provider from `name/model`, such as `groq/llama-3.3-70b-versatile`. The model id may contain slashes. */
export function provider(nameAndModel: string, options?: ProviderOptions): Provider {
  const { name, model } = parseNameAndModel(nameAndModel, 'openai/gpt-5');
  return createProvider(`provider('${name}/…')`, name, model, options);
}

/** Splits `name/model`. `example` appears in the error for any other form. */
export function parseNameAndModel(nameAndModel: string, example: string): { name: ProviderName; model: string } {
  const [, requestedName, model] = /^([^/]+)\/(.*\S.*)$/.exec(String(nameAndModel).trim()) ?? [];
  const providerList = `The providers are ${PROVIDER_NAMES.join(', ')}.`;
  assertConfig(
    requestedName && model,
    `"${nameAndModel}" must name a provider and a model, as in "${example}". ${providerList}`,
  );
  const name = PROVIDER_NAMES.find((candidate) => candidate === requestedName.toLowerCase());
  if (name) return { name, model: model.trim() };
  const suggestion = requestedName === 'google' ? 'gemini' : findClosestName(requestedName, PROVIDER_NAMES);
  throw new KeelsonError(
    'invalid_config',
    `Unknown provider "${requestedName}". ${suggestion ? `Did you mean "${suggestion}"? ` : ''}${providerList}`,
  );
}
