import type { TextCitation } from '@anthropic-ai/sdk/resources/messages';
import type { JsonObject } from '@keelson/core';
import type { ReportedSource } from '../codec/response-decoder.ts';

export function convertCitation(citation: TextCitation): ReportedSource {
  const text = citation.cited_text;
  if (citation.type === 'web_search_result_location') return { url: citation.url, title: citation.title, text };
  if (citation.type !== 'search_result_location')
    return { documentId: citation.file_id, title: citation.document_title, text };
  const { source, title } = citation;
  return /^https?:\/\//.test(source) ? { url: source, title, text } : { documentId: source, title, text };
}

/** A request accepts a citation only without the `file_id` of a response. */
export function toCitationParam(citation: TextCitation): JsonObject {
  const { file_id, ...param } = citation as TextCitation & { file_id?: unknown };
  return param as unknown as JsonObject;
}
