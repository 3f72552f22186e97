import { type Attachment, KeelsonError, type ToolResult, toolResult } from '@keelson/core';
import { isJsonEqual, isObject, parseJsonExact, redactSecrets } from '@keelson/core/extend';

/** Providers reject the whole request for an image of another type, or one larger than 5 MB. */
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;
const MAX_BASE64_CHARS = 5 * 2 ** 20;

function isBase64(data: string): boolean {
  try {
    Uint8Array.fromBase64(data);
    return true;
  } catch {
    return false;
  }
}

function convertBinaryData(label: string, data: unknown, mimeType: unknown): Attachment | string {
  if (typeof data !== 'string' || !isBase64(data)) return `[${label}: data that is not base64, which cannot be shown]`;
  const mediaType = typeof mimeType === 'string' ? mimeType : 'application/octet-stream';
  if (mediaType.startsWith('text/')) return `${label}\n${Buffer.from(data, 'base64').toString()}`;
  const type = IMAGE_TYPE.test(mediaType) ? 'image' : mediaType === 'application/pdf' ? 'file' : undefined;
  if (type && data && data.length <= MAX_BASE64_CHARS) return { type, data, mediaType };
  return `[${label}: ${Buffer.byteLength(data, 'base64')} bytes of ${mediaType}, which cannot be shown]`;
}

/** A block of an unknown type or shape is shown as JSON: the call has executed, so its result must not be lost. */
export function convertBlock(block: unknown): Attachment | string {
  if (!isObject(block)) return typeof block === 'string' ? block : JSON.stringify(block);
  const { type, resource } = block;
  if (type === 'text' && typeof (block.text ?? '') === 'string') return (block.text ?? '') as string;
  if (type === 'image' || type === 'audio') return convertBinaryData(type, block.data, block.mimeType);
  if (type === 'resource_link')
    return [`Resource ${block.name ?? 'link'}: ${block.uri}`, block.description].filter(Boolean).join('\n');
  if (type !== 'resource' || !isObject(resource)) return JSON.stringify(block);
  const label = `Resource ${resource.uri}`;
  return typeof resource.text === 'string'
    ? `${label}\n${resource.text}`
    : convertBinaryData(label, resource.blob, resource.mimeType);
}

/** Whether `structured` duplicates `content`: as JSON in a text block, or as a single field that wraps the content. */
function isRepeatedInContent(structured: unknown, content: readonly unknown[]): boolean {
  const fields = typeof structured === 'object' && structured !== null ? Object.values(structured) : [];
  const forms = fields.length === 1 ? [structured, fields[0]] : [structured];
  const textValues = content.flatMap((block) =>
    isObject(block) && typeof block.text === 'string' ? [block.text, parseJsonExact(block.text)] : [],
  );
  return forms.some((form) => [content, ...textValues].some((value) => isJsonEqual(form, value)));
}

interface ResultSource {
  readonly settings: { readonly secrets: readonly string[] };
  redactTokens(text: string): string;
}

/** Converts an unvalidated `tools/call` result, in which null means absent. `note` precedes its text. */
export function toToolResult(result: Record<string, unknown>, server: ResultSource, note?: string): ToolResult {
  const content = [result.content ?? []].flat();
  const structuredContent = result.structuredContent ?? undefined;
  const isError = Boolean(result.isError);
  const parts = content.map(convertBlock);
  if (structuredContent !== undefined && !isRepeatedInContent(structuredContent, content))
    parts.push(JSON.stringify(structuredContent));
  if (note) parts.unshift(`[${note}]`);
  // Text that arrived in base64 has not been redacted yet.
  const text = server.redactTokens(parts.filter((part) => typeof part === 'string').join('\n'));
  const attachments = parts.filter((part) => typeof part !== 'string');
  return toolResult({
    content: isError ? redactSecrets(text, server.settings.secrets) : text,
    ...(attachments.length > 0 && { attachments }),
    ...(isError && { isError }),
  });
}

/** Converts an error whose `details.outcome` is `unknown` to a tool result. Rethrows any other error. */
export function toUnknownOutcomeResult(error: unknown): ToolResult {
  if (!KeelsonError.hasCode(error, 'mcp_server') || error.details?.outcome !== 'unknown') throw error;
  return toolResult({ content: error.message, isError: true, outcome: 'unknown' });
}
