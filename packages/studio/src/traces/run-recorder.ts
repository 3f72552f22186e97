import {
  type AgentResult,
  type Completion,
  KeelsonError,
  type ModelCallInput,
  ProviderError,
  type RunState,
  type ToolCall,
  type ToolResultData,
  type Usage,
} from '@keelson/core';
import { createUsage, getRunStorage } from '@keelson/core/extend';
import type { ModelSpan } from '../protocol/api.ts';
import type { BlobFactory } from './blobs.ts';
import { DAY_MS } from './retention.ts';
import { measureSince, SessionTrace } from './session-trace.ts';
import { TraceWriter } from './trace-writer.ts';

export interface RecorderSettings {
  readonly retentionDays: number;
  readonly blobFactory: BlobFactory;
}

const getErrorCode = (error: unknown) => (KeelsonError.is(error) ? error.code : 'unexpected');

/** Only the message of an HTTP error is known to quote no unguarded output. Providers redact their keys from it. */
function describeError(error: unknown): ModelSpan['error'] {
  const isHttpError = ProviderError.is(error) && (error.status ?? 0) >= 400;
  return { code: getErrorCode(error), message: isHttpError ? error.message : undefined };
}

/** Returns what a failed attempt was charged, which its error does not state. */
function subtractUsage(after: Usage, before: Usage): Usage | undefined {
  if (after.totalTokens === before.totalTokens) return undefined;
  const subtract = (field: 'inputTokens' | 'outputTokens' | 'cachedInputTokens' | 'costUsd') =>
    (after[field] ?? 0) - (before[field] ?? 0);
  return {
    ...createUsage(subtract('inputTokens'), subtract('outputTokens'), subtract('cachedInputTokens')),
    ...(after.costUsd !== undefined && { costUsd: subtract('costUsd') }),
    ...(after.estimated && { estimated: true }),
  };
}

/** Records the spending of any run, and the trace of a run on a session. It reads no response and no tool result. */
export class RunRecorder {
  readonly settings: RecorderSettings;
  readonly #run: RunState;
  readonly #startedAt = Date.now();
  readonly #start = performance.now();
  readonly #agentName: string;
  #trace: SessionTrace | undefined;

  constructor(run: RunState, settings: RecorderSettings) {
    this.settings = settings;
    this.#run = run;
    this.#agentName = run.agentName;
  }

  async recordRun(next: () => Promise<AgentResult>): Promise<AgentResult> {
    try {
      const result = await next();
      this.#trace?.updateSummary({ status: result.status, usage: result.usage, durationMs: measureSince(this.#start) });
      return result;
    } catch (error) {
      const [{ usage }, durationMs] = [this.#run, measureSince(this.#start)];
      this.#getTrace()?.updateSummary({ status: 'failed', errorCode: getErrorCode(error), usage, durationMs });
      throw error;
    }
  }

  async recordModelCall({ request, model }: ModelCallInput, next: () => Promise<Completion>): Promise<Completion> {
    const run = this.#run;
    const { agentName, usage: usageBefore } = run;
    const modelName = `${model.provider}/${model.id}`;
    const trace = this.#getTrace();
    const log = trace ? run.messages : [];
    const endSpan = trace?.startSpan({
      type: 'model',
      startedAt: Date.now(),
      position: log.length,
      agentName,
      model: modelName,
      request: trace.encoder.encodeRequest(request, log),
    });
    let usage: Usage | undefined;
    try {
      const completion = await next();
      usage = completion.usage;
      trace?.encoder.markAnswered(log.length);
      endSpan?.({ usage, finishReason: completion.finishReason }, run.usage);
      return completion;
    } catch (error) {
      usage = subtractUsage(run.usage, usageBefore);
      endSpan?.({ usage, error: describeError(error) }, run.usage);
      throw error;
    } finally {
      if (usage)
        TraceWriter.get(getRunStorage(run).rootMemory).addSpending({ model: modelName, agent: agentName, usage });
    }
  }

  async recordToolCall({ id, name }: ToolCall, next: () => Promise<ToolResultData>): Promise<ToolResultData> {
    const run = this.#run;
    const endSpan = this.#getTrace()?.startSpan({
      type: 'tool',
      startedAt: Date.now(),
      position: run.messages.findLastIndex(
        (message) => message.role === 'assistant' && message.toolCalls?.some((call) => call.id === id),
      ),
      callId: id,
      name,
    });
    let isError: boolean | undefined = true;
    try {
      const result = await next();
      isError = result.isError;
      return result;
    } finally {
      endSpan?.({ isError }, run.usage);
    }
  }

  /** A run has a trace once it has the lease of a session that has messages. */
  #getTrace(): SessionTrace | undefined {
    const run = this.#run;
    if (this.#trace || run.sessionId === undefined) return this.#trace;
    const { memory, logId } = getRunStorage(run);
    const position = run.messages.length - 1;
    if (logId === undefined || position < 0) return undefined;
    // Traces of one day expire together, because they share blobs.
    const expiresAt = (Math.floor(this.#startedAt / DAY_MS) + 1 + this.settings.retentionDays) * DAY_MS;
    const summary = {
      runId: run.runId,
      position,
      agentName: this.#agentName,
      startedAt: this.#startedAt,
      usage: run.usage,
    };
    const session = { sessionId: run.sessionId, logId, expiresAt };
    this.#trace = new SessionTrace(TraceWriter.get(memory), session, summary, this.settings.blobFactory);
    return this.#trace;
  }
}
