export { listMcpServers } from './client-formats.ts';
export type { McpConfig, McpHttpServer, McpServers, McpStdioServer } from './config.ts';
export { type McpOptions, mcp } from './mcp.ts';
export type { McpAssertionRequest, McpOAuthOptions, McpServerOAuth } from './oauth/settings.ts';
export type {
  McpPage,
  McpPrompt,
  McpPromptInfo,
  McpResource,
  McpResourceContent,
  McpResourceTemplate,
} from './resources.ts';
export type { McpCallbackOptions, McpSignIn, McpSource } from './source.ts';
export type { McpToolInfo } from './tool-catalog.ts';
