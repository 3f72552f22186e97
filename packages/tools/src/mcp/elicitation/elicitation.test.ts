import { randomUUID } from 'node:crypto';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { sessionScope, toolResult } from 'keelson';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createInputRequiredServer, createLegacyServer, PAYMENT_URL } from '../../../test/eliciting-server.mjs';
import { createScriptConfig, startRawHttpServer } from '../../../test/mcp.ts';
import { createApplication } from '../../../test/mcp-agent.ts';
import { startServer } from '../../../test/support.ts';

const DECLINE = toolResult({ content: 'Not today.', isError: true });
const SEAT = { action: 'accept', content: { seat: '7C', meal: 'pasta' } };
const parseReply = ({ finalResponse }) => JSON.parse(finalResponse.split('\n').at(-1).replace('Result: ', ''));

/** `restart()` returns the user of another process that has the same store. */
function connect(server, options) {
  const config = { web: server };
  const application = createApplication(config, options);
  const restart = () => createApplication(config, { ...options, store: application.store }).getUser('ada');
  return { ...application, restart, ada: application.getUser('ada') };
}

async function startLegacyServer() {
  const state = { startCount: 0 };
  const transports = new Map();
  const { url } = await startServer(async (request, response) => {
    let transport = transports.get(request.headers['mcp-session-id']);
    if (!transport) {
      const onsessioninitialized = (id) => transports.set(id, transport);
      transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized });
      await createLegacyServer(state).connect(transport);
    }
    await transport.handleRequest(request, response);
  });
  return Object.assign(state, { config: { url } });
}

async function startModernServer() {
  const handler = createMcpHandler(createInputRequiredServer, { legacy: 'reject' });
  onTestFinished(() => handler.close());
  return { url: (await startServer(toNodeHandler(handler))).url };
}

describe('the 2026-07-28 protocol', () => {
  test('a form is answered in another process, with its defaults and the state of the server', async () => {
    const { ada, restart } = connect(await startModernServer());
    const [request] = (await ada.call('web__book')).inputRequests;
    expect(request.prompt).toMatchObject({
      type: 'form',
      message: 'web: Which seat on A1?',
      schema: { required: ['seat'] },
    });
    await expect(restart().submit(request, { seat: {} })).rejects.toMatchObject({ code: 'invalid_input' });
    expect(parseReply(await restart().submit(request, { seat: '7C', extra: 1 }))).toEqual({
      state: 'round-1',
      seat: SEAT,
    });
  });

  test('several questions are a link and then one form, and no answer is stored', async () => {
    const { ada, store, restart } = connect(await startModernServer());
    const [link] = (await ada.call('web__trip')).inputRequests;
    expect(link.prompt).toEqual({ type: 'url', message: 'web: Pay here.', url: PAYMENT_URL });
    const [form] = (await restart().submit(link)).inputRequests;
    expect(form.prompt.schema.required).toEqual(['1.seat', '2.seat']);
    expect(parseReply(await restart().submit(form, { '1.seat': '7C', '2.seat': '9F', '2.meal': 'rice' }))).toEqual({
      state: 'round-1',
      out: SEAT,
      pay: { action: 'accept' },
      back: { action: 'accept', content: { seat: '9F', meal: 'rice' } },
    });
    expect(JSON.stringify(await store.list(sessionScope('ada')))).not.toContain('rice');
  });

  test('the server hears of a decline, and the model of its reason', async () => {
    const { ada } = connect(await startModernServer());
    const result = await ada.submit((await ada.call('web__book')).inputRequests[0], DECLINE);
    expect(result.finalResponse).toContain('Not today.');
    expect(parseReply(result).seat).toEqual({ action: 'decline' });
  });

  test('a round without a question needs no person, and a one-off run cancels a bounded number of questions', async () => {
    const { ada, agent } = connect(await startModernServer());
    expect(parseReply(await ada.call('web__poll'))).toEqual({ state: 'round-1' });
    const execute = (name) => agent.execute(`[["${name}"]]`, { context: { userId: 'ada' } });
    expect(parseReply(await execute('web__book')).seat).toEqual({ action: 'cancel' });
    expect((await execute('web__insist')).finalResponse).toMatch(/after 10 rounds.*only a session/);
  });

  test('reading a resource can ask too', async () => {
    const { ada } = connect(await startModernServer());
    const [request] = (await ada.call(['web__read_resource', { uri: 'seat:map' }])).inputRequests;
    expect(parseReply(await ada.submit(request, { seat: '7C' })).seat).toEqual(SEAT);
  });

  test.each([
    [{ method: 'elicitation/create', params: { mode: 'url', message: 'Open', url: 'file:///a' } }, 'http or https'],
    [{ method: 'elicitation/create', params: { message: 'Fill' } }, 'requestedSchema'],
    [
      {
        method: 'elicitation/create',
        params: { message: 'Fill', requestedSchema: { properties: { a: { type: 'text' } } } },
      },
      'invalid elicitation',
    ],
    [{ method: 'roots/list' }, 'not supported'],
  ])('the request %j is an error result', async (request, expectedText) => {
    const { ada } = connect({ url: (await startRawHttpServer('modern')).url });
    const members = `"result":${JSON.stringify({ resultType: 'input_required', inputRequests: { request } })}`;
    expect((await ada.call(['web__verbatim', { members }])).finalResponse).toContain(expectedText);
  });
});

