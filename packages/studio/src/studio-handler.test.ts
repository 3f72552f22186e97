import { inMemory } from 'keelson';
import { createStudioHandler } from 'keelson/studio';
import { afterEach, expect, test, vi } from 'vitest';
import { createTestTool } from '../../../test/support/helpers.ts';
import { BASE_URL, createBuilder, createCall, createObservedMemory, createStudio } from '../test/client.ts';

const KEY = 'sk-live-0123456789';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test.each([undefined, null, false, true, '', {}])('refuses every path if authenticate returns %j', async (user) => {
  const { handler } = createStudio({ memory: inMemory(), authenticate: async () => user });
  for (const path of ['', 'assets/index.js', 'api/project', 'api/sessions'])
    expect((await handler(new Request(BASE_URL + path))).status).toBe(401);
});

test('rejects invalid options', () => {
  const [authenticate, agent] = [() => 'tester', createBuilder([]).build()];
  expect(() => createStudioHandler({ agents: [agent] })).toThrow('requires authenticate');
  expect(() => createStudioHandler({ authenticate })).toThrow('requires agents, crews or memory');
  expect(() => createStudioHandler({ authenticate, agent })).toThrow('Did you mean "agents"?');
  expect(() => createStudioHandler({ authenticate, agents: [createBuilder([])] })).toThrow('Call build()');
  expect(() => createStudioHandler({ authenticate, agents: [agent, agent] })).toThrow('its own name()');
});

test('refuses a request from another origin, and a POST that is not JSON', async () => {
  const { handler } = createStudio({ agents: [createBuilder([]).build()] });
  const getStatus = async (path, init) => (await handler(new Request(BASE_URL + path, init))).status;
  for (const headers of [{ origin: 'http://127.0.0.1:8080' }, { origin: 'null' }, { 'sec-fetch-site': 'same-site' }])
    expect(await getStatus('api/sessions', { headers })).toBe(403);
  expect(await getStatus('', { headers: { origin: 'https://other.test' } })).toBe(403);
  expect(
    await getStatus('api/sessions', { headers: { origin: 'https://proxy.test', 'sec-fetch-site': 'same-origin' } }),
  ).toBe(200);
  expect(await getStatus('api/session/messages?id=s', { method: 'POST', body: '{"input":"Hi"}' })).toBe(415);
  expect([await getStatus('api/sessions', { method: 'PUT' }), await getStatus('api/unknown')]).toEqual([405, 404]);
  expect(await getStatus('assets/..%2F..%2Fpackage.json')).toBe(404);
});

test('adds the slash to its base path, and sends a strict policy', async () => {
  const { handler } = createStudio({ memory: inMemory() });
  const url = 'http://127.0.0.1/api/studio';
  const { headers } = await handler(new Request(url, { headers: { accept: 'text/html' } }));
  expect(new URL(headers.get('location'), url).href).toBe(`${url}/`);
  expect(headers.get('content-security-policy')).toMatch(/^default-src 'none';.*frame-ancestors 'none'$/);
  expect(headers.get('content-security-policy')).not.toMatch(/unsafe|\*|https?:/);
});

test('shows no key of the environment', async () => {
  vi.stubEnv('SHOP_API_KEY', KEY);
  vi.stubEnv('DATABASE_URL', 'postgres://app:pass-0123@db.test/app');
  const readEnvironment = createTestTool('env', () => `${KEY} pass-0123`);
  const agent = createBuilder([createCall('env'), new Error(`Rejected ${KEY}`)])
    .system(KEY)
    .tool(readEnvironment)
    .build();
  const studio = createStudio({ agents: [agent] });
  const session = { id: 's' };
  const { events, waitForEvent } = await studio.watchSession(session);
  const bodies = [await studio.post('session/messages', session, { input: `${'x'.repeat(88)}${KEY} and more` })];
  await waitForEvent({ session: expect.objectContaining({ messageCount: 3, isRunning: false }) });
  const [{ runId }] = (await studio.get('session/traces', session)).runs;
  for (const path of ['project', 'sessions', 'session', 'session/messages', 'session/request', 'session/recording'])
    bodies.push(await studio.get(path, { ...session, run: runId, span: 2 }));
  for (const body of [...bodies, events]) {
    expect(JSON.stringify(body)).toContain('[redacted]');
    expect(JSON.stringify(body)).not.toMatch(/sk-live|pass-0123/);
  }
  expect((await studio.get('sessions', { search: 'sk-live' })).sessions).toEqual([]);
});

test('a read-only studio writes nothing, and follows a turn of another process by its messages', async () => {
  const store = inMemory();
  const { promise, resolve } = Promise.withResolvers();
  const tools = [createTestTool('wait', () => promise), createTestTool('refund', () => 'ok', { needsApproval: true })];
  const agent = createBuilder([createCall('refund'), createCall('wait'), createCall('refund')], store)
    .tools(tools)
    .build();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 30 * 86_400_000 });
  await agent.session('expired').say('Hi');
  vi.useRealTimers();

  const { memory, writes } = createObservedMemory(store);
  const studio = createStudio({ agents: [createBuilder([], memory).build()], readOnly: true });
  const run = agent.session('s').say('Hi');
  const { events, waitForEvent } = await studio.watchSession({ id: 's' });
  await waitForEvent({ session: expect.objectContaining({ isRunning: true, messageCount: 2 }) });
  resolve('ok');
  await run;
  await waitForEvent({ session: expect.objectContaining({ isRunning: false, messageCount: 4, canRun: false }) });
  await vi.waitFor(() => expect(events.flatMap(({ entries = [] }) => entries)).toHaveLength(4), 20_000);
  expect((await studio.get('inbox')).items).toMatchObject([{ canResolve: false }]);
  for (const path of ['sessions', 'session/traces', 'session/recording', 'spending', 'crews'])
    expect((await studio.get(path, { id: 's' })).httpStatus, path).toBeUndefined();
  for (const [method, path] of [
    ['POST', 'session/fork'],
    ['POST', 'inbox'],
    ['DELETE', 'session'],
    ['PATCH', 'session'],
  ])
    expect(await studio.request(method, path, { id: 's' }, {})).toMatchObject({ httpStatus: 403, code: 'read_only' });
  expect(writes).toEqual([]);
});
