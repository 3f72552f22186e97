import { type AttachmentInput, type Decision, KeelsonError, type TextPart } from '@keelson/core';
import { exceedsMaxDepth, isObject, MAX_JSON_DEPTH, parseDecision } from '@keelson/core/extend';
import { createBadRequestError, HttpError } from './errors.ts';
import type { HandlerConfig, User } from './options.ts';

const MAX_ID_CHARS = 256;
const MAX_TITLE_CHARS = 256;
const MAX_PARTS = 100;
const MAX_REASON_CHARS = 10_000;
/**
 * `\w` also matches "_", which is checked separately: an explicit letter range is several times slower on a large file.
 */
const DATA_URL = /^data:([\w.+-]+\/[\w.+-]+)[^,]{0,200};base64,[\w+/]+={0,2}$/;

/** The newest user message. */
export interface UserMessageRequest {
  /** The id that the client assigned to the message. */
  readonly id: string | undefined;
  readonly input: string | readonly (TextPart | AttachmentInput)[];
  /**
   * What to do if the id is stored. `send` repeats its reply, and `regenerate` replaces it. `upsert` edits the message
   * if its content differs. `replace` also drops later messages, as the client has done.
   */
  readonly intent: 'send' | 'regenerate' | 'upsert' | 'replace';
}

export type ToolAnswer = { readonly output: unknown } | { readonly errorText: string };

export interface Responses {
  /** By approval id. */
  readonly decisions: ReadonlyMap<string, Decision>;
  /** The approvals that the client abandons. Each is rejected if the user may decide it, and otherwise stays pending. */
  readonly canceledIds?: readonly string[];
  /** By call id. */
  readonly answers: ReadonlyMap<string, ToolAnswer>;
  /** By id, the calls that the client has: whether it has their output from the server. */
  readonly calls: ReadonlyMap<string, boolean>;
}

type ChatRequest = { readonly chatId: string } & ({ readonly userMessage: UserMessageRequest } | Responses);

export function validateId(id: unknown, subject: string): string {
  if (typeof id === 'string' && id !== '' && id.length <= MAX_ID_CHARS) return id;
  throw createBadRequestError(`${subject} must be a string of 1 to ${MAX_ID_CHARS} characters.`);
}

/** Extracts either the newest user message or the responses to suspended calls from a `useChat` body, and ignores the rest. */
export function parseChatRequest(body: Record<string, unknown>, user: User, config: HandlerConfig): ChatRequest {
  const chatId = validateId(body.id, 'The chat’s "id"');
  const messages: unknown[] = Array.isArray(body.messages) ? body.messages : [body.message];
  const referencedMessage = body.messageId
    ? messages.findLast((candidate) => isObject(candidate) && candidate.id === body.messageId)
    : undefined;
  const message = referencedMessage ?? messages.at(-1);
  if (!isObject(message) || !Array.isArray(message.parts)) {
    throw createBadRequestError(
      'The body needs "messages", a list that ends with { role: "user", parts }, or that one "message".',
    );
  }
  const parts: unknown[] = message.parts;
  const responses = message.role === 'assistant' ? parseResponses(parts) : undefined;
  if (responses && responses.decisions.size + responses.answers.size > 0) return { chatId, ...responses };
  if (message.role !== 'user') {
    throw createBadRequestError(
      'The newest message must be the user’s, or answer an approval or a tool call. The server keeps the history.',
    );
  }
  const id = message.id === undefined ? undefined : validateId(message.id, 'A message’s "id"');
  const input = parseInput(parts, user, config);
  const intent = body.trigger === 'regenerate-message' ? 'regenerate' : body.messageId ? 'replace' : 'send';
  return { chatId, userMessage: { id, input, intent } };
}

function parseResponses(parts: readonly unknown[]): Responses {
  const decisions = new Map<string, Decision>();
  const answers = new Map<string, ToolAnswer>();
  const calls = new Map<string, boolean>();
  for (const part of parts) {
    if (!isObject(part)) continue;
    const { state, toolCallId, approval, providerExecuted, output, errorText } = part;
    if (state === 'approval-responded' && isObject(approval)) {
      const { id, approved, reason } = approval;
      decisions.set(validateId(id, 'An approval’s "id"'), parseClientDecision({ approved, reason }));
    }
    if (typeof toolCallId !== 'string') continue;
    const hasOutput = state === 'output-available' || state === 'output-error';
    calls.set(toolCallId, state === 'output-denied' || (hasOutput && providerExecuted === true));
    if (hasOutput && providerExecuted !== true)
      answers.set(toolCallId, parseToolAnswer(state === 'output-error' ? { errorText } : { output }));
  }
  return { decisions, answers, calls };
}

