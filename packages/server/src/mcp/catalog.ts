import { inMemory, type Memory, type Tool } from '@keelson/core';
import {
  assertConfig,
  getToolDefinitions,
  isObject,
  isToolSource,
  validateOptionNames,
  validateOptionTypes,
} from '@keelson/core/extend';
import { createAgentOperation } from './agent-operation.ts';
import { createCrewOperation } from './crew-operation.ts';
import type { Operation } from './operation.ts';
import type { McpAgent, McpServerOptions, McpUser } from './options.ts';
import { ToolRunner } from './tool-runner.ts';

const OPTION_NAMES = [
  'name',
  'version',
  'instructions',
  'tools',
  'agents',
  'crews',
  'guards',
  'middleware',
  'workingDirectory',
  'memory',
  'canApprove',
  'onError',
];

type Operations = ReadonlyMap<string, Operation>;

function validateOptions(subject: string, options: McpServerOptions, otherNames: readonly string[]): void {
  validateOptionNames(subject, options ?? null, [...OPTION_NAMES, ...otherNames]);
  const { name, version, instructions, tools, agents, crews, guards, middleware, canApprove, onError } = options;
  assertConfig(typeof name === 'string' && name, `${subject} requires name: a non-empty string.`);
  validateOptionTypes(subject, { version, instructions }, 'string');
  validateOptionTypes(subject, { canApprove, onError }, 'function');
  for (const [option, value] of Object.entries({ crews, guards, middleware }))
    assertConfig(value === undefined || Array.isArray(value), `${option} of ${subject} must be an array.`);
  assertConfig(tools || agents || crews, `${subject} requires at least one of tools, agents and crews.`);
  assertConfig(
    tools || crews || !(guards || middleware),
    `guards and middleware of ${subject} apply only to tools and crews. Add them to each agent instead.`,
  );
}

function toAgentEntries(agents: McpServerOptions['agents'] = []): McpAgent[] {
  if (Array.isArray(agents))
    return agents.map((entry) => (isObject(entry) && 'agent' in entry ? entry : { agent: entry })) as McpAgent[];
  assertConfig(
    isObject(agents) && typeof agents.session !== 'function',
    'agents must be an array, or an object of agents by name.',
  );
  return Object.entries(agents).map(([name, agent]) => ({ name, agent })) as McpAgent[];
}

/** The validated options of a server, and the operations that it offers to each user. */
export class Catalog {
  readonly options: McpServerOptions;
  readonly memory: Memory;
  readonly #runner: ToolRunner;
  readonly #fixedOperations: readonly Operation[];
  #cached: { readonly tools: readonly Tool[]; readonly operations: Operations } | undefined;

  /** `otherNames` are the options that the caller handles. */
  constructor(subject: string, options: McpServerOptions, otherNames: readonly string[]) {
    validateOptions(subject, options, otherNames);
    const { tools = [], crews = [] } = options;
    const agents = toAgentEntries(options.agents);
    const agentOperations = agents.map(createAgentOperation);
    this.options = options;
    this.memory = options.memory ?? agents[0]?.agent.memory ?? inMemory();
    this.#runner = new ToolRunner(options, this.memory);
    this.#fixedOperations = [
      ...agentOperations,
      ...crews.map((crew) => createCrewOperation(crew, this.#runner, this.memory)),
    ];
    assertConfig(
      Array.isArray(tools) || typeof tools === 'function' || isToolSource(tools),
      `tools of ${subject} must be an array of tools, a source such as mcp(), or a function.`,
    );
    this.#getOperations(Array.isArray(tools) ? tools : []);
  }

  async loadOperations(user: McpUser): Promise<Operations> {
    const { tools = [] } = this.options;
    const list = typeof tools === 'function' ? await tools(user) : tools;
    return this.#getOperations('tools' in list ? await list.tools() : list);
  }

  /** An error in `onError` must not fail the request or become an unhandled rejection. */
  reportError(error: unknown, identity: { userId?: string; toolName?: string }): void {
    const logError = (cause: unknown) => console.error('keelson/server/mcp:', identity, cause);
    Promise.try(this.options.onError ?? logError, error, identity).catch((handlerError) =>
      logError(new AggregateError([handlerError, error], 'onError failed')),
    );
  }

  #getOperations(currentTools: readonly Tool[]): Operations {
    const cached = this.#cached;
    if (
      cached?.tools.length === currentTools.length &&
      currentTools.every((tool, index) => tool === cached.tools[index])
    )
      return cached.operations;
    const tools = [...currentTools];
    const operations = new Map<string, Operation>();
    for (const operation of [...this.#createToolOperations(tools), ...this.#fixedOperations]) {
      const { name } = operation.definition;
      assertConfig(
        !operations.has(name),
        `Duplicate tool name "${name}". Give each tool, agent and crew its own name.`,
      );
      operations.set(name, operation);
    }
    this.#cached = { tools, operations };
    return operations;
  }

  #createToolOperations(tools: readonly Tool[]): Operation[] {
    const runner = this.#runner;
    const definitions = getToolDefinitions(tools);
    const toolsByName = new Map(tools.map((tool) => [tool.name, tool]));
    return definitions.map((definition) => {
      const tool = toolsByName.get(definition.name) as Tool;
      assertConfig(tool.execute, `The tool "${tool.name}" has no execute function, so an MCP server cannot run it.`);
      return {
        definition,
        isIdempotent: tool.idempotent,
        invoke: (invocation) => runner.invoke(tool, tools, invocation),
        discard: runner.discard,
        deleteExpired: runner.deleteExpired,
      };
    });
  }
}
