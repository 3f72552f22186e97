import type { Approval, Decision, InputRequest, JsonObject, ToolDefinition } from '@keelson/core';
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { McpUser } from './options.ts';

/** The questions of a suspended call. */
export interface Questions {
  readonly approvals: readonly Approval[];
  readonly inputRequests: readonly InputRequest[];
}

/** The client's answers. Each method returns `undefined` for a question that is still unanswered. */
export interface Answers {
  getDecision(approval: Approval): Promise<Decision | undefined>;
  /** `null` means that the user declined. */
  getInput(request: InputRequest): string | object | null | undefined;
}

export interface Invocation {
  readonly user: McpUser;
  readonly arguments: JsonObject;
  /** The session in which the call is stored if it suspends. It is specific to the user, tool and arguments. */
  readonly sessionId: string;
  /** Set if this continues a suspended call. */
  readonly answers?: Answers;
  readonly signal: AbortSignal;
  /** Absent if the client did not request progress. */
  readonly onProgress?: (progress: unknown) => void;
}

export type Outcome = { readonly result: CallToolResult } | { readonly questions: Questions };

/** A tool, agent or crew, as an MCP tool. `invoke` leaves stored data only if its outcome has questions. */
export interface Operation {
  readonly definition: ToolDefinition;
  readonly isIdempotent?: boolean;
  invoke(invocation: Invocation): Promise<Outcome>;
  /** Deletes a suspended call. */
  discard(sessionId: string): Promise<void>;
  /** Deletes the suspended calls that their clients have abandoned. */
  deleteExpired(): Promise<void>;
}
