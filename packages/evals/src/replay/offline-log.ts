import {
  type AssistantMessage,
  type Completion,
  KeelsonError,
  type Message,
  NO_USAGE,
  type RunState,
  startsTurn,
  type ToolCall,
  type ToolMessage,
  type ToolResultData,
  type UserMessage,
} from '@keelson/core';
import { isFirstMessageOfTurn, parseJson, type TurnEndingRecord } from '@keelson/core/extend';
import { type IndexedCall, isLateResult, toResultData } from './call-index.ts';
import { compareMessages, compareResults, summarizeMessage } from './compare-messages.ts';
import type { Divergence } from './divergence.ts';
import { type LogSource, ReplayedLog } from './replayed-log.ts';
import { findDenyingGuardName, isBlockedResult, isTruncatedCallResult } from './stored-texts.ts';

/** The code of the error that ends a run at the point where the recorded run ended without a response. */
export const END_OF_RUN = 'replay_end_of_run';

const isFinalResponse = (message: Message | undefined): message is AssistantMessage =>
  message?.role === 'assistant' && !message.toolCalls?.length && !message.paused;

const isOutputCorrection = (log: readonly Message[], position: number) =>
  (log[position] as UserMessage | undefined)?.marker === 'correction' && isFinalResponse(log[position - 1]);

/**
 * Whether a replay must store the message at `position`, in the recorded order. The results of one step are in the order
 * in which they ended. Hints, and the notes about responses that were not stored, only affect the model.
 */
function isOrdered(log: readonly Message[], position: number): boolean {
  const message = log[position] as Message;
  return (
    message.role === 'assistant' || startsTurn(message) || isLateResult(message) || isOutputCorrection(log, position)
  );
}

/** Returns a call as the model wrote it, so that the replay resolves it through today's dispatcher. */
const toModelCall = (call: ToolCall): ToolCall =>
  call.via === undefined || call.unreadable
    ? call
    : { id: call.id, name: call.via, arguments: { name: call.name, arguments: call.arguments } };

/** Answers model calls from the recording, and diverges at the first stored message that differs from it. */
export class OfflineLog extends ReplayedLog {
  /** The position of the next ordered message of the recording, or its length. */
  position = -1;
  /** Set if the schema of the run is inferred. A fork or a crash can have cut the log before a correction. */
  allowsExtraCorrection = false;
  /** The position of the last ordered message that the replay has stored. */
  #previousPosition = -1;
  readonly #endings: Map<number, TurnEndingRecord['ending']>;
  /** A changed call is reported with its result, which has the reason if the call was blocked. */
  #callDivergence: (Divergence & { readonly call: IndexedCall }) | undefined;
  #hasEndedWithoutResponse = false;

  constructor(source: LogSource) {
    super(source);
    this.#endings = new Map(source.recording.turnEndings.map(({ messageCount, ending }) => [messageCount, ending]));
    this.#advance();
  }

  get nextMessage(): Message | undefined {
    return this.recorded.messages[this.position];
  }

