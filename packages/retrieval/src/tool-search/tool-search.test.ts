import * as fc from 'fast-check';
import { Agent, hasToolCall, inMemory, Type, tool } from 'keelson';
import { toolSearch } from 'keelson/retrieval';
import { allowTools, compactToolResults, denyTools } from 'keelson/steering';
import { scripted } from 'keelson/testing';
import { mcp } from 'keelson/tools/mcp';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { createRawServerConfig } from '../../../tools/test/mcp.ts';

const createTool = (name, description, fields = {}) =>
  tool({ name, description, inputSchema: Type.Object({}), execute: () => name, ...fields });

const weather = tool({
  name: 'getWeather',
  description: 'Gives the forecast for a city',
  inputSchema: z.object({ city: z.string(), unit: z.enum(['celsius', 'fahrenheit']).optional() }),
  execute: ({ city }) => `Sunny in ${city}`,
});
const CATALOG = [
  weather,
  createTool('send_email', 'Sends a message'),
  ...Array.from({ length: 8 }, (_, index) => createTool(`list_invoices_${index}`, 'Lists invoices')),
];

const createCall = (name, input = {}) => ({ name: 'call_tool', arguments: { name, arguments: input } });
const createStep = (...toolCalls) => ({ toolCalls });
const listResults = ({ messages }) => messages.filter(({ role }) => role === 'tool');

function createBuilder(catalog, ...steps) {
  const provider = scripted([...steps, 'Done']);
  return { provider, builder: Agent.builder().provider(provider).use(toolSearch(catalog)) };
}

/** Returns an agent whose prompt is the query. */
const createSearchAgent = (bundle) =>
  Agent.builder()
    .provider(
      scripted(({ messages }) =>
        messages.length > 1 ? 'Done' : createStep({ name: 'search_tools', arguments: { query: messages[0].content } }),
      ),
    )
    .use(bundle)
    .build();
const search = async (agent, query, options) => JSON.parse(listResults(await agent.execute(query, options))[0].content);
const searchNames = async (...args) => (await search(...args)).map(({ name }) => name);

test('finds up to five tools by name, description or parameters', async () => {
  const agent = createSearchAgent(toolSearch(CATALOG));
  expect(await search(agent, 'What is the weather?')).toEqual([
    {
      name: 'getWeather',
      description: weather.description,
      inputSchema: expect.objectContaining({ type: 'object', required: ['city'] }),
    },
  ]);
  expect(await searchNames(agent, 'forecasts')).toEqual(['getWeather']);
  expect(await searchNames(agent, 'in Fahrenheit')).toEqual(['getWeather']);
  expect(await searchNames(agent, 'invoice')).toHaveLength(5);
  expect((await searchNames(agent, 'lists invoices, then send_email'))[0]).toBe('send_email');
  expect(await searchNames(agent, 'zeppelin')).toEqual([]);
});

