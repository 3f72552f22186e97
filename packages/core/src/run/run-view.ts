import type { CancellationSource } from '../common/cancellation.ts';
import type { SessionLog } from '../session/session-log.ts';
import { PARENT_RUN } from '../tools/tool-context.ts';
import type { Message } from '../types/message.ts';
import type { ModelInfo } from '../types/provider.ts';
import type { RunState, SessionValues } from '../types/run-state.ts';
import type { StepResult } from '../types/step-result.ts';
import type { Usage } from '../types/usage.ts';
import { ParentRun, type ParentSource } from './parent-run.ts';

interface ViewSource extends ParentSource {
  readonly cancellation: CancellationSource;
  readonly log: SessionLog;
  readonly pendingInput: Message | undefined;
  readonly steps: readonly StepResult[];
  readonly toolCallCount: number;
}

/** The `RunState` that user code receives. It has only getters, so the run's internals are unreachable through it. */
export class RunView implements RunState {
  readonly #source: ViewSource;
  #messages: readonly Message[] = [];

  constructor(source: ViewSource) {
    this.#source = source;
  }

  get runId(): string {
    return this.#source.events.runId;
  }
  get sessionId(): string | undefined {
    return this.#source.events.sessionId;
  }
  get agentName(): string {
    return this.#source.config.name;
  }
  get model(): ModelInfo {
    return this.#source.config.provider.model;
  }
  get system(): string | undefined {
    return this.#source.config.system;
  }
  get context(): unknown {
    return this.#source.context;
  }
  get signal(): AbortSignal {
    return this.#source.cancellation.signal;
  }
  get step(): number {
    return this.#source.steps.length;
  }
  get steps(): readonly StepResult[] {
    return this.#source.steps.slice();
  }
  get maxIterations(): number {
    return this.#source.config.maxIterations;
  }
  get toolCallCount(): number {
    return this.#source.toolCallCount;
  }
  get maxToolCalls(): number {
    return this.#source.config.maxToolCalls;
  }
  get usage(): Usage {
    return this.#source.usageTracker.usage;
  }
  get remainingBudgetRatio(): number {
    return this.#source.usageTracker.remainingBudgetRatio;
  }
  get values(): SessionValues {
    return this.#source.log.values;
  }
  get messages(): readonly Message[] {
    const {
      log: { messages },
      pendingInput,
    } = this.#source;
    if (pendingInput) return [...messages, pendingInput];
    if (this.#messages.length !== messages.length) this.#messages = messages.slice();
    return this.#messages;
  }
  get [PARENT_RUN](): ParentRun {
    return new ParentRun(this.#source);
  }
}
