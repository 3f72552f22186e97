import type { Approval } from './approval.ts';
import type { Message, Source } from './message.ts';
import type { StepResult } from './step-result.ts';
import type { InputRequest } from './suspension.ts';
import type { Usage } from './usage.ts';

export interface AgentResult<Output = unknown> {
  /** `failed` appears only in an error's `result`. */
  readonly status: 'done' | 'needs_approval' | 'needs_input' | 'failed';
  readonly finalResponse: string;
  /** The validated value, if the run had a `schema`. */
  readonly output?: Output;
  /** The whole log. */
  readonly messages: readonly Message[];
  readonly toolCallCount: number;
  /** The usage of this run, including its sub-agents. */
  readonly usage: Usage;
  /** The agent that answers the next message. */
  readonly agentName: string;
  readonly steps: readonly StepResult[];
  /** The distinct citations of the current turn, from responses and tool results. */
  readonly sources: readonly Source[];
  /** The pending approvals of the session, including those of its sub-agents. */
  readonly approvals: readonly Approval[];
  readonly inputRequests: readonly InputRequest[];
}

/** A value of which any part may still be missing. */
export type DeepPartial<T> = T extends readonly (infer Item)[]
  ? DeepPartial<Item>[]
  : T extends object
    ? { [Key in keyof T]?: DeepPartial<T[Key]> }
    : T;
