import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import * as fc from 'fast-check';
import { Agent } from 'keelson';
import { anthropic, fromAiSdk, gemini, openai, provider } from 'keelson/providers';
import { providerConformance } from 'keelson/testing';
import OpenAI from 'openai';
import { describe, expect, test } from 'vitest';
import { getRejection } from '../../../../test/support/helpers.ts';
import { createResponseBody, detectApi, sendResponse } from '../../test/responses.ts';
import { hashPrefix, validateRequest } from '../../test/rules.ts';
import {
  createChunk,
  createStubbedProvider,
  FACTORIES,
  formatSse,
  HELLO_REQUEST,
  sendRequest,
  startServer,
} from '../../test/server.ts';

const subjects = {
  ...FACTORIES,
  'a fetch': (options) => openai('m', { ...options, fetch }),
  'an OpenAI client': (options) => openai('m', { client: new OpenAI(options) }),
  'the AI SDK for Claude': (options) => fromAiSdk(createAnthropic(options)('claude-opus-5-5')),
  'the AI SDK for Chat': (options) => fromAiSdk(createOpenAICompatible({ name: 'x', ...options })('m')),
};
const CLAUDE_OPTIONS = { supportsForcedToolChoice: false };
const CONFORMANCE_OPTIONS = {
  responses: { providerTool: { type: 'web_search' } },
  messages: { ...CLAUDE_OPTIONS, providerTool: { type: 'web_search_20250305', name: 'web_search' } },
  gemini: { providerTool: { googleSearch: {} } },
  'the AI SDK for Claude': { ...CLAUDE_OPTIONS, providerTool: { id: 'anthropic.web_search_20250305', name: 'search' } },
  'the AI SDK for Chat': { providerTool: { id: 'x.web_search', name: 'search' } },
};
describe.each(Object.entries(subjects))('conformance through %s', (subjectName, create) => {
  const cases = providerConformance(
    async (script, apiKey) => {
      const { baseURL, requests, close } = await startServer((response, request) =>
        sendResponse(response, request, script),
      );
      return { provider: create({ baseURL, apiKey }), requests: () => requests.map(({ raw }) => raw), close };
    },
    CONFORMANCE_OPTIONS[subjectName] ?? { providerTool: { type: 'web_search' } },
  );
  for (const { name, run } of cases) test(name, run);
});

const IMAGE = { type: 'image', data: 'aW1hZ2U=', mediaType: 'image/png' };
const PDF = { type: 'file', data: 'cGRm', mediaType: 'application/pdf' };
const CALL = { name: 'look', arguments: { q: 'é' } };
const TOOLS = [{ name: 'look', description: 'Looks', inputSchema: { type: 'object' } }];
const createToolResult = ({ id, name }, rest = {}) => ({
  role: 'tool',
  toolCallId: id,
  name,
  content: 'ok',
  isError: false,
  ...rest,
});
const cloneThroughJson = (value) => JSON.parse(JSON.stringify(value));

