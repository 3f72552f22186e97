import { type Tool, type ToolContext, tool } from '@keelson/core';
import { exceedsMaxDepth, isJsonEqual, isObject } from '@keelson/core/extend';
import type { Tool as ToolDefinition } from '@modelcontextprotocol/client';
import { type BuiltInTool, executeRequest, RESOURCE_TOOLS, SIGN_IN_TOOL } from './built-in-tools.ts';
import { hasValidHeaderParameters } from './header-parameters.ts';
import { assignToolNames } from './names.ts';
import { toToolResult } from './result.ts';
import type { Server } from './server.ts';

/** A tool as its server describes it. */
export interface McpToolInfo {
  readonly server: string;
  /** The server's own name for the tool. */
  readonly name: string;
  /** The server's unverified `readOnlyHint`. */
  readonly readOnly: boolean;
  /** Whether the server sets `destructiveHint: true`. */
  readonly destructive: boolean;
}

export interface CatalogOptions {
  filter(tool: McpToolInfo): boolean;
  readonly needsApproval: boolean | ((tool: McpToolInfo) => boolean);
  onWarning(message: string): void;
  /** Returns the server for the user of a call, so that no tool object carries the identity of the user who listed it. */
  getCallTarget(server: Server, context: ToolContext): Server;
}

interface Entry {
  readonly server: Server;
  readonly info: McpToolInfo;
  readonly rawDefinition: Record<string, unknown>;
  readonly builtIn?: BuiltInTool;
}

const entryByTool = new WeakMap<Tool, Entry>();

/** Returns the server that `catalogTool` signs in to, if it is a sign-in tool. */
export function getSignInTarget(catalogTool: Tool): Server | undefined {
  const entry = entryByTool.get(catalogTool);
  return entry?.builtIn === SIGN_IN_TOOL ? entry.server : undefined;
}

/** Converts the servers' tool definitions to Keelson tools. Reuses the unchanged tools in `previous`. */
export function buildToolCatalog(
  servers: readonly Server[],
  previous: readonly Tool[],
  options: CatalogOptions,
  reservedNames: readonly string[],
): Tool[] {
  const entries = servers.flatMap((server) => createEntries(server, options));
  const names = assignToolNames(
    entries.map(({ info }) => info),
    reservedNames,
  );
  const previousByName = new Map(previous.map((catalogTool) => [catalogTool.name, catalogTool]));
  return entries.map((entry, index) => {
    const name = names[index] as string;
    const previousTool = previousByName.get(name);
    const previousEntry = previousTool && entryByTool.get(previousTool);
    if (
      previousTool &&
      previousEntry?.server === entry.server &&
      isJsonEqual(previousEntry.rawDefinition, entry.rawDefinition)
    )
      return previousTool;
    const catalogTool = createTool(name, entry, options);
    entryByTool.set(catalogTool, entry);
    return catalogTool;
  });
}

function createEntries(server: Server, { filter, onWarning }: CatalogOptions): Entry[] {
  const entries = new Map<string, Entry>();
  const { definitions, usesHeaderParameters, hasResources } = server.toolList;
  const isOffered = (info: McpToolInfo) => server.settings.toolRules?.isEnabled(info.name) !== false && filter(info);
  for (const rawDefinition of definitions) {
    if (!isObject(rawDefinition) || typeof rawDefinition.name !== 'string' || exceedsMaxDepth(rawDefinition)) {
      onWarning(`The MCP server "${server.settings.name}" lists a malformed tool, which is omitted.`);
      continue;
    }
    const { readOnlyHint, destructiveHint } = isObject(rawDefinition.annotations) ? rawDefinition.annotations : {};
    const info = {
      server: server.settings.name,
      name: rawDefinition.name,
      readOnly: readOnlyHint === true,
      destructive: destructiveHint === true,
    };
    // Such a tool requires the tasks extension, so a plain call always fails.
    const isTaskOnly = isObject(rawDefinition.execution) && rawDefinition.execution.taskSupport === 'required';
    if (isTaskOnly || !isOffered(info)) continue;
    if (usesHeaderParameters && !hasValidHeaderParameters(rawDefinition.inputSchema))
      onWarning(
        `The tool "${info.name}" of the MCP server "${info.server}" has an invalid x-mcp-header, and is omitted.`,
      );
    else entries.set(info.name, { server, info, rawDefinition });
  }
  const hasOwnTool = (name: string) =>
    definitions.some((definition) => isObject(definition) && definition.name === name);
  for (const builtIn of hasResources ? RESOURCE_TOOLS : []) {
    const entry = createBuiltInEntry(server, builtIn);
    if (!hasOwnTool(builtIn.name) && isOffered(entry.info)) entries.set(builtIn.name, entry);
  }
  // No filter applies, because no other tool can be listed without it.
  if (server.account?.isInteractive && server.account.settings.options?.redirectUrl)
    entries.set(SIGN_IN_TOOL.name, createBuiltInEntry(server, SIGN_IN_TOOL));
  return [...entries.values()];
}

function createBuiltInEntry(server: Server, builtIn: BuiltInTool): Entry {
  const { name: serverName } = server.settings;
  return {
    server,
    builtIn,
    info: { server: serverName, name: builtIn.name, readOnly: true, destructive: false },
    rawDefinition: { description: builtIn.describe(serverName), inputSchema: builtIn.inputSchema },
  };
}

function createTool(name: string, entry: Entry, { needsApproval, getCallTarget }: CatalogOptions): Tool {
  const { info, rawDefinition, builtIn } = entry;
  const idempotent = info.readOnly && !info.destructive;
  const rawSchema = isObject(rawDefinition.inputSchema) ? rawDefinition.inputSchema : {};
  // Providers require an object schema with `properties`.
  const inputSchema = {
    ...rawSchema,
    type: 'object',
    properties: isObject(rawSchema.properties) ? rawSchema.properties : {},
  };
  const definition = { name: info.name, inputSchema } as ToolDefinition;
  return tool({
    name,
    description: [rawDefinition.description, rawDefinition.title].find((text) => typeof text === 'string') ?? info.name,
    inputSchema,
    idempotent,
    needsApproval:
      builtIn !== SIGN_IN_TOOL && (typeof needsApproval === 'function' ? Boolean(needsApproval(info)) : needsApproval),
    execute(input, context) {
      const server = getCallTarget(entry.server, context);
      if (builtIn) return builtIn.execute(server, input as never, context);
      const request = { method: 'tools/call', params: { name: info.name, arguments: input }, tool: definition };
      return executeRequest(server, request, context, idempotent, (result, note) => toToolResult(result, server, note));
    },
  });
}
