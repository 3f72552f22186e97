import { isObject, resolveJsonPointer } from '@keelson/core/extend';

type SchemaNode = Record<string, unknown>;

export interface Property {
  readonly name: string;
  readonly schema: unknown;
  readonly isRequired: boolean;
}

export type Control =
  | { readonly kind: 'string' | 'number' | 'boolean' | 'json' }
  | { readonly kind: 'enum'; readonly options: readonly unknown[] }
  | { readonly kind: 'object'; readonly properties: readonly Property[] }
  | { readonly kind: 'array'; readonly itemSchema: unknown };

/** The control for one schema. Its children are described on demand, because a schema may be recursive. */
export type FieldModel = Control & {
  readonly title?: string;
  readonly description?: string;
  readonly format?: string;
  readonly defaultValue?: unknown;
  readonly isRequired: boolean;
  readonly isNullable: boolean;
  /** The schema that references are relative to. */
  readonly root: unknown;
  readonly depth: number;
};

/** Deeper values are edited as JSON. */
const MAX_DEPTH = 6;
const MAX_REFERENCE_HOPS = 16;

const getText = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** Follows local references, and unwraps a union of one schema and `null`. */
function resolveNode(schema: unknown, root: unknown): { node: SchemaNode; isNullable: boolean } {
  let node: SchemaNode = isObject(schema) ? schema : {};
  let isNullable = false;
  for (let hop = 0; hop < MAX_REFERENCE_HOPS; hop++) {
    const { $ref, anyOf, oneOf, ...siblings } = node;
    const branches = [anyOf ?? oneOf ?? []].flat() as SchemaNode[];
    const valueBranches = branches.filter((branch) => branch?.type !== 'null');
    const isLocalReference = typeof $ref === 'string' && $ref.startsWith('#');
    const target = isLocalReference
      ? resolveJsonPointer(root, $ref.slice(1))
      : valueBranches.length === 1 && valueBranches[0];
    isNullable ||= valueBranches.length < branches.length;
    if (!isObject(target)) break;
    node = { ...target, ...siblings };
  }
  return { node, isNullable: isNullable || [node.type].flat().includes('null') };
}

function listOptions(node: SchemaNode): unknown[] | undefined {
  if ('const' in node) return [node.const];
  if (Array.isArray(node.enum)) return node.enum;
  if (node.type === 'null') return [null];
  const branches = node.anyOf ?? node.oneOf;
  if (!Array.isArray(branches)) return undefined;
  const options = branches.map((branch) => (isObject(branch) ? listOptions(branch) : undefined));
  return options.includes(undefined) ? undefined : options.flat();
}

function selectControl(node: SchemaNode, depth: number): Control {
  const options = listOptions(node);
  if (options) return { kind: 'enum', options };
  const [type, otherType] = [node.type ?? (node.properties ? 'object' : [])].flat().filter((name) => name !== 'null');
  if (otherType) return { kind: 'json' };
  if (type === 'string' || type === 'boolean') return { kind: type };
  if (type === 'number' || type === 'integer') return { kind: 'number' };
  if (depth >= MAX_DEPTH || node.allOf || node.anyOf || node.oneOf) return { kind: 'json' };
  if (type === 'array' && isObject(node.items) && !node.prefixItems) return { kind: 'array', itemSchema: node.items };
  const isMap =
    node.patternProperties || (node.additionalProperties && Object.keys(node.properties ?? {}).length === 0);
  if (type !== 'object' || !isObject(node.properties) || isMap) return { kind: 'json' };
  const required = [node.required].flat();
  const toProperty = ([name, schema]: [string, unknown]) => ({ name, schema, isRequired: required.includes(name) });
  return { kind: 'object', properties: Object.entries(node.properties).map(toProperty) };
}

export function describeField(schema: unknown, isRequired: boolean, parent?: FieldModel): FieldModel {
  const root = parent?.root ?? schema;
  const depth = parent ? parent.depth + 1 : 0;
  const { node, isNullable } = resolveNode(schema, root);
  const [title, description, format] = [node.title, node.description, node.format].map(getText);
  const shared = { title, description, format, defaultValue: node.default, isRequired, isNullable, root, depth };
  return { ...selectControl(node, depth), ...shared };
}

/** A checkbox cannot be left unset, so any other boolean is a select. */
export const isCheckbox = ({ kind, isRequired, isNullable, defaultValue }: FieldModel): boolean =>
  kind === 'boolean' && !isNullable && (isRequired || defaultValue !== undefined);

export const getOptions = (field: FieldModel): readonly unknown[] =>
  field.kind === 'enum' ? field.options : [true, false];
