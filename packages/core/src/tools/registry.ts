import { KeelsonError } from '../common/errors.ts';
import { logWarning } from '../common/logging.ts';
import { assertConfig } from '../common/options.ts';
import { oncePerSealed, seal } from '../common/seal.ts';
import { getValidator, type Validator } from '../schema/validator.ts';
import type { Awaitable } from '../types/json.ts';
import type { ResponseFormat, ToolDefinition } from '../types/provider.ts';
import type { RunState } from '../types/run-state.ts';
import { type AnyTool, type ExternalTool, getDispatchTargets, validateTool } from './tool.ts';
import { isSameName, removeNameMarkup } from './tool-name.ts';

/** A `ToolSource`, or a function of the run that the builder has wrapped. */
export interface RunToolSource {
  tools(run: RunState): Awaitable<readonly AnyTool[]>;
}

export interface RegisteredTool {
  readonly tool: AnyTool;
  readonly validator: Validator;
  /** Set if the tool is not declared: the name of the dispatcher through which it is called. */
  readonly via?: string;
}

const validators = new WeakMap<AnyTool, Validator>();
const invalidTools = new WeakSet<AnyTool>();

const toObjectSchema = oncePerSealed(({ schema }: ResponseFormat) => seal({ ...schema, type: 'object' }));
const getDefinitionCache = oncePerSealed((_: ResponseFormat): { definition?: ToolDefinition } => ({}));

/** Returns the same object for an equal tool, so that an agent built for each request reuses its encoding. */
function getDefinition({ tool: { name, description }, validator: { format } }: RegisteredTool): ToolDefinition {
  const last = getDefinitionCache(format);
  if (last.definition?.name !== name || last.definition.description !== description)
    last.definition = seal({ name, description, inputSchema: toObjectSchema(format) });
  return last.definition;
}

/** Throws if the tool or one of its schemas is invalid. */
export function registerTool(tool: AnyTool): RegisteredTool {
  const cached = validators.get(tool);
  if (cached) return { tool, validator: cached };
  validateTool(tool);
  const subject = `The inputSchema of the tool "${tool.name}"`;
  const validator = getValidator(tool.inputSchema, subject);
  const { type = 'object' } = validator.format.schema;
  if (Array.isArray(type) ? !type.includes('object') : type !== 'object') {
    throw new KeelsonError(
      'invalid_schema',
      `${subject} must describe an object: wrap it, as in Type.Object({ value }).`,
    );
  }
  if (!tool.execute) getOutputValidator(tool);
  validators.set(tool, validator);
  return { tool, validator };
}

export const getOutputValidator = ({ name, outputSchema }: ExternalTool): Validator | undefined =>
  outputSchema === undefined ? undefined : getValidator(outputSchema, `The outputSchema of the tool "${name}"`);

/** The application cannot fix an invalid tool from a source, so only that tool is omitted. */
export function isUsable(tool: AnyTool): boolean {
  if (invalidTools.has(tool)) return false;
  try {
    return Boolean(registerTool(tool));
  } catch (error) {
    invalidTools.add(tool);
    logWarning('a tool from a tool source is invalid and was omitted', error);
    return false;
  }
}

/** An immutable set of validated tools. */
export class ToolRegistry {
  readonly #byName = new Map<string, RegisteredTool>();
  #definitions: readonly ToolDefinition[] | undefined;
  #targetDefinitions: readonly ToolDefinition[] | undefined;
  #dispatcher: AnyTool | undefined;
  #resolved: { sourceTools: readonly AnyTool[]; registry: ToolRegistry } | undefined;
  /** The declared tools. */
  readonly tools: readonly AnyTool[];
  readonly sources: readonly RunToolSource[];
  /** Names to omit from the tools of `sources` and of the dispatcher. */
  readonly removedNames: readonly string[];
  /** The names of tools that were removed or omitted. A call to one is never resolved to another tool. */
  readonly #unavailableNames: readonly string[];

