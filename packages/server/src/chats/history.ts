import { createFailureMetadata, type FailureCode } from '../ui-stream/failures.ts';
import { formatAssistantMessageId, type Transcript, type UiMessage } from '../ui-stream/ui-messages.ts';
import type { Chat } from './chat.ts';
import { hasOpenRun } from './chat-record.ts';

/** How long the stream route still serves a reply that the history omitted. */
const RESUME_TIMEOUT_MS = 30_000;

export interface ChatState {
  readonly chat: Chat;
  readonly transcript: Transcript;
  readonly isRunning: boolean;
  /** Returns why the reply of `turn` is incomplete. */
  getFailure(turn: number): FailureCode | undefined;
}

/** Reads a consistent view of a chat, in which a run that starts or ends meanwhile is not taken for a crashed one. */
export async function loadChatState(chat: Chat): Promise<ChatState> {
  const { record } = chat;
  const isRunning = await chat.session.isRunning();
  const transcript = await chat.loadTranscript();
  const isInterrupted = !isRunning && hasOpenRun(record, transcript.log);
  if (isInterrupted) {
    const latest = await chat.reload();
    if (latest.record?.run?.id !== record?.run?.id || latest.record?.run?.isEnded) return loadChatState(latest);
  }
  const getFailure = (turn: number) =>
    isInterrupted && turn === transcript.turns.length && turn >= (record?.run?.turn ?? 0)
      ? 'interrupted'
      : record?.failures?.[turn];
  return { chat, transcript, isRunning, getFailure };
}

/** Omits the assistant message of an active run, because the resumed stream contains all of it. */
export async function loadHistory(loadedChat: Chat): Promise<{ messages: UiMessage[]; running: boolean }> {
  const { chat, transcript, isRunning, getFailure } = await loadChatState(loadedChat);
  if (isRunning || chat.record?.omittedAt !== undefined)
    await chat.updateRecord((record) => record && { ...record, omittedAt: isRunning ? Date.now() : undefined });
  const omittedId =
    isRunning && hasOpenRun(chat.record, transcript.log) && formatAssistantMessageId(transcript.turns.length);
  const messages = transcript.toMessages((turn) => {
    const code = getFailure(turn);
    return code && createFailureMetadata(code);
  });
  return { messages: messages.filter(({ id }) => id !== omittedId), running: isRunning };
}

/** Whether there is a reply to stream: that of an active run, or of one that ended after the client loaded the history. */
export async function takeResumableReply(chat: Chat): Promise<boolean> {
  const omittedAt = chat.record?.omittedAt;
  if (omittedAt === undefined) return chat.session.isRunning();
  await chat.updateRecord((record) => record && { ...record, omittedAt: undefined });
  return Date.now() - omittedAt < RESUME_TIMEOUT_MS || chat.session.isRunning();
}
