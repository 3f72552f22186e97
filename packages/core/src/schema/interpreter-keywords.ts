import { fullFormats } from 'ajv-formats/dist/formats.js';
import { type Issue, prefixIssues } from './interpreter-errors.ts';
import { type CoreFunctions, findDuplicateError } from './keyword-checks.ts';
import type { LinkedNode, LinkedSchema, Subschema } from './link-schema.ts';
import { isMultipleOf } from './multiple-of.ts';
import type { Matcher } from './pattern-matchers.ts';
import { createUnevaluatedChecks } from './unevaluated.ts';

export interface KeywordContext extends CoreFunctions {
  readonly definitions: LinkedSchema['definitions'];
  getMatcher(pattern: string): Matcher;
  findIssues(schema: Subschema, value: unknown): readonly Issue[];
}

/** `type` is the JSON type of the values that `check` receives. A string in its result is a message about the value. */
export interface KeywordCheck {
  readonly type?: 'string' | 'number' | 'array' | 'object';
  check(node: LinkedNode, value: never): readonly Issue[] | string | false | undefined;
}

const toPointer = (key: string) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
const createIssue = (message: string): Issue => ({ instancePath: '', message });

function matchesFormat(name: string, value: unknown): boolean {
  const format: unknown = Object.hasOwn(fullFormats, name) ? fullFormats[name as keyof typeof fullFormats] : true;
  const { type = 'string', validate = format } = format as { type?: string; validate?: unknown };
  if (typeof value !== type) return true;
  return validate instanceof RegExp
    ? validate.test(value as string)
    : typeof validate !== 'function' || validate(value);
}

/**
 * The keywords for which TypeBox differs from the ajv validator: in its result, in its error, or in taking more than
 * linear time.
 */
export function createKeywordChecks(context: KeywordContext): Record<string, KeywordCheck> {
  const { definitions, getMatcher, findIssues, stringifySorted } = context;
  const isValid = (schema: Subschema, value: unknown) => findIssues(schema, value).length === 0;
  const findChildIssues = (schema: Subschema, key: string, value: unknown) =>
    prefixIssues(toPointer(key), findIssues(schema, value));
  const getMatchingSchemas = ({ patternProperties = {} }: LinkedNode, key: string) =>
    Object.entries(patternProperties).flatMap(([pattern, schema]) => (getMatcher(pattern).test(key) ? [schema] : []));
  const isEqual = (a: unknown, b: unknown) =>
    a === b || (typeof a === 'object' && typeof b === 'object' && stringifySorted(a) === stringifySorted(b));
  const unevaluatedChecks = createUnevaluatedChecks({ definitions, getMatcher, isValid });

  return {
    $ref: { check: ({ $ref = '' }, value) => findIssues(definitions.get($ref) ?? false, value) },
    const: {
      check: (node, value) =>
        !isEqual(node.const, value) &&
        `must be equal to constant${node.const === null ? '' : `: ${JSON.stringify(node.const)}`}`,
    },
    enum: {
      check: (node, value) =>
        !node.enum?.some((option) => isEqual(option, value)) &&
        `must be equal to one of the allowed values: ${JSON.stringify(node.enum)}`,
    },
    if: {
      check(node, value) {
        const branch = isValid(node.if as Subschema, value) ? 'then' : 'else';
        const issues = findIssues(node[branch] ?? true, value);
        return issues.length > 0 && [...issues, createIssue(`must match "${branch}" schema`)];
      },
    },
    format: {
      check: ({ format }, value) => !matchesFormat(format as string, value) && `must match format "${format}"`,
    },
    pattern: {
      type: 'string',
      check: ({ pattern }, value: string) =>
        !getMatcher(pattern as string).test(value) && `must match pattern "${pattern}"`,
    },
    multipleOf: {
      type: 'number',
      check: ({ multipleOf }, value: number) =>
        !isMultipleOf(value, multipleOf as number) && `must be multiple of ${multipleOf}`,
    },
    uniqueItems: {
      type: 'array',
      check: ({ uniqueItems }, items: unknown[]) => uniqueItems === true && findDuplicateError(items, stringifySorted),
    },
    contains: {
      type: 'array',
      check({ contains = true, minContains = 1, maxContains }, items: unknown[]) {
        const issuesByItem = items.map((item, index) => findChildIssues(contains, `${index}`, item));
        const count = issuesByItem.filter((issues) => issues.length === 0).length;
        if (count >= Number(minContains) && !(count > Number(maxContains))) return false;
        const range = `at least ${minContains}${maxContains === undefined ? '' : ` and no more than ${maxContains}`}`;
        return [...issuesByItem.flat(), createIssue(`must contain ${range} valid item(s)`)];
      },
    },
    dependentRequired: {
      type: 'object',
      check: ({ dependentRequired }, value: object) =>
        Object.entries(dependentRequired as Record<string, string[]>).flatMap(([key, names]) => {
          const message = `must have ${names.length === 1 ? 'property' : 'properties'} ${names.join(', ')} when property ${key} is present`;
          return names.filter((name) => key in value && !(name in value)).map(() => createIssue(message));
        }),
    },
    propertyNames: {
      type: 'object',
      check: ({ propertyNames }, value: object) =>
        Object.keys(value).flatMap((key) => {
          const issues = findIssues(propertyNames as Subschema, key);
          return issues.length > 0 ? [...issues, createIssue('property name must be valid')] : [];
        }),
    },
    additionalProperties: {
      type: 'object',
      check: (node, value: object) =>
        Object.entries(value).flatMap(([key, child]) => {
          if (Object.hasOwn(node.properties ?? {}, key) || getMatchingSchemas(node, key).length > 0) return [];
          if (node.additionalProperties === false)
            return createIssue(`must NOT have additional properties: ${JSON.stringify(key)}`);
          return findChildIssues(node.additionalProperties as Subschema, key, child);
        }),
    },
    patternProperties: {
      type: 'object',
      check: (node, value: object) =>
        Object.entries(value).flatMap(([key, child]) =>
          getMatchingSchemas(node, key).flatMap((schema) => findChildIssues(schema, key, child)),
        ),
    },
    ...Object.fromEntries(
      unevaluatedChecks.map(({ keyword, type, findError }) => [keyword, { type, check: findError }]),
    ),
  };
}
