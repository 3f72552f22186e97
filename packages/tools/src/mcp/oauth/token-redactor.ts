const MIN_SECRET_CHARS = 8;
const MAX_SECRET_COUNT = 16;

/** Matches `character` as it is, percent-encoded, or escaped in JSON that may itself be nested in a JSON string. */
function formatCharacterPattern(character: string): string {
  const hex = character.charCodeAt(0).toString(16).padStart(2, '0');
  return String.raw`(?:\\{0,7}${RegExp.escape(character)}|(?:\\{1,4}u00|%)(?i:${hex}))`;
}

/** Returns a function that replaces `secret` in any escaping. */
function createReplacer(secret: string): (text: string) => string {
  // No encoder escapes letters and digits, so a text without this run cannot contain the secret.
  const longestRun = secret.split(/[^a-z\d]/i).reduce((a, b) => (b.length > a.length ? b : a));
  const pattern = new RegExp(secret.replace(/[^a-z\d]/gi, formatCharacterPattern), 'g');
  return (text) => (text.includes(longestRun) ? text.replace(pattern, '[redacted]') : text);
}

/** Removes the latest secrets of one account from text, which may be the source of a JSON message. */
export class TokenRedactor {
  /** In order of last use. */
  readonly #replacers = new Map<string, (text: string) => string>();

  add(...secrets: (string | undefined)[]): void {
    for (const secret of secrets) {
      if (!secret || secret.length < MIN_SECRET_CHARS) continue;
      const replacer = this.#replacers.get(secret) ?? createReplacer(secret);
      this.#replacers.delete(secret);
      this.#replacers.set(secret, replacer);
      if (this.#replacers.size > MAX_SECRET_COUNT)
        this.#replacers.delete(this.#replacers.keys().next().value as string);
    }
  }

  redact(text: string): string {
    return this.#replacers.values().reduce((result, replace) => replace(result), text);
  }
}
