import type { Memory } from '@keelson/core';
import { HttpError } from '@keelson/server/extend';
import { StoredRuns } from '@keelson/workflow';
import type { Project, ProjectCrew } from '../project/project.ts';

export interface CrewSource {
  readonly name: string;
  readonly memory: Memory;
  readonly runs: StoredRuns;
  /** Absent if the project does not define the crew, which then has only its stored runs. */
  readonly loaded?: ProjectCrew;
}

/** Lists the project's crews, and then the others that have runs in its stores. */
export async function listCrews({ crews, stores }: Project): Promise<CrewSource[]> {
  const sources = new Map<string, CrewSource>();
  for (const loaded of crews) {
    const { config, memory } = loaded;
    sources.getOrInsert(config.name, { name: config.name, memory, runs: new StoredRuns(memory, config), loaded });
  }
  for (const memory of stores.values()) {
    for (const identity of await StoredRuns.listCrews(memory))
      sources.getOrInsert(identity.name, { name: identity.name, memory, runs: new StoredRuns(memory, identity) });
  }
  return [...sources.values()];
}

export async function findCrew(project: Project, name: string | null): Promise<CrewSource> {
  const crew = (await listCrews(project)).find((candidate) => candidate.name === name);
  if (crew) return crew;
  throw new HttpError(404, 'crew_not_found', `The project has no crew named ${JSON.stringify(name)}.`);
}
