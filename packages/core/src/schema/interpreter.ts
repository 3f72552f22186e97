import { Errors } from 'typebox/schema';
import { type Issue, toIssues } from './interpreter-errors.ts';
import { createKeywordChecks, type KeywordCheck } from './interpreter-keywords.ts';
import { type CoreFunctions, getErrorDepth } from './keyword-checks.ts';
import type { LinkedNode, LinkedSchema, Subschema } from './link-schema.ts';
import { loadMatchers, type Matcher, PatternLimitError } from './pattern-matchers.ts';
import type { ValidationResult } from './schema.ts';

/** Without a limit, each level of a recursive union would multiply the number of issues. */
const MAX_ISSUES = 50;
/** The keywords that belong to another keyword's check. */
const DEPENDENT_KEYWORDS = new Set(['then', 'else', 'minContains', 'maxContains']);

/**
 * Validates with TypeBox's interpreter, where code generation is forbidden. It accepts the same values as the ajv
 * validator, and reports errors in the same words.
 */
export async function compile(
  schema: LinkedSchema,
  core: CoreFunctions,
): Promise<(value: unknown) => ValidationResult> {
  const matchers = await loadMatchers(schema.patterns, core.toRegExp);
  const getMatcher = (pattern: string) => matchers.get(pattern) as Matcher;
  const checks = createKeywordChecks({ ...core, definitions: schema.definitions, getMatcher, findIssues });
  const convertedNodes = new Map<Subschema, object | boolean>();
  // Each pair of schema and value is evaluated once per validation, so a recursive union takes linear time.
  const issuesBySchema = new Map<Subschema, Map<unknown, readonly Issue[]>>();

  function findIssues(node: Subschema, value: unknown): readonly Issue[] {
    return issuesBySchema
      .getOrInsertComputed(node, () => new Map())
      .getOrInsertComputed(value, () => {
        const converted = convertedNodes.getOrInsertComputed(node, () => convertNode(node, checks));
        const issues = Errors(converted, value)[1].flatMap(toIssues);
        // The deepest issue most likely belongs to the intended branch.
        return issues.length > MAX_ISSUES
          ? issues.sort((a, b) => getErrorDepth(b) - getErrorDepth(a)).slice(0, MAX_ISSUES)
          : issues;
      });
  }

  return (value) => {
    try {
      const issues = findIssues(schema.root, removePrototypes(value));
      return issues.length === 0
        ? { value }
        : { errors: issues.map(({ instancePath, message }) => `${instancePath || 'the value'} ${message}`) };
    } catch (error) {
      if (error instanceof PatternLimitError) return { errors: [error.message] };
      throw error;
    } finally {
      issuesBySchema.clear();
    }
  };
}

/** Returns a copy in which TypeBox finds no inherited property, such as `toString`. */
function removePrototypes(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(removePrototypes);
  const entries = Object.entries(value).map(([key, child]) => [key, removePrototypes(child)]);
  return Object.setPrototypeOf(Object.fromEntries(entries), null);
}

/** Returns the schema for TypeBox, in which each keyword of `checks` is a refinement. */
function convertNode(node: Subschema, checks: Record<string, KeywordCheck>): object | boolean {
  if (typeof node === 'boolean') return node;
  const convertChild = (child: unknown) => convertNode(child as Subschema, checks);
  const converted: Record<string, unknown> = {};
  const refinements: object[] = [];
  const conjuncts: object[] = [];
  for (const [keyword, value] of Object.entries(node)) {
    const check = checks[keyword];
    if (value === undefined || DEPENDENT_KEYWORDS.has(keyword)) continue;
    if (check) refinements.push(createRefinement(node, check));
    else if (keyword === 'items' && value === false && node.prefixItems)
      conjuncts.push({ maxItems: node.prefixItems.length });
    else if (keyword === 'items' || keyword === 'not') converted[keyword] = convertChild(value);
    else if (/^(anyOf|oneOf|allOf|prefixItems)$/.test(keyword))
      converted[keyword] = (value as unknown[]).map(convertChild);
    else if (keyword === 'properties' || keyword === 'dependentSchemas')
      converted[keyword] = Object.fromEntries(
        Object.entries(value as object).map(([key, child]) => [key, convertChild(child)]),
      );
    else converted[keyword] = value;
  }
  // TypeBox skips a node's own refinements if one of its other keywords fails.
  if (refinements.length > 0) conjuncts.push({ '~refine': refinements });
  if (conjuncts.length > 0) converted.allOf = [...conjuncts, ...((converted.allOf ?? []) as unknown[])];
  return converted;
}

function hasType(value: unknown, type: KeywordCheck['type']): boolean {
  return type === undefined || (value !== null && type === (Array.isArray(value) ? 'array' : typeof value));
}

/** TypeBox calls `error` directly after a `check` that fails. */
function createRefinement(node: LinkedNode, { type, check }: KeywordCheck): object {
  let lastIssues: readonly Issue[] = [];
  return {
    check(value: never) {
      const result = (hasType(value, type) && check(node, value)) || [];
      lastIssues = typeof result === 'string' ? [{ instancePath: '', message: result }] : result;
      return lastIssues.length === 0;
    },
    error: () => lastIssues,
  };
}
