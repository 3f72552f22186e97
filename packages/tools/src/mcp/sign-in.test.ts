import { join } from 'node:path';
import { inspect } from 'node:util';
import { Agent, sessionScope, toolResult } from 'keelson';
import { sqlite } from 'keelson/memory/sqlite';
import { toolSearch } from 'keelson/retrieval';
import { createHandler } from 'keelson/server';
import { scripted } from 'keelson/testing';
import { mcp } from 'keelson/tools/mcp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectMcp } from '../../test/mcp.ts';
import { createApplication, REDIRECT_URL } from '../../test/mcp-agent.ts';
import { authorize, startAuthorizationServer, startProtectedServer } from '../../test/oauth-server.ts';
import { createTempDirectory, expectError, startServer } from '../../test/support.ts';

const getParameter = (url, name) => new URL(url).searchParams.get(name);

async function startApplication(serverOptions, options) {
  const server = await startProtectedServer(serverOptions);
  const application = createApplication({ web: server.config }, options);
  return { server, ...application, ada: application.getUser('ada'), bob: application.getUser('bob') };
}

test.each(['http', 'sse'])('a sign-in before the tool list continues in other processes (%s)', async (transport) => {
  const server = await startProtectedServer({ transport });
  const path = join(createTempDirectory(), 'store.db');
  const startProcess = () => {
    const store = sqlite(path);
    onTestFinished(() => store.close());
    return createApplication({ web: server.config }, { store });
  };
  const first = startProcess();
  expect(await first.getUser('ada').listToolNames()).toEqual(['web__request_sign_in']);
  const { status, inputRequests } = await first.getUser('ada').call('web__request_sign_in');
  const [request] = inputRequests;
  expect([status, request.prompt.message]).toEqual(['needs_input', 'Sign in to web to continue.']);
  await first.source.close();

  expect((await startProcess().getUser('ada').followLink(request.prompt.url)).status).toBe(200);
  const third = startProcess();
  expect((await third.getUser('ada').submit(request)).finalResponse).toContain('its tools are now available');
  expect(third.provider.requests[0].tools.map(({ name }) => name)).toContain('web__only_ada');
  expect((await third.getUser('ada').call('web__whoami')).finalResponse).toBe('Result: ada');
  expect(await third.getUser('ada').listToolNames()).not.toContain('web__request_sign_in');
});

test('a web chat shows the link, and streams the rest of the turn after the redirect', async () => {
  const { server, agent, ada } = await startApplication({ isListPublic: true });
  const handler = createHandler(agent, { authenticate: () => ({ id: 'ada', context: { userId: 'ada' } }) });
  const send = (path, init) => handler(new Request(`http://127.0.0.1${path}`, init));
  const post = async (messages) => {
    const body = JSON.stringify({ id: 'c', messages });
    return (await send('/chat', { method: 'POST', headers: { 'content-type': 'application/json' }, body })).text();
  };
  await post([{ id: 'm', role: 'user', parts: [{ type: 'text', text: '[["web__whoami"]]' }] }]);
  const { messages } = await (await send('/chat/c/messages')).json();
  const part = messages.at(-1).parts.find(({ type }) => type === 'tool-keelson_prompt');
  const page = await ada.followLink(part.input.url);
  expect(await page.text()).toContain('You are signed in to web');
  Object.assign(part, { state: 'output-available', output: true });
  expect(await post(messages)).toContain('"output":"ada"');
  expect(server.calls).toEqual(['whoami as ada']);
});

test('tool search finds the sign-in tool, and the tools of the user after it', async () => {
  const { source, ada } = await startApplication();
  const callThroughSearch = (name) => ({ toolCalls: [{ name: 'call_tool', arguments: { name, arguments: {} } }] });
  const steps = [
    callThroughSearch('web__request_sign_in'),
    callThroughSearch('web__only_ada'),
    ({ messages }) => messages.at(-1).content,
  ];
  const session = Agent.builder().provider(scripted(steps)).use(toolSearch(source)).build().session('s');
  const options = { context: { userId: 'ada' } };
  const [{ id, prompt }] = (await session.say('Go.', options)).inputRequests;
  await ada.followLink(prompt.url);
  expect((await session.submitResult(id, true, options)).finalResponse).toBe('ada');
});

