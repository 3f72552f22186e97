import { resolve } from 'node:path';
import { assertConfig } from '@keelson/core/extend';
import { type McpOptions, type McpServers, type McpSource, mcp } from '@keelson/tools/mcp';
import type { Config } from '../config/config.ts';
import { ConfigError, suggestName } from '../config/diagnostics.ts';
import type { ToolSettings } from '../config/schema.ts';

const toCamelCase = (key: string) => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

function toServerEntry({ oauth, ...server }: NonNullable<ToolSettings['mcp']>): McpServers[string] {
  const oauthEntries = Object.entries(oauth ?? {}).map(([key, value]) => [toCamelCase(key), value]);
  return { ...server, ...(oauth && { oauth: Object.fromEntries(oauthEntries) }) } as McpServers[string];
}

/** Creates a source of one MCP server of a crew, which has an entry in `tools` or is in `mcp_file`. */
export function createMcpSource(config: Config, name: string, options: McpOptions): McpSource {
  const { tools = [] } = config.settings;
  const index = tools.findIndex((tool) => tool.name === name);
  const { mcp: server, base_dir = '.' } = tools[index] ?? {};
  const entryOrFile = server ? { mcpServers: { [name]: toServerEntry(server) } } : config.mcpFiles.get(name);
  const names = [...tools.filter((tool) => tool.mcp).map((tool) => tool.name), ...config.mcpFiles.keys()];
  assertConfig(
    entryOrFile,
    `The crew "${config.name}" has no MCP server "${name}". ${names.length > 0 ? suggestName(name, names, 'servers') : ''}`.trim(),
  );
  const unsetVariables = config.unsetVariables.filter(({ path }) => path.startsWith(`tools[${index}]`));
  if (unsetVariables.length > 0) throw new ConfigError(unsetVariables);
  return mcp(entryOrFile, { ...options, servers: [name], cwd: resolve(config.directory, base_dir) });
}
