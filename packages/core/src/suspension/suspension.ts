import { v4 as uuid } from 'uuid';
import type { KeelsonError } from '../common/errors.ts';
import { isJsonEqual } from '../common/json.ts';
import type { SessionLog } from '../session/session-log.ts';
import type { ExecuteContext } from '../tools/execute-call.ts';
import type { PrepareContext } from '../tools/prepare-call.ts';
import type { AssistantMessage, CallLocation, ToolCall, ToolMessage, UserMessage } from '../types/message.ts';
import type { Suspension } from '../types/suspension.ts';
import type { ToolResultData } from '../types/tool-result.ts';
import type { SuspensionStore } from './store.ts';

export interface SuspensionContext extends PrepareContext, ExecuteContext {
  readonly config: PrepareContext['config'] & ExecuteContext['config'] & { readonly approvalTtlMs: number };
  readonly log: SessionLog;
  /** Absent in a one-off run, which cannot be suspended. */
  readonly suspensions: SuspensionStore | undefined;
  toolCallCount: number;
  /** Switches `config` and `registry` to the agent that wrote the response at `position`. */
  activateAgent(position: number): Promise<void> | undefined;
}

/** The result of a call, or `undefined` if the call is suspended. */
export type CallOutcome = ToolMessage | undefined;

export interface RecoverOptions {
  /** Whether the call may be executed now. */
  readonly rerun: boolean;
  /** Whether the call is known not to have started. Otherwise it is executed only if that is safe to repeat. */
  readonly isDeferred: boolean;
}

/** What is specific to one kind of suspension. Storage, ordering, expiry and recovery are common to all kinds. */
export interface SuspensionHandler<T extends Suspension = Suspension> {
  readonly kind: string;
  /** The message field that links a result to its suspension. */
  readonly idField: 'approvalId' | 'inputRequestId' | 'subagentId';
  /** The marker of a result that arrives after later messages. */
  readonly marker: UserMessage['marker'];
  /** The placeholder result of a call that is still pending when the conversation continues. */
  readonly waitingResult: ToolResultData;
  /** Completes a record that waits for nothing: it has expired, or an earlier run stored its resolution. */
  recover(context: SuspensionContext, record: T, options: RecoverOptions): Promise<CallOutcome>;
  /** Continues the sentence "The earlier call …", which introduces a late result to the model. */
  describeLateResult(record: T): string;
}

export interface ResolvedSuspension<T extends Suspension> {
  /** The record with its resolution. It is stored before `resume` is called. */
  readonly record: T;
  resume(): Promise<CallOutcome>;
}

/** A kind of suspension that the application resolves. */
export interface ResolvableHandler<T extends Suspension = Suspension, Value = unknown> extends SuspensionHandler<T> {
  /** Applies a resolution without side effects. If it throws, the suspension stays pending. */
  resolve(context: SuspensionContext, pending: T, value: Value): Promise<ResolvedSuspension<T>>;
  createNotPendingError(id: string, record: T | undefined): KeelsonError;
}

/** One resolution, on its way from the root session to the session that stores the suspension. */
export interface Resolution {
  readonly handler: ResolvableHandler;
  readonly id: string;
  readonly value: unknown;
  isStored: boolean;
}

export function createPendingFields(
  { config }: SuspensionContext,
  call: ToolCall,
  location: CallLocation,
): Suspension & { readonly status: 'pending' } {
  const { position, index } = location;
  const now = Date.now();
  return {
    id: uuid(),
    call,
    status: 'pending',
    requestedAt: now,
    expiresAt: now + config.approvalTtlMs,
    position,
    index,
  };
}

/** Tells the model if `call` differs from the one that it made at `location`. */
export function addEditNote(
  { log }: SuspensionContext,
  call: ToolCall,
  { position, index }: CallLocation,
  result: ToolMessage,
): ToolMessage {
  const original = (log.messages[position] as AssistantMessage).toolCalls?.[index];
  if (isJsonEqual(original?.arguments, call.arguments)) return result;
  const note = `[The approver changed the arguments to ${JSON.stringify(call.arguments)}.]\n`;
  return { ...result, content: note + result.content, resultOffset: note.length };
}
