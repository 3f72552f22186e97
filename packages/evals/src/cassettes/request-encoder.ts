import { hash } from 'node:crypto';
import type { Attachment, CompletionRequest, JsonObject, Message, ModelInfo, Part } from '@keelson/core';
import { stringifySorted } from '@keelson/core/extend';
import { type Redact, redactContent, redactPayload } from '../redaction/redact-content.ts';
import type { RequestKey } from './cassette.ts';
import { formatModelName, type SettingsLine } from './cassette-lines.ts';
import { redactCredentials } from './secrets.ts';

/** One message as a cassette has it, linked to the messages before it. */
export interface EncodedHistory {
  /** A digest of this message and all earlier ones. */
  readonly id: string;
  readonly length: number;
  readonly message: JsonObject;
  readonly previous: EncodedHistory | undefined;
}

export interface EncodedRequest {
  readonly key: RequestKey;
  readonly settings: SettingsLine;
  readonly history: EncodedHistory | undefined;
}

const MAX_CACHED_SETTINGS = 100;

const computeDigest = (text: string) => hash('sha256', text).slice(0, 16);

/** An attachment's data would make its line unreadable. */
const encodePart = (part: Part) => {
  const { data, ...fields } = part as Attachment;
  return data === undefined ? part : { ...fields, digest: computeDigest(data) };
};

/** Omits ids and provider data, which differ in each recording. Results are in call order, so they need no id. */
function encodeMessage(original: Message, redact: Redact): JsonObject {
  const message = redactContent(original, redact);
  const { role, content } = message;
  if (message.role === 'user')
    return { role, content: typeof content === 'string' ? content : content.map(encodePart) } as JsonObject;
  if (message.role === 'tool') {
    const { name, isError, attachments } = message;
    return {
      role,
      name,
      content,
      isError: isError || undefined,
      attachments: attachments?.map(encodePart),
    } as JsonObject;
  }
  const toolCalls = message.toolCalls?.map(({ name, arguments: input }) => ({ name, arguments: input }));
  return { role, content: message.content, toolCalls: toolCalls?.length ? toolCalls : undefined };
}

function startsWithMessages(messages: readonly Message[], prefix: readonly Message[]): boolean {
  for (let index = 0; index < prefix.length; index++) if (messages[index] !== prefix[index]) return false;
  return true;
}

/** Converts requests to what a cassette stores and matches. Each message of a conversation is encoded once. */
export class RequestEncoder {
  readonly #redact: Redact;
  readonly #histories = new WeakMap<Message, EncodedHistory>();
  readonly #requestsByLastMessage = new WeakMap<Message, { messages: readonly Message[]; history: EncodedHistory }>();
  readonly #settingsByText = new Map<string, SettingsLine>();

  constructor(redact: Redact) {
    this.#redact = redact;
  }

  encode(model: ModelInfo, { messages, maxTokens, ...fields }: CompletionRequest): EncodedRequest {
    const history = this.#encodeMessages(messages);
    const settings = this.#encodeSettings(model, fields);
    return { key: { id: history?.id ?? '', settings: settings.id, maxTokens }, settings, history };
  }

  /** A request usually extends the previous one of its conversation, which is faster to verify than to look up. */
  #encodeMessages(messages: readonly Message[]): EncodedHistory | undefined {
    const previousEnd = messages.findLast((message) => this.#requestsByLastMessage.has(message));
    const previous = previousEnd && this.#requestsByLastMessage.get(previousEnd);
    if (previousEnd) this.#requestsByLastMessage.delete(previousEnd);
    let history = previous && startsWithMessages(messages, previous.messages) ? previous.history : undefined;
    const added = messages.slice(history?.length);
    for (const message of added) history = this.#extendHistory(history, message);
    if (history && added.every(Object.isFrozen))
      this.#requestsByLastMessage.set(messages.at(-1) as Message, { messages: messages.slice(), history });
    return history;
  }

  #extendHistory(previous: EncodedHistory | undefined, original: Message): EncodedHistory {
    const cached = this.#histories.get(original);
    if (cached && cached.previous?.id === previous?.id) return cached;
    const message = cached?.message ?? encodeMessage(original, this.#redact);
    const id = computeDigest((previous?.id ?? '') + stringifySorted(message));
    const history = { id, length: (previous?.length ?? 0) + 1, message, previous };
    if (Object.isFrozen(original)) this.#histories.set(original, history);
    return history;
  }

  #encodeSettings(model: ModelInfo, fields: Omit<CompletionRequest, 'messages'>): SettingsLine {
    const original = { model: formatModelName(model), ...fields };
    if (this.#settingsByText.size > MAX_CACHED_SETTINGS) this.#settingsByText.clear();
    return this.#settingsByText.getOrInsertComputed(JSON.stringify(original), () => {
      const providerOptions = redactCredentials(fields.providerOptions);
      const providerTools = redactCredentials(fields.providerTools);
      const request = redactPayload({ ...original, providerOptions, providerTools }, this.#redact) as JsonObject;
      return { type: 'settings', id: computeDigest(stringifySorted(request)), request };
    });
  }
}

/** Returns the messages of `history` after its longest proper prefix that `isKnown` accepts, and the id of that prefix. */
export function splitHistory(history: EncodedHistory | undefined, isKnown: (id: string) => boolean) {
  const messages: JsonObject[] = [];
  let current = history;
  for (; current && (current === history || !isKnown(current.id)); current = current.previous)
    messages.push(current.message);
  return { after: current?.id, messages: messages.reverse() };
}
