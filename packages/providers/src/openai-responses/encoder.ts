import type { AssistantMessage, Message, Part, ToolDefinition } from '@keelson/core';
import type {
  FunctionTool,
  ResponseCreateParams,
  ResponseIncludable,
  ResponseInputContent,
  ResponseInputItem,
  ResponseOutputMessage,
  ResponseReasoningItem,
} from 'openai/resources/responses/responses';
import type { ApiDefinition, WireRequest } from '../codec/codec.ts';
import { getAttachmentUrl, getContentParts } from '../codec/content.ts';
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
import { getAssistantParts } from '../codec/provider-data.ts';
import { getSupportedEffort } from '../codec/reasoning-levels.ts';
import { buildRequestBody } from '../codec/request-body.ts';
import { simplifyToolChoice } from '../codec/tool-choice.ts';
import { memoizeLast } from '../common/memoize.ts';
import { OPENAI_STRICT } from '../schema/dialects.ts';
import { getNonStrictToolSchema } from '../schema/wire-schema.ts';
import { ResponsesDecoder } from './decoder.ts';

/** These models reject a request for encrypted reasoning. */
const NON_REASONING_MODELS = /^(ft:)?(gpt-[34]|chatgpt)|-chat/;

/** The API rejects a lower `max_output_tokens`. */
const MIN_OUTPUT_TOKENS = 16;

/** With nothing stored on the server, the items of these tools can be replayed in full only with this output. */
const INCLUDES_BY_TOOL_TYPE = new Map<unknown, ResponseIncludable>([
  ['code_interpreter', 'code_interpreter_call.outputs'],
  ['file_search', 'file_search_call.results'],
]);

function toContentPart(part: Part): Encodable<ResponseInputContent> {
  if (part.type === 'text') return { type: 'input_text', text: part.text };
  if (part.type === 'image') return { type: 'input_image', image_url: getAttachmentUrl(part), detail: 'auto' };
  if (part.url) return { type: 'input_file', file_url: part.url };
  return { type: 'input_file', filename: part.filename ?? 'file.pdf', file_data: getAttachmentUrl(part) };
}

function toAssistantItems(message: AssistantMessage, issuer: string): ResponseInputItem[] {
  const allParts = getAssistantParts(message, issuer);
  // The API rejects a reasoning item without the item that followed it. A compaction item is valid by itself.
  const lastIndex = allParts.findLastIndex(
    (part) => part.type !== 'opaque' || (part.value.type !== 'reasoning' && part.value.type !== 'compaction'),
  );
  const parts = allParts.filter(
    (part, i) => i <= lastIndex || (part.type === 'opaque' && part.value.type === 'compaction'),
  );
  return parts.map((part) => {
    if (part.type === 'opaque') return part.value as unknown as ResponseReasoningItem;
    const { id, phase } = (part.extra ?? {}) as Partial<ResponseOutputMessage>;
    if (part.type === 'call') {
      const { call } = part;
      return { type: 'function_call', id, call_id: call.id, name: call.name, arguments: stringifyJson(call.arguments) };
    }
    if (!id) return { type: 'message', role: 'assistant', content: part.text, phase };
    const content = [{ type: 'output_text' as const, text: part.text, annotations: [] }];
    return { type: 'message', role: 'assistant', id, status: 'completed', content, phase };
  });
}

function toInputItems(message: Message, issuer: string): Encodable<ResponseInputItem>[] {
  if (message.role === 'assistant') return toAssistantItems(message, issuer);
  if (message.role === 'user') {
    return [
      {
        role: 'user',
        content: typeof message.content === 'string' ? message.content : getContentParts(message).map(toContentPart),
      },
    ];
  }
  const output = message.attachments?.length ? getContentParts(message).map(toContentPart) : message.content;
  return [{ type: 'function_call_output', call_id: message.toolCallId, output }];
}

const toWireTool = ({ name, description, inputSchema }: ToolDefinition): FunctionTool => ({
  type: 'function',
  name,
  description,
  parameters: getNonStrictToolSchema(inputSchema),
  // The default is "strict if possible", which makes the model fill in optional fields.
  strict: false,
});

function toWireToolChoice(request: WireRequest): ResponseCreateParams['tool_choice'] {
  const choice = simplifyToolChoice(request);
  return typeof choice === 'object' ? { type: 'function', name: choice.name } : choice;
}

/** OpenAI Responses, with nothing stored on the server. */
export const OPENAI_RESPONSES_API: ApiDefinition = {
  keyHeader: 'authorization',
  createCodec(options) {
    const { model, issuer, encoding } = options;
    const encodeTools = createToolListEncoder(options, toWireTool);
    const encodeMessage = createCachedEncoder(options, 'message', (message: Message) => toInputItems(message, issuer));
    const encodeSystem = memoizeLast((text) => encodeJson(text, encoding));
    const modelIncludes: ResponseIncludable[] = NON_REASONING_MODELS.test(model) ? [] : ['reasoning.encrypted_content'];
    return {
      dialect: OPENAI_STRICT,
      callIdPattern: /^.{1,64}$/,
      getPath: () => '/responses',
      createDecoder: (context) => new ResponsesDecoder(context),
      encodeRequest(request, stream) {
        const { system, messages, providerTools, reasoning, responseFormat } = request;
        const tools = encodeTools(request.tools, providerTools);
        const include = providerTools
          ? [...modelIncludes, ...new Set(providerTools.flatMap(({ type }) => INCLUDES_BY_TOOL_TYPE.get(type) ?? []))]
          : modelIncludes;
        const maxTokens = request.maxTokens && Math.max(request.maxTokens, MIN_OUTPUT_TOKENS);
        return buildRequestBody<ResponseCreateParams>(
          {
            model,
            stream: stream || undefined,
            store: false,
            include: include.length > 0 ? include : undefined,
            max_output_tokens: maxTokens,
            temperature: request.temperature,
            reasoning: reasoning && { effort: getSupportedEffort(model, reasoning) },
            tool_choice: tools ? toWireToolChoice(request) : undefined,
            text: responseFormat && { format: { type: 'json_schema', ...responseFormat, strict: true } },
          },
          {
            instructions: system ? encodeSystem(system) : undefined,
            tools,
            input: wrapInArray(
              messages.reduce((list, message) => appendItems(list, encodeMessage(message)), EMPTY_LIST),
            ),
          },
          maxTokens === request.maxTokens ? request : { ...request, maxTokens },
          encoding,
        );
      },
    };
  },
};
