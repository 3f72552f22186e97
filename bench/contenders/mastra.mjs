import { Mastra } from '@mastra/core';
import { Agent } from '@mastra/core/agent';
import { createTool } from '@mastra/core/tools';
import * as z from 'zod';

const STORES = {
  memory: async () => new (await import('@mastra/core/storage')).InMemoryStore(),
  async sqlite({ directory }) {
    const { LibSQLStore } = await import('@mastra/libsql');
    return new LibSQLStore({ id: 'bench', url: `file:${directory}/mastra-${crypto.randomUUID()}.db` });
  },
  async postgres({ postgresURL }) {
    const { PostgresStore } = await import('@mastra/pg');
    return new PostgresStore({ id: 'bench', connectionString: postgresURL, schemaName: 'mastra' });
  },
};

export async function createAdapter(settings) {
  const { baseURL, apiKey, model, system, tools, maxSteps, store } = settings;
  const storage = store && (await STORES[store](settings));
  // By default it sends only the last ten messages.
  const memory = store && new (await import('@mastra/memory')).Memory({ options: { lastMessages: 100_000 } });
  const toEntry = ({ name, description, execute, zod }) => [
    name,
    createTool({ id: name, description, execute, inputSchema: zod(z) }),
  ];
  const assistant = new Agent({
    id: 'assistant',
    name: 'Assistant',
    instructions: system,
    model: { id: `bench/${model}`, url: baseURL, apiKey },
    tools: Object.fromEntries(tools.map(toEntry)),
    memory,
  });
  const agent = new Mastra({ agents: { assistant }, storage, logger: false }).getAgent('assistant');

  return {
    agent,
    toMessages: (history) => history,
    async seedSession(threadId, history) {
      const start = Date.now() - history.length;
      const messages = history.map(({ role, content }, index) => ({
        id: crypto.randomUUID(),
        threadId,
        resourceId: 'user',
        role,
        createdAt: new Date(start + index),
        content: { format: 2, parts: [{ type: 'text', text: content }] },
      }));
      const agentMemory = await agent.getMemory();
      await agentMemory.createThread({ threadId, resourceId: 'user', title: 'Ferries' });
      await agentMemory.saveMessages({ messages });
    },
    deleteSession: (threadId) => memory.deleteThread(threadId),
    async runTurn({ prompt, session, messages = [], onText }) {
      const input = messages.length > 0 ? [...messages, { role: 'user', content: prompt }] : prompt;
      const options = { maxSteps, memory: session && { thread: session, resource: 'user' } };
      if (!onText) return (await agent.generate(input, options)).text;
      for await (const text of (await agent.stream(input, options)).textStream) onText(text);
    },
    close: () => storage?.close?.(),
  };
}
