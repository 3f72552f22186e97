import * as ai7 from 'ai';
import * as ai6 from 'ai6';
import { inMemory, ProviderError } from 'keelson';
import { chatSessionId } from 'keelson/server';
import { scripted } from 'keelson/testing';
import { describe, expect, test, vi } from 'vitest';
import {
  createAmountTool,
  createCallStep,
  createChatBody,
  createPausingProvider,
  expectChat,
  formatParts,
  joinTextDeltas,
  readChunks,
  startCluster,
  startServer,
  waitForLine,
  waitUntil,
} from '../../test/support.ts';

/** Replies with the user messages, and the index of the request. */
const createPromptLister =
  (index = 0) =>
  ({ messages }) =>
    `${messages.flatMap(({ role, content }) => (role === 'user' ? content : [])).join('')}${index++}`;
const getFailureCodes = (messages) => messages.flatMap(({ metadata }) => metadata?.keelson.failure.code ?? []);

describe.each([
  ['ai 7', ai7],
  ['ai 6', ai6],
])('%s', (_, sdk) => {
  describe.each([false, true])('reloaded: %s', (isReloaded) => {
    test.each([
      [
        'regenerates the last reply',
        (chat) => chat.regenerate(),
        ['user: A', 'assistant: A0', 'user: B', 'assistant: AB2'],
      ],
      [
        'regenerates an earlier reply',
        (chat) => chat.regenerate({ messageId: chat.messages[1].id }),
        ['user: A', 'assistant: A2'],
      ],
      [
        'edits the first message',
        (chat) => chat.sendMessage({ text: 'C', messageId: chat.messages[0].id }),
        ['user: C', 'assistant: C2'],
      ],
      [
        'edits the last message',
        (chat) => chat.sendMessage({ text: 'C', messageId: chat.messages[2].id }),
        ['user: A', 'assistant: A0', 'user: C', 'assistant: AC2'],
      ],
    ])('%s, and the chat continues on the fork', async (_, rewrite, lines) => {
      const { customer, handler, errors } = await startCluster(createPromptLister());
      let chat = customer.openChat(sdk);
      for (const text of ['A', 'B']) await chat.sendMessage({ text });
      await customer.listChats();
      if (isReloaded) chat = customer.openChat(sdk, { messages: await customer.loadHistory() });
      await rewrite(chat);
      await chat.sendMessage({ text: 'D' });
      await expectChat(sdk, customer, chat, [...lines, 'user: D', lines.at(-1).replace('2', 'D3')]);
      expect([await customer.listChats(), errors]).toMatchObject([[{ id: 'c', title: lines[0].slice(-1) }], []]);
      expect(await (await handler.getSession('customer@north', 'c')).messages()).toHaveLength(lines.length + 2);
    });
  });

  test('an edit keeps the earlier decisions, and withdraws the approvals of the replaced turn', async () => {
    const refund = vi.fn(() => 'paid');
    const build = (builder) => builder.tool(createAmountTool('refund', refund, { needsApproval: true }));
    const script = [createCallStep('refund'), 'Sorry.', createCallStep('refund'), 'Fine.'];
    const { customer, manager } = await startCluster(script, { build, canApprove: () => true });
    await customer.say('One');
    await manager.post(`/approvals/${(await manager.listApprovals())[0].id}`, { approved: false, reason: 'Too late' });
    await customer.say('Two');
    const [{ id }] = await manager.listApprovals();
    const chat = customer.openChat(sdk, { messages: await customer.loadHistory() });
    await chat.sendMessage({ text: 'Never mind', messageId: chat.messages[2].id });
    await expectChat(sdk, customer, chat, [
      'user: One',
      'tool-refund output-denied',
      'assistant: Sorry.',
      'user: Never mind',
      'assistant: Fine.',
    ]);
    expect([
      await manager.listApprovals(),
      (await manager.post(`/approvals/${id}`, { approved: true })).status,
      refund.mock.calls,
    ]).toEqual([[], 404, []]);
  });

  test('a regeneration keeps the result of an earlier call that was approved during the replaced turn', async () => {
    const refund = vi.fn(() => 'paid');
    const build = (builder) => builder.tool(createAmountTool('refund', refund, { needsApproval: true }));
    const script = [createCallStep('refund'), 'Hello.', 'Paid.', 'Hi.'];
    const { customer, manager } = await startCluster(script, { build, canApprove: () => true });
    for (const text of ['One', 'Two']) await customer.say(text);
    await manager.post(`/approvals/${(await manager.listApprovals())[0].id}`, { approved: true });
    const chat = customer.openChat(sdk, { messages: await customer.loadHistory() });
    await chat.regenerate();
    await expectChat(sdk, customer, chat, [
      'user: One',
      'tool-refund output-available "paid"',
      'user: Two',
      'assistant: Hi.',
    ]);
    expect(refund).toHaveBeenCalledOnce();
  });

  test('each server rejoins a run, and another server stops it', async () => {
    const release = Promise.withResolvers();
    const { customer, errors } = await startCluster(createPausingProvider('Half ', release, 'done.'));
    const pages = [customer.openChat(sdk)];
    const requests = [pages[0].sendMessage({ text: 'Hi' })];
    await waitForLine(pages[0], 'assistant: Half ');
    const messages = await customer.loadHistory();
    for (const page of [customer.openChat(sdk, { messages }), customer.openChat(sdk, { messages })]) {
      pages.push(page);
      requests.push(page.resumeStream());
      await waitForLine(page, 'assistant: Half ');
    }
    await customer.listChats();
    expect(await (await customer.post('/chat/c/stop')).json()).toEqual({ stopped: true });
    const history = await sdk.validateUIMessages({ messages: await customer.loadHistory() });
    await Promise.all(requests);
    expect([history, ...pages.map((page) => page.messages)].map(getFailureCodes)).toEqual(Array(4).fill(['stopped']));
    release.resolve();
    await pages[1].regenerate();
    await expectChat(sdk, customer, pages[1], ['user: Hi', 'assistant: Half done.']);
    expect([getFailureCodes(await customer.loadHistory()), errors]).toEqual([[], []]);
  });

  test.each(['guard', 'system', 'provider'])('a turn that the %s prevents leaves the chat unchanged', async (cause) => {
    let isFailing = false;
    const throwIfFailing = (source) => {
      if (isFailing && source === cause) throw new Error(`The ${source} failed.`);
    };
    const check = () => ({ type: isFailing && cause === 'guard' ? 'deny' : 'allow' });
    const build = (builder) =>
      builder
        .tool(createAmountTool('refund', () => 'paid', { needsApproval: true }))
        .guard({ name: 'g', on: ['input'], check })
        .system(() => throwIfFailing('system') ?? 'Help.');
    const provider = {
      ...scripted(['One.', createCallStep('refund'), 'Paid.']),
      check: () => throwIfFailing('provider'),
    };
    const { customer, manager, agent } = await startCluster(provider, { build, canApprove: () => true });
    for (const text of ['A', 'B']) await customer.say(text);
    const [messages, approvals] = [await customer.loadHistory(), await manager.listApprovals()];
    isFailing = true;
    for (const rewrite of [
      (chat) => chat.sendMessage({ text: 'C', messageId: messages[0].id }),
      (chat) => chat.regenerate(),
    ]) {
      const chat = customer.openChat(sdk, { messages });
      await rewrite(chat);
      expect(chat.error.message).toMatch(cause === 'guard' ? 'not allowed' : 'went wrong');
      expect([await customer.loadHistory(), await manager.listApprovals()]).toEqual([messages, approvals]);
    }
    expect((await agent.sessions()).sessions).toHaveLength(1);
    isFailing = false;
    await manager.post(`/approvals/${approvals[0].id}`, { approved: true });
    expect(formatParts(await customer.loadHistory()).at(-1)).toBe('assistant: Paid.');
  });

  test('a resubmitted message that a guard rewrote resumes its turn, and an edit of it forks', async () => {
    const pay = vi.fn(() => 'paid');
    const check = vi.fn(({ text }) => ({ type: 'rewrite', text: text.replace(/\d+/, '#') }));
    const script = [createCallStep('pay'), new ProviderError('billing', 'No credit'), 'Paid.', 'Canceled.'];
    const { customer } = await startCluster(script, {
      build: (builder) => builder.tool(createAmountTool('pay', pay)).guard({ name: 'g', on: ['input'], check }),
    });
    const sent = customer.openChat(sdk);
    await sent.sendMessage({ text: 'PIN 1234' });
    const chat = customer.openChat(sdk, { messages: sent.messages.slice(0, 1) });
    await chat.sendMessage();
    const lines = ['tool-pay output-available "paid"', 'assistant: Paid.'];
    expect([formatParts(chat.messages), chat.error]).toEqual([['user: PIN 1234', ...lines], undefined]);
    expect(formatParts(await customer.loadHistory())).toEqual(['user: PIN #', ...lines]);
    await chat.sendMessage({ text: 'Cancel 1234', messageId: chat.messages[0].id });
    expect(formatParts(await customer.loadHistory())).toEqual(['user: Cancel #', 'assistant: Canceled.']);
    expect([pay.mock.calls.length, check.mock.calls.length]).toEqual([1, 3]);
  });

  test('an edit fails if an earlier call is approved while its input guard runs', async () => {
    const verdict = Promise.withResolvers();
    const check = vi.fn(({ text }) => (text === 'C' ? verdict.promise : { type: 'allow' }));
    const build = (builder) =>
      builder
        .tool(createAmountTool('refund', () => 'paid', { needsApproval: true }))
        .guard({ name: 'g', on: ['input'], check });
    const { customer, manager } = await startCluster([createCallStep('refund'), 'Hello.', 'Paid.'], {
      build,
      canApprove: () => true,
    });
    for (const text of ['A', 'B']) await customer.say(text);
    const chat = customer.openChat(sdk, { messages: await customer.loadHistory() });
    const editing = chat.sendMessage({ text: 'C', messageId: chat.messages[2].id });
    await waitUntil(() => check.mock.calls.length === 3);
    await manager.post(`/approvals/${(await manager.listApprovals())[0].id}`, { approved: true });
    const history = await customer.loadHistory();
    verdict.resolve({ type: 'allow' });
    await editing;
    expect(chat.error.message).toMatch('changed by another request');
    expect(await customer.loadHistory()).toEqual(history);
  });

  test('an edit stops the run that it replaces', async () => {
    const { customer } = await startCluster([{ text: 'Never sent.', delayMs: 600_000 }, 'Edited.']);
    const response = await customer.post('/chat', createChatBody('Hi'));
    await waitUntil(async () => (await customer.loadHistory()).length);
    const chat = customer.openChat(sdk, { messages: await customer.loadHistory() });
    await chat.sendMessage({ text: 'Hello', messageId: chat.messages[0].id });
    await expectChat(sdk, customer, chat, ['user: Hello', 'assistant: Edited.']);
    expect((await readChunks(response)).at(-1)).toEqual({ type: 'abort' });
  });
});

