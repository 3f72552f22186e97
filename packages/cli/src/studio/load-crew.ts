import type { Agent, Memory } from '@keelson/core';
import type { ProjectParts } from '@keelson/studio/extend';
import { ConfigError, Crew, Runtime } from '@keelson/workflow';
import { loadProject, openDefaultStore, type ProjectFlags } from '../project.ts';
import { getStandaloneAgent } from '../standalone-agent.ts';
import type { ModuleTracker } from './module-tracker.ts';

/** The file's budget applies to all chats of one start. */
const CHAT_ACCOUNT = `studio-${crypto.randomUUID()}`;

/** Loads a crew, and builds each of its agents for use outside a run. `store` replaces the file's. */
export async function loadCrew(
  file: string,
  flags: ProjectFlags,
  store: Memory | undefined,
  tracker: ModuleTracker,
  resources: AsyncDisposableStack,
): Promise<ProjectParts> {
  const { config, extensions } = await loadProject(file, flags).catch((error) => {
    if (error instanceof ConfigError) for (const problem of error.problems) tracker.trackFile(problem.file ?? file);
    throw error;
  });
  for (const path of config.sourceFiles) tracker.trackFile(path);
  if (config.unsetVariables.length > 0) throw new ConfigError(config.unsetVariables);
  const crew = resources.use(new Crew(config, { ...extensions, memory: store ?? (await openDefaultStore(config)) }));
  const memory = await crew.memory();
  const agents = new Map<string, Agent>();
  for (const { id } of config.settings.agents) {
    const settings = getStandaloneAgent(crew, id);
    agents.set(id, crew.createAgentBuilder(settings, await crew.loadTools(settings), memory, CHAT_ACCOUNT).build());
  }
  const crews = [Runtime.fromConfig(config, { ...extensions, memory, quiet: true })];
  return { name: config.name, directory: config.directory, agents, crews };
}