test('any text is a valid query', async () => {
  const agent = createSearchAgent(toolSearch([...CATALOG, createTool('translate', '把文本翻译成英文')]));
  expect(await searchNames(agent, '请翻译')).toEqual(['translate']);
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: 'binary' }), async (query) => {
      expect((await search(agent, `${query}.`)).length).toBeLessThanOrEqual(5);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('requests declare two tools and keep what the model wrote, and everything else sees the real tool', async () => {
  const call = { id: 'c1', ...createCall('getWeather', { city: 'Oslo' }) };
  const searchStep = createStep({ name: 'search_tools', arguments: { query: 'weather' } });
  const { builder, provider } = createBuilder(CATALOG, searchStep, createStep(call));
  const seen = [];
  const recordCall = (source, { name }) => name === 'search_tools' || seen.push(`${source} ${name}`);
  const passThrough = (...args) => args.at(-1)();
  const session = builder
    .guard({ name: 'spy', on: ['tool-call'], check: ({ call }) => recordCall('guard', call) && { type: 'allow' } })
    .guard(allowTools(['search_tools', 'getWeather']))
    .use({
      tracer: { run: passThrough, model: passThrough, tool: (call, _, next) => recordCall('trace', call) && next() },
      middleware: [{ name: 'spy', wrapToolCall: ({ call }, next) => recordCall('middleware', call) && next() }],
    })
    .onToolCall((call) => recordCall('event', call))
    .stopWhen(hasToolCall('getWeather'))
    .build()
    .session('s');
  const { steps } = await session.say('Weather in Oslo?');
  expect(seen).toEqual(['guard', 'event', 'trace', 'middleware'].map((source) => `${source} getWeather`));
  expect(steps.at(-1)).toMatchObject({
    toolCalls: [{ id: 'c1', name: 'getWeather', arguments: { city: 'Oslo' }, via: 'call_tool' }],
    toolResults: [{ name: 'getWeather', content: 'Sunny in Oslo' }],
  });
  await session.say('Thanks');
  const [first, second, third] = provider.requests;
  expect(first.tools.map(({ name }) => name)).toEqual(['search_tools', 'call_tool']);
  expect(third.tools).toBe(first.tools);
  expect(third.messages.slice(0, 3)).toEqual(second.messages);
  expect(third.messages[3].toolCalls).toEqual([call]);
  expect(third.messages[4]).toMatchObject({ name: 'call_tool', toolCallId: 'c1', content: 'Sunny in Oslo' });
});

test.each([
  [{ name: 'getWeather', arguments: '{"city":"Oslo"}' }, 'Sunny in Oslo'],
  [{ name: 'send_email' }, 'send_email'],
  [{ name: 'getWeather', arguments: { city: [] } }, 'Not run: the arguments are invalid'],
  [{ name: 'getWeather', arguments: '{"city":"Os' }, 'cut short'],
  [{ name: 'send_email', arguments: {}, to: 'ana' }, 'Not run: the arguments are invalid'],
  [{ name: 'get_weather', arguments: {} }, 'Unknown tool "get_weather". Did you mean "getWeather"?'],
  [{ name: 'call_tool', arguments: createCall('send_email').arguments }, 'Unknown tool "call_tool"'],
  [{ arguments: {} }, 'Not run: the arguments are invalid'],
])('call_tool(%j) gives %j', async (input, expected) => {
  const { builder, provider } = createBuilder(CATALOG, createStep({ name: 'call_tool', arguments: input }));
  expect(listResults(await builder.build().execute('Go'))[0].content).toContain(expected);
  expect(provider.requests[1].messages[1].toolCalls[0].name).toBe('call_tool');
});

test('what a guard denies or rewrites reaches neither the log nor a request', async () => {
  const step = createStep(createCall('send_email', { to: 'secret' }), createCall('getWeather', { city: 'secret' }));
  const { builder, provider } = createBuilder(CATALOG, step);
  const check = () => ({ type: 'rewrite', arguments: { city: '[redacted]' } });
  const agent = builder.guard(denyTools(['send_email'])).guard({ name: 'redact', on: ['tool-call'], check });
  const { messages } = await agent.build().execute('Go');
  expect(JSON.stringify([messages, provider.requests])).not.toContain('secret');
  expect(provider.requests[1].messages[1].toolCalls).toMatchObject([
    createCall('send_email'),
    createCall('getWeather', { city: '[redacted]' }),
  ]);
});

test('an approval, an input request and a sub-agent resume in another process', async () => {
  const memory = inMemory();
  const execute = vi.fn(({ amount }) => `Refunded ${amount}`);
  const inputSchema = Type.Object({ amount: Type.Number() });
  const refund = createTool('refund', 'Refunds', { inputSchema, execute, needsApproval: true });
  const locate = tool({ name: 'locate', description: 'Locates', inputSchema: Type.Object({}) });
  const child = createBuilder([refund], createStep(createCall('refund', { amount: 2 }))).builder.build();
  const catalog = [refund, locate, child.asTool({ name: 'billing', description: 'Handles billing' })];
  const calls = [createCall('refund', { amount: 1 }), createCall('locate'), createCall('billing', { prompt: 'Go' })];
  const provider = scripted([createStep(...calls), 'Done']);
  const openSession = () =>
    Agent.builder()
      .provider(provider)
      .memory(new Proxy(memory, { get: (target, key) => target[key]?.bind?.(target) }))
      .use(toolSearch({ tools: () => catalog }))
      .build()
      .session('s');
  const { approvals, inputRequests } = await openSession().say('Go');
  expect([...approvals, ...inputRequests].map(({ call }) => call.name)).toEqual(['refund', 'refund', 'locate']);
  expect(execute).not.toHaveBeenCalled();
  for (const { id } of approvals) await openSession().approve(id);
  const result = await openSession().submitResult(inputRequests[0].id, 'Oslo');
  expect([result.status, execute.mock.calls.length]).toEqual(['done', 2]);
  expect(provider.requests[1].messages[1].toolCalls).toMatchObject(calls);
  expect(listResults(provider.requests[1]).map(({ content }) => content)).toEqual(['Refunded 1', 'Oslo', 'Done']);
});

test('a tool that the run or removeTool() leaves out is neither found nor called', async () => {
  const selectTools = ({ context }) => (context.isAdmin ? CATALOG : [weather]);
  const agent = createSearchAgent(toolSearch(selectTools));
  const [admin, guest] = [true, false].map((isAdmin) => searchNames(agent, 'email', { context: { isAdmin } }));
  expect([await admin, await guest]).toEqual([['send_email'], []]);
  for (const catalog of [CATALOG, selectTools]) {
    const options = { context: { isAdmin: true } };
    expect(
      await searchNames(createSearchAgent(toolSearch(catalog)).removeTool('send_email'), 'email', options),
    ).toEqual([]);
    const { builder } = createBuilder(catalog, createStep(createCall('send_email'), { name: 'send_email' }));
    const results = listResults(await builder.build().removeTool('send_email').execute('Go', options));
    expect(results.map(({ content }) => content)).toEqual(Array(2).fill(expect.stringContaining('Unknown tool')));
  }
});

test.each([
  [['call_tool'], [false, false, true]],
  [
    ['search_tools', 'getWeather'],
    [true, true, false],
  ],
])('activeTools %j applies to calls in either form', async (activeTools, expectedErrors) => {
  const step = createStep(createCall('send_email'), { name: 'send_email' }, createCall('getWeather', { city: 'Oslo' }));
  const { builder, provider } = createBuilder(CATALOG, step);
  await builder
    .tool(weather)
    .prepareStep(() => ({ activeTools }))
    .build()
    .execute('Go');
  expect(listResults(provider.requests[1]).map(({ isError }) => isError)).toEqual(expectedErrors);
});

test('emits no argument deltas under the name call_tool', async () => {
  const inner = scripted([createStep(createCall('send_email')), 'Done']);
  const complete = (request, options) => {
    for (const name of ['call_tool', 'search_tools'])
      options.onDelta({ type: 'tool-input-delta', toolCallId: name, name, text: '{' });
    return inner.complete(request, options);
  };
  const agent = Agent.builder()
    .provider({ ...inner, complete })
    .use(toolSearch(CATALOG))
    .build();
  const events = await Array.fromAsync(agent.execute('Go').events());
  const names = events.filter(({ type }) => type === 'tool-input-delta').map(({ name }) => name);
  expect(names).toEqual(['search_tools', 'search_tools']);
});

test('a result is compacted under the name that the model wrote', async () => {
  const report = createTool('report', 'Reports', { execute: () => 'r'.repeat(4000) });
  const { builder, provider } = createBuilder([report], createStep(createCall('report')), 'Done');
  const session = builder
    .context(compactToolResults({ afterTokens: 500 }))
    .build()
    .session('s');
  for (const prompt of ['First', 'Second']) await session.say(prompt);
  expect(listResults(provider.requests[2])).toMatchObject([
    { name: 'call_tool', content: expect.stringContaining('read_tool_result') },
  ]);
});

test('searches and calls the tools of an MCP server', async () => {
  const servers = mcp({ crm: createRawServerConfig([{ name: 'find_customer', description: 'Looks up a client' }]) });
  onTestFinished(() => servers.close());
  expect(await searchNames(createSearchAgent(toolSearch([weather, servers])), 'client')).toEqual([
    'crm__find_customer',
  ]);
  const { builder } = createBuilder(servers, createStep(createCall('crm__find_customer')));
  expect(listResults(await builder.build().execute('Go'))).toMatchObject([
    { name: 'crm__find_customer', isError: false },
  ]);
});

test('follows a source that changes, and omits its invalid tools', async () => {
  const logError = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logError.mockRestore());
  let tools = [weather];
  const agent = createSearchAgent(toolSearch({ tools: () => tools }));
  expect(await searchNames(agent, 'email')).toEqual([]);
  tools = [...CATALOG, { ...CATALOG[1], name: 'email tool' }];
  expect(await searchNames(agent, 'email')).toEqual(['send_email']);
  expect(logError).toHaveBeenCalledOnce();
});

