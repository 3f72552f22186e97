import {
  type Approval,
  type InputRequest,
  type ToolCall,
  type ToolMessage,
  textOf,
  type UserMessage,
} from '@keelson/core';
import { exceedsMaxDepth, parseJson } from '@keelson/core/extend';

/** The UI state of a tool call: the AI SDK's `ToolUIPart`. */
export interface ToolPart {
  readonly type: `tool-${string}`;
  readonly toolCallId: string;
  readonly state: 'input-available' | 'approval-requested' | 'approval-responded' | ToolOutput['state'];
  readonly input: unknown;
  /** False only while the client must answer the call, which is when `useChat` calls `onToolCall`. */
  readonly providerExecuted: boolean;
  readonly output?: unknown;
  readonly errorText?: string;
  /** Set if a sub-agent made the call, or if it is the prompt of another call. */
  readonly callProviderMetadata?: { readonly keelson: { readonly parentToolCallId: string } };
  readonly resultProviderMetadata?: ErrorMetadata;
  readonly approval?: { readonly id: string; readonly approved?: boolean; readonly reason?: string };
}

export type ResultMessage = ToolMessage | UserMessage;

/** What is stored about one call. `result` is absent while the call is suspended. */
export interface StoredCall {
  readonly call: ToolCall;
  readonly result?: ResultMessage;
  readonly approval?: Approval;
  readonly inputRequest?: InputRequest;
}

/** Why a call has no output. */
type ErrorOutcome = NonNullable<ToolMessage['outcome']> | 'failed' | 'deferred' | 'suspended';
type ErrorMetadata = { readonly keelson: { readonly outcome: ErrorOutcome } };

export type ToolOutput =
  | { readonly state: 'output-available'; readonly output: unknown }
  | { readonly state: 'output-error'; readonly errorText: string; readonly resultProviderMetadata: ErrorMetadata }
  | { readonly state: 'output-denied' };

const EDIT_NOTE_PREFIX = '[The approver changed the arguments to ';
const EXPIRED_REASON = 'Nobody decided in time.';

/** A call that may have taken effect must be distinguishable from a failed one, or a user would repeat it. */
const OUTCOME_ERROR_TEXTS: Record<ErrorOutcome, string> = {
  failed: 'The tool failed.',
  'not-run': 'The tool was not run.',
  unknown: 'The tool was cut off, and may have taken effect.',
  waiting: 'The same call is already waiting for approval.',
  deferred: 'The call has no result while an earlier call is waiting for approval.',
  suspended: 'The agent is waiting for an approval or an answer.',
};

/**
 * Also represents `deferred` and `suspended` calls: the client submits approval responses automatically only if no
 * call is in the state `input-available`.
 */
export const createErrorOutput = (outcome: ErrorOutcome): ToolOutput => ({
  state: 'output-error',
  errorText: OUTCOME_ERROR_TEXTS[outcome],
  resultProviderMetadata: { keelson: { outcome } },
});

/** Omits the text of an error result, which may quote a query, a path or a guard's rule. */
export function toToolOutput(result: ResultMessage, approval?: Approval): ToolOutput {
  if (result.outcome || result.isError) return createErrorOutput(result.outcome ?? 'failed');
  const text = textOf(result).slice(result.resultOffset ?? (approval && inferResultOffset(result, approval)));
  return { state: 'output-available', output: result.isText ? text : parseOutput(text) };
}

/** `placeholder` is the state of a call that has no result and is not itself waiting for a decision or an answer. */
export function toToolPart(toolCallId: string, stored: StoredCall, placeholder?: ToolOutput): ToolPart {
  const { call, approval, inputRequest, result = inputRequest?.result } = stored;
  const input = approval?.decision?.arguments ?? call.arguments;
  const part = { type: `tool-${call.name}`, toolCallId, input, providerExecuted: true } as const;
  if (approval?.status === 'pending') return { ...part, state: 'approval-requested', approval: { id: approval.id } };
  if (!result && inputRequest?.status === 'pending')
    return { ...part, state: 'input-available', providerExecuted: false };
  const output = result ? toToolOutput(result, approval) : inputRequest ? createErrorOutput('not-run') : placeholder;
  if (!approval) return { ...part, ...(output ?? { state: 'input-available' }) };
  const { id, status, decision } = approval;
  const approved = status === 'approved';
  const response = { id, approved, reason: status === 'expired' ? EXPIRED_REASON : decision?.reason };
  if (!approved) return { ...part, state: 'output-denied', approval: response };
  return { ...part, ...(output ?? { state: 'approval-responded' }), approval: response };
}

/** The log stores results as text, but clients expect the object that the tool returned. */
function parseOutput(text: string): unknown {
  const value = /^[[{]/.test(text) ? parseJson(text) : undefined;
  // Text that does not round-trip through JSON, such as a number that loses precision, stays text.
  return !exceedsMaxDepth(value) && JSON.stringify(value) === text ? value : text;
}

/**
 * Parses the notes of a message that was stored without `resultOffset`. A late result always starts with a one-line
 * note. An edit note is present only if `approval` has edited arguments: otherwise, such text is the tool's output.
 */
function inferResultOffset(message: ResultMessage, approval: Approval): number {
  const text = textOf(message);
  const offset = message.role === 'user' ? text.indexOf('\n') + 1 : 0;
  const hasEditNote = approval.decision?.arguments !== undefined && text.startsWith(EDIT_NOTE_PREFIX, offset);
  return hasEditNote ? text.indexOf('\n', offset) + 1 : offset;
}
