// The JSON that the page and the server exchange for agents, chat, sessions, traces and the inbox. Types only.
//
// Paths are relative to the page. A POST has a JSON body. A failure is a non-2xx response with an `ApiError`.
// Every `api/session…` route takes a `SessionQuery` in its query string, because a session id is any string.
//
//   GET    api/project                             ProjectInfo
//   GET    api/sessions?store&search&cursor&limit  SessionPage, most recently updated first
//   GET    api/session                             SessionDetails; an unknown id is an empty session
//   PATCH  api/session                             { title: string | null } -> 204
//   DELETE api/session                             204
//   GET    api/session/messages?before&limit       MessagePage; by default, the last 100 messages
//   GET    api/session/events?from                 server-sent `SessionEvent`s, until the client disconnects
//   POST   api/session/messages                    SendMessageBody -> RunOutcome, when the run ends
//   POST   api/session/resume                      RunBody -> RunOutcome
//   POST   api/session/stop                        {} -> { stopped: boolean }
//   POST   api/session/fork                        { at?: number } -> { id: string }
//   GET    api/session/traces?from&to              { runs: RunTrace[] } with `from <= position < to`, oldest first
//   GET    api/session/request?run&span            RequestDetails; `span` indexes `RunTrace.spans`
//   GET    api/session/recording                   the recording of keelson/evals, as a download
//   POST   api/session/test                        { name: string } -> SavedTest
//   GET    api/inbox                               { items: InboxItem[] }, oldest first
//   POST   api/inbox                               ResolveItemBody -> RunOutcome
//
// To edit the user message at position P: fork at P, then send the new text to the fork. To run it again: fork at
// P + 1, then resume the fork.
import type {
  AgentEvent,
  AgentResult,
  Approval,
  Completion,
  CompletionRequest,
  Decision,
  InputRequest,
  Json,
  JsonObject,
  Message,
  Part,
  Usage,
} from '@keelson/core';

export interface ApiError {
  readonly error: string;
  readonly code: string;
}

/** A `KeelsonError` as JSON. */
export interface ErrorInfo {
  readonly code: string;
  readonly message: string;
}

export interface ProjectInfo {
  readonly name: string;
  /** Changes with each load and each failed load. Poll this route to notice a reload. */
  readonly revision: number;
  /** Set if the latest load failed. The other fields are then those of the last load that succeeded. */
  readonly loadError?: string;
  readonly isReadOnly: boolean;
  readonly agents: readonly AgentInfo[];
  /** The first is the default. Most projects have one. */
  readonly stores: readonly { readonly id: string }[];
  readonly crews: readonly { readonly name: string }[];
}

export interface AgentInfo {
  /** Unique in the project. Requests name an agent by it. */
  readonly name: string;
  readonly store: string;
  /** `provider/id`. Absent if a function chooses the provider for each run. */
  readonly model?: string;
  readonly system?: string;
  readonly tools: readonly { readonly name: string; readonly description: string }[];
}

export interface SessionQuery {
  readonly id: string;
  readonly store?: string;
}

export interface SessionSummary {
  readonly id: string;
  /** `metadata.title`, or else the start of the first message. Empty if the session has neither. */
  readonly title: string;
  /** Times are milliseconds since the Unix epoch. This one is 0 if the store does not have it. */
  readonly updatedAt: number;
  readonly messageCount: number;
  readonly isRunning: boolean;
  /** The `AgentInfo.name` of the agent that runs this session, if it is known. */
  readonly agent?: string;
}

/** A search reads a limited part of the store for each page, so a page that has a `cursor` may be short or empty. */
export interface SessionPage {
  readonly sessions: readonly SessionSummary[];
  readonly cursor?: string;
}

export interface SessionDetails extends SessionSummary {
  readonly store: string;
  readonly metadata: JsonObject;
  /** The context of the latest run, which the next one gets unless its request has another. */
  readonly context?: Json;
  readonly forkedFrom?: { readonly id: string; readonly at: number };
  /** Set if this is the log of a sub-agent. */
  readonly parentId?: string;
  /** False in a read-only studio, and for the log of a sub-agent or of a crew's agent. */
  readonly canRun: boolean;
  /** Its pending approvals and questions, including those of its sub-agents. */
  readonly pendingItems: readonly InboxItem[];
}

export interface LogEntry {
  readonly position: number;
  readonly message: Message;
  /** By index in `message.toolCalls`: the session with the log of that call's sub-agent. It may be empty. */
  readonly subagentSessionIds?: Readonly<Record<number, string>>;
}

export interface MessagePage {
  /** In log order. The first may be a tool result whose call is on the previous page. */
  readonly entries: readonly LogEntry[];
  readonly messageCount: number;
}

type ToJsonEvent<Event> = Event extends { readonly type: 'finish' }
  ? Omit<Event, 'result'> & { readonly result: RunOutcome }
  : Event extends { readonly type: 'error' | 'retry' }
    ? Omit<Event, 'error'> & { readonly error: ErrorInfo }
    : Event extends { readonly type: 'subagent-event' }
      ? Omit<Event, 'event'> & { readonly event: TurnEvent }
      : Event;

/** Core's event, with errors as `ErrorInfo` and results as `RunOutcome`. `output-partial` is not sent. */
export type TurnEvent = ToJsonEvent<AgentEvent>;

