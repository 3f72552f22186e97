import type { Source } from '@keelson/core';

export interface SourcePart {
  readonly type: 'source-url' | 'source-document';
  readonly sourceId: string;
  readonly url?: string;
  readonly title?: string;
  readonly mediaType?: string;
  readonly providerMetadata: { readonly keelson: Pick<Source, 'documentId' | 'text'> };
}

/** Only an http(s) URL becomes a `source-url`, because a page renders that as a link. */
export function toSourcePart({ url, title, documentId, text }: Source, index: number): SourcePart {
  const fields = { sourceId: `source-${index}`, providerMetadata: { keelson: { documentId, text } } };
  return url && /^https?:\/\//i.test(url)
    ? { type: 'source-url', ...fields, url, title }
    : { type: 'source-document', ...fields, title: title ?? documentId ?? url ?? 'Source', mediaType: 'text/plain' };
}
