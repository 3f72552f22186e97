import { UsageTracker } from '../budget/usage-tracker.ts';
import { CancellationSource } from '../common/cancellation.ts';
import { getErrorMessage, KeelsonError } from '../common/errors.ts';
import { collectTurnSources } from '../messages/sources.ts';
import type { Validator } from '../schema/validator.ts';
import type { StoredSessionLog } from '../session/session-log.ts';
import { InMemorySessionLog, type SessionLog } from '../session/session-log.ts';
import type { SessionManager } from '../session/session-manager.ts';
import type { StepContext } from '../step/step.ts';
import type { Memory } from '../storage/memory.ts';
import { APPROVAL_KIND, INPUT_KIND } from '../suspension/records.ts';
import type { SuspensionStore } from '../suspension/store.ts';
import type { ExecutableCall } from '../tools/prepare-call.ts';
import type { ToolRegistry } from '../tools/registry.ts';
import type { Approval } from '../types/approval.ts';
import type { CallLocation, Message, UserMessage } from '../types/message.ts';
import type { AgentResult } from '../types/result.ts';
import type { RunState } from '../types/run-state.ts';
import type { StepResult } from '../types/step-result.ts';
import type { InputRequest } from '../types/suspension.ts';
import { AgentSelector } from './agent-selector.ts';
import type { AgentConfig } from './config.ts';
import type { EventBuffer } from './event-buffer.ts';
import type { LocalTurn } from './local-turns.ts';
import { ParentRun } from './parent-run.ts';
import { RunView } from './run-view.ts';

/** What starting and ending a run need of its `TurnInput`. */
interface RunInput {
  readonly id: string | undefined;
  openLog(sessions: SessionManager, sessionId: string): Promise<StoredSessionLog>;
  removeStored(): Promise<unknown> | undefined;
}

/** The mutable state of one run. Lower layers declare the members that they need, and user code gets only `view`. */
export class RunContext implements StepContext {
  /** That of the active agent, with the overrides of the current step. */
  config: AgentConfig;
  readonly events: EventBuffer;
  readonly context: unknown;
  readonly usageTracker: UsageTracker;
  /** The number of ancestor runs. */
  readonly depth: number;
  /** The store of the outermost run. */
  readonly rootMemory: Memory;
  readonly cancellation = new CancellationSource();
  readonly view: RunState = new RunView(this);
  /** The runs of sub-agents, so that a canceled run can wait for their usage. */
  readonly childRuns: Promise<unknown>[] = [];
  log: SessionLog = new InMemorySessionLog([]);
  suspensions: SuspensionStore | undefined;
  /** Set by `selectAgent`. */
  agents!: AgentSelector;
  /** Set if the run is on a session, and is not a sub-agent. */
  turn: LocalTurn | undefined;
  /** Set if the run has a user's message. */
  input: RunInput | undefined;
  /** The user's message, while callbacks that may read it run before it is stored. */
  pendingInput: UserMessage | undefined;
  validator: Validator | undefined;
  readonly steps: StepResult[] = [];
  toolCallCount = 0;
  omittedMessageCount: number | undefined;
  isFinished = false;
  #error: KeelsonError | undefined;

  constructor(
    config: AgentConfig,
    events: EventBuffer,
    context: unknown,
    parent: ParentRun | undefined,
    isSubagentSession: boolean,
  ) {
    this.config = parent ? parent.deriveConfig(config, isSubagentSession) : config;
    this.events = events;
    this.context = context ?? parent?.context;
    this.usageTracker = new UsageTracker(parent);
    this.depth = parent ? parent.depth + 1 : 0;
    this.rootMemory = parent?.getStorage().rootMemory ?? config.memory;
  }

  get registry(): ToolRegistry {
    return this.config.registry;
  }

  /** Selects the agent that is active at the end of `log`. */
  selectAgent(log: readonly Message[]): void {
    this.agents ??= new AgentSelector(this, this.turn?.hooks?.tools);
    this.agents.select(log);
  }

  activateAgent(position?: number): Promise<void> | undefined {
    this.agents.select(this.log.messages, position);
    return this.agents.resolve();
  }

  createParentRun(executable: ExecutableCall, location: CallLocation): ParentRun {
    return new ParentRun(this, executable, location);
  }

  /** `suspended` becomes the status that names what the run waits for. */
  createResult(status: 'done' | 'suspended' | 'failed', finalResponse = this.events.getResponseText()): AgentResult {
    const suspensions = this.suspensions?.open.length ? this.suspensions : undefined;
    const approvals = suspensions?.getPending<Approval>(APPROVAL_KIND) ?? [];
    const inputRequests = suspensions?.getPending<InputRequest>(INPUT_KIND) ?? [];
    const needsOnlyInput = approvals.length === 0 && inputRequests.length > 0;
    return {
      status: status !== 'suspended' ? status : needsOnlyInput ? 'needs_input' : 'needs_approval',
      finalResponse,
      messages: this.log.messages.slice(),
      toolCallCount: this.toolCallCount,
      usage: this.usageTracker.usage,
      agentName: this.config.name,
      steps: this.steps.slice(),
      sources: collectTurnSources(this.log.messages),
      approvals,
      inputRequests,
    };
  }

  /** Converts `thrown` to a `KeelsonError` that has this run's partial result. Idempotent. */
  toRunError(thrown: unknown): KeelsonError {
    if (this.#error && thrown === this.#error) return this.#error;
    let error = KeelsonError.is(thrown)
      ? thrown
      : new KeelsonError('unexpected', getErrorMessage(thrown), { cause: thrown });
    // One error object can reach several runs, and each must expose only its own messages.
    if (error.result) {
      const { message, stack, cause } = error;
      error = Object.assign(Object.setPrototypeOf(new Error(message, { cause }), Object.getPrototypeOf(error)), error, {
        stack,
      });
    }
    this.#error = Object.defineProperty(error, 'result', { value: this.createResult('failed'), configurable: true });
    return this.#error;
  }
}
