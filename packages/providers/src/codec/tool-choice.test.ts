import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { anthropic, fromAiSdk, openai, provider } from 'keelson/providers';
import { expect, test } from 'vitest';
import { createToolDefinitions } from '../../test/chat.ts';
import { sendResponse } from '../../test/responses.ts';
import { FACTORIES, HELLO_REQUEST, sendRequest, startServer } from '../../test/server.ts';

const TOOLS = createToolDefinitions('find', 'read');
const CHOICES = ['none', 'required', { name: 'read' }];
const CHAT_CHOICES = ['none', 'required', { type: 'function', function: { name: 'read' } }];
const createClaude = (id) => (options) => anthropic(id, options);
const createDeepSeek = (options) => provider('deepseek/m', options);
const createAiSdkModel = (id) => (options) => fromAiSdk(createOpenAICompatible({ name: 'x', ...options })(id));

async function getRequestBody(create, request) {
  const { baseURL, requests } = await startServer((response, received) => sendResponse(response, received));
  await sendRequest(create({ baseURL }), request);
  return requests[0].body;
}

test.each([
  ['Chat Completions', FACTORIES.chat, CHAT_CHOICES],
  ['an AI SDK model', createAiSdkModel('m'), CHAT_CHOICES],
  ['Responses', FACTORIES.responses, ['none', 'required', { type: 'function', name: 'read' }]],
  ['Anthropic', createClaude('claude-sonnet-5'), [{ type: 'none' }, { type: 'any' }, { type: 'tool', name: 'read' }]],
  ['Gemini', FACTORIES.gemini, [{ mode: 'NONE' }, { mode: 'ANY' }, { mode: 'ANY', allowedFunctionNames: ['read'] }]],
])('%s receives each toolChoice', async (_, create, expected) => {
  const bodies = await Promise.all(CHOICES.map((toolChoice) => getRequestBody(create, { tools: TOOLS, toolChoice })));
  expect(bodies.map((body) => body.tool_choice ?? body.toolConfig.functionCallingConfig)).toEqual(expected);
});

test.each(['chat', 'responses'])('%s receives required for the name of the only tool', async (format) => {
  const body = await getRequestBody(FACTORIES[format], { tools: [TOOLS[0]], toolChoice: { name: 'find' } });
  expect(body.tool_choice).toBe('required');
});

const BUDGET_THINKING = { providerOptions: { thinking: { type: 'enabled', budget_tokens: 2000 } } };
test.each([
  ['Claude 5.5', createClaude('claude-opus-5-5'), {}, undefined],
  ['Claude with a thinking budget', createClaude('claude-sonnet-4-5'), { reasoning: 'low' }, undefined],
  ['Claude with a budget in providerOptions', createClaude('claude-sonnet-4-5'), BUDGET_THINKING, undefined],
  ['Claude with adaptive thinking', createClaude('claude-sonnet-5'), { reasoning: 'low' }, { type: 'any' }],
  ['DeepSeek', createDeepSeek, {}, undefined],
  ['DeepSeek without thinking', createDeepSeek, { reasoning: 'none' }, 'required'],
])('%s receives a forced choice only if it accepts one', async (_, create, request, expected) => {
  const body = await getRequestBody(create, { ...request, tools: TOOLS, toolChoice: 'required' });
  expect([body.tool_choice, body.tools.length]).toEqual([expected, 2]);
});

test('a forced choice that a compatible server rejects is omitted from then on', async () => {
  const error = { status: 400, message: 'tool_choice: type "tool" and "any" are not supported for this model.' };
  const { baseURL, requests } = await startServer((response, request) =>
    sendResponse(response, request, request.body.tool_choice === 'required' ? { error } : {}),
  );
  const model = openai('m', { baseURL });
  for (const toolChoice of ['required', 'required', 'none']) await sendRequest(model, { tools: TOOLS, toolChoice });
  expect(requests.map(({ body }) => body.tool_choice)).toEqual(['required', undefined, undefined, 'none']);
});

test.each([
  ['Anthropic', createClaude('claude-sonnet-5'), { type: 'none' }],
  ['Claude on Chat Completions', (options) => openai('anthropic/claude-sonnet-5', options), 'none'],
  ['Claude as an AI SDK model', createAiSdkModel('claude-sonnet-5'), 'none'],
  ...['chat', 'responses', 'gemini'].map((format) => [format, FACTORIES[format], undefined]),
])('%s receives the tools of the history only if it requires them', async (_, create, expectedChoice) => {
  const messages = [
    ...HELLO_REQUEST.messages,
    { role: 'assistant', content: '', toolCalls: [{ id: 'a', name: 'transfer_to_billing', arguments: {} }] },
    { role: 'tool', toolCallId: 'a', name: 'transfer_to_billing', content: 'Transferred.', isError: false },
  ];
  const body = await getRequestBody(create, { messages });
  expect(body.tool_choice).toEqual(expectedChoice);
  expect(body.tools?.map((tool) => (tool.function ?? tool).name)).toEqual(expectedChoice && ['transfer_to_billing']);
});
