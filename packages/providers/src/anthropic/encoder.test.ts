import { anthropic } from 'keelson/providers';
import { expect, test } from 'vitest';
import { createRecordingFetch } from '../../test/events.ts';
import { createResponseBody } from '../../test/responses.ts';
import { HELLO_REQUEST, sendRequest } from '../../test/server.ts';

async function encodeRequest(request, model = 'claude-sonnet-4-5') {
  const { requests, options } = createRecordingFetch(createResponseBody('messages', {}, true));
  await sendRequest(anthropic(model, options), request, { onDelta: undefined });
  return requests[0];
}

test.each([
  [{}, true],
  [{ maxTokens: 21_334 }, true],
  [{ maxTokens: 21_333 }, undefined],
  [{ providerOptions: { max_tokens: 500 } }, undefined],
])('without a consumer, %j is sent with stream: %s', async (request, expected) =>
  expect((await encodeRequest(request)).stream).toBe(expected),
);

test.each([
  ['1h', '1h'],
  ['5m', undefined],
])('with a %s breakpoint, that of the system prompt has the ttl %s', async (ttl, expected) => {
  const { system } = await encodeRequest({ system: 'Rules', providerOptions: { cache_control: { ttl } } });
  expect(system[0].cache_control).toEqual({ type: 'ephemeral', ttl: expected });
});

const THINKING_OPTIONS = { thinking: { type: 'enabled', budget_tokens: 5000 } };
test.each([
  [{ reasoning: 'high', maxTokens: 4000 }, 3000],
  [{ reasoning: 'high', maxTokens: 1024 }, undefined],
  [{ reasoning: 'high', providerOptions: { max_tokens: 4000 } }, 3000],
  [{ providerOptions: THINKING_OPTIONS, maxTokens: 5001 }, 5000],
  [{ providerOptions: THINKING_OPTIONS, maxTokens: 4000 }, 3000],
  [{ providerOptions: THINKING_OPTIONS, maxTokens: 200 }, undefined],
])('the thinking budget of %j is %s', async (request, expected) =>
  expect((await encodeRequest(request)).thinking).toEqual(expected && { type: 'enabled', budget_tokens: expected }),
);

test('the result of a call from code execution is sent with its container, and later requests are not', async () => {
  const caller = { type: 'code_execution_20260120', tool_id: 'server_1' };
  const content = [{ type: 'tool_use', id: 'a', name: 'find', input: {}, caller }];
  const { requests, options } = createRecordingFetch({ content, stop_reason: 'tool_use', container: { id: 'box' } });
  const model = anthropic('claude-sonnet-5', options);
  const tools = [{ name: 'find', description: 'Finds', inputSchema: { type: 'object' } }];
  const { message } = await sendRequest(model, { tools });
  const messages = [...HELLO_REQUEST.messages, message, { role: 'tool', toolCallId: 'a', name: 'find', content: '1' }];
  await sendRequest(model, { tools, messages });
  await sendRequest(model, { tools, messages, providerOptions: { container: { skills: [] } } });
  await sendRequest(model, {
    tools,
    messages: [...messages, { role: 'assistant', content: 'One' }, ...HELLO_REQUEST.messages],
  });
  expect(requests.map(({ container }) => container)).toEqual([undefined, 'box', { id: 'box', skills: [] }, undefined]);
  expect(requests[1].messages[1].content).toEqual(content);
});
