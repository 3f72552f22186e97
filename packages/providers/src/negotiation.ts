import { ProviderError } from '@keelson/core';
import { type Api, getGatewayCompatibility } from './catalog/vendors.ts';
import type { ChatCompatibility } from './codec/codec.ts';
import type { Endpoint } from './endpoint.ts';

/** The form in which a model's requests are sent. */
export interface RequestFormat {
  readonly api: Api;
  readonly compatibility: ChatCompatibility;
}

/** On Chat Completions these models reject tools at their default reasoning effort. */
const RESPONSES_ONLY_MODELS = /^gpt-(5\.([6-9]|\d\d)|[6-9])/i;
const REQUIRES_RESPONSES = /\b(use|only supported in) \/?v1\/responses/i;

/** Each requirement that a Chat Completions server may state in a rejection, and the settings that meet it. */
const REQUIREMENTS: readonly [RegExp, ChatCompatibility][] = [
  [/stream_options|include_usage/i, { rejectsStreamOptions: true }],
  [
    /(roles?|messages?|turns?|assistant).{0,60}\balternat(e|ing)\b|\balternat(e|ing)\b.{0,60}(role|user|assistant)|(consecutive|successive).{0,30}(user|assistant|role|messages)|same role|role .?user.? after role|expected last role/i,
    { requiresAlternatingRoles: true, rejectsRepeatedRoles: true },
  ],
  [
    /reasoning_content.{0,80}(missing|required|must be)|(missing|requires?).{0,40}reasoning_content/i,
    { replaysReasoning: true, rejectsEmptyReasoning: true },
  ],
  [
    /tool_choice.{0,80}(not supported|unsupported|(in|not )compatible|forces)|(not support|unsupported).{0,40}tool_choice/i,
    { rejectsForcedToolChoice: 'always' },
  ],
  [/\buse .?max_completion_tokens/i, { maxTokensField: 'max_completion_tokens' }],
];

export function getInitialFormat({ name, vendor, api, allowsResponses }: Endpoint, model: string): RequestFormat {
  return {
    api: name === 'azure' && allowsResponses && RESPONSES_ONLY_MODELS.test(model) ? 'responses' : api,
    compatibility: vendor.compatibility ?? getGatewayCompatibility(model),
  };
}

/**
 * Returns the format that meets the requirement in `error`, if the server rejected a request in `format` with one.
 * Each change applies at most once, so a sequence of rejections ends.
 */
export function negotiateFormat(endpoint: Endpoint, format: RequestFormat, error: unknown): RequestFormat | undefined {
  if (format.api !== 'chat' || !ProviderError.is(error) || !error.status) return undefined;
  // Self-hosted servers report the exception of a chat template as a 500.
  if (error.code !== 'invalid_request' && error.code !== 'server_error') return undefined;
  // The patterns match the server's wording, which the message includes.
  if (endpoint.allowsResponses && REQUIRES_RESPONSES.test(error.message)) return { ...format, api: 'responses' };
  const isApplied = (settings: object) =>
    Object.entries(settings).every(([key, value]) => format.compatibility[key as keyof ChatCompatibility] === value);
  const settings = REQUIREMENTS.find(([pattern, required]) => !isApplied(required) && pattern.test(error.message))?.[1];
  return settings && { api: 'chat', compatibility: { ...format.compatibility, ...settings } };
}
