import { Agent, Type, tool } from 'keelson';
import { scripted } from 'keelson/testing';
import { expect, test, vi } from 'vitest';
import { createApiClient, createShopAgent } from '../../test/screen-fixtures.ts';

const REFUND = { requestId: 'first', agent: 'shop', tool: 'refund', context: {} };

test('a repeated request or decision runs nothing twice, and invalid arguments run nothing', async () => {
  const { agent, refunds } = await createShopAgent();
  const api = createApiClient({ agents: [agent] });
  const [{ approval }, repeated] = await Promise.all(
    [1, 2].map(() => api('tools/call', { ...REFUND, arguments: { amount: 48 } })),
  );
  expect([repeated.approval, refunds]).toEqual([approval, []]);
  const decision = { requestId: 'first', approvalId: approval.id, approved: true };
  expect(await Promise.all([1, 2].map(() => api('tools/call/decision', decision)))).toMatchObject([
    { result: { content: 'Refund 1' } },
    { status: 409, code: 'not_pending' },
  ]);
  expect(await api('tools/call', { ...REFUND, requestId: 'second', arguments: {} })).toMatchObject({
    result: { isError: true, content: expect.stringMatching(/required property 'amount'/) },
  });
  expect(refunds).toEqual([48]);
  expect((await agent.sessions()).sessions).toEqual([]);
});

test("a sub-agent's approval is confirmed too, and only its model calls count as spending", async () => {
  const send = tool({
    name: 'send',
    description: 'Sends',
    inputSchema: Type.Object({}),
    needsApproval: true,
    execute: () => 'ok',
  });
  const usage = { inputTokens: 10, outputTokens: 5 };
  const provider = scripted([
    { toolCalls: [{ name: 'send' }], usage },
    { text: 'Sent', usage },
  ]);
  const mailer = Agent.builder().name('mailer').provider(provider).tool(send).build();
  const agent = Agent.builder()
    .name('shop')
    .provider(scripted([]))
    .tool(mailer.asTool({ name: 'mail', description: 'Mails' }))
    .build();
  const api = createApiClient({ agents: [agent] });
  const { approval } = await api('tools/call', { ...REFUND, tool: 'mail', arguments: { prompt: 'Go' } });
  expect(approval.call.name).toBe('send');
  expect(
    await api('tools/call/decision', { requestId: 'first', approvalId: approval.id, approved: true }),
  ).toMatchObject({
    result: { content: 'Sent' },
    usage: { totalTokens: 30 },
  });
  await vi.waitFor(async () => {
    expect((await api('spending')).agents).toMatchObject([
      { name: 'mailer', calls: 2, nanoUsd: 0, unpricedTokens: 30 },
    ]);
  }, 30_000);
});
