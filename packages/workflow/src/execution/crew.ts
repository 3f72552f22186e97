import {
  Agent,
  type AgentBuilder,
  type AnyTool,
  type Guard,
  inMemory,
  KeelsonError,
  type Memory,
  type Provider,
  type RetryPolicy,
  type ToolSource,
} from '@keelson/core';
import { DEFAULT_MAX_TOOL_CALLS, loadPricedModel } from '@keelson/core/extend';
import { getRunScope } from '../checkpoints/checkpoint.ts';
import { Fingerprint, type PromptParts } from '../checkpoints/fingerprint.ts';
import {
  type Launch,
  type LaunchOptions,
  type RunOutcome,
  recordLaunch,
  recordOutcome,
} from '../checkpoints/launches.ts';
import { buildPlan, type ToolTraits } from '../config/build-plan.ts';
import type { Config } from '../config/config.ts';
import { ConfigError, suggestName } from '../config/diagnostics.ts';
import { type Extensions, mergeExtensions } from '../config/extensions.ts';
import { resolveModelSettings } from '../config/model-settings.ts';
import type { AgentSettings } from '../config/schema.ts';
import type { StepFunction } from '../config/typed-config.ts';
import { toConfigError } from '../nodes/classify-failure.ts';
import type { NodeResources, ResolvedNode } from '../nodes/node-resources.ts';
import { buildSystemPrompt } from '../nodes/prompts.ts';
import { findRemovedAgentEffect } from '../nodes/stored-effects.ts';
import type { Plan } from '../plan/plan.ts';
import { StoredRuns } from '../reporting/stored-runs.ts';
import { createProvider } from '../resources/providers.ts';
import { createFingerprintRedactor, createRedactor } from '../resources/redaction.ts';
import { openStore } from '../resources/store.ts';
import { CrewToolRegistry } from '../resources/tool-registry.ts';

export interface CrewOptions extends Extensions {
  /** Overrides `runtime.store`. The caller closes it. With neither, runs are stored in memory. */
  readonly memory?: Memory;
  /** The retry policy of each model call. */
  readonly retry?: Partial<RetryPolicy>;
}

interface InteractiveCrewOptions extends CrewOptions {
  /** Lets MCP servers ask questions. It is for a caller that shows the prompts of its agents to a person. */
  readonly elicitation?: boolean;
}

/** Steps in addition to one for each tool call: the final response, and responses that a server pauses. */
const EXTRA_ITERATIONS = 10;

/** The providers, tools and store of a `Config`. Each is created or connected on first use. */
export class Crew implements NodeResources, AsyncDisposable {
  readonly config: Config;
  /** Redacts the crew's secrets. */
  readonly redact: (text: string) => string;
  readonly #redactForFingerprint: (text: string) => string;
  readonly #root: Crew | undefined;
  readonly #options: CrewOptions;
  readonly #extensions: Extensions;
  /** The crew of each included file. Shared with the root. */
  readonly #includedCrews: Map<Config, Crew>;
  readonly #providers = new Map<string, Provider>();
  readonly #tools: CrewToolRegistry;
  /** The bundles' tools, which every agent gets. */
  readonly #sharedTools: readonly (AnyTool | ToolSource)[];
  readonly #sharedTraits: readonly ToolTraits[];
  #memory: Promise<Memory> | undefined;
  #plan: Plan | undefined;

