// Types only.
//
//   GET  api/tools?agent               ToolList, without the tools that depend on a run
//   POST api/tools?agent               { context } -> ToolList, for a run with that context
//   POST api/tools/call                CallToolBody -> ToolCallOutcome
//   POST api/tools/call/decision       { requestId, approvalId, approved } -> ToolCallOutcome
//   POST api/tools/call/cancel         { requestId } -> {}
//   GET  api/knowledge                 { knowledgeBases: string[] }, the names of the module's exports
//   POST api/knowledge/search          SearchBody -> SearchResult
import type { Approval, Json, JsonObject, ToolMessage, Usage } from '@keelson/core';
import type { Hit } from '@keelson/retrieval';

export interface ToolInfo {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: JsonObject;
  /** `conditional`: a function of the arguments decides. A guard may ask for approval of any tool. */
  readonly approval?: 'always' | 'conditional';
  readonly isIdempotent: boolean;
  /** It has no `execute`, so it cannot be called here. */
  readonly isExternal: boolean;
}

export interface ToolList {
  readonly tools: readonly ToolInfo[];
  /** Why the tools that depend on a run are missing. */
  readonly error?: string;
}

export interface CallToolBody {
  /** Chosen by the client. A repeated id calls nothing, and gives the first response again. */
  readonly requestId: string;
  readonly agent: string;
  readonly tool: string;
  readonly arguments: JsonObject;
  readonly context?: Json;
}

export type ToolCallOutcome =
  /** The call continues after a decision, and is aborted without one after ten minutes. */
  | { readonly status: 'needs_approval'; readonly approval: Approval }
  | { readonly status: 'canceled' }
  /** `result` is what a model would receive. `durationMs` excludes waits for a decision. */
  | { readonly status: 'done'; readonly result: ToolMessage; readonly durationMs: number; readonly usage: Usage };

export interface SearchBody {
  readonly knowledgeBase: string;
  readonly query: string;
  readonly limit?: number;
  readonly filter?: JsonObject;
}

export interface SearchResult {
  readonly hits: readonly (Hit & { readonly citation: string })[];
  readonly durationMs: number;
}