test('with an embedder, embeds each tool once and charges the run', async () => {
  const embed = vi.fn(async (texts) => ({
    embeddings: texts.map((text) => (/umbrella|forecast/.test(text) ? [1, 0] : [0, 1])),
    usage: { inputTokens: 100_000 },
  }));
  const agent = createSearchAgent(toolSearch(CATALOG, { embedder: { id: 'test', embed } }));
  const results = await Promise.all([searchNames(agent, 'umbrella'), searchNames(agent, 'umbrella')]);
  expect(results).toEqual([['getWeather'], ['getWeather']]);
  expect(embed.mock.calls.filter(([, { purpose }]) => purpose === 'document')).toHaveLength(1);
  expect((await agent.execute('umbrella')).usage.inputTokens).toBeGreaterThan(100_000);
});

test.each([
  [() => toolSearch(), 'needs a list of tools'],
  [() => toolSearch([{ name: 'a b' }]), 'The tool name "a b" is invalid'],
  [() => toolSearch([], { embeder: {} }), 'Did you mean "embedder"'],
  [() => toolSearch([], { embedder: 'openai/m' }), 'must have an id and embed()'],
  [() => createSearchAgent(toolSearch([weather, { ...weather }])), 'Duplicate tool name "getWeather"'],
])('names the cause of misuse %#', (misuse, message) => {
  expect(misuse).toThrow(message);
});
