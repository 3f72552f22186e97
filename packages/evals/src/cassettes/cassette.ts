import type { ModelInfo } from '@keelson/core';
import {
  type CallLine,
  type CassetteLine,
  formatModelName,
  getCallKey,
  HEADER_LINE,
  type ModelLine,
  type SettingsLine,
  sortCalls,
} from './cassette-lines.ts';

export interface RequestKey {
  /** The digest of the messages. */
  readonly id: string;
  readonly settings: string;
  readonly maxTokens: number | undefined;
}

const listSortedValues = <T>(map: Map<string, T>) => [...map.keys()].sort().map((key) => map.get(key) as T);

/** The lines of one cassette. A later line replaces an earlier one that has the same key. */
export class Cassette {
  readonly calls = new Map<string, CallLine>();
  readonly settings = new Map<string, SettingsLine>();
  readonly callIds = new Set<string>();
  readonly #models = new Map<string, ModelLine>();
  readonly #texts = new WeakMap<CassetteLine, string>();

  add(line: CassetteLine, text: string): void {
    this.#texts.set(line, text);
    if (line.type === 'model') this.#models.set(formatModelName(line.model), line);
    else if (line.type === 'settings') this.settings.set(line.id, line);
    else {
      this.calls.set(getCallKey(line), line);
      this.callIds.add(line.id);
    }
  }

  findModel(model: ModelInfo): ModelInfo | undefined {
    return this.#models.get(formatModelName(model))?.model;
  }

  /** A budget sets `maxTokens` from what remains of it, so a complete response answers any limit that it fits. */
  findCall(key: RequestKey): CallLine | undefined {
    const { maxTokens = Number.POSITIVE_INFINITY } = key;
    const call = this.calls.get(getCallKey(key)) ?? this.calls.get(getCallKey({ ...key, maxTokens: undefined }));
    if (!call || call.maxTokens === key.maxTokens) return call;
    const { finishReason, usage } = call.response ?? {};
    return finishReason && finishReason !== 'length' && (usage?.outputTokens ?? 0) <= maxTokens ? call : undefined;
  }

  /** Returns the text of the file, which does not depend on the order in which the lines were added. */
  format(): string {
    const lines = [
      ...listSortedValues(this.#models),
      ...listSortedValues(this.settings),
      ...sortCalls(this.calls.values()),
    ];
    return `${[HEADER_LINE, ...lines.map((line) => this.#texts.get(line))].join('\n')}\n`;
  }
}
