import type { Approval, CallLocation, InputRequest, JsonObject, Message } from '@keelson/core';
import type { TurnEndingRecord } from '@keelson/core/extend';

export const RECORDING_FORMAT = 'keelson-recording';
export const RECORDING_VERSION = 1;

/** What a session, or one of its sub-agents, has stored. Positions are indexes of `messages`. */
export interface RecordedLog {
  readonly messages: readonly Message[];
  /** Pending, decided and expired. One with `parentCall` belongs to a sub-agent whose log was deleted. */
  readonly approvals: readonly Approval[];
  readonly inputRequests: readonly InputRequest[];
  /** Where a run ended without a final response. */
  readonly turnEndings: readonly TurnEndingRecord[];
  /** The logs that still exist, each with the location of its call. */
  readonly subagents: readonly (RecordedLog & CallLocation)[];
}

/** A session as plain JSON. */
export interface Recording extends RecordedLog {
  readonly format: typeof RECORDING_FORMAT;
  readonly version: typeof RECORDING_VERSION;
  readonly sessionId: string;
  readonly metadata: JsonObject;
}
