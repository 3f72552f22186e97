import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent, AnyTool, ApprovalCallback, Middleware, ToolCall } from '@keelson/core';
import { assertConfig, getAgentConfig } from '@keelson/core/extend';
import { askUser } from '@keelson/tools';
import type { Crew } from '@keelson/workflow';
import { getStandaloneAgent } from '../standalone-agent.ts';
import { printStderr } from '../terminal/output.ts';
import type { Diff } from './diff.ts';

type AgentSettings = ReturnType<Crew['getAgentSettings']>;

export interface ChatAgentOptions {
  readonly agent?: string;
  readonly tool?: readonly string[];
  readonly isInteractive: boolean;
}

export interface ChatHooks {
  readonly onApproval: ApprovalCallback;
  readonly middleware: Middleware;
}

const ASSISTANT_PROMPT =
  'You are a helpful assistant in a terminal. Use your tools to look before you assume, and be brief.';
const SKILL_DIRECTORIES = ['.agents/skills', '.claude/skills', 'skills'];

function getAssistantSettings({ config }: Crew): AgentSettings {
  const { runtime, tools = [], agents } = config.settings;
  const allToolNames = [...new Set([...tools.map(({ name }) => name), ...agents.flatMap(({ tools = [] }) => tools)])];
  const llm = runtime?.llm_provider && runtime.model ? undefined : agents[0]?.llm;
  return { id: 'assistant', role: 'executor', llm, tools: allToolNames };
}

async function loadSkillTools(projectDirectory: string): Promise<readonly AnyTool[]> {
  const directories = SKILL_DIRECTORIES.map((name) => join(projectDirectory, name)).filter((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory(),
  );
  if (directories.length === 0) return [];
  const { skills } = await import('@keelson/retrieval');
  return skills(directories, { onError: ({ message }) => printStderr(message) }).tools.tools();
}

/** The agent that `--agent` names, or an assistant with every tool in the configuration. Its model can change. */
export class ChatAgent {
  readonly tools: readonly AnyTool[];
  readonly #crew: Crew;
  readonly #system: string | undefined;
  readonly #settings: AgentSettings;

  private constructor(crew: Crew, settings: AgentSettings, tools: readonly AnyTool[], system: string | undefined) {
    this.#crew = crew;
    this.#settings = settings;
    this.tools = tools;
    this.#system = system;
  }

  static async load(crew: Crew, options: ChatAgentOptions): Promise<ChatAgent> {
    const isAssistant = options.agent === undefined;
    const baseSettings = isAssistant ? getAssistantSettings(crew) : getStandaloneAgent(crew, options.agent);
    const settings = { ...baseSettings, tools: options.tool ? [...options.tool] : baseSettings.tools };
    await crew.check([settings]);
    const tools = await crew.loadTools(settings);
    if (isAssistant && !options.tool) {
      for (const group of [options.isInteractive ? [askUser()] : [], await loadSkillTools(crew.config.directory)])
        if (!group.some(({ name }) => tools.some((tool) => tool.name === name))) tools.push(...group);
    }
    return new ChatAgent(crew, settings, tools, isAssistant ? ASSISTANT_PROMPT : undefined);
  }

  /** `model` is `provider/id`. It gets the key and base URL of the configuration only if it has the same provider. */
  async build(budgetAccount: string, model: string | undefined, { onApproval, middleware }: ChatHooks): Promise<Agent> {
    const settings = {
      ...this.#settings,
      llm: model === undefined ? this.#settings.llm : this.#getModelSettings(model),
    };
    const agent = this.#crew
      .createAgentBuilder(settings, this.tools, await this.#crew.memory(), budgetAccount, this.#system)
      .onApproval(onApproval)
      .use({ middleware: [middleware] })
      .build();
    getAgentConfig(agent).provider.check?.();
    return agent;
  }

  /** Resolves to the change that `call` would make, if it is a write or an edit that can be previewed. */
  async previewDiff(call: ToolCall, signal: AbortSignal): Promise<Diff | undefined> {
    const tool = this.tools.find(({ name }) => name === call.name);
    if (tool?.workspaceAccess !== 'write') return undefined;
    const [{ previewChange }, { createDiff }] = await Promise.all([
      import('@keelson/tools/extend'),
      import('./diff.ts'),
    ]);
    const change = await previewChange(tool, call.arguments, { workingDirectory: this.#crew.config.directory, signal });
    return change && createDiff(change, this.#crew.redact);
  }

  #getModelSettings(name: string): AgentSettings['llm'] {
    const [, provider, model] = /^([^/\s]+)\/(\S+)$/.exec(name) ?? [];
    assertConfig(provider && model, `Write the model as provider/id, as in openai/gpt-5, not "${name}".`);
    const { llm = {} } = this.#settings;
    const isSameProvider = provider === (llm.provider ?? this.#crew.config.settings.runtime?.llm_provider);
    return isSameProvider ? { ...llm, model, price: model === llm.model ? llm.price : undefined } : { provider, model };
  }
}
