import type { CompletionRequest, JsonObject, ReasoningEffort } from '@keelson/core';
import type { BodyEncoding, EncodedBody } from '../http/body-encoding.ts';
import type { Dialect } from '../schema/dialects.ts';
import type { DecodeContext, ResponseDecoder } from './response-decoder.ts';

/** A Chat Completions server's deviations from OpenAI's behavior. */
export interface ChatCompatibility {
  readonly maxTokensField?: 'max_completion_tokens';
  /** Matches the accepted call ids. It must match nine alphanumeric characters. */
  readonly callIdPattern?: RegExp;
  /** The server always sends usage, and rejects `stream_options`. */
  readonly rejectsStreamOptions?: boolean;
  /** A user message must not follow a tool result, and the last message must not be an assistant message. */
  readonly requiresAlternatingRoles?: boolean;
  /** Adjacent messages must have different roles, and the first must be a user message. */
  readonly rejectsRepeatedRoles?: boolean;
  /** Every assistant message needs `reasoning_content`. */
  readonly replaysReasoning?: boolean;
  /** An empty `reasoning_content` counts as missing. */
  readonly rejectsEmptyReasoning?: boolean;
  /** Reasoning is sent back as a `thinking` part of `content`. */
  readonly replaysThinkingParts?: boolean;
  /** The first call of every message needs a Gemini thought signature. */
  readonly requiresCallSignature?: boolean;
  /** The server rejects or ignores `tool_choice: 'none'` with a response format, so `tools` is omitted. */
  readonly omitsDisabledTools?: boolean;
  /** When the server rejects `required` and a named tool choice. Thinking is on unless the request disables it. */
  readonly rejectsForcedToolChoice?: 'always' | 'while-thinking';
  /** The server runs hosted tools that are listed in `tools`. */
  readonly acceptsProviderTools?: boolean;
  /** `object`: JSON mode without a schema. `grammar`: the schema is enforced, but is not included in the prompt. */
  readonly jsonMode?: 'object' | 'grammar';
  /** Returns the fields that set the effort. The default is `reasoning_effort`. */
  readonly getEffortFields?: (effort: ReasoningEffort) => JsonObject;
}

/** The settings of a codec for one model. */
export interface CodecOptions {
  readonly model: string;
  /** Tags `providerData`, so that it is sent only to the model that issued it. */
  readonly issuer: string;
  /** Codecs with the same `cacheKey` encode messages and tools identically. */
  readonly cacheKey: string;
  /** The encoding of the result of `encodeRequest`. */
  readonly encoding: BodyEncoding;
  readonly compatibility: ChatCompatibility;
  readonly maxOutputTokens?: number;
  readonly promptCache?: boolean;
}

/** The encoder and decoder of one wire API. `encodeRequest` receives normalized schemas and call ids. */
export interface Codec {
  /** The dialect for structured output. Without one, the schema is sent as instructions. */
  readonly dialect?: Dialect;
  /** Whether to send instructions in addition to the native schema. */
  readonly needsSchemaInstructions?: boolean;
  readonly callIdPattern: RegExp;
  readonly supportsStructured?: boolean;
  getPath(stream: boolean): string;
  /** Returns the values that `request` needs in the `anthropic-beta` header. */
  listBetas?(request: WireRequest): readonly string[];
  encodeRequest(request: WireRequest, stream: boolean): EncodedBody;
  createDecoder(context: DecodeContext): ResponseDecoder;
}

export interface WireRequest extends CompletionRequest {
  /** The output schema, if it is sent as instructions in `system`. `responseFormat` is then absent. */
  readonly instructedSchema?: JsonObject;
}

export interface ApiDefinition {
  readonly keyHeader: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Appended to a base URL that has no version segment. */
  readonly version?: string;
  createCodec(options: CodecOptions): Codec;
}
