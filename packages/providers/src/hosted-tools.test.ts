import { createAnthropic } from '@ai-sdk/anthropic';
import * as fc from 'fast-check';
import { anthropic, fallback, fromAiSdk, gemini, openai, provider } from 'keelson/providers';
import { describe, expect, test } from 'vitest';
import { createToolDefinitions } from '../test/chat.ts';
import { createRecordingFetch, decodeEvents } from '../test/events.ts';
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
import { createChunk, FACTORIES, HELLO_REQUEST, sendRequest, startServer } from '../test/server.ts';

const TOOLS = createToolDefinitions('find');
const [USER_MESSAGE] = HELLO_REQUEST.messages;
const PRICE = { input: 1, output: 10, webSearch: 0.01 };
const SEARCH_COST_USD = (100 * 1 + 20 * 10) / 1e6 + 0.01;
const DELTA_MODES = [
  ['streamed', {}],
  ['unstreamed', { onDelta: undefined }],
];

describe.each(Object.entries(SEARCH_FIXTURES))('%s', (_, { create, definition, body, items }) => {
  test.each(DELTA_MODES)('a search gives sources, usage and a fee, %s', async (_, options) => {
    const { baseURL, requests } = await startBodyServer(body);
    const request = { tools: TOOLS, providerTools: [definition] };
    const { message, usage } = await sendRequest(
      create({ baseURL, price: PRICE, maxOutputTokens: 99 }),
      request,
      options,
    );
    expect(requests[0].body.tools).toEqual([expect.any(Object), definition]);
    expect(message).toMatchObject({ content: 'At noon.', sources: [SOURCE] });
    expect(usage).toMatchObject({ reasoningTokens: 5, webSearches: 1, costUsd: expect.closeTo(SEARCH_COST_USD, 9) });
  });

  test('the items are replayed with rewritten text, and only to their issuer', async () => {
    const { baseURL, requests } = await startBodyServer(body);
    const providerTools = [definition];
    const { message } = await sendRequest(create({ baseURL }), { providerTools });
    const messages = [USER_MESSAGE, { ...structuredClone(message), content: '[redacted]' }, USER_MESSAGE];
    await sendRequest(create({ baseURL }), { providerTools, messages });
    await sendRequest(create({ baseURL }).withModel('other'), { providerTools, messages });
    expect(listHistoryItems(requests[1]).slice(1, -2)).toEqual(items);
    expect(requests[1].raw).toContain('[redacted]');
    expect(JSON.stringify(message.providerData)).not.toContain('At noon');
    expect(listHistoryItems(requests[2])).toHaveLength(3);
  });

  test("the catalog has the fee for the vendor's host, and an unknown fee is not counted", async () => {
    const { options } = createRecordingFetch(body);
    const [catalogUsage, tokenUsage] = await Promise.all(
      [undefined, { input: 1, output: 10 }].map(
        async (price) => (await sendRequest(create({ ...options, price }))).usage,
      ),
    );
    expect(catalogUsage.costUsd).toBeGreaterThan(0.01);
    expect(tokenUsage).toMatchObject({ webSearches: 1, costUsd: 0.0003 });
  });
});