test('a failed reply stays explained, without the text of its error', async () => {
  const { customer } = await startCluster([new ProviderError('billing', 'secret'), 'Fine.']);
  for (const text of ['A', 'B']) await customer.say(text);
  expect((await customer.loadHistory()).map(({ metadata }) => metadata?.keelson.failure)).toEqual([
    undefined,
    { code: 'failed', text: 'Something went wrong. Please try again.' },
    undefined,
    undefined,
  ]);
});

test('a repeated message id repeats no work, on any server, during its turn and after later ones', async () => {
  const release = Promise.withResolvers();
  const pay = vi.fn(() => release.promise);
  const { customer } = await startCluster([createCallStep('pay'), 'Paid.', 'Bye.'], {
    build: (builder) => builder.tool(createAmountTool('pay', pay)),
  });
  const postPayment = () => customer.post('/chat', createChatBody('Pay'));
  const responses = await Promise.all([postPayment(), postPayment(), postPayment()]);
  await waitUntil(() => pay.mock.calls.length);
  responses.push(await postPayment());
  release.resolve('ok');
  const streams = await Promise.all(responses.map(readChunks));
  await customer.say('Thanks');
  streams.push(await customer.say('Pay'));
  expect(streams.map((chunks) => [chunks[0].messageId, joinTextDeltas(chunks)])).toEqual(
    Array(5).fill(['keelson-reply-1', 'Paid.']),
  );
  expect([pay.mock.calls.length, (await customer.loadHistory()).length]).toEqual([1, 4]);
});

