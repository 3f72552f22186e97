import {
  type AssistantMessage,
  type JsonObject,
  type Message,
  type Part,
  ProviderError,
  type ToolDefinition,
} from '@keelson/core';
import { getAttachments, isObject } from '@keelson/core/extend';
import type {
  ChatCompletionAssistantMessageParam,
  ChatCompletionContentPart,
  ChatCompletionCreateParams,
  ChatCompletionMessageFunctionToolCall,
  ChatCompletionMessageParam,
  ChatCompletionTool,
} from 'openai/resources/chat/completions';
import type { ApiDefinition, CodecOptions, WireRequest } from '../codec/codec.ts';
import { getAttachmentUrl, getContentParts, moveAttachmentsAfterResults } from '../codec/content.ts';
import {
  appendItems,
  createCachedEncoder,
  createToolListEncoder,
  EMPTY_LIST,
  type Encodable,
  encodeJson,
  stringifyJson,
  wrapInArray,
} from '../codec/json-encoder.ts';
import { FOREIGN_SIGNATURE, getAssistantParts, getProviderData } from '../codec/provider-data.ts';
import { getSupportedEffort } from '../codec/reasoning-levels.ts';
import { buildRequestBody } from '../codec/request-body.ts';
import { splitLongCallLists } from '../codec/split-calls.ts';
import { omitForcedChoice, simplifyToolChoice } from '../codec/tool-choice.ts';
import { memoizeLast } from '../common/memoize.ts';
import type { EncodedBody } from '../http/body-encoding.ts';
import { OPENAI_STRICT } from '../schema/dialects.ts';
import { getNonStrictToolSchema } from '../schema/wire-schema.ts';
import { ChatDecoder } from './decoder.ts';
import { enforceRoleOrder } from './role-order.ts';

type WireAssistantMessage = ChatCompletionAssistantMessageParam & {
  reasoning_details?: JsonObject[];
  reasoning_content?: string;
};

const FOREIGN_SIGNATURE_FIELDS = { extra_content: { google: { thought_signature: FOREIGN_SIGNATURE } } };

function toContentPart(part: Part): Encodable<ChatCompletionContentPart> {
  if (part.type === 'text') return { type: 'text', text: part.text };
  if (part.type === 'image') return { type: 'image_url', image_url: { url: getAttachmentUrl(part) } };
  if (part.url) return { type: 'text', text: `[A file that this model cannot be sent: ${part.url}]` };
  return { type: 'file', file: { filename: part.filename ?? 'file.pdf', file_data: getAttachmentUrl(part) } };
}

/** Rejects a file URL in the new prompt. In earlier messages, which may come from another provider, it becomes text. */
function assertNoFileUrls(messages: readonly Message[]): void {
  const prompts = messages.slice(messages.findLastIndex(({ role }) => role !== 'user') + 1);
  if (!prompts.flatMap(getAttachments).some((part) => part.type === 'file' && part.url)) return;
  throw new ProviderError(
    'invalid_request',
    'Chat Completions does not accept a file URL. Pass base64 data and mediaType.',
  );
}

function toAssistantMessage(message: AssistantMessage, { issuer, compatibility }: CodecOptions): WireAssistantMessage {
  const details: JsonObject[] = [];
  const calls: ChatCompletionMessageFunctionToolCall[] = [];
  for (const part of getAssistantParts(message, issuer)) {
    if (part.type === 'opaque') details.push(part.value);
    if (part.type !== 'call') continue;
    const { id, name, arguments: input } = part.call;
    const extra =
      part.extra ?? (calls.length === 0 && compatibility.requiresCallSignature ? FOREIGN_SIGNATURE_FIELDS : undefined);
    calls.push({ id, type: 'function', function: { name, arguments: stringifyJson(input) }, ...extra });
  }
  const reasoning = getProviderData(message, issuer) && message.reasoning;
  const emptyReasoning = compatibility.rejectsEmptyReasoning ? ' ' : '';
  return {
    role: 'assistant',
    content:
      reasoning && compatibility.replaysThinkingParts ? toThinkingContent(reasoning, message.content) : message.content,
    tool_calls: calls.length > 0 ? calls : undefined,
    reasoning_details: details.length > 0 ? details : undefined,
    reasoning_content: compatibility.replaysReasoning ? reasoning || emptyReasoning : undefined,
  };
}

/** Mistral's `thinking` part is not in OpenAI's types. */
function toThinkingContent(reasoning: string, text: string): WireAssistantMessage['content'] {
  const thinking = { type: 'thinking', thinking: [{ type: 'text', text: reasoning }] };
  return (text ? [thinking, { type: 'text', text }] : [thinking]) as WireAssistantMessage['content'];
}