describe('Anthropic', () => {
  const providerTools = [CLAUDE_SEARCH];
  const FIND_CALL = { type: 'tool_use', id: 'a', name: 'find', input: {} };
  const FIND_RESULT = { role: 'tool', toolCallId: 'a', name: 'find', content: '1', isError: false };
  const FOREIGN_MESSAGE = { role: 'assistant', content: 'Done.' };

  /** Returns the messages of consecutive responses, and a function that gives the block types sent for a history. */
  async function startConversation(...bodies) {
    const { baseURL, requests } = await startBodyServer(...bodies);
    const model = anthropic('claude-sonnet-5', { baseURL });
    const history = [USER_MESSAGE];
    for (const _ of bodies) {
      const { message } = await sendRequest(model, { tools: TOOLS, providerTools, messages: [...history] });
      history.push(message, ...(message.toolCalls ? [FIND_RESULT] : []));
    }
    async function listSentTypes(messages, request) {
      await sendRequest(model, { tools: TOOLS, providerTools, messages, ...request });
      return listHistoryItems(requests.at(-1)).flatMap(({ type }) => (type === 'text' ? [] : type));
    }
    return { history, requests, listSentTypes };
  }

  test('citations are replayed with their text', async () => {
    const { history, requests, listSentTypes } = await startConversation(SEARCH_FIXTURES.messages.body);
    await listSentTypes([...history, USER_MESSAGE]);
    expect(history[1].sources).toEqual([{ ...SOURCE, text: 'High tide: 12:00' }]);
    expect(requests[1].body.messages[1].content.at(-1)).toEqual(CITED_TEXT);
  });

  test('a paused call is continued in its container, and is dropped once it cannot get its result', async () => {
    const { history, requests, listSentTypes } = await startConversation(
      createClaudeBody([SEARCH_CALL], 'pause_turn', { container: { id: 'box' } }),
      createClaudeBody([SEARCH_RESULT, CITED_TEXT]),
    );
    expect(requests[1].body).toMatchObject({ container: 'box', messages: [{}, { content: [SEARCH_CALL] }] });
    expect(await listSentTypes([...history, USER_MESSAGE])).toEqual([SEARCH_CALL.type, SEARCH_RESULT.type]);
    const pausedHistory = history.slice(0, 2);
    expect(await listSentTypes([...pausedHistory, USER_MESSAGE])).toEqual([]);
    expect(await listSentTypes([...pausedHistory, FOREIGN_MESSAGE, USER_MESSAGE])).toEqual([]);
    expect(await listSentTypes([USER_MESSAGE, history[2], USER_MESSAGE])).toEqual([]);
    expect(await listSentTypes(pausedHistory, { providerTools: undefined })).toEqual([]);
  });

  test('a chain of paused calls is dropped as a whole', async () => {
    const { history, listSentTypes } = await startConversation(
      createClaudeBody([SEARCH_CALL], 'pause_turn'),
      createClaudeBody([SEARCH_RESULT, { ...SEARCH_CALL, id: 'srvtoolu_2' }], 'pause_turn'),
    );
    expect(await listSentTypes(history)).toHaveLength(3);
    expect(await listSentTypes([...history, USER_MESSAGE])).toEqual([]);
  });

  test('a call beside a function call is kept only while nothing but results follows', async () => {
    const { history, listSentTypes } = await startConversation(createClaudeBody([SEARCH_CALL, FIND_CALL], 'tool_use'));
    expect(await listSentTypes(history)).toEqual(['server_tool_use', 'tool_use', 'tool_result']);
    expect(await listSentTypes([...history, USER_MESSAGE])).toEqual(['tool_use', 'tool_result']);
  });

  test('every request pairs each hosted call with its result, whatever interrupts the conversation', () => {
    const step = fc.record({
      ending: fc.constantFrom('end_turn', 'pause_turn', 'tool_use'),
      edit: fc.constantFrom('none', 'none', 'none', 'prompt', 'guard', 'fallback', 'trim', 'system'),
    });
    return fc.assert(
      fc.asyncProperty(fc.array(step, { maxLength: 10, size: 'max' }), async (steps) => {
        let messages = [USER_MESSAGE];
        for (const [index, { ending, edit }] of steps.entries()) {
          const pendingIds = [];
          const fetch = async (_url, init) => {
            const blocks = JSON.parse(init.body).messages.flatMap(({ role, content }) =>
              content.map((block) => ({ ...block, role })),
            );
            for (const { type, role, id, tool_use_id } of blocks) {
              if (type === SEARCH_CALL.type) pendingIds.push(id);
              else if (type === SEARCH_RESULT.type) expect(pendingIds.shift()).toBe(tool_use_id);
              else if (type === 'text') expect(pendingIds, `text of the ${role}`).toEqual([]);
            }
            const content = [
              ...pendingIds.map((tool_use_id) => ({ ...SEARCH_RESULT, tool_use_id })),
              { type: 'text', text: 'Text' },
              ...(ending === 'end_turn' ? [] : [{ ...SEARCH_CALL, id: `srvtoolu_${index}` }]),
              ...(ending === 'tool_use' ? [FIND_CALL] : []),
            ];
            return Response.json(createClaudeBody(content, ending));
          };
          const model = anthropic('claude-sonnet-5', { baseURL: 'http://127.0.0.1:1', fetch });
          const system = edit === 'system' ? 'Changed' : undefined;
          const { message } = await sendRequest(model, { system, tools: TOOLS, providerTools, messages });
          const stored = edit === 'guard' ? { ...message, providerData: undefined } : message;
          messages = [
            ...(edit === 'trim' ? [USER_MESSAGE] : messages),
            stored,
            ...(message.toolCalls ? [FIND_RESULT] : []),
            ...(edit === 'fallback' ? [FOREIGN_MESSAGE] : []),
            ...(ending === 'end_turn' || edit === 'prompt' || edit === 'fallback' ? [USER_MESSAGE] : []),
          ];
        }
      }),
      { seed: 15, numRuns: 150 },
    );
  });

  test('compaction adds its betas to the header, and its block is dropped once it is disabled', async () => {
    const block = { type: 'compaction', content: 'Summary.', encrypted_content: 'opaque' };
    const { baseURL, requests } = await startBodyServer(createClaudeBody([block, { type: 'text', text: 'Hi' }]));
    const model = anthropic('claude-sonnet-5', { baseURL, headers: { 'Anthropic-Beta': 'mcp-client-2026-11-21' } });
    const request = {
      providerTools: [{ type: 'mcp_toolset', mcp_server_name: 'docs' }],
      providerOptions: { context_management: { edits: [{ type: 'compact_20260112' }] } },
    };
    const messages = [USER_MESSAGE, (await sendRequest(model, request)).message, USER_MESSAGE];
    await sendRequest(model, { ...request, messages });
    await sendRequest(model, { ...request, messages, providerOptions: undefined });
    expect(
      requests.slice(1).map(({ headers, body }) => [headers['anthropic-beta'], body.messages[1].content[0]]),
    ).toEqual([
      ['mcp-client-2026-11-21,context-management-2025-06-27,compact-2026-01-12', block],
      ['mcp-client-2026-11-21', { type: 'text', text: 'Hi' }],
    ]);
  });
});

