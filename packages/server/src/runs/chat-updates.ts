import type { Memory } from '@keelson/core';
import type { Chat } from '../chats/chat.ts';
import type { ChunkSink } from '../http/event-stream.ts';

/** An edit or a deletion changes the session, which `waitForTurn` on the previous one does not report. */
const RELOAD_INTERVAL_MS = 3000;
const RUN_POLL_INTERVAL_MS = 500;
/** The client then reconnects, and is authenticated again. */
const MAX_DURATION_MS = 300_000;

/** Sends `{ type: 'update', running }` at once, and then whenever a run of the chat starts or ends, in any process. */
export async function writeUpdates(memory: Memory, loadedChat: Chat, sink: ChunkSink): Promise<void> {
  const deadline = performance.now() + MAX_DURATION_MS;
  let chat = loadedChat;
  let version: string | undefined;
  let length = 0;
  while (!sink.signal.aborted && performance.now() < deadline) {
    const { session, record } = chat;
    const running = await session.isRunning();
    if (!running) length += (await memory.messages(session.id, { from: length })).length;
    const latestVersion = JSON.stringify([session.id, record?.run?.id, running || length]);
    if (latestVersion !== version) sink.push({ type: 'update', running });
    version = latestVersion;
    await waitForChange(chat, running, length, sink.signal);
    chat = await chat.reload();
    if (chat.session.id !== session.id || chat.record?.epoch !== record?.epoch) length = 0;
  }
}

async function waitForChange(
  { session }: Chat,
  isRunning: boolean,
  messageCount: number,
  disconnected: AbortSignal,
): Promise<void> {
  if (isRunning) return new Promise((resolve) => setTimeout(resolve, RUN_POLL_INTERVAL_MS));
  const signal = AbortSignal.any([disconnected, AbortSignal.timeout(RELOAD_INTERVAL_MS)]);
  await session.waitForTurn({ signal, messageCount }).catch((error) => {
    if (!signal.aborted) throw error;
  });
}
