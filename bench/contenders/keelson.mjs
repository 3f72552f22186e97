import { REVIEW } from '../cases/tools.mjs';
import { importKeelson } from '../harness/keelson.mjs';

const [{ Agent, tool, Type }, { anthropic, gemini, openai }] = await Promise.all([
  importKeelson(),
  importKeelson('providers'),
]);

const PROVIDERS = {
  chat: openai,
  responses: (id, options) => openai(id, { ...options, api: 'responses' }),
  anthropic,
  gemini,
};

const STORES = {
  memory: () => undefined,
  sqlite: async ({ directory }) =>
    (await importKeelson('memory/sqlite')).sqlite(`${directory}/keelson-${crypto.randomUUID()}.db`),
  postgres: async ({ postgresURL }) => (await importKeelson('memory/postgres')).postgres(postgresURL),
  redis: async ({ redisURL }) => (await importKeelson('memory/redis')).redis(redisURL),
};

/** `settings.extras` lists exports of keelson-extras.mjs, each of which configures the builder. */
export async function createAdapter(settings) {
  const { baseURL, apiKey, model, format, modelOptions, system, tools, zod, store = 'memory', mcpServer } = settings;
  const z = zod && (await import('zod'));
  const selectSchema = (schemas) => (z ? schemas.zod(z) : schemas.typebox(Type));
  const toTool = ({ name, description, execute, ...schemas }) =>
    tool({ name, description, execute, inputSchema: selectSchema(schemas) });
  const source = mcpServer && (await importKeelson('tools/mcp')).mcp({ catalogue: mcpServer });
  const memory = await STORES[store](settings);

  let builder = Agent.builder()
    .provider(PROVIDERS[format](model, { baseURL, apiKey, ...modelOptions }))
    .system(system)
    .tools(source ?? tools.map(toTool));
  if (memory) builder = builder.memory(memory);
  for (const extra of settings.extras ?? []) builder = (await import('./keelson-extras.mjs'))[extra](builder);
  const agent = builder.build();
  const schema = settings.output && selectSchema(REVIEW);

  return {
    memory: agent.memory,
    agent,
    toMessages: (history) => history,
    toPrompt: (data, mediaType) => [{ type: 'image', data, mediaType }],
    seedSession: (session, history) => agent.memory.append(session, history, { at: 0 }),
    deleteSession: (session) => agent.session(session).delete(),
    runStructured: (prompt) => agent.runStructured(prompt, schema),
    async runTurn({ prompt, session, messages, onText }) {
      if (settings.events) {
        for await (const event of agent.session(session).stream(prompt))
          if (event.type === 'text-delta') onText(event.text);
        return;
      }
      const run = session ? agent.session(session).say(prompt) : agent.execute(prompt, { messages });
      if (!onText) return (await run).finalResponse;
      for await (const text of run) onText(text);
    },
    close: () => Promise.all([source?.close(), memory?.close()]),
  };
}
