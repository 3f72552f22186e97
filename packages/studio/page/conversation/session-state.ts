import type { JsonObject } from '@keelson/core';
import type { ErrorInfo, LogEntry, SessionDetails, SessionEvent, TurnEvent } from '../../src/protocol/api.ts';

/** What the running turn has emitted and the log does not have yet. */
export interface Draft {
  readonly text: string;
  readonly reasoning: string;
  /** By call id: the calls whose arguments are being generated. */
  readonly toolInputs: ReadonlyMap<string, { readonly name: string; readonly arguments: JsonObject }>;
  /** By call id: the latest progress report of a running tool, or the latest output of its sub-agent. */
  readonly activities: ReadonlyMap<string, string>;
  readonly retryError?: ErrorInfo;
}

export interface SessionState {
  readonly details: SessionDetails;
  /** A contiguous range of the log. */
  readonly entries: readonly LogEntry[];
  /** The position after that range. Entries are appended only while it equals `messageCount`. */
  readonly end: number;
  readonly messageCount: number;
  readonly isRunning: boolean;
  readonly draft: Draft;
  /** Why the latest turn failed, if it was seen to fail. */
  readonly turnError?: ErrorInfo;
}

export const EMPTY_DRAFT: Draft = { text: '', reasoning: '', toolInputs: new Map(), activities: new Map() };
const MAX_ACTIVITY_CHARS = 300;

function getSubagentActivity(previous: string, event: TurnEvent): string {
  if (event.type === 'subagent-event') return getSubagentActivity(previous, event.event);
  if (event.type === 'text-delta') return previous + event.text;
  return event.type === 'tool-call' ? `${previous}\nCalling ${event.call.name}…\n`.trimStart() : previous;
}

function updateDraft(draft: Draft, event: TurnEvent): Draft {
  const setActivity = (callId: string, text: string) => ({
    ...draft,
    activities: new Map(draft.activities).set(callId, text.slice(-MAX_ACTIVITY_CHARS)),
  });
  switch (event.type) {
    case 'text-delta':
      return { ...draft, text: draft.text + event.text, retryError: undefined };
    case 'reasoning-delta':
      return { ...draft, reasoning: draft.reasoning + event.text, retryError: undefined };
    case 'tool-input-delta':
      return { ...draft, toolInputs: new Map(draft.toolInputs).set(event.toolCallId, event) };
    case 'tool-progress':
      return setActivity(
        event.call.id,
        typeof event.progress === 'string' ? event.progress : JSON.stringify(event.progress ?? null),
      );
    case 'subagent-event':
      return setActivity(event.call.id, getSubagentActivity(draft.activities.get(event.call.id) ?? '', event.event));
    case 'retry':
      return { ...EMPTY_DRAFT, retryError: event.error };
    case 'step':
      return EMPTY_DRAFT;
    default:
      return draft;
  }
}

/** Adds the entries that adjoin the loaded range, at either end. */
export function addEntries(state: SessionState, added: readonly LogEntry[]): SessionState {
  const [first, last] = [added[0], added.at(-1)];
  if (!first || !last) return state;
  const messageCount = Math.max(state.messageCount, last.position + 1);
  const start = state.entries[0]?.position ?? state.end;
  if (first.position > state.end || last.position + 1 < start) return { ...state, messageCount };
  const entries = [
    ...added.filter(({ position }) => position < start),
    ...state.entries,
    ...added.filter(({ position }) => position >= state.end),
  ];
  return { ...state, entries, messageCount, end: Math.max(state.end, last.position + 1) };
}

export function applyEvent(state: SessionState, event: SessionEvent): SessionState {
  switch (event.type) {
    case 'entries':
      return addEntries(state, event.entries);
    case 'session': {
      const { session: details } = event;
      const isDeleted = details.messageCount < state.details.messageCount;
      const cleared = isDeleted && { entries: [], end: 0, messageCount: details.messageCount, turnError: undefined };
      return { ...state, ...cleared, details, isRunning: details.isRunning, draft: EMPTY_DRAFT };
    }
    case 'finish':
      return { ...state, isRunning: false, draft: EMPTY_DRAFT };
    case 'error':
      return { ...state, isRunning: false, draft: EMPTY_DRAFT, turnError: event.error };
    default:
      return { ...state, isRunning: true, draft: updateDraft(state.draft, event), turnError: undefined };
  }
}