  /** Whether the next recorded message was the first one of a run that continued the turn. */
  get isAtRunStart(): boolean {
    for (let position = this.#previousPosition; position < this.position; position++) {
      const message = this.recorded.messages[position] as ToolMessage | undefined;
      const isResolution = message?.approvalId ?? message?.inputRequestId ?? message?.subagentId;
      if (isResolution || this.#endings.has(position + 1)) return true;
    }
    return false;
  }

  get isAtCorrection(): boolean {
    return isOutputCorrection(this.recorded.messages, this.position);
  }

  /** Whether the next final response before `end` is JSON or was corrected, which shows that its run had a schema. */
  expectsStructuredOutput(end: number): boolean {
    const { messages } = this.recorded;
    for (let position = this.position; position < end; position++) {
      const message = messages[position] as Message;
      if (isOutputCorrection(messages, position)) return true;
      if (isFinalResponse(message))
        return isOutputCorrection(messages, position + 1) || parseJson(message.content) !== undefined;
      if (position > this.position && isLateResult(message)) break;
    }
    return false;
  }

  /** Returns the steering inputs that the recorded turn received after the step that has just ended. */
  listSteeringInputs(): UserMessage[] {
    const inputs: UserMessage[] = [];
    for (let position = this.position; (this.recorded.messages[position] as UserMessage)?.steered; position++)
      inputs.push(this.recorded.messages[position] as UserMessage);
    return inputs;
  }

  /** Throws `END_OF_RUN` if the recorded run got no further response. */
  answerModelCall(run: RunState): Completion {
    const { nextMessage: response, position } = this;
    const isNewRun = !this.source.parent && run.step > 0 && this.isAtRunStart;
    if (response?.role !== 'assistant' || isNewRun) {
      const isStopped = this.#endings.get(position) === 'stop-condition';
      if (isStopped && this.replayed.messages.at(-1)?.role === 'tool')
        this.#failAtNextMessage('the agent calls the model, and stopWhen() ended the recorded run');
      this.#hasEndedWithoutResponse = true;
      throw new KeelsonError(END_OF_RUN, 'The recorded run ended here.');
    }
    const { content, reasoning, sources, providerData, paused } = response;
    const toolCalls = response.toolCalls?.map(toModelCall);
    // After a crash, recovery can run a complete call of a truncated response.
    const results = this.recorded.listCalls(position).flatMap(({ toolMessage }) => toolMessage ?? []);
    const isTruncated = results.some(isTruncatedCallResult) && results.every(({ outcome }) => outcome);
    return {
      message: { role: 'assistant', content, reasoning, toolCalls, sources, providerData },
      finishReason: isTruncated ? 'length' : paused ? 'paused' : toolCalls?.length ? 'tool_calls' : 'stop',
      usage: NO_USAGE,
    };
  }

  /**
   * Returns the next recorded messages that no run of the replay stores: placeholders whose input failed to be stored,
   * and the late result of a call that the replay has answered at once, such as a prompt or a sub-agent without a log.
   */
  takeUnreproducibleMessages(): Message[] {
    const { nextMessage, position, replayed } = this;
    const isAwaited = (call: IndexedCall) => this.getRecordedCall(call).result?.position === position;
    if (!nextMessage || isFirstMessageOfTurn(nextMessage) || replayed.openCalls.values().some(isAwaited)) return [];
    const placeholders = replayed.unansweredCalls.flatMap((call) => this.getRecordedCall(call).toolMessage ?? []);
    for (const placeholder of placeholders) replayed.addMessage(placeholder);
    if (!isLateResult(nextMessage)) return placeholders;
    replayed.messages.push(nextMessage);
    this.#advance();
    return [...placeholders, nextMessage];
  }

  /** Diverges unless the replay has stored every ordered message before `end`. */
  assertReached(end: number, cause: unknown): void {
    if (this.#callDivergence) this.fail(this.#callDivergence);
    if (this.position < end) this.#failAtNextMessage('the replay did not store this message', cause);
  }

  protected matchCall({ index }: IndexedCall): IndexedCall | undefined {
    return this.recorded.findCall({ position: this.position, index });
  }

  protected describeUnrecordedCall(): Divergence {
    return this.#callDivergence as Divergence;
  }

  protected createSubagentLog(source: LogSource): ReplayedLog {
    return new OfflineLog(source);
  }

  /** The sub-agent's own log has been compared, and its result is derived from that. */
  protected selectSubagentResult(replayed: ToolResultData, recorded: ToolResultData): ToolResultData {
    if (replayed.outcome === 'waiting') return replayed;
    const hasFailed = replayed.isError && !this.#hasEndedWithoutResponse;
    this.assertReached(this.recorded.messages.length, hasFailed ? replayed.content : undefined);
    if (!replayed.isError || recorded.isError) return recorded;
    if (hasFailed) return replayed;
    return this.#failAtNextMessage('the sub-agent calls the model, and its recorded run had ended');
  }

  protected checkMessage(message: Message, answered: IndexedCall | undefined): void {
    const deferred = this.#callDivergence;
    if (deferred && (answered === deferred.call || !answered)) {
      const isBlocked = answered && message.role === 'tool' && message.outcome === 'not-run';
      this.fail(
        isBlocked ? { ...deferred, reason: `the call is blocked: ${JSON.stringify(message.content)}` } : deferred,
      );
    }
    const { messages } = this.replayed;
    if (answered) this.#checkResult(message as ToolMessage | UserMessage, answered);
    else if (isOrdered(messages, messages.length - 1)) this.#checkOrderedMessage(message);
  }

  #checkOrderedMessage(message: Message): void {
    const { position } = this;
    if ((message as UserMessage).marker === 'correction' && this.allowsExtraCorrection && !this.isAtCorrection) return;
    const difference = compareMessages(this.nextMessage, message, position);
    if (difference) {
      const subject = message.role === 'assistant' ? 'response' : startsTurn(message) ? 'input' : undefined;
      const reason = subject ? `the ${subject} differs` : 'the response does not fit the schema';
      const index = Number(/toolCalls\[(\d+)\]\.(?:arguments|needs)/.exec(difference.path)?.[1]);
      const call = this.replayed.findCall({ position: this.replayed.messages.length - 1, index });
      if (!call) this.fail({ ...difference, position, reason });
      this.#callDivergence = { ...difference, position, reason: `the call to ${call.call.name} differs`, call };
    }
    this.#advance();
  }

  #checkResult(message: ToolMessage | UserMessage, call: IndexedCall): void {
    const recordedCall = this.getRecordedCall(call);
    const { toolMessage, result, suspensions } = recordedCall;
    const hasStarted = this.hasSubagentRecording(recordedCall) || suspensions.some((record) => 'prompt' in record);
    if (!result && hasStarted && isBlockedResult(toResultData(message))) {
      const { position, index } = recordedCall;
      const reason = `the call to ${call.call.name} is blocked, and had started in the recording`;
      const path = `messages[${position}].toolCalls[${index}]`;
      this.fail({ reason, position, path, expected: undefined, actual: toResultData(message).content });
    }
    if (!result || (message.outcome === 'waiting' && toolMessage?.outcome === 'waiting')) return;
    const { position } = result;
    const difference = compareResults(result.message, message, position);
    if (difference) this.fail({ ...difference, position, reason: `the result of ${call.call.name} differs` });
    // What a guard denied is not stored, so the guard cannot check it again.
    const guardName = findDenyingGuardName(toResultData(result.message));
    if (guardName !== undefined && !this.source.scope.guardNames.has(guardName)) {
      const reason = `the agent does not have the guard "${guardName}", which denied the call to ${call.call.name} or its result`;
      const expected = toResultData(result.message).content;
      this.fail({ reason, position, path: `messages[${position}].content`, expected, actual: undefined });
    }
    if (message.role === 'user' && position === this.position) this.#advance();
  }

  #failAtNextMessage(reason: string, cause?: unknown): never {
    const { position } = this;
    const expected = summarizeMessage(this.nextMessage);
    return this.fail({ reason, position, path: `messages[${position}]`, expected, actual: undefined, cause });
  }

  #advance(): void {
    const { messages } = this.recorded;
    this.#previousPosition = this.position;
    do this.position++;
    while (this.position < messages.length && !isOrdered(messages, this.position));
    this.position = Math.min(this.position, messages.length);
  }
}
