export { type LoadCasesOptions, loadCases } from './cases/load-cases.ts';
export { type RecordedOptions, recorded } from './cassettes/recorded.ts';
export { EvaluationError, evaluate } from './evaluation/evaluate.ts';
export { findEvaluationFiles, loadEvaluation } from './evaluation/files.ts';
export {
  type CrewTarget,
  defineEvaluation,
  type EvaluateOptions,
  type Evaluation,
  type EvaluationProgress,
  type FunctionTarget,
  type FunctionTargetOptions,
} from './evaluation/options.ts';
export { assertStablePrefix, findPrefixChange, type PrefixChange } from './prefix/stable-prefix.ts';
export { type ExportOptions, exportSession } from './recording/export-session.ts';
export type { RecordedLog, Recording } from './recording/recording.ts';
export { type ReplayOptions, type ReplayResult, replaySession } from './replay/replay-session.ts';
export { type CheckFailure, type CheckOptions, type CheckResult, checkReport } from './reports/check.ts';
export { compareReports } from './reports/compare.ts';
export { assertReport, formatReport } from './reports/format.ts';
export { formatJUnit } from './reports/junit.ts';
export { listReports, prepareCheckpointPath, readReport, saveReport, writeReport } from './reports/storage.ts';
export type { Expectation, ScorerOptions } from './scorers/create-scorer.ts';
export { type JsonMatchOptions, jsonMatch } from './scorers/json.ts';
export { type JudgeOptions, judge } from './scorers/judge.ts';
export { maxCost, maxSteps, maxTotalTokens } from './scorers/limits.ts';
export { type RetrievalRecallOptions, retrievalRecall } from './scorers/retrieval.ts';
export { contains, exact, type TextScorerOptions } from './scorers/text.ts';
export {
  type ToolCalledOptions,
  type ToolCallOptions,
  type ToolOrderOptions,
  toolCalled,
  toolNotCalled,
  toolOrder,
} from './scorers/tools.ts';
export type {
  Case,
  ContextSource,
  ObservedToolCall,
  ParsedCase,
  Score,
  Scorer,
  ScorerInput,
  TrialResult,
  Turn,
} from './types/case.ts';
export type {
  CaseReport,
  Comparison,
  Interval,
  Report,
  ScoreComparison,
  ScoreSummary,
  Thresholds,
  Trial,
  TrialError,
} from './types/report.ts';
