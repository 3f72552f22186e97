import type { Agent, Memory } from '@keelson/core';
import { deriveAgent } from '@keelson/core/extend';
import { Crew, type Runtime } from '@keelson/workflow';
import { createEnvironmentRedactor } from '../secrets/redaction.ts';
import { recordTraces } from '../traces/record-traces.ts';
import type { Project, ProjectCrew } from './project.ts';
import type { StorePool } from './store-pool.ts';

export interface ProjectParts
  extends Partial<Pick<Project, 'directory' | 'isReadOnly' | 'agents' | 'agentExports' | 'exports'>> {
  readonly name: string;
  readonly crews?: readonly Runtime[];
  /** A store to show, in addition to those of the agents and crews. */
  readonly memory?: Memory;
  /** URLs whose passwords are secret. */
  readonly urls?: readonly string[];
}

/** Adds tracing to the agents and crews, and names their stores. `parts` must have an agent, a crew or `memory`. */
export async function createProject(parts: ProjectParts, pool: StorePool): Promise<Project> {
  const { name, directory, isReadOnly = false, agentExports = new Map(), exports = {}, memory, urls } = parts;
  const middleware = [recordTraces()];
  const agents = new Map<string, Agent>();
  for (const [agentName, agent] of parts.agents ?? []) agents.set(agentName, deriveAgent(agent, { middleware }));
  const crews: ProjectCrew[] = [];
  for (const runtime of parts.crews ?? []) {
    const store = await pool.getCrewStore(runtime, isReadOnly);
    crews.push({
      config: runtime.config,
      runtime: runtime.derive({ memory: store, use: [{ middleware }] }),
      memory: store,
    });
  }

  // A store has the name of its first user.
  const storeIds = new Map<Memory, string>(memory && [[memory, '(store)']]);
  for (const [agentName, agent] of agents) storeIds.getOrInsert(agent.memory, agentName);
  for (const crew of crews) storeIds.getOrInsert(crew.memory, `${crew.config.name} (crew)`);
  const stores = new Map(Array.from(storeIds, ([store, id]) => [id, store]));

  const redactors = [createEnvironmentRedactor(urls), ...crews.map(({ config }) => new Crew(config).redact)];
  const redact = (text: string) => redactors.reduce((redacted, redactor) => redactor(redacted), text);
  return { name, directory, isReadOnly, agents, agentExports, crews, stores, exports, redact };
}
