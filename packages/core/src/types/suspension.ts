import type { Json, JsonObject } from './json.ts';
import type { CallLocation, ToolCall, ToolMessage } from './message.ts';

/** A stored tool call that waits for an external resolution. */
export interface Suspension extends CallLocation {
  readonly id: string;
  /** Absent in an approval. */
  readonly kind?: string;
  readonly call: ToolCall;
  /** Set if a sub-agent made `call`: the session's own call that led to it, to which `position` and `index` refer. */
  readonly parentCall?: ToolCall;
  /** A submitted result, after validation and guards. If the log of a sub-agent was deleted: the result without its text. */
  readonly result?: ToolMessage;
  /** For a prompt: the number of earlier prompts of the same call. */
  readonly promptIndex?: number;
  /** `pending`, `expired`, or a resolved status that the kind defines. */
  readonly status: string;
  /** Times are milliseconds since the Unix epoch. */
  readonly requestedAt: number;
  readonly expiresAt: number;
}

/** What a running tool asks of a person: to fill in a form of a JSON Schema, or to open an http or https URL. */
export type InputPrompt =
  | { readonly type: 'form'; readonly message: string; readonly schema: JsonObject }
  | { readonly type: 'url'; readonly message: string; readonly url: string };

export interface PromptOptions {
  /** Stored with the request, and given back as `answer.state`. It must hold no secret. */
  readonly state?: Json;
  /** Calls the tool again after a decline too, with `answer.declined`. */
  readonly resumeOnDecline?: boolean;
}

/** A call to a tool that has no `execute`, or whose `execute` returned `needsInput()`. */
export interface InputRequest extends Suspension, PromptOptions {
  readonly status: 'pending' | 'submitted' | 'expired';
  readonly prompt?: InputPrompt;
}

export interface PendingInputRequest extends InputRequest {
  readonly sessionId: string;
}
