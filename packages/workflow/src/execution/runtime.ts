import { type Awaitable, type Decision, inMemory, KeelsonError, type Memory } from '@keelson/core';
import {
  notifyListeners,
  parseDecision,
  runWorkflowMiddleware,
  validateEventType,
  validateOptionNames,
} from '@keelson/core/extend';
import { EventEmitter } from 'eventemitter3';
import type { Launch, LaunchOptions } from '../checkpoints/launches.ts';
import { CONFIG_OPTIONS, Config, type ConfigOptions } from '../config/config.ts';
import { formatProblem } from '../config/diagnostics.ts';
import type { CrewConfig, InputSchemas, InputValues, Outputs, StepFunction } from '../config/typed-config.ts';
import { createFailureRejection } from '../nodes/decision.ts';
import { RunningAttempt } from '../nodes/running-attempt.ts';
import { EVENT_TYPES, type WorkflowEvent, type WorkflowEventOf } from '../reporting/events.ts';
import { formatLogLine } from '../reporting/log-format.ts';
import { summarizeNodes } from '../reporting/node-summaries.ts';
import { ProgressWriter } from '../reporting/progress.ts';
import { buildResult, throwIfUnfinished, type WorkflowApproval, type WorkflowResult } from '../reporting/result.ts';
import { conduct, createRunStartEvent, getRunOutcome } from '../scheduler/driver.ts';
import type { AttemptEvent, ScheduleEvent } from '../scheduler/types.ts';
import { Crew, type CrewOptions } from './crew.ts';
import { GateExpiry } from './gate-expiry.ts';

export interface RuntimeOptions
  extends Omit<ConfigOptions, 'remote' | 'allowMissingModel' | 'sourceFiles'>,
    CrewOptions {
  /** Writes no progress or warning to stderr, even if the file sets `log_level`. */
  readonly quiet?: boolean;
}

/** `functions` has each name that the steps use, and its functions receive the declared inputs. */
export type TypedRuntimeOptions<Inputs, FunctionName extends string> = Omit<RuntimeOptions, 'functions'> & {
  readonly functions?: Readonly<Record<string, StepFunction<Inputs>>> &
    NoInfer<{ readonly [Name in FunctionName]: StepFunction<Inputs> }>;
};

export interface WorkflowRunOptions<Inputs = Outputs> extends LaunchOptions<Inputs> {
  readonly signal?: AbortSignal;
  /** Decides a call or a gate. Without it, or if it returns `undefined`, the approval stays open. */
  readonly onApproval?: (approval: WorkflowApproval) => Awaitable<boolean | Decision | undefined>;
  /** Receives every event of this run. */
  readonly onEvent?: (event: WorkflowEvent) => unknown;
}

/** Anything that runs a crew, with the events, result and errors of a `Runtime`. */
export interface Runner {
  run(options?: WorkflowRunOptions): Promise<WorkflowResult>;
}

const OPTIONS = [...CONFIG_OPTIONS, 'memory', 'retry', 'quiet'];
const RUN_OPTIONS = ['input', 'inputs', 'resume', 'signal', 'onApproval', 'onEvent'];

/** Runs a crew in this process. Each run opens its own store and MCP servers, and closes them. */
export class Runtime<Inputs = Outputs> {
  readonly config: Config;
  readonly #options: RuntimeOptions;
  readonly #emitter = new EventEmitter();
  /** With no store, only the latest run is kept. */
  #latestRunMemory: Memory | undefined;

  static fromFile(path = 'agents.yaml', options: RuntimeOptions = {}): Runtime {
    return new Runtime(Config.fromFile(path, extractConfigOptions(options)), options);
  }

  /** Takes a `Config`, or an object with the structure of the file. */
  static fromConfig<const Schemas extends InputSchemas = InputSchemas, FunctionName extends string = never>(
    config: Config | CrewConfig<Schemas, FunctionName>,
    typedOptions: TypedRuntimeOptions<InputValues<NoInfer<Schemas>>, FunctionName> = {},
  ): Runtime<InputValues<Schemas>> {
    const options = typedOptions as RuntimeOptions;
    const configOptions = extractConfigOptions(options);
    if (!(config instanceof Config)) return new Runtime(Config.fromObject(config, configOptions), options);
    if (options.model === undefined && options.baseURL === undefined) return new Runtime(config, options);
    throw new KeelsonError(
      'invalid_config',
      'The models of a Config are already resolved. Pass model and baseURL to Config instead.',
    );
  }

  private constructor(config: Config, options: RuntimeOptions) {
    this.config = config;
    this.#options = options;
    if (!options.quiet)
      for (const notice of config.notices) process.emitWarning(formatProblem(notice), 'KeelsonWarning');
  }

  /** The `memory` option. */
  get memory(): Memory | undefined {
    return this.#options.memory;
  }

