import * as fc from 'fast-check';
import { inMemory, ProviderError, sessionScope } from 'keelson';
import { findPrefixChange } from 'keelson/evals';
import { toolSearch } from 'keelson/retrieval';
import { flushTraces, recordTraces } from 'keelson/studio/traces';
import { scripted } from 'keelson/testing';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createPendingPromise, createTestTool, getRejection } from '../../../../test/support/helpers.ts';
import { createBuilder, createCall, createObservedMemory, createStudio } from '../../test/client.ts';

const DAY_MS = 86_400_000;
const SECRET = 'card-4111-1111';
const lookup = createTestTool('lookup', () => 'found');
const buildTraced = (builder, options) => builder.use({ middleware: [recordTraces(options)] }).build();
const readRuns = async (memory, id, range) =>
  (await createStudio({ memory }).get('session/traces', { id, ...range })).runs;
const listTraceValues = (memory, id) => memory.list(sessionScope(id), 'trace:');

async function readRequests(memory, id) {
  const studio = createStudio({ memory });
  const requests = [];
  for (const { runId, spans } of await readRuns(memory, id))
    for (const [span, { type, cacheMiss }] of spans.entries())
      if (type === 'model')
        requests.push({ cacheMiss, ...(await studio.get('session/request', { id, run: runId, span })) });
  return requests;
}

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

test('records the calls of a run with their usage and cost, including a failed attempt', async () => {
  const usage = { inputTokens: 1000, outputTokens: 100, cachedInputTokens: 400 };
  const failure = new ProviderError('server_error', 'Overloaded.', {
    retryable: true,
    status: 529,
    usage: { ...usage, totalTokens: 1100 },
  });
  const provider = scripted([failure, { ...createCall('lookup'), usage }, { text: 'Done', usage }], {
    price: { input: 1, output: 10 },
  });
  const agent = buildTraced(createBuilder([]).provider(provider).tool(lookup).retry({ baseDelayMs: 1 }));
  const result = await agent.session('s').say('Hi');

  const timing = { startedAt: expect.any(Number), durationMs: expect.any(Number) };
  const call = { type: 'model', model: 'scripted/scripted', usage: { ...usage, costUsd: 0.002 }, ...timing };
  expect(await readRuns(agent.memory, 's')).toMatchObject([
    {
      position: 0,
      agentName: 'support',
      status: 'done',
      usage: result.usage,
      ...timing,
      spans: [
        { ...call, position: 1, error: { code: 'server_error', message: 'Overloaded.' } },
        { ...call, position: 1, finishReason: 'tool_calls' },
        { type: 'tool', position: 1, name: 'lookup', isError: false, ...timing },
        { ...call, position: 3, finishReason: 'stop' },
      ],
    },
  ]);
});

test('rebuilds every request as it was sent, and finds the same cache misses as assertStablePrefix', async () => {
  const turn = fc.record({
    system: fc.constantFrom('Be brief.', 'Be brief.', 'Be kind.'),
    omittedCount: fc.constantFrom(0, 0, 0, 2, 5),
    note: fc.constantFrom('', '', 'A note'),
    callCount: fc.nat(3),
  });
  const checkTurns = async (turns, usesToolSearch) => {
    const sentRequests = [];
    let current;
    const slow = createTestTool('slow', () => new Promise((resolve) => setImmediate(resolve, '')));
    const createToolCall = (_, i) => {
      const name = i === 0 ? 'slow' : 'lookup';
      return usesToolSearch ? { name: 'call_tool', arguments: { name, arguments: {} } } : { name };
    };
    const respond = (request) => {
      sentRequests.push(request);
      const isAnswered = request.messages.at(-1).role === 'tool' || current.callCount === 0;
      return isAnswered ? 'Done' : { toolCalls: Array.from({ length: current.callCount }, createToolCall) };
    };
    const select = ({ messages }) => [
      ...(current.note ? [{ role: 'user', content: current.note }] : []),
      ...messages.slice(
        Math.min(
          current.omittedCount,
          messages.findLastIndex(({ role }) => role === 'user'),
        ),
      ),
    ];
    const builder = createBuilder(respond)
      .system(() => current.system)
      .temperature(0.5)
      .context({ select });
    const agent = buildTraced(usesToolSearch ? builder.use(toolSearch([slow, lookup])) : builder.tools([slow, lookup]));
    for (const [index, settings] of turns.entries()) {
      current = settings;
      await agent.session('s').say(`Turn ${index}`);
    }

    const details = await readRequests(agent.memory, 's');
    expect(details.map(({ request }) => request)).toEqual(JSON.parse(JSON.stringify(sentRequests)));
    for (const [index, { difference, cacheMiss }] of details.entries().drop(1)) {
      const previous = details[index - 1].request;
      expect(cacheMiss?.cause).toBe(findPrefixChange(sentRequests[index - 1], sentRequests[index])?.field);
      expect(difference.cacheMiss).toEqual(cacheMiss);
      const common = details[index].request.messages.slice(0, difference.commonMessageCount);
      expect([...common, ...difference.removedMessages]).toEqual(previous.messages);
      const { system } = details[index].request;
      expect(difference.changes).toEqual(
        system === previous.system ? [] : [{ field: 'system', before: previous.system, after: system }],
      );
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(turn, { minLength: 1, maxLength: 5 }), fc.boolean(), checkTurns), {
    numRuns: 40,
    seed: 21,
  });
});

