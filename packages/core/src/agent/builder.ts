import { type Budget, validateBudget } from '../budget/budget.ts';
import { isObject } from '../common/json.ts';
import { assertConfig, validateMethods, validateNumber, validateOptionNames } from '../common/options.ts';
import { seal } from '../common/seal.ts';
import { type ContextManager, composeContextManagers } from '../context-window/context-manager.ts';
import type { Action, Guard } from '../guards/guard.ts';
import { createGuardHooks } from '../guards/guard-hooks.ts';
import type { Hint } from '../guards/hint.ts';
import { appendEntries, type ChainEntry, composeMiddleware } from '../middleware/compose.ts';
import type { Middleware } from '../middleware/middleware.ts';
import type { Tracer } from '../middleware/tracer.ts';
import { DEFAULT_RETRY_POLICY, mergeRetryPolicy, type RetryPolicy } from '../model/retry-policy.ts';
import { validateProvider } from '../model/wrap-provider.ts';
import { type AgentConfig, DEFAULT_MAX_TOOL_CALLS, type HandoffTarget, type SettingCallbacks } from '../run/config.ts';
import { type SessionHooks, validateSessionHooks } from '../run/session-hooks.ts';
import type { StepOverrides } from '../step/step-settings.ts';
import { validateToolChoice } from '../step/tool-choice.ts';
import { inMemory } from '../storage/in-memory.ts';
import type { Memory } from '../storage/memory.ts';
import { MEMORY_METHODS } from '../storage/storage-errors.ts';
import { type RunToolSource, ToolRegistry } from '../tools/registry.ts';
import { type AnyTool, getHandoffTarget, type ToolSource } from '../tools/tool.ts';
import type { ApprovalCallback } from '../types/approval.ts';
import type { JsonObject } from '../types/json.ts';
import type { ToolCall, ToolMessage } from '../types/message.ts';
import type { Provider, ReasoningEffort, ToolChoice } from '../types/provider.ts';
import type { ContextConsumer, RunCallback } from '../types/run-state.ts';
import type { Agent } from './agent.ts';
import {
  composeOverrides,
  isToolSource,
  parseOverrides,
  toToolSource,
  UNRESOLVED_PROVIDER,
  wrapCallback,
} from './callbacks.ts';
import { createHandoff, DEFAULT_AGENT_NAME, type HandoffOptions } from './transfer-tool.ts';
import {
  MAX_TOKENS_RANGE,
  normalizeSystemPrompt,
  parseToolChoice,
  TEMPERATURE_RANGE,
  validateCallback,
  validateGuard,
  validateReasoningEffort,
  validateWorkingDirectory,
} from './validation.ts';

type ToolList<Context> = readonly AnyTool<Context>[] | ToolSource;

/** A set of related extensions, for `use()`. */
export interface Bundle<Context = unknown> {
  readonly tools?: ToolList<Context> | RunCallback<ToolList<Context>, Context>;
  // biome-ignore lint/suspicious/noExplicitAny: a list of guards holds every kind
  readonly guards?: readonly Guard<any, Context>[];
  readonly hints?: readonly Hint<Context>[];
  readonly context?: ContextManager;
  readonly middleware?: readonly Middleware<Context>[];
  readonly tracer?: Tracer;
  readonly sessionHooks?: SessionHooks<Context>;
}

const BUNDLE_FIELDS = ['tools', 'guards', 'hints', 'context', 'middleware', 'tracer', 'sessionHooks'];

/** An agent that accepts `Context`. */
type HandoffAgent<Context> = HandoffTarget & ContextConsumer<Context>;

interface Draft
  extends Omit<AgentConfig, 'provider' | 'memory' | 'registry' | 'hasDefaultMemory' | 'guards' | 'middleware'> {
  readonly createAgent: (config: AgentConfig) => Agent;
  readonly guards: readonly Guard[];
  readonly middleware: readonly ChainEntry[];
  readonly provider?: Provider;
  readonly memory?: Memory;
  readonly tools: readonly AnyTool[];
  readonly sources: readonly RunToolSource[];
  /** Each subscribes one listener to a built agent. */
  readonly listeners: readonly ((agent: Agent) => void)[];
}