  constructor(
    tools: readonly AnyTool[],
    sources: readonly RunToolSource[] = [],
    removedNames: readonly string[] = [],
    unavailableNames: readonly string[] = [],
  ) {
    this.#unavailableNames = unavailableNames;
    this.tools = tools;
    this.sources = sources;
    this.removedNames = removedNames;
    for (const tool of tools) {
      this.#add(registerTool(tool));
      if (!getDispatchTargets(tool)) continue;
      assertConfig(!this.#dispatcher, `An agent can have one dispatcher. Remove "${tool.name}", or the other one.`);
      this.#dispatcher = tool;
    }
    if (!this.#dispatcher) return;
    for (const target of this.#listTargets()) {
      // A tool may be both declared and a target.
      if (this.get(target.name)?.tool !== target) this.#add({ ...registerTool(target), via: this.#dispatcher.name });
    }
  }

  #add(entry: RegisteredTool): void {
    const { name } = entry.tool;
    if (this.#byName.has(name)) {
      throw new KeelsonError(
        'invalid_config',
        `Duplicate tool name "${name}". Rename or remove one of the two. (An MCP tool is named after its server.)`,
      );
    }
    this.#byName.set(name, entry);
  }

  #listTargets(): AnyTool[] {
    const targets = (this.#dispatcher && getDispatchTargets(this.#dispatcher)) ?? [];
    return [...new Set(targets)].filter(({ name }) => !this.removedNames.includes(name));
  }

  get dispatcherName(): string | undefined {
    return this.#dispatcher?.name;
  }

  /** The definitions of the dispatcher's tools. */
  get targetDefinitions(): readonly ToolDefinition[] {
    this.#targetDefinitions ??= seal(this.#listTargets().map((target) => getDefinition(registerTool(target))));
    return this.#targetDefinitions;
  }

  get(name: string): RegisteredTool | undefined {
    return this.#byName.get(name);
  }

  /** Returns the name of the tool that a model means by `name`, if there is one. */
  findName(name: string): string | undefined {
    const bareName = removeNameMarkup(name);
    return this.#byName.has(bareName) ? bareName : this.resolveName(String(bareName));
  }

  /** Returns the name of the only tool that differs from `name` in nothing but letter case and word separators. */
  resolveName(name: string): string | undefined {
    const candidates = new Set([...this.#byName.keys(), ...this.#unavailableNames]);
    const [match, ...others] = candidates.values().filter((candidate) => isSameName(candidate, name));
    return match && others.length === 0 && this.#byName.has(match) ? match : undefined;
  }

  /** The same sealed list each time, so that providers encode it once. */
  get definitions(): readonly ToolDefinition[] | undefined {
    if (this.tools.length === 0) return undefined;
    this.#definitions ??= seal([...this.#byName.values()].filter(({ via }) => !via).map(getDefinition));
    return this.#definitions;
  }

  with(tool: AnyTool): ToolRegistry {
    return new ToolRegistry([...this.tools, tool], this.sources, this.removedNames, this.#unavailableNames);
  }

  /** Adds each of `tools` whose name is neither in use nor removed. */
  withMissing(tools: readonly AnyTool[]): ToolRegistry {
    const added = tools.filter(({ name }) => !this.get(name) && !this.#unavailableNames.includes(name));
    return new ToolRegistry([...this.tools, ...added], this.sources, this.removedNames, this.#unavailableNames);
  }

  without(name: string): ToolRegistry {
    const kept = this.tools.filter((tool) => tool.name !== name);
    const isOnlyDeclared = kept.length < this.tools.length && !this.#dispatcher;
    const removedNames = isOnlyDeclared ? this.removedNames : [...this.removedNames, name];
    return new ToolRegistry(kept, this.sources, removedNames, [...new Set(this.#unavailableNames).add(name)]);
  }

  /** Returns a registry of these tools and the current tools of `sources`. */
  async resolveSources(run: RunState): Promise<ToolRegistry> {
    const sourceTools = (await Promise.all(this.sources.map((source) => source.tools(run)))).flat();
    const cached = this.#resolved;
    if (
      cached?.sourceTools.length === sourceTools.length &&
      sourceTools.every((tool, i) => tool === cached.sourceTools[i])
    )
      return cached.registry;
    const usableTools = sourceTools.filter((tool) => !this.removedNames.includes(tool.name) && isUsable(tool));
    const knownNames = [...this.#unavailableNames, ...sourceTools.map(({ name }) => String(name))];
    const registry = new ToolRegistry([...this.tools, ...usableTools], [], this.removedNames, knownNames);
    this.#resolved = { sourceTools, registry };
    return registry;
  }
}

/** Returns the definitions that a model would receive. Throws if a tool is invalid, or two have the same name. */
export const getToolDefinitions = (tools: readonly AnyTool[]): readonly ToolDefinition[] =>
  new ToolRegistry(tools).definitions ?? [];
