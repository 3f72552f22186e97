import type { BudgetLimit } from '../budget/reservation.ts';
import type { UsageTracker } from '../budget/usage-tracker.ts';
import type { RunScope } from '../middleware/contexts.ts';
import type { EventSink } from '../middleware/events.ts';
import { SessionManager } from '../session/session-manager.ts';
import type { ToolRegistry } from '../tools/registry.ts';
import type { AnyTool } from '../tools/tool.ts';
import type { Message } from '../types/message.ts';
import type { RunCallback } from '../types/run-state.ts';
import { type AgentConfig, GET_CONFIG, type HandoffTarget } from './config.ts';
import { applyDerivation } from './derivation.ts';
import { HandoffHistory, mergeHandoffConfig } from './handoff.ts';

interface SelectorContext extends RunScope {
  config: AgentConfig;
  readonly usageTracker: UsageTracker;
  readonly events: EventSink;
  readonly toolCallCount: number;
}

/** One agent's state within a run. */
interface Activation {
  config: AgentConfig;
  readonly budgetLimits: readonly BudgetLimit[];
  isResolved: boolean;
}

const SETTING_NAMES = ['provider', 'system', 'workingDirectory'] as const;

/** Sets the `config` and the budgets of a run to those of the active agent, whose per-run settings it evaluates once. */
export class AgentSelector {
  readonly #run: SelectorContext;
  readonly #root: Activation;
  readonly #rootConfig: AgentConfig;
  #history: HandoffHistory | undefined;
  readonly #addedTools: readonly AnyTool[] | undefined;
  #current: Activation;
  #activations: Map<HandoffTarget, Activation> | undefined;
  #valuesByCallback: Map<RunCallback<unknown>, unknown> | undefined;
  /** The agent that was active at the end of the log, when that was last selected. */
  #latestName: string | undefined;

  constructor(run: SelectorContext, addedTools?: readonly AnyTool[]) {
    this.#addedTools = addedTools;
    this.#run = run;
    this.#rootConfig = run.config;
    this.#root = this.#createActivation(run.config);
    this.#current = this.#root;
  }

  /** Selects the agent that is active before `position`. Its per-run settings may still need `resolve`. */
  select(log: readonly Message[], position = log.length): void {
    if (this.#rootConfig.handoffs.length === 0) return;
    // An input that waits for the lease is guarded on a copy of the log.
    if (this.#history?.log !== log)
      [this.#history, this.#latestName] = [new HandoffHistory(this.#rootConfig, log), undefined];
    const target = this.#history.findTarget(position);
    const activation = target ? this.#getActivation(target) : this.#root;
    if (activation !== this.#current) this.#apply(activation);
    if (position < log.length) return;
    const { name } = activation.config;
    if (this.#latestName !== undefined && this.#latestName !== name)
      this.#run.events.push({ type: 'handoff', from: this.#latestName, to: name });
    this.#latestName = name;
  }

  /** Evaluates the callbacks and the tool sources of the selected agent. Returns `undefined` if there is nothing to await. */
  resolve(): Promise<void> | undefined {
    const activation = this.#current;
    if (activation.isResolved) return undefined;
    activation.isResolved = true;
    const { callbacks, registry } = activation.config;
    return callbacks || this.#addedTools || registry.sources.length > 0 || this.#run.usageTracker.hasBudget
      ? this.#resolveSettings(activation)
      : undefined;
  }

  async #resolveSettings(activation: Activation): Promise<void> {
    const { cancellation, view, usageTracker } = this.#run;
    const update = (changes: Partial<AgentConfig>) => {
      activation.config = { ...activation.config, ...changes };
      this.#apply(activation);
    };
    for (const name of SETTING_NAMES) {
      const callback = activation.config.callbacks?.[name];
      if (!callback) continue;
      this.#valuesByCallback ??= new Map();
      update({
        [name]: await cancellation.race(this.#valuesByCallback.getOrInsertComputed(callback, () => callback(view))),
      });
    }
    const { provider, registry } = activation.config;
    if (activation.config.callbacks) provider.check?.();
    if (registry.sources.length > 0)
      update({ registry: await cancellation.race<ToolRegistry>(registry.resolveSources(view)) });
    if (this.#addedTools) update({ registry: activation.config.registry.withMissing(this.#addedTools) });
    if (usageTracker.hasBudget) await cancellation.race(usageTracker.loadModel(provider));
  }

  #getActivation(target: HandoffTarget): Activation {
    this.#activations ??= new Map();
    return this.#activations.getOrInsertComputed(target, () => {
      this.#run.usageTracker.budgetLimits = this.#root.budgetLimits;
      const config = mergeHandoffConfig(this.#rootConfig, target[GET_CONFIG]());
      return this.#createActivation(applyDerivation(config, this.#rootConfig.derivation));
    });
  }

  #createActivation(config: AgentConfig): Activation {
    const { usageTracker, view } = this.#run;
    for (const budget of config.budgets) {
      const memory = budget.per === 'session' ? config.memory : (config.accountMemory ?? config.memory);
      usageTracker.addBudget(budget, SessionManager.get(memory).memory, view);
    }
    return { config, budgetLimits: usageTracker.budgetLimits, isResolved: false };
  }

  /** The root agent's limits count the whole run, and a target's count from the transfer. */
  #apply(activation: Activation): void {
    const run = this.#run;
    const { config, budgetLimits } = activation;
    const { maxIterations, maxToolCalls } = this.#rootConfig;
    this.#current = activation;
    run.usageTracker.budgetLimits = budgetLimits;
    run.config =
      activation === this.#root
        ? config
        : {
            ...config,
            maxIterations: Math.min(maxIterations, run.view.step + config.maxIterations),
            maxToolCalls: Math.min(maxToolCalls, run.toolCallCount + config.maxToolCalls),
          };
  }
}
