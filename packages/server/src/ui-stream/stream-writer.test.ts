import * as ai7 from 'ai';
import * as ai6 from 'ai6';
import { Agent, toolResult } from 'keelson';
import { scripted } from 'keelson/testing';
import { describe, expect, test } from 'vitest';
import {
  createAmountTool,
  createCallStep,
  createPausingProvider,
  expectChat,
  startCluster,
  waitUntil,
} from '../../test/support.ts';

const findPart = (chat, type) => chat.lastMessage.parts.find((part) => part.type === type);

describe.each([
  ['ai 7', ai7],
  ['ai 6', ai6],
])('%s', (_, sdk) => {
  test('shows a handoff, and the target answers later turns on any server', async () => {
    const billing = Agent.builder()
      .name('billing')
      .provider(scripted(['Billing here.', 'Still billing.']))
      .build();
    const { customer } = await startCluster([createCallStep('transfer_to_billing')], {
      build: (builder) => builder.handoff(billing),
    });
    const chat = customer.openChat(sdk);
    for (const text of ['Refund', 'More']) await chat.sendMessage({ text });
    await expectChat(sdk, customer, chat, [
      'user: Refund',
      expect.stringMatching(/^tool-transfer_to_billing output-available/),
      'data-handoff',
      'assistant: Billing here.',
      'user: More',
      'assistant: Still billing.',
    ]);
    expect(chat.messages[1].parts.find(({ type }) => type === 'data-handoff').data).toEqual({ agentName: 'billing' });
  });

  test('shows distinct sources, and only an http(s) URL as a link', async () => {
    const page = { url: 'https://example.com/a', title: 'A', text: 'Passage' };
    const sources = [page, { documentId: 'faq-1' }, { url: 'javascript:alert(1)' }, page];
    const search = createAmountTool('search', () => toolResult({ content: 'found', sources }));
    const { customer } = await startCluster([createCallStep('search'), 'See A.'], {
      build: (builder) => builder.tool(search),
    });
    const chat = customer.openChat(sdk);
    await chat.sendMessage({ text: 'Find' });
    for (const { parts } of [chat.lastMessage, (await customer.loadHistory())[1]]) {
      expect(parts.filter(({ sourceId }) => sourceId)).toMatchObject([
        { type: 'source-url', url: page.url, title: 'A', providerMetadata: { keelson: { text: 'Passage' } } },
        { type: 'source-document', title: 'faq-1' },
        { type: 'source-document' },
      ]);
    }
  });

  test('shows arguments while they stream, and closes a call whose response fails', async () => {
    const release = Promise.withResolvers();
    const provider = {
      ...createPausingProvider(),
      async complete(_request, { onDelta }) {
        onDelta({ type: 'tool-input-delta', toolCallId: 'x', name: 'pay', text: '{"amount":12,' });
        await release.promise;
      },
    };
    const { customer } = await startCluster(provider, {
      build: (builder) => builder.tool(createAmountTool('pay', () => 'paid')),
    });
    const chat = customer.openChat(sdk);
    const sent = chat.sendMessage({ text: 'Pay' });
    await waitUntil(() => chat.lastMessage && findPart(chat, 'tool-pay')?.input?.amount === 12);
    expect(findPart(chat, 'tool-pay').state).toBe('input-streaming');
    release.reject(new Error('down'));
    await sent;
    expect(findPart(chat, 'tool-pay').errorText).toBe('The tool was not run.');
  });

  test('shows the progress of a tool and the activity of a sub-agent, also to a page that rejoins', async () => {
    const [toolRelease, textRelease] = [Promise.withResolvers(), Promise.withResolvers()];
    const exportData = createAmountTool('export', (_input, { onProgress }) => {
      onProgress({ percent: 50 });
      return toolRelease.promise;
    });
    const researcher = Agent.builder()
      .provider(createPausingProvider('Reading', textRelease, ' done.'))
      .build();
    const tools = [exportData, researcher.asTool({ name: 'research', description: 'Researches' })];
    const toolCalls = [
      { name: 'export', id: 'e' },
      { name: 'research', id: 'r', arguments: { prompt: 'Go' } },
    ];
    const { customer } = await startCluster([{ toolCalls }, 'Done.'], { build: (builder) => builder.tools(tools) });
    const waitForActivity = async (page) => {
      await waitUntil(() => page.lastMessage && findPart(page, 'data-progress') && findPart(page, 'data-subagent'));
      expect([findPart(page, 'data-progress').data, findPart(page, 'data-subagent').data]).toEqual([
        { toolCallId: 'e', progress: { percent: 50 } },
        { toolCallId: 'r', text: 'Reading' },
      ]);
    };
    const pages = [customer.openChat(sdk), customer.openChat(sdk), customer.openChat(sdk)];
    const requests = [];
    for (const page of pages) {
      requests.push(requests.length === 0 ? page.sendMessage({ text: 'Go' }) : page.resumeStream());
      await waitForActivity(page);
    }
    toolRelease.resolve('ok');
    textRelease.resolve();
    await Promise.all(requests);
    expect(pages.map((page) => findPart(page, 'tool-research').output)).toEqual(Array(3).fill('Reading done.'));
  });
});
