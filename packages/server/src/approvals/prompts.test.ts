import { HttpAgent } from '@ag-ui/client';
import * as ai7 from 'ai';
import * as ai6 from 'ai6';
import { Agent, needsInput, Type } from 'keelson';
import { scripted } from 'keelson/testing';
import { describe, expect, test } from 'vitest';
import { ERAS, getText, startMcpServer } from '../../test/mcp.ts';
import {
  createAmountTool,
  createCallStep,
  expectChat,
  startCluster,
  waitForLine,
  waitUntil,
} from '../../test/support.ts';

const FORM = { type: 'form', message: 'Which seat?', schema: Type.Object({ seat: Type.String() }) };
const LINK = { type: 'url', message: 'Sign in', url: 'https://example.com/login' };

/** Creates a tool that shows each of `prompts` in turn, and returns the last answer. */
const createBooking = (prompts, fields) =>
  createAmountTool(
    'book',
    (_input, { answer }) => {
      const index = answer?.state.privateIndex ?? 0;
      return prompts[index] ? needsInput(prompts[index], { state: { privateIndex: index + 1 } }) : answer.value;
    },
    fields,
  );

const toSubagent = (book) =>
  Agent.builder()
    .provider(scripted([createCallStep('book'), '{"seat":"12A"}']))
    .tool(book)
    .build()
    .asTool({ name: 'book', description: '', inputSchema: Type.Object({}), outputSchema: FORM.schema });

const startChat = (book) =>
  startCluster([createCallStep('book'), 'Done.', 'Later.'], { build: (b) => b.tool(book), canApprove: () => true });

const waitForPart = (chat, state, type) =>
  waitUntil(
    () =>
      chat.status === 'ready' &&
      chat.messages.flatMap(({ parts }) => parts).find((part) => part.state === state && part.input.type === type),
  );

describe.each([
  ['ai 7', ai7],
  ['ai 6', ai6],
])('%s', (_, sdk) => {
  const sendAutomaticallyWhen = (state) =>
    sdk.lastAssistantMessageIsCompleteWithApprovalResponses(state) ||
    sdk.lastAssistantMessageIsCompleteWithToolCalls(state);

  test.each(['plain', 'reloaded', 'approved', 'in a sub-agent'])('two prompts are answered: %s', async (variant) => {
    const book = createBooking([LINK, FORM], { needsApproval: variant === 'approved' });
    const { customer, errors } = await startChat(variant === 'in a sub-agent' ? toSubagent(book) : book);
    let chat = customer.openChat(sdk, { sendAutomaticallyWhen });
    await chat.sendMessage({ text: 'Book' });
    if (variant === 'approved')
      await chat.addToolApprovalResponse({
        id: (await waitForPart(chat, 'approval-requested')).approval.id,
        approved: true,
      });
    for (const [prompt, output] of [
      [LINK, true],
      [FORM, { seat: '12A' }],
    ]) {
      const { toolCallId, type, input } = await waitForPart(chat, 'input-available', prompt.type);
      expect([type, input]).toEqual(['tool-keelson_prompt', JSON.parse(JSON.stringify(prompt))]);
      expect(JSON.stringify(await customer.loadHistory())).not.toContain('privateIndex');
      if (variant === 'reloaded')
        chat = customer.openChat(sdk, { sendAutomaticallyWhen, messages: await customer.loadHistory() });
      await chat.addToolOutput({ tool: 'keelson_prompt', toolCallId, output });
    }
    await waitForLine(chat, 'assistant: Done.');
    await expectChat(sdk, customer, chat, [
      'user: Book',
      'tool-book output-available {"seat":"12A"}',
      ...Array(2).fill('tool-keelson_prompt output-available null'),
      'assistant: Done.',
    ]);
    expect(errors).toEqual([]);
  });

  test('a prompt is declined', async () => {
    const { customer, model } = await startChat(createBooking([FORM]));
    const chat = customer.openChat(sdk, { sendAutomaticallyWhen });
    await chat.sendMessage({ text: 'Book' });
    const { toolCallId } = await waitForPart(chat, 'input-available', 'form');
    await chat.addToolOutput({ tool: 'keelson_prompt', toolCallId, state: 'output-error', errorText: 'No.' });
    await waitForLine(chat, 'assistant: Done.');
    expect(model.requests[1].messages.at(-1)).toMatchObject({ content: 'No.', isError: true });
  });
});

test('an AG-UI client answers a prompt with a tool message', async () => {
  const { baseUrl, customer } = await startChat(createBooking([FORM]));
  const client = new HttpAgent({ url: `${baseUrl}/ag-ui`, threadId: 'c', headers: customer.headers });
  client.addMessage({ id: 'question', role: 'user', content: 'Book' });
  await client.runAgent();
  const call = client.messages.flatMap(({ toolCalls = [] }) => toolCalls).at(-1);
  expect([call.function.name, JSON.parse(call.function.arguments).message]).toEqual(['keelson_prompt', FORM.message]);
  client.addMessage({ id: 'answer', role: 'tool', toolCallId: call.id, content: '{"seat":"12A"}' });
  await client.runAgent();
  expect(
    client.messages
      .slice(-3)
      .map(({ content }) => content)
      .sort(),
  ).toEqual(['Done.', '{"seat":"12A"}', '{"seat":"12A"}']);
});

describe.each(ERAS)('an MCP client of the %s protocol', (era) => {
  test.each([
    [FORM, { action: 'accept', content: { seat: '12A' } }, '{"seat":"12A"}'],
    [FORM, { action: 'decline' }, 'The user declined to answer.'],
    [{ ...FORM, schema: Type.Array(Type.String()) }, undefined, 'a form that MCP cannot show'],
    [LINK, undefined, `open ${LINK.url}`],
  ])('receives the prompt %#', async (prompt, response, expectedText) => {
    const { connect, memory } = await startMcpServer({ tools: [createBooking([prompt])] });
    const client = await connect({ era, onElicit: () => response });
    expect(getText(await client.callTool({ name: 'book', arguments: {} }))).toContain(expectedText);
    expect([await memory.sessions(), await memory.list('inputs')]).toEqual([{ ids: [] }, []]);
  });
});
