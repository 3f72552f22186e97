import type { Agent, AgentEvent, AgentResult } from '@keelson/core';
import {
  assertConfig,
  getAnswerText,
  sanitizeToolName,
  TOOL_NAME,
  validateOptionNames,
  validateOptionTypes,
} from '@keelson/core/extend';
import { deleteExpiredSessions } from './call-sessions.ts';
import type { Operation } from './operation.ts';
import type { McpAgent } from './options.ts';
import { createErrorResult, createResult } from './results.ts';
import { invokeOnSession } from './session-call.ts';

const MAX_PROMPT_CHARS = 200_000;

export const PROMPT_SCHEMA = {
  type: 'string',
  description: 'The whole task. Nothing else is visible, including earlier calls.',
  minLength: 1,
  maxLength: MAX_PROMPT_CHARS,
};

const INPUT_SCHEMA = { type: 'object', properties: { prompt: PROMPT_SCHEMA }, required: ['prompt'] };

export const toToolName = (name: string): string => sanitizeToolName(name.replace(/[^\w-]+/g, '_'));

/** Progress has no arguments, results or text: only the final response is for the client. */
function toProgress(event: AgentEvent): string | undefined {
  if (event.type === 'step') return `Finished step ${event.step}`;
  if (event.type === 'tool-call') return `Calling ${event.call.name}`;
  if (event.type === 'tool-progress') return `Running ${event.call.name}`;
  return event.type === 'subagent-event' ? toProgress(event.event) : undefined;
}

const toResult = (result: AgentResult) => createResult(getAnswerText(result), { sources: result.sources });

export function createAgentOperation(entry: McpAgent): Operation {
  const agent = entry.agent as Agent;
  assertConfig(
    typeof agent?.session === 'function',
    'Each of agents must be an Agent. Call build() on the builder first.',
  );
  validateOptionNames('An entry of agents', entry, ['agent', 'name', 'description']);
  validateOptionTypes('an entry of agents', { name: entry.name, description: entry.description }, 'string');
  const {
    name = toToolName(agent.name),
    description = `Gives a task to the agent "${name}", and returns its response.`,
  } = entry;
  assertConfig(
    TOOL_NAME.test(name),
    `The name ${JSON.stringify(name)} in agents is invalid. Use up to 64 letters, digits, "_" and "-".`,
  );
  return {
    definition: { name, description, inputSchema: INPUT_SCHEMA },
    async invoke(invocation) {
      const { prompt } = invocation.arguments;
      if (typeof prompt !== 'string' || !prompt.trim() || prompt.length > MAX_PROMPT_CHARS) {
        const reason = `prompt must be a non-empty string of at most ${MAX_PROMPT_CHARS} characters`;
        return { result: createErrorResult(`Not run: the arguments are invalid. ${reason}.`) };
      }
      return invokeOnSession(agent.session(invocation.sessionId), invocation, { input: prompt, toProgress, toResult });
    },
    discard: (sessionId) => agent.session(sessionId).delete(),
    deleteExpired: () => deleteExpiredSessions(agent),
  };
}
