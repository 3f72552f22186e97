import { validateMethods, validateOptionNames, validateOptionTypes } from '../common/options.ts';
import { appendEntries } from '../middleware/compose.ts';
import { type AgentConfig, type Derivation, GET_CONFIG } from '../run/config.ts';
import { applyDerivation } from '../run/derivation.ts';
import { MEMORY_METHODS } from '../storage/storage-errors.ts';
import { type Agent, WITH_CONFIG } from './agent.ts';

export const getAgentConfig = (agent: Agent<never>): AgentConfig => agent[GET_CONFIG]();

/**
 * Returns a copy of an agent with another store or more middleware, which its handoff targets and sub-agents use too.
 * The copy has the same listeners.
 *
 * @example const isolated = deriveAgent(agent, { memory: inMemory() });
 */
export function deriveAgent<Context>(agent: Agent<Context>, changes: Derivation): Agent<Context> {
  validateOptionNames('deriveAgent()', changes, ['memory', 'middleware', 'mapConfig']);
  validateOptionTypes('deriveAgent()', { mapConfig: changes.mapConfig }, 'function');
  if (changes.memory) validateMethods('memory of deriveAgent()', changes.memory, MEMORY_METHODS);
  const config = agent[GET_CONFIG]();
  const { memory = config.derivation?.memory } = changes;
  const middleware = appendEntries(config.derivation?.middleware ?? [], changes);
  const [first, second] = [config.derivation?.mapConfig, changes.mapConfig];
  const mapConfig = first && second ? (original: AgentConfig) => second(first(original)) : (first ?? second);
  return agent[WITH_CONFIG](applyDerivation(config, { memory, middleware, mapConfig }));
}
