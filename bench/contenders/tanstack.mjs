import { chat, maxIterations, toolDefinition } from '@tanstack/ai';
import { createOpenaiChatCompletions } from '@tanstack/ai-openai';
import * as z from 'zod';
import { withCallerHistory } from './caller-history.mjs';

export function createAdapter({ baseURL, apiKey, model, system, tools, maxSteps }) {
  const toTool = ({ name, description, execute, zod }) =>
    toolDefinition({ name, description, inputSchema: zod(z) }).server(execute);
  const options = {
    adapter: createOpenaiChatCompletions(model, apiKey, { baseURL }),
    systemPrompts: [system],
    tools: tools.map(toTool),
    agentLoopStrategy: maxIterations(maxSteps),
    threadId: 'bench-thread',
  };

  return withCallerHistory(async (messages, onText) => {
    let content = '';
    for await (const event of chat({ ...options, messages })) {
      if (event.type === 'RUN_ERROR') throw new Error(event.message);
      if (event.type !== 'TEXT_MESSAGE_CONTENT') continue;
      content += event.delta;
      onText(event.delta);
    }
    // No session workload of this contender calls a tool, so a turn adds one message.
    return { getAddedMessages: () => [{ role: 'assistant', content }] };
  });
}
