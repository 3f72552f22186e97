import { getErrorMessage } from '../common/errors.ts';
import { isObject } from '../common/json.ts';
import { assertConfig, validateOptionNames } from '../common/options.ts';
import { type AttachmentInput, toAttachment } from '../messages/attachment.ts';
import { validateSources } from '../messages/sources.ts';
import { NO_OUTPUT_TEXT } from '../messages/tool-messages.ts';
import type { ToolResult, ToolResultData } from '../types/tool-result.ts';

const TOOL_RESULT = Symbol.for('keelson.tool-result');

/** Creates a return value for `execute` that has attachments or citations, or is an error with custom text. */
export function toolResult(
  result: Omit<ToolResult, 'attachments'> & { readonly attachments?: readonly AttachmentInput[] },
): ToolResult {
  validateOptionNames('toolResult()', result, ['content', 'attachments', 'isError', 'outcome', 'sources']);
  validateSources('toolResult()', result.sources);
  assertConfig(
    !result.outcome || (result.outcome === 'unknown' && result.isError),
    `outcome of toolResult() can only be 'unknown', with isError.`,
  );
  const attachments = result.attachments?.map((attachment, i) =>
    toAttachment(attachment, `Attachment ${i + 1} of toolResult()`),
  );
  return Object.defineProperty({ ...result, attachments }, TOOL_RESULT, { value: true });
}

export const isToolResult = (value: unknown): value is ToolResult => isObject(value) && TOOL_RESULT in value;

/** Converts any value that a tool returned to readable text. */
export function toToolResult(value: unknown): ToolResultData {
  if (!isToolResult(value)) return toContent(value);
  return value.attachments?.length && !value.content
    ? { ...value, content: '' }
    : { ...value, ...toContent(value.content) };
}

const toContent = (value: unknown): ToolResultData =>
  typeof value === 'string' && /^[[{]/.test(value) ? { content: value, isText: true } : { content: toText(value) };

function toText(value: unknown): string {
  if (value === undefined || value === '') return NO_OUTPUT_TEXT;
  if (typeof value !== 'object') return String(value);
  try {
    return toJsonText(value) ?? toText(undefined);
  } catch (error) {
    // The call itself succeeded, and an error result would invite the model to repeat it.
    return `(the result could not be written as text: ${getErrorMessage(error)})`;
  }
}

/** Whether `value` serializes without a replacer, which is five times faster. */
function isPlain(value: unknown, remainingDepth = 50): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'bigint';
  if (remainingDepth === 0) return false;
  if (Array.isArray(value)) return value.every((item) => isPlain(item, remainingDepth - 1));
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  for (const key in value) if (!isPlain(value[key as keyof typeof value], remainingDepth - 1)) return false;
  return true;
}

function toJsonText(value: unknown): string | undefined {
  if (isPlain(value)) return JSON.stringify(value);
  const ancestors: unknown[] = [];
  // Each is serialized once: twelve objects that all reference each other have hundreds of millions of paths.
  const cycleAncestors = new Set<unknown>();
  return JSON.stringify(value, function (this: Record<string, unknown>, key, item: unknown) {
    if (typeof item === 'bigint') return item.toString();
    if (typeof item !== 'object' || item === null) return item;
    const original = this[key];
    if (ArrayBuffer.isView(original) || original instanceof ArrayBuffer) return `[${original.byteLength} bytes]`;
    // `ancestors` holds pairs: each object on the current path, then its serializable form.
    ancestors.length = ancestors.lastIndexOf(this) + 1;
    const isAncestor = ancestors.includes(item);
    if (isAncestor || cycleAncestors.has(item)) {
      for (const ancestor of ancestors) cycleAncestors.add(ancestor);
      return isAncestor ? '[circular]' : '[shown above]';
    }
    const written = toSerializable(item);
    ancestors.push(item, written);
    return written;
  });
}

function toSerializable(item: object): object {
  if (item instanceof Map) return [...item.keys()].some(isObject) ? [...item] : Object.fromEntries(item);
  if (item instanceof Set) return [...item];
  if (item instanceof Error) return { ...item, name: item.name, message: item.message };
  return item;
}