test('stores no message, and the system prompt once, so that a trace does not grow with its session', async () => {
  const agent = buildTraced(createBuilder(() => 'An answer').system('A long prompt'));
  for (let turn = 0; turn < 160; turn++) await agent.session('s').say('A question');
  await flushTraces(agent.memory);
  const texts = (await listTraceValues(agent.memory, 's')).map(({ value }) => JSON.stringify(value));
  expect(texts.join().match(/A long prompt|A question|An answer/g)).toEqual(['A long prompt']);
  expect(texts.at(-1).length).toBeLessThan(texts[1].length + 30);
  const runs = await readRuns(agent.memory, 's', { from: 198, to: 204 });
  expect(runs.map(({ position }) => position)).toEqual([198, 200, 202]);
});

test('traces a sub-agent in its own session, and each run once if the middleware is added twice', async () => {
  const child = buildTraced(createBuilder(['From the child']).name('child'));
  const tool = child.asTool({ name: 'ask', description: 'Asks' });
  const agent = buildTraced(createBuilder([createCall('ask', { prompt: 'Go' }), 'Done']).tool(tool));
  const studio = createStudio({ agents: [agent] });
  await studio.post('session/messages', { id: 's' }, { input: 'Hi' });
  const childId = (await studio.get('session/messages', { id: 's' })).entries[1].subagentSessionIds[0];
  expect(await readRuns(agent.memory, 's')).toMatchObject([
    { spans: [{ type: 'model' }, { name: 'ask' }, { type: 'model' }] },
  ]);
  expect(await readRuns(agent.memory, childId)).toMatchObject([{ agentName: 'child', spans: [{ type: 'model' }] }]);
  expect(await studio.get('session', { id: childId })).toMatchObject({ parentId: 's', canRun: false, messageCount: 2 });

  await studio.request('DELETE', 'session', { id: 's' });
  expect([await agent.memory.list(sessionScope('s')), await agent.memory.list(sessionScope(childId))]).toEqual([
    [],
    [],
  ]);
});

test('adds the spending of one-off runs and their sub-agents to the store of the outermost agent', async () => {
  const child = createBuilder(['From the child']).name('child').build();
  const tool = child.asTool({ name: 'ask', description: 'Asks' });
  const { memory, getWrittenText } = createObservedMemory();
  const agent = buildTraced(createBuilder([createCall('ask', { prompt: SECRET }), 'Done'], memory).tool(tool));
  const { usage } = await agent.execute(SECRET);
  await flushTraces(memory);
  const totals = (await memory.list('studio:spending:1')).map(({ value }) => value);
  expect([totals.length, totals[0].inputTokens + totals[1].inputTokens]).toEqual([2, usage.inputTokens]);
  expect(getWrittenText()).not.toContain(SECRET);
});

test('writes the trace of a script without a flush', async () => {
  const agent = buildTraced(createBuilder(['Done']));
  await agent.session('s').say('Hi');
  await vi.waitFor(async () => expect(await listTraceValues(agent.memory, 's')).toHaveLength(1), 20_000);
});

