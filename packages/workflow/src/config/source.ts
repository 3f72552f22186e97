import { readFileSync, statSync } from 'node:fs';
import { getErrorMessage, isObject } from '@keelson/core/extend';
import { isAlias, isMap, isScalar, isSeq, Lexer, LineCounter, type ParsedNode, parseDocument } from 'yaml';
import { ConfigError, type Diagnostic, formatPath, type Path, type Problem } from './diagnostics.ts';
import { describeSyntaxErrors, findLostIndentation, LEADING_NEGATION_HINT } from './syntax-errors.ts';

const MAX_FILE_BYTES = 8 * 2 ** 20;
/** The limit with every alias expanded. A value counts as its length plus `VALUE_SIZE`. */
const MAX_EXPANDED_SIZE = 64 * 2 ** 20;
const VALUE_SIZE = 32;
const MAX_DEPTH = 100;
const MAX_DEPTH_MESSAGE = `Values are nested over ${MAX_DEPTH} levels deep.`;
/** The limit on lexer tokens, including whitespace. An agent takes about 40. */
const MAX_TOKENS = 1_000_000;

const FREE_TEXT_KEYS = new Set('goal backstory input description role system expected_output message stdin'.split(' '));
const FREE_TEXT_COLLECTION_KEYS = new Set(['env', 'args']);
/** A comment with no space after `#`, as in `#42` or `#general`, was probably meant as part of the value. */
const AMBIGUOUS_COMMENT = /[ \t]*#[^\s#]/y;

/** Unvalidated settings, with a mapping from paths to file positions. */
export interface Source {
  readonly data: unknown;
  readonly file?: string;
  /** Errors that did not stop parsing. */
  readonly problems: readonly Problem[];
  locateDiagnostic(diagnostic: Diagnostic): Problem;
  /** Returns the source text of a number or a boolean: `1.10` for the value 1.1. */
  getSourceText(path: Path): string | undefined;
}

export const createObjectSource = (data: unknown): Source => ({
  data,
  problems: [],
  locateDiagnostic: ({ path, message }) => ({ path: formatPath(path), message }),
  getSourceText: () => undefined,
});

