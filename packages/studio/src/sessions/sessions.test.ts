import { join } from 'node:path';
import { inMemory, ProviderError } from 'keelson';
import { replaySession } from 'keelson/evals';
import { sqlite } from 'keelson/memory/sqlite';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTestTool } from '../../../../test/support/helpers.ts';
import { createTempDirectory } from '../../../workflow/test/crew.ts';
import { createBuilder, createCall, createStudio } from '../../test/client.ts';

const SESSION = { id: 'a/b?c#d ..' };
const echo = ({ messages }) => `Re: ${messages.at(-1).content}`;
const getContents = ({ entries }) => entries.map(({ message }) => message.content);

function openSqlite(path = join(createTempDirectory(), 'agent.db')) {
  const memory = sqlite(path);
  onTestFinished(() => memory.close());
  return Object.assign(memory, { path });
}

/** Returns an agent whose turn streams text, and then waits in a tool until `release` is called. */
function createPausingAgent(memory) {
  const { promise, resolve } = Promise.withResolvers();
  const wait = createTestTool('wait', (_, { onProgress }) => {
    onProgress({ count: 1n });
    return promise;
  });
  const script = [{ text: 'One moment', reasoning: 'Hmm', ...createCall('wait') }, 'Done'];
  return { agent: createBuilder(script, memory).tool(wait).build(), release: () => resolve('ok') };
}

afterEach(() => vi.useRealTimers());

describe.each([
  ['SQLite', () => openSqlite()],
  ['a store without paging', inMemory],
])('%s', (_, createMemory) => {
  test('lists the most recently updated sessions first, in pages, without those of sub-agents', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const child = createBuilder(() => 'Child').build();
    const respond = ({ messages }) => (messages.at(-1).role === 'user' ? createCall('ask', { prompt: 'Go' }) : 'Done');
    const agent = createBuilder(respond, createMemory())
      .tool(child.asTool({ name: 'ask', description: 'Asks' }))
      .build();
    for (const id of ['b', 'e', 'a', 'd', 'c', 'e']) {
      vi.setSystemTime(Date.now() + 1000);
      await agent.session(id).say(`About\n${id}`);
    }
    const studio = createStudio({ agents: [agent] });
    const pages = [await studio.get('sessions', { limit: 2 })];
    while (pages.at(-1).cursor) pages.push(await studio.get('sessions', { limit: 2, cursor: pages.at(-1).cursor }));
    const sessions = pages.flatMap((page) => page.sessions);
    expect(sessions.map(({ id }) => id)).toEqual(['e', 'c', 'd', 'a', 'b']);
    expect(sessions[0]).toEqual({
      id: 'e',
      title: 'About e',
      updatedAt: Date.now(),
      messageCount: 8,
      isRunning: false,
      agent: 'support',
    });
  });

  test('pages through the messages of a session from its end', async () => {
    const memory = createMemory();
    await memory.append(
      's',
      Array.from({ length: 250 }, (_, index) => ({ role: 'user', content: `${index}` })),
      { at: 0 },
    );
    const studio = createStudio({ memory });
    const readRange = async (query) => {
      const { entries, messageCount } = await studio.get('session/messages', { id: 's', ...query });
      expect(getContents({ entries })).toEqual(entries.map(({ position }) => `${position}`));
      return [entries[0]?.position, entries.length, messageCount];
    };
    expect(await readRange({})).toEqual([150, 100, 250]);
    expect(await readRange({ before: 150, limit: 20 })).toEqual([130, 20, 250]);
    expect(await readRange({ before: 30 })).toEqual([0, 30, 250]);
    expect(await readRange({ before: 9999 })).toEqual([150, 100, 250]);
    expect(await readRange({ before: 0 })).toEqual([undefined, 0, 250]);
    expect(await studio.get('session/traces', { id: 's' })).toEqual({ runs: [] });
  });
});