describe.each(Object.entries(FACTORIES))('%s', (format, create) => {
  test('any chunking and line ending of a stream decodes like the unstreamed body', async () => {
    const text = fc.array(fc.string({ unit: 'grapheme', minLength: 1 }), { minLength: 1, maxLength: 4 });
    const script = fc.record({ text, calls: fc.subarray([CALL, CALL]), signature: fc.constantFrom(undefined, 'sig') });
    await fc.assert(
      fc.property(script, fc.array(fc.nat()), fc.constantFrom('\n', '\r\n'), async (script, splitOffsets, newline) => {
        const bytes = Buffer.from(
          `\ufeff: hello\n\n${createResponseBody(format, script, true)}`.trimEnd().replaceAll('\n', newline),
        );
        const starts = [0, ...splitOffsets.map((offset) => offset % bytes.length).sort((a, b) => a - b)];
        const streamed = await sendRequest(
          createStubbedProvider(create, ...starts.map((start, i) => bytes.subarray(start, starts[i + 1]))),
        );
        expect(streamed).toEqual(
          await sendRequest(createStubbedProvider(create, createResponseBody(format, script, false))),
        );
        expect([streamed.message.content, streamed.usage.cachedInputTokens]).toEqual([script.text.join(''), 4]);
      }),
    );
  });

  test('a stream truncated at any offset gives an error or the complete text', async () => {
    const body = createResponseBody(format, { text: ['The dose is 1', '0 mg'] }, true);
    for (let end = 0; end < body.length; end += 7) {
      const outcome = await sendRequest(createStubbedProvider(create, body.slice(0, end))).then(
        ({ message }) => message.content,
        (error) => error.code,
      );
      expect(['The dose is 10 mg', 'stream_cut', 'invalid_response']).toContain(outcome);
    }
  });

  test('JSON of any other shape is a ProviderError', async () => {
    const keys = fc.constantFrom('choices', 'output', 'content', 'candidates', 'usage', 'error', 'type');
    await fc.assert(
      fc.property(fc.dictionary(keys, fc.jsonValue({ maxDepth: 2 })), async (value) => {
        expect((await getRejection(sendRequest(createStubbedProvider(create, formatSse(value))))).name).toBe(
          'ProviderError',
        );
      }),
    );
  });

  test('a stored signature is replayed only to the model that issued it', async () => {
    const { baseURL, requests } = await startServer((response, request) =>
      sendResponse(response, request, { calls: [CALL], signature: 'SIGNED' }),
    );
    const { message } = await sendRequest(create({ baseURL }), { tools: TOOLS });
    const messages = cloneThroughJson([...HELLO_REQUEST.messages, message, createToolResult(message.toolCalls[0])]);
    await sendRequest(create({ baseURL }), { tools: TOOLS, messages });
    await sendRequest(create({ baseURL }).withModel('other'), { tools: TOOLS, messages });
    expect(requests.map(({ raw }) => raw.includes('SIGNED'))).toEqual([false, true, false]);
  });

  test('text and arguments that a guard rewrote are sent in rewritten form', async () => {
    const { baseURL, requests } = await startServer((response, request) =>
      sendResponse(response, request, { text: ['secret'], calls: [CALL], signature: 's' }),
    );
    const { message } = await sendRequest(create({ baseURL }));
    const call = { ...message.toolCalls[0], arguments: { q: 'clean' } };
    await sendRequest(create({ baseURL }), {
      messages: [
        ...HELLO_REQUEST.messages,
        { ...message, content: 'hidden!', toolCalls: [call] },
        createToolResult(call),
      ],
    });
    expect(requests[1].raw).toMatch(/hidden!.*clean/);
    expect(JSON.stringify(message.providerData) + requests[1].raw).not.toMatch(/secret|é/);
  });

  test('images, PDFs, text files and image results are sent', async () => {
    const { baseURL, requests } = await startServer((response, request) => sendResponse(response, request));
    const notes = { type: 'file', mediaType: 'text/plain', data: Buffer.from('Grüße').toString('base64') };
    const call = { id: 'a', ...CALL };
    const messages = [
      { role: 'user', content: [PDF, notes] },
      { role: 'assistant', content: '', toolCalls: [call] },
      createToolResult(call, { attachments: [IMAGE] }),
    ];
    await sendRequest(create({ baseURL }), { messages });
    expect(requests[0].raw).toMatch(/cGRm.*Grüße.*aW1hZ2U=/);
    validateRequest(format, 'openai', requests[0]);
  });

  test('an edited message is encoded again, and providerOptions cannot raise maxTokens', async () => {
    const { baseURL, requests } = await startServer((response, request) => sendResponse(response, request));
    const model = create({ baseURL });
    const messages = [{ role: 'user', content: 'before' }];
    await sendRequest(model, { messages });
    messages[0].content = 'after';
    const providerOptions = {
      seed: 5,
      ...(format === 'gemini'
        ? { generationConfig: { maxOutputTokens: 999 } }
        : { max_tokens: 999, max_output_tokens: 999 }),
      tools: [{ type: 'hosted' }],
    };
    await sendRequest(model, { messages, tools: TOOLS, maxTokens: 50, providerOptions });
    expect(requests[1].body).toMatchObject({ seed: 5, tools: [{}, { type: 'hosted' }] });
    expect(requests[1].raw).toContain('after');
    expect(requests[1].raw).not.toContain('999');
  });
});

