import type { Approval, Decision } from '@keelson/core';
import { type ApprovalEntry, type ApprovalIndex, getRequester } from '../chats/approval-index.ts';
import { Chat, type ChatSpace } from '../chats/chat.ts';
import type { Responses } from '../http/chat-request.ts';
import { GENERIC_ERROR, HttpError } from '../http/errors.ts';
import type { ChunkSink } from '../http/event-stream.ts';
import type { HandlerConfig, User } from '../http/options.ts';
import { loadPage, type PageRequest } from '../http/paging.ts';
import type { Client } from '../runs/run-service.ts';
import type { Transcript } from '../ui-stream/ui-messages.ts';
import { createNotPendingError, type Resolution, type ResolutionService } from './resolution-service.ts';

const createForbiddenError = () => new HttpError(403, 'forbidden', 'You may not decide this approval.');
const createDiscardingSink = (): ChunkSink => ({ signal: new AbortController().signal, push() {}, end() {} });

/** Lists and decides approvals. Every method enforces `canApprove`. */
export class ApprovalService {
  readonly #space: ChatSpace;
  readonly #config: HandlerConfig;
  readonly #index: ApprovalIndex;
  readonly #resolutions: ResolutionService;

  constructor(space: ChatSpace, config: HandlerConfig, index: ApprovalIndex, resolutions: ResolutionService) {
    this.#space = space;
    this.#config = config;
    this.#index = index;
    this.#resolutions = resolutions;
  }

  /** Lists the approvals that `user` requested and, unless `isOwnOnly`, those that `user` may decide. */
  async listApprovals(
    user: User,
    page: PageRequest,
    isOwnOnly: boolean,
  ): Promise<{ approvals: object[]; cursor?: string }> {
    const { canApprove, getApprovalGroup } = this.#config;
    const includesOthers = canApprove !== undefined && !isOwnOnly;
    const entries = await (includesOthers && !getApprovalGroup
      ? this.#index.listAll()
      : this.#index.list(user, includesOthers));
    const { items, cursor } = await loadPage(entries, page, (entry) => this.#toListItem(user, entry));
    return { approvals: items, cursor };
  }

  /** A guard's `reason` is included only if `user` may decide. */
  async #toListItem(user: User, entry: ApprovalEntry): Promise<object | undefined> {
    const approval = await entry.loadApproval();
    const chat = approval && (await Chat.loadBySessionId(this.#space, approval.sessionId));
    if (!chat) return undefined;
    const canDecide = await this.#canDecide(user, chat, approval);
    if (!canDecide && chat.identity.userId !== user.id) return undefined;
    const { id, call, parentCall, reason, requestedAt, expiresAt } = approval;
    return {
      id,
      ...chat.identity,
      call,
      parentCall,
      reason: canDecide ? reason : undefined,
      requestedAt,
      expiresAt,
      canDecide,
    };
  }

  /** Resolves when the run ends. The response of the agent is added to the chat, and not returned. */
  async decideApproval(user: User, id: string, decision: Decision): Promise<object> {
    const createNotFoundError = () =>
      new HttpError(404, 'not_found', 'No such approval is waiting. It may have been decided, or have expired.');
    const approval = await this.#space.agent.approval(id);
    const chat = approval && (await Chat.loadBySessionId(this.#space, approval.sessionId));
    if (!chat) throw createNotFoundError();
    if (!(await this.#canDecide(user, chat, approval)))
      throw chat.identity.userId === user.id ? createForbiddenError() : createNotFoundError();
    const client = { user, sink: createDiscardingSink(), calls: new Map() };
    const error = await this.#resolutions.startReply(
      chat,
      await chat.loadTranscript(),
      [{ record: approval, decision }],
      client,
    );
    if (error) throw error;
    // The decision remains stored even if the run failed afterwards, so the status is read from the store.
    const { suspensions, partsBySuspensionId } = await chat.loadTranscript();
    const status = suspensions.approvals.find((other) => other.id === id)?.status;
    if (status === 'pending') throw new HttpError(503, 'not_decided', GENERIC_ERROR);
    if (status !== (decision.approved ? 'approved' : 'rejected')) throw createNotPendingError();
    const { state, errorText } = partsBySuspensionId.get(id) ?? {};
    return { id, status, state, errorText };
  }

  /** Applies those of `responses` that are pending in the user's own chat. Returns false if there are none. */
  async respondInChat(
    chat: Chat,
    transcript: Transcript,
    { decisions, answers, canceledIds }: Responses,
    client: Client,
  ): Promise<boolean> {
    // Read after the suspensions, the record has the context of each.
    const latest = await chat.reload();
    if (latest.session.id !== chat.session.id) return false;
    const resolutions: Resolution[] = [];
    for (const record of transcript.pendingInputRequests) {
      const answer = answers.get(transcript.partsBySuspensionId.get(record.id)?.toolCallId ?? '');
      if (answer) resolutions.push({ record, answer });
    }
    for (const record of transcript.pendingApprovals) {
      const decision = decisions.get(record.id);
      if (!decision && !canceledIds?.includes(record.id)) continue;
      if (await this.#canDecide(client.user, latest, record))
        resolutions.push({ record, decision: decision ?? { approved: false } });
      else if (decision) throw createForbiddenError();
    }
    if (resolutions.length > 0) void this.#resolutions.startReply(latest, transcript, resolutions, client);
    return resolutions.length > 0;
  }

  async #canDecide(user: User, chat: Chat, approval: Approval): Promise<boolean> {
    const { canApprove, getApprovalGroup } = this.#config;
    const requester = getRequester(chat, approval);
    if (getApprovalGroup && requester.id !== user.id) {
      const group = getApprovalGroup(user);
      if (group === undefined || group !== getApprovalGroup(requester)) return false;
    }
    return (await canApprove?.(user, { ...approval, ...chat.identity, context: requester.context })) === true;
  }
}