test('searches ids, titles, messages and arguments for every word', async () => {
  const agent = createBuilder(
    [createCall('find', { order: 'X-77' }), 'Café au lait', 'Hello', 'Hello'],
    openSqlite(),
  ).build();
  for (const id of ['first', 'user-1', 'user-12']) await agent.session(id).say('Hi');
  const studio = createStudio({ agents: [agent] });
  await studio.request('PATCH', 'session', { id: 'user-12' }, { title: 'A complaint' });
  const search = async (text) => (await studio.get('sessions', { search: text })).sessions.map(({ id }) => id);
  expect(await search('x-77 CAFE\u0301')).toEqual(['first']);
  expect(await search('COMPLAINT')).toEqual(['user-12']);
  expect(await search('user-1')).toEqual(['user-1', 'user-12']);
  expect(await search('hello lait')).toEqual([]);
});

test('sends files and a context, keeps the context for the next turn, and adds a repeated message once', async () => {
  const contexts = [];
  const agent = createBuilder(() => 'Done')
    .system(({ context }) => `${contexts.push(context)}`)
    .build();
  const studio = createStudio({ agents: [agent] });
  const input = [
    { type: 'text', text: 'Read it' },
    { type: 'file', data: 'aGk=', mediaType: 'text/plain', filename: 'a.txt' },
  ];
  const context = { userId: 'u1', accessToken: 'secret' };
  for (let count = 0; count < 2; count++)
    expect(await studio.post('session/messages', SESSION, { input, context, messageId: 'm1' })).toMatchObject({
      status: 'done',
    });
  const details = await studio.get('session', SESSION);
  expect(details).toMatchObject({
    title: 'Read it',
    messageCount: 2,
    context: { userId: 'u1', accessToken: '[redacted]' },
  });
  expect(getContents(await studio.get('session/messages', SESSION))[0]).toEqual(input);

  contexts.length = 0;
  for (const next of [undefined, details.context, { userId: 'u2' }])
    await studio.post('session/messages', SESSION, { input: 'More', context: next });
  expect(contexts).toEqual([context, context, { userId: 'u2' }]);
});

test('reports a failed run in its outcome, and an invalid request by its status', async () => {
  const memory = inMemory();
  const agents = ['a', 'b'].map((name) =>
    createBuilder([new ProviderError('billing', 'No credit.')], memory)
      .name(name)
      .build(),
  );
  const studio = createStudio({ agents });
  const send = (body, query = SESSION) => studio.post('session/messages', query, body);
  expect(await send({ input: 'Hi' })).toMatchObject({
    httpStatus: 400,
    code: 'agent_required',
    error: expect.stringContaining('a, b'),
  });
  expect(await send({ input: ' ', agent: 'b' })).toMatchObject({ httpStatus: 400, code: 'invalid_input' });
  expect(await send({ input: 'Hi', agent: 'b' })).toMatchObject({
    status: 'failed',
    error: { code: 'billing', message: 'No credit.' },
  });
  expect((await studio.get('session', SESSION)).agent).toBe('b');
  expect(await send({ input: 'Hi', agent: 'a' }, { id: 'workflow:1:2' })).toMatchObject({ httpStatus: 409 });
  expect(await send({ input: 'Hi' }, { id: 's', store: 'other' })).toMatchObject({ httpStatus: 404 });
  expect(await studio.get('session/messages', { id: 's', limit: '0' })).toMatchObject({ httpStatus: 400 });
  expect(await studio.post('session/fork', { id: 'unknown' })).toMatchObject({ httpStatus: 404 });
  expect(await studio.post('session/fork', SESSION, { at: 9 })).toMatchObject({ httpStatus: 400 });
});

test('edits a message and runs one again on forks, which have the agent and the context of their source', async () => {
  const memory = inMemory();
  const studio = createStudio({ agents: ['a', 'b'].map((name) => createBuilder(echo, memory).name(name).build()) });
  for (const input of ['One', 'Two'])
    await studio.post('session/messages', SESSION, { input, agent: 'b', context: { plan: 'pro' } });
  const [edited, repeated] = [
    await studio.post('session/fork', SESSION, { at: 0 }),
    await studio.post('session/fork', SESSION, { at: 3 }),
  ];
  await studio.post('session/messages', edited, { input: 'Uno' });
  await studio.post('session/resume', repeated);
  expect(getContents(await studio.get('session/messages', edited))).toEqual(['Uno', 'Re: Uno']);
  expect(getContents(await studio.get('session/messages', repeated))).toEqual(['One', 'Re: One', 'Two', 'Re: Two']);
  expect(await studio.get('session', repeated)).toMatchObject({
    agent: 'b',
    context: { plan: 'pro' },
    forkedFrom: { ...SESSION, at: 3 },
  });
});

