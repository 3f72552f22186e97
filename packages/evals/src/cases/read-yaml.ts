import { assertConfig, createInputError } from '@keelson/core/extend';
import {
  type Document,
  isMap,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
  visit,
  type YAMLError,
} from 'yaml';
import type { CaseRecord, FieldResolver } from './case-record.ts';

/** The limit on a document with its aliases expanded. A node counts as `NODE_SIZE` plus the length of its text. */
const MAX_EXPANDED_SIZE = 128 * 2 ** 20;
const NODE_SIZE = 32;
const TEXT_FIELDS = ['name', 'input', 'turns', 'expected'];
/** A comment with no space after `#`, as in `order #1001`, was probably meant as part of the value. */
const AMBIGUOUS_COMMENT = /^[^\s#]/;

/** Keeps a number as its text where the conversion would change it: `007` anywhere, and `1.10` in a text field. */
function preserveScalars(document: Document, resolveField: FieldResolver, getLocation: (offset: number) => string) {
  visit(document, {
    Scalar(_key, scalar, ancestors) {
      if (scalar.type !== 'PLAIN') return;
      const { value, source = '', comment, range } = scalar;
      if (comment && AMBIGUOUS_COMMENT.test(comment)) {
        const problem = `"#${comment.split(/\s/)[0]}" starts a comment. Quote the value, or add a space after "#".`;
        assertConfig(false, `${getLocation(range?.[0] ?? 0)}: ${problem}`);
      }
      if (typeof value !== 'number' || String(value) === source) return;
      const key = ancestors.findLast(isPair)?.key;
      const isTextField = isScalar(key) && TEXT_FIELDS.includes(resolveField(String(key.value)) ?? '');
      if (isTextField || /^(0\d+|-?\d{16,})$/.test(source)) scalar.value = source;
    },
  });
}

/** The library searches the whole document for each alias, which takes quadratic time if every case has one. */
function expandAliases(document: Document, getLocation: (offset: number) => string): void {
  const nodesByAnchor = new Map<string, Node>();
  let expandedSize = 0;
  visit(document, {
    Alias(_key, { source, range }, ancestors) {
      const node = nodesByAnchor.get(source);
      if (node && !ancestors.includes(node)) return node;
      const problem = node ? 'is circular' : 'has no earlier anchor. Quote a value that starts with "*"';
      throw createInputError(`${getLocation(range?.[0] ?? 0)}: The alias *${source} ${problem}.`);
    },
    Value(_key, node) {
      if (node.anchor) nodesByAnchor.set(node.anchor, node);
      // An expanded node is visited again, and must not replace a later anchor of the same name.
      node.anchor = undefined;
      expandedSize += NODE_SIZE + (isScalar(node) ? (node.source?.length ?? 0) : 0);
      assertConfig(
        expandedSize <= MAX_EXPANDED_SIZE,
        'The file has too many values with its aliases expanded. Split it.',
      );
    },
  });
}

/** The parser's message for a tab or a no-break space does not name that character. */
function createSyntaxError(text: string, { pos, message }: YAMLError, getLocation: (offset: number) => string): Error {
  const invisible = /^ *(\t|(-|(- )?\w+:)?\u00a0)/m.exec(text);
  const character = invisible?.[0].endsWith('\t') ? 'a tab' : 'a no-break space';
  const hint = invisible ? ` Check ${getLocation(invisible.index)}, which has ${character} in place of a space.` : '';
  return createInputError(`${getLocation(pos[0])}: ${message}.${hint}`);
}

/** Each document is a list of cases, an object whose only field is `cases`, or one case. */
export function readYamlRecords(text: string, resolveField: FieldResolver): CaseRecord[] {
  const lineCounter = new LineCounter();
  const getLocation = (offset: number) => `line ${lineCounter.linePos(offset).line}`;
  return parseAllDocuments(text, { lineCounter, merge: true, prettyErrors: false }).flatMap((document) => {
    const [error] = [...document.errors, ...document.warnings];
    if (error) throw createSyntaxError(text, error, getLocation);
    preserveScalars(document, resolveField, getLocation);
    expandAliases(document, getLocation);
    const { contents } = document;
    const root = document.toJS();
    const isWrapped = isMap(contents) && contents.items.length === 1 && contents.has('cases');
    const [node, value] = isWrapped
      ? [contents.get('cases', true) as unknown as typeof contents, root.cases]
      : [contents, root];
    const records = isSeq(node)
      ? node.items.map((item, index) => ({ location: getLocation(item.range[0]), value: value[index] }))
      : [{ location: getLocation(document.range[0]), value }];
    return records.filter((record) => record.value !== null);
  });
}
