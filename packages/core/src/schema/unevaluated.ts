import type { LinkedNode, LinkedSchema, Subschema } from './link-schema.ts';
import type { Matcher } from './pattern-matchers.ts';

interface EvaluationContext {
  readonly definitions: LinkedSchema['definitions'];
  getMatcher(pattern: string): Matcher;
  isValid(schema: Subschema, value: unknown): boolean;
}

/** Implements `unevaluatedProperties` and `unevaluatedItems` for any validator. */
export function createUnevaluatedChecks({ definitions, getMatcher, isValid }: EvaluationContext) {
  /** Collects `root` and the schemas that apply to `value` with it. */
  function collectAppliedNodes(root: LinkedNode, value: object): Set<LinkedNode> {
    const nodes = new Set([root]);
    for (const node of nodes) {
      const applied = [
        node.$ref && definitions.get(node.$ref),
        node.allOf,
        [...(node.anyOf ?? []), ...(node.oneOf ?? [])].filter((branch) => isValid(branch, value)),
        node.if !== undefined && (isValid(node.if, value) ? [node.if, node.then] : node.else),
        Object.entries(node.dependentSchemas ?? {}).map(([name, schema]) => Object.hasOwn(value, name) && schema),
      ];
      for (const schema of applied.flat()) if (typeof schema === 'object') nodes.add(schema);
    }
    return nodes;
  }

  const evaluatesProperty = (node: LinkedNode, name: string) =>
    node.additionalProperties !== undefined ||
    Object.hasOwn(node.properties ?? {}, name) ||
    Object.keys(node.patternProperties ?? {}).some((pattern) => getMatcher(pattern).test(name));

  const evaluatesItem = (node: LinkedNode, index: string, item: unknown) =>
    node.items !== undefined ||
    Number(index) < (node.prefixItems?.length ?? 0) ||
    (node.contains !== undefined && isValid(node.contains, item));

  const keywords = [
    ['unevaluatedProperties', 'object', 'property', evaluatesProperty],
    ['unevaluatedItems', 'array', 'item', evaluatesItem],
  ] as const;
  return keywords.map(([keyword, type, noun, evaluates]) => ({
    keyword,
    type,
    findError(parent: LinkedNode, value: object): string | undefined {
      const schema = parent[keyword] as Subschema;
      const nodes = [...collectAppliedNodes(parent, value)];
      if (nodes.some((node) => node !== parent && keyword in node)) return undefined;
      const invalid = Object.entries(value).find(
        ([key, child]) => !nodes.some((node) => evaluates(node, key, child)) && !isValid(schema, child),
      );
      const problem = schema === false ? `must NOT have the unevaluated ${noun}` : `has an invalid unevaluated ${noun}`;
      return invalid && `${problem} ${JSON.stringify(invalid[0])}`;
    },
  }));
}
