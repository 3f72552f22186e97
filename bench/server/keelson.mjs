import { importKeelson } from '../harness/keelson.mjs';

const [{ Agent }, { createHandler }] = await Promise.all([importKeelson(), importKeelson('server')]);

export const createEchoProvider = (echo) => ({
  model: { provider: 'bench', id: 'echo', supportsStructured: false },
  async complete({ messages }, { onDelta, signal }) {
    let content = '';
    await echo.generate(
      messages.at(-1).content,
      (text) => {
        content += text;
        onDelta({ type: 'text-delta', text });
      },
      signal,
    );
    const usage = { inputTokens: 1, outputTokens: 1, totalTokens: 2, cachedInputTokens: 0 };
    return { message: { role: 'assistant', content }, finishReason: 'stop', usage };
  },
});

export async function createAdapter({ echo, model, ...options }) {
  const provider = echo ? createEchoProvider(echo) : (await importKeelson('providers')).openai(model, options);
  const agent = Agent.withSystem(provider, 'Be brief.');
  const handler = createHandler(agent, { authenticate: ({ headers }) => headers.get('x-user') });
  return {
    handler,
    async deleteSessions() {
      for (const id of (await agent.memory.sessions({ limit: 10_000 })).ids)
        await handler.deleteChat(...JSON.parse(id.slice('chat:'.length)));
    },
  };
}
