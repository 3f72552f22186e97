import type { AnyTool } from '@keelson/core';
import { builtInTools, Crew, toSingleLine } from '@keelson/workflow';
import { EXIT } from '../exit-codes.ts';
import { loadProject, type ProjectFlags } from '../project.ts';
import { printStdout } from '../terminal/output.ts';

const FALLBACK_SETTINGS = {
  runtime: { llm_provider: 'openai', model: 'none' },
  agents: [{ id: 'none', role: 'writer' }],
};

/** Lists the built-in tools, the plugin's tools, and the tools of the configured MCP servers, which it starts. */
export async function runToolsListCommand(file: string | undefined, flags: ProjectFlags): Promise<number> {
  const { config, extensions } = await loadProject(file, flags, FALLBACK_SETTINGS);
  printGroup('Built in', builtInTools());
  const crew = new Crew(config, { tools: extensions.tools });
  if (crew.extensions.tools?.length) printGroup('From the plugin', crew.extensions.tools);
  try {
    for (const { name, mcp } of config.settings.tools ?? []) {
      if (!mcp) continue;
      printGroup(`From the MCP server "${name}"`, await crew.loadTools({ tools: [name] }));
    }
    for (const name of config.mcpFiles.keys())
      printGroup(`From the MCP server "${name}"`, await crew.loadTools({ tools: [name] }));
  } finally {
    await crew.close();
  }
  return EXIT.ok;
}

function printGroup(title: string, tools: readonly AnyTool[]): void {
  const width = Math.max(...tools.map(({ name }) => name.length));
  printStdout(`${title}:\n`);
  for (const { name, description, needsApproval } of tools) {
    const summary = toSingleLine(description).replace(/(?<=\.) .*/, '');
    printStdout(`  ${name.padEnd(width)}  ${summary}${needsApproval ? ' (needs approval)' : ''}\n`);
  }
}
