import { Chat, useChat } from '@ai-sdk/react';
import { DefaultChatTransport, generateId, jsonSchema, parseJsonEventStream, type UIMessage } from 'ai';
import { useReducer, useState } from 'react';
import { fetchApi, getChatPath, getJson, RequestError } from './api.ts';
import { useTask } from './use-task.ts';

export type ChatMessage = UIMessage<{ keelson?: { failure?: { code: string; text: string } } }>;

/** A message that the history does not contain yet. It has `errorText` once it is known to be unsent. */
export interface OutgoingMessage {
  readonly id: string;
  readonly text: string;
  /** Its index in the chat. */
  readonly index: number;
  readonly isEdit: boolean;
  readonly errorText?: string;
}

export const getText = ({ parts }: ChatMessage) =>
  parts.map((part) => (part.type === 'text' ? part.text : '')).join('');

const isActive = (status: string) => status === 'submitted' || status === 'streaming';

/** Removes the messages that `history` contains, and marks the others as unsent unless they may be queued. */
function reconcileOutbox(outbox: OutgoingMessage[], history: ChatMessage[], isRunning: boolean): OutgoingMessage[] {
  const isStored = ({ index, text }: OutgoingMessage) =>
    history.slice(index).some((message) => message.role === 'user' && getText(message) === text);
  return outbox
    .filter((message) => !isStored(message))
    .map((message) => (isRunning ? message : { errorText: 'The server did not store it.', ...message }));
}

/** `useChat`, kept equal to the stored history, which is reloaded after each request and each update of the chat. */
export function useSupportChat(chatId: string) {
  const path = getChatPath(chatId);
  const [isSending, setIsSending] = useState(false);
  const [chat] = useState(() => {
    const fetch: typeof fetchApi = (url, init) => fetchApi(url, init).finally(() => setIsSending(false));
    return new Chat<ChatMessage>({ id: chatId, transport: new DefaultChatTransport({ fetch }) });
  });
  const { messages, status } = useChat({ chat });
  const [revision, reloadHistory] = useReducer((count) => count + 1, 0);
  const [isLoaded, setIsLoaded] = useState(false);
  const [outbox, setOutbox] = useState<OutgoingMessage[]>([]);
  const isBusy = isActive(status);

  const loadErrorText = useTask(
    async (signal) => {
      if (isBusy) return;
      const history = await getJson<{ messages: ChatMessage[]; running: boolean }>(`${path}/messages`, signal);
      if (isActive(chat.status)) return;
      chat.messages = history.messages;
      chat.clearError();
      setIsLoaded(true);
      setOutbox((current) => reconcileOutbox(current, history.messages, history.running));
      if (!history.running) return;
      await chat.resumeStream();
      if (chat.error) throw chat.error;
    },
    [isBusy, revision],
  );

  // EventSource cannot send the log-in header, and does not reconnect after a proxy's 502.
  useTask(
    async (signal) => {
      const { body } = await fetchApi(`/api${path}/updates`, { signal });
      const updates = parseJsonEventStream({ stream: body as ReadableStream, schema: jsonSchema({}) });
      // The reload after a disconnection detects whether the server is down.
      await updates.pipeTo(new WritableStream({ write: () => reloadHistory() })).finally(reloadHistory);
    },
    [],
    { isPolling: true },
  );

  const discardMessage = (id: string) => setOutbox((current) => current.filter((message) => message.id !== id));

  /** With `editedIndex`, replaces that message and all later ones. The server stores a repeated `id` only once. */
  async function sendMessage(text: string, editedIndex?: number, id = generateId()) {
    if (isActive(chat.status)) return;
    const previousMessages = chat.messages;
    const message = { id, text, index: editedIndex ?? previousMessages.length, isEdit: editedIndex !== undefined };
    const putMessage = (value: OutgoingMessage) =>
      setOutbox((current) => [...current.filter((other) => other.id !== id), value]);
    putMessage(message);
    setIsSending(true);
    const messageId = previousMessages[message.index]?.id;
    await chat.sendMessage({ id: messageId ?? id, messageId, parts: [{ type: 'text', text }] });
    if (chat.error instanceof RequestError) {
      chat.messages = previousMessages;
      putMessage({ ...message, errorText: chat.error.message });
    } else if (chat.lastMessage?.role === 'assistant') discardMessage(id);
    reloadHistory();
  }

  /** Replaces the last reply, or resumes it if it is incomplete. Rejects if the request fails. */
  async function regenerateReply() {
    if (isActive(chat.status)) return;
    const previousMessages = chat.messages;
    await chat.regenerate();
    reloadHistory();
    if (!(chat.error instanceof RequestError)) return;
    chat.messages = previousMessages;
    throw chat.error;
  }

  return {
    messages,
    unsentMessages: outbox.filter(({ errorText }) => errorText),
    revision,
    isLoaded,
    isSending,
    isBusy,
    loadErrorText,
    sendMessage,
    discardMessage,
    regenerateReply,
  };
}
