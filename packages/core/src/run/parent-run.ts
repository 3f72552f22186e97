import type { BudgetLimit } from '../budget/reservation.ts';
import type { ParentUsage, UsageTracker } from '../budget/usage-tracker.ts';
import { assertConfig } from '../common/options.ts';
import type { GuardHooks } from '../guards/guard-hooks.ts';
import { type ChainEntry, composeMiddleware } from '../middleware/compose.ts';
import type { AgentEvent } from '../middleware/events.ts';
import { addLogCleanup } from '../session/log-cleanups.ts';
import { type SessionLog, StoredSessionLog } from '../session/session-log.ts';
import type { Memory } from '../storage/memory.ts';
import { liftRecord } from '../suspension/records.ts';
import type { SubagentCall } from '../suspension/subagent-call.ts';
import type { ExecutableCall } from '../tools/prepare-call.ts';
import type { ToolContext } from '../tools/tool.ts';
import { PARENT_RUN } from '../tools/tool-context.ts';
import type { CallLocation, Source } from '../types/message.ts';
import type { ToolDefinition } from '../types/provider.ts';
import type { RunState } from '../types/run-state.ts';
import type { Usage } from '../types/usage.ts';
import type { AgentConfig } from './config.ts';
import { applyDerivation } from './derivation.ts';
import type { EventBuffer, EventParent } from './event-buffer.ts';

export interface ParentSource {
  readonly config: AgentConfig;
  readonly events: EventBuffer;
  readonly usageTracker: UsageTracker;
  readonly depth: number;
  readonly context: unknown;
  readonly view: RunState;
  readonly childRuns: Promise<unknown>[];
  readonly rootMemory: Memory;
  readonly log: SessionLog;
}

export interface RunStorage {
  /** The store of the run's session, if it has one. */
  readonly memory: Memory;
  /** The store of the outermost run, which differs from `memory` in a one-off sub-agent. */
  readonly rootMemory: Memory;
  /** Equals `readLogId()` of the run's session, from the time the run has its lease until that session is deleted. */
  readonly logId: string | undefined;
}

/** The events that contain no text of a model or a tool, or that a person needs to resolve a suspension. */
const UNGUARDED_TYPES = new Set(['step', 'handoff', 'retry', 'context-trimmed', 'approval-required', 'input-required']);
const OUTPUT_TYPES = new Set(['text-delta', 'reasoning-delta', 'output-partial']);

/** A sub-agent's events show its result before the parent's guards have checked it. */
function isWithheld(event: AgentEvent, { applyToResult, applyToOutput }: GuardHooks): boolean {
  let { type } = event;
  for (let inner = event; inner.type === 'subagent-event'; type = inner.type) inner = inner.event;
  return applyToResult ? !UNGUARDED_TYPES.has(type) : applyToOutput !== undefined && OUTPUT_TYPES.has(type);
}

/** Returns the `ParentRun` of a tool's context or of a `RunState`. */
export const getParentRun = (parent: unknown): ParentRun | undefined =>
  (parent as { [PARENT_RUN]?: ParentRun } | undefined)?.[PARENT_RUN];

function requireParentRun(context: ToolContext | RunState): ParentRun {
  const parent = getParentRun(context);
  assertConfig(parent, 'This tool works only in a run of an agent, with the context that the agent passes to it.');
  return parent;
}

/** Returns the run that called a tool. `context` is the second argument of its `execute`. */
export const getRunState = <Context>(context: ToolContext<Context>): RunState<Context> =>
  requireParentRun(context).view as RunState<Context>;

/** Tells middleware where to store data about a run. */
export const getRunStorage = (run: RunState): RunStorage => requireParentRun(run).getStorage();

/** The session, one-off run or sub-agent call that owns what a tool keeps between calls. */
export interface ResourceOwner {
  /** Unique across stores. A fork, and a new session with the id of a deleted one, have their own. */
  readonly id: string;
  /**
   * `cleanup` is awaited when this process deletes the session, or when the one-off run or the sub-agent ends. Returns a
   * function that unregisters it.
   */
  addCleanup(cleanup: () => unknown): () => void;
}

/** Returns `undefined` if `context` does not come from a run. */
export const getResourceOwner = (context: ToolContext): ResourceOwner | undefined => getParentRun(context)?.owner;

