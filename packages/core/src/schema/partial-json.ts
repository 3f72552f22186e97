import { JSONParser, type ParsedElementInfo } from '@streamparser/json';
import { MAX_JSON_DEPTH } from '../common/json.ts';

type Container = Record<string | number, unknown>;

/** The cost of a snapshot is counted in copied array items. Up to this cost, every change gets a snapshot. */
const FREE_COST = 256;
/** Above `FREE_COST`, each parsed character pays for this much, which keeps the total linear. */
const COST_PER_CHAR = 4;
const COST_PER_PROPERTY = 8;
/** The start of a response that may still turn out to be JSON, bare or in a code fence. */
const INCOMPLETE_PREFIX = /^\s*(?:`{1,2}|```[\w-]*\s*)?$/;
const PREFIX = /^\s*(?:```[\w-]*\s*)?(?=[[{])/;
const MAX_PREFIX_CHARS = 1000;

/** Parses a streamed JSON object or array. A snapshot never changes, and shares its finished parts with later ones. */
export class PartialJsonParser {
  /** The latest snapshot. It has the text of an incomplete string, but no incomplete number or literal. */
  value: unknown;
  readonly #parser = new JSONParser({ emitPartialTokens: true, emitPartialValues: true });
  #prefix: string | undefined = '';
  #latest: ParsedElementInfo | undefined;
  #hasChanged = false;
  #isStopped = false;
  #unpaidCost = 0;

  constructor() {
    this.#parser.onValue = (element) => this.#recordElement(element);
  }

  /** Returns whether `value` has changed. Text that is not JSON, and all text after it, is ignored. */
  write(text: string): boolean {
    const json = this.#prefix === undefined ? text : this.#removePrefix(this.#prefix + text);
    if (this.#isStopped || !json) return false;
    try {
      this.#parser.write(json);
    } catch {
      this.#isStopped = true;
    }
    const element = this.#latest;
    if (!element || element.stack.length > MAX_JSON_DEPTH) {
      this.#isStopped ||= element !== undefined;
      return false;
    }
    this.#unpaidCost -= json.length * COST_PER_CHAR;
    if (!this.#hasChanged || (this.#unpaidCost > FREE_COST && element.stack.length > 0)) return false;
    this.#hasChanged = false;
    this.value = this.#createSnapshot(element);
    return true;
  }

  #removePrefix(text: string): string {
    const prefix = PREFIX.exec(text)?.[0];
    this.#prefix = prefix === undefined ? text : undefined;
    if (prefix !== undefined) return text.slice(prefix.length);
    if (text.length > MAX_PREFIX_CHARS || !INCOMPLETE_PREFIX.test(text))
      [this.#isStopped, this.#prefix] = [true, undefined];
    return '';
  }

  #recordElement(element: ParsedElementInfo): void {
    const { value, partial, parent } = element;
    const previous = this.#latest;
    this.#latest = element;
    if (typeof value === 'string') {
      const previousText = previous?.partial && typeof previous.value === 'string' ? previous.value : undefined;
      this.#hasChanged ||= previousText?.length !== value.length;
    } else if (partial) this.#hasChanged ||= parent !== previous?.parent;
    else this.#hasChanged ||= typeof value !== 'object' || value === null;
  }

  /** Copies the containers that are still open, from the innermost to the root. */
  #createSnapshot({ value, key, parent, stack, partial }: ParsedElementInfo): unknown {
    this.#unpaidCost = 0;
    if (stack.length === 0) return value;
    let snapshot = this.#copyContainer(parent, key, partial && typeof value === 'string' ? value : undefined);
    for (let depth = stack.length - 1; depth > 0; depth--)
      snapshot = this.#copyContainer(stack[depth]?.value, stack[depth]?.key, snapshot);
    return snapshot;
  }

  #copyContainer(container: unknown, key: string | number | undefined, child: unknown): unknown {
    if (!Array.isArray(container)) {
      const source = container as Container;
      this.#unpaidCost += Object.keys(source).length * COST_PER_PROPERTY;
      return child === undefined ? { ...source } : { ...source, [key as string]: child };
    }
    this.#unpaidCost += container.length;
    const copy = container.slice();
    if (child !== undefined) copy[key as number] = child;
    return copy;
  }
}