test.each([startModernServer, async () => (await startLegacyServer()).config])(
  'a server that asks again after every decline is stopped (%#)',
  async (startMcpServer) => {
    const { ada } = connect(await startMcpServer());
    let result = await ada.call('web__insist');
    for (let count = 0; count < 3; count++) result = await ada.submit(result.inputRequests[0], DECLINE);
    expect(result.finalResponse).toMatch(/after 10 rounds.*Not today/);
  },
);

describe('the legacy protocol', () => {
  test('a live call continues through several questions, and its timeout does not run meanwhile', async () => {
    const server = await startLegacyServer();
    const { ada } = connect(server.config, { timeoutMs: 30_000 });
    await ada.listToolNames();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const [link] = (await ada.call('web__pay')).inputRequests;
    await vi.advanceTimersByTimeAsync(31_000);
    const [form] = (await ada.submit(link)).inputRequests;
    expect(parseReply(await ada.submit(form, { seat: '7C' }))).toEqual([
      { action: 'accept' },
      { flight: 'A1', ...SEAT },
    ]);
    expect(server.startCount).toBe(1);
  });

  test('a lost call is repeated only after the user has been told', async () => {
    const server = await startLegacyServer();
    const { ada, source, restart } = connect(server.config);
    const [first] = (await ada.call('web__book')).inputRequests;
    await source.close();
    const [second] = (await restart().submit(first, { seat: '7C' })).inputRequests;
    expect([server.startCount, second.prompt.message]).toEqual([
      1,
      expect.stringMatching(/repeats the call.\nWhich seat/),
    ]);
    const result = await restart().submit(second, { seat: '7C' });
    expect([server.startCount, parseReply(result)]).toEqual([2, { flight: 'A1', ...SEAT }]);
    expect(result.finalResponse).toContain('the user chose to repeat it');
  });

  test('a lost call that is declined has an unknown outcome, and a read-only one is repeated at once', async () => {
    const server = await startLegacyServer();
    const { ada, restart } = connect(server.config);
    const { messages } = await restart().submit((await ada.call('web__book')).inputRequests[0], DECLINE);
    expect([server.startCount, messages.at(-2).outcome]).toEqual([1, 'unknown']);
    const [request] = (await ada.call('web__quote')).inputRequests;
    expect(parseReply(await restart().submit(request, { seat: '7C' }))).toEqual({ flight: 'A1', ...SEAT });
  });

  test('a decline and a one-off run each release the server', async () => {
    const { ada, agent } = connect((await startLegacyServer()).config);
    expect(parseReply(await ada.submit((await ada.call('web__book')).inputRequests[0], DECLINE)).action).toBe(
      'decline',
    );
    expect(parseReply(await agent.execute('[["web__book"]]', { context: { userId: 'ada' } })).action).toBe('cancel');
  });

  test('if the server stops waiting, the model gets what the call returned', async () => {
    const server = await startLegacyServer();
    const { ada } = connect(server.config);
    await ada.listToolNames();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const [request] = (await ada.call('web__book')).inputRequests;
    await vi.advanceTimersByTimeAsync(61_000);
    await ada.call('web__count');
    expect((await ada.submit(request, { seat: '7C' })).finalResponse).toMatch(/stopped waiting.*timed out/s);
    expect(server.startCount).toBe(1);
  });

  test('a call is held open for 15 minutes, and a later answer does not repeat it silently', async () => {
    const server = await startLegacyServer();
    const { ada } = connect({ ...server.config, oauth: false });
    await ada.listToolNames();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const [request] = (await ada.call(['web__book', { timeout: 3_600_000 }])).inputRequests;
    await vi.advanceTimersByTimeAsync(15 * 60_000);
    await expect.poll(() => server.lastAction, { timeout: 30_000 }).toBe('cancel');
    const [{ prompt }] = (await ada.submit(request, { seat: '7C' })).inputRequests;
    expect([server.startCount, prompt.message]).toEqual([1, expect.stringContaining('repeats the call')]);
  });

  test('an error that lists URLs is a link, after which the call is sent again', async () => {
    const server = await startLegacyServer();
    const { ada, restart } = connect(server.config);
    const [request] = (await ada.call('web__premium')).inputRequests;
    expect(request.prompt.url).toBe(PAYMENT_URL);
    server.isPaid = true;
    expect(parseReply(await restart().submit(request))).toBe('premium');
  });

  test('parallel calls over HTTP each get their own question', async () => {
    const { ada } = connect((await startLegacyServer()).config);
    const { inputRequests } = await ada.call(...['A1', 'B2', 'C3'].map((flight) => ['web__book', { flight }]));
    expect(inputRequests).toHaveLength(3);
    for (const request of inputRequests.toReversed()) {
      expect(request.prompt.message).toContain(request.call.arguments.flight);
      await ada.submit(request, { seat: request.call.arguments.flight });
    }
    const results = (await ada.session.messages())
      .filter(({ role }) => role === 'tool')
      .map(({ content }) => JSON.parse(content));
    expect(results.map(({ flight, content }) => flight + content.seat).sort()).toEqual(['A1A1', 'B2B2', 'C3C3']);
  });

  test("users of one stdio server never get each other's question", async () => {
    const { getUser } = connect(createScriptConfig('eliciting-server.mjs'));
    const users = ['ada', 'bob', 'cy'].map((name) => ({ name, ...getUser(name) }));
    await users[0].listToolNames();
    const bookFlight = (user) => user.call(['web__book', { flight: user.name }], 'web__count');
    const results = await Promise.all(users.map(bookFlight));
    const submitSeat = async (user, [request]) => {
      expect(request.prompt.message).toBe(`web: Which seat on ${user.name}?`);
      const { messages } = await user.submit(request, { seat: user.name });
      const result = messages.findLast(({ name }) => name === 'web__book');
      expect(JSON.parse(result.content)).toMatchObject({ flight: user.name, content: { seat: user.name } });
    };
    const askedIndex = results.findIndex(({ status }) => status === 'needs_input');
    const otherUsers = users.toSpliced(askedIndex, 1);
    for (const { messages } of results.toSpliced(askedIndex, 1))
      expect(JSON.stringify(messages)).toContain('The user was not asked');
    // The suspended call could be the one that asks.
    expect(JSON.stringify((await bookFlight(otherUsers[0])).messages)).toContain('again later');
    await submitSeat(users[askedIndex], results[askedIndex].inputRequests);
    for (const user of otherUsers) await submitSeat(user, (await bookFlight(user)).inputRequests);
  });

  test('elicitation: false declares no such capability', async () => {
    const { ada } = connect((await startLegacyServer()).config, { elicitation: false });
    expect(await ada.call('web__book')).toMatchObject({
      status: 'done',
      finalResponse: expect.stringMatching(/not found|not support/),
    });
  });
});
