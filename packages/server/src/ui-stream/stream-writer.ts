import type { AgentEvent, EventOf, Message, ToolCall } from '@keelson/core';
import type { HttpError } from '../http/errors.ts';
import type { Chunk, ChunkSink } from '../http/event-stream.ts';
import { createProgressChunk, type SubagentActivity, unwrapEvent, updateActivity } from './activity.ts';
import { CallIdAllocator } from './call-ids.ts';
import { createFailureMetadata, type FailureCode } from './failures.ts';
import { createOutputChunk, createPartChunks, createToolChunks } from './part-chunks.ts';
import { toSourcePart } from './source-parts.ts';
import { createErrorOutput, type ToolOutput, type ToolPart, toToolOutput } from './tool-parts.ts';
import { createHandoffPart, formatAssistantMessageId, type Transcript, type UiPart } from './ui-messages.ts';

/** The calls of the message that a client continues, by id: whether the client has the server's output. */
export type ClientCalls = ReadonlyMap<string, boolean>;

const formatState = (part: ToolOutput | Partial<ToolPart>): string => {
  const { state, resultProviderMetadata, providerExecuted = true } = part as ToolPart;
  return `${state}/${resultProviderMetadata?.keelson.outcome}/${providerExecuted}`;
};
const RUNNING_STATE = formatState({ state: 'input-available' });

const isPendingCall = (part: UiPart) =>
  'toolCallId' in part && (part.state === 'approval-requested' || !part.providerExecuted);

/**
 * Writes one assistant message as chunks of the AI SDK's UI message stream. Model output comes from run events. The
 * state of suspended calls comes from the store, so that it is always the same as in the history.
 */
export class UiStreamWriter {
  readonly #sink: ChunkSink;
  readonly #loadTranscript: () => Promise<Transcript>;
  readonly #clientCalls: ClientCalls | undefined;
  /** By call id: the state that the client has. */
  readonly #sentStates = new Map<string, string>();
  /** By the model's call id: the calls of the current step that have no result. */
  readonly #runningCalls = new Map<string, string>();
  /** By call id: the names of the calls whose arguments are being streamed. */
  #streamingCalls: Map<string, string> | undefined;
  #activities: Map<string, SubagentActivity> | undefined;
  #log: readonly Message[] = [];
  #callIds: CallIdAllocator | undefined;
  /** The turn of the message, and the turn that the events belong to. Steering makes them differ. */
  #turn = 0;
  #eventTurn = 0;
  #isStarted = false;
  /** A step stays open after the model response, while its tools run. */
  #stepState: 'none' | 'streaming' | 'responded' = 'none';
  #openPart: { readonly kind: 'text' | 'reasoning'; readonly id: string } | undefined;
  #partCount = 0;
  #sourceCount = 0;
  #finishReason = 'stop';

  /** With `clientCalls`, the client extends a message that it has. Otherwise it builds one from the start. */
  constructor(sink: ChunkSink, loadTranscript: () => Promise<Transcript>, clientCalls?: ClientCalls) {
    this.#sink = sink;
    this.#loadTranscript = loadTranscript;
    this.#clientCalls = clientCalls;
  }

  get isStarted(): boolean {
    return this.#isStarted;
  }

  /** Prepares for the events of a run that starts at the end of `log`, in `eventTurn`. Only those of `turn` are written. */
  beginRun(log: readonly Message[], eventTurn: number, turn = eventTurn): void {
    this.#log = log;
    this.#callIds = undefined;
    this.#eventTurn = eventTurn;
    this.#turn = turn;
  }

  /** Makes the turn that the next `user-message` event starts the one that is written. */
  selectNextTurn(): void {
    this.#turn = this.#eventTurn + 1;
  }

