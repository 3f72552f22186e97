import { Agent, inMemory, Type, tool, wrapProvider } from 'keelson';
import { fallback } from 'keelson/providers';
import { describe, expect, test } from 'vitest';
import { getRejection } from '../../../test/support/helpers.ts';
import {
  CITED_TEXT,
  CLAUDE_SEARCH,
  createClaudeBody,
  listHistoryItems,
  SEARCH_CALL,
  SEARCH_FIXTURES,
  SEARCH_RESULT,
  SOURCE,
  startBodyServer,
} from '../test/hosted-tools.ts';
import { sendResponse } from '../test/responses.ts';
import { FACTORIES, startServer } from '../test/server.ts';

/** Tokens are free, so that only fees count. */
const FEE_PRICE = { input: 0, output: 0, webSearch: 0.01 };
const { messages: CLAUDE, responses: RESPONSES } = SEARCH_FIXTURES;
const createBuilder = (model, definition = CLAUDE_SEARCH) =>
  Agent.builder().provider(model).providerTool(definition).retry({ maxRetries: 0 });

describe.each(Object.entries(SEARCH_FIXTURES))('%s', (_, { create, definition, body, items }) => {
  test('a session reports sources, charges the fee, and replays the items from its store', async () => {
    const { baseURL, requests } = await startBodyServer(body);
    const builder = createBuilder(create({ baseURL, price: FEE_PRICE }), definition);
    const session = builder.budget({ usd: 1, per: 'session' }).build().session('s');
    expect(await session.say('Tides?')).toMatchObject({ sources: [SOURCE], usage: { costUsd: 0.01 } });
    await Array.fromAsync(session.say('Again?'));
    expect(listHistoryItems(requests[1]).slice(1, -2)).toEqual(items);
    expect((await session.spending()).usd).toBe(0.02);
  });
});

test('a paused search is continued, and the usage of both responses is summed', async () => {
  const { baseURL, requests } = await startBodyServer(
    createClaudeBody([SEARCH_CALL], 'pause_turn'),
    createClaudeBody([SEARCH_RESULT, CITED_TEXT]),
  );
  const result = await createBuilder(CLAUDE.create({ baseURL })).build().run('Tides?');
  expect(requests[1].body.messages.at(-1)).toEqual({ role: 'assistant', content: [SEARCH_CALL] });
  expect(result).toMatchObject({ finalResponse: 'At noon.', usage: { webSearches: 1, reasoningTokens: 10 } });
});

test('a paused search fails over to another vendor, and the session then returns to the first', async () => {
  const pausedBody = createClaudeBody([SEARCH_CALL], 'pause_turn');
  const { baseURL, requests } = await startBodyServer(pausedBody, 529, RESPONSES.body, CLAUDE.body);
  const model = wrapProvider(
    fallback(CLAUDE.create({ baseURL }), RESPONSES.create({ baseURL })),
    ({ request, model: { provider } }, next) =>
      next(provider === 'openai' ? { ...request, providerTools: [RESPONSES.definition] } : request),
  );
  const session = createBuilder(model).build().session('s');
  expect((await session.say('Tides?')).sources).toEqual([SOURCE]);
  await session.say('Again?');
  expect(requests[2].body.tools).toEqual([RESPONSES.definition]);
  expect(requests[2].raw + requests[3].raw).not.toMatch(/srvtoolu_1|ws_1/);
});

test.each([
  ['max_uses', CLAUDE, CLAUDE_SEARCH, {}, 0.02],
  ['max_tool_calls', RESPONSES, RESPONSES.definition, { max_tool_calls: 7 }, 0.07],
  ['no limit', RESPONSES, RESPONSES.definition, {}, 0.05],
])('a budget reserves the fees that %s allows', async (_, { create }, definition, providerOptions, required) => {
  const { baseURL, requests } = await startBodyServer(500);
  const builder = createBuilder(create({ baseURL, price: FEE_PRICE }), definition).providerOptions(providerOptions);
  const error = await getRejection(builder.budget({ usd: 0.015, per: 'run' }).build().run('Tides?'));
  expect(error).toMatchObject({ code: 'budget_exceeded', details: { required: expect.closeTo(required, 6) } });
  expect(requests).toEqual([]);
});

test('parallel runs that use all their searches stay within a shared budget', async () => {
  const { baseURL } = await startBodyServer(createClaudeBody([SEARCH_CALL, SEARCH_RESULT, SEARCH_RESULT, CITED_TEXT]));
  const agent = createBuilder(CLAUDE.create({ baseURL, price: FEE_PRICE }))
    .memory(inMemory())
    .budget({ usd: 0.07, per: () => 'tenant' })
    .build();
  const outcomes = await Promise.allSettled(Array.from({ length: 6 }, () => agent.execute('Tides?')));
  expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(3);
  expect((await agent.spending('tenant')).usd).toBe(0.06);
});

test('a cut call is charged the searches that it reserved', async () => {
  const { baseURL } = await startServer((response, request) => sendResponse(response, request, { ending: 'cut' }));
  const builder = createBuilder(CLAUDE.create({ baseURL, price: FEE_PRICE }));
  const session = builder.budget({ usd: 1, per: 'session' }).build().session('s');
  await getRejection(session.say('Tides?'));
  expect((await session.spending()).usd).toBe(0.02);
});

test.each(Object.keys(FACTORIES))('%s streams the arguments of a forced call', async (format) => {
  const calls = [{ name: 'find', arguments: { q: 'tides' } }];
  const { baseURL } = await startServer((response, request, requestNumber) =>
    sendResponse(response, request, requestNumber === 2 ? { calls } : {}),
  );
  const find = tool({
    name: 'find',
    description: 'Finds',
    inputSchema: Type.Object({ q: Type.String() }),
    execute: () => 'Noon',
  });
  const agent = Agent.builder()
    .provider(FACTORIES[format]({ baseURL }))
    .tool(find)
    .toolChoice({ name: 'find' })
    .build();
  const run = agent.execute('Tides?');
  const deltas = (await Array.fromAsync(run.events())).filter(({ type }) => type === 'tool-input-delta');
  expect(deltas).toMatchObject([{ name: 'find', text: '{"q":"tides"}' }]);
  expect((await run).toolCallCount).toBe(1);
});