function toWireMessage(message: Message, options: CodecOptions): Encodable<ChatCompletionMessageParam> {
  if (message.role === 'assistant') return toAssistantMessage(message, options);
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.toolCallId, content: message.content };
  if (typeof message.content === 'string') return { role: 'user', content: message.content };
  // Text-only content is sent as a string, because some servers accept nothing else.
  const parts = getContentParts(message).map(toContentPart);
  const texts = parts.flatMap((part) => (part.type === 'text' && typeof part.text === 'string' ? part.text : []));
  return { role: 'user', content: texts.length === parts.length ? texts.join('\n') : parts };
}

const toWireTool = ({ name, description, inputSchema }: ToolDefinition): ChatCompletionTool => ({
  type: 'function',
  function: { name, description, parameters: getNonStrictToolSchema(inputSchema) },
});

function toWireToolChoice(
  request: WireRequest,
  { compatibility: { rejectsForcedToolChoice } }: CodecOptions,
): ChatCompletionCreateParams['tool_choice'] {
  const thinking = request.providerOptions?.thinking;
  const isThinking = isObject(thinking) ? thinking.type !== 'disabled' : request.reasoning !== 'none';
  if (rejectsForcedToolChoice === 'always' || (rejectsForcedToolChoice && isThinking))
    return omitForcedChoice(request.toolChoice);
  const choice = simplifyToolChoice(request);
  return typeof choice === 'object' ? { type: 'function', function: { name: choice.name } } : choice;
}

/** Some servers would ignore a hosted tool without an error. */
function assertAcceptsProviderTools({ providerTools }: WireRequest, { model, compatibility }: CodecOptions): void {
  if (!providerTools || compatibility.acceptsProviderTools) return;
  throw new ProviderError(
    'invalid_request',
    `providerTool() is not supported for "${model}" on Chat Completions. Set api: 'responses', or pass the tool in providerOptions.tools if this server runs it.`,
  );
}

function toResponseFormat(
  { responseFormat, instructedSchema: describedSchema }: WireRequest,
  { compatibility }: CodecOptions,
): ChatCompletionCreateParams['response_format'] {
  if (responseFormat) return { type: 'json_schema', json_schema: { ...responseFormat, strict: true } };
  return compatibility.jsonMode && describedSchema?.type === 'object' ? { type: 'json_object' } : undefined;
}

/** OpenAI Chat Completions, and compatible servers. */
export const OPENAI_CHAT_API: ApiDefinition = {
  keyHeader: 'authorization',
  createCodec(options) {
    const { model, compatibility, encoding } = options;
    const encodeTools = createToolListEncoder(options, toWireTool);
    const { maxTokensField = 'max_tokens', getEffortFields = (effort): JsonObject => ({ reasoning_effort: effort }) } =
      compatibility;
    const encodeMessage = createCachedEncoder(options, 'message', (message: Message) =>
      toWireMessage(message, options),
    );
    const encodeSystem = memoizeLast((content) =>
      encodeJson<ChatCompletionMessageParam>({ role: 'system', content }, encoding),
    );

    function encodeMessages({ system, messages }: WireRequest): EncodedBody {
      let list = system ? encodeSystem(system) : EMPTY_LIST;
      for (const message of enforceRoleOrder(moveAttachmentsAfterResults(splitLongCallLists(messages)), compatibility))
        list = appendItems(list, encodeMessage(message));
      return wrapInArray(list);
    }

    return {
      dialect: compatibility.jsonMode === 'object' ? undefined : OPENAI_STRICT,
      needsSchemaInstructions: compatibility.jsonMode === 'grammar',
      callIdPattern: compatibility.callIdPattern ?? /^.{1,40}$/,
      getPath: () => '/chat/completions',
      createDecoder: (context) => new ChatDecoder(context),
      encodeRequest(request, stream) {
        assertNoFileUrls(request.messages);
        assertAcceptsProviderTools(request, options);
        const omitsTools = request.toolChoice === 'none' && compatibility.omitsDisabledTools;
        const tools = omitsTools ? undefined : encodeTools(request.tools, request.providerTools);
        return buildRequestBody<ChatCompletionCreateParams>(
          {
            model,
            stream: stream || undefined,
            stream_options: stream && !compatibility.rejectsStreamOptions ? { include_usage: true } : undefined,
            temperature: request.temperature,
            tool_choice: tools ? toWireToolChoice(request, options) : undefined,
            response_format: toResponseFormat(request, options),
            ...(request.maxTokens !== undefined && { [maxTokensField]: request.maxTokens }),
            ...(request.reasoning && getEffortFields(getSupportedEffort(model, request.reasoning))),
          },
          { tools, messages: encodeMessages(request) },
          request,
          encoding,
        );
      },
    };
  },
};
