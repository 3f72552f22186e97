import {
  type Approval,
  type AssistantMessage,
  type CallLocation,
  type InputRequest,
  type Message,
  type Part,
  type Suspension,
  startsTurn,
  type ToolCall,
  type UserMessage,
} from '@keelson/core';
import { collectTurnSources, findToolResult, getSubagentSessionId, isJsonEqual } from '@keelson/core/extend';
import { CallIdAllocator } from './call-ids.ts';
import type { FailureMetadata } from './failures.ts';
import { type SourcePart, toSourcePart } from './source-parts.ts';
import { createErrorOutput, type ResultMessage, type ToolPart, toToolPart } from './tool-parts.ts';

export type UiPart =
  | { readonly type: 'step-start' }
  | { readonly type: 'text' | 'reasoning'; readonly text: string; readonly state?: 'done' }
  | { readonly type: 'file'; readonly url: string; readonly mediaType: string; readonly filename?: string }
  | { readonly type: 'data-handoff'; readonly data: { readonly agentName: string } }
  | SourcePart
  | ToolPart;

/** The AI SDK's `UIMessage`. A turn has one user message and one assistant message, for any number of steps. */
export interface UiMessage {
  readonly id: string;
  readonly role: 'user' | 'assistant';
  readonly parts: UiPart[];
  readonly metadata?: FailureMetadata;
}

export interface Suspensions {
  readonly approvals: readonly Approval[];
  readonly inputRequests: readonly InputRequest[];
  /** By approval id: the results of the approved calls of sub-agents. */
  readonly nestedResults: ReadonlyMap<string, ResultMessage>;
}

export const NO_SUSPENSIONS: Suspensions = { approvals: [], inputRequests: [], nestedResults: new Map() };

export const formatUserMessageId = (turn: number): string => `keelson-user-${turn}`;
export const formatAssistantMessageId = (turn: number): string => `keelson-reply-${turn}`;
/** Returns the turn of a result of `formatUserMessageId`. */
export const parseUserMessageId = (id = ''): number | undefined =>
  Number(/^keelson-user-(\d+)$/.exec(id)?.[1]) || undefined;

export const countTurns = (log: readonly Message[]): number =>
  log.reduce((count, message) => count + Number(startsTurn(message)), 0);

export const createHandoffPart = (agentName: string) => ({ type: 'data-handoff', data: { agentName } }) as const;

const formatLocation = ({ position, index }: CallLocation) => `${position}/${index}`;

/** The name of the browser tool that represents a prompt of `needsInput()`. Its input is the prompt. */
const PROMPT_TOOL_NAME = 'keelson_prompt';

/** A prompt, or a suspension of a sub-agent, is a part beside that of the call that waits for it. */
const hasOwnPart = (record: Approval | InputRequest) => record.parentCall !== undefined || 'prompt' in record;

/** Returns the outcome of a call that has no result, from the records that it has waited for. */
function getParentOutcome(nested: readonly Suspension[]) {
  const last = nested.at(-1);
  if (last?.status !== 'expired' || nested.some(({ status }) => status === 'pending')) return 'suspended';
  return last.parentCall ? 'unknown' : 'not-run';
}

/** A log as UI messages. Messages that Keelson wrote for the model, such as hints, are omitted. */
export class Transcript {
  readonly log: readonly Message[];
  readonly suspensions: Suspensions;
  /** Turn `n` is at index `n - 1`. */
  readonly turns: { readonly message: UserMessage; readonly position: number; readonly parts: UiPart[] }[] = [];
  readonly partsByCallId = new Map<string, ToolPart>();
  /** By the id of an approval or an input request. */
  readonly partsBySuspensionId = new Map<string, ToolPart>();
  readonly #callIds = new CallIdAllocator();
  readonly #approvalsByLocation: Map<string, Approval[]>;
  readonly #inputRequestsByLocation: Map<string, InputRequest[]>;
  /** If other messages followed a suspended call, its tool message is a placeholder, and its result is one of these. */
  readonly #lateResults: UserMessage[];

