import {
  type AssistantMessage,
  type CompleteOptions,
  type Completion,
  type CompletionRequest,
  type Provider,
  ProviderError,
  type TextDelta,
} from '@keelson/core';
import { isJsonEqual, validateCompletion } from '@keelson/core/extend';
import { type Redact, redactContent } from '../redaction/redact-content.ts';
import type { CallLine } from './cassette-lines.ts';

export type Outcome = Pick<CallLine, 'response' | 'error'>;

/** The refusals of a request's content. The loop may answer one with another request, so a replay needs them too. */
const RECORDED_ERROR_CODES = ['context_overflow', 'content_filter', 'invalid_request'];

/** Provider data can repeat a text in an encoded form, so it is kept only if nothing is redacted. */
function redactResponse({ providerData, ...message }: AssistantMessage, redact: Redact): AssistantMessage {
  const redacted = redactContent(message, redact);
  const dataText = providerData && JSON.stringify(providerData);
  return dataText && isJsonEqual(redacted, message) && redact(dataText) === dataText
    ? { ...redacted, providerData }
    : redacted;
}

/**
 * Calls the provider, and returns what to record. Throws any other failure, and for a response that the loop would
 * request again. `callId` replaces the model's random ids.
 */
export async function requestOutcome(
  provider: Provider,
  request: CompletionRequest,
  { signal, onDelta }: CompleteOptions,
  { callId, redact }: { readonly callId: string; readonly redact: Redact },
): Promise<Outcome> {
  provider.check?.();
  try {
    // Deltas are discarded, because the response may be redacted, or replaced by that of another process.
    const completion = await provider.complete(request, onDelta ? { signal, onDelta() {} } : { signal });
    const message = redactResponse(validateCompletion(completion, provider), redact);
    const toolCalls = message.toolCalls?.map((call, index) => ({ ...call, id: `call_${callId}_${index}` }));
    const { finishReason, usage } = completion;
    return { response: { message: { ...message, toolCalls }, finishReason, usage } };
  } catch (error) {
    if (!ProviderError.is(error) || error.retryable || !RECORDED_ERROR_CODES.includes(error.code)) throw error;
    return { error: { code: error.code, message: redact(error.message), status: error.status } };
  }
}

/** Streams a recorded response word by word and returns it, or throws a recorded error. */
export function replayOutcome({ response, error }: Outcome, { onDelta }: CompleteOptions): Completion {
  if (error) throw new ProviderError(error.code, error.message, { status: error.status });
  const completion = response as Completion;
  if (!onDelta) return completion;
  const { reasoning, content, toolCalls = [] } = completion.message;
  const emitWords = (type: TextDelta['type'], text: string | undefined) => {
    for (const word of text?.match(/\S+\s*|\s+/g) ?? []) onDelta({ type, text: word });
  };
  emitWords('reasoning-delta', reasoning);
  emitWords('text-delta', content);
  for (const { id, name, arguments: input, unreadable } of toolCalls)
    if (!unreadable) onDelta({ type: 'tool-input-delta', toolCallId: id, name, text: JSON.stringify(input) });
  return completion;
}
