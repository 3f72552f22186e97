import type {
  Base64ImageSource,
  ContentBlockParam,
  DocumentBlockParam,
  ImageBlockParam,
  MessageCreateParams,
  TextBlockParam,
  Tool,
  ToolUseBlockParam,
  ToolChoice as WireToolChoice,
} from '@anthropic-ai/sdk/resources/messages';
import type { CompletionRequest, JsonObject, Message, Part, ToolChoice, ToolDefinition } from '@keelson/core';
import { isObject } from '@keelson/core/extend';
import { findOutputTokenLimit } from '../catalog/output-limits.ts';
import type { ApiDefinition } from '../codec/codec.ts';
import { getContentParts, PLACEHOLDER_TEXT } from '../codec/content.ts';
import { createCachedEncoder, createToolListEncoder, encodeJson } from '../codec/json-encoder.ts';
import { MessageMerger } from '../codec/message-merger.ts';
import { getAssistantParts, getProviderData } from '../codec/provider-data.ts';
import { buildRequestBody } from '../codec/request-body.ts';
import { omitForcedChoice } from '../codec/tool-choice.ts';
import { memoizeLast } from '../common/memoize.ts';
import type { EncodedBody } from '../http/body-encoding.ts';
import { ANTHROPIC_STRICT } from '../schema/dialects.ts';
import { getNonStrictToolSchema } from '../schema/wire-schema.ts';
import { listRequiredBetas } from './betas.ts';
import { AnthropicDecoder } from './decoder.ts';
import { createThinkingConfig, getClaudeCapabilities } from './model-capabilities.ts';

const MESSAGE_PREFIXES = { user: '{"role":"user","content":[', assistant: '{"role":"assistant","content":[' };
/** `max_tokens` is required. These apply if the caller sets no limit. */
const DEFAULT_MAX_TOKENS = { ceiling: 64_000, unknownModel: 8192 };
/** A longer response may take over ten minutes, in which an idle connection is dropped. The vendor's SDK has this limit. */
const MAX_UNSTREAMED_TOKENS = 21_333;

function toContentBlock(part: Part): TextBlockParam | ImageBlockParam | DocumentBlockParam {
  if (part.type === 'text') return { type: 'text', text: part.text };
  if (part.url !== undefined)
    return { type: part.type === 'image' ? 'image' : 'document', source: { type: 'url', url: part.url } };
  const { data, mediaType } = part;
  if (part.type === 'image')
    return {
      type: 'image',
      source: { type: 'base64', data, media_type: mediaType as Base64ImageSource['media_type'] },
    };
  return {
    type: 'document',
    title: part.filename,
    source: { type: 'base64', data, media_type: mediaType as 'application/pdf' },
  };
}

function toContentBlocks(message: Message, issuer: string): ContentBlockParam[] {
  if (message.role === 'user') return getContentParts(message).map(toContentBlock);
  if (message.role === 'tool') {
    const content =
      message.attachments?.length || !message.content.trim()
        ? getContentParts(message).map(toContentBlock)
        : message.content;
    return [{ type: 'tool_result', tool_use_id: message.toolCallId, content, is_error: message.isError || undefined }];
  }
  const blocks = getAssistantParts(message, issuer).flatMap((part): ContentBlockParam | [] => {
    if (part.type === 'opaque') return part.value as unknown as ContentBlockParam;
    if (part.type === 'text') {
      const citations = part.extra?.citations as TextBlockParam['citations'];
      return part.text.trim() ? { type: 'text', text: part.text, citations } : [];
    }
    const caller = part.extra?.caller as ToolUseBlockParam['caller'];
    return { type: 'tool_use', id: part.call.id, name: part.call.name, input: part.call.arguments, caller };
  });
  // A message must not end in a thinking block.
  while (blocks.at(-1)?.type.endsWith('thinking')) blocks.pop();
  return blocks;
}

const toWireTool = ({ name, description, inputSchema }: ToolDefinition): Tool => ({
  name,
  description,
  input_schema: getNonStrictToolSchema(inputSchema),
});

function toWireToolChoice(choice: ToolChoice | undefined): WireToolChoice | undefined {
  if (typeof choice === 'object') return { type: 'tool', name: choice.name };
  return choice && { type: choice === 'required' ? 'any' : 'none' };
}

/** Thinking with a budget cannot be enabled during a sequence of tool calls that began without it. */
function canThink(messages: readonly Message[], issuer: string): boolean {
  let firstCallMessage: Message | undefined;
  for (let i = messages.length - 1; i >= 0; i--) {
    const message = messages[i] as Message;
    if (message.role !== 'assistant') continue;
    if (!message.toolCalls?.length) break;
    firstCallMessage = message;
    if (messages[i - 1]?.role === 'user' && messages[i - 2]?.role !== 'tool') break;
  }
  if (!firstCallMessage) return true;
  const layout = getProviderData(firstCallMessage, issuer)?.layout ?? [];
  return layout.some((entry) => 'opaque' in entry && String(entry.opaque.type).endsWith('thinking'));
}

/** Returns the id of the container in which the last response left code to run. */
function findContainerId(messages: readonly Message[], issuer: string): string | undefined {
  const lastResponse = messages.findLast(({ role }) => role === 'assistant');
  const providerData = getProviderData(lastResponse, issuer);
  const entry = providerData?.layout.find((candidate) => 'call' in candidate && candidate.extra?.container);
  return entry && 'call' in entry ? (entry.extra?.container as string) : providerData?.containerId;
}