test('every API accepts a history that changes provider, is trimmed, and is edited by guards', async () => {
  let turn;
  const { baseURL } = await startServer((response, request) => {
    try {
      validateRequest(detectApi(request.url), turn.vendor, request);
    } catch (error) {
      return response.writeHead(400).end(`${error.message} in ${request.raw}`);
    }
    const prefixHash = turn.vendor === 'anthropic' ? hashPrefix(request.body) : 'x';
    sendResponse(response, request, {
      text: [turn.text],
      calls: turn.calls,
      signature: `${turn.vendor}:${prefixHash}`,
    });
  });
  const vendors = ['openai', 'anthropic', 'gemini', 'groq', 'mistral', 'deepseek'];
  const models = Object.fromEntries(
    vendors.map((name) => [name, provider(`${name}/m`, { baseURL, ...(name === 'openai' && { api: 'responses' }) })]),
  );
  const text = fc.constantFrom('Text', ' ', '', 'lone \ud83d');
  const call = fc.record({
    id: fc.constantFrom('call_0', 'a.b:c', 'x'.repeat(70), 'abcdefghi'),
    name: fc.constantFrom('look', 'a.b', ''),
    arguments: fc.record({ text }),
  });
  const step = fc.record({
    vendor: fc.constantFrom(...vendors, 'anthropic', 'anthropic'),
    text,
    calls: fc.array(call, { maxLength: 3 }),
    attachments: fc.subarray([IMAGE]),
    next: fc.constantFrom('none', 'none', 'hint', 'trim', 'system', 'strip', 'rewrite'),
  });
  await fc.assert(
    fc.property(fc.array(step, { minLength: 4, maxLength: 9 }), async (steps) => {
      let messages = [...HELLO_REQUEST.messages];
      let system = 'Be brief.';
      for (turn of steps) {
        const { message } = await sendRequest(models[turn.vendor], { system, messages, tools: TOOLS });
        const { next, attachments } = turn;
        const edit = { strip: { providerData: undefined }, rewrite: { content: 'Rewritten' } }[next];
        if (next === 'trim') messages = [];
        if (next === 'system') system += '!';
        if (message.content.trim() || message.toolCalls) messages.push(cloneThroughJson({ ...message, ...edit }));
        for (const item of message.toolCalls ?? [])
          messages.push(createToolResult(item, { content: turn.text, attachments }));
        if (!message.toolCalls || next === 'hint') messages.push({ role: 'user', content: turn.text });
      }
    }),
    { numRuns: 150 },
  );
});

test('a paused turn is resumed with the assistant message last', async () => {
  const { baseURL, requests } = await startServer((response, request, requestNumber) =>
    sendResponse(response, request, { ending: requestNumber === 1 ? 'pause' : 'stop' }),
  );
  await Agent.builder().provider(anthropic('claude-opus-5-5', { baseURL })).build().run('Go');
  expect(requests.map(({ body }) => body.messages.at(-1).role)).toEqual(['user', 'assistant']);
  expect(requests[0].body.cache_control).toEqual({ type: 'ephemeral' });
});

