import { inMemory, KeelsonError, type Memory } from '@keelson/core';
import { getErrorMessage, notifyListeners, parseJsonExact, truncateMiddle } from '@keelson/core/extend';
import {
  Crew,
  type CrewOptions,
  findLatestRunId,
  type Launch,
  RunningAttempt,
  type WorkflowEvent,
} from '@keelson/workflow';
import type { AttemptResult, NodeAttempt, Plan } from '@keelson/workflow/scheduler';
import type { TemporalConnection } from '../connection/connection.ts';
import { unpackAttempt } from '../payloads/attempt-texts.ts';
import { PayloadStore } from '../payloads/payload-store.ts';
import { type ConfigDigest, computeConfigDigest, hashJson, validateConfigDigest } from '../protocol/config-digest.ts';
import { createResumeError, getInlineByteLimit, getRangeLimit, hasSharedStore } from '../protocol/limits.ts';
import { type Activities, FAILURE_TYPE, type LaunchContext, type Submission } from '../protocol/protocol.ts';
import { parseSignaledDecision } from './decision.ts';
import { ProgressBuffer } from './progress-buffer.ts';
import { createSettingsRedactor, mapStrings, sanitizeFailure } from './redaction.ts';

export const HEARTBEAT_INTERVAL_MS = 1000;
const LAUNCHES_SCOPE = 'temporal-launches';
const MIN_MESSAGE_CHARS = 250;
const MAX_MESSAGE_CHARS = 2000;
const MAX_RETAINED_STORES = 100;
const MAX_RECENT_LAUNCHES = 8;
/** A retry on another worker would fail in the same way. */
const NON_RETRYABLE_CODES = [
  'crew_mismatch',
  'invalid_config',
  'invalid_input',
  'nothing_to_resume',
  'payload_not_found',
];

export interface ActivityDependencies {
  readonly crew: Crew;
  readonly crewOptions: CrewOptions;
  readonly connection: TemporalConnection;
  readonly sdk: typeof import('@temporalio/activity');
  readonly onEvent?: (event: WorkflowEvent) => unknown;
}

/** A worker's activities. Their results and errors enter a history, so they are packed and redacted here. */
export class CrewActivities {
  readonly #dependencies: ActivityDependencies;
  readonly #plan: Plan;
  readonly #configDigest: ConfigDigest;
  readonly #resolvedDigest: string;
  readonly #inlineBytes: number;
  readonly #maxMessageChars: number;
  readonly #hasSharedStore: boolean;
  readonly #redactSettings: (text: string) => string;
  /** Without `runtime.store`: the in-memory stores of failed attempts that may be restarted on this worker. */
  readonly #retainedStores = new Map<string, Memory>();
  readonly #recentLaunches = new Map<string, Promise<Launch>>();

  constructor(dependencies: ActivityDependencies) {
    const { crew } = dependencies;
    const { settings } = crew.config;
    this.#dependencies = dependencies;
    this.#plan = crew.plan();
    this.#configDigest = computeConfigDigest(crew.config, 'unresolvedSettings');
    this.#resolvedDigest = hashJson([computeConfigDigest(crew.config, 'settings'), this.#plan.agents]);
    this.#inlineBytes = getInlineByteLimit(this.#plan);
    this.#maxMessageChars = Math.min(MAX_MESSAGE_CHARS, Math.max(MIN_MESSAGE_CHARS, this.#inlineBytes / 3));
    this.#hasSharedStore = hasSharedStore(settings);
    this.#redactSettings = createSettingsRedactor(crew);
  }

