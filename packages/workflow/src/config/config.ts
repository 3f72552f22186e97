import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { getErrorMessage, isObject, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import type { Template } from '../expressions/template.ts';
import { groupByDepth } from '../plan/graph.ts';
import type { LoopStructure } from '../plan/loops.ts';
import { isFixedGraph, NodeCompiler } from './compile-nodes.ts';
import { ConfigError, type Diagnostic, formatPath, type Path, type Problem, suggestName } from './diagnostics.ts';
import {
  EXTENSION_OPTIONS,
  type Extensions,
  getProviderNames,
  mergeExtensions,
  validateExtensions,
} from './extensions.ts';
import { loadPluginFile, readMcpServerNames, readSchemaFile } from './linked-files.ts';
import { inheritModelSettings, resolveModels } from './model-settings.ts';
import type { NodeDefinition } from './node-definition.ts';
import { normalizeSettings, type Variable } from './normalize.ts';
import type { Settings, StepSettings } from './schema.ts';
import { createObjectSource, parseYamlSource, readTextFile, type Source } from './source.ts';
import { validateGraph } from './validate-graph.ts';
import { validateSemantics } from './validate-semantics.ts';
import { validateStep } from './validate-steps.ts';
import { validateStructure } from './validate-structure.ts';

export interface ConfigOptions extends Extensions {
  /** `provider/id`. Overrides the model of every agent. */
  readonly model?: string;
  /** The base URL of `model`. */
  readonly baseURL?: string;
  /** Whether the crew runs on other machines, which then load its plugins and validate the names of extensions. */
  readonly remote?: boolean;
  /** Accepts agents that have no model, for a `Config` that is inspected and not run. */
  readonly allowMissingModel?: boolean;
  /** Other files that define the crew, such as plugins and `.env` files. Its file tools cannot change them. */
  readonly sourceFiles?: readonly string[];
}

export const CONFIG_OPTIONS = [...EXTENSION_OPTIONS, 'model', 'baseURL'];

const MAX_INCLUDE_DEPTH = 10;
const MAX_INCLUDED_FILES = 200;
/** With each `workflow` step replaced by the nodes of its file. */
const MAX_EXPANDED_NODES = 1_000_000;

/** A crew's validated and normalized settings. Loading throws a `ConfigError` that lists every problem. */
export class Config {
  readonly name: string;
  /** The path passed to `fromFile`. Absent after `fromObject`. */
  readonly file: string | undefined;
  /** The base directory of relative paths in the settings. */
  readonly directory: string;
  /** The absolute paths of every file that defines the root crew, including those in the `sourceFiles` option. */
  readonly sourceFiles: readonly string[];
  readonly loops: LoopStructure;
  /** Set if `task.input` has an expression. */
  readonly taskTemplate: Template | undefined;
  /** Whether a run must have a task. */
  readonly needsTask: boolean;
  /** The crew of each `workflow` step, by the step's id. */
  readonly workflows = new Map<string, Config>();
  /** The absolute path of `mcp_file`, by the name of each of its servers. */
  readonly mcpFiles = new Map<string, string>();
  // Private, because they contain keys that `console.log` and `JSON.stringify` must not print.
  readonly #settings: Settings;
  readonly #nodes: ReadonlyMap<string, NodeDefinition>;
  readonly #variables: readonly Variable[];
  readonly #source: Source;
  readonly #parent: Config | undefined;
  readonly #inheritedKeys: readonly string[];
  readonly #problems: Problem[];
  readonly #unsetVariables: readonly Problem[];
  readonly #notices: Problem[] = [];
  /** Every included crew, by its path and inherited settings. Shared with the root. */
  readonly #includedCrews: Map<string, Config>;
  /** The includes that failed to load. Each is reported once. */
  readonly #failedFiles: Set<string>;
  #pluginExtensions: Extensions;
  /** The depth of its includes, and the number of nodes in them. */
  #height = 0;
  #includedNodeCount = 0;

  static fromFile(path = 'agents.yaml', options?: ConfigOptions): Config {
    return new Config(parseYamlSource(readTextFile(path, ' "keelson init" creates one.'), path), options);
  }

  static fromObject(settings: unknown, options?: ConfigOptions): Config {
    return new Config(createObjectSource(settings), options);
  }

  private constructor(source: Source, options: ConfigOptions = {}, parent?: Config) {
    validateOptionNames('Config', options, [...CONFIG_OPTIONS, 'remote', 'allowMissingModel', 'sourceFiles']);
    const { sourceFiles = [], remote } = options;
    validateOptionTypes('Config', { sourceFiles }, 'list of strings');
    validateExtensions(options);
    this.#source = source;
    this.#parent = parent;
    this.#problems = [...source.problems];
    this.#includedCrews = parent ? parent.#includedCrews : new Map();
    this.#failedFiles = parent ? parent.#failedFiles : new Set();
    this.#pluginExtensions = parent?.pluginExtensions ?? {};
    this.file = source.file;
    this.directory = resolve(dirname(source.file ?? '.'));
    this.sourceFiles = parent?.sourceFiles ?? sourceFiles.map((path) => resolve(path));
    if (source.file) (this.sourceFiles as string[]).push(resolve(source.file));

    const { settings: data, variables } = normalizeSettings(source);
    const settings = (data ?? {}) as Settings;
    this.#settings = settings;
    const isReplaced = ({ path }: Variable) =>
      options.model && /^runtime\.(llm_provider|model)$/.test(formatPath(path));
    this.#variables = variables.filter((variable) => !isReplaced(variable));
    this.#inheritedKeys = parent && isObject(settings) ? inheritModelSettings(settings, parent.settings) : [];
    const unsetVariables = () =>
      variables.filter(({ path, reference, value }) => !value && getValue(settings, path) === reference);
    if (isObject(settings)) this.#readLinkedFiles(remote, new Set(unsetVariables().map(({ reference }) => reference)));
    const extensions = mergeExtensions(this.#pluginExtensions, options);
    const registered = {
      providers: getProviderNames(extensions),
      tools: (extensions.tools ?? []).map(({ name }) => name),
      mcpServers: [...this.mcpFiles.keys()],
      allowMissingModel: options.allowMissingModel,
      // Without its plugins, every name that they define would be reported too.
      remote: remote || this.#problems.some(({ path }) => /^(plugins|mcp_file)/.test(path)),
    };
    if (isObject(settings)) resolveModels(settings, options, registered);

    // A variable is required only if the `model` option has not replaced its setting.
    const uncheckedPaths = new Set([
      ...unsetVariables().map(({ path }) => formatPath(path)),
      ...this.#inheritedKeys.map((key) => `runtime.${key}`),
      ...this.#problems.map(({ path }) => path).filter(Boolean),
    ]);
    const isChecked = ({ path }: Diagnostic) => !uncheckedPaths.has(formatPath(path));
    const referencesByPath = new Map(variables.map(({ path, reference }) => [formatPath(path), reference]));
    const quoteValue = (path: Path, value: unknown) =>
      typeof value === 'object' ? 'value' : `"${referencesByPath.get(formatPath(path)) ?? value}"`;
    // Report one diagnostic for each path: an unknown key is not also reported as having no effect.
    const structureDiagnostics = validateStructure(settings, quoteValue).filter(isChecked);
    this.#addProblems(structureDiagnostics);
    for (const { path } of structureDiagnostics) if (path.length > 2) uncheckedPaths.add(formatPath(path));
    this.#addProblems(validateSemantics(settings, registered, quoteValue).filter(isChecked));
    const invalidPaths = structureDiagnostics.filter(({ isUnknownKey }) => !isUnknownKey).map(({ path }) => path);
    if (invalidPaths.some(isFatalPath)) this.#throwProblems();

    settings.agents ??= [];
    const variablePaths = new Set(referencesByPath.keys());
    const functionNames = registered.remote ? undefined : Object.keys(extensions.functions ?? {});
    const invalidNodes = new Set(invalidPaths.map((path) => formatPath(path.slice(0, 2))));
    const compiler = new NodeCompiler(settings, variablePaths);
    const pathsByNode = new Map<NodeDefinition, Path>();
    const nodeIds = new Set<string>();
    for (const section of ['agents', 'steps'] as const) {
      for (const [i, node] of (settings[section] ?? []).entries()) {
        const path = [section, i];
        if (nodeIds.has(node.id)) continue;
        nodeIds.add(node.id);
        if (invalidNodes.has(formatPath(path))) continue;
        pathsByNode.set(compiler.compileNode(node, path), path);
        if (section === 'agents') continue;
        this.#addProblems(validateStep(node, path, functionNames, variablePaths).filter(isChecked));
        this.#includeWorkflow(node, path, options);
      }
    }
    const { loops, diagnostics } = validateGraph(pathsByNode, nodeIds);
    this.taskTemplate = compiler.compileTask();
    this.#addProblems([...compiler.errors.filter(isChecked), ...diagnostics]);
    if (parent) this.#checkIncludedRuntime();
    if (this.#problems.length > 0) this.#throwProblems();

    this.name = settings.runtime?.name ?? basename(source.file ?? 'crew').replace(/\.\w+$/, '');
    this.#nodes = new Map(Array.from(pathsByNode.keys(), (node) => [node.id, node]));
    this.loops = loops;
    this.needsTask = isFixedGraph(settings);
    this.#notices.push(...compiler.warnings.map(source.locateDiagnostic));
    this.#unsetVariables = unsetVariables().map(({ path, name }) => {
      const message = `The environment variable ${name} is unset or empty, and ${formatPath(path)} needs it.`;
      return source.locateDiagnostic({ path, message });
    });
    for (const { settings: node } of this.nodes.values()) node.depends &&= [...new Set(node.depends)];
    for (const agent of settings.agents) agent.tools &&= [...new Set(agent.tools)];
  }

  /** The settings with environment variables resolved, including keys. */
  get settings(): Settings {
    return this.#settings;
  }

  /** The agents and then the steps, by id. */
  get nodes(): ReadonlyMap<string, NodeDefinition> {
    return this.#nodes;
  }

  /** The crew that is run: this one, or the outermost that includes it. */
  get root(): Config {
    return this.#parent?.root ?? this;
  }

  /** The settings with `env:NAME` instead of each variable's value, of any type. Identical on every machine. */
  get unresolvedSettings(): Settings {
    const unresolved = structuredClone(this.#settings);
    for (const { path, name, reference } of this.#variables) {
      const parent = Object(getValue(unresolved, path.slice(0, -1)));
      const key = path.at(-1) as string | number;
      if (parent[key] !== undefined) parent[key] = reference.includes('${') ? reference : `env:${name}`;
    }
    for (const key of this.#inheritedKeys) delete Object(unresolved.runtime)[key];
    return unresolved;
  }

  /** What the `plugins` of this file, and of those that include it, export. */
  get pluginExtensions(): Extensions {
    return this.#pluginExtensions;
  }

  /** This crew, and every crew that it includes at any depth. */
  get crews(): Config[] {
    const crews = new Set<Config>([this]);
    for (const { workflows } of crews) for (const included of workflows.values()) crews.add(included);
    return [...crews];
  }

  /** The warnings that prevent a run: one for each environment variable that is unset. */
  get unsetVariables(): Problem[] {
    return this.crews.flatMap((crew) => crew.#unsetVariables);
  }

  /** The warnings that do not prevent a run: probable mistakes, such as `{topic}` in a goal. */
  get notices(): Problem[] {
    return this.crews.flatMap((crew) => crew.#notices);
  }

  get warnings(): Problem[] {
    return [...this.unsetVariables, ...this.notices];
  }

  /** Node ids, grouped by the length of their longest dependency chain. */
  get waves(): string[][] {
    const { awaitedLoops } = this.loops;
    return groupByDepth(
      Array.from(this.nodes.values(), ({ id, depends }) => ({
        id,
        depends: [...depends, ...(awaitedLoops.get(id) ?? [])].filter((other) => this.nodes.has(other)),
      })),
    );
  }

  /** Returns the text in the file if `value` came from an environment variable, and otherwise `value`. */
  asWritten(value: string): string {
    return this.#variables.find((variable) => variable.value === value)?.reference ?? value;
  }

  /** Loads plugins and `mcp_file`, and replaces the path of each `output_schema` with its content. */
  #readLinkedFiles(isRemote: boolean | undefined, unsetReferences: ReadonlySet<string>): void {
    const { plugins, mcp_file: mcpFile, agents } = this.#settings;
    const readFile = (path: Path, name: unknown, read: (file: string) => void) => {
      if (typeof name === 'string' && !unsetReferences.has(name)) this.#readLinkedFile(path, name, read);
    };
    for (const [i, name] of (isRemote ? [] : (plugins ?? [])).entries()) {
      readFile(['plugins', i], name, (file) => {
        this.#pluginExtensions = mergeExtensions(this.#pluginExtensions, loadPluginFile(file));
      });
    }
    readFile(['mcp_file'], isRemote ? undefined : mcpFile, (file) => {
      for (const name of readMcpServerNames(file)) this.mcpFiles.set(name, resolve(file));
    });
    for (const [i, agent] of (agents ?? []).entries()) {
      readFile(['agents', i, 'output_schema'], agent?.output_schema, (file) => {
        agent.output_schema = readSchemaFile(file);
      });
    }
  }

  /** Calls `read` with the path of the file `name`, and records its errors as problems of the setting at `path`. */
  #readLinkedFile(path: Path, name: string, read: (file: string) => void): void {
    // A file that was written on Windows may use its separator.
    const portableName = name.replaceAll('\\', '/');
    const file = isAbsolute(name) ? name : join(dirname(this.file ?? '.'), portableName);
    (this.sourceFiles as string[]).push(resolve(file));
    try {
      read(file);
    } catch (error) {
      const problems = error instanceof ConfigError ? error.problems : [];
      if (problems[0]?.line)
        this.#problems.push(...problems.map((problem) => ({ ...problem, path: formatPath(path) })));
      else this.#addProblems([{ path, message: getErrorMessage(error) }]);
    }
  }

  #includeWorkflow(step: StepSettings, path: Path, options: ConfigOptions): void {
    if (step.workflow === undefined) return;
    this.#readLinkedFile([...path, 'workflow'], step.workflow, (file) => {
      const chain = this.#listIncludingFiles();
      if (chain.includes(resolve(file))) throw new Error(`${file} includes itself. Use repeat for a loop.`);
      // A file that several crews include takes its model and plugins from each.
      const key = JSON.stringify([resolve(file), chain.at(-1)]);
      if (!this.#includedCrews.has(key) && this.#includedCrews.size >= MAX_INCLUDED_FILES)
        throw new Error(`A crew can include at most ${MAX_INCLUDED_FILES} files.`);
      const cached = this.#includedCrews.get(key);
      if (chain.length + (cached ? cached.#height : 0) > MAX_INCLUDE_DEPTH)
        throw new Error(`Workflows are nested over ${MAX_INCLUDE_DEPTH} deep.`);
      if (this.#failedFiles.has(key)) return;
      this.#failedFiles.add(key);
      const included = cached ?? new Config(parseYamlSource(readTextFile(file), file), options, this);
      this.#failedFiles.delete(key);
      this.#includedCrews.set(key, included);
      this.workflows.set(step.id, included);
      this.#height = Math.max(this.#height, included.#height + 1);
      this.#includedNodeCount += included.nodes.size + included.#includedNodeCount;
      if (this.#includedNodeCount > MAX_EXPANDED_NODES) {
        this.#failedFiles.add(key);
        throw new Error(`The included files expand to over ${MAX_EXPANDED_NODES} nodes.`);
      }
      this.#addProblems(validateCall(step, path, included.settings.inputs));
    });
  }

  /** The absolute paths of the files from the root to this one. */
  #listIncludingFiles(): string[] {
    return [...(this.#parent ? this.#parent.#listIncludingFiles() : []), resolve(this.file ?? '.')];
  }

  /** A run has one budget and one concurrency limit. */
  #checkIncludedRuntime(): void {
    for (const key of ['budget', 'concurrency'] as const) {
      if (this.#settings.runtime?.[key] === undefined) continue;
      const message = `runtime.${key} has no effect in an included file. Set it in the file that is run.`;
      const problem = this.#source.locateDiagnostic({ path: ['runtime', key], message, isKeyError: true });
      (key === 'budget' && !this.root.settings.runtime?.budget ? this.#problems : this.#notices).push(problem);
    }
  }

  #addProblems(diagnostics: readonly Diagnostic[]): void {
    for (const diagnostic of diagnostics) this.#problems.push(this.#source.locateDiagnostic(diagnostic));
  }

  #throwProblems(): never {
    const getRank = ({ file }: Problem) => (file === this.file ? '' : (file ?? ''));
    const compareByPosition = (a: Problem, b: Problem) =>
      getRank(a).localeCompare(getRank(b)) || (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0);
    throw new ConfigError(this.#problems.sort(compareByPosition));
  }
}

const getValue = (root: unknown, path: Path) => path.reduce<unknown>((value, segment) => Object(value)[segment], root);

/** Whether a structural error at `path` prevents the compilation of nodes. */
const isFatalPath = ([section, , key]: Path) =>
  section === undefined ||
  section === 'inputs' ||
  section === 'task' ||
  ((section === 'agents' || section === 'steps') && (key === undefined || key === 'id'));

/** Checks the `with` of a `workflow` step against the inputs of its file. */
function validateCall({ workflow, with: values = {} }: StepSettings, path: Path, inputs: Settings['inputs'] = {}) {
  const names = Object.keys(inputs);
  const unknownNames = Object.keys(values).filter((name) => !names.includes(name));
  const missingNames = names.filter((name) => inputs[name]?.default === undefined && !Object.hasOwn(values, name));
  return [
    ...unknownNames.map((name) => ({
      path: [...path, 'with', name],
      isKeyError: true,
      message: `${workflow} has no input "${name}". ${suggestName(name, names, 'inputs')}`,
    })),
    ...missingNames.map((name) => ({
      path: [...path, 'workflow'],
      message: `${workflow} needs the input "${name}". Pass it in "with".`,
    })),
  ];
}
