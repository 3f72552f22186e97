import { isObject } from '@keelson/core/extend';
import type { Reference } from '../expressions/translate.ts';
import { MAX_SUGGESTIONS, suggestName } from './diagnostics.ts';
import type { AgentSettings, Settings, StepSettings } from './schema.ts';

/** What an expression can refer to. */
export interface ReferenceScope {
  readonly variables: readonly string[];
  readonly inputs: Settings['inputs'];
  readonly nodes: ReadonlyMap<string, AgentSettings | StepSettings>;
  /** The node that has the expression. */
  readonly id?: string;
  readonly canReadSelf?: boolean;
}

const TEXT = { type: 'string' };
const COMMAND_SCHEMA = { properties: { exit_code: {}, stdout: TEXT, stderr: TEXT } };
const GATE_SCHEMA = { properties: { approved: {}, reason: TEXT, by: TEXT } };
/** With one of these, an object may have fields that `properties` does not list. */
const OPEN_KEYWORDS = ['additionalProperties', 'patternProperties', 'anyOf', 'oneOf', 'allOf', '$ref', 'if'];

/** Returns the message for a `reference` of the expression `source` that can never have a value. */
export function findReferenceError(
  { variable, fields }: Reference,
  source: string,
  scope: ReferenceScope,
  errorCount: number,
): string | undefined {
  const [name, ...nestedFields] = fields;
  const { variables, inputs = {}, nodes } = scope;
  if (!variables.includes(variable)) {
    const prefix = Object.hasOwn(inputs, variable) ? 'inputs' : nodes.has(variable) && 'outputs';
    if (prefix) return `Unknown variable "${variable}". Did you mean "${prefix}.${variable}"?`;
    if (variable === 'item' || variable === 'index')
      return `"${variable}" is set only for each item of a node that has for_each.`;
    return `Unknown variable "${variable}". ${suggestName(variable, variables, 'variables here')}`;
  }
  if (variable !== 'inputs' && variable !== 'outputs') return undefined;
  if (name === undefined)
    return variable === 'outputs' ? 'outputs needs the literal id of a node, as in outputs.writer.' : undefined;

  const node = nodes.get(name);
  if (variable === 'inputs' ? !Object.hasOwn(inputs, name) : !node) {
    const [kind, plural] = variable === 'inputs' ? ['input', 'inputs'] : ['node', 'nodes'];
    if (errorCount >= MAX_SUGGESTIONS) return `Unknown ${kind} "${name}".`;
    const names = variable === 'inputs' ? Object.keys(inputs) : [...nodes.keys()];
    const hyphenated = names.find((other) => other.startsWith(`${name}-`) && source.includes(other));
    if (hyphenated) return `"-" subtracts in an expression. Write ${variable}["${hyphenated}"].`;
    return `Unknown ${kind} "${name}" in ${variable}.${name}. ${suggestName(name, names, plural)}`;
  }
  if (variable === 'inputs' || !node) return findFieldError(`inputs.${name}`, inputs[name], nestedFields);
  const isSelf = name === scope.id;
  if (isSelf && !scope.canReadSelf)
    return `"${name}" can read its own output only in fail_if and repeat.until. In a loop, use feedback.`;
  if (!node.for_each) return findFieldError(`outputs.${name}`, getOutputSchema(node), nestedFields);
  return isSelf ? undefined : findFieldError(`outputs.${name}`, { type: 'array' }, nestedFields);
}

function getOutputSchema(node: AgentSettings & StepSettings): unknown {
  if (node.run !== undefined) return COMMAND_SCHEMA;
  if (node.approval) return GATE_SCHEMA;
  return node.function || node.workflow ? undefined : (node.output_schema ?? TEXT);
}

function findFieldError(subject: string, schema: unknown, [field, ...rest]: readonly string[]): string | undefined {
  if (field === undefined || !isObject(schema)) return undefined;
  const { type, properties } = schema;
  if (type === 'array') return `${subject} is a list, so it has no field "${field}".`;
  if (type === 'string') {
    const hint = /^outputs\.[^.]+$/.test(subject) ? ' Give the agent an output_schema.' : '';
    return `${subject} is text, so it has no field "${field}".${hint}`;
  }
  if (!isObject(properties)) return undefined;
  if (Object.hasOwn(properties, field)) return findFieldError(`${subject}.${field}`, properties[field], rest);
  if (OPEN_KEYWORDS.some((keyword) => schema[keyword])) return undefined;
  return `${subject} has no field "${field}". ${suggestName(field, Object.keys(properties), 'fields')}`;
}
