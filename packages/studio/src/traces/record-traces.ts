import type { Memory, Middleware, RunState } from '@keelson/core';
import { validateNumber, validateOptionNames } from '@keelson/core/extend';
import { BlobFactory } from './blobs.ts';
import { RunRecorder } from './run-recorder.ts';
import { TraceWriter } from './trace-writer.ts';

export interface TraceOptions {
  /** The number of whole UTC days that a trace is kept after the day of its run. The default is 14. */
  readonly retentionDays?: number;
}

const MAX_RETENTION_DAYS = 36_500;

/** If a run has several instances of the middleware, the outermost records it. */
const recorders = new WeakMap<RunState, RunRecorder>();

/**
 * Returns the middleware that stores timings, usage and requests with each session, and daily spending, for the studio.
 * Add it last, so that it sees each request as it is sent.
 *
 * @example Agent.builder().provider(model).memory(store).use({ middleware: [recordTraces({ retentionDays: 7 })] })
 */
export function recordTraces(options: TraceOptions = {}): Middleware {
  validateOptionNames('recordTraces()', options, ['retentionDays']);
  const { retentionDays = 14 } = options;
  validateNumber('retentionDays', retentionDays, { max: MAX_RETENTION_DAYS });
  const settings = { retentionDays, blobFactory: new BlobFactory() };
  function getRecorder(run: RunState): RunRecorder | undefined {
    const recorder = recorders.get(run);
    return recorder?.settings === settings ? recorder : undefined;
  }
  return {
    name: 'traces',
    includeSubagents: true,
    wrapRun({ run }, next) {
      if (recorders.has(run)) return next();
      const recorder = new RunRecorder(run, settings);
      recorders.set(run, recorder);
      return recorder.recordRun(next).finally(() => recorders.delete(run));
    },
    wrapModelCall: (input, next) => getRecorder(input.run)?.recordModelCall(input, next) ?? next(),
    wrapToolCall: ({ run, call }, next) => getRecorder(run)?.recordToolCall(call, next) ?? next(),
  };
}

/**
 * Writes the traces that wait for the next batch, and never rejects. Await it before you close `memory` or call
 * `process.exit()`, and before a serverless function returns.
 */
export const flushTraces = (memory: Memory): Promise<void> => TraceWriter.get(memory).flush();
