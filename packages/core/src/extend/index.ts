export { isToolSource } from '../agent/callbacks.ts';
export { deriveAgent, getAgentConfig } from '../agent/derive-agent.ts';
export { getAnswerText } from '../agent/subagent-tool.ts';
export { createToolCallAgent, listAgentTools } from '../agent/tool-call-agent.ts';
export { formatBudgetShortfall } from '../budget/reservation.ts';
export { getRunGroup, RunGroup } from '../budget/run-group.ts';
export { type AccountSpending, listAccounts } from '../budget/stored-balance.ts';
export { loadPricedModel } from '../budget/usage-tracker.ts';
export { forEachConcurrently } from '../common/concurrency.ts';
export { createInputError, getErrorMessage } from '../common/errors.ts';
export { parseJsonExact } from '../common/exact-json.ts';
export { importPeer } from '../common/import-peer.ts';
export {
  exceedsMaxDepth,
  isJsonEqual,
  isObject,
  isRawNumber,
  MAX_JSON_DEPTH,
  parseJson,
  stringifySorted,
} from '../common/json.ts';
export { notifyListeners, validateEventType } from '../common/listeners.ts';
export { logWarning } from '../common/logging.ts';
export {
  assertConfig,
  createOptionError,
  findClosestName,
  formatSuggestion,
  MAX_TIMER_MS,
  renameOption,
  validateNumber,
  validateOptionNames,
  validateOptionTypes,
  validateSignal,
} from '../common/options.ts';
export { findUrlPasswords, isSecretName, redactDetails, redactSecrets } from '../common/redaction.ts';
export { seal } from '../common/seal.ts';
export { SerialQueue } from '../common/serial-queue.ts';
export { formatList, formatTruncationMarker, truncateMiddle } from '../common/text.ts';
export { withTimeout } from '../common/timeout.ts';
export { createGuardHooks } from '../guards/guard-hooks.ts';
export { decodeTextFile, detectImageType, replaceFileText } from '../messages/attachment.ts';
export { findToolResult, getMessagesAfterResponse } from '../messages/history.ts';
export { assignCallId, findTurnStart, getAttachments, isFirstMessageOfTurn } from '../messages/message.ts';
export { collectTurnSources } from '../messages/sources.ts';
export { runWorkflowMiddleware } from '../middleware/compose.ts';
export { POSSIBLY_BILLED_CODES } from '../model/attempt.ts';
export { DEFAULT_RETRY_POLICY, mergeRetryPolicy, retryWithPolicy } from '../model/retry-policy.ts';
export { BYTES_PER_TOKEN, estimateEmbeddingUsage, sumTokens } from '../model/tokens.ts';
export { addUsage, createUsage, withCost, withSearchCounts } from '../model/usage.ts';
export { validateCompletion } from '../model/validate-completion.ts';
export { validateProvider } from '../model/wrap-provider.ts';
export { type AgentConfig, DEFAULT_MAX_TOOL_CALLS, type Derivation } from '../run/config.ts';
export {
  type EmbedTextsOptions,
  embedTexts,
  validateEmbedderOption,
  validateEmbeddings,
} from '../run/embed-texts.ts';
export { releaseMemory } from '../run/local-turns.ts';
export {
  getResourceOwner,
  getRunState,
  getRunStorage,
  listDispatchTargets,
  type ResourceOwner,
} from '../run/parent-run.ts';
export type { TurnEndingRecord } from '../run/turn-ending.ts';
export { TURN_HOOKS, type TurnHooks } from '../run/turn-hooks.ts';
export { withSchemaInstructions } from '../schema/instructions.ts';
export { resolveJsonPointer } from '../schema/json-pointer.ts';
export { validateSchema } from '../schema/validate-schema.ts';
export { formatValidationErrors, getValidator } from '../schema/validator.ts';
export { readLogId, readUpdateTime } from '../session/lease-record.ts';
export { getSubagentSessionId, SUBAGENT_SESSION_PREFIX } from '../session/subagent-sessions.ts';
export { notifyChannel, Wakeups } from '../session/wakeups.ts';
export { getNextAction, type NextAction } from '../step/next-action.ts';
export { LIST_CONCURRENCY, updateValue } from '../storage/memory.ts';
export { parseDecision } from '../suspension/decision.ts';
export { createDispatcher, type DispatcherOptions } from '../tools/dispatcher.ts';
export { getToolDefinitions, registerTool } from '../tools/registry.ts';
export { canToolSuspend, sanitizeToolName, TOOL_NAME } from '../tools/tool.ts';
export { expireSuspension, listOwnSuspensions, queueSteeringInput, readSessionState } from './session-state.ts';