  constructor(log: readonly Message[], suspensions: Suspensions) {
    this.log = log;
    this.suspensions = suspensions;
    this.#approvalsByLocation = Map.groupBy(suspensions.approvals, formatLocation);
    this.#inputRequestsByLocation = Map.groupBy(suspensions.inputRequests, formatLocation);
    this.#lateResults = log.filter((message) => message.role === 'user' && message.marker) as UserMessage[];
    for (const [position, message] of log.entries()) {
      if (startsTurn(message)) this.turns.push({ message, position, parts: [] });
      else if (message.role === 'assistant') this.turns.at(-1)?.parts.push(...this.#toStepParts(message, position));
    }
    for (const [index, { position, parts }] of this.turns.entries())
      parts.push(...collectTurnSources(log.slice(position, this.turns[index + 1]?.position)).map(toSourcePart));
  }

  /** The approvals that are approved, and whose calls have no result yet. */
  get unfinishedApprovals(): Approval[] {
    return this.suspensions.approvals.filter(
      ({ id }) => this.partsBySuspensionId.get(id)?.state === 'approval-responded',
    );
  }

  get pendingApprovals(): Approval[] {
    return this.suspensions.approvals.filter(({ status }) => status === 'pending');
  }

  get pendingInputRequests(): InputRequest[] {
    return this.suspensions.inputRequests.filter(({ status }) => status === 'pending');
  }

  /** A turn with `metadata` has an assistant message even if it has no parts. */
  toMessages(getMetadata: (turn: number) => FailureMetadata | undefined): UiMessage[] {
    return this.turns.flatMap(({ message, parts }, index): UiMessage[] => {
      const userMessage = { id: formatUserMessageId(index + 1), role: 'user', parts: toUserParts(message) } as const;
      const metadata = getMetadata(index + 1);
      if (parts.length === 0 && !metadata) return [userMessage];
      return [userMessage, { id: formatAssistantMessageId(index + 1), role: 'assistant', parts, metadata }];
    });
  }

  #toStepParts({ reasoning, content, toolCalls = [] }: AssistantMessage, position: number): UiPart[] {
    const parts: UiPart[] = [{ type: 'step-start' }];
    if (reasoning) parts.push({ type: 'reasoning', text: reasoning, state: 'done' });
    if (content) parts.push({ type: 'text', text: content, state: 'done' });
    const trailingParts: UiPart[] = [];
    let isStepSuspended = false;
    for (const [index, call] of toolCalls.entries()) {
      const key = formatLocation({ position, index });
      const approvals = this.#approvalsByLocation.get(key) ?? [];
      const inputRequests = this.#inputRequestsByLocation.get(key) ?? [];
      const records = [...approvals, ...inputRequests].sort((a, b) => a.requestedAt - b.requestedAt);
      const nested = records.filter(hasOwnPart);
      const approval = approvals.findLast(({ parentCall }) => !parentCall);
      const inputRequest = inputRequests.findLast((request) => !hasOwnPart(request));
      const result = this.#findResult(call, { position, index }, records);
      const outcome = nested.length > 0 ? getParentOutcome(nested) : isStepSuspended && !approval && 'deferred';
      const stored = { call, result, approval, inputRequest };
      const part = toToolPart(
        this.#callIds.allocateId(call.id),
        stored,
        outcome ? createErrorOutput(outcome) : undefined,
      );
      parts.push(this.#indexPart(part, approval, inputRequest));
      trailingParts.push(...nested.map((record) => this.#toNestedPart(record, part.toolCallId, result !== undefined)));
      if (result?.handoff !== undefined) trailingParts.push(createHandoffPart(result.handoff));
      isStepSuspended ||= records.some(({ status }) => status === 'pending');
    }
    return [...parts, ...trailingParts];
  }

  #findResult(call: ToolCall, location: CallLocation, records: readonly Suspension[]): ResultMessage | undefined {
    const result = findToolResult(call, this.log, location.position);
    if (result?.outcome !== 'waiting') return result;
    // A fork copies the id of a sub-agent's session, which ends in the id of the original session.
    const subagentIdPrefix = getSubagentSessionId('', this.log, location);
    const lateResult = this.#lateResults.find(
      ({ approvalId, inputRequestId, subagentId }) =>
        subagentId?.startsWith(subagentIdPrefix) || records.some(({ id }) => id === (approvalId ?? inputRequestId)),
    );
    if (lateResult || records.length > 0) return lateResult;
    // Unless the call repeats a suspended one, its suspension belongs to the session from which this one was forked.
    const { approvals, inputRequests } = this.suspensions;
    const isSameCall = ({ name, arguments: input }: ToolCall) =>
      name === call.name && isJsonEqual(input, call.arguments);
    const isRepeated = [...approvals, ...inputRequests].some((other) => isSameCall(other.parentCall ?? other.call));
    return isRepeated ? result : { ...result, outcome: 'unknown' };
  }

  /** The output of a sub-agent's own call is withheld, because the guards of the root agent have not checked it. */
  #toNestedPart(record: Approval | InputRequest, parentToolCallId: string, hasParentResult: boolean): ToolPart {
    const { id, call } = record;
    const placeholder = hasParentResult ? createErrorOutput('unknown') : undefined;
    const result = this.suspensions.nestedResults.get(id);
    const part = record.kind
      ? toInputPart(record as InputRequest)
      : toToolPart(id, { call, approval: record as Approval, result }, placeholder);
    const overrides = result?.outcome === 'waiting' ? createErrorOutput('suspended') : undefined;
    const output = !record.kind && part.state === 'output-available' ? null : part.output;
    const callProviderMetadata = { keelson: { parentToolCallId } };
    return this.#indexPart({ ...part, ...overrides, output, callProviderMetadata }, record);
  }

  #indexPart(part: ToolPart, ...records: (Suspension | undefined)[]): ToolPart {
    this.partsByCallId.set(part.toolCallId, part);
    for (const record of records) if (record) this.partsBySuspensionId.set(record.id, part);
    return part;
  }
}

function toInputPart(inputRequest: InputRequest): ToolPart {
  const { id, call, prompt, status, result } = inputRequest;
  if (!prompt) return toToolPart(id, { call, inputRequest });
  const part = toToolPart(id, { call: { id, name: PROMPT_TOOL_NAME, arguments: prompt }, inputRequest });
  // The answer is not stored.
  const { errorText: _errorText, resultProviderMetadata: _metadata, ...fields } = part;
  return status === 'submitted' && !result ? { ...fields, state: 'output-available', output: null } : part;
}

export function toUserParts({ content }: UserMessage): UiPart[] {
  const parts: readonly Part[] = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  return parts.map((part) => {
    if (part.type === 'text') return part;
    const { filename, mediaType = 'application/octet-stream' } = part;
    return { type: 'file', url: part.url ?? `data:${mediaType};base64,${part.data}`, mediaType, filename };
  });
}
