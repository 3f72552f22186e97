import type { ToolCall, ToolInputDelta } from '@keelson/core';
import type { RawCall } from './duplicate-calls.ts';

type DeltaListener = (delta: ToolInputDelta) => void;
type AliasPredicate = (toolName: string) => boolean;

/** Some servers send `{}` before the actual arguments, so text that may be `{}` is buffered. */
const EMPTY_OBJECT_PREFIX = /^\s*(\{\s*(\}\s*)?)?$/;
const MAX_EMPTY_OBJECT_CHARS = 8;

/**
 * Emits the arguments of a response's calls as `tool-input-delta`s. If a call's id or property keys change when the
 * response is complete, its arguments are emitted then, in one delta.
 */
export class ToolInputEmitter {
  readonly #emittedTexts = new Map<RawCall, string>();
  /** Only the first call with an id keeps it. */
  readonly #firstCallsById = new Map<string, RawCall>();
  readonly #onDelta: DeltaListener;
  readonly #hasAliases: AliasPredicate | undefined;

  constructor(onDelta: DeltaListener, hasAliases: AliasPredicate | undefined) {
    this.#onDelta = onDelta;
    this.#hasAliases = hasAliases;
  }

  /** `json` is the text so far, and ends in `fragment`. It is shorter than before if the server repeats the arguments. */
  update(part: RawCall, json: string, fragment: string): void {
    const { id, name } = part;
    if (!id || typeof id !== 'string' || this.#firstCallsById.getOrInsert(id, part) !== part) return;
    if (!name || typeof name !== 'string' || this.#hasAliases?.(name)) return;
    const emitted = this.#emittedTexts.get(part) ?? '';
    if (json.length <= emitted.length) return;
    if (json.length <= MAX_EMPTY_OBJECT_CHARS && EMPTY_OBJECT_PREFIX.test(json)) return;
    // Slicing a concatenated string copies all of it, which for each fragment would take quadratic time.
    const text = json.length - fragment.length === emitted.length ? fragment : json.slice(emitted.length);
    this.#emittedTexts.set(part, emitted + text);
    this.#onDelta({ type: 'tool-input-delta', toolCallId: id, name, text });
  }

  /** Emits what remains of the arguments of `call`, which was built from `part`. */
  flush(part: RawCall, call: ToolCall): void {
    if (call.unreadable) return;
    const emitted = this.#emittedTexts.get(part) ?? '';
    const json = emitted ? part.rawArguments : JSON.stringify(call.arguments);
    if (typeof json !== 'string' || json === emitted || !json.startsWith(emitted)) return;
    this.#onDelta({ type: 'tool-input-delta', toolCallId: call.id, name: call.name, text: json.slice(emitted.length) });
  }
}
