import type { CacheMiss } from '../protocol/api.ts';
import type { OutlineDifference, RequestOutline, Segment } from './stored-trace.ts';

export const EMPTY_OUTLINE: RequestOutline = { fields: {}, segments: [] };

/** The fields that `assertStablePrefix` compares. Here their blob ids are compared, so that no log is read. */
const CACHED_FIELDS = Object.entries({
  tools: 'tools',
  providerTools: 'tools',
  system: 'system',
  responseFormat: 'settings',
} as const);

const isSameSegment = (a: Segment, b: Segment | undefined) =>
  typeof a === 'string' || typeof b !== 'object' ? a === b : a[0] === b[0] && a[1] === b[1];

const countMessages = (segments: readonly Segment[]) =>
  segments.reduce((count, segment) => count + (typeof segment === 'string' ? 1 : segment[1] - segment[0]), 0);

function countCommonSegments(a: RequestOutline, b: RequestOutline): number {
  const index = a.segments.findIndex((segment, i) => !isSameSegment(segment, b.segments[i]));
  return index === -1 ? a.segments.length : index;
}

/** Returns the number of leading messages that two requests of one session share. */
export function countCommonMessages(a: RequestOutline, b: RequestOutline): number {
  const count = countCommonSegments(a, b);
  const [nextA, nextB] = [a.segments[count], b.segments[count]];
  const isOverlapping = typeof nextA === 'object' && typeof nextB === 'object' && nextA[0] === nextB[0];
  return countMessages(a.segments.slice(0, count)) + (isOverlapping ? Math.min(nextA[1], nextB[1]) - nextA[0] : 0);
}

export const listChangedFields = (a: RequestOutline, b: RequestOutline): string[] =>
  Object.keys({ ...a.fields, ...b.fields }).filter((field) => a.fields[field] !== b.fields[field]);

export function subtractOutline(outline: RequestOutline, previous: RequestOutline): OutlineDifference {
  const keptSegmentCount = countCommonSegments(previous, outline);
  const fields = listChangedFields(previous, outline).length > 0 ? outline.fields : undefined;
  return { fields, keptSegmentCount, addedSegments: outline.segments.slice(keptSegmentCount) };
}

export function applyDifference(previous: RequestOutline, difference: OutlineDifference): RequestOutline {
  const { fields = previous.fields, keptSegmentCount, addedSegments } = difference;
  return { fields, segments: [...previous.segments.slice(0, keptSegmentCount), ...addedSegments] };
}

export interface ModelRequest extends RequestOutline {
  readonly model: string;
}

export function findCacheMiss(previous: ModelRequest, current: ModelRequest): CacheMiss | undefined {
  if (previous.model !== current.model) return { cause: 'model' };
  const cause = CACHED_FIELDS.find(([field]) => previous.fields[field] !== current.fields[field])?.[1];
  if (cause) return { cause };
  const messageIndex = countCommonMessages(previous, current);
  return messageIndex < countMessages(previous.segments) ? { cause: 'messages', messageIndex } : undefined;
}