test('users share no token and no tool list, even through a tool object', async () => {
  const { server, source, ada, bob, getUser } = await startApplication();
  await Promise.all([ada.signIn(), bob.signIn()]);
  const results = await Promise.all([ada.call('web__whoami'), bob.call('web__whoami')]);
  expect(results.map(({ finalResponse }) => finalResponse)).toEqual(['Result: ada', 'Result: bob']);
  expect((await bob.listToolNames()).filter((name) => name.includes('only'))).toEqual(['web__only_bob']);
  expect(await getUser('cy').listToolNames()).toEqual(['web__request_sign_in']);
  expect(source.current).toEqual([]);

  const provider = scripted([{ toolCalls: [{ name: 'web__whoami' }] }, 'Done.']);
  const adasTools = await source.tools({ context: { userId: 'ada' } });
  await Agent.builder()
    .provider(provider)
    .tools(adasTools)
    .build()
    .execute('Go.', { context: { userId: 'bob' } });
  expect(server.calls.at(-1)).toBe('whoami as bob');
  await expect(source.tools({ context: {} })).rejects.toThrow(expectError('invalid_config', 'non-empty string'));
  await expect(source.tools()).rejects.toThrow(expectError('invalid_config', 'tools({ context })'));
  await expect(source.isSignedIn('web')).rejects.toThrow(expectError('invalid_input', 'Pass the option user'));
});

test('a link that another user follows is spent, and signs in neither', async () => {
  const { server, source, ada, sendRedirect } = await startApplication();
  const [request] = (await ada.call('web__request_sign_in')).inputRequests;
  const redirect = await authorize(request.prompt.url, 'bob');
  expect((await sendRedirect(redirect, undefined)).status).toBe(401);
  expect((await sendRedirect(redirect, 'bob')).status).toBe(403);
  expect((await sendRedirect(redirect, 'ada')).status).toBe(400);
  expect(server.authorizationServer.tokenRequests).toEqual([]);
  for (const user of ['ada', 'bob']) expect(await source.isSignedIn('web', { user })).toBe(false);

  const [secondRequest] = (await ada.submit(request)).inputRequests;
  await ada.followLink(secondRequest.prompt.url);
  expect((await ada.submit(secondRequest)).status).toBe('done');
});

test.each([
  ['no state', (query) => query.delete('state'), 400],
  ['a changed state', (query) => query.set('state', `${query.get('state')}x`), 400],
  ['another issuer', (query) => query.set('iss', 'http://127.0.0.1/other'), 502],
  ['no issuer', (query) => query.delete('iss'), 502],
  ['no code', (query) => query.delete('code'), 502],
  ['a denial', (query) => query.set('error', 'access_denied'), 403],
  ['markup in an error', (query) => query.set('error', '<b>bold</b>'), 502],
])('a redirect with %s requests no token', async (_name, change, expectedStatus) => {
  const { server, source, sendRedirect } = await startApplication({}, { onWarning: () => {} });
  const redirect = new URL(await authorize(await source.createSignInUrl('web', { user: 'ada' }), 'ada'));
  change(redirect.searchParams);
  const page = await sendRedirect(redirect, 'ada');
  expect([page.status, server.authorizationServer.tokenRequests]).toEqual([expectedStatus, []]);
  expect(await page.text()).not.toContain('bold');
});

test('a redirect works once, and expires after a day', async () => {
  const { source, sendRedirect } = await startApplication();
  const createRedirect = async () => authorize(await source.createSignInUrl('web', { user: 'ada' }), 'ada');
  const redirect = await createRedirect();
  const pages = await Promise.all([sendRedirect(redirect, 'ada'), sendRedirect(redirect, 'ada')]);
  expect(pages.map(({ status }) => status).sort()).toEqual([200, 400]);
  const lateRedirect = await createRedirect();
  vi.setSystemTime(Date.now() + 25 * 3_600_000);
  onTestFinished(() => vi.useRealTimers());
  await expect(source.completeSignIn(lateRedirect, { user: 'ada' })).rejects.toThrow(
    expectError('mcp_sign_in_invalid', 'expired'),
  );
});

test('onSignIn can continue the run, and replace the page', async () => {
  const { source, agent, ada } = await startApplication({ isListPublic: true });
  const [{ prompt }] = (await ada.call('web__whoami')).inputRequests;
  const callback = source.createCallbackHandler({
    authenticate: () => ({ id: 'ada', context: { userId: 'ada' } }),
    async onSignIn({ url, context }) {
      const { id, sessionId } = (await agent.inputRequests()).find((request) => request.prompt?.url === url);
      return new Response((await agent.session(sessionId).submitResult(id, true, { context })).finalResponse);
    },
  });
  expect(await (await callback(new Request(await authorize(prompt.url, 'ada')))).text()).toBe('Result: ada');
});

