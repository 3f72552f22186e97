import type { Embedder } from '@keelson/core';
import { type EmbedTextsOptions, embedTexts } from '@keelson/core/extend';
import { toUnitVector } from '../indexes/vector.ts';

export type { Embedder };

/** `run` is charged for the embeddings. */
export type EmbedOptions = Pick<EmbedTextsOptions, 'signal' | 'run'>;

export async function embedUnitVectors(
  embedder: Embedder,
  texts: readonly string[],
  purpose: 'query' | 'document',
  { signal, run }: EmbedOptions,
): Promise<Float32Array[]> {
  return (await embedTexts(embedder, texts, { signal, run, purpose })).embeddings.map(toUnitVector);
}
