import { isObject } from '@keelson/core/extend';
import type { EncodingClient } from '../http/client.ts';
import { type BatchModel, DEFAULT_LIMITS } from './batch-model.ts';

export interface HttpModelSettings {
  readonly http: EncodingClient;
  readonly model: string;
  readonly dimensions: number | undefined;
  /** The name of the request field for `dimensions`, on an OpenAI-compatible server. */
  readonly dimensionsField: string;
}

interface OpenAIResponse {
  readonly data?: readonly ({ readonly index?: number; readonly embedding?: unknown } | null)[];
  readonly usage?: { readonly prompt_tokens?: number; readonly total_tokens?: number };
}

interface GeminiResponse {
  readonly embeddings?: readonly ({ readonly values?: unknown } | null)[];
  readonly usageMetadata?: { readonly promptTokenCount?: number };
}

const GEMINI_TASK_TYPES = { query: 'RETRIEVAL_QUERY', document: 'RETRIEVAL_DOCUMENT' };

const getLimits = async () => DEFAULT_LIMITS;

async function postJson<Response>(http: EncodingClient, path: string, request: object, signal: AbortSignal) {
  let response = {};
  const readResponse = (body: unknown) => {
    if (isObject(body)) response = body;
  };
  const body = http.encoding.encode(JSON.stringify(request));
  await http.request({ path, body, signal }, { body: readResponse, event: readResponse });
  return response as Response;
}

/** The `/embeddings` route of OpenAI and of compatible servers. */
export const createOpenAIModel = ({ http, model, dimensions, dimensionsField }: HttpModelSettings): BatchModel => ({
  getLimits,
  async embedBatch(input, { signal }) {
    const request = { model, input, [dimensionsField]: dimensions };
    const { data, usage } = await postJson<OpenAIResponse>(http, '/embeddings', request, signal);
    // A server may answer out of order. The sort is stable, for one that omits `index`.
    const items = Array.isArray(data) ? data.toSorted((a, b) => (a?.index ?? 0) - (b?.index ?? 0)) : undefined;
    return {
      embeddings: items?.map((item) => item?.embedding),
      inputTokens: usage?.prompt_tokens || usage?.total_tokens,
    };
  },
});

export function createGeminiModel({ http, model, dimensions }: HttpModelSettings): BatchModel {
  const modelId = model.replace(/^models\//, '');
  const path = `/models/${encodeURIComponent(modelId)}:batchEmbedContents`;
  return {
    getLimits,
    async embedBatch(texts, { signal, purpose }) {
      const requests = texts.map((text) => ({
        model: `models/${modelId}`,
        content: { parts: [{ text }] },
        taskType: purpose && GEMINI_TASK_TYPES[purpose],
        outputDimensionality: dimensions,
      }));
      const { embeddings, usageMetadata } = await postJson<GeminiResponse>(http, path, { requests }, signal);
      return {
        embeddings: Array.isArray(embeddings) ? embeddings.map((item) => item?.values) : undefined,
        inputTokens: usageMetadata?.promptTokenCount,
      };
    },
  };
}