test('of two concurrent regenerations, one produces the reply', async () => {
  const release = Promise.withResolvers();
  const { customer, model } = await startCluster(['One.', () => release.promise]);
  await customer.say('Hi');
  const body = { ...createChatBody('Hi'), trigger: 'regenerate-message' };
  const responses = await Promise.all([customer.post('/chat', body), customer.post('/chat', body)]);
  release.resolve('Two.');
  await Promise.all(responses.map(readChunks));
  expect([formatParts(await customer.loadHistory()), model.requests.length]).toEqual([
    ['user: Hi', 'assistant: Two.'],
    2,
  ]);
});

describe('a message that is sent to another server during a run', () => {
  async function sendDuringRun(whenBusy) {
    const release = Promise.withResolvers();
    const memory = inMemory();
    const swap = vi.spyOn(memory, 'swap');
    const wait = vi.fn(() => release.promise);
    const server = await startCluster([createCallStep('wait'), 'One.', 'Two.'], {
      memory,
      whenBusy,
      build: (builder) => builder.tool(createAmountTool('wait', wait)),
    });
    const responses = [await server.customer.post('/chat', createChatBody('First'))];
    await waitUntil(() => wait.mock.calls.length);
    responses.push(await server.customer.post('/chat', createChatBody('Second')));
    const streams = responses.map(readChunks);
    await (whenBusy === 'reject' ? streams[1] : waitUntil(() => JSON.stringify(swap.mock.calls).includes('Second')));
    return { ...server, release: () => release.resolve('ok'), streams: Promise.all(streams) };
  }
  const FIRST_LINES = ['user: First', 'tool-wait output-available "ok"'];

  test.each([
    ['queue', ['One.', 'Two.'], ['assistant: One.', 'user: Second', 'assistant: Two.']],
    ['steer', ['', 'One.'], ['user: Second', 'assistant: One.']],
  ])('is answered with whenBusy: %s', async (whenBusy, texts, lines) => {
    const { customer, release, streams } = await sendDuringRun(whenBusy);
    release();
    expect((await streams).map((chunks) => [chunks[0].messageId, joinTextDeltas(chunks), chunks.at(-1).type])).toEqual(
      texts.map((text, index) => [`keelson-reply-${index + 1}`, text, 'finish']),
    );
    expect(formatParts(await customer.loadHistory())).toEqual([...FIRST_LINES, ...lines]);
  });

  test('is refused with whenBusy: reject', async () => {
    const { customer, release, streams, errors } = await sendDuringRun('reject');
    release();
    expect([(await streams)[1], errors]).toEqual([
      [{ type: 'error', errorText: expect.stringMatching(/not finished/) }],
      [],
    ]);
    expect(formatParts(await customer.loadHistory())).toEqual([...FIRST_LINES, 'assistant: One.']);
  });

  test.each(['queue', 'steer'])('is canceled by a stop with whenBusy: %s', async (whenBusy) => {
    const { customer, streams } = await sendDuringRun(whenBusy);
    await customer.post('/chat/c/stop');
    expect((await streams).map((chunks) => chunks.at(-1).type)).toEqual(['abort', 'abort']);
    await customer.say('Third');
    expect(formatParts(await customer.loadHistory()).filter((line) => line.startsWith('user'))).toEqual([
      'user: First',
      'user: Third',
    ]);
  });
});

