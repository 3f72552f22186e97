import { KeelsonError, type Message, startsTurn, type UserMessage } from '@keelson/core';
import { getNextAction, isJsonEqual } from '@keelson/core/extend';
import type { Chat, PendingFork } from '../chats/chat.ts';
import { getBoundContext } from '../chats/chat-record.ts';
import { type ChatState, loadChatState } from '../chats/history.ts';
import type { UserMessageRequest } from '../http/chat-request.ts';
import type { HandlerConfig } from '../http/options.ts';
import { UiStreamWriter } from '../ui-stream/stream-writer.ts';
import { countTurns, parseUserMessageId, toUserParts } from '../ui-stream/ui-messages.ts';
import { followRun, followSteeredRun, writeStoredReply } from './follow-run.ts';
import type { Client, RunService } from './run-service.ts';

/** Decides what a posted user message means: a new turn, a repetition, a retry, or an edit. */
export class MessageService {
  readonly #config: HandlerConfig;
  readonly #runs: RunService;

  constructor(config: HandlerConfig, runs: RunService) {
    this.#config = config;
    this.#runs = runs;
  }

  /** Resolves once the reply has been started. It is streamed to `client.sink`. */
  async submitMessage(loadedChat: Chat, request: UserMessageRequest, client: Client): Promise<void> {
    const { id, intent } = request;
    const claimedChat = await loadedChat.claim();
    const mayBeStored = intent !== 'send' || id === claimedChat.record?.questionId || parseUserMessageId(id);
    if (id === undefined || !mayBeStored) return this.#startTurn(claimedChat, request, client);

    const state = await loadChatState(claimedChat);
    const { chat, transcript, isRunning } = state;
    const turn = findTurn(chat, transcript.log, id);
    const stored = transcript.turns[(turn ?? 0) - 1];
    // The message was never stored: its request failed, it is queued, or a guard denied it.
    if (!turn || !stored) return this.#startTurn(chat, request, client);

    const isLast = turn === transcript.turns.length;
    const isEdited = intent !== 'send' && intent !== 'regenerate' && !hasContent(stored.message, request.input);
    const dropsLaterTurns = intent === 'replace' && !isLast;
    const isRegenerated = intent === 'regenerate' && !(isLast && (isRunning || isUnfinished(state)));
    if (!isEdited && !dropsLaterTurns && !isRegenerated) return void this.#repeatTurn(state, turn, client);

    const fork = await chat.prepareFork(turn, stored.position, transcript.log.length);
    // The stored message has passed the input guards, so only the guarded input shows whether the content differs.
    const isRepetition = (guarded: UserMessage) =>
      isEdited && !dropsLaterTurns && isJsonEqual(listContent(guarded), listContent(stored.message));
    void this.#runs.startReply(fork.chat, client, async (writer) => {
      if (await this.#executeOnFork(fork, request, client, writer, isRepetition)) return;
      await this.#repeatTurn(await loadChatState(await chat.reload()), turn, client);
    });
  }

  followRun(chat: Chat, client: Client): void {
    void this.#runs.writeReply(chat, client, (writer) => followRun(chat, writer, client.sink.signal));
  }

  /** Streams, resumes or replays the reply of `turn`. */
  #repeatTurn(state: ChatState, turn: number, client: Client): Promise<unknown> {
    const { chat, transcript, isRunning } = state;
    const isLast = turn === transcript.turns.length;
    if (isLast && !isRunning && isUnfinished(state)) return this.#resumeTurn(state, client);
    return this.#runs.writeReply(chat, client, (writer) =>
      isLast && isRunning ? followRun(chat, writer, client.sink.signal, turn) : writeStoredReply(chat, writer, turn),
    );
  }

  /**
   * Runs the turn on `fork`, which is committed only when its message is about to be stored, and otherwise deleted.
   * Returns false, with nothing executed or written, if `isRepetition` is true of the guarded message.
   */
  async #executeOnFork(
    { chat, commit, deleteIfUnused }: PendingFork,
    { id: clientId, input }: UserMessageRequest,
    client: Client,
    writer: UiStreamWriter,
    isRepetition: (guarded: UserMessage) => boolean,
  ): Promise<boolean> {
    const id = resolveMessageId(clientId);
    let isRepeated = false;
    // The run wraps an error of its hook, which would lose the status of an `HttpError`.
    let commitError: unknown;
    try {
      await this.#runs.executeRun(chat, client, writer, {
        epoch: chat.record?.epoch,
        context: client.user.context,
        newMessage: { id },
        acceptMessage: async (message) => {
          isRepeated = isRepetition(message);
          if (isRepeated) throw new KeelsonError('aborted', 'The guarded message equals the stored one with this id.');
          await commit().catch((error) => {
            commitError = error;
            throw error;
          });
        },
        start: (options) => chat.session.say(input, { ...options, messageId: id }),
      });
    } catch (error) {
      await deleteIfUnused().catch((deleteError) => this.#config.onError(deleteError, chat.identity));
      if (!isRepeated) throw commitError ?? error;
    }
    return !isRepeated;
  }

  #startTurn(chat: Chat, { id: clientId, input }: UserMessageRequest, client: Client): void {
    const { whenBusy, onError } = this.#config;
    const id = resolveMessageId(clientId);
    const epoch = chat.record?.epoch;
    void this.#runs.startReply(chat, client, async (writer) => {
      const following =
        whenBusy === 'steer' &&
        followSteeredRun(
          chat,
          new UiStreamWriter(client.sink, () => chat.loadTranscript()),
          client.sink.signal,
          id,
        ).catch((error) => void onError(error, chat.identity));
      const isExecuted = await this.#runs.executeRun(chat, client, writer, {
        epoch,
        context: client.user.context,
        newMessage: { id },
        isRepeated: ({ messages }) => messages.some((message) => isUserMessage(message, id)),
        start: (options) => chat.session.say(input, { ...options, messageId: id, whenBusy }),
      });
      if (isExecuted || (await following)) return;
      await writeStoredReply(chat, writer, findTurn(chat, await chat.session.messages(), id));
    });
  }

  /** Continues from the log, so that the message is not stored twice and completed calls are not repeated. */
  #resumeTurn({ chat, transcript }: ChatState, client: Client): Promise<unknown> {
    // Resuming executes an approved call that was deferred, or that is idempotent and was interrupted.
    const [approval] = transcript.unfinishedApprovals;
    const context = approval ? getBoundContext(chat.record, approval.id) : client.user.context;
    const epoch = chat.record?.epoch;
    return this.#runs.startReply(chat, client, async (writer) => {
      const start = (options: object) => chat.session.resume(options);
      await this.#runs.executeRun(chat, client, writer, { epoch, context, isRetry: true, start });
    });
  }
}

