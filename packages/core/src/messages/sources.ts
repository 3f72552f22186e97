import { assertConfig, validateOptionNames, validateOptionTypes } from '../common/options.ts';
import type { Message, Source } from '../types/message.ts';
import { findTurnStart } from './message.ts';

export const SOURCE_FIELDS = ['url', 'title', 'documentId', 'text'] as const;

export function validateSources(subject: string, sources: readonly Source[] | undefined): void {
  if (sources === undefined) return;
  assertConfig(Array.isArray(sources), `sources of ${subject} must be a list.`);
  for (const source of sources) {
    validateOptionNames(`A source of ${subject}`, source ?? null, SOURCE_FIELDS);
    validateOptionTypes(`a source of ${subject}`, source, 'string');
  }
}

/** Returns the distinct sources of the last turn, in order. */
export function collectTurnSources(log: readonly Message[]): Source[] {
  let sourcesByKey: Map<string, Source> | undefined;
  for (let position = findTurnStart(log); position < log.length; position++) {
    for (const source of log[position]?.sources ?? []) {
      sourcesByKey ??= new Map();
      sourcesByKey.getOrInsert(JSON.stringify(SOURCE_FIELDS.map((field) => source[field])), source);
    }
  }
  return sourcesByKey ? [...sourcesByKey.values()] : [];
}
