import type { Awaitable } from './json.ts';
import type { ToolCall } from './message.ts';
import type { RunState } from './run-state.ts';
import type { Suspension } from './suspension.ts';

/** The suspension that a person resolves. `call` is what runs if it is approved without edits. */
export interface Approval extends Suspension {
  /** The reason in a guard's `ask` verdict. */
  readonly reason?: string;
  readonly status: 'pending' | 'approved' | 'rejected' | 'expired';
  /** `arguments` is set only if the approver edited them. */
  readonly decision?: {
    readonly at: number;
    readonly by?: string;
    readonly reason?: string;
    readonly arguments?: ToolCall['arguments'];
  };
}

export interface PendingApproval extends Approval {
  readonly sessionId: string;
}

export interface Decision {
  readonly approved: boolean;
  /** Replaces the call's arguments. They are validated and guarded again. */
  readonly arguments?: ToolCall['arguments'];
  readonly reason?: string;
  readonly by?: string;
}

export type ApprovalCallback<Context = unknown> = (
  approval: Approval,
  run: RunState<Context>,
) => Awaitable<boolean | Decision>;
