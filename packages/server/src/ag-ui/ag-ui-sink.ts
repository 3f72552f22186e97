import type { Approval } from '@keelson/core';
import { GENERIC_ERROR, HttpError } from '../http/errors.ts';
import type { Chunk, ChunkSink } from '../http/event-stream.ts';
import type { ToolPart } from '../ui-stream/tool-parts.ts';
import type { Transcript } from '../ui-stream/ui-messages.ts';
import type { AgUiRequest } from './ag-ui-request.ts';
import { toResultMessage } from './snapshot.ts';

const DECISION_SCHEMA = {
  type: 'object',
  properties: { approved: { type: 'boolean' }, reason: { type: 'string' }, arguments: { type: 'object' } },
  required: ['approved'],
  additionalProperties: false,
};

interface SinkOptions {
  loadTranscript(): Promise<Transcript>;
  onError(error: unknown): void;
}

/** Translates the chunks of a reply to the events of one AG-UI run. */
export class AgUiSink implements ChunkSink {
  /** Starts a second reply in the same run, once the first has finished. */
  continuation: (() => Promise<void>) | undefined;
  readonly #output: ChunkSink;
  readonly #request: AgUiRequest;
  readonly #options: SinkOptions;
  /** The calls that this run announced, or that the client has. */
  readonly #callIds: Set<string>;
  #messageId = crypto.randomUUID();
  #isTerminated = false;

  constructor(output: ChunkSink, request: AgUiRequest, options: SinkOptions) {
    this.#output = output;
    this.#request = request;
    this.#options = options;
    this.#callIds = new Set(request.calls.keys());
    output.push({ type: 'RUN_STARTED', threadId: request.threadId, runId: request.runId });
  }

  get signal(): AbortSignal {
    return this.#output.signal;
  }

  push(chunk: Chunk): void {
    if (!this.#isTerminated) for (const event of this.#translateChunk(chunk)) this.#output.push(event);
  }

  /** The terminal chunk ends the output, which may require a read of the store. */
  end(): void {}

  #translateChunk(chunk: Chunk): Chunk[] {
    const messageId = this.#messageId;
    const reasoningId = `${messageId}-reasoning`;
    const toolCallId = chunk.toolCallId as string;
    switch (chunk.type) {
      case 'start-step':
        this.#messageId = crypto.randomUUID();
        return [];
      case 'text-start':
        return [{ type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' }];
      case 'text-delta':
        return chunk.delta ? [{ type: 'TEXT_MESSAGE_CONTENT', messageId, delta: chunk.delta }] : [];
      case 'text-end':
        return [{ type: 'TEXT_MESSAGE_END', messageId }];
      case 'reasoning-start':
        return [
          { type: 'REASONING_START', messageId: reasoningId },
          { type: 'REASONING_MESSAGE_START', messageId: reasoningId, role: 'reasoning' },
        ];
      case 'reasoning-delta':
        return chunk.delta ? [{ type: 'REASONING_MESSAGE_CONTENT', messageId: reasoningId, delta: chunk.delta }] : [];
      case 'reasoning-end':
        return ['REASONING_MESSAGE_END', 'REASONING_END'].map((type) => ({ type, messageId: reasoningId }));
      // Streamed arguments are not sent: AG-UI cannot replace them once they are repaired, guarded or retried.
      case 'tool-input-available':
        return this.#announceCall(toolCallId, chunk.toolName, chunk.input);
      case 'tool-output-available':
      case 'tool-output-denied':
      case 'tool-output-error':
        return this.#translateOutput(chunk);
      case 'data-progress':
      case 'data-subagent': {
        const activityType = chunk.type.slice('data-'.length);
        return [
          { type: 'ACTIVITY_SNAPSHOT', messageId: `${activityType}-${chunk.id}`, activityType, content: chunk.data },
        ];
      }
      case 'data-handoff':
        return [{ type: 'CUSTOM', name: 'handoff', value: chunk.data }];
      case 'source-url':
      case 'source-document': {
        const { keelson } = chunk.providerMetadata as { keelson: object };
        return [{ type: 'CUSTOM', name: 'source', value: { url: chunk.url, title: chunk.title, ...keelson } }];
      }
      case 'error':
      case 'abort':
      case 'finish':
        void this.#endReply(chunk);
    }
    return [];
  }

  #announceCall(toolCallId: string, toolCallName: unknown, input: unknown): Chunk[] {
    if (this.#callIds.has(toolCallId)) return [];
    this.#callIds.add(toolCallId);
    return [
      { type: 'TOOL_CALL_START', toolCallId, toolCallName, parentMessageId: this.#messageId },
      { type: 'TOOL_CALL_ARGS', toolCallId, delta: JSON.stringify(input) },
      { type: 'TOOL_CALL_END', toolCallId },
    ];
  }

  #translateOutput({ type, providerMetadata: resultProviderMetadata, ...fields }: Chunk): Chunk[] {
    const result = toResultMessage({
      ...fields,
      state: type.slice('tool-'.length),
      resultProviderMetadata,
    } as ToolPart);
    if (!result || !this.#callIds.has(result.toolCallId) || this.#request.calls.get(result.toolCallId)) return [];
    const { id: messageId, ...event } = result;
    return [{ type: 'TOOL_CALL_RESULT', messageId, ...event }];
  }

  async #endReply({ type, errorText, finishReason }: Chunk): Promise<void> {
    const { threadId, runId } = this.#request;
    const { continuation } = this;
    try {
      if (continuation && type === 'finish') {
        this.continuation = undefined;
        return await continuation();
      }
      this.#isTerminated = true;
      if (type === 'error') this.#output.push({ type: 'RUN_ERROR', message: errorText });
      else {
        let outcome: object = { type: type === 'abort' ? 'cancelled' : 'success' };
        if (finishReason === 'tool-calls') outcome = this.#createSuspendedOutcome(await this.#options.loadTranscript());
        this.#output.push({ type: 'RUN_FINISHED', threadId, runId, outcome });
      }
    } catch (error) {
      if (!(error instanceof HttpError)) this.#options.onError(error);
      this.#output.push({ type: 'RUN_ERROR', message: error instanceof HttpError ? error.message : GENERIC_ERROR });
    }
    this.#output.end();
  }

  #createSuspendedOutcome({ pendingApprovals, pendingInputRequests, partsBySuspensionId }: Transcript): object {
    const getCallId = ({ id }: Pick<Approval, 'id'>) => partsBySuspensionId.get(id)?.toolCallId;
    if (pendingApprovals.length === 0)
      return { type: 'success', pendingToolCallIds: pendingInputRequests.map(getCallId) };
    const interrupts = pendingApprovals.map((approval) => ({
      id: approval.id,
      reason: 'tool_call',
      message: `Approve the call to ${approval.call.name}?`,
      toolCallId: getCallId(approval),
      responseSchema: DECISION_SCHEMA,
      expiresAt: new Date(approval.expiresAt).toISOString(),
    }));
    return { type: 'interrupt', interrupts };
  }
}