test.each([
  [
    'anthropic/claude-sonnet-4-5-20250929',
    'high',
    { max_tokens: 4000, thinking: { type: 'enabled', budget_tokens: 3000 } },
  ],
  ['anthropic/claude-opus-4-7', 'xhigh', { thinking: { type: 'adaptive' }, output_config: { effort: 'xhigh' } }],
  ['anthropic/claude-opus-4-20250514', 'none', { thinking: { type: 'disabled' } }],
  ['anthropic/claude-fable-5', 'none', { output_config: { effort: 'low' } }],
  [
    'gemini/gemini-2.5-flash',
    'none',
    { generationConfig: { maxOutputTokens: 4000, thinkingConfig: { thinkingBudget: 0 } } },
  ],
  ['gemini/gemini-3-pro', 'high', { generationConfig: { thinkingConfig: { thinkingLevel: 'HIGH' } } }],
  ['azure/deployment', 'low', { max_completion_tokens: 4000, reasoning_effort: 'low' }],
  ['deepseek/m', 'none', { max_tokens: 4000, thinking: { type: 'disabled' } }],
  ['openrouter/a/b', 'low', { model: 'a/b', reasoning: { effort: 'low' } }],
])('%s receives effort %s in its own fields', async (name, reasoning, expected) => {
  const { baseURL, requests } = await startServer((response, request) => sendResponse(response, request));
  await sendRequest(provider(name, { baseURL }), { reasoning, maxTokens: 4000 });
  expect(requests[0].body).toMatchObject(expected);
  expect(requests[0].raw).not.toContain('temperature');
});

test("Anthropic's and Gemini's baseURL need no version", async () => {
  const { port, requests } = await startServer((response, request) => sendResponse(response, request));
  const origin = `http://127.0.0.1:${port}`;
  for (const baseURL of [origin, `${origin}/v1/`]) await sendRequest(anthropic('m', { baseURL }));
  for (const baseURL of [origin, `${origin}/v1beta`]) await sendRequest(gemini('models/m', { baseURL }));
  expect([...new Set(requests.map(({ url }) => url))]).toEqual([
    '/v1/messages',
    '/v1beta/models/m:streamGenerateContent?alt=sse',
  ]);
});

test('thinking with a budget stays disabled for a sequence of calls that began without it', async () => {
  const { baseURL, requests } = await startServer((response, request) =>
    sendResponse(response, request, { calls: [CALL], signature: 's' }),
  );
  const model = anthropic('claude-sonnet-4-5', { baseURL });
  const { message } = await sendRequest(model, { tools: TOOLS, reasoning: 'low' });
  for (const turn of [message, { ...message, providerData: undefined }]) {
    await sendRequest(model, {
      tools: TOOLS,
      reasoning: 'low',
      messages: [...HELLO_REQUEST.messages, turn, createToolResult(message.toolCalls[0])],
    });
  }
  expect(requests.map(({ body }) => body.thinking?.type)).toEqual(['enabled', 'enabled', undefined]);
});

test('on Chat Completions a file URL is rejected in a prompt, and sent as text in earlier messages', async () => {
  const { baseURL, requests } = await startServer((response, request) => sendResponse(response, request));
  const prompt = { role: 'user', content: [{ type: 'file', url: 'https://files.example/a.pdf' }] };
  expect(await getRejection(sendRequest(openai('m', { baseURL }), { messages: [prompt] }))).toMatchObject({
    code: 'invalid_request',
    message: expect.stringContaining('base64'),
  });
  await sendRequest(openai('m', { baseURL }), {
    messages: [prompt, { role: 'assistant', content: 'Read.' }, ...HELLO_REQUEST.messages],
  });
  expect(requests[0].body.messages[0].content).toContain('files.example/a.pdf');
});

test('arguments and providerData that exceed the depth limit are rejected', async () => {
  const nestedJson = `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`;
  const call = createChunk({ tool_calls: [{ id: 'x', function: { name: 'f', arguments: nestedJson } }] }, 'stop');
  expect(
    (await sendRequest(createStubbedProvider(FACTORIES.chat, formatSse(call)))).message.toolCalls[0].unreadable,
  ).toContain('nested');
  const body = `{"choices":[{"message":{"reasoning_details":[${nestedJson}]}}]}`;
  expect(await getRejection(sendRequest(createStubbedProvider(FACTORIES.chat, body)))).toMatchObject({
    code: 'invalid_response',
    message: expect.stringContaining('nested'),
  });
});

