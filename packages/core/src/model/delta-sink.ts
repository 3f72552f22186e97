import type { EventSink } from '../middleware/events.ts';
import type { AssistantMessage } from '../types/message.ts';
import type { Delta } from '../types/provider.ts';

interface SinkOptions {
  readonly emitsText: boolean;
  readonly emitsToolInput: boolean;
  /** The deltas of a call to this tool are not emitted, because later events name another tool for that call. */
  readonly dispatcherName?: string;
}

/** Emits the deltas of one response. Retries are disabled once `hasEmittedOutput` is true, because they would duplicate output. */
export class DeltaSink {
  hasEmittedOutput = false;
  #textLength = 0;
  #hasReasoning = false;
  #emitsText: boolean;
  #emitsToolInput: boolean;
  #hasToolInput = false;
  readonly #events: EventSink;
  readonly #dispatcherName: string | undefined;

  constructor(events: EventSink, { emitsText, emitsToolInput, dispatcherName }: SinkOptions) {
    this.#dispatcherName = dispatcherName;
    this.#events = events;
    this.#emitsText = emitsText;
    this.#emitsToolInput = emitsToolInput;
  }

  /** Emitted arguments do not prevent a retry. Those of the next attempt are withheld, so that none is repeated. */
  markAttemptStart(): void {
    if (this.#hasToolInput) this.#emitsToolInput = false;
  }

  get hasConsumer(): boolean {
    return this.#events.hasDeltaConsumer;
  }

  emit(delta: Delta): void {
    const { type, text } = delta;
    if (type === 'text-delta' && this.#emitsText) {
      this.hasEmittedOutput = true;
      this.#textLength += text.length;
      this.#events.push(text);
    } else if (type === 'reasoning-delta' && this.#emitsText) {
      this.#hasReasoning = true;
      this.hasEmittedOutput ||= this.#events.hasReasoningConsumer;
      this.#events.push({ type, text });
    } else if (type === 'tool-input-delta' && this.#emitsToolInput && delta.name !== this.#dispatcherName) {
      this.#hasToolInput = true;
      this.#events.push(delta);
    }
  }

  /** Emits the part of `message` that was not streamed. */
  flush({ reasoning, content }: AssistantMessage): void {
    this.#emitsText = true;
    if (reasoning && !this.#hasReasoning) this.emit({ type: 'reasoning-delta', text: reasoning });
    if (content.length <= this.#textLength) return;
    if (this.#textLength === 0 || content.startsWith(this.#events.getResponseText())) {
      this.emit({ type: 'text-delta', text: content.slice(this.#textLength) });
    }
  }
}
