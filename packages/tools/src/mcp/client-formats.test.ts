// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the format under test uses this syntax for variables
import { once } from 'node:events';
import { homedir } from 'node:os';
import { basename, join, sep } from 'node:path';
import { inMemory } from 'keelson';
import { afterEach, expect, test, vi } from 'vitest';
import { connectMcp, createRawServerConfig, startRawHttpServer } from '../../test/mcp.ts';
import { startProtectedServer } from '../../test/oauth-server.ts';
import { createTempDirectory, expectError, startServer } from '../../test/support.ts';

afterEach(() => vi.unstubAllEnvs());

function connectFile(config, { path = 'mcp.json', files = {}, ...options } = {}) {
  const directory = createTempDirectory({ [path]: JSON.stringify(config), ...files });
  return { directory, ...connectMcp(join(directory, path), options) };
}
const createConfig = (keys, tools = []) => ({ mcpServers: { raw: { ...createRawServerConfig(tools), ...keys } } });

test('expands editor variables and reads envFile, relative to the project of the file', async () => {
  vi.stubEnv('SHOP_TOKEN', 'from-environment');
  const variables = [
    '${workspaceFolder}${/}src',
    '${workspaceFolderBasename}',
    '${userHome}',
    '$${workspaceFolder}',
    '${file:-none}',
  ];
  const env = { MODE: 'entry', TOKEN: '$SHOP_TOKEN', PASSWORD: 'a$SHOP_TOKEN', UNSET: '$NOT_SET' };
  const { directory, readState, invokeTool } = connectFile(
    { servers: { raw: { ...createRawServerConfig([], ...variables), envFile: '.env', env } } },
    { path: '.vscode/mcp.json', files: { '.env': '\uFEFFKEY="hunter2 #1"\r\nMODE=file\r\n' } },
  );
  const state = await readState();
  expect(state.args).toEqual([`${directory}${sep}src`, basename(directory), homedir(), '${workspaceFolder}', 'none']);
  expect(state.env).toMatchObject({ ...env, KEY: 'hunter2 #1', TOKEN: 'from-environment' });
  const failure = await invokeTool('raw__reply', { content: [{ type: 'text', text: 'hunter2 #1' }], isError: true });
  expect(failure.content).toBe('[redacted]');
});

test.each(['mcp.json', '.cursor/mcp.json'])('the workspace of ~/%s is cwd', async (path) => {
  const cwd = createTempDirectory();
  const { directory, readState } = connectFile({ raw: createRawServerConfig([], '${workspaceFolder}') }, { path, cwd });
  vi.stubEnv('HOME', directory);
  expect((await readState()).args).toEqual([cwd]);
});

test.each([
  [{ disabledTools: ['crash', 'hang'], transportType: 'stdio' }, ['reply', 'add', 'state']],
  [{ includeTools: ['reply', 'crash'], excludeTools: ['crash'] }, ['reply']],
  [{ type: 'local', tools: ['*'], excludeTools: ['add'], headers: {}, cwd: null }, ['reply', 'hang', 'crash', 'state']],
  [{ tools: [] }, []],
  [{ enabled: false }, []],
])('%j selects the tools', async (keys, expectedNames) => {
  const { listToolNames } = connectFile(createConfig(keys), { filter: () => true });
  expect(await listToolNames()).toEqual(expectedNames.map((name) => `raw__${name}`));
});

test('mcp.allowed and mcp.excluded select the servers', async () => {
  const missingServer = { command: './no-such-program' };
  const mcpServers = {
    ...createConfig({ tools: ['add'] }).mcpServers,
    excluded: missingServer,
    unlisted: missingServer,
  };
  const { listToolNames } = connectFile({ mcp: { allowed: ['raw', 'excluded'], excluded: ['excluded'] }, mcpServers });
  expect(await listToolNames()).toEqual(['raw__add']);
});

test.each([
  ['serverUrl', (servers) => ({ context_servers: servers })],
  ['httpUrl', (servers) => ({ 'editor.tabSize': 2, mcp: { servers } })],
])('%s is the url', async (key, wrapServers) => {
  const { url } = await startRawHttpServer('json');
  expect(await connectFile(wrapServers({ web: { [key]: url, env: {} } })).listToolNames()).toEqual(['web__verbatim']);
});

test('autoApprove, alwaysAllow and trust do not waive an approval', async () => {
  const keys = { autoApprove: ['drop'], alwaysAllow: ['drop'], trust: true, tools: ['drop'] };
  const { source } = connectFile(createConfig(keys, [{ name: 'drop', annotations: { destructiveHint: true } }]));
  expect(await source.tools()).toMatchObject([{ needsApproval: true }]);
});

test.each([
  [60, undefined, 60_000],
  [45_000, undefined, 45_000],
  [60, 50_000, 50_000],
])('timeout %i with timeoutMs %s ends a call after %i ms', async (timeout, timeoutMs, expectedMs) => {
  const { source, invokeTool } = connectFile(createConfig({ timeout }), { timeoutMs });
  await source.tools();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const onProgress = () => void vi.advanceTimersByTimeAsync(expectedMs);
  const { content } = await invokeTool('raw__hang', {}, { onProgress }).finally(() => vi.useRealTimers());
  expect(content).toContain(`timed out after ${expectedMs} ms`);
});

test.each([
  [{ disableTools: ['crash'] }, 'Did you mean "disabledTools"'],
  [{ disabledTools: 'crash' }, 'a list of strings'],
  [{ enabled: 'false' }, 'true or false'],
  [{ type: 'stdio', transportType: 'sse' }, 'different values for type and transportType'],
  [{ sandboxEnabled: true }, '"sandboxEnabled", which is not supported'],
  [{ timeout: '1m' }, 'a number for timeout'],
  [{ envFile: 'missing.env' }, 'missing.env'],
  [{ env: { KEY: '${input:shop.key}' } }, '${input:shop.key} in env.KEY, which only an editor can resolve'],
])('%j is an error', async (keys, expectedText) => {
  await expect(connectFile(createConfig(keys)).listToolNames()).rejects.toThrow(
    expectError('invalid_config', expectedText),
  );
});

test.each([
  [{ auth: { CLIENT_ID: 'mine', CLIENT_SECRET: '${env:CLIENT_SECRET}', scopes: ['a', 'b'] } }, '127.0.0.1'],
  [
    {
      oauth: { enabled: true, clientId: 'mine', clientSecret: '$CLIENT_SECRET', scopes: ['a', 'b'] },
      authProviderType: 'dynamic_discovery',
    },
    '127.0.0.1',
  ],
  [{ oauth: { clientId: 'mine', clientSecret: '${CLIENT_SECRET}', scope: 'a b', callbackPort: true } }, 'localhost'],
])("signs in with another client's settings %j", async (keys, expectedHostname) => {
  vi.stubEnv('CLIENT_SECRET', 'from-environment');
  const { config, authorizationServer } = await startProtectedServer();
  const { port, server: placeholder } = await startServer(() => {});
  await once(placeholder.close(), 'close');
  if (keys.oauth?.callbackPort) keys.oauth.callbackPort = port;
  const { source } = connectFile({ web: { ...config, ...keys } }, { oauth: { store: inMemory(), user: 'me' } });
  await source.signInLocally('web', { open: (url) => fetch(url) });
  const [{ authorization, redirect_uri }] = authorizationServer.tokenRequests;
  expect([authorization, new URL(redirect_uri).hostname]).toEqual([
    `Basic ${btoa('mine:from-environment')}`,
    expectedHostname,
  ]);
  expect([...authorizationServer.accessTokens.values()]).toMatchObject([{ scope: 'a b' }]);
});