const DEFAULTS: Omit<Draft, 'createAgent'> = {
  name: DEFAULT_AGENT_NAME,
  tools: [],
  sources: [],
  guards: [],
  hints: [],
  budgets: [],
  listeners: [],
  middleware: [],
  stopConditions: [],
  handoffs: [],
  sessionHooks: [],
  maxIterations: 10,
  maxToolCalls: DEFAULT_MAX_TOOL_CALLS,
  toolConcurrency: Number.POSITIVE_INFINITY,
  retry: DEFAULT_RETRY_POLICY,
  approvalTtlMs: 7 * 24 * 60 * 60 * 1000,
};

/** `createAgent` is injected, because `Agent` imports this module. */
export const createBuilder = <Context>(createAgent: Draft['createAgent']): AgentBuilder<false, Context> =>
  new AgentBuilder({ createAgent, ...DEFAULTS });

/** Immutable: each method returns a new builder, so a base can be branched. */
export class AgentBuilder<HasProvider extends boolean = false, Context = unknown> {
  /** A phantom field, which makes `build()` without a provider a compile error. */
  declare readonly hasProvider: HasProvider;
  readonly #draft: Draft;

  /** Use `Agent.builder()`. */
  constructor(draft: Draft) {
    this.#draft = draft;
  }

  #with<Has extends boolean = HasProvider>(changes: Partial<Draft>): AgentBuilder<Has, Context> {
    return new AgentBuilder<Has, Context>({ ...this.#draft, ...changes });
  }

  #withNumber(
    name: keyof Draft,
    value: number,
    range?: Parameters<typeof validateNumber>[2],
  ): AgentBuilder<HasProvider, Context> {
    validateNumber(name, value ?? null, range);
    return this.#with({ [name]: value });
  }

