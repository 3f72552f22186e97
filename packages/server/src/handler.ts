import type { Agent, Awaitable, Session } from '@keelson/core';
import { assertConfig } from '@keelson/core/extend';
import { serveAgUiRun } from './ag-ui/ag-ui-route.ts';
import { ApprovalService } from './approvals/approval-service.ts';
import { createNotPendingError, ResolutionService } from './approvals/resolution-service.ts';
import { ApprovalIndex, getRequester } from './chats/approval-index.ts';
import { Chat } from './chats/chat.ts';
import { ChatList } from './chats/chat-list.ts';
import { loadHistory, takeResumableReply } from './chats/history.ts';
import { parseChatRequest, parseClientDecision, parseTitle } from './http/chat-request.ts';
import { GENERIC_ERROR, HttpError } from './http/errors.ts';
import { EventStream } from './http/event-stream.ts';
import { type HandlerOptions, parseUser, resolveConfig, type User } from './http/options.ts';
import { parsePageRequest } from './http/paging.ts';
import { assertSameOriginPost, readJsonObject } from './http/request-body.ts';
import { createEmptyResponse, createJsonResponse } from './http/responses.ts';
import { findRoute, parsePathId, type Route } from './http/router.ts';
import { writeUpdates } from './runs/chat-updates.ts';
import { MessageService } from './runs/message-service.ts';
import { RunService } from './runs/run-service.ts';

export type Handler = (request: Request) => Promise<Response>;

export interface ChatHandler<Context = unknown> extends Handler {
  /** Returns the session that a chat currently shows. An edit or a regeneration replaces it. */
  getSession(userId: string, chatId: string): Promise<Session<Context>>;
  /** Stops a chat, and deletes it with its forks and the logs of its sub-agents. */
  deleteChat(userId: string, chatId: string): Promise<void>;
}

interface RouteInput {
  readonly request: Request;
  readonly url: URL;
  readonly user: User;
  /** The id segment of the path, or an empty string if the route has none. */
  readonly id: string;
}

/** An agent that has a context type requires `authenticate` to return a context. */
type ContextRequirement<AgentContext> = undefined extends AgentContext
  ? unknown
  : { authenticate(request: Request): Awaitable<Required<User<AgentContext>> | null | undefined> };

const UI_STREAM_HEADERS = { 'x-vercel-ai-ui-message-stream': 'v1' };
const createUiStream = () => new EventStream(UI_STREAM_HEADERS, 'data: [DONE]\n\n');

