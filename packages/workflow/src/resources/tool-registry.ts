import { resolve } from 'node:path';
import { type AnyTool, KeelsonError, type Tool, type ToolSource } from '@keelson/core';
import { fileTools, type ShellTool, shellTool, webFetch, webSearch } from '@keelson/tools';
import type { McpSource } from '@keelson/tools/mcp';
import type { ToolTraits } from '../config/build-plan.ts';
import type { Config } from '../config/config.ts';
import { suggestName } from '../config/diagnostics.ts';
import { parseDurationMs } from '../config/duration.ts';
import type { ToolSettings } from '../config/schema.ts';
import { BUILT_IN_TOOL_NAMES, type BuiltInToolName, isBuiltInToolName } from '../config/tool-options.ts';
import { getFileProtection, getSandboxOptions } from './file-protection.ts';
import { KnowledgeTool } from './knowledge-tool.ts';
import { localOAuth } from './local-oauth.ts';
import { createMcpSource } from './mcp-source.ts';

const createFileTool = (settings: ToolSettings, config?: Config) =>
  fileTools({ baseDir: settings.base_dir, ...(config && getFileProtection(config, settings)) }).find(
    ({ name }) => name === settings.name,
  ) as Tool;

const TOOL_FACTORIES: Record<BuiltInToolName, (settings: ToolSettings, config?: Config) => Tool> = {
  web_search: ({ api_key, max_results, extra: { backend, base_url, timeout } = {} }) =>
    webSearch({
      apiKey: api_key,
      maxResults: max_results,
      backend,
      baseURL: base_url,
      timeoutMs: parseDurationMs(timeout),
    }),
  web_fetch: ({ extra: { allow_private, max_bytes, max_chars, timeout } = {} }) =>
    webFetch({
      allowPrivate: allow_private,
      maxBytes: max_bytes,
      maxChars: max_chars,
      timeoutMs: parseDurationMs(timeout),
    }),
  read_file: createFileTool,
  list_files: createFileTool,
  search_files: createFileTool,
  write_file: createFileTool,
  edit_file: createFileTool,
  knowledge: (settings, config) => new KnowledgeTool(settings, config),
  shell: ({ base_dir, approval, extra = {} }, config) =>
    shellTool({
      sandbox: config && getSandboxOptions(config, extra.sandbox, base_dir),
      needsApproval: approval,
      baseDir: base_dir,
      env: extra.env,
      shell: extra.shell,
      maxOutputChars: extra.max_chars,
      timeoutMs: parseDurationMs(extra.timeout),
      maxTimeoutMs: parseDurationMs(extra.max_timeout),
      maxJobs: extra.max_jobs,
      jobTimeoutMs: parseDurationMs(extra.job_timeout),
    }),
};

const createBuiltInTool = (settings: ToolSettings, config?: Config): Tool | undefined =>
  isBuiltInToolName(settings.name) ? TOOL_FACTORIES[settings.name](settings, config) : undefined;

/** Creates every tool that a file can name without registering it, with default settings. */
export const builtInTools = (): Tool[] => BUILT_IN_TOOL_NAMES.map((name) => TOOL_FACTORIES[name]({ name }));

/** A crew's tools, by their names in the file. Each is created once, and shared by all agents. */
export class CrewToolRegistry {
  readonly #config: Config;
  readonly #elicitation: boolean;
  readonly #customTools: ReadonlyMap<string, AnyTool>;
  readonly #settings: ReadonlyMap<string, ToolSettings>;
  readonly #instances = new Map<string, AnyTool | ToolSource>();
  readonly #traits = new Map<string, ToolTraits>();
  readonly #closeables: Pick<McpSource, 'close'>[] = [];

  constructor(config: Config, customTools: readonly AnyTool[] = [], elicitation = false) {
    this.#elicitation = elicitation;
    this.#config = config;
    this.#customTools = new Map(customTools.map((tool) => [tool.name, tool]));
    this.#settings = new Map(config.settings.tools?.map((settings) => [settings.name, settings]));
  }

  getSettings(name: string): ToolSettings {
    return this.#settings.get(name) ?? { name };
  }

  get(name: string): AnyTool | ToolSource {
    return this.#instances.getOrInsertComputed(name, () => this.#createTool(this.getSettings(name)));
  }

  /** Needs no API key, and does not connect to an MCP server. */
  getTraits(name: string): ToolTraits {
    return this.#traits.getOrInsertComputed(name, () => this.#readTraits(name));
  }

  #readTraits(name: string): ToolTraits {
    const { mcp: server, approval, extra } = this.getSettings(name);
    const tool =
      server || this.#config.mcpFiles.has(name)
        ? undefined
        : (this.#customTools.get(name) ?? createBuiltInTool({ name }));
    return {
      idempotent: tool?.idempotent === true,
      needsApproval: approval ?? (!extra?.sandbox && Boolean(tool?.needsApproval)),
    };
  }

  async close(): Promise<void> {
    this.#instances.clear();
    await Promise.all(this.#closeables.splice(0).map((resource) => resource.close()));
  }

  #createTool(settings: ToolSettings): AnyTool | ToolSource {
    const { name, approval } = settings;
    if (settings.mcp || this.#config.mcpFiles.has(name)) return this.#createMcpSource(settings);
    const tool = this.#customTools.get(name) ?? createBuiltInTool(settings, this.#config);
    if (!tool) {
      const suggestion = suggestName(name, [...BUILT_IN_TOOL_NAMES, ...this.#customTools.keys()], 'tools');
      throw new KeelsonError('invalid_config', `Unknown tool "${name}". ${suggestion}`);
    }
    if (tool instanceof KnowledgeTool) this.#closeables.push(tool);
    if (name === 'shell' && !this.#customTools.has(name)) {
      this.#closeables.push(tool as ShellTool);
      // It has applied `approval` itself, to commands only.
      return tool;
    }
    // A tool may be a class instance with private fields, so it is wrapped instead of copied.
    if (approval === undefined) return tool;
    const { execute } = tool;
    // The copied properties mark the `execute` of a sub-agent.
    const wrapped = execute && { execute: { value: Object.assign(execute.bind(tool), execute) } };
    return Object.create(tool, { needsApproval: { value: approval }, ...wrapped });
  }

  #createMcpSource({ name, approval, extra: { only, timeout } = {} }: ToolSettings): ToolSource {
    const serverToolNames = new Set<string>();
    const { file } = this.#config;
    const oauth = localOAuth(...(file === undefined || resolve(file) === resolve('agents.yaml') ? [] : [file]));
    const source = createMcpSource(this.#config, name, {
      oauth,
      elicitation: this.#elicitation,
      needsApproval: approval,
      timeoutMs: parseDurationMs(timeout),
      filter: (tool) => serverToolNames.add(tool.name) && (only?.includes(tool.name) ?? true),
    });
    this.#closeables.push({ close: () => source.close().finally(oauth.store.close) });
    return {
      async tools() {
        const tools = await source.tools();
        const missing = only?.find((toolName) => !serverToolNames.has(toolName));
        if (missing === undefined) return tools;
        const suggestion = suggestName(missing, [...serverToolNames], 'tools');
        throw new KeelsonError('invalid_config', `The MCP server "${name}" has no tool "${missing}". ${suggestion}`);
      },
    };
  }
}
