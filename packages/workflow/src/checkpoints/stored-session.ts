import { Agent, KeelsonError, type Memory, type Provider, type Session } from '@keelson/core';

const NO_MODEL: Provider = {
  model: { provider: 'none', id: 'none', supportsStructured: false },
  complete: () => Promise.reject(new KeelsonError('invalid_config', 'A stored session cannot call a model.')),
};

/** Opens a session to read or delete it, which needs neither its model nor its tools. */
export const openStoredSession = (memory: Memory, sessionId: string): Session =>
  Agent.builder().provider(NO_MODEL).memory(memory).build().session(sessionId);