  #withListener(subscribe: (agent: Agent) => void): AgentBuilder<HasProvider, Context> {
    return this.#with({ listeners: [...this.#draft.listeners, subscribe] });
  }

  /** Sets a value, or a function that returns it for each run. Either replaces the other. */
  #withSetting<Has extends boolean, Value>(
    name: keyof SettingCallbacks,
    setting: Value | RunCallback<Value, Context>,
    parse: (value: Value) => unknown,
  ): AgentBuilder<Has, Context> {
    const { callbacks } = this.#draft;
    if (typeof setting !== 'function')
      return this.#with({ [name]: parse(setting), callbacks: callbacks && { ...callbacks, [name]: undefined } });
    const callback = wrapCallback(name, setting as RunCallback<Value, never>, parse);
    return this.#with({
      [name]: name === 'provider' ? UNRESOLVED_PROVIDER : undefined,
      callbacks: { ...callbacks, [name]: callback },
    });
  }

  /** @example .provider(({ context }) => (context.plan === 'pro' ? largeModel : smallModel)) */
  provider(provider: Provider | RunCallback<Provider, Context>): AgentBuilder<true, Context> {
    return this.#withSetting('provider', provider, validateProvider);
  }

  /** Identifies the agent in handoffs, results and traces. */
  name(name: string): AgentBuilder<HasProvider, Context> {
    assertConfig(typeof name === 'string' && name, 'name() needs a non-empty string.');
    return this.#with({ name });
  }

  /** @example .system(({ context }) => `The user is on the ${context.plan} plan.`) */
  system(system: string | RunCallback<string, Context>): AgentBuilder<HasProvider, Context> {
    return this.#withSetting('system', system, normalizeSystemPrompt);
  }

  tool(tool: AnyTool<Context>): AgentBuilder<HasProvider, Context> {
    return this.tools([tool]);
  }

  /**
   * Adds a list, a source such as `mcp()`, or a function that returns either for each run.
   *
   * @example .tools(({ context }) => (context.isManager ? [search, refund] : [search]))
   */
  tools(tools: ToolList<Context> | RunCallback<ToolList<Context>, Context>): AgentBuilder<HasProvider, Context> {
    if (Array.isArray(tools)) return this.#with({ tools: [...this.#draft.tools, ...tools] });
    const source = typeof tools === 'function' ? toToolSource(tools) : tools;
    assertConfig(isToolSource(source), 'tools() needs a list of tools, a source such as mcp(), or a function.');
    return this.#with({ sources: [...this.#draft.sources, source] });
  }

  /**
   * Adds a tool that the vendor runs, in the vendor's own JSON.
   *
   * @example .providerTool({ type: 'web_search' })
   */
  providerTool(definition: JsonObject): AgentBuilder<HasProvider, Context> {
    assertConfig(isObject(definition), `providerTool() needs the vendor's definition, such as { type: 'web_search' }.`);
    return this.#with({ providerTools: seal([...(this.#draft.providerTools ?? []), definition]) });
  }

  /**
   * Applies to the first step of each turn.
   *
   * @example .toolChoice({ name: 'search' })
   */
  toolChoice(choice: ToolChoice | 'auto'): AgentBuilder<HasProvider, Context> {
    return this.#with({ toolChoice: parseToolChoice(choice) });
  }

  /**
   * Changes settings for one step. The overrides of a later function take precedence.
   *
   * @example .prepareStep(({ step }) => (step === 0 ? { provider: fastModel } : undefined))
   */
  prepareStep(prepare: RunCallback<StepOverrides | undefined, Context>): AgentBuilder<HasProvider, Context> {
    return this.#with({
      prepareStep: composeOverrides(this.#draft.prepareStep, wrapCallback('prepareStep', prepare, parseOverrides)),
    });
  }

  /**
   * Ends the run once a step's results are stored, if any condition is true.
   *
   * @example .stopWhen(hasToolCall('submit_report'))
   */
  stopWhen(condition: RunCallback<boolean, Context>): AgentBuilder<HasProvider, Context> {
    return this.#with({
      stopConditions: [...this.#draft.stopConditions, wrapCallback('stopWhen', condition, Boolean)],
    });
  }

  /**
   * Adds the tool `transfer_to_<name>`, after which `target` continues the conversation. A function allows a cycle.
   *
   * @example .handoff(billing, { description: 'Refunds and invoices' })
   */
  handoff(
    target: HandoffAgent<Context> | (() => HandoffAgent<Context>),
    options?: HandoffOptions,
  ): AgentBuilder<HasProvider, Context> {
    const { getTarget, getTool } = createHandoff(target, options);
    const next = typeof target === 'function' ? this.tools({ tools: () => [getTool()] }) : this.tool(getTool());
    return next.#with({ handoffs: [...this.#draft.handoffs, getTarget] });
  }

  memory(memory: Memory): AgentBuilder<HasProvider, Context> {
    return this.#with({ memory: validateMethods('memory()', memory, MEMORY_METHODS) });
  }

  guard<On extends Action['type']>(guard: Guard<On, Context>): AgentBuilder<HasProvider, Context> {
    return this.#with({ guards: [...this.#draft.guards, validateGuard(guard as unknown as Guard)] });
  }

  hint(hint: Hint<Context>): AgentBuilder<HasProvider, Context> {
    return this.#with({ hints: [...this.#draft.hints, validateMethods('hint()', hint as Hint, ['advise'])] });
  }

  use(bundle: Bundle<Context>): AgentBuilder<HasProvider, Context> {
    validateOptionNames('use()', bundle ?? null, BUNDLE_FIELDS);
    const { tools = [], guards = [], hints = [], context, sessionHooks } = bundle;
    let next = this.tools(tools);
    if (context !== undefined) next = next.context(context);
    for (const guard of guards) next = next.guard(guard);
    for (const hint of hints) next = next.hint(hint);
    if (sessionHooks !== undefined) {
      const added = validateSessionHooks(sessionHooks as SessionHooks);
      next = next.#with({ sessionHooks: [...this.#draft.sessionHooks, added] });
    }
    return next.#with({ middleware: appendEntries(this.#draft.middleware, bundle as Bundle) });
  }

  /**
   * Context managers compose in order: each receives what the previous one selected.
   *
   * @example .context(compactToolResults({ afterTokens: 16_000 })).context(summarise())
   */
  context(manager: ContextManager): AgentBuilder<HasProvider, Context> {
    const { tools = [] } = validateMethods('context()', manager, ['select']);
    const { contextManager: previous, tools: existingTools } = this.#draft;
    return this.#with({
      contextManager: previous ? composeContextManagers(previous, manager) : manager,
      tools: [...existingTools, ...tools.filter((tool) => !existingTools.includes(tool))],
    });
  }

  /** Budgets accumulate: a call must fit all of them. */
  budget(budget: Budget<Context>): AgentBuilder<HasProvider, Context> {
    validateBudget(budget as Budget);
    return this.#with({ budgets: [...this.#draft.budgets, { ...(budget as Budget) }] });
  }

  /** The limit on steps in one run. The default is 10. */
  maxIterations(count: number): AgentBuilder<HasProvider, Context> {
    return this.#withNumber('maxIterations', count);
  }

  /** The limit on tool calls in one run. The default is 25. */
  maxToolCalls(count: number): AgentBuilder<HasProvider, Context> {
    return this.#withNumber('maxToolCalls', count, { min: 0 });
  }

  /** The limit on output tokens in one response, reasoning included. */
  maxTokens(count: number): AgentBuilder<HasProvider, Context> {
    return this.#withNumber('maxTokens', count, MAX_TOKENS_RANGE);
  }

  temperature(value: number): AgentBuilder<HasProvider, Context> {
    return this.#withNumber('temperature', value, TEMPERATURE_RANGE);
  }

  reasoning(effort: ReasoningEffort): AgentBuilder<HasProvider, Context> {
    return this.#with({ reasoning: validateReasoningEffort(effort) });
  }

  /** Fields to merge into each request body, under their names in the provider's API. */
  providerOptions(options: JsonObject): AgentBuilder<HasProvider, Context> {
    assertConfig(isObject(options), 'providerOptions() needs an object.');
    return this.#with({ providerOptions: seal({ ...this.#draft.providerOptions, ...options }) });
  }

  /** The number of calls of one step that run concurrently. The default is unlimited. */
  toolConcurrency(count: number): AgentBuilder<HasProvider, Context> {
    return this.#withNumber('toolConcurrency', count);
  }

  retry(policy: Partial<RetryPolicy>): AgentBuilder<HasProvider, Context> {
    return this.#with({ retry: mergeRetryPolicy(this.#draft.retry, policy) });
  }

  /** The time after which a pending approval or input request expires. The default is seven days. */
  approvalTtlMs(ms: number): AgentBuilder<HasProvider, Context> {
    return this.#withNumber('approvalTtlMs', ms, { max: Number.MAX_SAFE_INTEGER });
  }

  /** Passed to tools. The default is the working directory of the process. */
  workingDirectory(path: string | RunCallback<string, Context>): AgentBuilder<HasProvider, Context> {
    return this.#withSetting('workingDirectory', path, validateWorkingDirectory);
  }

  onText(listener: (text: string) => unknown): AgentBuilder<HasProvider, Context> {
    validateCallback('onText()', listener);
    return this.#withListener((agent) =>
      agent.on('text-delta', ({ separator = '', text }) => listener(separator + text)),
    );
  }

  onToolCall(listener: (call: ToolCall) => unknown): AgentBuilder<HasProvider, Context> {
    validateCallback('onToolCall()', listener);
    return this.#withListener((agent) => agent.on('tool-call', ({ call }) => listener(call)));
  }

  onToolResult(listener: (result: ToolMessage) => unknown): AgentBuilder<HasProvider, Context> {
    validateCallback('onToolResult()', listener);
    return this.#withListener((agent) => agent.on('tool-result', ({ result }) => listener(result)));
  }

  /** Decides each approval during the run, instead of suspending it. Sub-agents without a callback inherit it. */
  onApproval(decide: ApprovalCallback<Context>): AgentBuilder<HasProvider, Context> {
    return this.#with({ onApproval: validateCallback('onApproval()', decide as ApprovalCallback) });
  }

  build(this: AgentBuilder<true, Context>): Agent<Context> {
    const { createAgent, provider, memory, tools, sources, listeners, ...settings } = this.#draft;
    assertConfig(
      provider,
      `An agent needs a provider. Call provider() before build(), as in .provider(openai('gpt-5')).`,
    );
    assertConfig(
      memory || settings.budgets.every(({ per }) => typeof per !== 'function'),
      `A budget per account would be lost at each restart. Add a store, as in .memory(sqlite('agent.db')).`,
    );
    const registry = new ToolRegistry(tools, sources);
    assertConfig(
      tools.every((tool) => getHandoffTarget(tool) !== settings.name),
      `This agent and a target of its handoff() are both named "${settings.name}". Give each a name of its own.`,
    );
    if (sources.length === 0) validateToolChoice(settings.toolChoice, tools, settings.providerTools);
    const agent = createAgent({
      ...settings,
      provider,
      memory: memory ?? inMemory(),
      hasDefaultMemory: !memory,
      registry,
      guards: createGuardHooks(settings.guards),
      middleware: composeMiddleware(settings.middleware),
    });
    for (const subscribe of listeners) subscribe(agent);
    return agent as Agent<Context>;
  }
}
