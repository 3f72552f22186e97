import type { ApprovalService } from '../approvals/approval-service.ts';
import { createNotPendingError } from '../approvals/resolution-service.ts';
import { Chat, type ChatSpace } from '../chats/chat.ts';
import { EventStream } from '../http/event-stream.ts';
import type { HandlerConfig, User } from '../http/options.ts';
import type { MessageService } from '../runs/message-service.ts';
import { parseAgUiRequest } from './ag-ui-request.ts';
import { AgUiSink } from './ag-ui-sink.ts';
import { toAgUiMessages } from './snapshot.ts';

interface Services {
  readonly space: ChatSpace;
  readonly config: HandlerConfig;
  readonly messages: MessageService;
  readonly approvals: ApprovalService;
}

/** Serves one AG-UI run: the responses to suspended calls, then a new user message. With neither, it sends the stored chat. */
export async function serveAgUiRun(services: Services, user: User, body: Record<string, unknown>): Promise<Response> {
  const { space, config, messages, approvals } = services;
  const request = parseAgUiRequest(body, user, config);
  const { threadId, userMessage, tools, calls, canceledIds, decisions, answers, isSnapshot } = request;
  const chat = await Chat.load(space, { userId: user.id, chatId: threadId });
  const stream = new EventStream();
  const sink = new AgUiSink(stream, request, {
    loadTranscript: async () => (await chat.reload()).loadTranscript(),
    onError: (error) => config.onError(error, chat.identity),
  });
  const client = { user, sink, tools };

  if (decisions.size + answers.size + canceledIds.length > 0) {
    const transcript = await chat.loadTranscript();
    if (userMessage) sink.continuation = async () => messages.submitMessage(await chat.reload(), userMessage, client);
    if (await approvals.respondInChat(chat, transcript, request, { ...client, calls })) return stream.toResponse();
    sink.continuation = undefined;
  }
  if (userMessage) await messages.submitMessage(chat, userMessage, client);
  else if (isSnapshot || canceledIds.length > 0) {
    stream.push({ type: 'MESSAGES_SNAPSHOT', messages: toAgUiMessages(await chat.loadTranscript()) });
    sink.push({ type: 'finish', finishReason: isSnapshot ? 'tool-calls' : 'stop' });
  } else throw createNotPendingError();
  return stream.toResponse();
}
