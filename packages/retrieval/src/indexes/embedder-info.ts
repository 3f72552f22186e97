import { KeelsonError } from '@keelson/core';
import type { EmbedderInfo } from './search-index.ts';

/** Throws `embedder_mismatch` if `collection` holds the vectors of another embedder. */
export function validateEmbedder(
  collection: string,
  stored: EmbedderInfo | undefined,
  { id, dimensions = stored?.dimensions }: { readonly id: string; readonly dimensions?: number },
): void {
  if (!stored || (stored.id === id && stored.dimensions === dimensions)) return;
  const difference =
    stored.id === id
      ? `${stored.dimensions} dimensions, and the embedder "${id}" returned ${dimensions}`
      : `the embedder "${stored.id}", and cannot be used with "${id}"`;
  throw new KeelsonError(
    'embedder_mismatch',
    `"${collection}" was indexed with ${difference}. Use the original embedder, or clear it and index it again.`,
    { details: { collection, stored: stored.id, requested: id } },
  );
}
