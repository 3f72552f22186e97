export { createMcpHandler } from './handler.ts';
export type { McpAgent, McpCrew, McpHandlerOptions, McpServerOptions, McpStdioOptions, McpUser } from './options.ts';
export { serveMcpStdio } from './stdio.ts';
