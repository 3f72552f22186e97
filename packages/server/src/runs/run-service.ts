import {
  type AgentEvent,
  type AnyTool,
  KeelsonError,
  type Run,
  type RunOptions,
  type RunState,
  type UserMessage,
} from '@keelson/core';
import { TURN_HOOKS, type TurnHooks } from '@keelson/core/extend';
import type { ApprovalIndex } from '../chats/approval-index.ts';
import type { Chat } from '../chats/chat.ts';
import type { ChatList } from '../chats/chat-list.ts';
import { endsInResponse } from '../chats/chat-record.ts';
import { HttpError } from '../http/errors.ts';
import type { ChunkSink } from '../http/event-stream.ts';
import type { HandlerConfig, User } from '../http/options.ts';
import { unwrapEvent } from '../ui-stream/activity.ts';
import { toFailureCode } from '../ui-stream/failures.ts';
import { type ClientCalls, UiStreamWriter } from '../ui-stream/stream-writer.ts';
import { countTurns } from '../ui-stream/ui-messages.ts';
import type { StopGate } from './stop-gate.ts';
import { recordRunEnd, recordRunStart, type TurnStart } from './turn-recorder.ts';

const MAX_REQUESTS_PER_SESSION = 8;

/** The client that a reply is streamed to. */
export interface Client {
  readonly user: User;
  readonly sink: ChunkSink;
  /** The tools that the client declared, and answers. */
  readonly tools?: readonly AnyTool[];
  /** Set if the client continues a message that it has. */
  readonly calls?: ClientCalls;
}

export interface RunPlan extends TurnStart {
  readonly context: unknown;
  readonly isRetry?: boolean;
  readonly stopGate?: StopGate;
  /** Called under the lease. Returns whether the log already has the message of the run. */
  isRepeated?(run: RunState): boolean;
  /**
   * Awaited before the guarded `message` is stored, and may throw to prevent that. If set, the start of the run is
   * recorded only afterwards, in the epoch that the chat then has.
   */
  acceptMessage?(message: UserMessage): Promise<void>;
  start(options: RunOptions): Run;
}

/** Executes the runs of chats. Everything that another process needs is in the store. */
export class RunService {
  readonly #config: HandlerConfig;
  readonly #list: ChatList;
  readonly #approvalIndex: ApprovalIndex;
  /** By session id. It only limits the resources that one chat holds in this process. */
  readonly #requestCounts = new Map<string, number>();

  constructor(config: HandlerConfig, list: ChatList, approvalIndex: ApprovalIndex) {
    this.#config = config;
    this.#list = list;
    this.#approvalIndex = approvalIndex;
  }

  /**
   * Runs `produce` in the background, and ends the client's stream with its outcome. The returned promise never rejects,
   * and resolves to the error if the request was at fault.
   */
  startReply(
    chat: Chat,
    client: Client,
    produce: (writer: UiStreamWriter) => Promise<void>,
  ): Promise<HttpError | undefined> {
    const { id } = chat.session;
    const count = this.#requestCounts.get(id) ?? 0;
    if (count >= MAX_REQUESTS_PER_SESSION)
      throw new HttpError(429, 'busy', `${count} replies are due in this chat. Wait for them, or stop them.`);
    this.#requestCounts.set(id, count + 1);
    const completion = this.writeReply(chat, client, produce).finally(() => {
      const remainingCount = (this.#requestCounts.get(id) ?? 1) - 1;
      if (remainingCount > 0) this.#requestCounts.set(id, remainingCount);
      else this.#requestCounts.delete(id);
    });
    this.#config.waitUntil(completion.then(() => {}));
    return completion;
  }

  /** `startReply` for a producer that starts no run. */
  async writeReply(
    chat: Chat,
    { sink, calls }: Client,
    produce: (writer: UiStreamWriter) => Promise<void>,
  ): Promise<HttpError | undefined> {
    const writer = new UiStreamWriter(sink, () => chat.loadTranscript(), calls);
    try {
      await produce(writer);
      writer.finish();
    } catch (error) {
      if (error instanceof HttpError) {
        writer.reject(error);
        return error;
      }
      const code = toFailureCode(error);
      if (code !== 'stopped' && code !== 'session_busy') this.#config.onError(error, chat.identity);
      writer.fail(code);
    }
    return undefined;
  }

  /** Starts one run, and writes its events. Returns false if it executed nothing, because another run had its message. */
  async executeRun(chat: Chat, client: Client, writer: UiStreamWriter, plan: RunPlan): Promise<boolean> {
    const { context, stopGate, acceptMessage } = plan;
    const reportError = (error: unknown) => this.#config.onError(error, chat.identity);
    let runState: RunState | undefined;
    let isRepeated = false;
    let initialLog: RunState['messages'] = [];
    const hooks: TurnHooks = {
      beforeInput:
        acceptMessage &&
        (async (message) => {
          await acceptMessage(message);
          const { context, runId } = runState as RunState;
          const start = { ...plan, epoch: chat.record?.epoch };
          await recordRunStart(chat, this.#list, { messages: initialLog, context, runId }, start);
        }),
      tools: client.tools,
      beforeStop: stopGate?.waitUntilOpen,
      beforeSuspend: async (record) => {
        if (!record.kind) await this.#approvalIndex.add({ id: chat.identity.userId, context }, record);
      },
      wrapTurn: async (run, next) => {
        isRepeated = plan.isRepeated?.(run) ?? false;
        // Continuing the turn here would restart one that was stopped or has failed.
        if (isRepeated && !endsInResponse(run.messages))
          throw new KeelsonError('aborted', 'Another run has already taken the message with this id.');
        if (isRepeated) return next();
        if (!acceptMessage) await recordRunStart(chat, this.#list, run, plan);
        runState = run;
        const log = run.messages;
        initialLog = log;
        writer.beginRun(log, countTurns(log) + (plan.newMessage ? 1 : 0));
        const recordEnd = (outcome: Parameters<typeof recordRunEnd>[2]) =>
          recordRunEnd(chat, run, outcome, plan.isRetry ?? false).catch(reportError);
        try {
          if (!plan.newMessage && !writer.isStarted) writer.writeStoredParts(await chat.loadTranscript(log));
          const result = await next();
          await recordEnd({ result });
          return result;
        } catch (error) {
          await recordEnd({ error });
          throw error;
        }
      },
    };
    try {
      for await (const event of plan.start({ context, [TURN_HOOKS]: hooks } as RunOptions).events()) {
        if (!runState) continue;
        stopGate?.observeEvent(event);
        if (event.type === 'tool-result' || event.type === 'subagent-event')
          this.#reportToolError(chat, runState, event);
        // Exiting the loop would abort the run, so a failed read for the stream is only reported.
        const writing = writer.writeEvent(event);
        if (writing) await writing.catch(reportError);
      }
    } catch (error) {
      if (!isRepeated) throw error;
    } finally {
      stopGate?.open();
    }
    return !isRepeated;
  }

  /** A rejection, an expiry and an error that the client submitted are not failures of the application. */
  #reportToolError(chat: Chat, run: RunState, outerEvent: AgentEvent): void {
    const event = unwrapEvent(outerEvent);
    if (event.type !== 'tool-result' || !event.result.isError || run.signal.aborted) return;
    const { approvalId, inputRequestId, outcome, content } = event.result;
    if (inputRequestId !== undefined || (approvalId !== undefined && outcome === 'not-run')) return;
    const error = new KeelsonError('tool_failed', `The call to "${event.call.name}" failed. ${content}`);
    this.#config.onError(error, chat.identity);
  }
}
