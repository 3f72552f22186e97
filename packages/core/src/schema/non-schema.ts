import { isObject } from '../common/json.ts';
import { ANNOTATION_KEYWORDS, isConstraintKeyword, JSON_TYPES, NUMBER_KEYWORDS, type SchemaNode } from './keywords.ts';

const DEFINING_KEYWORDS = ['type', 'properties', 'enum', 'const', 'anyOf', 'oneOf', 'allOf', '$ref'];
const TYPE_NAME = /^(str(ing)?|number|int(eger)?|float|bool(ean)?|object|array)(\[\]|\?)?$/i;
const MAX_SHAPE_DEPTH = 5;

/** Also true for an object literal of another realm. */
export const isPlainObject = (value: object): boolean =>
  Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;

const hasDefiningKeyword = (node: SchemaNode) => DEFINING_KEYWORDS.some((keyword) => node[keyword] !== undefined);

const hasScalarConstraint = (node: SchemaNode) =>
  Object.keys(node).some((keyword) => NUMBER_KEYWORDS.has(keyword) && typeof node[keyword] === 'number');

const isLibrarySchema = (value: unknown) =>
  typeof value === 'function' || (isObject(value) && ('~kind' in value || '~standard' in value));

function describesType(value: unknown, depth = 0): boolean {
  if (typeof value === 'string') return TYPE_NAME.test(value);
  if (isLibrarySchema(value) || (isObject(value) && hasDefiningKeyword({ ...value, type: undefined }))) return true;
  if (typeof value !== 'object' || value === null || depth === MAX_SHAPE_DEPTH) return false;
  return Object.values(value).some((child) => describesType(child, depth + 1));
}

/** Returns a key which shows that `node` maps property names to types or sample values. */
function findPropertyName(node: SchemaNode, isRoot: boolean): string | undefined {
  const keys = Object.keys(node).filter((key) => node[key] !== undefined && !/^(x-|[$~])/i.test(key));
  const mustBeRecognized = isRoot && !node.$schema && !Object.keys(node).some(isConstraintKeyword);
  return keys.find((key) => {
    const value = node[key];
    if (isRoot && isLibrarySchema(value)) return true;
    if (isConstraintKeyword(key)) return false;
    if (key === 'title' || key === 'description')
      return typeof value === 'string' ? mustBeRecognized && JSON_TYPES.includes(value) : describesType(value);
    return !ANNOTATION_KEYWORDS.has(key) && (mustBeRecognized || describesType(value));
  });
}

/** JSON Schema ignores unknown keywords, so an object that is not a schema would accept every value. */
export function rejectNonSchema(node: SchemaNode, getPath: () => string, isRoot: boolean): void {
  if ('~refine' in node || '~codec' in node)
    throw new Error(`${getPath()} is a TypeBox Refine or Codec, which JSON Schema cannot express; use a zod schema`);
  // The JSON Schema that zod generates also has `~standard`, but has no methods.
  if ('~standard' in node && Object.values(node).some((value) => typeof value === 'function'))
    throw new Error(`${getPath()} is a Standard Schema inside a JSON Schema; use one library for the whole schema`);
  if (!isPlainObject(node)) throw new Error(`${getPath()} is a class instance, not a JSON Schema`);
  const name = hasDefiningKeyword(node) || hasScalarConstraint(node) ? undefined : findPropertyName(node, isRoot);
  if (name === undefined) return;
  throw new Error(
    `${getPath()} has no "type", and its "${name}" would not be checked as a property; wrap the properties in z.object(), ` +
      'Type.Object() or { type: "object", properties }',
  );
}