  /** Writes the stored parts of the turn that the client lacks. It does nothing once the message has started. */
  writeStoredParts(transcript: Transcript): void {
    if (this.#isStarted) return;
    const parts = transcript.turns[this.#turn - 1]?.parts ?? [];
    this.#sourceCount = parts.filter((part) => 'sourceId' in part).length;
    if (parts.some(isPendingCall)) this.#finishReason = 'tool-calls';
    if (parts.length > 0 || this.#clientCalls) this.#startMessage();
    for (const [index, part] of this.#clientCalls ? [] : parts.entries()) {
      if ('toolCallId' in part) this.#sentStates.set(part.toolCallId, formatState(part));
      for (const chunk of createPartChunks(part, index)) this.#sink.push(chunk);
    }
    for (const [toolCallId, hasOutput] of this.#clientCalls ?? []) {
      const part = transcript.partsByCallId.get(toolCallId);
      if (part)
        this.#sentStates.set(toolCallId, hasOutput || !part.state.startsWith('output-') ? formatState(part) : '');
    }
  }

  /** Returns a promise if it reads the store, which the caller must await before the next event. */
  writeEvent(event: AgentEvent): Promise<void> | undefined {
    if (event.type === 'user-message') return this.#advanceTurn();
    if (this.#eventTurn !== this.#turn) {
      this.#skipEvent(event);
      return undefined;
    }
    switch (event.type) {
      case 'text-delta':
      case 'reasoning-delta':
        this.#sink.push({ type: event.type, id: this.#ensurePart(event.type), delta: event.text });
        break;
      case 'tool-input-delta':
        this.#writeInputDelta(event);
        break;
      case 'step':
        this.#startStep();
        this.#endPart();
        this.#stepState = 'responded';
        break;
      case 'tool-call':
        // A call before the first step is a stored call that is being resumed.
        if (this.#stepState !== 'none') this.#writeCall(event.call);
        break;
      case 'tool-progress':
      case 'subagent-event':
        this.#writeActivity(event);
        break;
      case 'tool-result':
        return this.#writeResult(event);
      case 'handoff':
        this.#startMessage();
        this.#sink.push(createHandoffPart(event.to));
        break;
      case 'finish':
        return this.#writeRunEnd(event);
    }
    return undefined;
  }

  finish(): void {
    this.#endStep();
    this.#sink.push({ type: 'finish', finishReason: this.#finishReason });
    this.#sink.end();
  }

  fail(code: FailureCode): void {
    const messageMetadata = createFailureMetadata(code);
    this.#endStep();
    if (this.#isStarted) this.#sink.push({ type: 'message-metadata', messageMetadata });
    this.#sink.push(
      code === 'stopped' ? { type: 'abort' } : { type: 'error', errorText: messageMetadata.keelson.failure.text },
    );
    this.#sink.end();
  }

  reject({ message }: HttpError): void {
    this.#sink.push({ type: 'error', errorText: message });
    this.#sink.end();
  }

  get #allocator(): CallIdAllocator {
    this.#callIds ??= new CallIdAllocator(this.#log);
    return this.#callIds;
  }

  /** A user message that joins the run ends this message, or starts it. */
  async #advanceTurn(): Promise<void> {
    if (this.#eventTurn++ === this.#turn) {
      await this.#reconcileCalls();
      this.finish();
    }
    this.#stepState = 'none';
  }

  /** The calls of another turn still consume ids. */
  #skipEvent(event: AgentEvent): void {
    if (event.type === 'step') this.#stepState = 'responded';
    else if (event.type === 'tool-call' && this.#stepState !== 'none') this.#allocator.allocateId(event.call.id);
  }

  #writeInputDelta({ toolCallId: callId, name: toolName, text }: EventOf<'tool-input-delta'>): void {
    this.#startStep();
    const toolCallId = this.#allocator.peekId(callId);
    this.#streamingCalls ??= new Map();
    if (!this.#streamingCalls.has(toolCallId)) {
      this.#streamingCalls.set(toolCallId, toolName);
      this.#sink.push({ type: 'tool-input-start', toolCallId, toolName, providerExecuted: true });
    }
    this.#sink.push({ type: 'tool-input-delta', toolCallId, inputTextDelta: text });
  }

  #writeCall({ id, name: toolName, arguments: input }: ToolCall): void {
    const toolCallId = this.#allocator.allocateId(id);
    this.#streamingCalls?.delete(toolCallId);
    this.#runningCalls.set(id, toolCallId);
    this.#sentStates.set(toolCallId, RUNNING_STATE);
    this.#sink.push({ type: 'tool-input-available', toolCallId, toolName, input, providerExecuted: true });
  }

