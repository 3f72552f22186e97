import { composeMiddleware } from '../middleware/compose.ts';
import type { AgentConfig, Derivation } from './config.ts';

/** Returns `config` with the changes of `derivation`, which it passes on to its handoff targets and sub-agents. */
export function applyDerivation(config: AgentConfig, derivation: Derivation | undefined): AgentConfig {
  if (!derivation) return config;
  const { memory, middleware = [], mapConfig } = derivation;
  const ownEntries = config.middleware.entries.filter((entry) => !middleware.includes(entry));
  const derived = {
    ...config,
    derivation,
    middleware: composeMiddleware([...ownEntries, ...middleware]),
    // Session hooks maintain data that belongs to the sessions of the original store.
    ...(memory && { memory, accountMemory: memory, sessionHooks: [] }),
  };
  return mapConfig ? mapConfig(derived) : derived;
}
