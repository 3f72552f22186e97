import type { AgentEvent } from '@keelson/core';
import { unwrapEvent } from '../ui-stream/activity.ts';

/** Delays a stop while a call that another user approved may be running, because its outcome would be unknown. */
export class StopGate {
  readonly #approvalIds: Set<string>;
  readonly #opened = Promise.withResolvers<void>();

  constructor(approvalIds: readonly string[]) {
    this.#approvalIds = new Set(approvalIds);
  }

  readonly waitUntilOpen = (): Promise<void> => this.#opened.promise;

  observeEvent(outerEvent: AgentEvent): void {
    const event = unwrapEvent(outerEvent);
    if (event.type === 'tool-result') this.#approvalIds.delete(event.result.approvalId ?? '');
    const isModelOutput = event.type === 'step' || event.type.endsWith('-delta');
    if (isModelOutput || this.#approvalIds.size === 0) this.open();
  }

  open(): void {
    this.#opened.resolve();
  }
}
