// The AI SDK's plain chat route. Unlike Keelson's, it stores nothing and its streams are not resumable.
import { convertToModelMessages, createUIMessageStreamResponse, streamText, toUIMessageStream } from 'ai';

export const createEchoModel = (echo) => ({
  specificationVersion: 'v4',
  provider: 'bench',
  modelId: 'echo',
  supportedUrls: {},
  async doStream({ prompt }) {
    async function start(controller) {
      controller.enqueue({ type: 'text-start', id: '0' });
      await echo.generate(prompt.at(-1).content[0].text, (delta) =>
        controller.enqueue({ type: 'text-delta', id: '0', delta }),
      );
      controller.enqueue({ type: 'text-end', id: '0' });
      const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
      controller.enqueue({ type: 'finish', finishReason: { unified: 'stop' }, usage });
      controller.close();
    }
    return { stream: new ReadableStream({ start }) };
  },
});

export async function createAdapter({ echo, model: id, ...options }) {
  const model = echo ? createEchoModel(echo) : (await import('@ai-sdk/openai')).createOpenAI(options).chat(id);
  return {
    async handler(request) {
      const messages = await convertToModelMessages((await request.json()).messages);
      const { stream } = streamText({ model, instructions: 'Be brief.', messages, telemetry: { isEnabled: false } });
      return createUIMessageStreamResponse({ stream: toUIMessageStream({ stream }) });
    },
  };
}