  /** Returns a runtime of the same crew and options that stores its runs in `memory`, and also has the bundles of `use`. */
  derive({ memory = this.memory, use = [] }: Pick<RuntimeOptions, 'memory' | 'use'>): Runtime<Inputs> {
    const options = { ...this.#options, memory, use: [...(this.#options.use ?? []), ...use] };
    return new Runtime(this.config, options);
  }

  on<Type extends WorkflowEvent['type']>(type: Type, listener: (event: WorkflowEventOf<Type>) => unknown): this {
    this.#emitter.on(validateEventType(type, EVENT_TYPES), listener);
    return this;
  }

  off<Type extends WorkflowEvent['type']>(type: Type, listener: (event: WorkflowEventOf<Type>) => unknown): this {
    this.#emitter.off(validateEventType(type, EVENT_TYPES), listener);
    return this;
  }

  /** Resolves when the crew is done or awaits approval. Otherwise it throws a `WorkflowError`, which has the result. */
  async run(options: WorkflowRunOptions<Inputs> = {}): Promise<WorkflowResult> {
    validateOptionNames('run()', options, RUN_OPTIONS);
    await using crew = new Crew(this.config, { ...this.#options, memory: this.#selectMemory(options) });
    await crew.check();
    const launch = await crew.launch(options as LaunchOptions);
    const execute = () => this.#executeLaunch(crew, launch, options);
    return await runWorkflowMiddleware(crew.extensions.use ?? [], this.config.name, execute);
  }

  #selectMemory({ resume }: Pick<LaunchOptions, 'resume'>): Memory | undefined {
    if (this.#options.memory || this.config.settings.runtime?.store) return this.#options.memory;
    if (!resume || !this.#latestRunMemory) this.#latestRunMemory = inMemory();
    return this.#latestRunMemory;
  }

  async #executeLaunch(crew: Crew, launch: Launch, options: WorkflowRunOptions<Inputs>): Promise<WorkflowResult> {
    const { signal, onApproval, onEvent } = options;
    const { runId, resumed } = launch;
    const plan = crew.plan();
    const startedAt = performance.now();
    const emit = (event: ScheduleEvent | AttemptEvent) => this.#emit({ ...event, runId }, onEvent);
    const stream = this.#emitter.listenerCount('text-delta') > 0;

    this.#emit({ ...createRunStartEvent(plan, resumed), runId }, onEvent);
    using expiry = new GateExpiry();
    const observedOptions = { onEvent: emit, stream };
    const hasLog = !this.#options.quiet && this.config.settings.runtime?.log_level !== undefined;
    // An agent that nothing observes needs no listeners.
    const getAttemptOptions = () =>
      onEvent || hasLog || this.#emitter.eventNames().length > 0 ? observedOptions : undefined;
    let isAborted = false;
    const abort = () => {
      isAborted = true;
      cancel();
    };
    const hasSharedStore = this.memory || this.config.settings.runtime?.store;
    const progress = hasSharedStore
      ? new ProgressWriter(await crew.memory(), launch, summarizeNodes(this.config), abort)
      : undefined;
    const { reports, cancel } = conduct(plan, {
      start(attempt) {
        progress?.recordAttempt(attempt);
        return new RunningAttempt(crew, launch, attempt, getAttemptOptions());
      },
      ask: (agent, approval) => expiry.race(approval, requestDecision(onApproval, { agent, ...approval })),
      emit(event) {
        progress?.recordEvent(event);
        emit(event);
      },
    });
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    let result: WorkflowResult;
    try {
      const finalReports = await reports;
      const durationMs = performance.now() - startedAt;
      result = buildResult(plan, finalReports, { runId, durationMs, aborted: isAborted });
      // The checkpoints are stored, so a store that fails now must not cost the caller the result.
      await crew.recordOutcome(runId, getRunOutcome(finalReports, isAborted)).catch(() => {});
    } finally {
      signal?.removeEventListener('abort', abort);
      await progress?.close();
    }
    this.#emit({ type: 'finish', runId, result }, onEvent);
    return throwIfUnfinished(result);
  }

  #emit(event: WorkflowEvent, onEvent: WorkflowRunOptions['onEvent']): void {
    const level = this.#options.quiet ? undefined : this.config.settings.runtime?.log_level;
    const line = level && formatLogLine(event, level);
    if (line) console.error(line);
    notifyListeners([...this.#emitter.listeners(event.type), onEvent], event);
  }
}

/** Calls `onApproval`. As with that of an agent, an exception or an invalid decision is a rejection. */
export async function requestDecision(
  onApproval: WorkflowRunOptions['onApproval'],
  approval: WorkflowApproval,
): Promise<Decision | undefined> {
  try {
    const decision = await onApproval?.(approval);
    return decision === undefined ? undefined : parseDecision(decision ?? false);
  } catch (error) {
    return createFailureRejection(error);
  }
}

function extractConfigOptions(options: RuntimeOptions): ConfigOptions {
  validateOptionNames('Runtime', options, OPTIONS);
  const { tools, providers, use, functions, model, baseURL } = options;
  return { tools, providers, use, functions, model, baseURL };
}
