import { type CompletionRequest, type Json, type Memory, type Message, sessionScope } from '@keelson/core';
import type { RequestDetails, RunTrace, Span } from '../protocol/api.ts';
import {
  applyDifference,
  countCommonMessages,
  EMPTY_OUTLINE,
  findCacheMiss,
  listChangedFields,
  type ModelRequest,
} from './outline.ts';
import { WITHHELD_BLOB } from './request-encoder.ts';
import {
  type BlobId,
  BUCKET_SIZE,
  getBucketPrefix,
  getTracePrefix,
  type StoredSpan,
  type StoredTrace,
  TRACE_PREFIX,
} from './stored-trace.ts';

/** A longer range is read in one listing of the whole session. */
const MAX_LISTED_BUCKETS = 16;
const WITHHELD_TEXT = '[not stored: it may quote a response that the guards had not checked]';
const MISSING_TEXT = '[not stored: the trace that had it was not written]';

async function listStoredTraces(
  memory: Memory,
  sessionId: string,
  prefixes: readonly string[],
): Promise<StoredTrace[]> {
  const listings = await Promise.all(prefixes.map((prefix) => memory.list(sessionScope(sessionId), prefix)));
  return listings
    .flatMap((entries) => entries.map(({ value }) => value as unknown as StoredTrace))
    .filter(({ expiresAt }) => expiresAt > Date.now())
    .sort((a, b) => a.position - b.position || a.startedAt - b.startedAt);
}

/** Maps each model span to its request, and to the request before it. */
function decodeRequests(traces: readonly StoredTrace[]) {
  const requests = new Map<StoredSpan, { current: ModelRequest; previous: ModelRequest | undefined }>();
  let previous: ModelRequest | undefined;
  for (const { spans } of traces) {
    let outline = EMPTY_OUTLINE;
    for (const span of spans) {
      if (span.type !== 'model') continue;
      outline = applyDifference(outline, span.request);
      const current = { ...outline, model: span.model };
      requests.set(span, { current, previous });
      previous = current;
    }
  }
  return requests;
}

/** Returns the traces with `from <= position < to`, oldest first. */
export async function listTraces(memory: Memory, sessionId: string, from: number, to: number): Promise<RunTrace[]> {
  // The bucket before the range has the request with which the first one is compared.
  const firstBucket = Math.max(0, Math.floor(from / BUCKET_SIZE) - 1);
  const length = Math.ceil(to / BUCKET_SIZE) - firstBucket;
  const prefixes =
    length > MAX_LISTED_BUCKETS ? [TRACE_PREFIX] : Array.from({ length }, (_, i) => getBucketPrefix(firstBucket + i));
  const traces = await listStoredTraces(memory, sessionId, prefixes);
  const requests = decodeRequests(traces);
  function toSpan(stored: StoredSpan): Span {
    if (stored.type === 'tool') return stored;
    const { request: _request, ...span } = stored;
    const { current, previous } = requests.get(stored) ?? {};
    return { ...span, cacheMiss: previous && current && findCacheMiss(previous, current) };
  }
  return traces
    .filter(({ position }) => position >= from && position < to)
    .map(({ expiresAt: _expiresAt, blobs: _blobs, spans, ...summary }) => ({ ...summary, spans: spans.map(toSpan) }));
}

/** Returns the name of the agent that started the traced run at `position`. */
export async function readTracedAgentName(memory: Memory, sessionId: string, position: number) {
  return (await listStoredTraces(memory, sessionId, [getTracePrefix(position)]))[0]?.agentName;
}

/** Rebuilds a request from the log and the blobs. Returns `undefined` if there is no such model span. */
export async function readRequest(
  memory: Memory,
  sessionId: string,
  runId: string,
  spanIndex: number,
): Promise<RequestDetails | undefined> {
  const traces = await listStoredTraces(memory, sessionId, [TRACE_PREFIX]);
  const span = traces.find((trace) => trace.runId === runId)?.spans[spanIndex];
  const { current, previous } = (span && decodeRequests(traces).get(span)) ?? {};
  if (!current) return undefined;
  const log = await memory.messages(sessionId);
  const blobs = new Map(traces.flatMap((trace) => Object.entries(trace.blobs)));
  const getPlaceholder = (id: BlobId) => (id === WITHHELD_BLOB ? WITHHELD_TEXT : MISSING_TEXT);
  const resolveField = (value: BlobId | number | undefined): Json | undefined =>
    typeof value === 'string' ? (blobs.get(value) ?? getPlaceholder(value)) : value;
  const resolveMessages = ({ segments }: ModelRequest) =>
    segments.flatMap((segment) =>
      typeof segment === 'string'
        ? ((blobs.get(segment) ?? { role: 'user', content: getPlaceholder(segment) }) as unknown as Message)
        : log.slice(...segment),
    );
  const fields = Object.entries(current.fields).map(([field, value]) => [field, resolveField(value)]);
  const request: CompletionRequest = { ...Object.fromEntries(fields), messages: resolveMessages(current) };
  if (!previous) return { model: current.model, request };
  const commonMessageCount = countCommonMessages(previous, current);
  const changes = [
    ...(previous.model === current.model ? [] : [{ field: 'model', before: previous.model, after: current.model }]),
    ...listChangedFields(previous, current).map((field) => ({
      field,
      before: resolveField(previous.fields[field]),
      after: resolveField(current.fields[field]),
    })),
  ];
  const removedMessages = resolveMessages(previous).slice(commonMessageCount);
  const difference = { commonMessageCount, removedMessages, changes, cacheMiss: findCacheMiss(previous, current) };
  return { model: current.model, request, difference };
}
