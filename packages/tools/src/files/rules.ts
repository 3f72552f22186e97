import ignore, { type Ignore } from 'ignore';

/** V8 refuses or does not optimize a larger regular expression. */
const MAX_PREFILTER_CHARS = 16_000;
/** Wildcards, and the characters that `ignore` may trim or fold. */
const NON_LITERAL = /[^!-~]|[*?]/;

/**
 * Returns the source of a regular expression that matches in every path that `pattern` matches. It has only the last
 * two literals of `pattern`, which bounds its backtracking.
 */
function getRequiredText(pattern: string): string {
  // What follows a class or an escape is not interpreted.
  const segments = pattern.replace(/[[\\].*/s, '*').split('/');
  const literals = segments.flatMap((segment) =>
    segment.split(NON_LITERAL).map((text, index, texts) => ({
      text,
      startsName: index === 0,
      endsName: index === texts.length - 1,
    })),
  );
  return literals
    .filter(({ text }) => text)
    .slice(-2)
    .map(
      ({ text, startsName, endsName }) =>
        `${startsName ? '(?:^|/)' : ''}${RegExp.escape(text)}${endsName ? '(?![^/])' : ''}`,
    )
    .join('[^]*');
}

/**
 * An immutable list of `.gitignore` patterns. `ignore` tries each pattern on a path and caches the result, so one
 * regular expression first excludes the many paths that none can match.
 */
export class Rules {
  readonly #ignoresCase: boolean;
  readonly #rules: Ignore;
  readonly #requiredTexts: readonly string[];
  #prefilter: RegExp | undefined;

  constructor(patterns: readonly string[], { ignoresCase, inherited }: { ignoresCase: boolean; inherited?: Rules }) {
    this.#ignoresCase = ignoresCase;
    this.#rules = ignore({ ignorecase: ignoresCase, allowRelativePaths: true });
    if (inherited) this.#rules.add(inherited.#rules);
    this.#rules.add(patterns);
    const requiredTexts = patterns.filter((pattern) => !pattern.startsWith('!')).map(getRequiredText);
    this.#requiredTexts = inherited ? [...inherited.#requiredTexts, ...requiredTexts] : requiredTexts;
  }

  /** Returns these rules followed by `patterns`, which take precedence. */
  extend(patterns: readonly string[]): Rules {
    return new Rules(patterns, { ignoresCase: this.#ignoresCase, inherited: this });
  }

  /** Whether `path` or one of its directories is matched. The `path` of a directory must end in a slash. */
  matches(path: string): boolean {
    if (this.#requiredTexts.length === 0) return false;
    this.#prefilter ??= this.#createPrefilter();
    return this.#prefilter.test(path) && this.#rules.ignores(path);
  }

  #createPrefilter(): RegExp {
    const source = this.#requiredTexts.join('|');
    return new RegExp(source.length > MAX_PREFILTER_CHARS ? '' : source, this.#ignoresCase ? 'i' : '');
  }
}
