import type { Json } from '@keelson/core';
import type { ModelSpan, RunTrace, ToolSpan } from '../protocol/api.ts';

// A trace is one value for each run, in the scope of its session. The names of keys and fields are a stored format.

/** The prefix states the format's version. */
export const TRACE_PREFIX = 'trace:1:';
const POSITION_DIGITS = 10;
/** The number of positions whose keys have a common prefix, by which they are listed. */
export const BUCKET_SIZE = 100;

const formatPosition = (position: number) => `${position}`.padStart(POSITION_DIGITS, '0');

export const getTracePrefix = (position: number): string => `${TRACE_PREFIX}${formatPosition(position)}:`;

export const getTraceKey = ({ position, runId }: Pick<RunTrace, 'position' | 'runId'>): string =>
  getTracePrefix(position) + runId;

export const getBucketPrefix = (bucket: number): string =>
  TRACE_PREFIX + formatPosition(bucket * BUCKET_SIZE).slice(0, -Math.log10(BUCKET_SIZE));

/** The key of a value in the `blobs` of any trace of the session that has the same `expiresAt`. */
export type BlobId = string;

/** Consecutive messages of a request: a maximal range of the log, or one message that is not in the log. */
export type Segment = readonly [from: number, to: number] | BlobId;

/** A request without text. Each field other than `messages` is a number or a blob. */
export interface RequestOutline {
  readonly fields: Readonly<Record<string, BlobId | number>>;
  readonly segments: readonly Segment[];
}

/** The difference from the outline of the run's previous request. */
export interface OutlineDifference {
  /** Absent if they are unchanged. */
  readonly fields?: RequestOutline['fields'];
  readonly keptSegmentCount: number;
  readonly addedSegments: readonly Segment[];
}

export interface StoredModelSpan extends Omit<ModelSpan, 'cacheMiss'> {
  readonly request: OutlineDifference;
}

export type StoredSpan = StoredModelSpan | ToolSpan;

export interface StoredTrace extends Omit<RunTrace, 'spans'> {
  readonly expiresAt: number;
  readonly spans: readonly StoredSpan[];
  /** The values that no earlier trace of this process has stored. */
  readonly blobs: Readonly<Record<BlobId, Json>>;
}