test('parallel calls share one step-up link, which keeps the earlier scope, and each runs once', async () => {
  const { server, ada } = await startApplication();
  await ada.signIn();
  const { inputRequests } = await ada.call(['web__write', { n: 1 }], ['web__write', { n: 2 }]);
  const [url, ...otherUrls] = new Set(inputRequests.map(({ prompt }) => prompt.url));
  expect([inputRequests.length, otherUrls, getParameter(url, 'scope')]).toEqual([2, [], 'read write']);
  await ada.followLink(url);
  for (const request of inputRequests) await ada.submit(request);
  expect(server.calls).toEqual(['write as ada', 'write as ada']);
});

test('a call asks for at most three sign-ins, and a declined one is not sent', async () => {
  const { server, ada } = await startApplication({ isListPublic: true });
  let result = await ada.call('web__whoami');
  for (let count = 0; count < 3; count++) result = await ada.submit(result.inputRequests[0]);
  expect(result.finalResponse).toContain('requires a sign-in');
  const [request] = (await ada.call('web__whoami')).inputRequests;
  expect((await ada.submit(request, toolResult({ content: 'No.', isError: true }))).finalResponse).toBe('Result: No.');
  expect(server.calls).toEqual([]);
});

test('a sign-out or another account takes effect in other processes', async () => {
  const { server, store, source, ada } = await startApplication();
  const other = createApplication({ web: server.config }, { store }).getUser('ada', 'other');
  await ada.signIn('work');
  expect(await other.listToolNames()).toContain('web__only_work');
  await ada.signIn('home');
  expect((await other.listToolNames()).filter((name) => name.includes('only'))).toEqual(['web__only_home']);
  expect([await source.signOut('web', { user: 'ada' }), await source.signOut('web', { user: 'ada' })]).toEqual([
    true,
    false,
  ]);
  expect(server.authorizationServer.revokedTokens).toEqual([server.authorizationServer.secrets.at(-1)]);
  expect((await other.call('web__whoami')).status).toBe('needs_input');
  expect(server.authorizationServer.registrations).toHaveLength(1);
});

test('a user who has not signed in costs one request, however many runs follow', async () => {
  const { server, ada } = await startApplication();
  for (let count = 0; count < 3; count++) await ada.listToolNames();
  expect(server.requests).toHaveLength(1);
});

test("a server that fails for one user is a warning, and that user's chat goes on", async () => {
  const onWarning = vi.fn();
  const { server, ada } = await startApplication({}, { onWarning });
  await ada.signIn();
  server.authorizationServer.accessTokens.clear();
  server.authorizationServer.onTokenRequest = () => [503, {}];
  expect(await ada.listToolNames()).toEqual([]);
  expect(onWarning).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('HTTP 503'));
  server.authorizationServer.onTokenRequest = () => undefined;
  await expect.poll(ada.listToolNames, { timeout: 30_000 }).toContain('web__only_ada');
});

test("a user's idle connection is closed, and a tool from before then opens another", async () => {
  const { server, source, ada } = await startApplication({ transport: 'sse' });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  await ada.signIn();
  const options = { context: { userId: 'ada' } };
  const tools = await source.tools(options);
  const stream = server.requests.findLast(({ method }) => method === 'GET');
  const streamClosed = new Promise((resolve) => stream.socket.once('close', resolve));
  await vi.advanceTimersByTimeAsync(15 * 60_000);
  await streamClosed;
  const provider = scripted([{ toolCalls: [{ name: 'web__whoami' }] }, 'Done.']);
  await Agent.builder().provider(provider).tools(tools).build().execute('Go.', options);
  expect(server.calls).toEqual(['whoami as ada']);
});

test('past 1,000 users, the least recently used is disconnected and stays signed in', async () => {
  const { server, source, ada } = await startApplication({ transport: 'sse' });
  await ada.signIn();
  await ada.listToolNames();
  const stream = server.requests.findLast(({ method }) => method === 'GET');
  const streamClosed = new Promise((resolve) => stream.socket.once('close', resolve));
  for (let index = 0; index < 1000; index++) await source.isSignedIn('web', { user: `user-${index}` });
  await streamClosed;
  expect((await ada.call('web__whoami')).finalResponse).toBe('Result: ada');
});