/** Serves an agent to the AI SDK's `useChat` and to AG-UI clients. Any number of processes can serve the same store. */
export function createHandler<AgentContext = unknown, Context extends AgentContext = AgentContext>(
  agent: Agent<AgentContext>,
  options: HandlerOptions<Context> & ContextRequirement<NoInfer<AgentContext>>,
): ChatHandler<AgentContext> {
  assertConfig(
    typeof agent?.session === 'function',
    'createHandler() requires an Agent. Call build() on the builder first.',
  );
  const config = resolveConfig(options);
  const space = { agent: agent as Agent, namespace: config.namespace ?? agent.name };
  const list = new ChatList(space);
  const approvalIndex = new ApprovalIndex(space, config);
  const runs = new RunService(config, list, approvalIndex);
  const messages = new MessageService(config, runs);
  const approvals = new ApprovalService(
    space,
    config,
    approvalIndex,
    new ResolutionService(config, runs, approvalIndex),
  );
  const loadChat = ({ user, id }: RouteInput) => Chat.load(space, { userId: user.id, chatId: id });
  const readBody = ({ request }: RouteInput) => readJsonObject(request, config.maxBodyBytes);

  async function postChat(input: RouteInput): Promise<Response> {
    const { user } = input;
    const request = parseChatRequest(await readBody(input), user, config);
    const chat = await loadChat({ ...input, id: request.chatId });
    const sink = createUiStream();
    if ('userMessage' in request) await messages.submitMessage(chat, request.userMessage, { user, sink });
    else if (
      !(await approvals.respondInChat(chat, await chat.loadTranscript(), request, { user, sink, calls: request.calls }))
    )
      throw createNotPendingError();
    return sink.toResponse();
  }

  async function resumeStream(input: RouteInput): Promise<Response> {
    const chat = await loadChat(input);
    if (!(await takeResumableReply(chat))) return createEmptyResponse();
    const sink = createUiStream();
    messages.followRun(chat, { user: input.user, sink });
    return sink.toResponse();
  }

  async function streamUpdates(input: RouteInput): Promise<Response> {
    const chat = await loadChat(input);
    const sink = new EventStream();
    void writeUpdates(agent.memory, chat, sink)
      .catch((error) => config.onError(error, chat.identity))
      .finally(() => sink.end());
    return sink.toResponse();
  }

  async function patchChat(input: RouteInput): Promise<object> {
    const title = parseTitle(await readBody(input));
    return list.setTitle(await loadChat(input), title);
  }

  async function deleteChat(userId: string, chatId: string): Promise<void> {
    const chat = await Chat.load(space, { userId, chatId });
    const pendingApprovals = await chat.delete();
    await list.setUpdatedAt(chat.identity, undefined, chat.record?.updatedAt);
    for (const approval of pendingApprovals) await approvalIndex.remove(getRequester(chat, approval), approval);
  }

  // The first match wins, so a path that is longer than `/chat/ID` precedes it.
  const routes: readonly Route<RouteInput>[] = [
    ['POST', /\/chat\/?$/, postChat],
    [
      'POST',
      /\/ag-ui\/?$/,
      async (input) => serveAgUiRun({ space, config, messages, approvals }, input.user, await readBody(input)),
    ],
    ['GET', /\/chat\/([^/]+)\/messages$/, async (input) => loadHistory(await loadChat(input))],
    ['GET', /\/chat\/([^/]+)\/stream$/, resumeStream],
    ['GET', /\/chat\/([^/]+)\/updates$/, streamUpdates],
    ['POST', /\/chat\/([^/]+)\/stop$/, async (input) => ({ stopped: await (await loadChat(input)).stop() })],
    ['GET', /\/chat\/?$/, ({ user, url }) => list.listChats(user.id, parsePageRequest(url))],
    ['PATCH', /\/chat\/([^/]+)$/, patchChat],
    ['DELETE', /\/chat\/([^/]+)$/, ({ user, id }) => deleteChat(user.id, id).then(createEmptyResponse)],
    [
      'GET',
      /\/approvals\/?$/,
      ({ user, url }) => approvals.listApprovals(user, parsePageRequest(url), url.searchParams.get('own') === 'true'),
    ],
    [
      'POST',
      /\/approvals\/([^/]+)$/,
      async (input) => approvals.decideApproval(input.user, input.id, parseClientDecision(await readBody(input))),
    ],
  ];

  const handleRequest: Handler = async (request) => {
    let user: User | undefined;
    try {
      const url = new URL(request.url);
      const [, path, handleRoute] = findRoute(routes, request.method, url.pathname);
      assertSameOriginPost(request, url);
      const authenticated = await config.authenticate(request);
      if (!authenticated) throw new HttpError(401, 'unauthenticated', 'Sign in first.');
      user = parseUser(authenticated);
      const result = await handleRoute({ request, url, user, id: parsePathId(path, url.pathname) });
      return result instanceof Response ? result : createJsonResponse(result);
    } catch (error) {
      if (error instanceof HttpError) return error.toResponse();
      config.onError(error, { userId: user?.id });
      return new HttpError(500, 'internal', GENERIC_ERROR).toResponse();
    }
  };
  const getSession = async (userId: string, chatId: string) =>
    agent.session((await Chat.load(space, { userId, chatId })).session.id);
  return Object.assign(handleRequest, { getSession, deleteChat });
}