export function parseToolAnswer(answer: { readonly output: unknown } | { readonly errorText: unknown }): ToolAnswer {
  if ('errorText' in answer && typeof answer.errorText !== 'string')
    throw createBadRequestError('The error of a tool result must be a string.');
  if (exceedsMaxDepth(answer))
    throw new HttpError(413, 'too_large', `A tool result may be nested up to ${MAX_JSON_DEPTH} levels deep.`);
  return answer as ToolAnswer;
}

export function parseTitle({ title, ...otherFields }: Record<string, unknown>): string | null {
  const isValid = title === null || (typeof title === 'string' && title.trim() && title.length <= MAX_TITLE_CHARS);
  if (isValid && Object.keys(otherFields).length === 0) return title?.trim() ?? null;
  throw createBadRequestError(`The body must be { title }, with 1 to ${MAX_TITLE_CHARS} characters or null.`);
}

/** Applies `parseDecision`, and the stricter rules for a decision that comes from a client. */
export function parseClientDecision(body: Record<string, unknown>): Decision {
  if ('by' in body) throw createBadRequestError('A decision must not have "by": it is set to the authenticated user.');
  const { reason } = body;
  if (reason !== undefined && (typeof reason !== 'string' || reason.length > MAX_REASON_CHARS)) {
    throw createBadRequestError(`"reason" must be a string of up to ${MAX_REASON_CHARS} characters.`);
  }
  if (body.approved === false && body.arguments !== undefined) {
    throw createBadRequestError('"arguments" is allowed only with "approved": true.');
  }
  try {
    return parseDecision(body);
  } catch (error) {
    throw KeelsonError.is(error) && error.code === 'invalid_input' ? createBadRequestError(error.message) : error;
  }
}

export function parseInput(parts: readonly unknown[], user: User, config: HandlerConfig): UserMessageRequest['input'] {
  if (parts.length > MAX_PARTS) throw new HttpError(413, 'too_large', `A message may have up to ${MAX_PARTS} parts.`);
  const input: (TextPart | AttachmentInput)[] = [];
  let charCount = 0;
  for (const part of parts) {
    const { type, text, ...file } = isObject(part) ? part : ({} as Record<string, unknown>);
    if (type === 'text' && typeof text === 'string') {
      charCount += text.length;
      if (text.trim()) input.push({ type, text });
    } else if (type === 'file') input.push(parseAttachment(file, (url) => config.allowFileUrl(url, user) === true));
    // Data parts are ignored: they are UI state, which the AI SDK does not send to the model either.
    else if (typeof type !== 'string' || !type.startsWith('data-')) {
      throw createBadRequestError('Each part of the message must be { type: "text", text } or { type: "file", url }.');
    }
  }
  if (charCount > config.maxMessageChars) {
    throw new HttpError(413, 'too_large', `The message is over ${config.maxMessageChars} characters. Shorten it.`);
  }
  if (input.length === 0) throw createBadRequestError('The message is empty. Send some text or a file.');
  return input.length === 1 && input[0]?.type === 'text' ? input[0].text : input;
}

function parseAttachment(part: Record<string, unknown>, isUrlAllowed: (url: URL) => boolean): AttachmentInput {
  const filename = part.filename ? validateId(part.filename, 'A file’s name') : undefined;
  const source = typeof part.url === 'string' ? part.url : '';
  const inlineType = source.includes('_', source.indexOf(',')) ? undefined : DATA_URL.exec(source)?.[1];
  const url = /^https?:\/\//i.test(source) && URL.canParse(source) ? new URL(source) : undefined;
  if (!inlineType && !(url && isUrlAllowed(url))) {
    throw createBadRequestError(
      'A file must be sent as a base64 data URL that is not empty, or lie at a URL that the server allows.',
    );
  }
  const mediaType = validateId(inlineType ?? part.mediaType, 'A file’s "mediaType"');
  return { type: mediaType.startsWith('image/') ? 'image' : 'file', url: url?.href ?? source, mediaType, filename };
}
