import { isObject, parseJson } from '@keelson/core/extend';
import type { Path } from './diagnostics.ts';
import { configSchema, ROLES, type SchemaNode } from './schema.ts';
import type { Source } from './source.ts';

/** A setting that was written as `env:NAME`, or a shell variable that contains `${NAME}`. */
export interface Variable {
  readonly path: Path;
  readonly name: string;
  readonly reference: string;
  /** Absent if the variable is unset or empty. The setting then keeps `reference`. */
  readonly value?: string;
}

const VARIABLE_PATTERN = /^\s*env:\s*([A-Za-z_][\w.-]*)\s*$/;
/** `${NAME}`, `${env:NAME}` and `${NAME:-default}`, as in the settings of an MCP server. `$${NAME}` is literal. */
const INTERPOLATION_PATTERN = /\$(\$?)\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g;
/** Keys whose values are identifiers, in which leading and trailing whitespace is ignored. */
const TRIMMED_KEYS = new Set([
  'id',
  'name',
  'depends',
  'tools',
  'model',
  'llm_provider',
  'provider',
  'api_key',
  'base_url',
  'from',
  'output',
  'function',
  'workflow',
  'plugins',
  'mcp_file',
]);

/** Returns a normalized copy of the settings, with variables resolved. Invalid values are left for validation. */
export function normalizeSettings({ data, getSourceText: spelling }: Source): {
  settings: unknown;
  variables: Variable[];
} {
  const variables: Variable[] = [];

  function normalizeValue(input: unknown, schema: SchemaNode, path: Path): unknown {
    if (isVerbatim(path)) return input;
    if (schema.type === 'array') {
      const items = Array.isArray(input) ? input : input === '' ? [] : [input];
      return items.map((item, i) => normalizeValue(item, schema.items as SchemaNode, [...path, i]));
    }
    if (typeof input === 'string') return normalizeString(input, schema, path);
    if (typeof input === 'number' || typeof input === 'boolean') {
      return schema.type === 'string' ? (spelling(path) ?? String(input)) : input;
    }
    return isObject(input) && (schema.properties || schema.additionalProperties)
      ? normalizeObject(input, schema, path)
      : input;
  }

  function normalizeObject(input: Record<string, unknown>, schema: SchemaNode, path: Path): object {
    const { properties = {}, additionalProperties } = schema;
    const entries: [string, unknown][] = [];
    for (const [key, value] of Object.entries(input)) {
      const propertySchema = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
      if (!propertySchema) entries.push([key, value]);
      else if (value !== null && value !== undefined)
        entries.push([key, normalizeValue(value, propertySchema, [...path, key])]);
    }
    return Object.fromEntries(entries);
  }

  function normalizeString(rawText: string, schema: SchemaNode, path: Path): unknown {
    if (schema.properties?.name && path[0] === 'tools') return normalizeObject({ name: rawText }, schema, path);
    if (schema.properties?.message) return normalizeObject({ message: rawText }, schema, path);
    let text = rawText;
    const name = VARIABLE_PATTERN.exec(rawText)?.[1];
    if (name) {
      const value = process.env[name]?.trim() ? process.env[name] : undefined;
      variables.push({ path, name, reference: rawText, value });
      if (value === undefined) return rawText;
      text = value;
    } else if (path[2] === 'extra' && path[3] === 'env' && path.length === 5) return interpolateVariables(text, path);
    const lowercaseText = text.trim().toLowerCase();
    if (schema.enum) return schema.enum.find((choice) => choice === lowercaseText.replace(/[- ]/g, '_')) ?? text;
    if (path[2] === 'role') return ROLES.find((role) => role === lowercaseText) ?? text;
    if (path[2] === 'for_each') return text;
    if (schema.type === 'string') return TRIMMED_KEYS.has(path.findLast(isKey) as string) ? text.trim() : text;
    if (schema.type?.includes('boolean') && /^(true|yes|on|false|no|off)$/.test(lowercaseText))
      return /^(t|y|on)/.test(lowercaseText);
    if (schema.type?.includes('array')) return [text];
    if (schema.type?.includes('object')) return parseJson(text) ?? text;
    return /^\d+(_\d{3})*(\.\d+)?$/.test(lowercaseText) ? Number(lowercaseText.replaceAll('_', '')) : text;
  }

  function interpolateVariables(reference: string, path: Path): string {
    let lastName: string | undefined;
    let unsetName: string | undefined;
    const value = reference.replace(
      INTERPOLATION_PATTERN,
      (match, escaped: string, name: string, fallback?: string) => {
        lastName = name;
        const replacement = escaped ? match.slice(1) : process.env[name] || fallback;
        if (replacement === undefined) unsetName ??= name;
        return replacement ?? match;
      },
    );
    if (unsetName) variables.push({ path, name: unsetName, reference });
    else if (lastName && value) variables.push({ path, name: lastName, reference, value });
    return unsetName ? reference : value;
  }

  return { settings: normalizeValue(data, configSchema as SchemaNode, []), variables };
}

/** The schemas of inputs, and the values that a step passes to them, are the user's own JSON. */
const isVerbatim = (path: Path) =>
  (path[0] === 'inputs' && path.length === 2) || (path[2] === 'with' && path.length === 4);

const isKey = (segment: string | number) => typeof segment === 'string';