test('Responses requests the output of a file search, and reports its citations and billable calls', async () => {
  const annotations = [{ type: 'file_citation', file_id: 'file_1', filename: 'tides.pdf', index: 0 }];
  const { requests, options } = createRecordingFetch({
    output: [
      { type: 'file_search_call', id: 'fs_1' },
      { type: 'message', content: [{ type: 'output_text', text: 'Hi', annotations }] },
    ],
    usage: { input_tokens: 1, output_tokens: 1 },
    tool_usage: { web_search: { num_requests: 3 } },
  });
  const model = openai('gpt-5', { ...options, price: { input: 0, output: 0, webSearch: 1, fileSearch: 0.5 } });
  const { message, usage } = await sendRequest(model, { providerTools: [{ type: 'file_search' }] });
  expect(requests[0].include).toEqual(['reasoning.encrypted_content', 'file_search_call.results']);
  expect(message.sources).toEqual([{ documentId: 'file_1', title: 'tides.pdf' }]);
  expect(usage).toMatchObject({ webSearches: 3, fileSearches: 1, costUsd: 3.5 });
});

test.each([
  ['an earlier turn', 'ci_1', ['ci_2']],
  ['the current turn', 'ci_2', []],
])('a rejected call of %s is removed from the request', async (_, expiredId, expectedIds) => {
  const error = { status: 400, message: 'Container is expired.' };
  const { baseURL, requests } = await startServer((response, request, requestNumber) => {
    if (request.raw.includes(expiredId) && requestNumber > 2) return sendResponse(response, request, { error });
    response.end(JSON.stringify({ output: [{ type: 'code_interpreter_call', id: `ci_${requestNumber}` }] }));
  });
  const model = FACTORIES.responses({ baseURL });
  const messages = [];
  for (let i = 0; i < 2; i++) messages.push(USER_MESSAGE, (await sendRequest(model)).message);
  await sendRequest(model, { messages });
  expect(listHistoryItems(requests.at(-1)).flatMap(({ id }) => id ?? [])).toEqual(expectedIds);
});

test('a rejection that removing hosted calls does not resolve is thrown', async () => {
  const { message } = await decodeEvents('responses', {
    type: 'response.completed',
    response: SEARCH_FIXTURES.responses.body,
  });
  const error = { status: 400, message: "Missing required parameter: 'tools[0].container'." };
  const { baseURL, requests } = await startServer((response, request) => sendResponse(response, request, { error }));
  const pending = sendRequest(FACTORIES.responses({ baseURL }), { messages: [USER_MESSAGE, message, USER_MESSAGE] });
  await expect(pending).rejects.toMatchObject({ code: 'invalid_request' });
  expect(requests).toHaveLength(2);
});

test('an image generation call is replayed without its settings', async () => {
  const item = { type: 'image_generation_call', id: 'ig_1', status: 'completed', result: 'aW1n' };
  const { requests, options } = createRecordingFetch({ output: [{ ...item, action: 'generate', size: '1024x1024' }] });
  const model = FACTORIES.responses(options);
  await sendRequest(model, { messages: [USER_MESSAGE, (await sendRequest(model)).message, USER_MESSAGE] });
  expect(requests[1].input[1]).toEqual(item);
});

