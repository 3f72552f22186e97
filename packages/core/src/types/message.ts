import type { JsonObject } from './json.ts';

export interface TextPart {
  readonly type: 'text';
  readonly text: string;
}

/** An image or a file: base64 `data` with its `mediaType`, or an http(s) `url` that the provider fetches. */
export type Attachment = { readonly type: 'image' | 'file'; readonly filename?: string } & (
  | { readonly data: string; readonly mediaType: string; readonly url?: undefined }
  | { readonly url: string; readonly mediaType?: string; readonly data?: undefined }
);

export type Part = TextPart | Attachment;

/** A citation. `text` is the cited passage. */
export interface Source {
  readonly url?: string;
  readonly title?: string;
  readonly documentId?: string;
  readonly text?: string;
}

/** The fields that a tool message shares with a user message that reports a late result. */
interface ResultFields {
  /** The approval, input request or suspended sub-agent whose outcome this message reports. */
  readonly approvalId?: string;
  readonly inputRequestId?: string;
  readonly subagentId?: string;
  /** The name of the agent that is active after this message. */
  readonly handoff?: string;
  readonly sources?: readonly Source[];
  /** Set if the tool returned a string that starts like a JSON object or array, and so is not a serialized value. */
  readonly isText?: boolean;
  /** Set if the text is not the tool's output: the call did not run, was interrupted, or is suspended. */
  readonly outcome?: 'not-run' | 'unknown' | 'waiting';
  /** The offset in the text at which the tool's output starts, if a note for the model precedes it. */
  readonly resultOffset?: number;
}

export interface UserMessage extends ResultFields {
  readonly role: 'user';
  readonly content: string | readonly Part[];
  /** The `messageId` of its input. An input that had to wait for the session has a generated one otherwise. */
  readonly id?: string;
  /** Set if the input joined a turn that was running. */
  readonly steered?: boolean;
  /** Set if Keelson wrote the message instead of the user. A marked message does not start a turn. */
  readonly marker?:
    | 'hint'
    | 'approval'
    | 'input'
    | 'subagent'
    | 'correction'
    | 'summary'
    | 'attachments-refused'
    | 'old-attachments-refused'
    | 'content-refused';
  /** Copied from a late result. */
  readonly isError?: boolean;
}

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  readonly arguments: JsonObject;
  /** Why the model's arguments could not be parsed. Such a call never runs, and its `arguments` are empty. */
  readonly unreadable?: string;
  /** The tool through which the model made this call, such as `call_tool`. Requests show the call in that form. */
  readonly via?: string;
}

export interface AssistantMessage {
  readonly role: 'assistant';
  readonly content: string;
  readonly reasoning?: string;
  readonly toolCalls?: readonly ToolCall[];
  readonly sources?: readonly Source[];
  /**
   * Data to replay to the provider, such as signatures, tagged with its issuer. It holds no copy of `content` or of
   * call arguments, which guards may rewrite. The loop drops it if a guard changes `reasoning` or `sources`.
   */
  readonly providerData?: JsonObject;
  /** The indexes of the calls that could not run without approval. */
  readonly needsApproval?: readonly number[];
  /** The indexes of the calls that are answered from outside. */
  readonly needsInput?: readonly number[];
  /** The indexes of the calls to sub-agents, each of which has its own stored log. */
  readonly subagents?: readonly number[];
  /** A UUID from which the `idempotencyKey` of each call is derived. Without it, the log's id is used. */
  readonly idempotencyId?: string;
  /** The server interrupted this response, and the next response continues it. */
  readonly paused?: boolean;
}

export interface ToolMessage extends ResultFields {
  readonly role: 'tool';
  readonly toolCallId: string;
  readonly name: string;
  readonly content: string;
  readonly isError: boolean;
  readonly attachments?: readonly Attachment[];
}

export type Message = UserMessage | AssistantMessage | ToolMessage;

/** The location of a tool call in a log: `log[position].toolCalls[index]`. Call ids are not unique in a log. */
export interface CallLocation {
  readonly position: number;
  readonly index: number;
}