test('tokens do not follow a name to another URL', async () => {
  const { server, store, ada } = await startApplication();
  await ada.signIn();
  const moved = await startProtectedServer({ authorizationServer: server.authorizationServer });
  const toolNames = await createApplication({ web: moved.config }, { store }).getUser('ada').listToolNames();
  expect([toolNames, moved.requests[0].headers.authorization]).toEqual([['web__request_sign_in'], undefined]);
});

test('a new issuer receives neither the refresh token nor the client of the old one', async () => {
  const { server, ada } = await startApplication();
  await ada.signIn();
  await ada.listToolNames();
  const oldServer = server.authorizationServer;
  server.authorizationServer = await startAuthorizationServer();
  const [request] = (await ada.call('web__whoami')).inputRequests;
  await ada.followLink(request.prompt.url);
  expect((await ada.submit(request)).finalResponse).toBe('Result: ada');
  const { tokenRequests, registrations } = server.authorizationServer;
  expect([tokenRequests.length, registrations.length]).toEqual([1, 1]);
  for (const secret of oldServer.secrets) expect(JSON.stringify(tokenRequests)).not.toContain(secret);
});

test('a pre-registered client is bound to its first issuer, until oauth.issuer names another', async () => {
  const server = await startProtectedServer();
  const oauth = { clientId: 'mine', clientSecret: 'client-secret', scopes: ['read', 'write'] };
  const { store, source, getUser } = createApplication({ web: { ...server.config, oauth } });
  await getUser('ada').signIn();
  expect((await getUser('ada').call('web__write')).finalResponse).toBe('Result: ada');
  expect(server.authorizationServer.tokenRequests[0].authorization).toBe(`Basic ${btoa('mine:client-secret')}`);
  expect(JSON.stringify(await store.list('mcp-oauth'))).not.toContain('client-secret');

  const oldIssuer = server.authorizationServer.url;
  server.authorizationServer = await startAuthorizationServer();
  await expect(source.createSignInUrl('web', { user: 'ada' })).rejects.toThrow(
    expectError('mcp_oauth', 'set oauth.issuer'),
  );
  const signInAt = (issuer) =>
    createApplication({ web: { ...server.config, oauth: { ...oauth, issuer } } }, { store })
      .getUser('ada')
      .signIn();
  await expect(signInAt(oldIssuer)).rejects.toThrow(expectError('mcp_oauth', 'but oauth.issuer is'));
  expect((await signInAt(server.authorizationServer.url)).status).toBe(200);
});

test.each([
  [{ issuer: 'http://127.0.0.1/other' }, 'names another issuer'],
  [{ authorization_endpoint: 'ftp://127.0.0.1/authorize' }, 'does not use https'],
  [{ registration_endpoint: undefined }, 'set oauth.clientId'],
  [{ code_challenge_methods_supported: ['plain'] }, 'S256'],
])('the metadata %j starts no sign-in', async (metadata, expectedText) => {
  const { ada } = await startApplication({ authorizationServer: await startAuthorizationServer(metadata) });
  expect((await ada.call('web__request_sign_in')).finalResponse).toContain(expectedText);
});

test('no secret reaches the log, an event, a request or a warning, though the servers echo them', async () => {
  const onWarning = vi.fn();
  const { server, store, agent, provider, ada } = await startApplication({}, { onWarning });
  const { authorizationServer } = server;
  const events = [];
  for (const type of ['tool-result', 'tool-progress', 'input-required']) agent.on(type, (event) => events.push(event));
  const echoForm = (form) => [400, { error: 'temporarily_unavailable', error_description: JSON.stringify(form) }];
  authorizationServer.onTokenRequest = (form) => authorizationServer.secrets.push(form.code_verifier) && echoForm(form);
  const failedPage = await (await ada.signIn()).text();
  authorizationServer.onTokenRequest = () => undefined;
  const [request] = (await ada.call('web__request_sign_in')).inputRequests;
  const page = await (await ada.followLink(request.prompt.url)).text();
  await ada.submit(request);
  for (const as of ['result', 'error', 'status'])
    expect((await ada.call(['web__echo', { as }])).finalResponse).toContain('[redacted]');
  authorizationServer.accessTokens.clear();
  for (const onTokenRequest of [echoForm, (form) => [500, form], (form) => [200, form]]) {
    authorizationServer.onTokenRequest = onTokenRequest;
    expect((await ada.call('web__whoami')).finalResponse).toContain('OAuth for the MCP server "web" failed');
  }
  expect(onWarning).toHaveBeenCalledWith(expect.stringContaining('[redacted]'));
  const values = [await ada.session.messages(), await store.list(sessionScope('ada')), events, provider.requests];
  const text = inspect([values, onWarning.mock.calls, page, failedPage], {
    depth: null,
    maxStringLength: null,
    maxArrayLength: null,
  });
  for (const secret of authorizationServer.secrets)
    for (const fragment of secret.match(/[a-z\d]{8,}/gi) ?? []) expect(text).not.toContain(fragment);
});