test('a reply whose process died is explained, and regenerate() resumes it', async () => {
  const memory = inMemory();
  let isDead = false;
  const dyingStore = Object.fromEntries(
    Object.entries(memory).map(([name, method]) => [
      name,
      (...args) => (isDead ? new Promise(() => {}) : method(...args)),
    ]),
  );
  const pay = vi.fn(() => 'paid');
  const build = (builder) => builder.tool(createAmountTool('pay', pay));
  const dying = await startServer([createCallStep('pay'), () => new Promise(() => (isDead = true))], {
    build,
    stores: [dyingStore],
  });
  const { customer } = await startServer(['Paid.'], { build, stores: [memory] });
  await dying.customer.post('/chat', createChatBody('Pay'));
  await waitUntil(() => isDead);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000, shouldAdvanceTime: true });
  const chat = customer.openChat(ai7, { messages: await customer.loadHistory() });
  await chat.resumeStream();
  expect([chat.messages, await customer.loadHistory()].map(getFailureCodes)).toEqual([
    ['interrupted'],
    ['interrupted'],
  ]);
  await chat.regenerate().finally(() => vi.useRealTimers());
  await expectChat(ai7, customer, chat, ['user: Pay', 'tool-pay output-available "paid"', 'assistant: Paid.']);
  expect(pay).toHaveBeenCalledOnce();
});

test('an idle page hears of a run that another server or the application starts', async () => {
  const releases = [Promise.withResolvers(), Promise.withResolvers()];
  const { customer, agent } = await startCluster(
    releases.map(
      ({ promise }) =>
        () =>
          promise,
    ),
  );
  const reader = (await customer.get('/chat/c/updates')).body.pipeThrough(new TextDecoderStream()).getReader();
  const readUpdate = async () => JSON.parse((await reader.read()).value.slice('data: '.length)).running;
  expect(await readUpdate()).toBe(false);
  for (const startRun of [
    () => customer.say('Hi'),
    () => agent.session(chatSessionId('customer@north', 'c')).say('Reminder'),
  ]) {
    const run = startRun();
    expect(await readUpdate()).toBe(true);
    const resumed = await customer.get('/chat/c/stream');
    releases.shift().resolve('Reply.');
    await run;
    expect([await readUpdate(), joinTextDeltas(await readChunks(resumed))]).toEqual([false, 'Reply.']);
  }
  await reader.cancel();
});
