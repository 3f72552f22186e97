import { startsTurn, textOf } from '@keelson/core';
import { forEachConcurrently, LIST_CONCURRENCY, updateValue } from '@keelson/core/extend';
import { HttpError } from '../http/errors.ts';
import type { ChatIdentity } from '../http/options.ts';
import { loadPage, type PageRequest } from '../http/paging.ts';
import { Chat, type ChatSpace } from './chat.ts';
import { EMPTY_RECORD } from './chat-record.ts';
import { formatUserPrefix, parseSessionId } from './session-ids.ts';

const ENTRY_PREFIX = 'chat:';
/** Set once the chats that an earlier version stored for the user have entries. */
const BACKFILL_KEY = 'backfilled';
const MAX_DEFAULT_TITLE_CHARS = 80;
/** Sort keys count down from this time, and have the same number of digits. */
const MAX_TIMESTAMP = 9e12;

export interface ChatSummary {
  readonly id: string;
  readonly title: string;
  readonly updatedAt: number;
}

const encoder = new TextEncoder();
let lastTimestamp = 0;

/** Returns the time, with a fraction that orders the calls of one millisecond. */
export function createTimestamp(): number {
  lastTimestamp = Math.max(Date.now(), lastTimestamp + 0.01);
  return lastTimestamp;
}

/** An index with one scope for each user, so that a listing reads nothing of other users. */
export class ChatList {
  readonly #space: ChatSpace;

  constructor(space: ChatSpace) {
    this.#space = space;
  }

  /** `previous` is the probable value of the entry, which saves a read if it is correct. */
  async setUpdatedAt(
    { userId, chatId }: ChatIdentity,
    updatedAt: number | undefined,
    previous?: number,
  ): Promise<void> {
    const { memory } = this.#space.agent;
    const [scope, key] = [this.#getScope(userId), ENTRY_PREFIX + chatId];
    if (!(await memory.swap(scope, key, previous, updatedAt))) await updateValue(memory, scope, key, () => updatedAt);
  }

  async listChats(userId: string, page: PageRequest): Promise<{ chats: ChatSummary[]; cursor?: string }> {
    const { memory } = this.#space.agent;
    const scope = this.#getScope(userId);
    if (!(await memory.get(scope, BACKFILL_KEY))) await this.#backfill(userId);
    const entries = (await memory.list(scope, ENTRY_PREFIX)).map(({ key, value }) => {
      const [chatId, updatedAt] = [key.slice(ENTRY_PREFIX.length), value as number];
      const sortKey = `${(MAX_TIMESTAMP - updatedAt).toFixed(2)}-${encoder.encode(chatId).toHex()}`;
      return { key, chatId, updatedAt, sortKey };
    });
    const { items, cursor } = await loadPage(entries, page, async ({ key, chatId, updatedAt }) => {
      const chat = await Chat.load(this.#space, { userId, chatId });
      const title = await loadTitle(chat);
      if (title !== undefined) return { id: chatId, title, updatedAt: Math.floor(updatedAt) };
      // The application deleted the session directly, or another namespace claimed it.
      if (!chat.record) await memory.swap(scope, key, updatedAt, undefined);
      return undefined;
    });
    return { chats: items, cursor };
  }

  /** `null` restores the default title. */
  async setTitle(chat: Chat, title: string | null): Promise<Omit<ChatSummary, 'updatedAt'>> {
    const createNotFoundError = () => new HttpError(404, 'not_found', 'No such chat exists.');
    const hadRecord = chat.record !== undefined;
    if (!hadRecord && (await loadTitle(chat)) === undefined) throw createNotFoundError();
    await chat.updateRecord((record) => {
      if (hadRecord && !record) throw createNotFoundError();
      return { ...(record ?? EMPTY_RECORD), title: title ?? undefined };
    });
    return { id: chat.identity.chatId, title: (await loadTitle(chat)) ?? '' };
  }

  async #backfill(userId: string): Promise<void> {
    const { agent } = this.#space;
    const scope = this.#getScope(userId);
    let cursor: string | undefined;
    do {
      const page = await agent.sessions({ prefix: formatUserPrefix(userId), cursor });
      await forEachConcurrently(page.sessions, LIST_CONCURRENCY, async ({ id, updatedAt }) => {
        const identity = parseSessionId(id);
        if (identity) await agent.memory.swap(scope, ENTRY_PREFIX + identity.chatId, undefined, updatedAt);
      });
      cursor = page.cursor;
    } while (cursor !== undefined);
    await agent.memory.swap(scope, BACKFILL_KEY, undefined, true);
  }

  #getScope(userId: string): string {
    return `server:chats:${JSON.stringify([this.#space.namespace, userId])}`;
  }
}

/** Returns `undefined` for a chat with no title and no message. The default is from the log, and so has passed the guards. */
async function loadTitle(chat: Chat): Promise<string | undefined> {
  const { title, defaultTitle, epoch } = chat.record ?? {};
  if (title !== undefined || defaultTitle !== undefined) return title ?? defaultTitle;
  const message = (await chat.session.messages()).find(startsTurn);
  if (!message) return undefined;
  const text = textOf(message).trim().replace(/\s+/g, ' ');
  const truncated = text.slice(0, MAX_DEFAULT_TITLE_CHARS - 1).replace(/\p{Surrogate}$/u, '');
  const derived = text.length > MAX_DEFAULT_TITLE_CHARS ? `${truncated}…` : text || 'Attachment';
  await chat.updateRecord((record) =>
    record && record.epoch === epoch ? { ...record, defaultTitle: derived } : record,
  );
  return derived;
}
