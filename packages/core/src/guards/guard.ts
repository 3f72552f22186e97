import type { Awaitable, JsonObject } from '../types/json.ts';
import type { Attachment, Source, ToolCall, ToolMessage } from '../types/message.ts';
import type { ContextConsumer, RunState } from '../types/run-state.ts';

export type Action =
  /** The text of a message or result is checked first, then the text of each attached text `file`. */
  | { readonly type: 'input'; readonly text: string; readonly file?: Attachment }
  /** The arguments are valid. `approved` is set on the second check, after an approval. */
  | { readonly type: 'tool-call'; readonly call: ToolCall; readonly approved?: boolean }
  | {
      readonly type: 'tool-result';
      readonly call: ToolCall;
      readonly result: ToolMessage;
      readonly text: string;
      readonly file?: Attachment;
      /** Set if `text` is a field of this citation. A denied citation is dropped, and the run continues. */
      readonly source?: Source;
    }
  /** Text, reasoning and citations are checked separately. Denied reasoning or citations are dropped. */
  | { readonly type: 'output'; readonly text: string; readonly reasoning?: boolean; readonly source?: Source };

export type Verdict =
  | { readonly type: 'allow' }
  | { readonly type: 'deny'; readonly reason?: string }
  /** `arguments` for a tool call, `text` for anything else. */
  | { readonly type: 'rewrite'; readonly text: string }
  | { readonly type: 'rewrite'; readonly arguments: JsonObject }
  /** Suspends a tool call for approval. */
  | { readonly type: 'ask'; readonly reason?: string };

/** A policy check. Guards run in order. One that throws or returns an invalid verdict denies. */
export interface Guard<On extends Action['type'] = Action['type'], Context = unknown> extends ContextConsumer<Context> {
  readonly name: string;
  readonly on: readonly On[];
  /** Set it to false if the verdict depends on what a session does not store, such as the time. A replay then skips it. */
  readonly replayable?: boolean;
  check(action: Extract<Action, { type: On }>, run: RunState<Context>): Awaitable<Verdict>;
}