  #writeActivity(event: EventOf<'tool-progress' | 'subagent-event'>): void {
    const { id } = event.call;
    const isSameCall = (toolCallId: string) => toolCallId === id || toolCallId.startsWith(`${id}~`);
    const toolCallId = this.#runningCalls.get(id) ?? [...this.#sentStates.keys()].findLast(isSameCall);
    if (toolCallId === undefined) return;
    const inner = unwrapEvent(event);
    let chunk: Chunk | undefined;
    if (inner.type === 'tool-progress') chunk = createProgressChunk(toolCallId, inner.progress);
    else {
      this.#activities ??= new Map();
      const activity = updateActivity(inner, this.#activities.get(toolCallId));
      if (activity) this.#activities.set(toolCallId, activity);
      chunk = activity && { type: 'data-subagent', id: toolCallId, data: { toolCallId, ...activity } };
    }
    if (chunk) this.#sink.push(chunk);
  }

  #writeResult({ call, result }: EventOf<'tool-result'>): Promise<void> | undefined {
    const toolCallId = this.#runningCalls.get(call.id);
    if (toolCallId === undefined) return this.#reconcileCalls();
    const output = toToolOutput(result);
    this.#runningCalls.delete(call.id);
    this.#sentStates.set(toolCallId, formatState(output));
    this.#sink.push(createOutputChunk(toolCallId, output));
    return undefined;
  }

  #writeRunEnd({ result: { status, sources } }: EventOf<'finish'>): Promise<void> | undefined {
    this.#finishReason = status === 'done' ? 'stop' : 'tool-calls';
    const writeSources = () => {
      this.#endStep();
      for (const part of sources.map(toSourcePart).slice(this.#sourceCount)) this.#sink.push({ ...part });
      this.#sourceCount = Math.max(this.#sourceCount, sources.length);
    };
    if (status !== 'done') return this.#reconcileCalls().then(writeSources);
    writeSources();
    return undefined;
  }

  /** Sends the stored state of each call that the client has in another state, and the new calls of its sub-agents. */
  async #reconcileCalls(): Promise<void> {
    if (this.#sentStates.size === 0) return;
    for (const part of (await this.#loadTranscript()).partsByCallId.values()) {
      const sentState = this.#sentStates.get(part.toolCallId);
      const parentId = part.callProviderMetadata?.keelson.parentToolCallId;
      const isVisible = sentState !== undefined || (parentId !== undefined && this.#sentStates.has(parentId));
      if (!isVisible || sentState === formatState(part)) continue;
      this.#sentStates.set(part.toolCallId, formatState(part));
      const isNew = sentState === undefined;
      for (const chunk of createToolChunks(part, isNew, isNew || sentState === RUNNING_STATE)) this.#sink.push(chunk);
    }
  }

  /** Sends the message id with the first content, because a denied input starts no turn and must not consume an id. */
  #startMessage(): void {
    if (this.#isStarted) return;
    this.#isStarted = true;
    this.#sink.push({ type: 'start', messageId: this.#clientCalls ? undefined : formatAssistantMessageId(this.#turn) });
  }

  #startStep(): void {
    if (this.#stepState === 'streaming') return;
    this.#startMessage();
    this.#endStep();
    this.#sink.push({ type: 'start-step' });
    this.#stepState = 'streaming';
  }

  #endStep(): void {
    this.#endPart();
    // The attempt that streamed these arguments failed or was retried.
    for (const toolCallId of this.#streamingCalls?.keys() ?? [])
      this.#sink.push(createOutputChunk(toolCallId, createErrorOutput('not-run')));
    this.#streamingCalls = undefined;
    if (this.#runningCalls.size > 0) this.#runningCalls.clear();
    if (this.#stepState !== 'none') this.#sink.push({ type: 'finish-step' });
    this.#stepState = 'none';
  }

  #ensurePart(deltaType: 'text-delta' | 'reasoning-delta'): string {
    const kind = deltaType === 'text-delta' ? 'text' : 'reasoning';
    if (this.#openPart?.kind !== kind) {
      this.#startStep();
      this.#endPart();
      this.#openPart = { kind, id: `${this.#partCount++}` };
      this.#sink.push({ type: `${kind}-start`, id: this.#openPart.id });
    }
    return this.#openPart.id;
  }

  #endPart(): void {
    if (this.#openPart) this.#sink.push({ type: `${this.#openPart.kind}-end`, id: this.#openPart.id });
    this.#openPart = undefined;
  }
}
