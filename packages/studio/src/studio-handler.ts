import type { Agent, Memory } from '@keelson/core';
import { assertConfig, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import type { Runtime } from '@keelson/workflow';
import { createProject } from './project/create-project.ts';
import type { ProjectState } from './project/project.ts';
import { StorePool } from './project/store-pool.ts';
import { type Authenticate, createRequestHandler, type StudioHandler } from './request-handler.ts';

export interface StudioOptions {
  /** Required. Whoever it admits can read every session, run every agent and tool, and decide every approval. */
  readonly authenticate: Authenticate;
  // biome-ignore lint/suspicious/noExplicitAny: an agent is invariant in its context, which the page supplies as JSON
  readonly agents?: readonly Agent<any>[];
  readonly crews?: readonly Runtime<never>[];
  /** By name: further objects to show, such as knowledge bases. */
  readonly exports?: Readonly<Record<string, unknown>>;
  /** A store to show, in addition to those of the agents and crews. */
  readonly memory?: Memory;
  /** Refuses every request that would run something or write to a store. */
  readonly readOnly?: boolean;
  /** Where evaluations are found. Without it, the studio uses no file of the application. */
  readonly directory?: string;
}

const OPTIONS = ['authenticate', 'agents', 'crews', 'exports', 'memory', 'readOnly', 'directory'];

/**
 * Serves the studio's page and its API, under any base path.
 *
 * @example createStudioHandler({ agents: [support], authenticate: (request) => getAdminName(request) })
 */
export function createStudioHandler(options: StudioOptions): StudioHandler {
  validateOptionNames('createStudioHandler()', options, OPTIONS);
  assertConfig(typeof options?.authenticate === 'function', 'createStudioHandler() requires authenticate, a function.');
  const { authenticate, agents = [], crews = [], exports = {}, memory, readOnly = false, directory } = options;
  validateOptionTypes('createStudioHandler()', { readOnly }, 'boolean');
  validateOptionTypes('createStudioHandler()', { directory }, 'string');
  validateOptionTypes('createStudioHandler()', { exports }, 'object');
  assertConfig(
    Array.isArray(agents) && agents.every((agent) => typeof agent?.session === 'function'),
    'agents of createStudioHandler() must be a list of agents. Call build() on each builder.',
  );
  assertConfig(
    Array.isArray(crews) && crews.every((crew) => typeof crew?.derive === 'function'),
    'crews of createStudioHandler() must be a list of Runtime objects.',
  );
  assertConfig(agents.length + crews.length > 0 || memory, 'createStudioHandler() requires agents, crews or memory.');
  const agentsByName = new Map(agents.map((agent): [string, Agent] => [agent.name, agent]));
  assertConfig(agentsByName.size === agents.length, 'Each agent of createStudioHandler() needs its own name().');

  const parts = { name: 'Keelson', directory, isReadOnly: readOnly, agents: agentsByName, crews, exports, memory };
  const resources = new AsyncDisposableStack();
  const pool = resources.adopt(new StorePool(), (stores) => stores.close());
  let state: Promise<ProjectState> | undefined;
  function getState(): Promise<ProjectState> {
    state ??= createProject(parts, pool).then((project) => ({ project, revision: 0 }));
    return state;
  }
  return createRequestHandler(getState, authenticate, resources);
}
