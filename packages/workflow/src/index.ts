export { findLatestRunId, type Launch, type LaunchOptions, type RunOutcome } from './checkpoints/launches.ts';
export { Config, type ConfigOptions } from './config/config.ts';
export { ConfigError, formatProblem, type Problem } from './config/diagnostics.ts';
export { type Extensions, getPluginExtensions, type ModelSettings } from './config/extensions.ts';
export { resolveInputs, validateInputNames } from './config/inputs.ts';
export { parseDataFile } from './config/linked-files.ts';
export type { NodeDefinition } from './config/node-definition.ts';
export { configSchema, type LogLevel, type Settings } from './config/schema.ts';
export { getStoreKind, type StoreKind } from './config/store-kind.ts';
export type { CrewConfig, StepContext, StepFunction } from './config/typed-config.ts';
export { Crew, type CrewOptions } from './execution/crew.ts';
export {
  type Runner,
  Runtime,
  type RuntimeOptions,
  requestDecision,
  type WorkflowRunOptions,
} from './execution/runtime.ts';
export { formatValue } from './expressions/template.ts';
// The components of a Runtime, for runners on other machines. The scheduler has its own entry point.
export type { AttemptOptions } from './nodes/attempt-scope.ts';
export { RunningAttempt } from './nodes/running-attempt.ts';
export type { WorkflowEvent, WorkflowEventOf } from './reporting/events.ts';
export {
  formatDuration,
  formatLogLine,
  formatUsage,
  stripControlCharacters,
  toSingleLine,
  truncateLine,
} from './reporting/log-format.ts';
export type { NodeState, TaskState, TaskStatus } from './reporting/node-states.ts';
export { type NodeSummary, summarizeNodes } from './reporting/node-summaries.ts';
export {
  buildResult,
  throwIfUnfinished,
  type WorkflowApproval,
  WorkflowError,
  type WorkflowResult,
} from './reporting/result.ts';
export {
  compareKeys,
  type StoredRun,
  type StoredRunDetails,
  type StoredRunState,
  StoredRuns,
} from './reporting/stored-runs.ts';
export { openKnowledgeBase } from './resources/knowledge-base.ts';
export { type LocalOAuth, localOAuth } from './resources/local-oauth.ts';
export { createMcpSource } from './resources/mcp-source.ts';
export { createStateDirectory } from './resources/state-directory.ts';
export { openStore } from './resources/store.ts';
export { builtInTools } from './resources/tool-registry.ts';
export type { AgentReport } from './scheduler/types.ts';
