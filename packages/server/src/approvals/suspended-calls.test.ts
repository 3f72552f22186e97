import * as ai7 from 'ai';
import * as ai6 from 'ai6';
import { Agent, Type, tool } from 'keelson';
import { scripted } from 'keelson/testing';
import { describe, expect, test, vi } from 'vitest';
import {
  createAmountTool,
  createCallStep,
  expectChat,
  formatParts,
  isTenantManager,
  startCluster,
  waitForLine,
  waitUntil,
} from '../../test/support.ts';

const APPROVE = { approved: true };
const SUSPENDED = 'tool-billing output-error The agent is waiting for an approval or an answer.';

const locate = tool({
  name: 'locate',
  description: 'Returns the city of the user',
  inputSchema: Type.Object({ accuracy: Type.Optional(Type.Number()) }),
  outputSchema: Type.Object({ city: Type.String() }),
});

/** Serves an agent whose first step calls the sub-agent "billing", which has the tools "refund" and "locate". */
async function startWithSubagent(
  subagentScript,
  { depth = 1, guards = [], execute = () => 'secret receipt', ...options } = {},
) {
  const refund = vi.fn(execute);
  const tools = [createAmountTool('refund', refund, { needsApproval: true }), locate];
  const callStep = createCallStep('billing', { prompt: 'Refund' });
  const toTool = (builder) => builder.build().asTool({ name: 'billing', description: 'Billing' });
  let billing = toTool(Agent.builder().provider(scripted(subagentScript)).tools(tools));
  if (depth > 1)
    billing = toTool(
      Agent.builder()
        .provider(scripted([callStep, 'Refunded.']))
        .tool(billing),
    );
  const build = (builder) => builder.tool(billing).use({ guards });
  return {
    refund,
    ...(await startCluster([callStep, 'Done.', 'Later.'], { build, canApprove: () => true, ...options })),
  };
}

const findParts = (chat, state) => chat.messages.flatMap(({ parts }) => parts).filter((part) => part.state === state);
const waitForParts = (chat, state) =>
  waitUntil(() => chat.status === 'ready' && findParts(chat, state).length > 0 && findParts(chat, state));

