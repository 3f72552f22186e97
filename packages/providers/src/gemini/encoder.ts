import type {
  Content,
  FunctionDeclaration,
  Part as GeminiPart,
  GenerationConfig,
  Tool,
  ToolConfig,
} from '@google/genai';
import type { AssistantMessage, Message, Part, ToolDefinition, ToolMessage } from '@keelson/core';
import type { ApiDefinition } from '../codec/codec.ts';
import { getContentParts, moveAttachmentsAfterResults, PLACEHOLDER_TEXT } from '../codec/content.ts';
import { createCachedEncoder, createToolListEncoder, encodeJson, wrapEncoded } from '../codec/json-encoder.ts';
import { MessageMerger } from '../codec/message-merger.ts';
import { FOREIGN_SIGNATURE, getAssistantParts, getProviderData } from '../codec/provider-data.ts';
import { buildRequestBody } from '../codec/request-body.ts';
import { memoizeLast } from '../common/memoize.ts';
import type { EncodedBody } from '../http/body-encoding.ts';
import { GEMINI } from '../schema/dialects.ts';
import { getGeminiToolSchema } from '../schema/wire-schema.ts';
import { GeminiDecoder } from './decoder.ts';
import { toThinkingConfig } from './thinking.ts';
import { isBeforeGemini3, toToolConfig } from './tool-config.ts';

const USER_PREFIX = '{"role":"user","parts":[';
/** The tool results of one step form a separate message. */
const MESSAGE_PREFIXES = { user: USER_PREFIX, tool: USER_PREFIX, assistant: '{"role":"model","parts":[' };

interface Body {
  contents: Content[];
  systemInstruction?: Content;
  tools?: Tool[];
  toolConfig?: ToolConfig;
  generationConfig?: GenerationConfig;
}

function toContentPart(part: Part): GeminiPart {
  if (part.type === 'text') return { text: part.text };
  const mimeType = part.mediaType;
  return part.url === undefined
    ? { inlineData: { mimeType, data: part.data } }
    : { fileData: { mimeType, fileUri: part.url } };
}

function toModelParts(message: AssistantMessage, issuer: string): GeminiPart[] {
  const parts = getAssistantParts(message, issuer).map((part): GeminiPart => {
    if (part.type === 'opaque') return part.value;
    const thoughtSignature = part.extra?.thoughtSignature as string | undefined;
    if (part.type === 'text') return { text: part.text, thoughtSignature };
    const { id, name, arguments: args } = part.call;
    return { functionCall: { id: part.extra?.hasId ? id : undefined, name, args }, thoughtSignature };
  });
  const firstCall = parts.find((part) => part.functionCall);
  if (firstCall) firstCall.thoughtSignature ??= FOREIGN_SIGNATURE;
  return parts;
}

function toResultPart({ name, content, isError }: ToolMessage, id?: string): GeminiPart {
  return {
    functionResponse: { id, name, response: isError ? { error: content } : { output: content } },
  };
}

const toWireTool = ({ name, description, inputSchema }: ToolDefinition): FunctionDeclaration => ({
  name,
  description,
  parametersJsonSchema: getGeminiToolSchema(inputSchema),
});

/** Gemini's generateContent. */
export const GEMINI_API: ApiDefinition = {
  keyHeader: 'x-goog-api-key',
  version: 'v1beta',
  createCodec(options) {
    const { model, issuer, encoding } = options;
    const encodeTools = createToolListEncoder(options, toWireTool, (list) =>
      wrapEncoded('{"functionDeclarations":[', list, ']}'),
    );
    const hasFeePerRequest = isBeforeGemini3(model);
    const name = /^(models|tunedModels)\//.test(model) ? model : `models/${model}`;
    const resource = name.replace(/^(\w+\/)(.*)/s, (_, kind, id) => kind + encodeURIComponent(id));
    const encodeResult = createCachedEncoder(options, 'result', (message: ToolMessage) => toResultPart(message));
    const encodeResultWithId = createCachedEncoder(options, 'resultWithId', (message: ToolMessage) =>
      toResultPart(message, message.toolCallId),
    );
    const encodeSystem = memoizeLast((text) => encodeJson<Content>({ parts: [{ text }] }, encoding));
    const encodeMessage = createCachedEncoder(options, 'message', (message: Exclude<Message, ToolMessage>) =>
      message.role === 'user' ? getContentParts(message).map(toContentPart) : toModelParts(message, issuer),
    );

    function encodeContents(messages: readonly Message[]): EncodedBody {
      const merger = new MessageMerger(MESSAGE_PREFIXES);
      let hasIds = false;
      if (messages[0]?.role !== 'user')
        merger.addParts('user', encodeMessage({ role: 'user', content: PLACEHOLDER_TEXT.start }));
      for (const message of moveAttachmentsAfterResults(messages)) {
        if (message.role === 'tool')
          merger.addParts('tool', hasIds ? encodeResultWithId(message) : encodeResult(message));
        else {
          merger.addParts(message.role, encodeMessage(message));
          hasIds =
            getProviderData(message, issuer)?.layout.some((entry) => 'call' in entry && entry.extra?.hasId) ?? false;
        }
      }
      if (merger.lastKind === 'assistant')
        merger.addParts('user', encodeMessage({ role: 'user', content: PLACEHOLDER_TEXT.resume }));
      return merger.buildArray();
    }

    return {
      dialect: GEMINI,
      callIdPattern: /./,
      getPath: (stream) => `/${resource}:${stream ? 'streamGenerateContent?alt=sse' : 'generateContent'}`,
      createDecoder: (context) => new GeminiDecoder(context, hasFeePerRequest),
      encodeRequest(request) {
        const { system, toolChoice, reasoning, responseFormat } = request;
        // The API rejects JSON output together with tools, and accepts a history that uses undeclared tools.
        const tools = responseFormat ? undefined : request.tools;
        // The mode NONE disables only function tools.
        const providerTools = toolChoice === 'none' ? undefined : request.providerTools;
        return buildRequestBody<Body>(
          {
            toolConfig: toToolConfig(model, { tools, providerTools, toolChoice }),
            generationConfig: {
              maxOutputTokens: request.maxTokens,
              temperature: request.temperature,
              thinkingConfig: reasoning && toThinkingConfig(model, reasoning, request.maxTokens),
              responseMimeType: responseFormat && 'application/json',
              responseJsonSchema: responseFormat?.schema,
            },
          },
          {
            systemInstruction: system ? encodeSystem(system) : undefined,
            tools: encodeTools(tools, providerTools),
            contents: encodeContents(request.messages),
          },
          request,
          encoding,
        );
      },
    };
  },
};