describe('secrets', () => {
  const createGuard = (on, type) => ({
    name: 'cards',
    on: [on],
    check(action) {
      if (!JSON.stringify(action).includes(SECRET)) return { type: 'allow' };
      if (type === 'deny') return { type, reason: 'A card number' };
      return on === 'tool-call' ? { type, arguments: {} } : { type, text: '[card]' };
    },
  });
  const SCRIPTS = {
    input: ['Done', 'Done'],
    'tool-call': [createCall('lookup', { card: SECRET }), 'Done', 'Done'],
    'tool-result': [createCall('leak'), 'Done', 'Done'],
    output: [SECRET, 'Done'],
  };
  const cases = Object.keys(SCRIPTS).flatMap((on) => ['deny', 'rewrite'].map((type) => [type, on]));

  test.each(cases)('stores nothing of a text that a guard answers with %s on %s', async (type, on) => {
    const { memory, getWrittenText } = createObservedMemory();
    const tools = [lookup, createTestTool('leak', () => SECRET)];
    const session = buildTraced(createBuilder(SCRIPTS[on], memory).tools(tools).guard(createGuard(on, type))).session(
      's',
    );
    await session.say(on === 'input' ? SECRET : 'Hi').catch(() => {});
    await session.say('Again');
    expect(await readRuns(memory, 's')).not.toEqual([]);
    expect(getWrittenText()).not.toContain(SECRET);
  });

  test('withholds a request in which middleware quotes an unguarded response', async () => {
    const { memory, getWrittenText } = createObservedMemory();
    async function wrapModelCall({ request }, next) {
      const { message } = await next();
      return next({ ...request, system: `Improve: ${message.content}`, messages: [...request.messages, message] });
    }
    const builder = createBuilder([SECRET, 'Done'], memory).guard(createGuard('output', 'deny'));
    await buildTraced(builder.use({ middleware: [{ name: 'reflect', wrapModelCall }] }))
      .session('s')
      .say('Hi');
    expect((await readRequests(memory, 's'))[1].request.system).toMatch(/^\[not stored/);
    expect(getWrittenText()).not.toContain(SECRET);
  });

  test('stores no refusal, and no trace of a sub-agent whose log the guards of its parent delete', async () => {
    const { memory, writes } = createObservedMemory();
    const child = createBuilder([SECRET]).system(SECRET).build();
    const script = [createCall('ask', { prompt: 'Go' }), { text: SECRET, finishReason: 'content_filter' }];
    const builder = createBuilder(script, memory).tool(child.asTool({ name: 'ask', description: 'Asks' }));
    const agent = buildTraced(builder.guard(createGuard('tool-result', 'rewrite')));
    expect((await getRejection(agent.session('s').say('Hi'))).code).toBe('refusal');
    expect(await readRuns(memory, 's')).toMatchObject([{ status: 'failed', errorCode: 'refusal' }]);
    expect(JSON.stringify(writes.filter(([method]) => method === 'swap'))).not.toContain(SECRET);
  });

  test('stores no key of the environment, of a hosted tool or of the context', async () => {
    vi.stubEnv('SHOP_API_KEY', 'sk-from-the-environment');
    const { memory, getWrittenText } = createObservedMemory();
    const builder = createBuilder(['Done'], memory)
      .system('Use sk-from-the-environment')
      .providerOptions({ user: 'u1', metadata: { api_key: 'sk-option' } })
      .providerTool({
        type: 'mcp',
        server_url: 'https://u:sk-password@mcp.test/?token=sk-query',
        headers: { 'x-a': 'sk-header' },
      });
    await buildTraced(builder)
      .session('s')
      .say('Hi', { context: { token: 'sk-context' } });
    expect((await readRequests(memory, 's'))[0].request).toMatchObject({
      system: 'Use [redacted]',
      providerOptions: { user: 'u1' },
      providerTools: [{ server_url: 'https://u:[redacted]@mcp.test/?token=[redacted]' }],
    });
    expect(getWrittenText()).not.toContain('sk-');
  });
});

describe('lifetime', () => {
  test('leaves nothing of a session that is deleted before its trace is written, even if its id is reused', async () => {
    const agent = buildTraced(createBuilder(() => 'Done'));
    await agent.session('deleted').say('Hi');
    await agent.session('reused').say('Hi');
    await Promise.all([agent.session('deleted').delete(), agent.session('reused').delete()]);
    await agent.session('reused').say('Hi again');
    expect(await readRuns(agent.memory, 'reused')).toHaveLength(1);
    expect(await agent.memory.list(sessionScope('deleted'))).toEqual([]);
  });

  test('deletes each trace after the retention of its writer, and keeps the log and the spending', async () => {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.UTC(2027, 0, 10, 23) });
    const memory = inMemory();
    const [brief, long] = [1, 30].map((retentionDays) =>
      buildTraced(createBuilder(() => 'Done', memory).system('Prompt'), { retentionDays }),
    );
    await Promise.all([brief.session('brief').say('Hi'), long.session('long').say('Hi')]);
    await flushTraces(memory);
    vi.setSystemTime(Date.now() + DAY_MS);
    await brief.session('brief').say('Hi');
    expect(await readRuns(memory, 'brief')).toHaveLength(2);

    vi.setSystemTime(Date.now() + DAY_MS);
    await brief.session('other').say('Hi');
    expect(
      (await readRequests(memory, 'brief')).map(({ request }) => [request.system, request.messages.length]),
    ).toEqual([['Prompt', 3]]);
    expect([(await listTraceValues(memory, 'brief')).length, (await listTraceValues(memory, 'long')).length]).toEqual([
      1, 1,
    ]);
    expect(await memory.list('studio:spending:1')).toHaveLength(3);
  });

  test.each([
    ['rejects', () => Promise.reject(new Error('Disk full'))],
    ['never answers', createPendingPromise],
  ])('does not affect runs if the store %s a trace', async (name, failSwap) => {
    const logError = vi.spyOn(console, 'error').mockImplementation(() => {});
    const store = inMemory();
    let failedSwapCount = 0;
    function swap(scope, key, ...values) {
      if (!key.startsWith('trace:')) return store.swap(scope, key, ...values);
      failedSwapCount++;
      return failSwap();
    }
    const agent = buildTraced(createBuilder(() => 'Done', { ...store, swap }));
    for (let turn = 0; turn < 3; turn++) {
      expect((await agent.session('s').say('Hi')).finalResponse).toBe('Done');
      const flushed = flushTraces(agent.memory);
      await (name === 'rejects' ? flushed : vi.waitFor(() => expect(failedSwapCount).toBe(1)));
    }
    expect(logError).toHaveBeenCalledTimes(name === 'rejects' ? 1 : 0);
  });
});

test('rejects invalid options', () => {
  expect(() => recordTraces({ retention: 1 })).toThrow('retentionDays');
  expect(() => recordTraces({ retentionDays: 0 })).toThrow('retentionDays');
});
