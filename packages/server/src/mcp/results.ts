import type { Attachment, Source } from '@keelson/core';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';

export const createErrorResult = (text: string): CallToolResult => ({
  content: [{ type: 'text', text }],
  isError: true,
});

export const createNotPendingResult = (): CallToolResult =>
  createErrorResult(
    'Not run: requestState has expired, was already used, or belongs to another call. Make a new call.',
  );

function convertAttachment(attachment: Attachment, index: number): ContentBlock {
  const { type, filename: name = `attachment-${index + 1}` } = attachment;
  if (attachment.url !== undefined)
    return { type: 'resource_link', uri: attachment.url, name, mimeType: attachment.mediaType };
  const { data, mediaType: mimeType } = attachment;
  if (type === 'image') return { type, data, mimeType };
  if (mimeType.startsWith('audio/')) return { type: 'audio', data, mimeType };
  const uri = `attachment:///${encodeURIComponent(name.toWellFormed())}`;
  return { type: 'resource', resource: { uri, mimeType, blob: data } };
}

const convertSource = ({ url, title, text }: Source): ContentBlock[] =>
  url ? [{ type: 'resource_link', uri: url, name: title ?? url, description: text }] : [];

export function createResult(
  text: string,
  {
    attachments = [],
    sources = [],
    isError,
  }: { attachments?: readonly Attachment[]; sources?: readonly Source[]; isError?: boolean },
): CallToolResult {
  const blocks = [...attachments.map(convertAttachment), ...sources.flatMap(convertSource)];
  return {
    content: text || blocks.length === 0 ? [{ type: 'text', text }, ...blocks] : blocks,
    ...(isError && { isError }),
  };
}
