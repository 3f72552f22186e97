import { createGuardHooks } from '../guards/guard-hooks.ts';
import { mergeChains } from '../middleware/compose.ts';
import type { Message } from '../types/message.ts';
import { type AgentConfig, GET_CONFIG, type HandoffTarget } from './config.ts';

/** Derives the active agent from the transfers in a log, so that it is stored atomically with the conversation. */
export class HandoffHistory {
  /** It may grow. */
  readonly log: readonly Message[];
  readonly #root: AgentConfig;
  /** The targets of the agents that have been active. A later one replaces an earlier one of the same name. */
  readonly #targetsByName = new Map<string, HandoffTarget>();
  readonly #transfers: { readonly position: number; readonly target: HandoffTarget | undefined }[] = [];
  #scannedCount = 0;

  constructor(root: AgentConfig, log: readonly Message[]) {
    this.log = log;
    this.#root = root;
  }

  /** Returns the agent that is active before `position`, or `undefined` for the root agent. */
  findTarget(position: number): HandoffTarget | undefined {
    const { log } = this;
    for (; this.#scannedCount < log.length; this.#scannedCount++) {
      const message = log[this.#scannedCount] as Message;
      if (message.role === 'assistant' || message.handoff === undefined) continue;
      const { handoffs } = this.#transfers.at(-1)?.target?.[GET_CONFIG]() ?? this.#root;
      for (const target of handoffs.map((getTarget) => getTarget())) this.#targetsByName.set(target.name, target);
      // The root agent takes the conversation back from a target that no longer exists.
      const target = message.handoff === this.#root.name ? undefined : this.#targetsByName.get(message.handoff);
      this.#transfers.push({ position: this.#scannedCount, target });
    }
    return this.#transfers.findLast((transfer) => transfer.position < position)?.target;
  }
}

const union = <T>(a: readonly T[], b: readonly T[]) => [...new Set([...a, ...b])];

/** Returns the configuration of `target` under `root`. Its `budgets` are those that `root` does not already apply. */
export function mergeHandoffConfig(root: AgentConfig, target: AgentConfig): AgentConfig {
  const hasDirectory = target.workingDirectory !== undefined || target.callbacks?.workingDirectory !== undefined;
  const inheritedTools = (!target.contextManager && root.contextManager?.tools) || [];
  return {
    ...target,
    registry: inheritedTools.reduce((all, tool) => (all.get(tool.name) ? all : all.with(tool)), target.registry),
    memory: root.memory,
    accountMemory: target.memory,
    budgets: target.budgets.filter((budget) => !root.budgets.includes(budget)),
    guards: createGuardHooks(union(root.guards.guards, target.guards.guards)),
    middleware: mergeChains(root.middleware, target.middleware),
    sessionHooks: union(root.sessionHooks, target.sessionHooks),
    stopConditions: union(root.stopConditions, target.stopConditions),
    toolConcurrency: Math.min(root.toolConcurrency, target.toolConcurrency),
    contextManager: target.contextManager ?? root.contextManager,
    onApproval: target.onApproval ?? root.onApproval,
    workingDirectory: target.workingDirectory ?? root.workingDirectory,
    callbacks: { ...target.callbacks, workingDirectory: (hasDirectory ? target : root).callbacks?.workingDirectory },
  };
}

/** Returns the session hooks of `root`, and of every agent that it can transfer to, directly or not. */
export function collectSessionHooks(root: AgentConfig): AgentConfig['sessionHooks'] {
  if (root.derivation?.memory) return [];
  const configsByName = new Map([[root.name, root]]);
  for (const { handoffs } of configsByName.values())
    for (const target of handoffs.map((getTarget) => getTarget()))
      configsByName.getOrInsert(target.name, target[GET_CONFIG]());
  return [...new Set(configsByName.values().flatMap(({ sessionHooks }) => sessionHooks))];
}
