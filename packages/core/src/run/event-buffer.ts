import type { EventEmitter } from 'eventemitter3';
import { v4 as uuid } from 'uuid';
import { notifyListeners } from '../common/listeners.ts';
import { withTimeout } from '../common/timeout.ts';
import type { AgentEvent, EventBody, EventItem, EventSink } from '../middleware/events.ts';
import { ItemLog, type OnReturn } from './item-log.ts';
import { loadPartialParser, PartialValues } from './partial-values.ts';

const TEXT_SEPARATOR = '\n\n';

/** The run that receives the events of a sub-agent. */
export interface EventParent {
  readonly hasEventConsumer: boolean;
  forwardEvent(event: AgentEvent): void;
}

/** The events of one run: sent to the agent's listeners immediately, and retained for late consumers. */
export class EventBuffer implements EventSink {
  readonly #log = new ItemLog<EventItem>();
  readonly #emitter: EventEmitter;
  readonly #parent: EventParent | undefined;
  readonly hasSchema: boolean;
  #consumerType: 'none' | 'text' | 'events' = 'none';
  #runId: string | undefined;
  #responseStartIndex = 0;
  #textState: 'none' | 'started' | 'needs-separator' = 'none';
  /** For the listeners and the parent. */
  #partialValues: PartialValues | undefined;
  #emitsPartialOutput = false;
  readonly sessionId: string | undefined;

  constructor(
    emitter: EventEmitter,
    sessionId: string | undefined,
    hasSchema: boolean,
    parent?: EventParent,
    runId?: string,
  ) {
    this.#runId = runId;
    this.sessionId = sessionId;
    this.#emitter = emitter;
    this.hasSchema = hasSchema;
    this.#parent = parent;
  }

  get runId(): string {
    this.#runId ??= uuid();
    return this.#runId;
  }

  hasConsumerOf(type: AgentEvent['type']): boolean {
    return this.#consumerType === 'events' || this.#hasListener(type);
  }

  get hasReasoningConsumer(): boolean {
    return this.hasConsumerOf('reasoning-delta');
  }

  get hasToolInputConsumer(): boolean {
    return this.hasConsumerOf('tool-input-delta');
  }

  get hasDeltaConsumer(): boolean {
    return (
      this.#consumerType !== 'none' ||
      this.#emitsPartialOutput ||
      this.#hasListener('text-delta') ||
      this.hasReasoningConsumer ||
      this.hasToolInputConsumer
    );
  }

  loadParser(hasTools: boolean): Promise<void> | undefined {
    this.#emitsPartialOutput = this.hasSchema && this.#hasListener('output-partial');
    return this.#emitsPartialOutput || (hasTools && this.hasToolInputConsumer) ? loadPartialParser() : undefined;
  }

  markResponseStart(isContinuation: boolean): void {
    this.#responseStartIndex = this.#log.items.length;
    if (this.#textState === 'started' && !isContinuation) this.#textState = 'needs-separator';
  }

  getResponseText(): string {
    return this.#log.items
      .slice(this.#responseStartIndex)
      .map((item) => (typeof item === 'string' ? item : item.type === 'text-delta' ? item.text : ''))
      .join('');
  }

  push(pushed: EventItem): void {
    let item = pushed;
    if (typeof item === 'string') {
      if (this.#textState === 'needs-separator') item = { type: 'text-delta', text: item, separator: TEXT_SEPARATOR };
      this.#textState = 'started';
    } else if (item.type === 'step') this.#partialValues?.clearArguments();
    this.#log.push(item);
    const partial = this.#emitsPartialOutput ? this.#getPartialValues().parseOutput(item) : undefined;
    const type = typeof item === 'string' ? 'text-delta' : item.type;
    if (partial && type === 'finish') this.#dispatch(this.#withIds(partial));
    if (this.#parent || this.#emitter.listenerCount(type) > 0)
      this.#dispatch(this.#toEvent(item, this.#getPartialValues()));
    if (partial && type !== 'finish') this.#dispatch(this.#withIds(partial));
  }

  end(outcome: { readonly error?: unknown }): void {
    this.#log.end(outcome);
  }

  /** Resolves when the run has ended, or after `timeoutMs`. */
  async waitForEnd(timeoutMs?: number): Promise<void> {
    const ended = this.#log.waitForEnd();
    await (timeoutMs === undefined ? ended : withTimeout(ended, timeoutMs, () => {}));
  }

  /** Resolves to the items from `index`, once there are any. The caller counts as a consumer of events. */
  readItemsFrom(index: number): Promise<EventItem[]> {
    this.#consumerType = 'events';
    return this.#log.waitForItems(index);
  }

  readText(onReturn: OnReturn): AsyncIterableIterator<string> {
    if (this.#consumerType === 'none') this.#consumerType = 'text';
    return this.#log.read((item) => {
      if (typeof item === 'string') return item;
      return item.type === 'text-delta' ? item.separator + item.text : undefined;
    }, onReturn);
  }

  readPartials(onReturn: OnReturn): AsyncIterableIterator<unknown> {
    if (this.#consumerType === 'none') this.#consumerType = 'text';
    const values = new PartialValues();
    return this.#log.read((item) => values.parseOutput(item)?.value, onReturn, loadPartialParser());
  }

  readEvents(onReturn: OnReturn): AsyncIterableIterator<AgentEvent> {
    this.#consumerType = 'events';
    const values = new PartialValues();
    const select = (item: EventItem, emitFirst: (event: AgentEvent) => void) => {
      if (typeof item !== 'string' && item.type === 'step') values.clearArguments();
      const partial = this.hasSchema ? values.parseOutput(item) : undefined;
      const event = this.#toEvent(item, values);
      if (!partial) return event;
      const isLast = event.type === 'finish';
      emitFirst(isLast ? this.#withIds(partial) : event);
      return isLast ? event : this.#withIds(partial);
    };
    return this.#log.read(select, onReturn, this.hasSchema ? loadPartialParser() : undefined);
  }

  #hasListener(type: AgentEvent['type']): boolean {
    return this.#emitter.listenerCount(type) > 0 || (this.#parent?.hasEventConsumer ?? false);
  }

  #getPartialValues(): PartialValues {
    this.#partialValues ??= new PartialValues();
    return this.#partialValues;
  }

  #dispatch(event: AgentEvent): void {
    if (this.#emitter.listenerCount(event.type) > 0) notifyListeners(this.#emitter.listeners(event.type), event);
    this.#parent?.forwardEvent(event);
  }

  #toEvent(item: EventItem, values: PartialValues): AgentEvent {
    if (typeof item === 'string')
      return { type: 'text-delta', text: item, runId: this.runId, sessionId: this.sessionId };
    return this.#withIds(item.type === 'tool-input-delta' ? { ...item, arguments: values.parseArguments(item) } : item);
  }

  #withIds(body: EventBody): AgentEvent {
    return { ...body, runId: this.runId, sessionId: this.sessionId };
  }
}
