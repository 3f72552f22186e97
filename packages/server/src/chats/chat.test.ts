import * as ai7 from 'ai';
import * as ai6 from 'ai6';
import * as fc from 'fast-check';
import { inMemory, ProviderError } from 'keelson';
import { scripted } from 'keelson/testing';
import { describe, expect, test, vi } from 'vitest';
import {
  createAmountTool,
  createCallStep,
  createPausingProvider,
  formatParts,
  startServer,
} from '../../test/support.ts';

describe.each([
  ['ai 7', ai7],
  ['ai 6', ai6],
])('%s', (_, sdk) => {
  test('shows reasoning, calls, results and text, as the history does', async () => {
    const script = [
      { reasoning: 'Look it up.', text: 'One moment.', ...createCallStep('order') },
      'It has shipped.',
      'Bye.',
    ];
    const { customer, errors } = await startServer(script, {
      build: (builder) =>
        builder
          .tool(createAmountTool('order', () => ({ shipped: true })))
          .hint({ name: 'h', advise: () => 'secret hint' }),
    });
    const chat = customer.openChat(sdk);
    await chat.sendMessage({ text: 'Where is it?' });
    await chat.sendMessage({ text: 'Thanks' });
    expect(formatParts(chat.messages)).toEqual([
      'user: Where is it?',
      'reasoning: Look it up.',
      'assistant: One moment.',
      'tool-order output-available {"shipped":true}',
      'assistant: It has shipped.',
      'user: Thanks',
      'assistant: Bye.',
    ]);
    const history = await sdk.validateUIMessages({ messages: await customer.loadHistory() });
    expect(formatParts(history)).toEqual(formatParts(chat.messages));
    expect([history[3].id, chat.status, errors]).toEqual([chat.messages[3].id, 'ready', []]);
  });

  test('builds the same message from any stream as from the history, with distinct call ids', async () => {
    const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n\n', 'data: ', '"', '😀', '\ud83d', '\u2028', '\0') });
    const calls = fc.array(fc.record({ name: fc.constantFrom('ok', 'bad', 'gated'), id: fc.constantFrom('x', 'y') }), {
      maxLength: 3,
    });
    const step = fc.record({ text, reasoning: text, toolCalls: calls });
    const steps = fc.array(
      step.filter(({ text, toolCalls }) => text.trim() !== '' || toolCalls.length > 0),
      { maxLength: 4 },
    );
    let remainingSteps = [];
    const tools = [
      createAmountTool('ok', () => [1]),
      createAmountTool('bad', () => Promise.reject(new Error('no'))),
      createAmountTool('gated', () => 1, { needsApproval: true }),
    ];
    const { customer } = await startServer(() => remainingSteps.shift() ?? 'done', {
      build: (builder) => builder.tools(tools),
    });
    const getComparableParts = ({ parts }) =>
      parts.map((p) => [p.type, p.text, p.state, p.toolCallId, p.output, p.approval]);
    let chatCount = 0;
    const property = fc.property(steps, async (script) => {
      remainingSteps = [...script];
      const chat = customer.openChat(sdk, { id: `chat-${chatCount++}` });
      await chat.sendMessage({ text: 'Go' });
      expect(chat.error).toBeUndefined();
      expect(getComparableParts(chat.lastMessage)).toEqual(
        getComparableParts((await customer.loadHistory(chat.id))[1]),
      );
      const ids = chat.lastMessage.parts.flatMap((part) => part.toolCallId ?? []);
      expect(new Set(ids).size).toBe(ids.length);
    });
    await fc.assert(property, { numRuns: 40 });
  });

  test('sends files, and returns them in the history', async () => {
    const { customer, model } = await startServer(['Seen.']);
    const file = { type: 'file', mediaType: 'image/png', url: 'data:image/png;base64,AAAA', filename: 'a.png' };
    await customer.openChat(sdk).sendMessage({ text: 'Look', files: [file] });
    expect(model.requests[0].messages[0].content[0]).toMatchObject({ type: 'image', data: 'AAAA' });
    expect((await customer.loadHistory())[0].parts).toEqual([file, { type: 'text', text: 'Look' }]);
  });

  describe('a reload during a run', () => {
    const expectedLines = ['user: Hi', 'tool-order output-available "ok"', 'assistant: Half and half.'];
    async function startAndReload() {
      const release = Promise.withResolvers();
      const [first, second] = [
        scripted([createCallStep('order')]),
        createPausingProvider('Half ', release, 'and half.'),
      ];
      const complete = (request, options) => (request.messages.length > 1 ? second : first).complete(request, options);
      const server = await startServer(
        { ...second, complete },
        { build: (builder) => builder.tool(createAmountTool('order', () => 'ok')) },
      );
      const originalChat = server.customer.openChat(sdk);
      void originalChat.sendMessage({ text: 'Hi' });
      await vi.waitUntil(() => formatParts(originalChat.messages).includes('assistant: Half '), 30_000);
      await originalChat.stop();
      return {
        ...server,
        release,
        originalChat,
        chat: server.customer.openChat(sdk, { messages: await server.customer.loadHistory() }),
      };
    }

    test('shows the complete message once', async () => {
      const { chat, release, customer } = await startAndReload();
      const resumed = chat.resumeStream();
      await vi.waitUntil(() => formatParts(chat.messages).includes('assistant: Half '), 30_000);
      release.resolve();
      await resumed;
      expect(formatParts(chat.messages)).toEqual(expectedLines);
      expect((await customer.get('/chat/c/stream')).status).toBe(204);
    });

    test('shows the message if the run ends between loading the history and resuming the stream', async () => {
      const { chat, release, agent } = await startAndReload();
      await new Promise((finished) => release.resolve(agent.on('finish', finished)));
      await chat.resumeStream();
      expect(formatParts(chat.messages)).toEqual(expectedLines);
    });

    test.each(['resumeStream', 'regenerate'])(
      'is not needed: %s() on the same page resumes the stream',
      async (method) => {
        const { originalChat, release } = await startAndReload();
        const resumed = originalChat[method]();
        await vi.waitUntil(() => originalChat.status === 'streaming', 30_000);
        release.resolve();
        await resumed;
        expect(formatParts(originalChat.messages)).toEqual(expectedLines);
      },
    );
  });

  test.each([
    ['a string that contains JSON', '{"id":1}'],
    ['an object', { id: 1 }],
  ])('shows %s as the tool returned it', async (_, output) => {
    const tools = [
      createAmountTool('read', () => output),
      createAmountTool('gated', () => output, { needsApproval: true }),
    ];
    const script = [{ toolCalls: [{ name: 'read' }, { name: 'gated' }] }, 'Waiting.', 'Done.'];
    const { customer } = await startServer(script, {
      build: (builder) => builder.tools(tools),
      canApprove: () => true,
    });
    const chat = customer.openChat(sdk);
    for (const text of ['Read', 'Well?']) await chat.sendMessage({ text });
    await chat.addToolApprovalResponse({ id: (await customer.listApprovals())[0].id, approved: true });
    await chat.sendMessage();
    for (const messages of [chat.messages, await customer.loadHistory()])
      expect(messages[1].parts.flatMap((part) => part.output ?? [])).toEqual([output, output]);
  });

  describe.each([
    ['the history', undefined],
    [
      'one message',
      ({ id, trigger, messageId, messages }) => ({ body: { id, trigger, messageId, message: messages.at(-1) } }),
    ],
  ])('with a transport that posts %s', (_, prepareSendMessagesRequest) => {
    /** Sends "A", then "B", whose request has `fault`. */
    async function startWithFault(fault) {
      const failures = fault === 'model' ? [new ProviderError('billing', 'No credit')] : [];
      const server = await startServer(['One.', ...failures, 'Two.']);
      let requestCount = 0;
      const transport = new sdk.DefaultChatTransport({
        api: `${server.baseUrl}/chat`,
        headers: { 'x-user': 'customer@north' },
        prepareSendMessagesRequest,
        async fetch(url, init) {
          if (++requestCount !== 2 || fault === 'model') return fetch(url, init);
          if (fault === 'response') await (await fetch(url, init)).text();
          throw new TypeError('offline');
        },
      });
      const chat = server.customer.openChat(sdk, { transport });
      for (const text of ['A', 'B']) await chat.sendMessage({ text });
      return { ...server, chat };
    }

    test.each(['request', 'response', 'model'])(
      'sendMessage() stores a message once after a %s fault',
      async (fault) => {
        const { chat, customer } = await startWithFault(fault);
        await chat.sendMessage();
        for (const messages of [chat.messages, await customer.loadHistory()])
          expect(formatParts(messages)).toEqual(['user: A', 'assistant: One.', 'user: B', 'assistant: Two.']);
      },
    );

    test.each([0, 2])('an edit of the stored message at index %i is not a resubmission', async (index) => {
      const { chat, customer } = await startWithFault('model');
      await chat.sendMessage({ text: 'C', messageId: chat.messages[index].id });
      expect(formatParts(await customer.loadHistory()).slice(index)).toEqual(['user: C', 'assistant: Two.']);
    });
  });

  describe('regenerate()', () => {
    test('shows the response that another server finishes', async () => {
      const [release, memory] = [Promise.withResolvers(), inMemory()];
      const build = (builder) => builder.memory(memory);
      const [first, second] = [await startServer([() => release.promise], { build }), await startServer([], { build })];
      const firstChat = first.customer.openChat(sdk);
      const sent = firstChat.sendMessage({ text: 'Hi' });
      await vi.waitUntil(() => first.model.requests.length, 30_000);
      const chat = second.customer.openChat(sdk, { messages: firstChat.messages.slice(0, 1) });
      const readLog = vi.spyOn(memory, 'messages');
      const regenerated = chat.regenerate();
      await vi.waitUntil(() => readLog.mock.calls.length, 30_000);
      release.resolve('Hello.');
      await Promise.all([sent, regenerated]);
      expect(formatParts(chat.messages)).toEqual(['user: Hi', 'assistant: Hello.']);
    });

    const providerError = new ProviderError('authentication', 'Key sk-secret was refused');

    test.each([false, true])('resumes after a failure without repeating a tool (reloaded: %s)', async (isReloaded) => {
      const pay = vi.fn(() => 'paid');
      const { customer, errors } = await startServer(
        [createCallStep('pay'), { text: 'Almo', error: providerError }, 'Paid.'],
        {
          build: (builder) => builder.tool(createAmountTool('pay', pay)),
        },
      );
      let chat = customer.openChat(sdk);
      await chat.sendMessage({ text: 'Pay' });
      expect([chat.error.message, errors[0].code]).toEqual([
        'Something went wrong. Please try again.',
        'authentication',
      ]);
      if (isReloaded) chat = customer.openChat(sdk, { messages: await customer.loadHistory() });
      await chat.regenerate();
      expect(formatParts(chat.messages)).toEqual(['user: Pay', 'tool-pay output-available "paid"', 'assistant: Paid.']);
      expect(formatParts(await customer.loadHistory())).toEqual(formatParts(chat.messages));
      expect(pay).toHaveBeenCalledOnce();
    });

    test('sends a message that was never stored, even if it repeats the one before', async () => {
      const verdicts = ['allow', 'deny', 'allow'];
      const guard = { name: 'rule-17', on: ['input'], check: () => ({ type: verdicts.shift() }) };
      const { customer } = await startServer(['One.', 'Two.'], { build: (builder) => builder.guard(guard) });
      const chat = customer.openChat(sdk);
      await chat.sendMessage({ text: 'Yes' });
      await chat.sendMessage({ text: 'Yes' });
      expect(chat.error.message).toBe('That is not allowed here.');
      await chat.regenerate();
      expect(formatParts(chat.messages)).toEqual(['user: Yes', 'assistant: One.', 'user: Yes', 'assistant: Two.']);
    });
  });
});
