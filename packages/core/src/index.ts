export { type Static, Type } from 'typebox';
export { Agent } from './agent/agent.ts';
export type { AgentBuilder, Bundle } from './agent/builder.ts';
export type { ApproveOptions, RejectOptions, Session } from './agent/session.ts';
export type { SubagentOptions } from './agent/subagent-tool.ts';
export type { HandoffOptions } from './agent/transfer-tool.ts';
export type { Budget, Spending } from './budget/budget.ts';
export {
  type ErrorWithCode,
  KeelsonError,
  type KeelsonErrorOptions,
  ProviderError,
  type ProviderErrorOptions,
} from './common/errors.ts';
export { oncePerSealed } from './common/seal.ts';
export type { ContextManager, ContextRequest } from './context-window/context-manager.ts';
export { trimToFit } from './context-window/trim.ts';
export type { Action, Guard, Verdict } from './guards/guard.ts';
export type { Hint, HintHelpers } from './guards/hint.ts';
export type { AttachmentInput } from './messages/attachment.ts';
export type { Input } from './messages/input.ts';
export { startsTurn, textOf, toolCall } from './messages/message.ts';
export type { AgentEvent, EventOf } from './middleware/events.ts';
export type { Middleware, ModelCallInput, NextModelCall, RunInput, ToolCallInput } from './middleware/middleware.ts';
export type { Tracer } from './middleware/tracer.ts';
export type { RetryPolicy } from './model/retry-policy.ts';
export { estimateTokens } from './model/tokens.ts';
export { NO_USAGE } from './model/usage.ts';
export { type ProviderWrapper, wrapProvider } from './model/wrap-provider.ts';
export type { ExecuteOptions, Run, RunArguments, RunOptions, SayOptions } from './run/run.ts';
export type { SessionHooks } from './run/session-hooks.ts';
export type { Infer, Schema, StandardSchema } from './schema/schema.ts';
export type { SessionList, SessionListOptions, SessionSummary } from './session/session-list.ts';
export type { StepOverrides } from './step/step-settings.ts';
export { hasToolCall } from './step/stop-conditions.ts';
export { inMemory } from './storage/in-memory.ts';
export {
  type AppendOptions,
  type Memory,
  type Notifications,
  type Paging,
  type SessionPage,
  sessionScope,
} from './storage/memory.ts';
export { needsInput } from './tools/needs-input.ts';
export { type AnyTool, type ExternalTool, type Tool, type ToolContext, type ToolSource, tool } from './tools/tool.ts';
export { toolResult } from './tools/tool-result.ts';
export type { Approval, ApprovalCallback, Decision, PendingApproval } from './types/approval.ts';
export type { Embedder, EmbedOptions, EmbedResult } from './types/embedder.ts';
export type { ErrorCode, ErrorDetails, ProviderErrorCode } from './types/error.ts';
export type { Awaitable, Json, JsonObject } from './types/json.ts';
export type {
  AssistantMessage,
  Attachment,
  CallLocation,
  Message,
  Part,
  Source,
  TextPart,
  ToolCall,
  ToolMessage,
  UserMessage,
} from './types/message.ts';
export type {
  CompleteOptions,
  Completion,
  CompletionRequest,
  Delta,
  ModelInfo,
  Provider,
  ReasoningEffort,
  ResponseFormat,
  Router,
  TextDelta,
  ToolChoice,
  ToolDefinition,
  ToolInputDelta,
} from './types/provider.ts';
export type { AgentResult, DeepPartial } from './types/result.ts';
export type { RunCallback, RunState, SessionValues } from './types/run-state.ts';
export type { StepResult } from './types/step-result.ts';
export type { InputPrompt, InputRequest, PendingInputRequest, PromptOptions, Suspension } from './types/suspension.ts';
export type { ToolResult, ToolResultData } from './types/tool-result.ts';
export type { Price, Rates, Usage } from './types/usage.ts';
