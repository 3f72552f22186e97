export { type CompactToolResultsOptions, compactToolResults } from './compaction/compact-tool-results.ts';
export { type AllowCommandsOptions, allowCommands } from './guards/commands.ts';
export { callLimit, rateLimit, repeatLimit } from './guards/limits.ts';
export { block, type Patterns, redact } from './guards/patterns.ts';
export { SECRETS } from './guards/secrets.ts';
export { allowTools, denyTools } from './guards/tool-lists.ts';
export { changeApproach, reminder, wrapUp } from './hints.ts';
export { steering } from './steering.ts';
export { type SummariseOptions, summarise } from './summary/summarise.ts';
