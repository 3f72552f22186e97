import { exceedsMaxDepth, findClosestName, getErrorMessage, isObject, validateSchema } from '@keelson/core/extend';
import { type Diagnostic, formatPath, MAX_SUGGESTIONS, type Path, suggestName } from './diagnostics.ts';
import { parseDurationMs } from './duration.ts';
import { resolveModelSettings } from './model-settings.ts';
import type { Settings } from './schema.ts';
import { getStoreKind } from './store-kind.ts';
import { BUILT_IN_TOOL_NAMES, getAcceptedKeys } from './tool-options.ts';

export interface RegisteredNames {
  readonly providers: readonly string[];
  /** The names of custom tools. */
  readonly tools: readonly string[];
  /** The servers in `mcp_file`. */
  readonly mcpServers: readonly string[];
  /** Whether other tools and providers may be registered on the machines that run the crew. */
  readonly remote?: boolean;
  readonly allowMissingModel?: boolean;
}

/** Variable syntaxes of other programs, which would be sent literally as the API key. */
const UNSUPPORTED_VARIABLE_SYNTAX = /^(\$\w+$|\$\{|%\w+%$|env:)/i;
const SCHEMA_KEYWORDS = ['type', 'properties', 'items', 'enum', 'const', 'anyOf', 'oneOf', 'allOf', '$ref'];

type Fields = Record<string, unknown>;
const toFields = (value: unknown): Fields => (isObject(value) ? value : {});
const toArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Checks the rules that the schema cannot express. Accepts any structure, so that all errors are reported at once. */
export function validateSemantics(
  settings: unknown,
  registered: RegisteredNames,
  quoteValue: (path: Path, value: unknown) => string,
): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const addDiagnostic = (path: Path, message: string, isKeyError = false) =>
    diagnostics.push({ path, message, isKeyError });
  const runtime = toFields(toFields(settings).runtime);
  const tools = toArray(toFields(settings).tools).map(toFields);
  const agents = toArray(toFields(settings).agents).map(toFields);
  const steps = toArray(toFields(settings).steps).map(toFields);

  function reportUnknownName(kind: string, path: Path, name: string, names: Iterable<string>, plural: string): void {
    if (registered.remote && (kind === 'tool' || kind === 'provider')) return;
    const suggestion = diagnostics.length < MAX_SUGGESTIONS ? ` ${suggestName(name, [...names], plural)}` : '';
    addDiagnostic(path, `Unknown ${kind} ${quoteValue(path, name)}.${suggestion}`);
  }

  /** Maps each name to the location of its first occurrence, and reports duplicates. */
  function indexByKey(list: readonly Fields[], section: string, key: string, index = new Map<string, string>()) {
    list.forEach(({ [key]: name }, i) => {
      if (typeof name !== 'string' || !name) return;
      const [path, firstLocation] = [[section, i, key], index.get(name)];
      if (firstLocation === undefined) index.set(name, `${section}[${i}]`);
      else addDiagnostic(path, `Duplicate ${key} ${quoteValue(path, name)}: ${firstLocation} has it too. Rename one.`);
    });
    return index;
  }

  function validateApiKey(path: Path, key: unknown): void {
    if (typeof key !== 'string' || !UNSUPPORTED_VARIABLE_SYNTAX.test(key)) return;
    addDiagnostic([...path, 'api_key'], 'To read api_key from a variable, write env:NAME.');
  }

  function validateModel(path: Path, key: string, { [key]: provider, base_url, api_key }: Fields): void {
    validateApiKey(path, api_key);
    if (typeof provider === 'string' && provider && !registered.providers.includes(provider)) {
      reportUnknownName('provider', [...path, key], provider, registered.providers, 'providers');
    }
    if (typeof base_url === 'string' && !(/^https?:\/\//i.test(base_url) && URL.canParse(base_url))) {
      addDiagnostic([...path, 'base_url'], 'base_url must be a URL that starts with http:// or https://.');
    }
  }

  function validateDuration(path: Path, value: unknown): void {
    if ((typeof value !== 'string' && typeof value !== 'number') || parseDurationMs(value) !== undefined) return;
    addDiagnostic(
      path,
      `${formatPath(path)} must be seconds, or a duration such as 500ms, 30s or 5m, from 1ms to 24 days.`,
    );
  }

  /** Reports `PATH: ./bin:$PATH`, which would be passed literally. */
  function validateEnvironment(path: Path, variables: unknown): void {
    for (const [name, value] of Object.entries(toFields(variables))) {
      if (typeof value === 'string' && value.match(/\$\w+/g)?.includes(`$${name}`))
        addDiagnostic([...path, name], `$${name} is not expanded. Write \${${name}}.`);
    }
  }

  function validateStore(store: unknown): void {
    if (typeof store !== 'string') return;
    const path = ['runtime', 'store'];
    if (getStoreKind(store) === 'unsupported')
      addDiagnostic(path, 'store must be the path of a SQLite file, or a postgres:// or redis:// URL.');
    else if (/^(~[/\\]|\$[{A-Z])/.test(store))
      addDiagnostic(path, 'store does not expand ~ or $NAME. Write the whole path, or env:NAME.');
  }

  function validateTool(tool: Fields, i: number): void {
    const { name, mcp, extra } = tool;
    validateApiKey(['tools', i], tool.api_key);
    for (const key of ['timeout', 'max_timeout', 'job_timeout'])
      validateDuration(['tools', i, 'extra', key], toFields(extra)[key]);
    validateEnvironment(['tools', i, 'extra', 'env'], toFields(extra).env);
    validateEnvironment(['tools', i, 'mcp', 'env'], toFields(mcp).env);
    if (typeof name !== 'string' || !name) return;
    if (mcp === undefined && !registeredTools.has(name)) {
      reportUnknownName('tool', ['tools', i, 'name'], name, registeredTools, 'tools');
      return;
    }
    if (isObject(mcp) && (mcp.command === undefined) === (mcp.url === undefined)) {
      addDiagnostic(['tools', i, 'mcp'], 'An MCP server needs either "command" or "url".', true);
    }
    // Without its file, any name may be that of a server in it.
    const isFileServer = toFields(settings).mcp_file && (registered.remote || registered.mcpServers.includes(name));
    if (isFileServer && registered.remote && mcp === undefined) return;
    const acceptedKeys = getAcceptedKeys(name, mcp ?? (isFileServer ? {} : undefined), registered.tools);
    const presentKeys = [['api_key'], ['base_dir'], ['max_results']].filter(([key]) => (key as string) in tool);
    for (const key of [...presentKeys, ...Object.keys(toFields(extra)).map((extraKey) => ['extra', extraKey])]) {
      if (acceptedKeys.includes(formatPath(key))) continue;
      const acceptedKeyList = ['approval', ...acceptedKeys].join(', ');
      addDiagnostic(
        ['tools', i, ...key],
        `${formatPath(key)} has no effect on "${name}", which takes ${acceptedKeyList}.`,
        true,
      );
    }
  }

  function* iterateOtherIds(excludedId: unknown): Generator<string> {
    for (const id of ids.keys()) if (id !== excludedId) yield id;
  }

  function validateNode(node: Fields, path: Path): void {
    validateDuration([...path, 'timeout'], node.timeout);
    toArray(node.depends).forEach((id, j) => {
      const plural = steps.length > 0 ? 'other nodes' : 'other agents';
      if (typeof id === 'string' && !ids.has(id))
        reportUnknownName('dependency', [...path, 'depends', j], id, iterateOtherIds(node.id), plural);
    });
  }

  function validateInput([name, schema]: [string, unknown]): void {
    if (!isObject(schema)) return;
    const closestKeyword = !('default' in schema) && findClosestName('default', Object.keys(schema));
    const schemaError =
      typeof schema.required === 'boolean'
        ? 'it has no "required: true". An input is required unless it has a default'
        : closestKeyword
          ? `it has no "${closestKeyword}". Write "default"`
          : findSchemaError({ allOf: [{}], ...schema });
    if (schemaError) addDiagnostic(['inputs', name], `The input "${name}" is not a JSON Schema: ${schemaError}.`, true);
  }

  function validateAgent(agent: Fields, i: number): void {
    validateModel(['agents', i, 'llm'], 'provider', toFields(agent.llm));
    validateNode(agent, ['agents', i]);
    if (agent.role === undefined && agent.system === undefined && Object.keys(agent).length > 0)
      addDiagnostic(['agents', i], `agents[${i}] needs "role".`, true);
    const { provider, model } = resolveModelSettings(runtime as Settings['runtime'], toFields(agent.llm));
    if (!provider) missingRuntimeKeys.add('llm_provider');
    if (!model && (!provider || provider === runtime.llm_provider)) missingRuntimeKeys.add('model');
    else if (!model)
      addDiagnostic(['agents', i, 'llm'], 'An agent that overrides the provider needs a "model" too.', true);
    toArray(agent.tools).forEach((name, j) => {
      if (typeof name === 'string' && !availableTools.has(name))
        reportUnknownName('tool', ['agents', i, 'tools', j], name, availableTools, 'tools');
    });
    const schemaError = isObject(agent.output_schema) && findSchemaError(agent.output_schema);
    if (schemaError)
      addDiagnostic(['agents', i, 'output_schema'], `output_schema is not a JSON Schema: ${schemaError}.`, true);
  }

  const registeredTools = new Set([...BUILT_IN_TOOL_NAMES, ...registered.tools, ...registered.mcpServers]);
  const availableTools = new Set([...indexByKey(tools, 'tools', 'name').keys(), ...registeredTools]);
  const ids = indexByKey(steps, 'steps', 'id', indexByKey(agents, 'agents', 'id'));
  const missingRuntimeKeys = new Set<string>();
  validateModel(['runtime'], 'llm_provider', runtime);
  validateStore(runtime.store);
  tools.forEach(validateTool);
  agents.forEach(validateAgent);
  for (const [i, step] of steps.entries()) validateNode(step, ['steps', i]);
  Object.entries(toFields(toFields(settings).inputs)).forEach(validateInput);
  const { output } = toFields(settings);
  if (typeof output === 'string' && !ids.has(output))
    reportUnknownName('node', ['output'], output, ids.keys(), 'nodes');
  if (isObject(settings) && agents.length + steps.length === 0) {
    if (settings.agents) addDiagnostic(['agents'], 'agents must not be empty, unless the file has steps.');
    else addDiagnostic([], 'The file needs "agents" or "steps".', true);
  }
  for (const key of registered.allowMissingModel ? [] : missingRuntimeKeys)
    addDiagnostic(['runtime'], `runtime needs "${key}". Set it, or pass --model provider/id.`, true);
  return diagnostics;
}

function findSchemaError(schema: Fields): string | undefined {
  if (exceedsMaxDepth(schema)) return 'it is nested too deep';
  if (!SCHEMA_KEYWORDS.some((keyword) => keyword in schema)) {
    return 'it needs a "type", as in { type: object, properties: { title: { type: string } } }';
  }
  try {
    validateSchema(schema);
    return undefined;
  } catch (error) {
    return getErrorMessage(error);
  }
}