test('exports a recording that replays', async () => {
  const agent = createBuilder([createCall('lookup'), 'Done'])
    .tool(createTestTool('lookup', () => 'found'))
    .build();
  await agent.session('s').say('Hi');
  const studio = createStudio({ agents: [agent] });
  await expect(replaySession(agent, await studio.get('session/recording', { id: 's' }))).resolves.toBeDefined();
  expect(await studio.post('session/test', { id: 's' }, { name: 'A' })).toMatchObject({
    httpStatus: 409,
    code: 'agent_not_exported',
  });
});

describe('events', () => {
  test.each(['the studio', 'another process'])(
    'streams a turn that %s runs, with each message once',
    async (runner) => {
      const memory = openSqlite();
      const { agent, release } = createPausingAgent(memory);
      const studio = createStudio(runner === 'the studio' ? { agents: [agent] } : { memory: openSqlite(memory.path) });
      const { events, waitForEvent } = await studio.watchSession(SESSION);
      const run =
        runner === 'the studio'
          ? studio.post('session/messages', SESSION, { input: 'Hi' })
          : agent.session(SESSION.id).say('Hi');
      await waitForEvent({ type: 'tool-progress' });
      expect((await studio.get('sessions')).sessions).toMatchObject([{ isRunning: true }]);
      release();
      await run;
      await waitForEvent({ session: expect.objectContaining({ isRunning: false, messageCount: 4 }) });

      const joinText = (type) => events.map((event) => (event.type === type ? event.text : '')).join('');
      expect([joinText('reasoning-delta'), joinText('text-delta')]).toEqual(['Hmm', 'One momentDone']);
      expect(events.flatMap(({ entries = [] }) => entries).map(({ position }) => position)).toEqual([0, 1, 2, 3]);
      const findEntryIndex = (position) =>
        events.findIndex(({ entries }) => entries?.some((entry) => entry.position === position));
      expect(findEntryIndex(3)).toBeLessThan(events.findLastIndex(({ type }) => type === 'step'));
      expect(events.find(({ type }) => type === 'finish').result).toEqual({
        status: 'done',
        usage: expect.any(Object),
      });
    },
  );

  test('stops a turn, shows its running trace before that, and reports a deletion', async () => {
    const studio = createStudio({ agents: [createPausingAgent().agent] });
    const outcome = studio.post('session/messages', SESSION, { input: 'Hi' });
    const { events, waitForEvent } = await studio.watchSession(SESSION);
    await waitForEvent({ type: 'tool-progress' });
    const [running] = (await studio.get('session/traces', SESSION)).runs;
    expect([running.status, running.spans[1].name, running.spans[1].durationMs]).toEqual([
      undefined,
      'wait',
      undefined,
    ]);
    expect(await studio.post('session/stop', SESSION)).toEqual({ stopped: true });
    expect(await outcome).toMatchObject({ status: 'failed', error: { code: 'aborted' } });
    expect((await studio.get('session/traces', SESSION)).runs).toMatchObject([
      { status: 'failed', errorCode: 'aborted' },
    ]);
    await waitForEvent({ type: 'error' });
    events.length = 0;
    await studio.request('DELETE', 'session', SESSION);
    await waitForEvent({ session: expect.objectContaining({ messageCount: 0 }) });
  });

  test('close() aborts the runs of the studio, and ends its streams', async () => {
    const studio = createStudio({ agents: [createPausingAgent().agent] });
    const outcome = studio.post('session/messages', SESSION, { input: 'Hi' });
    const { ended, waitForEvent } = await studio.watchSession(SESSION);
    await waitForEvent({ type: 'tool-progress' });
    await studio.handler.close();
    expect((await Promise.all([outcome, ended]))[0]).toMatchObject({ error: { code: 'aborted' } });
  });
});
