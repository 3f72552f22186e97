import type { Candidate, GenerateContentResponse, Part } from '@google/genai';
import { type JsonObject, ProviderError } from '@keelson/core';
import { createUsage, isJsonEqual, withSearchCounts } from '@keelson/core/extend';
import { FOREIGN_SIGNATURE } from '../codec/provider-data.ts';
import { type DecodeContext, ResponseDecoder } from '../codec/response-decoder.ts';
import { classifyError } from '../http/classify-error.ts';
import { listSources } from './sources.ts';

const TRUNCATED = /^(MAX_TOKENS|CONTINUATION)$/;
const FILTERED = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII|LANGUAGE|MODEL_ARMOR|ESCALATION|PUP_LIMITED/;

type Chunk = GenerateContentResponse & { error?: unknown };

export class GeminiDecoder extends ResponseDecoder<Chunk, Chunk | Chunk[]> {
  /** The call parts of earlier chunks. */
  readonly #callParts: Part[] = [];
  readonly #indexesBySignature = new Map<string | undefined, number>();
  /** While the server repeats calls: the index in `#callParts` of the next one. */
  #repeatIndex?: number;
  /** The distinct queries of Google Search, each of which has a fee. */
  #searchQueries?: Set<string>;
  readonly #hasFeePerRequest: boolean;

  /** With `hasFeePerRequest`, all searches of a request count as one. */
  constructor(context: DecodeContext, hasFeePerRequest: boolean) {
    super(context);
    this.#hasFeePerRequest = hasFeePerRequest;
  }

  protected readEvent({ candidates, usageMetadata: usage, promptFeedback, error }: Chunk): void {
    if (error) throw classifyError(error);
    // Each chunk has cumulative counts, but a later chunk may omit them.
    if (usage?.promptTokenCount) {
      const input = usage.promptTokenCount + (usage.toolUsePromptTokenCount ?? 0);
      this.usage = createUsage(
        input,
        (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
        usage.cachedContentTokenCount,
        undefined,
        usage.thoughtsTokenCount,
      );
    }
    if (promptFeedback?.blockReason) this.finishReason = 'content_filter';
    const candidate = candidates?.[0];
    const isFirstCandidate = candidate && !candidate.index;
    if (isFirstCandidate && (candidate.groundingMetadata || candidate.citationMetadata)) this.#readGrounding(candidate);
    if (this.#searchQueries) {
      const webSearches = this.#hasFeePerRequest ? 1 : this.#searchQueries.size;
      this.usage = withSearchCounts(this.usage, { webSearches });
    }
    if (isFirstCandidate) {
      this.#readParts(candidate.content?.parts ?? []);
      if (candidate.finishReason) this.#readFinishReason(candidate.finishReason);
    }
  }

  #readGrounding(candidate: Candidate): void {
    for (const source of listSources(candidate)) this.addSource(source);
    for (const query of candidate.groundingMetadata?.webSearchQueries?.filter(Boolean) ?? []) {
      this.#searchQueries ??= new Set();
      this.#searchQueries.add(query);
    }
  }

  /** A gateway that drops `alt=sse` returns the chunks as one array. */
  protected readBody(body: Chunk | Chunk[]): void {
    for (const chunk of [body].flat()) this.readEvent(chunk);
  }

  #readParts(parts: readonly Part[]): void {
    const newParts = parts.filter((part) => !part.functionCall || !this.#isRepeatedCall(part));
    for (const part of newParts) {
      this.#readPart(part);
      if (!part.functionCall) continue;
      const index = this.#callParts.push(part) - 1;
      const signature = part.thoughtSignature;
      if (signature && signature !== FOREIGN_SIGNATURE) this.#indexesBySignature.getOrInsert(signature, index);
    }
  }

  /**
   * Calls often have no id, and two identical ones may both be intended. Only the first call of a response is signed, so
   * a known signature marks the start of a repetition.
   */
  #isRepeatedCall({ functionCall, thoughtSignature }: Part): boolean {
    const index = this.#indexesBySignature.get(thoughtSignature) ?? this.#repeatIndex;
    const isRepeated = index !== undefined && isJsonEqual(this.#callParts[index]?.functionCall, functionCall);
    this.#repeatIndex = isRepeated ? index + 1 : undefined;
    return isRepeated;
  }

  #readPart(part: Part): void {
    const { text, thought, functionCall: call, thoughtSignature } = part;
    const signatureData = thoughtSignature ? { thoughtSignature } : undefined;
    if (call) {
      if (call.willContinue || call.partialArgs)
        throw new ProviderError(
          'invalid_response',
          'streamFunctionCallArguments is not supported. Remove it from providerOptions.',
        );
      this.addPart({
        id: call.id,
        name: call.name,
        rawArguments: call.args,
        extra: call.id ? { ...signatureData, hasId: true } : signatureData,
      });
      return;
    }
    if (thought) this.addReasoning(text);
    else {
      if (signatureData && this.currentText?.extra) this.currentText = undefined;
      this.addText(text);
    }
    const isHostedToolPart = part.executableCode ?? part.codeExecutionResult ?? part.toolCall ?? part.toolResponse;
    if (!signatureData && !isHostedToolPart) return;
    // The signature of streamed text can arrive on any delta, often an empty final one.
    if (!thought && text !== undefined && this.currentText) this.currentText.extra = signatureData;
    else this.addPart({ opaque: part as JsonObject });
  }

  #readFinishReason(reason: string): void {
    if (reason === 'FINISH_REASON_UNSPECIFIED') return;
    // `STOP` in a later chunk does not cancel an earlier truncation or filter.
    if (reason === 'STOP') this.finishReason ??= 'stop';
    else if (TRUNCATED.test(reason)) this.finishReason = 'length';
    else if (FILTERED.test(reason)) this.finishReason = 'content_filter';
    else throw this.createGenerationError(reason);
  }
}