  /** `root` is given for an included file. */
  constructor(config: Config, options: InteractiveCrewOptions = {}, root?: Crew) {
    this.config = config;
    this.#root = root;
    this.#extensions = mergeExtensions(config.pluginExtensions, options);
    this.redact = root?.redact ?? createRedactor(config);
    this.#redactForFingerprint = createFingerprintRedactor(config.settings);
    this.#options = options;
    this.#includedCrews = root ? root.#includedCrews : new Map();
    this.#tools = new CrewToolRegistry(config, this.extensions.tools, options.elicitation);
    this.#sharedTools = (this.extensions.use ?? []).flatMap<AnyTool | ToolSource>(({ tools = [] }) =>
      typeof tools === 'function' ? [] : tools,
    );
    // The tools of a source or a function are unknown until a run, so they have no traits.
    this.#sharedTraits = (this.extensions.use ?? []).flatMap<object>(({ tools = [] }) => tools);
  }

  get root(): Crew {
    return this.#root ?? this;
  }

  /** Its options, and the exports of its plugins. */
  get extensions(): Extensions {
    return this.#extensions;
  }

  /** Needs no API key, so it also works on a machine that does not run the crew. */
  plan(): Plan {
    this.#plan ??= buildPlan(this.config, (config, toolNames) => {
      const crew = this.#getCrew(config);
      return toolNames.map((name) => crew.#tools.getTraits(name)).concat(crew.#sharedTraits);
    });
    return this.#plan;
  }

  /** Throws if a node, or one of `agents`, cannot start, as with an unset variable or a missing key. Calls no model. */
  async check(agents?: readonly AgentSettings[]): Promise<void> {
    const { unsetVariables, crews } = this.config;
    if (unsetVariables.length > 0) throw new ConfigError(unsetVariables);
    if (agents) return this.#checkAgents(agents);
    for (const config of crews) {
      const crew = this.#getCrew(config);
      for (const step of config.settings.steps ?? []) if (step.function) crew.getFunction(step.function);
      await crew.#checkAgents(config.settings.agents);
    }
  }

  async #checkAgents(agents: readonly AgentSettings[]): Promise<void> {
    try {
      for (const agent of agents) {
        this.#getProvider(agent).check?.();
        for (const name of agent.tools ?? []) this.#tools.get(name);
      }
    } catch (error) {
      throw toConfigError(error);
    }
    if (this.root.config.settings.runtime?.budget?.usd === undefined) return;
    for (const provider of this.#providers.values()) await loadPricedModel(provider);
  }

  memory(): Promise<Memory> {
    if (this.root !== this) return this.root.memory();
    const { memory } = this.#options;
    const store = this.config.settings.runtime?.store;
    this.#memory ??= memory || !store ? Promise.resolve(memory ?? inMemory()) : openStore(store, this.config.directory);
    return this.#memory;
  }

  /** Records a new run, or finds the one to resume. A remote client may supply the new `runId` and its own `task`. */
  async launch(options: LaunchOptions = {}, { runId, task }: { runId?: string; task?: string } = {}): Promise<Launch> {
    const launch = await recordLaunch(
      await this.memory(),
      this.config,
      options,
      (input = task) => this.getTaskInput({ input }),
      runId,
    );
    const removedAgentEffect = launch.resumed && (await findRemovedAgentEffect(this, launch));
    return removedAgentEffect ? { ...launch, removedAgentEffect } : launch;
  }

  /** Records how a launch ended, for `runs()`. */
  async recordOutcome(runId: string, outcome: RunOutcome): Promise<void> {
    await recordOutcome(await this.memory(), runId, outcome);
  }

  /** The crew's runs in its store. */
  async runs(): Promise<StoredRuns> {
    return new StoredRuns(await this.memory(), this.config);
  }

  /** Throws if the crew needs a task and has none. */
  getTaskInput({ input = this.config.settings.task?.input ?? '' }: Pick<Launch, 'input'>): string {
    if (typeof input === 'string' && (input.trim() || !this.config.needsTask)) return input;
    throw new KeelsonError('invalid_input', 'The crew has no task. Set task.input, or pass an input to the run.');
  }

  getAgentSettings(id: string): AgentSettings {
    const node = this.config.nodes.get(id);
    if (node?.kind === 'agent') return node.settings;
    const suggestion = suggestName(
      id,
      this.config.settings.agents.map((agent) => agent.id),
      'agents',
    );
    throw new KeelsonError('invalid_config', `The crew "${this.config.name}" has no agent "${id}". ${suggestion}`);
  }

  findNode([id = '', ...innerPath]: readonly string[]): ResolvedNode | undefined {
    const node = this.config.nodes.get(id);
    if (innerPath.length === 0) return node && { node, resources: this };
    const included = this.config.workflows.get(id);
    return included && this.#getCrew(included).findNode(innerPath);
  }

  resolveNode(path: readonly string[]): ResolvedNode {
    const resolved = this.findNode(path);
    if (resolved) return resolved;
    throw new KeelsonError('invalid_config', `The crew "${this.config.name}" has no node "${path.join('/')}".`);
  }

  getFunction(name: string): StepFunction {
    const { functions = {} } = this.extensions;
    if (Object.hasOwn(functions, name)) return functions[name] as StepFunction;
    const suggestion = suggestName(name, Object.keys(functions), 'functions');
    throw new KeelsonError('invalid_config', `Unknown function "${name}". ${suggestion}`);
  }

  /** Loads all tools of an agent, which connects its MCP servers. */
  async loadTools({ tools = [] }: Pick<AgentSettings, 'tools'>): Promise<AnyTool[]> {
    const agentTools = tools.map((name) => this.#tools.get(name));
    const toolsAndSources = [...agentTools, ...this.#sharedTools];
    return (await Promise.all(toolsAndSources.map((entry) => ('inputSchema' in entry ? entry : entry.tools())))).flat();
  }

  /** Returns a builder for `agent`, with `tools` from `loadTools`, that charges the budget of the run `runId`. */
  createAgentBuilder(
    agent: AgentSettings,
    tools: readonly AnyTool[],
    memory: Memory,
    runId: string,
    system = buildSystemPrompt(agent),
  ): AgentBuilder<true> {
    const { max_tokens = this.config.settings.runtime?.max_tokens, temperature } = agent;
    const budget = this.root.config.settings.runtime?.budget;
    const maxToolCalls = agent.max_tool_calls ?? DEFAULT_MAX_TOOL_CALLS;
    let builder = Agent.builder()
      .provider(this.#getProvider(agent))
      .name(agent.id)
      .system(system)
      .memory(memory)
      .maxToolCalls(maxToolCalls)
      .maxIterations(maxToolCalls + EXTRA_ITERATIONS)
      .workingDirectory(this.config.directory);
    // A tool may read the crew file, or print the environment.
    if (tools.length > 0) builder = builder.tools(tools).guard(this.#redactionGuard);
    if (max_tokens !== undefined) builder = builder.maxTokens(max_tokens);
    if (temperature !== undefined) builder = builder.temperature(temperature);
    if (budget) builder = builder.budget({ ...budget, per: () => getRunScope(runId) });
    if (this.#options.retry) builder = builder.retry(this.#options.retry);
    if (agent.max_retries === 0) builder = builder.retry({ maxRetries: 0 });
    for (const bundle of this.extensions.use ?? [])
      builder = builder.use(typeof bundle.tools === 'function' ? bundle : { ...bundle, tools: undefined });
    return builder;
  }

  /** A checkpoint of `agent` can be reused while it matches this fingerprint. */
  computeFingerprint(agent: AgentSettings, prompt: PromptParts, revisions: readonly string[]): Fingerprint {
    const llm = resolveModelSettings(this.config.settings.runtime, agent.llm);
    const tools = (agent.tools ?? []).map((name) => this.#tools.getSettings(name));
    const redact = (text: string) => this.#redactForFingerprint(this.config.asWritten(text));
    return new Fingerprint({ agent, ...prompt, revisions, llm, tools, redact });
  }

  /** Closes the MCP servers, and the store unless it came from the `memory` option. */
  async close(): Promise<void> {
    await Promise.all([this, ...this.#includedCrews.values()].map((crew) => crew.#tools.close()));
    if (this.#options.memory) return;
    // `memory()` has already reported a failure to open. Rethrown in `await using`, it would become a SuppressedError.
    const memory = await this.#memory?.catch(() => undefined);
    await memory?.close?.();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  readonly #redactionGuard: Guard<'tool-result'> = {
    name: 'hide-keys',
    on: ['tool-result'],
    check: ({ text }) => ({ type: 'rewrite', text: this.redact(text) }),
  };

  #getCrew(config: Config): Crew {
    if (config === this.config) return this;
    return this.#includedCrews.getOrInsertComputed(config, () => new Crew(config, this.#options, this.root));
  }

  #getProvider(agent: AgentSettings): Provider {
    return this.#providers.getOrInsertComputed(JSON.stringify(agent.llm ?? {}), () =>
      createProvider(resolveModelSettings(this.config.settings.runtime, agent.llm), this.extensions),
    );
  }
}