/** An id from the history names a turn, and not one message. */
const resolveMessageId = (clientId: string | undefined) =>
  clientId === undefined || parseUserMessageId(clientId) ? crypto.randomUUID() : clientId;

const isUserMessage = (message: Message, id: string) => startsTurn(message) && message.id === id;

function findTurn({ record }: Chat, log: readonly Message[], id: string): number | undefined {
  const position = log.findLastIndex((message) => isUserMessage(message, id));
  if (position >= 0) return countTurns(log.slice(0, position + 1));
  // An earlier version stored only the id of the latest message, in the record.
  return parseUserMessageId(id) ?? (record && !record.run && record.questionId === id ? record.turns + 1 : undefined);
}

/** A turn that waits for a suspension, or that `stopWhen` ended, is finished. */
function isUnfinished({ chat: { record }, transcript, getFailure }: ChatState): boolean {
  const { type } = getNextAction(transcript.log);
  if (type === 'finish') return false;
  return getFailure(transcript.turns.length) !== undefined || !record?.run;
}

const getContent = (part: object) => ('text' in part ? part.text : 'url' in part && part.url);
const listContent = (message: UserMessage) => toUserParts(message).map(getContent);

/** Only its content distinguishes a resubmitted message from an edited one. */
function hasContent(message: UserMessage, input: UserMessageRequest['input']): boolean {
  return isJsonEqual(typeof input === 'string' ? [input] : input.map(getContent), listContent(message));
}
