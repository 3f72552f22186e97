import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as fc from 'fast-check';
import { inMemory } from 'keelson';
import { sqlite } from 'keelson/memory/sqlite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectMcp } from '../../../test/mcp.ts';
import { createApplication } from '../../../test/mcp-agent.ts';
import { startProtectedServer } from '../../../test/oauth-server.ts';
import { callTools, createTempDirectory, expectError } from '../../../test/support.ts';
import { TokenRedactor } from './token-redactor.ts';

function advanceClock(durationMs) {
  vi.setSystemTime(Date.now() + durationMs);
  onTestFinished(() => vi.useRealTimers());
}

async function startSignedIn(store = inMemory()) {
  const server = await startProtectedServer();
  const application = createApplication({ web: server.config }, { store });
  const ada = application.getUser('ada');
  await ada.signIn();
  await ada.listToolNames();
  const callWhoami = async () => (await ada.call('web__whoami')).finalResponse;
  return { ...application, server, ada, callWhoami, authorizationServer: server.authorizationServer };
}

async function startWithSqlite() {
  const path = join(createTempDirectory(), 'tokens.db');
  const store = sqlite(path);
  onTestFinished(() => store.close());
  const state = await startSignedIn(store);
  const script = join(import.meta.dirname, '../../../test/refresh-process.ts');
  const args = ['--conditions=keelson-source', script, state.server.config.url, path];
  return { ...state, runProcess: () => promisify(execFile)(process.execPath, args) };
}

/** Makes the next token request wait. Returns a promise for its arrival, and a function that lets it continue. */
function pauseTokenRequest(authorizationServer) {
  const [arrival, release] = [Promise.withResolvers(), Promise.withResolvers()];
  authorizationServer.onTokenRequest = () => {
    authorizationServer.onTokenRequest = () => undefined;
    arrival.resolve();
    return release.promise;
  };
  return { arrival: arrival.promise, release: release.resolve };
}

test('processes that all find the token rejected refresh it once', async () => {
  const { server, authorizationServer, runProcess, callWhoami } = await startWithSqlite();
  authorizationServer.accessTokens.clear();
  const { release } = pauseTokenRequest(authorizationServer);
  const requestCount = server.requests.length;
  const results = Promise.all([runProcess(), runProcess(), callWhoami()]);
  await expect.poll(() => server.requests.length, { timeout: 50_000 }).toBeGreaterThanOrEqual(requestCount + 3);
  release();
  expect((await results).map((result) => result.stdout ?? result)).toEqual([
    'web__only_ada\n',
    'web__only_ada\n',
    'Result: ada',
  ]);
  expect(authorizationServer.countGrants('refresh_token')).toBe(1);
});

test('another process refreshes once the lease of a killed one has expired', async () => {
  const { authorizationServer, runProcess, callWhoami } = await startWithSqlite();
  authorizationServer.accessTokens.clear();
  const { arrival } = pauseTokenRequest(authorizationServer);
  const refresher = runProcess();
  await arrival;
  refresher.child.kill('SIGKILL');
  await expect(refresher).rejects.toMatchObject({ signal: 'SIGKILL' });
  advanceClock(31_000);
  expect(await callWhoami()).toBe('Result: ada');
});

test('each expiry causes one refresh, before the server sees the expired token', async () => {
  const { server, store, authorizationServer } = await startSignedIn();
  const sources = [1, 2, 3].map(() => connectMcp({ web: server.config }, { oauth: { store, user: 'ada' } }).source);
  for (const round of [1, 2, 3]) {
    advanceClock(3_601_000);
    const [expiredToken, requestCount] = [authorizationServer.secrets.at(-2), server.requests.length];
    const results = await Promise.all(sources.map((source) => callTools(source, Array(4).fill(['web__whoami', {}]))));
    expect(results.flat().map(({ content }) => content)).toEqual(Array(12).fill('ada'));
    expect(authorizationServer.countGrants('refresh_token')).toBe(round);
    const headers = server.requests.slice(requestCount).map((request) => request.headers.authorization);
    expect(headers).not.toContain(`Bearer ${expiredToken}`);
  }
});

test('an outage of the authorization server keeps the sign-in, and a rejected refresh token ends it', async () => {
  const { authorizationServer, ada, source, callWhoami } = await startSignedIn();
  authorizationServer.onTokenRequest = () => [503, {}];
  advanceClock(3_570_000);
  expect([await callWhoami(), authorizationServer.countGrants('refresh_token')]).toEqual(['Result: ada', 1]);
  advanceClock(60_000);
  const { messages } = await ada.call('web__whoami');
  expect(messages.at(-2)).toMatchObject({ isError: true, content: expect.stringContaining('token endpoint failed') });
  expect(messages.at(-2).outcome).toBeUndefined();
  authorizationServer.onTokenRequest = () => undefined;
  expect(await callWhoami()).toBe('Result: ada');

  authorizationServer.onTokenRequest = () => [400, { error: 'invalid_grant' }];
  authorizationServer.accessTokens.clear();
  expect((await ada.call('web__whoami')).status).toBe('needs_input');
  expect(await source.isSignedIn('web', { user: 'ada' })).toBe(false);
});

