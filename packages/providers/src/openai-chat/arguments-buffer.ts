import { exceedsMaxDepth, isJsonEqual, isObject, parseJson } from '@keelson/core/extend';

/** Whether `fragment` can be the start of a call's arguments. */
export const opensArguments = (fragment: unknown): boolean =>
  typeof fragment === 'string' ? fragment.trimStart().startsWith('{') : Boolean(fragment);

export const isEmptyObject = (value: unknown): boolean =>
  typeof value === 'string' ? /^\s*\{\s*\}\s*$/.test(value) : isObject(value) && Object.keys(value).length === 0;

const isSameValue = (a: unknown, b: unknown): boolean =>
  typeof a === 'string' && typeof b === 'string' ? a.trim() === b.trim() : !exceedsMaxDepth(a) && isJsonEqual(a, b);

/** Accumulates the arguments of one call, which a server may send as fragments, as snapshots, or more than once. */
export class ArgumentsBuffer {
  /** The JSON text received so far, or an object. */
  value: unknown = '';
  /** The complete values that preceded `value`. */
  #previousValues?: unknown[];
  /** The latest fragment, while each one repeats the call's id or name and begins with the previous one. */
  #snapshot: string | undefined = '';
  // The state of `isComplete`, which reads each character at most once.
  #unscannedText = '';
  #depth = 0;
  #isInString = false;
  #isEscaped = false;
  #isClosed = false;

  /** Whether the outermost object of `value` is closed. */
  isComplete(): boolean {
    for (const character of this.#unscannedText) {
      if (this.#isEscaped) this.#isEscaped = false;
      else if (character === '"') this.#isInString = !this.#isInString;
      else if (this.#isInString) this.#isEscaped = character === '\\';
      else if (character === '{') this.#depth++;
      else if (character === '}' && --this.#depth === 0) this.#isClosed = true;
    }
    this.#unscannedText = '';
    return this.#isClosed;
  }

  /** The JSON text so far. It is empty while the fragments may be snapshots, of which only the last would count. */
  get confirmedText(): string {
    return this.#snapshot === undefined && typeof this.value === 'string' ? this.value : '';
  }

  equals(fragment: unknown): boolean {
    return isSameValue(this.value, fragment);
  }

  append(fragment: unknown, repeatsHeader: boolean): void {
    if (!fragment) return;
    const isText = typeof fragment === 'string';
    if (this.value && opensArguments(fragment) && this.isComplete()) {
      this.#previousValues ??= [];
      this.#previousValues.push(this.value);
      this.value = '';
      this.#isClosed = false;
    }
    if (!isText) {
      this.value = fragment;
      this.#isClosed = true;
      return;
    }
    if (typeof this.value !== 'string' && !fragment.trim()) return;
    const extendsSnapshot = repeatsHeader && this.#snapshot !== undefined && fragment.startsWith(this.#snapshot);
    this.#snapshot = extendsSnapshot ? fragment : undefined;
    this.value = typeof this.value === 'string' ? this.value + fragment : fragment;
    this.#unscannedText += fragment;
  }

  /** Returns the raw arguments. Values that contradict each other give invalid JSON, so that the call is not executed. */
  getRawArguments(): unknown {
    const { value } = this;
    if (this.#previousValues) {
      // Some servers send `{}` before or after the actual arguments.
      const values = [...this.#previousValues, value].filter((candidate) => !isEmptyObject(candidate));
      return values.every((candidate) => isSameValue(candidate, values[0])) ? (values[0] ?? value) : values.join('');
    }
    const isCumulative = this.#snapshot && typeof value === 'string' && this.#snapshot.length < value.length;
    return isCumulative && parseJson(value) === undefined ? this.#snapshot : value;
  }
}
