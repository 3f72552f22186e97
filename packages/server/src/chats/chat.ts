import { type Agent, type Approval, type Json, type Message, type Session, sessionScope } from '@keelson/core';
import { updateValue } from '@keelson/core/extend';
import { HttpError } from '../http/errors.ts';
import type { ChatIdentity } from '../http/options.ts';
import type { Transcript } from '../ui-stream/ui-messages.ts';
import { type ChatRecord, EMPTY_RECORD, RECORD_KEY } from './chat-record.ts';
import { loadTranscript } from './load-transcript.ts';
import { chatSessionId, formatForkId, formatQualifiedId, parseSessionId } from './session-ids.ts';

/** The chats of one agent. */
export interface ChatSpace {
  readonly agent: Agent;
  readonly namespace: string;
}

/** A fork that its chat does not show yet. */
export interface PendingFork {
  readonly chat: Chat;
  /** Stops the chat, and makes the fork its current session. Throws `conflict` if the chat's epoch has changed. */
  commit(): Promise<void>;
  deleteIfUnused(): Promise<void>;
}

const createConflictError = () =>
  new HttpError(409, 'conflict', 'The chat was changed by another request. Reload it, and try again.');

/** One user's stored chat, as one request sees it. */
export class Chat {
  readonly identity: ChatIdentity;
  /** The session that was current when the chat was loaded. */
  readonly session: Session;
  /** The last value that this object read or wrote. */
  record: ChatRecord | undefined;
  readonly #space: ChatSpace;
  readonly #rootId: string;

  private constructor(space: ChatSpace, identity: ChatIdentity, rootId: string, record: ChatRecord | undefined) {
    this.#space = space;
    this.#rootId = rootId;
    this.identity = identity;
    this.record = record;
    this.session = space.agent.session(formatForkId(rootId, record?.fork));
  }

  static async load(space: ChatSpace, identity: ChatIdentity): Promise<Chat> {
    const readChat = async (rootId: string) => {
      const record = await space.agent.memory.get(sessionScope(rootId), RECORD_KEY);
      return new Chat(space, identity, rootId, record as ChatRecord | undefined);
    };
    const chat = await readChat(chatSessionId(identity.userId, identity.chatId));
    const owner = chat.record?.namespace;
    if (owner === space.namespace) return chat;
    const qualified = await readChat(formatQualifiedId(identity, space.namespace));
    return qualified.record || owner !== undefined ? qualified : chat;
  }

  /** Returns `undefined` unless `sessionId` is the current session of a chat of `space`. */
  static async loadBySessionId(space: ChatSpace, sessionId: string): Promise<Chat | undefined> {
    const identity = parseSessionId(sessionId);
    const chat = identity && (await Chat.load(space, identity));
    return chat?.session.id === sessionId ? chat : undefined;
  }

