import { oncePerSealed } from '../common/seal.ts';
import { getAttachments, textOf } from '../messages/message.ts';
import type { Attachment, Message } from '../types/message.ts';
import type { CompletionRequest, ModelInfo } from '../types/provider.ts';
import type { Usage } from '../types/usage.ts';
import { getProviderToolLimits } from './provider-tool-limits.ts';
import { withSearchCounts } from './usage.ts';

export const BYTES_PER_TOKEN = 4;
const TYPICAL_ATTACHMENT_TOKENS = 1500;
const MAX_IMAGE_TOKENS = 10_000;
const MAX_LINKED_FILE_TOKENS = 200_000;
/** Role markers and separators that a chat template puts around one message, call or tool. */
const MAX_FRAMING_TOKENS = 32;

const SLICE_CHARS = 4096;
const encoder = new TextEncoder();
const scratch = new Uint8Array(3 * SLICE_CHARS);

/** Counts UTF-8 bytes. A surrogate pair split between slices adds two, so the count is never too low. */
function countBytes(text = ''): number {
  let bytes = 0;
  for (let start = 0; start < text.length; start += SLICE_CHARS)
    bytes += encoder.encodeInto(text.slice(start, start + SLICE_CHARS), scratch).written;
  return bytes;
}

const countJsonBytes = oncePerSealed((value: object) => countBytes(JSON.stringify(value)));

const countTextBytes = oncePerSealed((message: Message): number => {
  if (message.role !== 'assistant') return countBytes(textOf(message));
  return (
    countBytes(message.content) +
    countBytes(message.reasoning) +
    (message.toolCalls ? countJsonBytes(message.toolCalls) : 0)
  );
});

/** Estimates the tokens in a message without a tokenizer, at `BYTES_PER_TOKEN`. */
export const estimateTokens: (message: Message) => number = oncePerSealed(
  (message) =>
    4 +
    Math.ceil(countTextBytes(message) / BYTES_PER_TOKEN) +
    getAttachments(message).length * TYPICAL_ATTACHMENT_TOKENS,
);

export function sumTokens(messages: readonly Message[], count = estimateTokens): number {
  let sum = 0;
  for (const message of messages) sum += count(message);
  return sum;
}

const countPreambleBytes = ({ system, tools, providerTools, responseFormat }: Omit<CompletionRequest, 'messages'>) =>
  countBytes(system) +
  (tools ? countJsonBytes(tools) : 0) +
  (providerTools ? countJsonBytes(providerTools) : 0) +
  (responseFormat ? countJsonBytes(responseFormat) : 0);

/** Estimates the tokens in the system prompt, tools and response format. */
export const estimatePreamble = (request: Omit<CompletionRequest, 'messages'>): number =>
  Math.ceil(countPreambleBytes(request) / BYTES_PER_TOKEN);

const estimateInput = (request: CompletionRequest) => estimatePreamble(request) + sumTokens(request.messages);

/**
 * Estimates the usage of an attempt that reported none. `response` is the message, or the count of characters received
 * before a failure, in which case every search that the request allows is counted.
 */
export function estimateUsage(request: CompletionRequest, response: Message | number): Usage {
  const inputTokens = estimateInput(request);
  const generatedTokens = Math.ceil(
    (typeof response === 'number' ? response : countTextBytes(response)) / BYTES_PER_TOKEN,
  );
  // Tokens can be longer than the estimate assumes, so only a large excess shows that the server ignored `maxTokens`.
  const { maxTokens = Infinity } = request;
  const ignoresLimit = Number.isFinite(generatedTokens) && generatedTokens > 4 * maxTokens;
  const outputTokens = Math.max(1, ignoresLimit ? generatedTokens : Math.min(generatedTokens, maxTokens));
  const totalTokens = inputTokens + outputTokens;
  const usage = { inputTokens, outputTokens, totalTokens, cachedInputTokens: 0, estimated: true };
  const toolLimits = typeof response === 'number' && getProviderToolLimits(request);
  return toolLimits ? withSearchCounts(usage, toolLimits) : usage;
}

/** Estimates the usage of an embedding request that reported none. */
export function estimateEmbeddingUsage(texts: readonly string[]): Usage {
  const inputTokens = texts.reduce((sum, text) => sum + Math.ceil(countBytes(text) / BYTES_PER_TOKEN), 0);
  return { inputTokens, outputTokens: 0, totalTokens: inputTokens, cachedInputTokens: 0, estimated: true };
}

const getAttachmentUpperBound = ({ type, data }: Attachment) =>
  type === 'image' ? MAX_IMAGE_TOKENS : Math.max(MAX_IMAGE_TOKENS, data?.length ?? MAX_LINKED_FILE_TOKENS);

const getMessageUpperBound = oncePerSealed((message: Message) => {
  let upperBound = MAX_FRAMING_TOKENS + countTextBytes(message);
  if (message.role === 'tool') upperBound += countBytes(message.toolCallId) + countBytes(message.name);
  if (message.role === 'assistant') {
    upperBound += MAX_FRAMING_TOKENS * (message.toolCalls?.length ?? 0);
    if (message.providerData) upperBound += countJsonBytes(message.providerData);
  }
  for (const attachment of getAttachments(message)) upperBound += getAttachmentUpperBound(attachment);
  return upperBound;
});

/**
 * No tokenizer produces more than one token per byte. Each call of a hosted tool adds an allowance, because the model
 * then reads the input again, with the result.
 */
export function getInputTokenUpperBound(request: CompletionRequest, model: ModelInfo): number {
  const framing = MAX_FRAMING_TOKENS * (1 + (request.tools?.length ?? 0)) + (model.hiddenInputTokens ?? 0);
  const upperBound = framing + countPreambleBytes(request) + sumTokens(request.messages, getMessageUpperBound);
  const { contextWindow = Infinity } = model;
  const toolLimits = getProviderToolLimits(request);
  const toolTokens = toolLimits
    ? toolLimits.calls * Math.min(estimateInput(request) + toolLimits.resultTokens, contextWindow)
    : 0;
  return Math.min(upperBound, contextWindow) + toolTokens;
}

/** The output tokens to allow for if `maxTokens` is not set. */
export const getDefaultMaxTokens = ({ contextWindow = Infinity, maxOutputTokens = Infinity }: ModelInfo): number =>
  Math.min(8192, maxOutputTokens, Math.ceil(contextWindow / 8));
