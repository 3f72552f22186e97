import { type AST, RegExpParser } from '@eslint-community/regexpp';

const MAX_LITERALS = 64;
const MAX_LITERAL_CHARS = 32;

/** Texts of which a match contains at least one. */
type Literals = readonly string[];

const getShortestLength = (literals: Literals) => Math.min(...literals.map(({ length }) => length));

/** Whether the bytes of a file show by themselves if it has this character. */
function isByteComparable({ value }: AST.Character, ignoresCase: boolean): boolean {
  if (value < 0x80) return value !== 0x0a;
  return !ignoresCase && value !== 0xfffd && String.fromCodePoint(value).isWellFormed();
}

function findInElement(element: AST.Element, ignoresCase: boolean): Literals | undefined {
  if (element.type === 'Quantifier') return element.min > 0 ? findInElement(element.element, ignoresCase) : undefined;
  // A group with modifiers, such as `(?i:…)`, has its own flags.
  const isPlainGroup = element.type === 'CapturingGroup' || (element.type === 'Group' && !element.modifiers);
  return isPlainGroup ? findInAlternatives(element.alternatives, ignoresCase) : undefined;
}

/** Every element of a sequence must match, so the longest literals of any of them are the most selective. */
function findInSequence({ elements }: AST.Alternative, ignoresCase: boolean): Literals | undefined {
  let best: Literals | undefined;
  let run = '';
  for (const element of elements) {
    const isLiteral = element.type === 'Character' && isByteComparable(element, ignoresCase);
    if (isLiteral && run.length >= MAX_LITERAL_CHARS) break;
    run = isLiteral ? run + String.fromCodePoint(element.value) : '';
    const literals = isLiteral ? [run] : findInElement(element, ignoresCase);
    if (literals && (!best || getShortestLength(literals) > getShortestLength(best))) best = literals;
  }
  return best;
}

function findInAlternatives(alternatives: readonly AST.Alternative[], ignoresCase: boolean): Literals | undefined {
  const literals = alternatives.flatMap((alternative) => findInSequence(alternative, ignoresCase) ?? ['']);
  return literals.includes('') || literals.length > MAX_LITERALS ? undefined : literals;
}

/**
 * Returns a global regular expression that matches in every line that `regex` matches in, given the line's UTF-8 bytes as
 * Latin-1 text. It takes linear time. Returns `undefined` if `regex` requires no literal text.
 */
export function createPrefilter({ source, ignoreCase, unicode }: RegExp): RegExp | undefined {
  // With both flags, "k" also matches the Kelvin sign.
  if (ignoreCase && unicode) return undefined;
  const { alternatives } = new RegExpParser().parsePattern(source, 0, source.length, { unicode });
  const literals = findInAlternatives(alternatives, ignoreCase);
  const sources = literals?.map((literal) => RegExp.escape(Buffer.from(literal).toString('latin1')));
  return sources && new RegExp(sources.join('|'), ignoreCase ? 'gi' : 'g');
}
