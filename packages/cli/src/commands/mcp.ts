import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Agent, Guard, Tool } from '@keelson/core';
import { assertConfig, getErrorMessage } from '@keelson/core/extend';
import { type McpServerOptions, serveMcpStdio } from '@keelson/server/mcp';
import { Crew, type Extensions, Runtime } from '@keelson/workflow';
import { EXIT } from '../exit-codes.ts';
import { DEFAULT_FILE, loadProject, openDefaultStore, type ProjectFlags } from '../project.ts';
import { getStandaloneAgent } from '../standalone-agent.ts';
import { printStderr } from '../terminal/output.ts';

export interface McpFlags extends ProjectFlags {
  readonly agent?: string[];
  readonly tool?: string[];
  readonly crew?: boolean;
}

const FALLBACK_SETTINGS = {
  runtime: { name: 'keelson', llm_provider: 'openai', model: 'none' },
  agents: [{ id: 'none', role: 'writer' }],
};

/** Serves the crew, or the agents and tools that `flags` name, until stdin ends. */
export async function runMcpServeCommand(file: string | undefined, flags: McpFlags): Promise<number> {
  const hasFile = file !== undefined || existsSync(DEFAULT_FILE);
  assertConfig(
    hasFile || (!flags.agent && !flags.crew && (flags.tool || flags.plugin)),
    `${DEFAULT_FILE} was not found in ${process.cwd()}. Pass its path, or serve only tools with --tool or --plugin.`,
  );
  const { config, extensions } = await loadProject(file, flags, FALLBACK_SETTINGS);
  const toolNames = flags.tool ?? (hasFile ? undefined : (extensions.tools ?? []).map(({ name }) => name));
  const servesCrew = flags.crew || (!flags.agent && !toolNames);
  const defaultStore = hasFile ? await openDefaultStore(config) : undefined;
  const crew = new Crew(config, { ...extensions, memory: defaultStore });
  try {
    await crew.check(servesCrew ? undefined : (flags.agent ?? []).map((id) => crew.getAgentSettings(id)));
    const memory = await crew.memory();
    await serveMcpStdio({
      name: config.name,
      memory,
      crews: servesCrew ? [Runtime.fromConfig(config, { ...extensions, memory, quiet: true })] : [],
      agents: await Promise.all([...new Set(flags.agent)].map((id) => buildAgent(crew, id))),
      ...(toolNames && (await loadToolOptions(crew, crew.extensions, [...new Set(toolNames)]))),
      onError: (error) => printStderr(getErrorMessage(error)),
    });
    return EXIT.ok;
  } finally {
    await crew.close();
    await defaultStore?.close?.();
  }
}

/** The file's budget applies to all of the agent's calls in this process. */
async function buildAgent(crew: Crew, id: string): Promise<Agent> {
  const settings = getStandaloneAgent(crew, id);
  return crew.createAgentBuilder(settings, await crew.loadTools(settings), await crew.memory(), randomUUID()).build();
}

/** The tools have the same working directory, guards and middleware as in the crew's agents. */
async function loadToolOptions(
  crew: Crew,
  { use = [] }: Extensions,
  names: string[],
): Promise<Partial<McpServerOptions>> {
  const redactionGuard: Guard<'tool-result'> = {
    name: 'hide-keys',
    on: ['tool-result'],
    check: ({ text }) => ({ type: 'rewrite', text: crew.redact(text) }),
  };
  const guards = use
    .flatMap(({ guards = [] }) => guards)
    .filter(({ on }) => on.includes('tool-call') || on.includes('tool-result'));
  return {
    // The server refuses a tool that has no `execute`.
    tools: (await crew.loadTools({ tools: names })) as Tool[],
    workingDirectory: crew.config.directory,
    guards: [redactionGuard, ...guards],
    middleware: use.flatMap(({ middleware = [] }) => middleware).filter(({ wrapToolCall }) => wrapToolCall),
  };
}