test.each([
  [400, { error: 'invalid_request' }, false],
  [401, { message: 'Expired' }, false],
  [200, { error: 'bad_refresh_token' }, false],
  [400, { error: 'temporarily_unavailable' }, true],
  [429, { error: 'rate_limited' }, true],
  [403, 'Blocked by a proxy', true],
  [500, { error: 'internal' }, true],
])('after a refresh fails with %i %j, the user is signed in: %s', async (status, body, expected) => {
  const { authorizationServer, source, callWhoami } = await startSignedIn();
  authorizationServer.onTokenRequest = () => [status, body];
  authorizationServer.accessTokens.clear();
  await callWhoami();
  expect(await source.isSignedIn('web', { user: 'ada' })).toBe(expected);
});

test('a client that the authorization server has deleted is registered again', async () => {
  const { authorizationServer, ada } = await startSignedIn();
  authorizationServer.onTokenRequest = () => [401, { error: 'invalid_client' }];
  authorizationServer.accessTokens.clear();
  expect((await ada.call('web__whoami')).inputRequests[0].prompt.url).toContain('client_id=client-1');
});

test('a refresh does not undo a sign-out', async () => {
  const { authorizationServer, ada, source } = await startSignedIn();
  authorizationServer.accessTokens.clear();
  const { arrival, release } = pauseTokenRequest(authorizationServer);
  const run = ada.call('web__whoami').then(({ status }) => status);
  await arrival;
  await source.signOut('web', { user: 'ada' });
  release();
  expect([await run, await source.isSignedIn('web', { user: 'ada' })]).toEqual(['needs_input', false]);
});

test('a stop and close() during a refresh do not lose the rotated token', async () => {
  const { server, store, authorizationServer, ada, source } = await startSignedIn();
  authorizationServer.accessTokens.clear();
  const { arrival, release } = pauseTokenRequest(authorizationServer);
  const run = ada.call('web__whoami').catch(({ code }) => code);
  await arrival;
  await ada.session.stop();
  expect(await run).toBe('aborted');
  const closed = source.close();
  release();
  await closed;
  const { invokeTool } = connectMcp({ web: server.config }, { oauth: { store, user: 'ada' } });
  expect([(await invokeTool('web__whoami')).content, authorizationServer.countGrants('refresh_token')]).toEqual([
    'ada',
    1,
  ]);
});

test('client credentials need no store, and are renewed for an expiry or a missing scope', async () => {
  const server = await startProtectedServer();
  const { authorizationServer } = server;
  const oauth = { grant: 'client_credentials', clientId: 'service', clientSecret: 'service-secret' };
  const { source, invokeTool } = connectMcp({ web: { ...server.config, oauth } });
  const results = await callTools(source, Array(3).fill(['web__whoami', {}]));
  expect(results.map(({ content }) => content)).toEqual(Array(3).fill('application'));
  expect((await invokeTool('web__write')).content).toBe('application');
  advanceClock(3_601_000);
  expect((await invokeTool('web__write')).content).toBe('application');
  expect(authorizationServer.tokenRequests.map(({ scope }) => scope)).toEqual(['read', 'read write', 'read write']);

  authorizationServer.onTokenRequest = () => [
    401,
    { error: 'invalid_client', error_description: 'Not service-secret' },
  ];
  await expect(connectMcp({ web: { ...server.config, oauth } }).source.tools()).rejects.toThrow(
    expectError('mcp_oauth', 'invalid_client: Not [redacted]'),
  );
});

test('redacting the source of a JSON message removes the token in any escaping, and keeps the JSON valid', async () => {
  const token = fc.stringMatching(/^[A-Z]{4}[\w~+/.-]{8,40}={0,2}$/);
  const escapeJson = (text) => text.replaceAll('=', '\\u003D').replaceAll('+', '\\u002b').replaceAll('/', '\\/');
  await fc.assert(
    fc.property(token, fc.string({ unit: fc.constantFrom('\\', '"', ' ', 'é') }), (secret, padding) => {
      const redactor = new TokenRedactor();
      redactor.add(secret);
      const createMessage = (value) => [padding + value + padding, JSON.stringify({ value })];
      const source = escapeJson(JSON.stringify([...createMessage(secret), encodeURIComponent(secret)]));
      expect(JSON.parse(redactor.redact(source))).toEqual([...createMessage('[redacted]'), '[redacted]']);
    }),
    { seed: 1, numRuns: 300 },
  );
});
