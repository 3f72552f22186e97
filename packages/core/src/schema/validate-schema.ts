import { isObject, MAX_JSON_DEPTH } from '../common/json.ts';
import { findClosestName } from '../common/options.ts';
import {
  JSON_TYPES,
  LIST_KEYWORDS,
  MAP_KEYWORDS,
  NUMBER_KEYWORDS,
  REFERENCE_KEYWORDS,
  type SchemaNode,
  SUBSCHEMA_KEYWORDS,
} from './keywords.ts';
import { isPlainObject, rejectNonSchema } from './non-schema.ts';
import { toRegExp } from './pattern.ts';
import { DEFAULT_BASE, type Reference, ReferenceIndex, rejectReferenceCycles } from './references.ts';

export interface SchemaGraph {
  /** The root and every subschema, except the booleans. */
  readonly nodes: ReadonlySet<SchemaNode>;
  /** The schemas that each node refers to. */
  readonly targetsByNode: ReadonlyMap<SchemaNode, readonly unknown[]>;
}

const isNameList = (value: unknown) => Array.isArray(value) && value.every((name) => typeof name === 'string');

/**
 * Throws if a JSON Schema has an error or cannot be checked. It runs in `build()`, where loading ajv and its
 * meta-schemas would triple the start-up time.
 */
export function validateSchema(root: SchemaNode): SchemaGraph {
  const index = new ReferenceIndex(root);
  const nodes = new Set<SchemaNode>();
  const references: Reference[] = [];

  // An agent that is built for each request checks its schemas each time, so a path is formatted only when it is needed.
  const segments = ['#'];
  const getPath = () => segments.join('/');

  function visit(node: unknown, depth: number, parentBase: string): void {
    if (typeof node === 'boolean') return;
    if (depth > MAX_JSON_DEPTH) throw new Error(`it is circular or nested over ${MAX_JSON_DEPTH} deep; use $ref`);
    if (!isObject(node)) throw new Error(`${getPath()} must be a schema, such as { "type": "string" }`);
    rejectNonSchema(node, getPath, depth === 0);
    nodes.add(node);
    const base = index.add(node, parentBase);
    for (const keyword in node) {
      const value = node[keyword];
      if (value === undefined) continue;
      segments.push(keyword);
      const isMap = MAP_KEYWORDS.has(keyword);
      if (isMap || LIST_KEYWORDS.has(keyword) || (keyword === 'items' && Array.isArray(value))) {
        if (isMap ? !isObject(value) || !isPlainObject(value) : !Array.isArray(value))
          throw new Error(`${getPath()} must be ${isMap ? 'an object' : 'a list'} of schemas`);
        for (const key of Object.keys(value as object)) {
          const child = (value as SchemaNode)[key];
          if (keyword === 'patternProperties') toRegExp(key);
          segments.push(key);
          if (keyword !== 'dependencies' || !isNameList(child)) visit(child, depth + 1, base);
          segments.pop();
        }
      } else if (SUBSCHEMA_KEYWORDS.has(keyword)) visit(value, depth + 1, base);
      else if (REFERENCE_KEYWORDS.has(keyword)) references.push({ node, keyword, path: getPath(), base, parentBase });
      else validateKeyword(keyword, value, getPath);
      segments.pop();
    }
  }

  visit(root, 0, DEFAULT_BASE);
  const targetsByNode = new Map<SchemaNode, unknown[]>();
  for (const reference of references) {
    const { schema, base } = index.resolve(reference);
    targetsByNode.getOrInsert(reference.node, []).push(schema);
    segments[0] = String(reference.node[reference.keyword]);
    // A pointer can lead into an unknown keyword, such as the `components` of OpenAPI.
    if (!nodes.has(schema as SchemaNode)) visit(schema, 1, base);
  }
  if (references.length > 0) rejectReferenceCycles(targetsByNode);
  return { nodes, targetsByNode };
}

function validateKeyword(keyword: string, value: unknown, getPath: () => string): void {
  if (keyword === 'type') {
    for (const name of Array.isArray(value) && value.length > 0 ? value : [value]) {
      if (JSON_TYPES.includes(name)) continue;
      throw new Error(
        `${getPath()} is "${name}"; use ${findClosestName(String(name), JSON_TYPES) ?? `one of ${JSON_TYPES.join(', ')}`}`,
      );
    }
  } else if (keyword === 'required') {
    if (value !== null && !isNameList(value)) {
      throw new Error(`${getPath()} must be a list of property names, on the object that has them`);
    }
  } else if (keyword === 'enum') {
    if (!Array.isArray(value) || value.length === 0)
      throw new Error(`${getPath()} must be a list of at least one value`);
  } else if (keyword === 'pattern' || keyword === 'format') {
    if (typeof value !== 'string') throw new Error(`${getPath()} must be a string`);
    if (keyword === 'pattern') toRegExp(value);
  } else if (keyword === 'uniqueItems') {
    if (typeof value !== 'boolean') throw new Error(`${getPath()} must be true or false`);
  } else if (keyword === 'dependentRequired') {
    if (!isObject(value) || !Object.values(value).every(isNameList))
      throw new Error(`${getPath()} must be an object of lists of property names`);
  } else if (NUMBER_KEYWORDS.has(keyword)) {
    if (typeof value === 'boolean' && keyword.startsWith('exclusive')) return;
    if (typeof value !== 'number' || Number.isNaN(value)) throw new Error(`${getPath()} must be a number`);
    if (keyword === 'multipleOf' && !(value > 0 && Number.isFinite(value)))
      throw new Error(`${getPath()} must be greater than 0`);
    if (value < 0 && /^m(in|ax)[A-Z]/.test(keyword)) throw new Error(`${getPath()} must not be negative`);
  }
}
