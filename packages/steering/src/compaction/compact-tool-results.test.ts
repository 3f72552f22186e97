import * as fc from 'fast-check';
import { Agent, inMemory, Type, tool, toolResult } from 'keelson';
import { isJsonEqual, sumTokens } from 'keelson/extend';
import { compactToolResults, summarise } from 'keelson/steering';
import { scripted } from 'keelson/testing';
import { expect, test } from 'vitest';

const IMAGE = { type: 'image', url: 'https://example.com/chart.png' };

const fetchReport = tool({
  name: 'fetch_report',
  description: 'Fetches a report',
  inputSchema: Type.Object({ size: Type.Number(), hasImage: Type.Optional(Type.Boolean()) }),
  execute: ({ size, hasImage }) => toolResult({ content: 'r'.repeat(size), attachments: hasImage ? [IMAGE] : [] }),
});

/** Each user message is the JSON of the call to make. Every call has the same id, as with some real models. */
const createProvider = (model = {}) =>
  scripted(({ messages, tools }) => {
    const { role, content } = messages.at(-1);
    if (!tools) return 'A summary';
    return role === 'user' ? { toolCalls: [{ id: 'call_0', ...JSON.parse(content) }] } : 'Done';
  }, model);

const createBuilder = (provider, options) =>
  Agent.builder().provider(provider).tool(fetchReport).context(compactToolResults(options));
const callTool = (session, name, input) => session.say(JSON.stringify({ name, arguments: input }));
const listResults = ({ messages }) => messages.filter(({ role }) => role === 'tool');
const listCompactedFlags = (request) => listResults(request).map(({ content }) => content.startsWith('[Omitted'));
const countPrefixChanges = (requests) =>
  requests.slice(1).filter(({ messages }, index) => {
    const previous = requests[index].messages;
    return !isJsonEqual(messages.slice(0, previous.length), previous);
  }).length;

async function fetchReports(session, sizes) {
  for (const size of sizes) await callTool(session, 'fetch_report', { size });
}

test('replaces the results of earlier turns all at once, in any process, and keeps the log', async () => {
  const [provider, memory] = [createProvider(), inMemory()];
  const openSession = () => createBuilder(provider, { afterTokens: 4000 }).memory(memory).build().session('s');
  for (let turn = 0; turn < 6; turn++) await fetchReports(openSession(), [4000]);
  expect(listCompactedFlags(provider.requests[6])).toEqual([false, false, false]);
  expect(listCompactedFlags(provider.requests[7])).toEqual([true, true, true, false]);
  expect(listCompactedFlags(provider.requests.at(-1))).toEqual([true, true, true, false, false, false]);
  expect(countPrefixChanges(provider.requests)).toBe(1);
  expect(listCompactedFlags({ messages: await openSession().messages() })).not.toContain(true);
});

test('reads a result back with its attachments', async () => {
  const provider = createProvider();
  const session = createBuilder(provider, { afterTokens: 1000 }).build().session('s');
  await callTool(session, 'fetch_report', { size: 3001, hasImage: true });
  await fetchReports(session, [3002]);
  const [reference] = listResults(provider.requests.at(-1));
  expect(reference.attachments).toBeUndefined();
  const input = JSON.parse(/read_tool_result\((.+?)\)/.exec(reference.content)[1]);
  const readResult = async (id) => listResults(await callTool(session, 'read_tool_result', { id })).at(-1);
  expect(await readResult(input.id)).toMatchObject({ content: 'r'.repeat(3001), attachments: [IMAGE] });
  expect(await readResult(0)).toMatchObject({ isError: true, content: 'Error: No tool result has the id 0.' });
});

test('keeps short results and those of the tools in except', async () => {
  const provider = createProvider();
  await fetchReports(createBuilder(provider, { afterTokens: 100 }).build().session('s'), [100, 4000, 100]);
  expect(listCompactedFlags(provider.requests.at(-1))).toEqual([false, true, false]);
  const builder = createBuilder(provider, { afterTokens: 100, except: ['fetch_report'] });
  await fetchReports(builder.build().session('s'), [4000, 4000]);
  expect(listCompactedFlags(provider.requests.at(-1))).toEqual([false, false]);
});

test('changes the prefix only to remove a substantial number of tokens', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.integer({ min: 1, max: 6000 }), { minLength: 5, maxLength: 25 }), async (sizes) => {
      const provider = createProvider();
      await fetchReports(createBuilder(provider, { afterTokens: 2000 }).build().session('s'), sizes);
      for (const [index, request] of provider.requests.slice(1).entries()) {
        const previous = provider.requests[index];
        const prefix = request.messages.slice(0, previous.messages.length);
        const savedTokens = sumTokens(previous.messages) - sumTokens(prefix);
        if (!isJsonEqual(prefix, previous.messages)) expect(savedTokens).toBeGreaterThanOrEqual(500);
        if (request.messages.at(-1).role === 'tool') expect(listCompactedFlags(request).at(-1)).toBe(false);
      }
    }),
    { seed: 1, numRuns: 15 },
  );
});

test('a history that still exceeds the context window is trimmed', async () => {
  const provider = createProvider({ contextWindow: 2000 });
  await fetchReports(createBuilder(provider, { afterTokens: 500 }).build().session('s'), Array(40).fill(1000));
  expect(Math.max(...provider.requests.map(({ messages }) => sumTokens(messages)))).toBeLessThan(2000);
});

test.each([
  ['before', (compaction, summary) => [compaction, summary]],
  ['after', (compaction, summary) => [summary, compaction]],
])('composes %s summarise()', async (_, order) => {
  const provider = createProvider();
  const [first, second] = order(compactToolResults({ afterTokens: 300 }), summarise({ afterTokens: 2000 }));
  const session = Agent.builder()
    .provider(provider)
    .tool(fetchReport)
    .context(first)
    .context(second)
    .build()
    .session('s');
  const sizes = Array.from({ length: 40 }, (_, index) => 500 + index);
  await fetchReports(session, sizes);
  const request = provider.requests.findLast((candidate) => listCompactedFlags(candidate).includes(true));
  expect(request.messages[0].content).toContain('A summary');
  const index = request.messages.findIndex(({ content }) => content.startsWith('[Omitted'));
  const position = Number(/"id":(\d+)/.exec(request.messages[index].content)[1]);
  const { size } = request.messages[index - 1].toolCalls[0].arguments;
  expect((await session.messages())[position].content).toHaveLength(size);
});

test("a handoff's target that inherits the compaction can read a result back", async () => {
  const provider = createProvider();
  const target = Agent.builder().name('target').provider(provider).build();
  const session = createBuilder(provider, { afterTokens: 500 }).handoff(target).build().session('s');
  await fetchReports(session, [3000]);
  await callTool(session, 'transfer_to_target', {});
  const result = await callTool(session, 'read_tool_result', { id: 2 });
  expect([result.agentName, listResults(result).at(-1).content.length]).toEqual(['target', 3000]);
});

test('rejects invalid options', () => {
  expect(() => compactToolResults()).toThrow('takes an object of options');
  expect(() => compactToolResults({})).toThrow('afterTokens of compactToolResults() must be');
  expect(() => compactToolResults({ afterTokens: 1, except: 'a' })).toThrow('a list of strings');
});
