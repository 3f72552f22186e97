import type { Attachment } from '@keelson/core';
import { assertConfig, decodeTextFile, isObject, isRawNumber, replaceFileText } from '@keelson/core/extend';

export type Redact = (text: string) => string;

/** The fields of messages and suspensions whose values are identifiers or discriminants. */
const STRUCTURAL_FIELDS = new Set([
  ...['role', 'type', 'marker', 'outcome', 'kind', 'status', 'ending', 'mediaType', 'finishReason'],
  ...['name', 'via', 'handoff', 'id', 'toolCallId', 'approvalId', 'inputRequestId', 'idempotencyId'],
]);
/** The fields whose values are arbitrary JSON, in which a key or a number can be personal data too. */
const PAYLOAD_FIELDS = new Set(['arguments', 'metadata', 'state', 'schema']);

function redactText(text: string, redact: Redact): string {
  const redacted = text && redact(text);
  assertConfig(typeof redacted === 'string', `redact must return a string, not a value of type ${typeof redacted}.`);
  return redacted;
}

/** Copies a JSON value, with `redact` applied to each string, number and key. */
export function redactPayload(value: unknown, redact: Redact): unknown {
  if (typeof value === 'string' || typeof value === 'number' || isRawNumber(value)) {
    const text = isRawNumber(value) ? value.rawJSON : String(value);
    const redacted = redactText(text, redact);
    return redacted === text ? value : redacted;
  }
  if (Array.isArray(value)) return value.map((item) => redactPayload(item, redact));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [redactText(key, redact), redactPayload(item, redact)]),
  );
}

/** Copies a value that is made of messages and suspensions, with `redact` applied to each text and no provider data. */
export function redactContent<T>(value: T, redact: Redact): T {
  if (typeof value === 'string') return redactText(value, redact) as T;
  if (Array.isArray(value)) return value.map((item) => redactContent(item, redact)) as T;
  if (!isObject(value)) return value;
  const copy: Record<string, unknown> = {};
  for (const [key, item] of Object.entries(value)) {
    if (key === 'providerData') continue;
    if (STRUCTURAL_FIELDS.has(key) || key === 'data') copy[key] = item;
    else copy[key] = PAYLOAD_FIELDS.has(key) ? redactPayload(item, redact) : redactContent(item, redact);
  }
  const fileText = decodeTextFile(value as unknown as Attachment);
  const redactedFileText = fileText && redactText(fileText, redact);
  if (redactedFileText !== fileText) return replaceFileText(copy as Attachment, redactedFileText as string) as T;
  if (typeof value.resultOffset === 'number') Object.assign(copy, redactResult(value, copy.content, redact));
  return copy as T;
}

/** Redacts the note and the result of a message separately, so that `resultOffset` stays between them. */
function redactResult(message: Record<string, unknown>, redactedContent: unknown, redact: Redact): object {
  const { content, resultOffset } = message as { content: string | [{ text: string }]; resultOffset: number };
  const original = typeof content === 'string' ? content : content[0].text;
  const note = redactText(original.slice(0, resultOffset), redact);
  const text = note + redactText(original.slice(resultOffset), redact);
  return {
    content: Array.isArray(redactedContent) ? redactedContent.with(0, { type: 'text', text }) : text,
    resultOffset: note.length,
  };
}