  createHandlers(): Activities {
    return {
      launch: (submission) => this.#runActivity(() => this.#launchRun(submission)),
      attempt: (launchContext, attempt) => {
        // After a failover, the previous worker's last heartbeat has the progress and resource usage.
        const previousProgress = this.#dependencies.sdk.activityInfo().heartbeatDetails ?? {
          events: [],
          count: 0,
          spent: attempt.spent,
        };
        const progress = new ProgressBuffer(previousProgress, this.#inlineBytes, this.#redactSettings);
        return this.#runActivity(
          () => this.#runAttempt(launchContext, { ...attempt, spent: previousProgress.spent }, progress),
          progress,
        );
      },
      recordOutcome: (runId, outcome) => this.#runActivity(() => this.#dependencies.crew.recordOutcome(runId, outcome)),
      latestRun: () =>
        this.#runActivity(async () => findLatestRunId(await this.#openSharedStore(), this.#dependencies.crew.config)),
      isRunning: (runId) => this.#runActivity(() => this.#isRunning(runId)),
    };
  }

  async #launchRun(submission: Submission): ReturnType<Activities['launch']> {
    const { runId, resume } = submission;
    const payloads = new PayloadStore(this.#dependencies.connection, runId);
    const [digestJson, submittedInput, task, inputsJson] = await Promise.all(
      [submission.outline, submission.input, submission.task, submission.inputs].map(
        (reference) => reference && payloads.unpackText(reference),
      ),
    );
    validateConfigDigest(JSON.parse(digestJson as string), this.#configDigest);
    if (resume) await this.#openSharedStore();
    const crew = this.#resolveCrew(inMemory());
    const givenInputs = inputsJson === undefined ? undefined : (parseJsonExact(inputsJson) as Record<string, unknown>);
    const launch = await crew.launch(
      { input: submittedInput, inputs: givenInputs, resume: resume && runId },
      { runId, task },
    );
    if (this.#hasSharedStore) await (await crew.memory()).swap(LAUNCHES_SCOPE, launch.launchId, undefined, runId);
    const storedInput =
      launch.input && submittedInput === undefined
        ? await payloads.packText(launch.input, this.#inlineBytes)
        : undefined;
    const input = submission.input ?? storedInput ?? submission.task;
    const inputs = launch.inputs && (await payloads.packText(launch.inputs, this.#inlineBytes));
    const digest = this.#computeLaunchDigest(input);
    return { job: { ...launch, input, inputs, digest, recordsOutcome: this.#hasSharedStore }, plan: this.#plan };
  }

  async #runAttempt(
    launchContext: LaunchContext,
    packedAttempt: NodeAttempt,
    progress: ProgressBuffer,
  ): ReturnType<Activities['attempt']> {
    const { sdk, connection, onEvent } = this.#dependencies;
    const { runId } = launchContext;
    const context = sdk.Context.current();
    await this.#validateLaunchContext(launchContext);
    const payloads = new PayloadStore(connection, runId);
    const launch = await this.#unpackLaunch(launchContext, payloads);
    const attempt = {
      ...(await unpackAttempt(packedAttempt, payloads)),
      decision: packedAttempt.decision && (await parseSignaledDecision(packedAttempt.decision, payloads)),
    };
    const { agent } = attempt;
    const key = `${launchContext.launchId}/${agent}`;
    const memory = this.#retainedStores.get(key) ?? inMemory();
    this.#retainedStores.delete(key);

    if (!attempt.results) notifyListeners([onEvent], { type: 'agent-start', runId, agent });
    const runningAttempt = new RunningAttempt(this.#resolveCrew(memory), launch, attempt, {
      maxRanges: getRangeLimit(this.#plan, attempt),
      onEvent: (event) => {
        progress.addEvent(event);
        notifyListeners([onEvent], { ...event, runId });
      },
    });
    context.cancelled.catch(() => runningAttempt.stop());
    const result = await runningAttempt.outcome;
    if (result.status !== 'expanded')
      notifyListeners([onEvent], { type: 'agent-end', runId, agent, report: createAgentReport(result) });
    if (result.status === 'failed' && result.remedy) this.#retainStore(key, memory);
    if (result.status === 'stopped' && !context.cancellationDetails?.cancelRequested) {
      context.heartbeat(progress.getSnapshot());
      throw new KeelsonError('worker_lost', 'The worker was shut down during the attempt.');
    }
    const { events, count } = progress.getSnapshot();
    return { outcome: await this.#packAttemptResult(result, launchContext, payloads), journal: { events, count } };
  }

  /** The inputs may hold every item of a map, so reading and parsing them for each attempt would take quadratic time. */
  async #unpackLaunch(context: LaunchContext, payloads: PayloadStore): Promise<Launch> {
    const unpackText = (reference: string | undefined) => reference && payloads.unpackText(reference);
    const launch = this.#recentLaunches.getOrInsertComputed(context.launchId, async () => ({
      ...context,
      input: await unpackText(context.input),
      inputs: await unpackText(context.inputs),
    }));
    if (this.#recentLaunches.size > MAX_RECENT_LAUNCHES)
      this.#recentLaunches.delete(this.#recentLaunches.keys().next().value as string);
    launch.catch(() => this.#recentLaunches.delete(context.launchId));
    return launch;
  }

  /** A worker that joins during a run may have a different configuration or store than the one that launched it. */
  async #validateLaunchContext({ digest, input, launchId }: LaunchContext): Promise<void> {
    const createMismatchError = (difference: string) =>
      new KeelsonError(
        'worker_mismatch',
        `This worker and the worker that launched the run have ${difference}. Configure all workers of a task queue identically.`,
      );
    if (digest !== this.#computeLaunchDigest(input)) throw createMismatchError('different files, variables or tools');
    if (this.#hasSharedStore && !(await (await this.#dependencies.crew.memory()).get(LAUNCHES_SCOPE, launchId)))
      throw createMismatchError('different stores');
  }

  /** Without `input`, each worker uses its own `task.input`, so the digest covers it. */
  #computeLaunchDigest(input: string | undefined): string {
    return hashJson([
      this.#resolvedDigest,
      this.#hasSharedStore,
      input === undefined && this.#dependencies.crew.config.settings.task,
    ]);
  }

  async #packAttemptResult(
    result: AttemptResult,
    { resumed }: LaunchContext,
    payloads: PayloadStore,
  ): Promise<AttemptResult> {
    const { redact } = this.#dependencies.crew;
    switch (result.status) {
      case 'done': {
        const output = await payloads.packText(redact(result.output), this.#inlineBytes);
        // In a new run, a stored output comes from a worker that crashed before reporting it, and does not count as
        // reused.
        return { ...result, output, reused: resumed ? result.reused : undefined };
      }
      case 'needs_approval': {
        const inlineBytesPerApproval = this.#inlineBytes / result.approvals.length;
        const approvals = result.approvals.map(async ({ call: { id, name, arguments: input }, reason, ...rest }) => ({
          ...rest,
          reason: reason && truncateMiddle(this.#redactSettings(reason), this.#maxMessageChars),
          call: {
            id,
            name,
            arguments: await payloads.packArguments(mapStrings(input, redact), inlineBytesPerApproval),
          },
        }));
        return { ...result, approvals: await Promise.all(approvals) };
      }
      case 'failed':
        return { ...result, error: sanitizeFailure(result.error, this.#redactSettings, this.#maxMessageChars) };
      case 'expanded': {
        const packText = (text: string) => payloads.packText(redact(text), this.#inlineBytes);
        const { ranges, workflow } = result;
        return {
          ...result,
          ranges:
            ranges &&
            (await Array.fromAsync(ranges, async (range) => ({ ...range, items: await packText(range.items) }))),
          workflow: workflow && { ...workflow, inputs: await packText(workflow.inputs) },
        };
      }
      case 'skipped':
      case 'stopped':
        return result;
    }
  }

  /**
   * Without `runtime.store`, returns a crew that writes to `memory`, so that a long-lived worker accumulates no
   * sessions.
   */
  #resolveCrew(memory: Memory): Crew {
    const { crew, crewOptions } = this.#dependencies;
    return crew.config.settings.runtime?.store ? crew : new Crew(crew.config, { ...crewOptions, memory });
  }

  #retainStore(key: string, memory: Memory): void {
    this.#retainedStores.set(key, memory);
    if (this.#retainedStores.size > MAX_RETAINED_STORES)
      this.#retainedStores.delete(this.#retainedStores.keys().next().value as string);
  }

  #openSharedStore(): Promise<Memory> {
    if (this.#hasSharedStore) return this.#dependencies.crew.memory();
    throw createResumeError();
  }

  async #isRunning(runId: string): Promise<boolean> {
    const { client, sdk } = this.#dependencies.connection;
    try {
      return (await client.workflow.getHandle(runId).describe()).status.name === 'RUNNING';
    } catch (error) {
      if (error instanceof sdk.WorkflowNotFoundError) return false;
      throw error;
    }
  }

  /**
   * Sends heartbeats during `execute`. Temporal records an error's stack and causes, so errors are replaced by a
   * redacted `Failure`.
   */
  async #runActivity<T>(execute: () => Promise<T>, progress?: ProgressBuffer): Promise<T> {
    const { crew, sdk } = this.#dependencies;
    const timer = setInterval(() => sdk.heartbeat(progress?.getSnapshot()), HEARTBEAT_INTERVAL_MS / 2);
    try {
      return await execute();
    } catch (error) {
      const message = getErrorMessage(error);
      sdk.log.warn(crew.redact(message));
      const { code, details } = KeelsonError.is(error) ? error : { code: 'unexpected', details: undefined };
      const failure = sanitizeFailure({ code, message, details }, this.#redactSettings, MAX_MESSAGE_CHARS);
      const applicationFailure = sdk.ApplicationFailure.create({
        type: FAILURE_TYPE,
        message: failure.message,
        details: [failure],
        nonRetryable: NON_RETRYABLE_CODES.includes(code),
        // Already logged above.
        category: 'BENIGN',
      });
      throw Object.assign(applicationFailure, { stack: '' });
    } finally {
      clearInterval(timer);
    }
  }
}

/** The report of one attempt, for the worker's `onEvent`. */
const createAgentReport = (result: Exclude<AttemptResult, { status: 'expanded' }>) =>
  ({
    ...result.spent,
    status: result.status === 'stopped' ? 'aborted' : result.status,
    restarts: 0,
    error: result.status === 'failed' ? result.error : undefined,
  }) as const;