describe.each([
  ['ai 7', ai7],
  ['ai 6', ai6],
])('%s', (_, sdk) => {
  const sendAutomaticallyWhen = (state) =>
    sdk.lastAssistantMessageIsCompleteWithApprovalResponses(state) ||
    sdk.lastAssistantMessageIsCompleteWithToolCalls(state);

  test.each([
    [false, 1, false],
    [true, 1, false],
    [false, 2, false],
    [true, 2, true],
  ])(
    'approvals of a sub-agent are decided together and in sequence (reloaded: %s, depth: %i, result guard: %s)',
    async (isReloaded, depth, hasGuard) => {
      const toolCalls = [1, 2].map((amount) => ({ name: 'refund', arguments: { amount } }));
      const { customer, refund, errors } = await startWithSubagent(
        [{ toolCalls }, createCallStep('refund', { amount: 3 }), 'Refunded.'],
        { depth, guards: hasGuard ? [{ name: 'g', on: ['tool-result'], check: () => ({ type: 'allow' }) }] : [] },
      );
      let chat = customer.openChat(sdk, { sendAutomaticallyWhen });
      await chat.sendMessage({ text: 'Go' });
      await expectChat(sdk, customer, chat, [
        'user: Go',
        SUSPENDED,
        'tool-refund approval-requested',
        'tool-refund approval-requested',
      ]);
      while (!formatParts(chat.messages).includes('assistant: Done.')) {
        if (isReloaded)
          chat = customer.openChat(sdk, { sendAutomaticallyWhen, messages: await customer.loadHistory() });
        for (const { approval, input, callProviderMetadata } of await waitForParts(chat, 'approval-requested')) {
          expect(callProviderMetadata.keelson.parentToolCallId).toBe(chat.messages[1].parts[1].toolCallId);
          await chat.addToolApprovalResponse({ id: approval.id, approved: input.amount !== 2 });
        }
        await waitUntil(
          () => chat.error || (chat.status === 'ready' && findParts(chat, 'approval-responded').length === 0),
        );
      }
      await expectChat(sdk, customer, chat, [
        'user: Go',
        'tool-billing output-available "Refunded."',
        'tool-refund output-available null',
        'tool-refund output-denied',
        'tool-refund output-available null',
        'assistant: Done.',
      ]);
      expect([refund.mock.calls.map(([{ amount }]) => amount), errors]).toEqual([[1, 3], []]);
    },
  );

  test('onToolCall receives only a valid call that the browser must answer, once', async () => {
    const toolCalls = [
      { name: 'order' },
      { name: 'locate', arguments: { accuracy: 'high' } },
      { name: 'locate', id: 'x' },
    ];
    const { customer, model } = await startCluster(
      [{ toolCalls }, 'Oslo.', createCallStep('locate', {}, 'x'), 'Still Oslo.'],
      {
        build: (builder) => builder.tools([locate, createAmountTool('order', () => 'ok')]),
      },
    );
    const onToolCall = vi.fn(
      ({ toolCall: { toolCallId } }) =>
        void chat.addToolOutput({ tool: 'locate', toolCallId, output: { city: 'Oslo' } }),
    );
    const chat = customer.openChat(sdk, { sendAutomaticallyWhen, onToolCall });
    for (const [text, reply] of [
      ['Where?', 'Oslo.'],
      ['Now?', 'Still Oslo.'],
    ]) {
      await chat.sendMessage({ text });
      await waitForLine(chat, `assistant: ${reply}`);
      await waitUntil(() => chat.status === 'ready');
    }
    const answered = 'tool-locate output-available {"city":"Oslo"}';
    await expectChat(sdk, customer, chat, [
      'user: Where?',
      'tool-order output-available "ok"',
      'tool-locate output-error The tool was not run.',
      answered,
      'assistant: Oslo.',
      'user: Now?',
      answered,
      'assistant: Still Oslo.',
    ]);
    expect([onToolCall.mock.calls.length, model.requests.length]).toEqual([2, 4]);
  });

  test('an invalid output leaves the call open, and an error reaches the model', async () => {
    const { customer, model } = await startCluster([createCallStep('locate'), 'Sorry.'], {
      build: (builder) => builder.tool(locate),
    });
    await customer.say('Where?');
    const submitOutput = async (fields) => {
      const chat = customer.openChat(sdk, { messages: await customer.loadHistory() });
      await chat.addToolOutput({
        tool: 'locate',
        toolCallId: findParts(chat, 'input-available')[0].toolCallId,
        ...fields,
      });
      await chat.sendMessage();
      return chat;
    };
    expect((await submitOutput({ output: { town: 1 } })).error.message).toMatch(/stays open/);
    const chat = await submitOutput({ state: 'output-error', errorText: 'Permission denied' });
    await expectChat(sdk, customer, chat, [
      'user: Where?',
      'tool-locate output-error The tool failed.',
      'assistant: Sorry.',
    ]);
    expect(model.requests[1].messages.at(-1)).toMatchObject({ content: 'Permission denied', isError: true });
  });

  test('a browser tool of a sub-agent continues in the context that called it', async () => {
    const { customer, createClient, refund } = await startWithSubagent([
      createCallStep('locate'),
      createCallStep('refund'),
      'Refunded.',
    ]);
    await customer.say('Go');
    const moved = createClient('customer@north', { 'x-tenant': 'south' });
    await moved.say('Well?');
    const chat = moved.openChat(sdk, {
      messages: await moved.loadHistory(),
      sendAutomaticallyWhen: vi.fn().mockReturnValueOnce(true),
    });
    await chat.addToolOutput({
      tool: 'locate',
      toolCallId: findParts(chat, 'input-available')[0].toolCallId,
      output: { city: 'Oslo' },
    });
    const [{ approval }] = await waitForParts(chat, 'approval-requested');
    await moved.post(`/approvals/${approval.id}`, APPROVE);
    expect(refund.mock.calls[0][1].context).toEqual({ tenant: 'north' });
    expect(formatParts(await customer.loadHistory()).slice(1, 4)).toEqual([
      'tool-billing output-available "Refunded."',
      'tool-locate output-available {"city":"Oslo"}',
      'tool-refund output-available null',
    ]);
  });

  test('a browser tool that needs approval reaches the browser after the decision', async () => {
    const build = (builder) => builder.tool({ ...locate, needsApproval: true });
    const { customer } = await startCluster([createCallStep('locate'), 'Oslo.'], { build, canApprove: () => true });
    const onToolCall = vi.fn(
      ({ toolCall: { toolCallId } }) =>
        void chat.addToolOutput({ tool: 'locate', toolCallId, output: { city: 'Oslo' } }),
    );
    const chat = customer.openChat(sdk, { sendAutomaticallyWhen, onToolCall });
    await chat.sendMessage({ text: 'Where?' });
    expect(onToolCall).not.toHaveBeenCalled();
    await chat.addToolApprovalResponse({ id: findParts(chat, 'approval-requested')[0].approval.id, ...APPROVE });
    await waitForLine(chat, 'assistant: Oslo.');
    await expectChat(sdk, customer, chat, [
      'user: Where?',
      'tool-locate output-available {"city":"Oslo"}',
      'assistant: Oslo.',
    ]);
  });
});

test.each([
  [() => 'paid', { state: 'output-available' }, 0],
  [() => Promise.reject(new Error('down')), { state: 'output-error', errorText: 'The tool failed.' }, 1],
])('a manager sees the call of a sub-agent, and its outcome (%#)', async (execute, outcome, errorCount) => {
  const { customer, manager, errors } = await startWithSubagent([createCallStep('refund', { amount: 5 }), 'Ended.'], {
    execute,
    canApprove: isTenantManager,
  });
  await customer.say('Go');
  const [{ id, call, parentCall }] = await manager.listApprovals();
  expect([call.name, parentCall.name, await (await customer.get('/approvals?own=true')).json()]).toMatchObject([
    'refund',
    'billing',
    { approvals: [{ id }] },
  ]);
  expect(await (await manager.post(`/approvals/${id}`, APPROVE)).json()).toEqual({
    id,
    status: 'approved',
    ...outcome,
  });
  expect(errors).toHaveLength(errorCount);
});