  reload(): Promise<Chat> {
    return Chat.load(this.#space, this.identity);
  }

  /** Creates the chat, or assigns one that has no namespace to this one. */
  async claim(): Promise<Chat> {
    const { agent, namespace } = this.#space;
    if (this.record?.namespace === namespace) return this;
    const record = { ...(this.record ?? EMPTY_RECORD), namespace, epoch: this.record?.epoch ?? crypto.randomUUID() };
    const [expected, next] = [this.record, record] as unknown as [Json | undefined, Json];
    if (!(await agent.memory.swap(sessionScope(this.#rootId), RECORD_KEY, expected, next)))
      return (await this.reload()).claim();
    this.record = record;
    return this;
  }

  /** `change` runs again after a write conflict, and may throw to leave the record unchanged. */
  async updateRecord(change: (record: ChatRecord | undefined) => ChatRecord | undefined): Promise<void> {
    const { agent, namespace } = this.#space;
    const applyChange = (record: ChatRecord | undefined) => {
      if ((record?.namespace ?? namespace) !== namespace) throw createConflictError();
      return change(record);
    };
    this.record = await updateValue<ChatRecord | undefined>(
      agent.memory,
      sessionScope(this.#rootId),
      RECORD_KEY,
      applyChange,
      this.record,
    );
  }

  async loadTranscript(log?: readonly Message[]): Promise<Transcript> {
    return loadTranscript(this.#space.agent.memory, this.session, log ?? (await this.session.messages()));
  }

  /** Cancels the active and the queued runs, in any process. Returns whether a run was active. */
  async stop(): Promise<boolean> {
    await this.updateRecord((record) => record && { ...record, epoch: crypto.randomUUID(), omittedAt: undefined });
    return this.session.stop();
  }

  /**
   * Copies the messages before `position`, where `turn` starts, to a new session. The chat is unchanged until `commit`.
   * `logLength` is the length of the log that the caller has read.
   */
  async prepareFork(turn: number, position: number, logLength: number): Promise<PendingFork> {
    let epoch = this.record?.epoch;
    const updateUnforked = (change: (record: ChatRecord) => ChatRecord) =>
      this.updateRecord((record) => {
        if (!record || record.epoch !== epoch || formatForkId(this.#rootId, record.fork) !== this.session.id)
          throw createConflictError();
        return change(record);
      });
    // The id is allocated first, so that a deletion finds the fork after a crash at any point.
    await updateUnforked((record) => ({ ...record, forkCount: (record.forkCount ?? 0) + 1 }));
    const fork = this.record?.forkCount;
    const chat = new Chat(this.#space, this.identity, this.#rootId, { ...EMPTY_RECORD, ...this.record, fork });
    chat.record = this.record;
    // The id is in use if the application deleted only the first session of an earlier chat with this id.
    await chat.session.delete();
    try {
      await this.session.fork({ at: position, id: chat.session.id });
    } catch (error) {
      await chat.session.delete();
      throw error;
    }
    const commit = async () => {
      await updateUnforked((record) => ({ ...record, epoch: crypto.randomUUID() }));
      epoch = this.record?.epoch;
      await this.session.stop();
      // The fork would lack that result, so the model could repeat a call that has been executed.
      if (await this.#hasLateResult(position, logLength)) throw createConflictError();
      await updateUnforked(
        ({ run: _run, questionId: _questionId, defaultTitle: _title, failures = {}, ...record }) => ({
          ...record,
          fork,
          epoch: crypto.randomUUID(),
          failures: Object.fromEntries(Object.entries(failures).filter(([failedTurn]) => Number(failedTurn) < turn)),
        }),
      );
      chat.record = this.record;
    };
    const deleteIfUnused = async () => {
      // The stored record decides, because a write of `commit` can take effect and still report an error.
      const isUsed = chat.record?.fork === fork || (await this.reload()).record?.fork === fork;
      if (!isUsed) await chat.session.delete();
    };
    return { chat, commit, deleteIfUnused };
  }

  /** Whether a message from the index `from` is the late result of an approval whose call precedes `position`. */
  async #hasLateResult(position: number, from: number): Promise<boolean> {
    const messages = await this.#space.agent.memory.messages(this.session.id, { from });
    const ids = new Set(messages.flatMap((message) => (message.role === 'user' && message.approvalId) || []));
    if (ids.size === 0) return false;
    const approvals = await this.session.approvals({ all: true });
    return approvals.some((approval) => approval.position < position && ids.has(approval.id));
  }

  /** Deletes every fork, and last the first session, whose record lists them. Returns the approvals that were pending. */
  async delete(): Promise<Approval[]> {
    await this.stop();
    const approvals: Approval[] = [];
    for (let fork = this.record?.forkCount ?? 0; fork >= 0; fork--) {
      const session = this.#space.agent.session(formatForkId(this.#rootId, fork));
      approvals.push(...(await session.approvals()));
      await session.delete();
    }
    return approvals;
  }
}
