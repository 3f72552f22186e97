import type { Candidate, Citation, GroundingChunk } from '@google/genai';
import type { ReportedSource } from '../codec/response-decoder.ts';

function convertGroundingChunk({ web, maps, image, retrievedContext: context }: GroundingChunk): ReportedSource {
  if (context) return { url: context.uri, title: context.title, documentId: context.documentName, text: context.text };
  return { url: (web ?? maps)?.uri ?? image?.sourceUri, title: (web ?? maps ?? image)?.title, text: maps?.text };
}

export function listSources({ groundingMetadata, citationMetadata }: Candidate): ReportedSource[] {
  // The Gemini API has `citationSources`, which the SDK renames to Vertex AI's `citations`.
  const { citationSources = citationMetadata?.citations }: { citationSources?: Citation[]; citations?: unknown } =
    citationMetadata ?? {};
  return [
    ...(groundingMetadata?.groundingChunks ?? []).map(convertGroundingChunk),
    ...(citationSources ?? []).map(({ uri, title }) => ({ url: uri, title })),
  ];
}