/** Lowers a thinking budget in `providerOptions` that is not below `maxTokens`, which a budget may have chosen. */
function limitThinkingOption(request: CompletionRequest, maxTokens: number): CompletionRequest {
  const { thinking } = request.providerOptions ?? {};
  if (!isObject(thinking) || !(Number(thinking.budget_tokens) >= maxTokens)) return request;
  const limited = createThinkingConfig(Number(thinking.budget_tokens), maxTokens);
  const option = limited ? ({ ...thinking, ...limited } as JsonObject) : null;
  return { ...request, providerOptions: { ...request.providerOptions, thinking: option } };
}

/** Anthropic Messages. */
export const ANTHROPIC_MESSAGES_API: ApiDefinition = {
  keyHeader: 'x-api-key',
  headers: { 'anthropic-version': '2023-06-01' },
  version: 'v1',
  createCodec(options) {
    const { model, issuer, encoding, maxOutputTokens, promptCache = true } = options;
    const encodeTools = createToolListEncoder(options, toWireTool);
    const capabilities = getClaudeCapabilities(model);
    const defaultMaxTokens =
      maxOutputTokens ??
      Math.min(findOutputTokenLimit(model) ?? DEFAULT_MAX_TOKENS.unknownModel, DEFAULT_MAX_TOKENS.ceiling);
    // One cache breakpoint follows the last message. Another, on the system prompt, is shared with other sessions.
    const cache_control = promptCache ? ({ type: 'ephemeral' } as const) : undefined;
    const createSystemEncoder = (breakpoint: TextBlockParam['cache_control']) =>
      memoizeLast((text) =>
        text.trim()
          ? encodeJson<TextBlockParam[]>([{ type: 'text', text, cache_control: breakpoint }], encoding)
          : undefined,
      );
    const encodeSystem = createSystemEncoder(cache_control);
    // A one-hour breakpoint must not follow a five-minute one.
    const encodeOneHourSystem = createSystemEncoder(cache_control && { ...cache_control, ttl: '1h' });
    const encodeMessage = createCachedEncoder(options, 'message', (message: Message) =>
      toContentBlocks(message, issuer),
    );

    function encodeMessages(messages: readonly Message[]): EncodedBody {
      const merger = new MessageMerger(MESSAGE_PREFIXES);
      if (messages[0]?.role !== 'user')
        merger.addParts('user', encodeMessage({ role: 'user', content: PLACEHOLDER_TEXT.start }));
      for (const message of messages)
        merger.addParts(message.role === 'assistant' ? 'assistant' : 'user', encodeMessage(message));
      if (merger.lastKind === 'assistant' && !getProviderData(messages.at(-1), issuer)?.paused) {
        merger.addParts('user', encodeMessage({ role: 'user', content: PLACEHOLDER_TEXT.resume }));
      }
      return merger.buildArray();
    }

    return {
      dialect: ANTHROPIC_STRICT,
      callIdPattern: /^[\w-]{1,64}$/,
      supportsStructured: capabilities.supportsStructured,
      getPath: () => '/messages',
      listBetas: listRequiredBetas,
      createDecoder: (context) => new AnthropicDecoder(context),
      encodeRequest(request, stream) {
        const { system, messages, toolChoice, responseFormat, providerOptions } = request;
        const maxTokens = Math.min(
          request.maxTokens ?? Infinity,
          Number(providerOptions?.max_tokens) || (request.maxTokens ?? defaultMaxTokens),
        );
        const isOneHourCache = isObject(providerOptions?.cache_control) && providerOptions.cache_control.ttl === '1h';
        const containerId = findContainerId(messages, issuer);
        const { thinking: requestedThinking, effort } = capabilities.getThinkingSettings(request.reasoning, maxTokens);
        const thinking =
          requestedThinking?.type === 'enabled' && !canThink(messages, issuer) ? undefined : requestedThinking;
        const thinkingOption = isObject(providerOptions?.thinking) ? providerOptions.thinking : undefined;
        const canForceTool =
          capabilities.supportsForcedToolChoice && (thinkingOption?.type ?? thinking?.type) !== 'enabled';
        const tools = encodeTools(request.tools, request.providerTools);
        const format = responseFormat && { type: 'json_schema' as const, schema: responseFormat.schema };
        return buildRequestBody<MessageCreateParams & { temperature?: number }>(
          {
            model,
            max_tokens: maxTokens,
            stream: stream || maxTokens > MAX_UNSTREAMED_TOKENS || undefined,
            container: containerId && isObject(providerOptions?.container) ? { id: containerId } : containerId,
            cache_control,
            temperature: request.temperature,
            thinking,
            output_config: effort || format ? { effort, format } : undefined,
            tool_choice: tools ? toWireToolChoice(canForceTool ? toolChoice : omitForcedChoice(toolChoice)) : undefined,
          },
          {
            system: system ? (isOneHourCache ? encodeOneHourSystem : encodeSystem)(system) : undefined,
            tools,
            messages: encodeMessages(messages),
          },
          limitThinkingOption(request, maxTokens),
          encoding,
        );
      },
    };
  },
};
