import { basename, dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Agent, Memory } from '@keelson/core';
import { assertConfig, deriveAgent, getAgentConfig } from '@keelson/core/extend';
import type { ProjectParts } from '@keelson/studio/extend';
import { isAgent, isRuntime } from '../module-exports.ts';

const DEFAULT_AGENT_NAME = 'agent';

const isCollection = (value: unknown): value is object =>
  Array.isArray(value) ||
  (typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype);

/** Maps each export, and each member of an exported array or object, to the keys that lead to it. */
function indexExports(namespace: object): Map<unknown, string[]> {
  // A named export gives a better name than the default one.
  const entries = Object.entries(namespace).sort(([a], [b]) => Number(a === 'default') - Number(b === 'default'));
  const paths = new Map<unknown, string[]>();
  for (const [name, value] of entries) paths.getOrInsert(value, [name]);
  for (const [name, value] of entries) {
    // Descriptors, because a getter may throw or have a side effect.
    const members = isCollection(value) ? Object.entries(Object.getOwnPropertyDescriptors(value)) : [];
    for (const [key, member] of members) paths.getOrInsert(member.value, [name, key]);
  }
  return paths;
}

const formatExportName = (path: readonly string[]) => path.filter((key) => key !== 'default').join('.');

/**
 * Moves an agent that has no store to `defaultMemory`, so that its sessions outlive a reload. It keeps its own if the module
 * has already used it, or if it has session hooks, which are not called for another store.
 */
async function applyDefaultMemory(agent: Agent, defaultMemory: Memory): Promise<Agent> {
  const { hasDefaultMemory, sessionHooks } = getAgentConfig(agent);
  const isMovable = hasDefaultMemory && sessionHooks.length === 0 && (await agent.memory.sessions()).ids.length === 0;
  return isMovable ? deriveAgent(agent, { memory: defaultMemory }) : agent;
}

/** Imports a module, and finds its agents and crews. The connections of its tool sources are added to `resources`. */
export async function loadModule(
  file: string,
  defaultMemory: Memory,
  resources: AsyncDisposableStack,
): Promise<ProjectParts> {
  const namespace = await import(pathToFileURL(file).href);
  const paths = indexExports(namespace);
  // Chat starts with the first agent.
  const exportedAgents = [...new Set([namespace.default, ...paths.keys()])].filter(isAgent);
  const crews = [...paths.keys()].filter(isRuntime);
  assertConfig(
    exportedAgents.length + crews.length > 0,
    `${basename(file)} exports no agent and no Runtime. Export one, as in: export const support = Agent.builder().provider(model).build();`,
  );
  const agents = new Map<string, Agent>();
  const agentExports = new Map<string, { file: string; path: string[] }>();
  for (const agent of exportedAgents) {
    const path = paths.get(agent) as string[];
    const hasOwnName =
      agent.name !== DEFAULT_AGENT_NAME &&
      exportedAgents.every((other) => other === agent || other.name !== agent.name);
    const name = hasOwnName ? agent.name : formatExportName(path) || agent.name;
    assertConfig(!agents.has(name), `Two exported agents have the name "${name}". Give each its own with name().`);
    agents.set(name, await applyDefaultMemory(agent, defaultMemory));
    agentExports.set(name, { file, path });
    for (const source of getAgentConfig(agent).registry.sources as readonly { close?(): Promise<void> }[])
      resources.defer(() => source.close?.());
  }
  const exports = Object.fromEntries(
    Array.from(paths, ([value, path]) => [formatExportName(path) || 'default', value]),
  );
  return { name: basename(dirname(file)), directory: dirname(file), agents, agentExports, crews, exports };
}