test('where nothing can suspend, a missing sign-in is an error with the hint', async () => {
  const { server, store, agent, ada } = await startApplication({ isListPublic: true });
  const { finalResponse } = await agent.execute('[["web__whoami"]]', { context: { userId: 'ada' } });
  expect(finalResponse).toContain('"web" requires a sign-in.');
  expect(await store.list('mcp-oauth', 'sign-ins:')).toEqual([]);
  // Only the response to that call has said where the server's metadata is.
  expect((await ada.signIn()).status).toBe(200);

  const oauth = { store, user: 'me', formatSignInHint: (name) => `Log in to ${name}.` };
  const { source, invokeTool } = connectMcp({ web: (await startProtectedServer()).config }, { oauth });
  await expect(source.tools()).rejects.toMatchObject({
    code: 'mcp_sign_in_required',
    message: 'The MCP server "web" requires a sign-in. Log in to web.',
    details: { server: 'web' },
  });
  await source.signInLocally('web', {
    async open(url) {
      const redirect = await authorize(url, 'me');
      expect((await fetch(new URL('/favicon.ico', redirect))).status).toBe(404);
      await fetch(redirect);
    },
  });
  expect((await invokeTool('web__whoami')).content).toBe('me');
  expect(source.current.map(({ name }) => name)).toContain('web__only_me');
  expect((await connectMcp({ web: server.config }).invokeTool('web__whoami')).content).toContain(
    'set the oauth option',
  );
});

test('a 401 without a challenge keeps its explanation', async () => {
  const { url } = await startServer((_, response) => response.writeHead(401).end('Wrong key: key-1234'));
  const { source } = createApplication(
    { web: { url, headers: { 'x-key': 'key-1234' } } },
    { oauth: { user: 'me', redirectUrl: undefined } },
  );
  await expect(source.tools()).rejects.toThrow(
    expectError('mcp_sign_in_required', '(HTTP 401: Wrong key: [redacted])'),
  );
});

const SERVER_URL = 'http://127.0.0.1/mcp';
const STORE = { get: () => {}, swap: () => {} };

test.each([
  [{ oauth: { clientID: 'a' } }, {}, 'clientId'],
  [{ oauth: 'yes' }, {}, 'an object or false'],
  [{ oauth: { clientId: undefined } }, {}, 'oauth.clientId, which is unset'],
  [{ oauth: { clientSecret: 'a' } }, {}, 'needs oauth.clientId'],
  [{ oauth: { grant: 'password' } }, {}, 'oauth.grant'],
  [{ oauth: { grant: 'client_credentials', clientId: 'a' } }, {}, 'a clientSecret or a privateKey'],
  [{ oauth: { redirectUri: 'https://127.0.0.1/' } }, {}, 'oauth.redirectUri'],
  [{ oauth: {}, headers: { authorization: 'a' } }, {}, 'both oauth and an Authorization header'],
  [{ oauth: {}, url: 'http://mcp.invalid' }, {}, 'must use https'],
  [{}, { oauth: { user: 'me' } }, 'needs a store'],
  [{}, { oauth: { store: STORE } }, 'needs a user'],
  [{}, { oauth: { store: STORE, user: 'me', redirectUrl: '/callback' } }, 'redirectUrl'],
  [{}, { oauth: { store: STORE, user: 'me', redirectUri: REDIRECT_URL } }, 'redirectUrl'],
  [{}, { oauth: { store: STORE, user: 'me', clientMetadataUrl: SERVER_URL } }, 'clientMetadataUrl'],
])('rejects the settings %j with the options %j', (settings, options, expectedText) => {
  expect(() => mcp({ web: { url: SERVER_URL, ...settings } }, options)).toThrow(
    expectError('invalid_config', expectedText),
  );
});
