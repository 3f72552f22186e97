import {
  type Approval,
  type Decision,
  type InputRequest,
  KeelsonError,
  type Run,
  type RunOptions,
  toolResult,
} from '@keelson/core';
import { type ApprovalIndex, getRequester } from '../chats/approval-index.ts';
import type { Chat } from '../chats/chat.ts';
import type { ToolAnswer } from '../http/chat-request.ts';
import { HttpError } from '../http/errors.ts';
import type { HandlerConfig } from '../http/options.ts';
import type { Client, RunService } from '../runs/run-service.ts';
import { StopGate } from '../runs/stop-gate.ts';
import type { Transcript } from '../ui-stream/ui-messages.ts';

export type Resolution =
  | { readonly record: Approval; readonly decision: Decision }
  | { readonly record: InputRequest; readonly answer: ToolAnswer };

const NOT_PENDING_CODES = [
  'approval_decided',
  'approval_expired',
  'approval_not_found',
  'input_submitted',
  'input_expired',
  'input_not_found',
];

export const createNotPendingError = () =>
  new HttpError(409, 'not_pending', 'This call has already been decided or answered, or has expired.');

/** Applies decisions and tool answers. The caller is responsible for authorization. */
export class ResolutionService {
  readonly #config: HandlerConfig;
  readonly #runs: RunService;
  readonly #index: ApprovalIndex;

  constructor(config: HandlerConfig, runs: RunService, index: ApprovalIndex) {
    this.#config = config;
    this.#runs = runs;
    this.#index = index;
  }

  /** Each call continues in the context of the run that requested it, not in that of `client.user`. */
  startReply(
    chat: Chat,
    transcript: Transcript,
    resolutions: readonly Resolution[],
    client: Client,
  ): Promise<HttpError | undefined> {
    const epoch = chat.record?.epoch;
    const requesters = resolutions.map(({ record }) => getRequester(chat, record));
    const { userId } = chat.identity;
    const protectedIds = transcript.unfinishedApprovals
      .filter(({ decision }) => decision?.by !== userId)
      .map(({ id }) => id);
    return this.#runs.startReply(chat, client, async (writer) => {
      for (const [index, resolution] of resolutions.entries()) {
        const { record } = resolution;
        const requester = requesters[index] as (typeof requesters)[number];
        const gatedIds = client.user.id === userId ? protectedIds : [...protectedIds, record.id];
        const stopGate = gatedIds.length > 0 ? new StopGate(gatedIds) : undefined;
        const start = (options: RunOptions) => startRun(chat, resolution, client.user.id, options);
        await this.#runs
          .executeRun(chat, client, writer, { epoch, context: requester.context, stopGate, start })
          .catch((error) => this.#throwResolutionError(chat, resolution, error));
        if ('decision' in resolution) await this.#index.remove(requester, record);
      }
    });
  }

  /** Throws an `HttpError` if the resolution caused `error`, and otherwise rethrows `error`. */
  async #throwResolutionError(chat: Chat, resolution: Resolution, error: unknown): Promise<never> {
    const code = KeelsonError.is(error) ? error.code : '';
    if (NOT_PENDING_CODES.includes(code)) throw createNotPendingError();
    if (code !== 'invalid_input' && code !== 'guard_denied') throw error;
    const pending = await ('decision' in resolution ? chat.session.approvals() : chat.session.inputRequests());
    if (!pending.some(({ id }) => id === resolution.record.id)) throw error;
    this.#config.onError(error, chat.identity);
    throw 'decision' in resolution
      ? new HttpError(422, 'bad_arguments', 'The tool or a guard refused these arguments. The approval stays open.')
      : new HttpError(422, 'bad_output', 'The output does not fit the schema of the tool. The call stays open.');
  }
}

function startRun({ session }: Chat, resolution: Resolution, by: string, options: RunOptions): Run {
  const { id } = resolution.record;
  if ('answer' in resolution) {
    const { answer } = resolution;
    const result = 'errorText' in answer ? toolResult({ content: answer.errorText, isError: true }) : answer.output;
    return session.submitResult(id, result, options);
  }
  const { approved, reason, arguments: editedArguments } = resolution.decision;
  return approved
    ? session.approve(id, { ...options, by, arguments: editedArguments })
    : session.reject(id, { ...options, by, reason });
}
