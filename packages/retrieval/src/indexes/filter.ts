import { type JsonObject, KeelsonError } from '@keelson/core';
import { isObject } from '@keelson/core/extend';
import type { DocumentSelector, DocumentSummary, Filter, FilterValue } from './search-index.ts';

const MAX_FILTER_FIELDS = 100;

const isFilterValue = (value: unknown): value is FilterValue =>
  typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);

const formatValue = (value: unknown) =>
  typeof value === 'function' ? 'a function' : typeof value === 'object' && value ? 'an object' : String(value);

/** Throws `invalid_input` unless `filter` is a plain object whose fields all have values. */
export function validateFilter(filter: unknown): asserts filter is Filter {
  const createError = (reason: string) => new KeelsonError('invalid_input', `filter${reason}.`);
  // A Map or a Promise has no enumerable fields, so it would match every document.
  if (!isObject(filter) || Object.prototype.toString.call(filter) !== '[object Object]') {
    throw createError(` must be a plain object such as { tenant: 'acme' }, not ${formatValue(filter)}`);
  }
  const entries = Object.entries(filter);
  if (entries.length > MAX_FILTER_FIELDS) throw createError(` has more than ${MAX_FILTER_FIELDS} fields`);
  for (const [field, accepted] of entries) {
    for (const value of Array.isArray(accepted) ? accepted : [accepted]) {
      if (isFilterValue(value)) continue;
      throw createError(`.${field} must be a string, a number, a boolean or a list of them, not ${formatValue(value)}`);
    }
  }
}

const listFieldTags = ([field, values]: [string, unknown]): string[] =>
  Array.from(new Set([values].flat().filter(isFilterValue)), (value) => JSON.stringify([field, value]));

/** A tag encodes one field and one value, so that an index can evaluate a filter by string equality. */
export const listMetadataTags = (metadata: JsonObject): string[] => Object.entries(metadata).flatMap(listFieldTags);

/** A document matches `filter` if it has at least one tag of each group. */
export const listFilterTagGroups = (filter: Filter = {}): string[][] => Object.entries(filter).map(listFieldTags);

export function createDocumentPredicate(selector: DocumentSelector): (document: DocumentSummary) => boolean {
  if ('ids' in selector) {
    const ids = new Set(selector.ids);
    return ({ id }) => ids.has(id);
  }
  const groups = listFilterTagGroups(selector.filter).map((tags) => new Set(tags));
  return ({ metadata }) => {
    const tags = listMetadataTags(metadata);
    return groups.every((group) => tags.some((tag) => group.has(tag)));
  };
}