export function readTextFile(file: string, missingFileHint = ''): string {
  const createError = (message: string) => new ConfigError([{ file, path: '', message }]);
  let bytes: Buffer | undefined;
  try {
    if (statSync(file).size <= MAX_FILE_BYTES) bytes = readFileSync(file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EISDIR') throw createError('This is a directory. Pass the path of a file, such as agents.yaml.');
    throw createError(code === 'ENOENT' ? `There is no such file.${missingFileHint}` : getErrorMessage(error));
  }
  if (!bytes) throw createError(`The file exceeds the limit of ${MAX_FILE_BYTES / 2 ** 20} MB.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw createError('The file is not UTF-8 text. Save it as UTF-8.');
  }
}

/** Rejects oversized input with the lexer, which needs far less time and memory for each token than the parser. */
function validateTokenLimits(text: string, file: string): void {
  const createError = (message: string) => new ConfigError([{ file, path: '', message }]);
  let [tokenCount, depth] = [0, 0];
  for (const token of new Lexer().lex(text)) {
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    if (depth > MAX_DEPTH) throw createError(MAX_DEPTH_MESSAGE);
    if (++tokenCount > MAX_TOKENS)
      throw createError('The file has too many values: over a million YAML tokens. Split the crew.');
  }
}

interface Entry {
  readonly key: ParsedNode;
  readonly value: ParsedNode | null;
}

/** Does not use the library's `toJS`, which drops positions and searches the whole document for each alias. */
export function parseYamlSource(fileText: string, file: string): Source {
  const text = fileText.replace(/\r\n?/g, '\n');
  validateTokenLimits(text, file);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false });
  const createProblem = (offset: number, message: string, path = ''): Problem => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col, path, message };
  };
  const unindented = findLostIndentation(text);
  if (unindented) throw new ConfigError([createProblem(unindented.offset, unindented.message)]);
  const syntaxErrors = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  if (syntaxErrors.length > 0) {
    throw new ConfigError(
      describeSyntaxErrors(syntaxErrors, text).map(({ offset, message }) => createProblem(offset, message)),
    );
  }

  const problems: Problem[] = [];
  const entries = new Map<unknown, Map<string | number, Entry>>();
  const anchors = new Map<string, { value: unknown; size: number; node: ParsedNode }>();
  const aliasTargets = new Map<ParsedNode, ParsedNode>();
  let size = 0;

  function convertNode(node: ParsedNode | null, depth: number): unknown {
    if (!node) return null;
    const createError = (message: string) => new ConfigError([createProblem(node.range[0], message)]);
    if (depth > MAX_DEPTH) throw createError(MAX_DEPTH_MESSAGE);
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor) throw createError(`The alias *${node.source} has no complete anchor &${node.source} before it.`);
      size += anchor.size;
      if (size > MAX_EXPANDED_SIZE) throw createError('The aliases expand to too much data. Nest fewer aliases.');
      aliasTargets.set(node, anchor.node);
      return anchor.value;
    }
    // YAML accepts `! value` as a value with a non-specific tag, which would invert a condition or a command.
    if (node.tag === '!') throw createError(`Invalid YAML: ${LEADING_NEGATION_HINT}`);
    const initialSize = size;
    size += VALUE_SIZE + (isScalar(node) ? node.source.length : 0);
    let value: unknown;
    if (isMap(node)) value = convertMap(node.items, depth + 1);
    else if (isSeq(node)) {
      value = node.items.map((item) => convertNode(item, depth + 1));
      entries.set(value, new Map(node.items.map((item, i) => [i, { key: item, value: item }])));
    } else value = node.value;
    if (node.anchor) anchors.set(node.anchor, { value, size: size - initialSize, node });
    return value;
  }

  function convertMap(pairs: readonly Entry[], depth: number): object {
    const values = new Map<string, unknown>();
    const keyEntries = new Map<string, Entry>();
    const ownKeys = new Set<string>();
    for (const pair of pairs) {
      const name = convertNode(pair.key, depth);
      const key = isScalar(pair.key) ? pair.key.source : String(name);
      const value = convertNode(pair.value, depth);
      const merged = key === '<<' ? [value].flat() : undefined;
      if (merged?.every(isObject)) {
        for (const other of merged) {
          for (const [inheritedKey, entry] of entries.get(other) as Map<string, Entry>) {
            if (values.has(inheritedKey)) continue;
            values.set(inheritedKey, other[inheritedKey]);
            keyEntries.set(inheritedKey, entry);
          }
        }
        continue;
      }
      // In `{ api_key:sk-1 }`, YAML parses the value as part of the key, which a diagnostic would then print.
      const unseparatedKey =
        value === null && isScalar(pair.key) && pair.key.type === 'PLAIN' && /^\w+(?=[:=])/.exec(key);
      if (unseparatedKey) {
        problems.push(
          createProblem(pair.key.range[0], `Put a colon and a space between "${unseparatedKey[0]}" and its value.`),
        );
        continue;
      }
      if (ownKeys.has(key))
        problems.push(createProblem(pair.key.range[0], `The key "${key}" is set twice. Remove one.`));
      if (FREE_TEXT_KEYS.has(key)) reportTruncatedText(key, pair.value);
      else if (FREE_TEXT_COLLECTION_KEYS.has(key)) {
        for (const item of entries.get(value)?.values() ?? []) reportTruncatedText(key, item.value);
      }
      ownKeys.add(key);
      values.set(key, value);
      keyEntries.set(key, pair);
    }
    const object = Object.fromEntries(values);
    entries.set(object, keyEntries);
    return object;
  }

  function reportTruncatedText(key: string, node: ParsedNode | null): void {
    const scalar = node && (aliasTargets.get(node) ?? node);
    if (!isScalar(scalar) || scalar.type !== 'PLAIN' || (typeof scalar.value !== 'string' && scalar.source)) return;
    AMBIGUOUS_COMMENT.lastIndex = scalar.range[1];
    if (!AMBIGUOUS_COMMENT.test(text)) return;
    const message = `"#" starts a comment here, which truncates "${key}". Quote the value, or put a space after "#".`;
    problems.push(createProblem(AMBIGUOUS_COMMENT.lastIndex - 2, message));
  }

  const data = convertNode(document.contents, 0);

  /** Returns the deepest entry of `path` that exists. A scalar is treated as a list of one item. */
  function findEntry(path: Path): Entry | undefined {
    let [value, found] = [data, undefined as Entry | undefined];
    for (const segment of path) {
      if (segment === 0 && !Array.isArray(value)) continue;
      const entry = entries.get(value)?.get(segment);
      if (!entry) break;
      [value, found] = [(value as Record<string | number, unknown>)[segment], entry];
    }
    return found;
  }

  return {
    data,
    file,
    problems,
    locateDiagnostic({ path, message, isKeyError, excerpt }) {
      const entry = findEntry(path);
      const node = isKeyError ? entry?.key : (entry?.value ?? entry?.key);
      const [start = 0, end] = (node ?? document.contents)?.range ?? [];
      const excerptOffset = excerpt ? Math.max(0, text.slice(start, end).indexOf(excerpt)) : 0;
      return createProblem(start + excerptOffset, message, formatPath(path));
    },
    getSourceText(path) {
      const node = findEntry(path)?.value;
      const scalar = node && (aliasTargets.get(node) ?? node);
      return isScalar(scalar) ? scalar.source : undefined;
    },
  };
}
