export { type AskUserOptions, askUser, type Question } from './ask-user.ts';
export { type FileToolsOptions, fileTools } from './files/file-tools.ts';
export { type CaptureOptions, captureCommand } from './process/capture-command.ts';
export type { SandboxOptions } from './sandbox/options.ts';
export type { ShellInput, ShellToolOptions } from './shell/options.ts';
export { type ShellTool, shellTool } from './shell/shell-tool.ts';
export { type WebFetchOptions, webFetch } from './web/web-fetch.ts';
export { type WebSearchOptions, webSearch } from './web/web-search.ts';
