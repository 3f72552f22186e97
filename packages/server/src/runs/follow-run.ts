import type { Chat } from '../chats/chat.ts';
import { loadChatState } from '../chats/history.ts';
import { toFailureCode } from '../ui-stream/failures.ts';
import type { UiStreamWriter } from '../ui-stream/stream-writer.ts';
import { countTurns } from '../ui-stream/ui-messages.ts';

/**
 * Writes the reply of `turn` (by default the last) from its start: live while a run in any process produces it, and
 * otherwise from the store.
 */
export async function followRun(chat: Chat, writer: UiStreamWriter, signal: AbortSignal, turn?: number): Promise<void> {
  let isLive: boolean | undefined;
  for await (const event of chat.session.watch({ signal })) {
    isLive ??= await beginLiveRun(chat, writer, event.runId, turn);
    if (!isLive) continue;
    if (event.type === 'error') return writer.fail(toFailureCode(event.error));
    const writing = writer.writeEvent(event);
    if (writing) await writing;
    if (event.type === 'finish') return;
  }
  if (signal.aborted) return;
  // The events ended without a result, so the process of the run died.
  if (isLive) return writer.fail('interrupted');
  await writeStoredReply(await chat.reload(), writer, turn);
}

/**
 * Writes the reply to the message `messageId` if the active run takes it as a steering input, and otherwise nothing.
 * Returns whether it wrote the reply.
 */
export async function followSteeredRun(
  chat: Chat,
  writer: UiStreamWriter,
  signal: AbortSignal,
  messageId: string,
): Promise<boolean> {
  let isLive: boolean | undefined;
  let isTaken = false;
  for await (const event of chat.session.watch({ signal })) {
    isLive ??= await beginLiveRun(chat, writer, event.runId, Number.POSITIVE_INFINITY);
    if (!isLive) return false;
    if (event.type === 'user-message' && event.message.id === messageId) {
      isTaken = true;
      writer.selectNextTurn();
    }
    await writer.writeEvent(event);
    if (isTaken && event.type === 'error') writer.fail(toFailureCode(event.error));
    if (isTaken && event.type === 'finish') writer.finish();
  }
  if (isTaken) writer.fail('interrupted');
  return isTaken;
}

export async function writeStoredReply(chat: Chat, writer: UiStreamWriter, requestedTurn?: number): Promise<void> {
  const { transcript, getFailure } = await loadChatState(chat);
  const turn = requestedTurn ?? transcript.turns.length;
  writer.beginRun(transcript.log, turn);
  writer.writeStoredParts(transcript);
  const failure = getFailure(turn);
  if (failure) writer.fail(failure);
}

/** Returns false if the start of the run is unknown, as it is for one that the application started on the session. */
async function beginLiveRun(
  chat: Chat,
  writer: UiStreamWriter,
  runId: string,
  requestedTurn?: number,
): Promise<boolean> {
  const run = (chat.record?.run?.id === runId ? chat : await chat.reload()).record?.run;
  if (run?.id !== runId || (requestedTurn ?? run.turn) < run.turn) return false;
  const log = await chat.session.messages();
  const earlierLog = log.slice(0, run.position);
  const turn = requestedTurn ?? Math.max(run.turn, countTurns(log));
  writer.beginRun(earlierLog, run.turn, turn);
  if (turn <= countTurns(earlierLog)) writer.writeStoredParts(await chat.loadTranscript(earlierLog));
  return true;
}
