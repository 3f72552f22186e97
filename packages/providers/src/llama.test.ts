import { setImmediate } from 'node:timers/promises';
import { Agent, Type, tool } from 'keelson';
import { anthropic, listModels, openai, provider } from 'keelson/providers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { llamaServer, startLlama } from '../../../test/support/llama.ts';
import { sendRequest } from '../test/server.ts';

describe.skipIf(!llamaServer)('a real llama-server', () => {
  let llama;
  beforeAll(async () => {
    llama = await startLlama();
  });
  afterAll(() => llama?.stop());

  test.each([
    ['chat/completions', (options) => openai('tiny', options)],
    ['responses', (options) => openai('tiny', { ...options, api: 'responses' })],
    ['messages', (options) => anthropic('tiny', options)],
  ])('completes a tool call and a second turn on /v1/%s', async (_, create) => {
    for (const isStreamed of [true, false]) {
      const cities = [];
      const weather = tool({
        name: 'weather',
        description: 'Weather in a city',
        inputSchema: Type.Object({ city: Type.String() }),
        execute: ({ city }) => cities.push(city) && 'Sunny',
      });
      const session = Agent.builder()
        .provider(create({ baseURL: llama.baseURL }))
        .system('Be brief.')
        .tool(weather)
        .retry({ maxRetries: 0 })
        .build()
        .session('s');
      const run = session.say('Weather in Oslo?');
      let text = '';
      if (isStreamed) for await (const delta of run) text += delta;
      const { finalResponse, toolCallCount, usage } = await run;
      expect(finalResponse).toMatch(/^[a-z]+\./);
      if (isStreamed) expect(text).toContain(finalResponse);
      expect([toolCallCount, cities.length, usage.estimated]).toEqual([1, 1, undefined]);
      const { messages } = await session.say('And tomorrow?');
      expect(messages.map(({ role }) => role).join()).toBe('user,assistant,tool,assistant,user,assistant');
    }
  });

  test.each([
    ['chat/completions', (options) => openai('tiny', options)],
    ['responses', (options) => openai('tiny', { ...options, api: 'responses' })],
    ['messages', (options) => anthropic('tiny', options)],
  ])('completes another turn on /v1/%s after an image that its model cannot read', async (_, create) => {
    const session = Agent.builder()
      .provider(create({ baseURL: llama.baseURL }))
      .retry({ maxRetries: 0 })
      .build()
      .session('s');
    const image = { type: 'image', data: 'AAAA', mediaType: 'image/png' };
    await expect(session.say([image])).rejects.toMatchObject({ code: 'invalid_request' });
    expect((await session.say('Hello?')).status).toBe('done');
  });

  test.each([
    ['chat/completions', (options) => openai('tiny', options)],
    ['responses', (options) => openai('tiny', { ...options, api: 'responses' })],
    ['messages', (options) => anthropic('tiny', options)],
  ])('follows each toolChoice on /v1/%s, and streams the arguments', async (_, create) => {
    const inputSchema = Type.Object({ city: Type.String() });
    const tools = ['weather', 'clock'].map((name) =>
      tool({ name, description: name, inputSchema, execute: () => 'Ok' }),
    );
    const builder = Agent.builder()
      .provider(create({ baseURL: llama.baseURL }))
      .tools(tools)
      .retry({ maxRetries: 0 });
    for (const toolChoice of ['none', 'required', { name: 'weather' }, { name: 'clock' }]) {
      const run = builder.toolChoice(toolChoice).build().execute('Weather in Oslo?');
      const deltas = (await Array.fromAsync(run.events())).filter(({ type }) => type === 'tool-input-delta');
      const [call] = (await run).steps[0].toolCalls;
      expect(call?.name).toEqual(toolChoice === 'none' ? undefined : (toolChoice.name ?? expect.any(String)));
      const json = deltas.flatMap(({ toolCallId, text }) => (toolCallId === call?.id ? text : [])).join('');
      if (call) expect(JSON.parse(json)).toEqual(call.arguments);
    }
  });

  test('returns structured output, with or without a tool call', async () => {
    const clock = tool({
      name: 'clock',
      description: 'The time',
      inputSchema: Type.Object({ zone: Type.String() }),
      execute: () => 'Noon',
    });
    const schema = Type.Object({ title: Type.String(), mood: Type.Enum(['good', 'bad']) });
    for (const model of [
      openai('tiny', { baseURL: llama.baseURL }),
      provider('llamacpp/tiny', { baseURL: llama.baseURL }),
    ]) {
      const builder = Agent.builder().provider(model);
      expect(await builder.tool(clock).build().runStructured('Review Dune', schema)).toEqual({
        title: expect.any(String),
        mood: expect.stringMatching(/good|bad/),
      });
      expect(await builder.build().runStructured('Pick', Type.Enum(['a', 'b']))).toMatch(/^[ab]$/);
    }
  });

  test('serves consecutive streamed requests, although it closes the connection after each', async () => {
    const model = anthropic('tiny', { baseURL: llama.baseURL });
    for (let i = 0; i < 50; i++) {
      expect((await sendRequest(model, { maxTokens: 2 })).message.role).toBe('assistant');
      await setImmediate();
    }
  });

  test('lists its model and reports an overflow', async () => {
    const { baseURL } = llama;
    expect(await listModels({ baseURL })).toMatchObject([{ id: 'tiny' }]);
    await expect(
      Agent.builder().provider(openai('tiny', { baseURL })).build().run('x'.repeat(9000)),
    ).rejects.toMatchObject({ code: 'context_overflow' });
  });
});