test('Gemini combines the two kinds of tools, and omits hosted tools for the choice none', async () => {
  const { create, definition, body } = SEARCH_FIXTURES.gemini;
  const { requests, options } = createRecordingFetch(body);
  for (const toolChoice of [undefined, 'none'])
    await sendRequest(create(options), { tools: TOOLS, providerTools: [definition], toolChoice });
  expect(requests.map(({ tools, toolConfig }) => [tools.length, toolConfig])).toEqual([
    [2, { functionCallingConfig: { mode: 'VALIDATED' }, includeServerSideToolInvocations: true }],
    [1, { functionCallingConfig: { mode: 'NONE' } }],
  ]);
});

test.each([
  ['gemini-2.5-flash', 1],
  ['gemini-3-pro', 2],
])('two queries of %s count as %i', async (id, expected) => {
  const { body } = SEARCH_FIXTURES.gemini;
  const candidates = [{ ...body.candidates[0], groundingMetadata: { webSearchQueries: ['a', 'b'] } }];
  const { usage } = await sendRequest(gemini(id, createRecordingFetch({ ...body, candidates }).options));
  expect(usage.webSearches).toBe(expected);
});

test('Chat Completions reports url_citation annotations and reasoning tokens', async () => {
  const { message, usage } = await decodeEvents(
    'chat',
    createChunk({ content: 'Hi', annotations: [{ type: 'url_citation', url_citation: SOURCE }] }, 'stop'),
    { usage: { prompt_tokens: 1, completion_tokens: 9, completion_tokens_details: { reasoning_tokens: 4 } } },
  );
  expect([message.sources, usage.reasoningTokens]).toEqual([[SOURCE], 4]);
});

test('Chat Completions sends a hosted tool only to a vendor that runs it', async () => {
  const { baseURL, requests } = await startServer((response, request) => sendResponse(response, request));
  const providerTools = [{ type: 'openrouter:web_search' }];
  await expect(sendRequest(FACTORIES.chat({ baseURL }), { providerTools })).rejects.toMatchObject({
    code: 'invalid_request',
    message: expect.stringContaining("api: 'responses'"),
  });
  await sendRequest(provider('openrouter/m', { baseURL }), { providerTools });
  expect(requests.map(({ body }) => body.tools)).toEqual([providerTools]);
});

describe('an AI SDK model', () => {
  const providerTools = [{ id: 'anthropic.web_search_20250305', name: 'web_search', args: { maxUses: 2 } }];
  const createModel = (baseURL) =>
    fromAiSdk(createAnthropic({ baseURL, apiKey: 'key' })('claude-sonnet-5'), { price: PRICE });

  test.each(DELTA_MODES)('runs and replays a search, %s', async (_, options) => {
    const { baseURL, requests } = await startBodyServer(SEARCH_FIXTURES.messages.body);
    const { message, usage } = await sendRequest(createModel(baseURL), { providerTools }, options);
    const messages = [USER_MESSAGE, JSON.parse(JSON.stringify(message)), USER_MESSAGE];
    await sendRequest(createModel(baseURL), { providerTools, messages }, options);
    expect(requests[0].body.tools).toEqual([CLAUDE_SEARCH]);
    expect(message.sources).toEqual([SOURCE]);
    expect(usage).toMatchObject({ reasoningTokens: 5, webSearches: 1, costUsd: expect.closeTo(SEARCH_COST_USD, 9) });
    expect(listHistoryItems(requests[1]).slice(1, 3)).toMatchObject([SEARCH_CALL, SEARCH_RESULT]);
  });

  test.each([[CLAUDE_SEARCH], [{ id: 'openai.web_search', name: 'search' }]])('rejects %j', async (definition) => {
    const { baseURL } = await startBodyServer(SEARCH_FIXTURES.messages.body);
    await expect(sendRequest(createModel(baseURL), { providerTools: [definition] })).rejects.toMatchObject({
      code: 'invalid_request',
      message: expect.stringContaining('providerTool()'),
    });
  });
});

test("a fallback that rejects the first vendor's tool leaves the first failure retryable", async () => {
  const { baseURL } = await startBodyServer(529, 400);
  const model = fallback(FACTORIES.messages({ baseURL }), FACTORIES.responses({ baseURL }));
  await expect(sendRequest(model, { providerTools: [CLAUDE_SEARCH] })).rejects.toMatchObject({
    code: 'server_error',
    retryable: true,
  });
});

test('a fee in price is validated, and a fallback has the highest', () => {
  const createModel = (webSearch) => openai('m', { price: { ...PRICE, webSearch } });
  expect(() => createModel(-1)).toThrow('price.webSearch');
  expect(fallback(createModel(0.01), createModel(0.03)).model.price.webSearch).toBe(0.03);
});
