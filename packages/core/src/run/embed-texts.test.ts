import { Agent, ProviderError, Type, tool } from 'keelson';
import { embedTexts } from 'keelson/extend';
import { scripted } from 'keelson/testing';
import { expect, test, vi } from 'vitest';

const createEmbedder = (overrides = {}) => ({
  id: 'test/model',
  embed: vi.fn(async (texts) => ({ embeddings: texts.map(() => [1, 0]), usage: { inputTokens: 1000 } })),
  ...overrides,
});

function createBuilder(embedder, text = 'x'.repeat(1000)) {
  const search = tool({
    name: 'search',
    description: 'Searches',
    inputSchema: Type.Object({}),
    execute: async (_, context) => (await embedTexts(embedder, [text], { run: context })).embeddings.length,
  });
  const usage = { inputTokens: 1, outputTokens: 1 };
  const replies = [
    { toolCalls: [{ name: 'search', arguments: {} }], usage },
    { text: 'Done', usage },
  ];
  return Agent.builder()
    .provider(scripted(replies, { price: { input: 0, output: 0 } }))
    .maxTokens(10)
    .tool(search);
}

const getToolResult = ({ messages }) => messages.find(({ role }) => role === 'tool').content;

test("charges the run's usage and its session budget", async () => {
  const embedder = createEmbedder({ describe: async () => ({ price: { input: 2, output: 0 } }) });
  const session = createBuilder(embedder).budget({ usd: 1, per: 'session' }).build().session('s');
  expect((await session.say('Search')).usage).toMatchObject({ totalTokens: 1004, costUsd: 0.002 });
  expect(await session.spending()).toEqual({ tokens: 1004, usd: 0.002 });
});

test.each([
  ['tokens', { tokens: 5000 }, {}, 'does not cover the next call'],
  ['usd', { usd: 0.001 }, { describe: async () => ({ price: { input: 2, output: 0 } }) }, 'does not cover'],
  ['usd, with an unknown price', { usd: 1 }, { describe: async () => ({}) }, 'the price of test/model'],
])('does not call the embedder beyond a budget in %s', async (_, limit, overrides, message) => {
  const embedder = createEmbedder(overrides);
  const agent = createBuilder(embedder, 'x'.repeat(6000))
    .budget({ ...limit, per: 'run' })
    .build();
  expect(getToolResult(await agent.execute('Search'))).toContain(message);
  expect(embedder.embed).not.toHaveBeenCalled();
});

test.each([
  ['a failed call', () => Promise.reject(new ProviderError('timeout', 'Late', { usage: { inputTokens: 50 } })), 'Late'],
  ['invalid vectors', async () => ({ embeddings: [[Number.NaN]], usage: { inputTokens: 50 } }), 'finite numbers'],
])('charges the usage of %s', async (_, embed, message) => {
  const result = await createBuilder(createEmbedder({ embed })).build().execute('Search');
  expect(getToolResult(result)).toContain(message);
  expect(result.usage.totalTokens).toBe(54);
});

test('an abort ends a call that ignores its signal, and releases its reservation', async () => {
  const controller = new AbortController();
  const embed = () => new Promise(() => controller.abort());
  const session = createBuilder(createEmbedder({ embed }))
    .budget({ tokens: 9000, per: 'session' })
    .build()
    .session('s');
  const error = await session.say('Search', { signal: controller.signal }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'aborted', result: { usage: { totalTokens: 252, estimated: true } } });
  await vi.waitFor(async () => expect(await session.spending()).toMatchObject({ tokens: 252 }));
  expect((await session.spending()).reserved).toBeUndefined();
});
