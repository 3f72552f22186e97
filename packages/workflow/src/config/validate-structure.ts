import { findClosestName, isObject } from '@keelson/core/extend';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { type Diagnostic, formatPath, type Path, suggestName } from './diagnostics.ts';
import { configSchema, type SchemaNode } from './schema.ts';

const TYPE_DESCRIPTIONS: Record<string, string> = {
  string: 'a string',
  integer: 'an integer',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map of keys and values',
};

let validator: ValidateFunction | undefined;

/** Validates `settings` against `configSchema`. `quoteValue` formats a value without revealing a variable. */
export function validateStructure(settings: unknown, quoteValue: (path: Path, value: unknown) => string): Diagnostic[] {
  const options = { allErrors: true, verbose: true, strict: false, strictNumbers: true, ownProperties: true };
  validator ??= new Ajv({ ...options, meta: false, validateSchema: false, code: { optimize: false } }).compile(
    configSchema,
  );
  if (validator(settings)) return [];
  const errors = validator.errors ?? [];
  // The errors reference the settings, including API keys.
  validator.errors = null;
  return errors.map((error) => toDiagnostic(error, quoteValue));
}

function toDiagnostic(error: ErrorObject, quoteValue: (path: Path, value: unknown) => string): Diagnostic {
  const { keyword, params, data } = error;
  const segments = error.instancePath.split('/').slice(1);
  const path = segments.map((segment) => (/^\d+$/.test(segment) ? Number(segment) : segment));
  const key = path.findLast((segment) => typeof segment === 'string');
  const subject = path.length > 0 ? formatPath(path) : 'The file';
  const keys = Object.keys(error.parentSchema?.properties ?? {});
  const createDiagnostic = (message: string): Diagnostic => ({ path, message });

  if (keyword === 'additionalProperties') {
    const unknownKey: string = params.additionalProperty;
    const suggestion = suggestListItem(unknownKey, data, path) ?? suggestKey(unknownKey, keys);
    const message = `Unknown key "${unknownKey}"${path.length > 0 ? ` in ${subject}` : ''}. ${suggestion}`;
    return { path: [...path, unknownKey], isKeyError: true, isUnknownKey: true, message };
  }
  if (keyword === 'required')
    return { ...createDiagnostic(`${subject} needs "${params.missingProperty}".`), isKeyError: true };
  if (keyword === 'enum') {
    const suggestion = suggestName(String(data), params.allowedValues, 'choices');
    return createDiagnostic(`Unknown ${key} ${quoteValue(path, data)}. ${suggestion}`);
  }
  if (keyword === 'type') {
    const typeDescriptions = [params.type].flat().map((type) => TYPE_DESCRIPTIONS[type]);
    const detail = keys.length > 0 ? ` Its keys are ${keys.join(', ')}.` : '';
    const quotingHint = params.type === 'string' && isObject(data) ? ' Put quotes around it.' : '';
    return createDiagnostic(`${subject} must be ${typeDescriptions.join(' or ')}.${detail}${quotingHint}`);
  }
  if (keyword === 'minProperties') return createDiagnostic(`${subject} needs one of ${keys.join(', ')}.`);
  if (keyword === 'pattern' || keyword === 'minItems') return createDiagnostic(`${subject} must not be empty.`);
  return createDiagnostic(`${subject} ${error.message}.`);
}

/** Detects an agent that is a map entry with its id as the key, as in a CrewAI file. */
function suggestListItem(key: string, parent: unknown, [section = 'agents']: Path): string | undefined {
  const value = Object(parent)[key];
  if (section !== 'agents' || !isObject(value) || !('role' in value)) return undefined;
  return `agents is a list: start this agent with "- id: ${key}" under "agents:".`;
}

/** Maps each key of the schema to the locations where it is valid. */
function indexKeyPaths(
  schema: SchemaNode,
  parentPath = '',
  keyLocations = new Map<string, string[]>(),
): Map<string, string[]> {
  if (schema.items) indexKeyPaths(schema.items, `${parentPath}[]`, keyLocations);
  for (const [key, propertySchema] of Object.entries(schema.properties ?? {})) {
    keyLocations.set(key, [...(keyLocations.get(key) ?? []), parentPath ? `under ${parentPath}` : 'at the top level']);
    indexKeyPaths(propertySchema, parentPath ? `${parentPath}.${key}` : key, keyLocations);
  }
  return keyLocations;
}

/** Other programs' names for the same setting, which edit distance would not find. */
const SYNONYMS = new Map([
  ['depends_on', 'depends'],
  ['dependencies', 'depends'],
  ['needs', 'depends'],
  ['needs_approval', 'approval'],
  ['provider', 'llm_provider'],
  ['llm_provider', 'provider'],
  ['name', 'id'],
  ['if', 'when'],
  ['condition', 'when'],
  ['loop', 'repeat'],
  ['command', 'run'],
  ['instructions', 'system'],
  ['system_prompt', 'system'],
]);

let keyLocations: Map<string, string[]> | undefined;

function suggestKey(key: string, validKeys: readonly string[]): string {
  keyLocations ??= indexKeyPaths(configSchema as SchemaNode);
  const synonym = SYNONYMS.get(key);
  if (synonym && validKeys.includes(synonym)) return `Did you mean "${synonym}"?`;
  if (keyLocations.has(key)) return `It belongs ${keyLocations.get(key)?.join(' or ')}.`;
  const closestKey =
    key.length > 3 &&
    key.length <= 200 &&
    !findClosestName(key, validKeys) &&
    findClosestName(key, keyLocations.keys());
  if (closestKey) return `Did you mean "${closestKey}"? It belongs ${keyLocations.get(closestKey)?.join(' or ')}.`;
  return suggestName(key, validKeys, 'keys');
}
