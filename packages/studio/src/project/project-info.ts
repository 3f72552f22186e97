import type { Memory } from '@keelson/core';
import { getAgentConfig } from '@keelson/core/extend';
import type { ProjectInfo } from '../protocol/api.ts';
import type { Project, ProjectState } from './project.ts';

export const getStoreId = ({ stores }: Project, memory: Memory): string =>
  stores.keys().find((id) => stores.get(id) === memory) as string;

export function getProjectInfo({ project, revision, loadError }: ProjectState): ProjectInfo {
  const agents = Array.from(project.agents, ([name, agent]) => {
    const { provider, callbacks, system, registry } = getAgentConfig(agent);
    return {
      name,
      store: getStoreId(project, agent.memory),
      model: callbacks?.provider ? undefined : `${provider.model.provider}/${provider.model.id}`,
      system,
      tools: registry.tools.map(({ name, description }) => ({ name, description })),
    };
  });
  return {
    name: project.name,
    revision,
    loadError,
    isReadOnly: project.isReadOnly,
    agents,
    stores: Array.from(project.stores.keys(), (id) => ({ id })),
    crews: project.crews.map(({ config }) => ({ name: config.name })),
  };
}
