import type { Budget } from '../budget/budget.ts';
import type { ContextManager } from '../context-window/context-manager.ts';
import type { GuardHooks } from '../guards/guard-hooks.ts';
import type { Hint } from '../guards/hint.ts';
import type { MiddlewareChain } from '../middleware/compose.ts';
import type { Middleware } from '../middleware/middleware.ts';
import type { RetryPolicy } from '../model/retry-policy.ts';
import type { StepOverrides } from '../step/step-settings.ts';
import type { Memory } from '../storage/memory.ts';
import type { ToolRegistry } from '../tools/registry.ts';
import type { ApprovalCallback } from '../types/approval.ts';
import type { CompletionRequest, Provider, ToolChoice } from '../types/provider.ts';
import type { RunCallback } from '../types/run-state.ts';
import type { SessionHooks } from './session-hooks.ts';

export const DEFAULT_MAX_TOOL_CALLS = 25;

/** The key of the method that returns an agent's current configuration. */
export const GET_CONFIG = Symbol.for('keelson.get-config');

/** An agent that a conversation can be transferred to. */
export interface HandoffTarget {
  readonly name: string;
  [GET_CONFIG](): AgentConfig;
}

/** The settings that are chosen for each run. Each replaces the field of the same name. */
export interface SettingCallbacks {
  readonly provider?: RunCallback<Provider>;
  readonly system?: RunCallback<string | undefined>;
  readonly workingDirectory?: RunCallback<string>;
}

/** What `deriveAgent` changes in an agent, and in every agent that takes part in its runs. */
export interface Derivation {
  /** Replaces the store of sessions and of budget accounts. Session hooks are then not called. */
  readonly memory?: Memory;
  /** Added innermost. It does not wrap a run that a guard starts, whose input has not passed the guards. */
  readonly middleware?: readonly Middleware[];
  /** Changes any other setting. It also receives configurations that it has returned, or that have parts of those. */
  readonly mapConfig?: (config: AgentConfig) => AgentConfig;
}

/** The immutable configuration of an agent. A run keeps the one that it started with. */
export interface AgentConfig
  extends Pick<
    CompletionRequest,
    'system' | 'maxTokens' | 'temperature' | 'reasoning' | 'providerOptions' | 'providerTools'
  > {
  readonly name: string;
  readonly provider: Provider;
  readonly registry: ToolRegistry;
  readonly memory: Memory;
  /** Whether the builder was given no store. */
  readonly hasDefaultMemory: boolean;
  /** The store of the accounts that `budgets` name, if it is not `memory`: a sub-agent's log is in its parent's store. */
  readonly accountMemory?: Memory;
  readonly guards: GuardHooks;
  readonly hints: readonly Hint[];
  readonly budgets: readonly Budget[];
  /** Without one, the history is trimmed. */
  readonly contextManager?: ContextManager;
  readonly middleware: MiddlewareChain;
  readonly maxIterations: number;
  readonly maxToolCalls: number;
  readonly toolConcurrency: number;
  readonly retry: RetryPolicy;
  readonly approvalTtlMs: number;
  readonly workingDirectory?: string;
  readonly onApproval?: ApprovalCallback;
  readonly callbacks?: SettingCallbacks;
  readonly toolChoice?: ToolChoice;
  readonly prepareStep?: RunCallback<StepOverrides>;
  readonly sessionHooks: readonly SessionHooks[];
  readonly stopConditions: readonly RunCallback<boolean>[];
  /** Functions, so that agents can refer to each other. */
  readonly handoffs: readonly (() => HandoffTarget)[];
  readonly derivation?: Derivation;
}