/**
 * The log is the source of truth: `entries` delivers each stored message from `from` on, once, and before the `step` or
 * `tool-result` that announces it. The only other state is a draft: the deltas since the last `step`, `finish`, `error`
 * or `session`. A turn's events start at its beginning, also for a client that connects later. A read-only studio sends
 * no `TurnEvent`, because watching another process writes to the store.
 */
export type SessionEvent =
  | { readonly type: 'entries'; readonly entries: readonly LogEntry[] }
  /** Sent first, and between turns whenever it changes. If `messageCount` has decreased, the session was deleted. */
  | { readonly type: 'session'; readonly session: SessionDetails }
  | TurnEvent;

/** The defaults are those of `SessionDetails`. If no agent is known, the error has the code `agent_required`. */
export interface RunBody {
  readonly agent?: string;
  readonly context?: Json;
}

export interface SendMessageBody extends RunBody {
  /** A file is `{ type: 'image' | 'file', data: base64, mediaType, filename }`. */
  readonly input: string | readonly Part[];
  /** A repeated id adds no second message. */
  readonly messageId?: string;
}

/** A run that started and failed is a 200 response with `error`. A client that disconnects does not stop the run. */
export interface RunOutcome {
  /** `resumed`: a crew continues in the background. */
  readonly status: AgentResult['status'] | 'resumed';
  readonly usage?: Usage;
  readonly error?: ErrorInfo;
}

interface SpanBase {
  readonly startedAt: number;
  /** Absent while it runs, or if its process ended first. */
  readonly durationMs?: number;
}

/** The first part of a request that differs from the previous request, so that a prompt cache misses from there. */
export interface CacheMiss {
  readonly cause: 'model' | 'tools' | 'system' | 'settings' | 'messages';
  /** For `messages`: the index of the first message that differs. */
  readonly messageIndex?: number;
}

/** One attempt. A retry or a fallback is a further span with the same `position`. */
export interface ModelSpan extends SpanBase {
  readonly type: 'model';
  /** The length of the log at the call, which is the position of its response if that was stored. */
  readonly position: number;
  readonly agentName: string;
  /** `provider/id`. */
  readonly model: string;
  readonly usage?: Usage;
  readonly finishReason?: Completion['finishReason'];
  /** `message` is set only for a provider's HTTP error. Other messages can quote text that no guard has checked. */
  readonly error?: { readonly code: string; readonly message?: string };
  readonly cacheMiss?: CacheMiss;
}

/** A call that ran. Its arguments and result are in the log. */
export interface ToolSpan extends SpanBase {
  readonly type: 'tool';
  /** The position of the response that has the call. */
  readonly position: number;
  readonly callId: string;
  readonly name: string;
  readonly isError?: boolean;
}

export type Span = ModelSpan | ToolSpan;

/** A turn has one run, and one more for each approval, answer or resumption. A sub-agent's runs are in its own session. */
export interface RunTrace extends SpanBase {
  readonly runId: string;
  /** The position of the last message when the run made its first call. It identifies the turn. */
  readonly position: number;
  readonly agentName: string;
  readonly status?: AgentResult['status'];
  readonly errorCode?: string;
  /** Includes sub-agents. */
  readonly usage: Usage;
  readonly spans: readonly Span[];
}

export interface RequestDetails {
  readonly model: string;
  /** As the provider received it, with the values of secret `providerOptions` redacted. */
  readonly request: CompletionRequest;
  /** Absent for the first traced request of the session. */
  readonly difference?: {
    /** The number of leading messages that both requests have. The later ones of `request` were added. */
    readonly commonMessageCount: number;
    /** The previous request's messages after those. */
    readonly removedMessages: readonly Message[];
    /** `model`, and the fields of a request other than `messages`, that differ. An absent value was not set. */
    readonly changes: readonly { readonly field: string; readonly before?: Json; readonly after?: Json }[];
    readonly cacheMiss?: CacheMiss;
  };
}

export interface SavedTest {
  /** Relative to the project's directory. */
  readonly paths: readonly string[];
  /** The command that runs the test. */
  readonly command: string;
}

/** Where an item waits: in a session, or in a run of a crew. */
export type InboxSource =
  | { readonly type: 'session'; readonly store: string; readonly sessionId: string; readonly agent?: string }
  | { readonly type: 'crew'; readonly crew: string; readonly runId: string; readonly node: string };

/** `id` is that of the approval or the input request. A crew's gate has its text in `approval.call.arguments.message`. */
export type InboxItem = {
  readonly id: string;
  readonly source: InboxSource;
  readonly canResolve: boolean;
  /** The JSON Schema of an approval's arguments, or of the answer to a question, if it is known. */
  readonly schema?: JsonObject;
} & (
  | { readonly type: 'approval'; readonly approval: Approval }
  | { readonly type: 'input'; readonly request: InputRequest }
);

/** If the item with this `id` is no longer pending, the response is a 409 with the code `not_pending`. */
export type ResolveItemBody = RunBody & { readonly id: string; readonly source: InboxSource } & (
    | { readonly decision: Omit<Decision, 'by'> }
    | { readonly answer: Json }
    /** Declines a question. The model gets this reason as an error result. */
    | { readonly declineReason: string }
  );