test.each(Object.entries(FACTORIES))('%s sends the same bytes for any text, on either transport', async (_, create) => {
  const { baseURL, requests } = await startServer((response, request) => sendResponse(response, request));
  const text = fc.string({ unit: 'binary', minLength: 1 }).map((random) => `é${random}😀`);
  await fc.assert(
    fc.property(text, fc.boolean(), async (content, addsTools) => {
      const call = { id: 'c1', name: 'look', arguments: { [content]: content } };
      const request = {
        system: content,
        tools: [{ ...TOOLS[0], description: content }],
        messages: [
          { role: 'user', content: content },
          { role: 'assistant', content: content, toolCalls: [call] },
          createToolResult(call, { content: content }),
        ],
        providerOptions: { user: content, ...(addsTools && { tools: [{ type: content }] }) },
      };
      await sendRequest(create({ baseURL }), request);
      await sendRequest(create({ baseURL, fetch }), request);
      expect(requests.at(-2).raw).toBe(requests.at(-1).raw);
    }),
    { numRuns: 20 },
  );
});

test('Responses receives at least the minimum max_output_tokens', async () => {
  const { baseURL, requests } = await startServer((response, request) => sendResponse(response, request));
  await sendRequest(FACTORIES.responses({ baseURL }), { maxTokens: 5 });
  expect(requests[0].body.max_output_tokens).toBe(16);
});

test('Chat decodes any event independently of its JSON whitespace', () => {
  const text = fc.oneof(fc.string(), fc.constantFrom('},"a":null}]}', '"delta":{', '\\', '\u2028'));
  const createPartialRecord = (members) => fc.record(members, { requiredKeys: [] });
  const choice = createPartialRecord({
    index: fc.nat(1),
    delta: createPartialRecord({ content: text, reasoning: text, refusal: fc.constant(null) }),
    logprobs: fc.constantFrom(null, { content: [] }),
    finish_reason: fc.constantFrom(null, 'length'),
    usage: fc.constantFrom(null, { prompt_tokens: 2 }),
  });
  const event = createPartialRecord({
    id: text,
    object: fc.constantFrom('chat.completion.chunk', 'chat.completion.chunk', 'error'),
    choices: fc.array(choice, { minLength: 1, maxLength: 2 }),
    usage: fc.constantFrom(null, { prompt_tokens: 3 }),
    error: fc.constantFrom(null, null, 'Broke'),
    obfuscation: text,
  });
  const decodeEvents = (json) =>
    sendRequest(createStubbedProvider(FACTORIES.chat, formatSse(json, createChunk({}, 'stop')))).catch(
      ({ code }) => code,
    );
  return fc.assert(
    fc.property(event, async (sent) => {
      expect(await decodeEvents(JSON.stringify(sent))).toEqual(
        await decodeEvents(`${JSON.stringify(sent).slice(0, -1)} }`),
      );
    }),
    { numRuns: 2000 },
  );
});

test.each([
  [
    'responses',
    (text) => ({
      type: fc.constantFrom(
        'response.output_text.delta',
        'response.reasoning_text.delta',
        'response.function_call_arguments.delta',
      ),
      item_id: text,
      output_index: fc.nat(1),
      delta: text,
      logprobs: fc.constantFrom([], [{}]),
      error: fc.constant('Broke'),
    }),
    { type: 'response.completed', response: {} },
  ],
  [
    'messages',
    (text) => ({
      type: fc.constant('content_block_delta'),
      index: fc.nat(1),
      delta: fc.record({ type: fc.constant('text_delta'), text }),
      error: fc.constant('Broke'),
    }),
    { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
  ],
])('%s decodes any delta independently of its JSON whitespace', (format, createMembers, end) => {
  const text = fc.oneof(fc.string(), fc.constantFrom('"}}', '","delta":"', '\\', '\n\u2028€'));
  const events = fc.array(fc.record(createMembers(text), { requiredKeys: ['type', 'delta'] }), { maxLength: 2 });
  const decodeEvents = (jsons) =>
    sendRequest(createStubbedProvider(FACTORIES[format], formatSse(...jsons, end))).catch(({ code }) => code);
  return fc.assert(
    fc.property(events, async (sent) => {
      const jsons = sent.map((event) => JSON.stringify(event));
      expect(await decodeEvents(jsons)).toEqual(await decodeEvents(jsons.map((json) => `{ ${json.slice(1)}`)));
    }),
    { numRuns: 1000 },
  );
});
