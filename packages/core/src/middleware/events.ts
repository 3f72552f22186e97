import type { KeelsonError } from '../common/errors.ts';
import type { Approval } from '../types/approval.ts';
import type { JsonObject } from '../types/json.ts';
import type { ToolCall, ToolMessage, UserMessage } from '../types/message.ts';
import type { Completion, ModelInfo, ToolInputDelta } from '../types/provider.ts';
import type { AgentResult } from '../types/result.ts';
import type { InputRequest } from '../types/suspension.ts';
import type { Usage } from '../types/usage.ts';

export type EventBody =
  /** `separator` is set on the first delta of a response, if an earlier response of the run had text. */
  | { readonly type: 'text-delta'; readonly text: string; readonly separator?: string }
  | { readonly type: 'reasoning-delta'; readonly text: string }
  /** `arguments` is the value so far, which is not validated. */
  | (ToolInputDelta & { readonly arguments: JsonObject })
  /** The structured output so far, which is not validated. */
  | { readonly type: 'output-partial'; readonly value: unknown }
  /** The response of this step (counted from 1) is stored. `usage` is that of its model call. */
  | {
      readonly type: 'step';
      readonly step: number;
      readonly model: ModelInfo;
      readonly agentName: string;
      readonly finishReason: Completion['finishReason'];
      readonly usage: Usage;
    }
  | { readonly type: 'tool-call'; readonly call: ToolCall }
  | { readonly type: 'tool-progress'; readonly call: ToolCall; readonly progress: unknown }
  | { readonly type: 'tool-result'; readonly call: ToolCall; readonly result: ToolMessage }
  | { readonly type: 'approval-required'; readonly approval: Approval }
  | { readonly type: 'input-required'; readonly request: InputRequest }
  /** The run has stored the input of another caller: one that steers it, or that a crashed process left waiting. */
  | { readonly type: 'user-message'; readonly message: UserMessage }
  | { readonly type: 'handoff'; readonly from: string; readonly to: string }
  /** An event of the run that `call` started. */
  | { readonly type: 'subagent-event'; readonly call: ToolCall; readonly event: AgentEvent }
  /** The request omits messages, or truncates tool results, to fit `tokenLimit`. The log keeps them. */
  | { readonly type: 'context-trimmed'; readonly omittedMessageCount: number; readonly tokenLimit: number }
  | { readonly type: 'retry'; readonly attempt: number; readonly delayMs: number; readonly error: KeelsonError }
  | { readonly type: 'finish'; readonly result: AgentResult }
  /** The last event of a run that fails. */
  | { readonly type: 'error'; readonly error: KeelsonError };

/** `sessionId` is undefined in a one-off run. */
export type AgentEvent = EventBody & { readonly runId: string; readonly sessionId: string | undefined };
export type EventOf<Type extends AgentEvent['type']> = Extract<AgentEvent, { type: Type }>;

export const EVENT_TYPES = Object.keys({
  'text-delta': true,
  'reasoning-delta': true,
  'tool-input-delta': true,
  'output-partial': true,
  step: true,
  'tool-call': true,
  'tool-progress': true,
  'tool-result': true,
  'approval-required': true,
  'input-required': true,
  'user-message': true,
  handoff: true,
  'subagent-event': true,
  'context-trimmed': true,
  retry: true,
  finish: true,
  error: true,
} satisfies Record<AgentEvent['type'], true>);

/** An event as a run emits it. A string is a `text-delta`. Partial values are derived later, for each consumer. */
export type EventItem = string | ToolInputDelta | Exclude<EventBody, { type: 'tool-input-delta' | 'output-partial' }>;

/** Receives the events of one run. */
export interface EventSink {
  /** Whether a consumer reads deltas. If not, responses need not be streamed. */
  readonly hasDeltaConsumer: boolean;
  readonly hasReasoningConsumer: boolean;
  readonly hasToolInputConsumer: boolean;
  push(item: EventItem): void;
  /** Loads the parser of partial values, if a consumer needs it and it is not loaded yet. */
  loadParser(hasTools: boolean): Promise<void> | undefined;
  /** The text of a response that continues a paused one gets no separator. */
  markResponseStart(isContinuation: boolean): void;
  /** Returns the text emitted since `markResponseStart`. */
  getResponseText(): string;
}
