import { findClosestName, getErrorMessage, isObject } from '@keelson/core/extend';
import { Expression } from '../expressions/expression.ts';
import { hasTemplateSyntax, parseTemplate, type Template } from '../expressions/template.ts';
import { type Diagnostic, formatPath, type Path } from './diagnostics.ts';
import { getOutputFormat, type NodeDefinition, STEP_KINDS } from './node-definition.ts';
import { type AgentSettings, ROLES, type Settings, type StepSettings } from './schema.ts';
import { findReferenceError, type ReferenceScope } from './validate-references.ts';

const AGENT_TEXT_KEYS = ['role', 'system', 'goal', 'backstory', 'expected_output'] as const;
const WRAPPED_EXPRESSION = /^\s*\$\{\{((?:(?!\$\{\{).)*)\}\}\s*$/s;
/** `{name}`, `{{name}}` and `${name}`, as other frameworks write a variable. */
const FOREIGN_PLACEHOLDER = /(?<![${])(?:\$\{|\{\{?) *(?:(inputs|outputs)\.)?([\w-]+)((?:\.\w+)*) *\}\}?/g;
const CREW_VARIABLE = /^\s*(inputs?|outputs?|item|index|task|feedback|iteration)\b/;

/** Whether a crew is a fixed graph of agents. Any other crew may run without a task. */
export const isFixedGraph = ({ inputs, steps, agents }: Settings): boolean =>
  !inputs && !steps?.length && agents.every((agent) => !(agent.when || agent.for_each || agent.repeat));

/** Compiles the expressions of a crew, and checks the names in them. */
export class NodeCompiler {
  readonly errors: Diagnostic[] = [];
  readonly warnings: Diagnostic[] = [];
  readonly #settings: Settings;
  readonly #variablePaths: ReadonlySet<string>;
  readonly #nodes: ReferenceScope['nodes'];
  readonly #isFixedGraph: boolean;

  /** The settings at `variablePaths` come from environment variables, so they are never parsed as templates. */
  constructor(settings: Settings, variablePaths: ReadonlySet<string>) {
    this.#settings = settings;
    this.#variablePaths = variablePaths;
    this.#nodes = new Map([...settings.agents, ...(settings.steps ?? [])].map((node) => [node.id, node]));
    this.#isFixedGraph = isFixedGraph(settings);
  }

  compileTask(): Template | undefined {
    const scope = { inputs: this.#settings.inputs, nodes: this.#nodes, variables: ['inputs'] };
    return this.#compileTemplate(['task', 'input'], this.#settings.task?.input, scope, new Set());
  }

  compileNode(settings: AgentSettings | StepSettings, path: Path): NodeDefinition {
    const { id, for_each: list, repeat } = settings;
    const depends = new Set(settings.depends);
    const createScope = (hasItem: boolean, canReadSelf = false): ReferenceScope => ({
      inputs: this.#settings.inputs,
      nodes: this.#nodes,
      variables: ['inputs', 'outputs', 'task', 'feedback', 'iteration', ...(hasItem && list ? ['item', 'index'] : [])],
      id,
      canReadSelf,
    });
    const compileSetting = (key: Path, source: string | undefined, scope: ReferenceScope) =>
      source === undefined
        ? undefined
        : this.#compileExpression([...path, ...key], WRAPPED_EXPRESSION.exec(source)?.[1] ?? source, scope, depends);

    const kind = path[0] === 'agents' ? 'agent' : STEP_KINDS.find((key) => key in settings);
    const templates = new Map<string, Template>();
    const templateScope = createScope(true);
    for (const [key, text] of kind === 'agent' ? listAgentTexts(settings) : listStepTexts(settings)) {
      const template = this.#compileTemplate([...path, ...key], text, templateScope, depends);
      if (template) templates.set(formatPath(key), template);
    }
    const expressions = {
      forEach: Array.isArray(list) ? list : compileSetting(['for_each'], list, createScope(false)),
      when: compileSetting(['when'], settings.when, templateScope),
      failIf: compileSetting(['fail_if'], settings.fail_if, createScope(true, true)),
      until: compileSetting(['repeat', 'until'], repeat?.until, createScope(false, true)),
    };
    if (kind === 'agent') this.#checkRole(settings, path);
    this.#checkLiteralSettings(settings, path, templateScope);
    return {
      id,
      kind,
      settings,
      depends: [...depends],
      outputFormat: list ? 'json' : getOutputFormat(kind, settings),
      templates: templates.size > 0 ? templates : undefined,
      ...expressions,
    } as NodeDefinition;
  }

  #compileTemplate(path: Path, text: string | undefined, scope: ReferenceScope, depends: Set<string>) {
    if (!text?.includes('{') || this.#variablePaths.has(formatPath(path))) return undefined;
    for (const { excerpt, replacement } of findForeignPlaceholders(text, scope))
      this.warnings.push({ path, excerpt, message: `${excerpt} is not replaced. Write ${replacement}.` });
    if (!hasTemplateSyntax(text)) return undefined;
    try {
      return parseTemplate(text, (source) => {
        if (!this.#isFixedGraph || CREW_VARIABLE.test(source) || isCrewExpression(source))
          return this.#compileExpression(path, source, scope, depends) ?? '';
        // A prompt may quote another program's template, such as a GitHub workflow.
        const excerpt = `\${{${source}}}`;
        this.warnings.push({
          path,
          excerpt,
          message: `${excerpt} is not an expression, and is sent as it is. Write $${excerpt} to say so.`,
        });
        return excerpt;
      });
    } catch (error) {
      this.errors.push({ path, message: getErrorMessage(error) });
      return undefined;
    }
  }

  /** Adds the nodes that the expression refers to to `depends`. */
  #compileExpression(path: Path, source: string, scope: ReferenceScope, depends: Set<string>): Expression | undefined {
    const addError = (message: string) => this.errors.push({ path, message, excerpt: source.trim() });
    try {
      const expression = new Expression(source);
      for (const reference of expression.references) {
        const message = findReferenceError(reference, expression.source, scope, this.errors.length);
        if (message) {
          addError(message);
          break;
        }
        const [id] = reference.fields;
        if (reference.variable === 'outputs' && id !== undefined && id !== scope.id) depends.add(id);
      }
      return expression;
    } catch (error) {
      addError(getErrorMessage(error));
      return undefined;
    }
  }

  /** Warns of placeholders in `run` and in a literal `for_each` list, which are not templates. */
  #checkLiteralSettings({ run = '', for_each: list }: StepSettings, path: Path, scope: ReferenceScope): void {
    const runPath = [...path, 'run'];
    const command = this.#variablePaths.has(formatPath(runPath)) ? '' : run;
    for (const { excerpt, replacement } of findForeignPlaceholders(command, scope)) {
      // `${name}` is a shell variable.
      if (excerpt.startsWith('$')) continue;
      const message = `${excerpt} is not replaced. Write "$NAME", and set NAME in env to ${replacement}.`;
      this.warnings.push({ path: runPath, excerpt, message });
    }
    if (!Array.isArray(list)) return;
    const [itemPath] = listTexts(list, [...path, 'for_each']).find(([, text]) => hasTemplateSyntax(text)) ?? [];
    const message = `\${{ }} is not replaced in a for_each list. Write one expression, as in for_each: "[inputs.a, inputs.b]".`;
    if (itemPath) this.warnings.push({ path: itemPath, message });
  }

  #checkRole({ role }: AgentSettings, path: Path): void {
    if (!role || role.length > 20 || (ROLES as readonly string[]).includes(role)) return;
    const closest = findClosestName(role, ROLES);
    if (!closest || closest[0] !== role[0]?.toLowerCase() || this.#variablePaths.has(formatPath([...path, 'role'])))
      return;
    const message = `The role "${role}" has no built-in prompt, and is used as free text. Did you mean "${closest}"?`;
    this.warnings.push({ path: [...path, 'role'], message });
  }
}

/** Yields each placeholder that names an input, an output or the item, and the `${{ }}` that reads that value. */
function* findForeignPlaceholders(text: string, { inputs = {}, nodes, variables }: ReferenceScope) {
  for (const [excerpt, prefix, name = '', fields] of text.matchAll(FOREIGN_PLACEHOLDER)) {
    const isMember = prefix === 'outputs' ? nodes.has(name) && variables.includes(prefix) : Object.hasOwn(inputs, name);
    if (!isMember && !(name === 'item' && variables.includes(name))) continue;
    const selector = name.includes('-') ? `["${name}"]` : `.${name}`;
    const expression = isMember ? `${prefix ?? 'inputs'}${selector}` : name;
    yield { excerpt, replacement: `\${{ ${expression}${fields} }}` };
  }
}

function isCrewExpression(source: string): boolean {
  try {
    return new Expression(source).references.every(({ variable }) => CREW_VARIABLE.test(variable));
  } catch {
    return false;
  }
}

const listAgentTexts = (agent: AgentSettings): [Path, string | undefined][] =>
  AGENT_TEXT_KEYS.map((key) => [[key], agent[key]]);

const listStepTexts = ({ env, stdin, approval, with: inputs }: StepSettings) =>
  listTexts({ env, stdin, approval, with: inputs }, []);

function* listTexts(value: unknown, path: Path): Generator<[Path, string]> {
  if (typeof value === 'string') yield [path, value];
  else if (Array.isArray(value)) for (const [i, item] of value.entries()) yield* listTexts(item, [...path, i]);
  else if (isObject(value)) for (const [key, field] of Object.entries(value)) yield* listTexts(field, [...path, key]);
}
