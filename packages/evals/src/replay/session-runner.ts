import {
  type Agent,
  type AgentResult,
  KeelsonError,
  type Memory,
  NO_USAGE,
  type RunOptions,
  type Schema,
  type Session,
  type Usage,
} from '@keelson/core';
import { addUsage } from '@keelson/core/extend';
import type { IndexedCall } from './call-index.ts';
import { findDueResolution, type RecordedResolution, type RunStarter } from './recorded-resolutions.ts';
import { createReplayAgent } from './replay-agent.ts';
import type { ReplayedLog, ReplayScope } from './replayed-log.ts';

export interface RunnerOptions extends Pick<RunOptions, 'context' | 'signal'> {
  readonly isLive: boolean;
}

/** Starts the runs of one replay on a temporary session, and holds the state that its logs share. */
export class SessionRunner implements ReplayScope {
  readonly logs = new Map<string, ReplayedLog>();
  readonly guardNames = new Set<string>();
  resolvingCalls: readonly IndexedCall[] = [];
  readonly session: Session;
  readonly store: Memory;
  usage: Usage = NO_USAGE;
  readonly #options: RunnerOptions;
  /** The loop turns an error of a tool or a sub-agent into a result, so the first error of the replay aborts the run. */
  readonly #failure = new AbortController();
  readonly #signal: AbortSignal;

  constructor(agent: Agent, sessionId: string, options: RunnerOptions) {
    const replay = createReplayAgent(agent, this, options.isLive);
    this.session = replay.agent.session(sessionId);
    this.store = replay.store;
    this.#options = options;
    this.#signal = options.signal ? AbortSignal.any([options.signal, this.#failure.signal]) : this.#failure.signal;
  }

  fail(error: KeelsonError): never {
    this.#failure.abort(error);
    throw this.#failure.signal.reason;
  }

  findDueResolution(maxPosition: number): Promise<RecordedResolution | undefined> {
    return findDueResolution(this, this.store, maxPosition);
  }

  /** Resolves to the error of the run, if it fails. Throws if the replay has failed or was aborted. */
  async executeRun(
    startRun: RunStarter,
    schema: Schema | undefined,
    resolvingCalls: readonly IndexedCall[] = [],
  ): Promise<KeelsonError | undefined> {
    const { context, signal } = this.#options;
    this.resolvingCalls = resolvingCalls;
    const outcome = await startRun(this.session, { context, schema, signal: this.#signal }).catch((error) => error);
    const failure: KeelsonError | undefined = this.#failure.signal.reason;
    if (failure) {
      // The run has added its whole log, which a test runner would print.
      Reflect.deleteProperty(failure, 'result');
      throw failure;
    }
    const error = KeelsonError.is(outcome) ? outcome : undefined;
    if (error && signal?.aborted) throw error;
    this.usage = addUsage(this.usage, (error ? error.result : (outcome as AgentResult))?.usage ?? NO_USAGE);
    return error;
  }
}