/** Returns the definitions of the tools that the run of `context` can call through its dispatcher. */
export const listDispatchTargets = (context: ToolContext): readonly ToolDefinition[] =>
  requireParentRun(context).dispatchTargets;

/** What a sub-agent needs of the run that started it. A tool can reach this object, so it exposes nothing else. */
export class ParentRun implements ParentUsage, EventParent {
  sources: readonly Source[] | undefined;
  readonly #source: ParentSource;
  /** Absent if a guard or another callback starts the run, whose input may not have passed the guards. */
  readonly #caller: { readonly executable: ExecutableCall; readonly location: CallLocation } | undefined;

  constructor(source: ParentSource, executable?: ExecutableCall, location?: CallLocation) {
    this.#source = source;
    this.#caller = executable && location && { executable, location };
  }

  get depth(): number {
    return this.#source.depth;
  }

  get context(): unknown {
    return this.#source.context;
  }

  get view(): RunState {
    return this.#source.view;
  }

  /** A method, so that printing or copying a run's view never reaches the store. */
  getStorage(): RunStorage {
    const { config, rootMemory, log } = this.#source;
    return { memory: config.memory, rootMemory, logId: log instanceof StoredSessionLog ? log.id : undefined };
  }

  get owner(): ResourceOwner {
    const { log } = this.#source;
    const logIds = log instanceof StoredSessionLog && log.root ? [log.id, log.root.id] : [log.id];
    return { id: log.id, addCleanup: addLogCleanup.bind(undefined, logIds) };
  }

  get dispatchTargets(): readonly ToolDefinition[] {
    return this.#source.config.registry.targetDefinitions;
  }

  get budgetLimits(): readonly BudgetLimit[] {
    return this.#source.usageTracker.budgetLimits;
  }

  get hasEventConsumer(): boolean {
    const { events, config } = this.#source;
    const { applyToResult, applyToOutput } = config.guards;
    return this.#caller !== undefined && !applyToResult && !applyToOutput && events.hasConsumerOf('subagent-event');
  }

  /** Set if the call stores the log of its sub-agent. */
  getSubagentCall(): SubagentCall | undefined {
    return this.#caller?.executable.subagentCall as SubagentCall | undefined;
  }

  recordUsage(usage: Usage): void {
    this.#source.usageTracker.recordUsage(usage);
  }

  addChildRun(result: Promise<unknown>): void {
    this.#source.childRuns.push(result);
  }

  /** Emits a sub-agent's event on this run. A suspension is also emitted as this run's own, which is where it is resolved. */
  forwardEvent(event: AgentEvent): void {
    if (!this.#caller) return;
    const { events, config } = this.#source;
    const {
      executable: { call, subagentCall },
      location,
    } = this.#caller;
    if (event.type === 'finish' && event.result.sources.length > 0)
      this.sources = [...(this.sources ?? []), ...event.result.sources];
    if (!isWithheld(event, config.guards)) events.push({ type: 'subagent-event', call, event });
    if (!subagentCall) return;
    const { position, index } = location;
    if (event.type === 'approval-required')
      events.push({ type: event.type, approval: liftRecord(event.approval, { position, index, call }) });
    else if (event.type === 'input-required')
      events.push({ type: event.type, request: liftRecord(event.request, { position, index, call }) });
  }

  /** Fills in the `onApproval`, middleware and working directory that a sub-agent inherits. A stored log is in the parent's store. */
  deriveConfig(child: AgentConfig, hasStoredLog: boolean): AgentConfig {
    const { onApproval, middleware, workingDirectory, memory, derivation } = this.#source.config;
    const { entries } = child.middleware;
    const hasTracer = entries.some(({ tracer }) => tracer);
    const isInherited = (entry: ChainEntry) =>
      entry.tracer ? !hasTracer : entry.includeSubagents && !entries.includes(entry);
    const inherited = this.#caller ? middleware.entries.filter(isInherited) : [];
    const config = {
      ...child,
      memory: hasStoredLog ? memory : child.memory,
      accountMemory: child.memory,
      onApproval: child.onApproval ?? onApproval,
      middleware: inherited.length > 0 ? composeMiddleware([...inherited, ...entries]) : child.middleware,
      workingDirectory: child.workingDirectory ?? workingDirectory,
    };
    return applyDerivation(config, derivation && (this.#caller ? derivation : { ...derivation, middleware: [] }));
  }
}
