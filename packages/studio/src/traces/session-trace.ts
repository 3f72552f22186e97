import type { Usage } from '@keelson/core';
import type { RunTrace } from '../protocol/api.ts';
import type { BlobFactory } from './blobs.ts';
import { RequestEncoder } from './request-encoder.ts';
import type { StoredSpan, StoredTrace } from './stored-trace.ts';
import type { PendingTrace, TracedLog, TraceWriter } from './trace-writer.ts';

/** Returns the milliseconds since `start`, a value of `performance.now()`. */
export const measureSince = (start: number): number => Math.round((performance.now() - start) * 10) / 10;

type RunSummary = Omit<RunTrace, 'spans'>;

/** The trace of one run on a session. Each change queues it for the next batch. */
export class SessionTrace implements PendingTrace {
  readonly sessionId: string;
  readonly logId: string;
  readonly expiresAt: number;
  readonly log: TracedLog;
  readonly encoder: RequestEncoder;
  writtenAt: number;
  readonly #writer: TraceWriter;
  readonly #spans: StoredSpan[] = [];
  #summary: RunSummary;

  constructor(
    writer: TraceWriter,
    { sessionId, logId, expiresAt }: Pick<PendingTrace, 'sessionId' | 'logId' | 'expiresAt'>,
    summary: RunSummary,
    blobFactory: BlobFactory,
  ) {
    this.sessionId = sessionId;
    this.logId = logId;
    this.expiresAt = expiresAt;
    this.log = writer.getTracedLog(logId, expiresAt);
    this.encoder = new RequestEncoder(blobFactory, this.log.blobIds);
    this.writtenAt = summary.startedAt;
    this.#writer = writer;
    this.#summary = summary;
  }

  get isEnded(): boolean {
    return this.#summary.status !== undefined;
  }

  /** Returns the function that ends the span. */
  startSpan(span: StoredSpan): (outcome: Partial<StoredSpan>, runUsage: Usage) => void {
    const [index, start] = [this.#spans.push(span) - 1, performance.now()];
    this.#writer.addTrace(this);
    return (outcome, usage) => {
      this.#spans[index] = { ...span, ...outcome, durationMs: measureSince(start) } as StoredSpan;
      this.updateSummary({ usage });
    };
  }

  updateSummary(changes: Partial<RunSummary>): void {
    this.#summary = { ...this.#summary, ...changes };
    this.#writer.addTrace(this);
  }

  takeSnapshot(): StoredTrace {
    return { ...this.#summary, expiresAt: this.expiresAt, spans: [...this.#spans], blobs: { ...this.encoder.blobs } };
  }
}
